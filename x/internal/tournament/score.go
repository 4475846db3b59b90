package tournament

import (
	"cmp"
	"math"
	"slices"

	"github.com/arcade/arcade/internal/rulebook"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/internal/chain"
)

const (
	defaultAttempts = 3
	defaultLength   = 10 * chain.Minute
	// turnsLength is the default in a game of turns, and the most that any attempt may be given.
	turnsLength = 2 * chain.Hour
	minLength   = 5 * chain.Second
	maxPauses   = 30 * chain.Minute
)

func completeScoreTerms(ctx *chain.Context, terms *pb.TournamentTerms) error {
	mode, _, err := ctx.RunMode(terms.Game, 0, terms.Mode)
	if err != nil {
		return err
	}
	asked := cmp.Or(terms.Score, new(pb.ScoreTerms))
	usual, longest := turnsLength, turnsLength
	if mode.Tick != 0 {
		longest = min(longest, int64(mode.MaxTicks)*mode.Tick.Nanoseconds()/1000)
		usual = min(longest, defaultLength)
	}
	score := &pb.ScoreTerms{Ends: asked.Ends, Attempts: cmp.Or(asked.Attempts, defaultAttempts), Count: cmp.Or(asked.Count, 1), Length: cmp.Or(asked.Length, usual), Pauses: asked.Pauses}
	terms.Mode, terms.Score, score.FreshChance = mode.Name, score, reseeds(mode)
	switch {
	case terms.Pairings != nil:
		return badTerms("a clock, rounds, games and openings are not for the format score")
	case score.Ends <= max(terms.Starts, ctx.Header.Time) || score.Ends > latestTime:
		return badTerms("a score contest needs an end that is in the future, and after its start")
	case score.Attempts > rulebook.MaxAttemptsEach:
		return badTerms("an entrant has at most %d attempts", rulebook.MaxAttemptsEach)
	case score.Count > score.Attempts:
		return badTerms("the best %d attempts cannot count, since an entrant has %d", score.Count, score.Attempts)
	case score.Length < min(minLength, longest) || score.Length > longest:
		return badTerms("a run of this mode may last from %d to %d seconds", min(minLength, longest)/chain.Second, longest/chain.Second)
	case score.Pauses < 0 || score.Pauses > maxPauses:
		return badTerms("the pauses of a run take at most %d minutes", maxPauses/chain.Minute)
	case mode.Tick == 0:
		// Its length is all the time that a game of turns has.
		score.Pauses = 0
	}
	return nil
}

func reseeds(mode *game.RunMode) bool {
	defer chain.BlameRules()
	return mode.Reseeds()
}

// BeginAttempt spends one of the signer's attempts on a run with the given ID, and
// returns the contest. The caller must later give EndAttempt that run's record.
func (mod Module) BeginAttempt(ctx *chain.Context, id, run uint64) (*pb.Tournament, error) {
	t, progress, err := findLive(ctx.State, id)
	if err != nil {
		return nil, err
	}
	entrant := entrantOf(ctx.State, id, ctx.Signer)
	switch {
	case t.Terms.Score == nil:
		return nil, pb.Code_BAD_ARGUMENT.Errorf("tournament %d is played in matches, not in attempts", id)
	case entrant == nil || !present(entrant):
		return nil, pb.Code_NOT_ENTERED.Errorf("%s is not in tournament %d", ctx.Signer, id)
	case progress.StartedAt == 0:
		return nil, pb.Code_WRONG_STAGE.Errorf("tournament %d has not started", id)
	case progress.Status != pb.TournamentStatus_RUNNING || progress.Closed:
		return nil, pb.Code_WRONG_STAGE.Errorf("tournament %d has come to its end, and no attempt can start", id)
	case entrant.Playing != 0:
		return nil, pb.Code_LIMIT_REACHED.Errorf("the attempt %d of %s is still running", entrant.Playing, ctx.Signer)
	case entrant.Attempts >= t.Terms.Score.Attempts:
		return nil, pb.Code_LIMIT_REACHED.Errorf("%s has used all %d attempts", ctx.Signer, entrant.Attempts)
	}
	if err := mod.checkEligible(ctx.State, t, ctx.Signer); err != nil {
		return nil, err
	}
	entrant.Playing = run
	entrant.Attempts++
	progress.Running++
	entrants.Put(ctx, entrant)
	progresses.Put(ctx, progress)
	return t, nil
}

// EndAttempt notes the record of an attempt, which must never change again. Its last checkpoint came at achievedAt.
func EndAttempt(ctx *chain.Context, id uint64, run *pb.Run, achievedAt int64) {
	report(ctx, resultOfAttempt(id, run, achievedAt))
}

func resultOfAttempt(id uint64, run *pb.Run, achievedAt int64) *pb.Result {
	return &pb.Result{Tournament: id, Kind: pb.ResultKind_RESULT_ATTEMPT, Host: run.Player, Id: run.Id, Digest: digest(nil, run), Score: run.Score, AchievedAt: achievedAt}
}

// runContest reports whether a score contest is complete.
func (s *step) runContest() bool {
	if ends := s.Terms.Score.Ends; s.now < ends {
		s.progress.Due = ends
		return false
	}
	s.progress.Closed = true
	if s.progress.Places == 0 {
		cancel(s.progress, pb.Cancellation_CANCELLATION_ENTRANTS)
	}
	return true
}

func keepIfBest(terms *pb.ScoreTerms, e *pb.Entrant, result *pb.Result) {
	e.Best = append(e.Best, &pb.Result{Id: result.Id, Score: result.Score, AchievedAt: result.AchievedAt})
	slices.SortStableFunc(e.Best, func(a, b *pb.Result) int { return cmp.Compare(b.Score, a.Score) })
	e.Best = e.Best[:min(len(e.Best), int(terms.GetCount()))]
}

func totalScore(e *pb.Entrant) (total uint64) {
	for _, attempt := range e.Best {
		total += min(attempt.Score, math.MaxUint64-total)
	}
	return total
}

// reachedAt returns the last checkpoint of the attempts that count. With none, it is later than any.
func reachedAt(e *pb.Entrant) (at int64) {
	if len(e.Best) == 0 {
		return math.MaxInt64
	}
	for _, attempt := range e.Best {
		at = max(at, attempt.AchievedAt)
	}
	return at
}
