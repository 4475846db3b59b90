package tournament

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// Recount holds a final record against the results that it is said to rest on. It takes
// them one at a time, so its memory does not grow with their number.
type Recount struct {
	record *pb.Tournament
	field  []*pb.Entrant
	byName map[string]*pb.Entrant
	count  uint32
	hash   []byte
}

// NewRecount takes only the entrants, their seeds and their withdrawals from the record's standings.
func NewRecount(record *pb.Tournament) *Recount {
	r := &Recount{record: record, byName: map[string]*pb.Entrant{}}
	for _, e := range record.Standings {
		r.byName[e.Player] = &pb.Entrant{Player: e.Player, Seed: e.Seed, Withdrawal: e.Withdrawal}
		r.field = append(r.field, r.byName[e.Player])
	}
	return r
}

// Add counts the next result. One that has an ID comes with the row of that match or run,
// which Add returns as a *arcadev1.Match or *arcadev1.Run for the caller to replay.
// Nothing that it returns is known to be the tournament's until Finish has passed.
func (r *Recount) Add(result *pb.Result, row []byte) (played any, err error) {
	if r.count++; result.Number != r.count {
		return nil, fmt.Errorf("result %d stands where result %d belongs: one was left out, added or moved", result.Number, r.count)
	}
	if r.count > r.record.Progress.GetResults() {
		return nil, fmt.Errorf("result %d was added: the tournament has %d", r.count, r.record.Progress.GetResults())
	}
	if played, err = open(result, row); err != nil {
		return nil, fmt.Errorf("result %d: %w", r.count, err)
	}
	host, challenger := r.byName[result.Host], r.byName[result.Challenger]
	if host.GetSeed() == 0 || result.Matches() > 0 && challenger.GetSeed() == 0 {
		return nil, fmt.Errorf("result %d is of a player who was not in the tournament", r.count)
	}
	if result.Kind == pb.ResultKind_RESULT_ATTEMPT {
		host.Attempts++
	}
	tally(r.record.Terms, result, host, challenger)
	r.hash = digest(r.hash, result)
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

// Finish returns the standings that the results give. It fails unless those are all of
// the record's results, and give the record's standings.
func (r *Recount) Finish() ([]*pb.Entrant, error) {
	switch progress := r.record.Progress; {
	case r.count != progress.GetResults():
		return nil, fmt.Errorf("the tournament has %d results, and only %d are here", progress.GetResults(), r.count)
	case !bytes.Equal(r.hash, progress.GetResultsHash()):
		return nil, errors.New("the results are not those that the tournament's record was signed with: one was altered")
	}
	standings := rank(r.record.Terms, r.field)
	if !slices.EqualFunc(standings, r.record.Standings, samePlace) {
		return nil, errors.New("the results do not give the standings in the tournament's record")
	}
	return standings, nil
}

// samePlace leaves out what only served to run the tournament.
func samePlace(counted, recorded *pb.Entrant) bool {
	place := *recorded
	place.Tournament, place.Absences, place.ColourBalance = 0, 0, 0
	return bytes.Equal(digest(nil, counted), digest(nil, &place))
}
