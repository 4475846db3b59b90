package tournament

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/arcade/arcade/internal/rulebook"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

const (
	// maxResults is more than any tournament has: its matches, its byes, and as many aborted matches as its pauses allow.
	maxResults     = 2*rulebook.MaxMatches + rulebook.MaxInterventions*rulebook.MaxEntrants/2
	maxResultBytes = 256
)

// Recount holds a final record against the results that it is said to rest on. It keeps
// the results but not their games, so those can be streamed. The zero value is ready.
type Recount struct {
	results []*pb.Result
	hash    []byte
}

// Add takes the next result. One that has an ID comes with the row of that match or run,
// which Add returns as a *arcadev1.Match or *arcadev1.Run for the caller to replay.
// Nothing that it returns is known to be the tournament's until Finish has passed.
func (r *Recount) Add(result *pb.Result, row []byte) (played any, err error) {
	switch next := len(r.results) + 1; {
	case int(result.Number) != next:
		return nil, fmt.Errorf("result %d stands where result %d belongs: one was left out, added or moved", result.Number, next)
	case next > maxResults || result.Size() > maxResultBytes:
		return nil, fmt.Errorf("result %d is more than any tournament has", next)
	}
	if played, err = open(result, row); err != nil {
		return nil, fmt.Errorf("result %d: %w", result.Number, err)
	}
	r.results, r.hash = append(r.results, result), digest(r.hash, result)
	return played, nil
}

// open decodes the row of a result, and checks that the result is the one that this row gives.
func open(result *pb.Result, row []byte) (played any, err error) {
	var derived *pb.Result
	switch {
	case result.Id == 0 && len(row) == 0:
		return nil, nil
	case result.Kind == pb.ResultKind_RESULT_ATTEMPT:
		run := new(pb.Run)
		played, err = run, run.Unmarshal(row)
		derived = resultOfAttempt(result.Tournament, run, result.AchievedAt)
	default:
		match := new(pb.Match)
		played, err = match, match.Unmarshal(row)
		derived = resultOfMatch(match)
	}
	if derived.Number = result.Number; err != nil || !bytes.Equal(digest(nil, derived), digest(nil, result)) {
		return nil, errors.New("its game is missing, or was altered")
	}
	return played, nil
}

// Finish works out the standings again. It fails unless the results that were added are
// all of the record's, and give the record's standings.
func (r *Recount) Finish(record *pb.Tournament) error {
	switch progress := record.Progress; {
	case len(r.results) != int(progress.GetResults()):
		return fmt.Errorf("the tournament has %d results, and %d are here: one was left out or added", progress.GetResults(), len(r.results))
	case !bytes.Equal(r.hash, progress.GetResultsHash()):
		return errors.New("the results are not those that the tournament's record was signed with: one was altered")
	}
	var field []*pb.Entrant
	byName := map[string]*pb.Entrant{}
	for _, e := range record.Standings {
		byName[e.Player] = &pb.Entrant{Player: e.Player, Seed: e.Seed, Withdrawal: e.Withdrawal}
		field = append(field, byName[e.Player])
	}
	for _, result := range r.results {
		host, challenger := byName[result.Host], byName[result.Challenger]
		if !seeded(host) || rulebook.MatchesScored(result) > 0 && !seeded(challenger) {
			return fmt.Errorf("result %d is of a player who was not in the tournament", result.Number)
		}
		if result.Kind == pb.ResultKind_RESULT_ATTEMPT {
			host.Attempts++
		}
		tally(record.Terms, result, host, challenger)
	}
	if !slices.EqualFunc(rank(record.Terms, field), record.Standings, samePlace) {
		return errors.New("the results do not give the standings in the tournament's record")
	}
	return nil
}

func seeded(e *pb.Entrant) bool { return e.GetSeed() > 0 && e.Seed <= rulebook.MaxScoreEntrants }

// samePlace leaves out what only served to run the tournament.
func samePlace(counted, recorded *pb.Entrant) bool {
	place := *recorded
	place.Tournament, place.Absences, place.ColourBalance = 0, 0, 0
	return bytes.Equal(digest(nil, counted), digest(nil, &place))
}
