package tournament

import (
	"bytes"
	"crypto/sha256"
	"slices"

	"github.com/arcade/arcade/internal/rulebook"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/internal/chain"
)

const (
	// lifetime is how long a tournament may wait for its organiser to start or to resume it.
	lifetime = 30 * chain.Day
	// maxAbsences is how many forfeits with no move between them withdraw a player.
	maxAbsences = 2
)

// The work of steps. BenchmarkWorstBlocks compares it with what they really cost.
const (
	// blockShare is what a block sets aside for all tournaments. It holds a step of the
	// largest, and is little enough not to delay the moves in the same block.
	blockShare = 45_000_000
	// stepWork, with entrantWork for each entrant and pairWork for each two, pays for
	// reading a tournament, finding its next matches, and writing its final record.
	stepWork    = 2_000_000
	entrantWork = 28_000
	pairWork    = 400
	resultWork  = 100_000
	matchWork   = chain.ListWork
)

// askForStep stores a tournament's progress, and puts it in the queue for a step if it is not there yet.
func askForStep(ctx *chain.Context, progress *pb.Progress) {
	if now := max(1, ctx.Time().SettledAt); progress.Due == 0 || progress.Due > now {
		progress.Due = now
	}
	progresses.Put(ctx, progress)
	ctx.NeedTime()
}

// queue is the tournaments that are due, the one that has waited longest first.
func queue(now int64) chain.Range {
	return chain.Range{From: dueTimes, To: dueTimes.Number(uint64(max(1, now)) + 1)}
}

func backlog(s chain.State) uint64 {
	if s.Count(chain.Under(dueTimes)) == 0 || s.Count(queue(s.Time().SettledAt)) == 0 {
		return 0
	}
	return blockShare
}

func (mod Module) catchUp(ctx *chain.Context, now chain.Settlement, work uint64) {
	for _, progress := range progresses.List(ctx.State, queue(now.SettledAt), int(work/stepWork)) {
		needs := stepWork + entrantWork*uint64(progress.Entrants)
		if places := uint64(progress.Places); progress.MatchesEach > 0 {
			needs += pairWork * places * places / 2
		}
		if work < needs+matchWork {
			return
		}
		s := mod.newStep(ctx, now.SettledAt, progress, work-needs)
		s.run()
		work = s.work
	}
}

// step takes one tournament as far as it can go now, or as far as its work lasts.
type step struct {
	Module
	*pb.Tournament
	ctx      *chain.Context
	now      int64
	work     uint64
	progress *pb.Progress
	// field is the entrants, in the order of their names.
	field  []*pb.Entrant
	byName map[string]*pb.Entrant
	// changed holds the entrants that must be stored again, and noted is set if the tournament must.
	changed map[*pb.Entrant]bool
	noted   bool
}

func (mod Module) newStep(ctx *chain.Context, now int64, progress *pb.Progress, work uint64) *step {
	s := &step{
		Module: mod, Tournament: tournaments.Get(ctx.State, tournamentPrefix.Number(progress.Id)), ctx: ctx, now: now, work: work,
		progress: progress, field: entrantsOf(ctx.State, progress.Id), byName: map[string]*pb.Entrant{}, changed: map[*pb.Entrant]bool{},
	}
	for _, e := range s.field {
		s.byName[e.Player] = e
	}
	return s
}

// afford takes work for one thing. If there is not enough, the tournament goes to the back of the queue.
func (s *step) afford(work uint64) bool {
	if work > s.work {
		s.again()
		return false
	}
	s.work -= work
	return true
}

func (s *step) again() { s.progress.Due = s.now }

func (s *step) run() {
	progress, before := s.progress, s.progress.Status
	progress.Due = 0
	s.stampTimes()
	over := s.countResults() && s.advance() && progress.Running == 0
	if over && progress.Status != pb.TournamentStatus_CANCELLED {
		progress.Status = pb.TournamentStatus_FINISHED
	}
	if over {
		s.storeFinalRecord()
	} else {
		s.store()
	}
	if over || progress.Status != before {
		s.ctx.Emit(event(s.Tournament, "stage", "", statusWord(progress.Status)))
	}
	s.ctx.Emit(event(s.Tournament, "tournament", "", statusWord(progress.Status)))
}

// stampTimes gives the true time to what actions did since the last step.
func (s *step) stampTimes() {
	if s.progress.CreatedAt == 0 {
		s.progress.CreatedAt = s.now
	}
	for _, note := range s.Interventions {
		if note.At == 0 {
			note.At, s.noted = s.now, true
		}
	}
}

// countResults puts the matches and attempts that have ended in the standings, and reports whether all are.
func (s *step) countResults() bool {
	for s.progress.Counted < s.progress.Results {
		if !s.afford(resultWork) {
			return false
		}
		result := Read(s.ctx.State).Results(s.Id, uint64(s.progress.Counted)+1, 1)[0]
		s.progress.Running--
		s.count(result)
		if result.Kind == pb.ResultKind_RESULT_UNCLAIMED && s.progress.Status == pb.TournamentStatus_RUNNING {
			s.progress.Status, s.noted = pb.TournamentStatus_PAUSED, true
			s.Interventions = append(s.Interventions, &pb.Intervention{Power: pb.Power_POWER_PAUSE, At: s.now, Results: result.Number, Automatic: true})
		}
	}
	return true
}

// award adds a result that needs no match: a bye, or what is forfeited without being played.
func (s *step) award(result *pb.Result) {
	appendResult(s.ctx, s.progress, result)
	s.count(result)
}

func (s *step) count(result *pb.Result) {
	host, challenger := s.byName[result.Host], s.byName[result.Challenger]
	tally(s.Terms, result, host, challenger)
	s.progress.Counted++
	s.progress.Decided += rulebook.MatchesScored(result)
	for i, e := range []*pb.Entrant{host, challenger} {
		if e == nil {
			continue
		}
		e.Playing, s.changed[e] = 0, true
		noteAttendance(e, game.First+game.Side(i), result)
		if e.Pairing != nil {
			if e.Pairing.Played += rulebook.MatchesScored(result); e.Pairing.Played == s.Terms.Pairings.Games {
				e.Pairing = nil
			}
		}
	}
}

// noteAttendance counts only a player's own forfeits, so that an opponent who resigns first costs them nothing.
func noteAttendance(e *pb.Entrant, side game.Side, result *pb.Result) {
	switch {
	case slices.Contains(result.Moved, uint32(side)):
		e.Absences = 0
	case result.Kind == pb.ResultKind_RESULT_FORFEIT && game.Side(result.Outcome) != side:
		if e.Absences++; e.Absences >= maxAbsences && present(e) {
			e.Withdrawal = pb.Withdrawal_WITHDRAWAL_ABSENT
		}
	}
}

// advance does what the time and the status call for, and reports whether nothing more will begin.
func (s *step) advance() bool {
	progress := s.progress
	if progress.Status == pb.TournamentStatus_OPEN {
		s.awaitStart()
	}
	if progress.Status == pb.TournamentStatus_PAUSED {
		s.expireAt(pausedAt(s.Tournament) + lifetime)
	}
	if s.underWay() && progress.StartedAt == 0 {
		s.begin()
	}
	switch {
	case !s.underWay():
		return progress.Status == pb.TournamentStatus_CANCELLED
	case s.Terms.Format == pb.TournamentFormat_SCORE:
		return s.runContest()
	case s.Terms.Format == pb.TournamentFormat_SWISS:
		return s.runSwiss()
	}
	s.play(s.fixedPairings())
	return int(progress.Decided) == rulebook.MatchesFor(s.Terms, int(progress.Places))
}

func (s *step) underWay() bool {
	return s.progress.Status == pb.TournamentStatus_RUNNING || s.progress.Status == pb.TournamentStatus_PAUSED
}

func (s *step) awaitStart() {
	switch starts := s.Terms.Starts; {
	case starts == 0 && s.Terms.Score != nil:
		s.expireAt(min(s.progress.CreatedAt+lifetime, s.Terms.Score.Ends))
	case starts == 0:
		s.expireAt(s.progress.CreatedAt + lifetime)
	case starts > s.now:
		s.progress.Due = starts
	default:
		s.progress.Status = pb.TournamentStatus_RUNNING
	}
}

func (s *step) expireAt(at int64) {
	if at > s.now {
		s.progress.Due = at
	} else {
		cancel(s.progress, pb.Cancellation_CANCELLATION_EXPIRY)
	}
}

// begin draws the seeds, by the hash of a block that came after the start was decided.
func (s *step) begin() {
	if checkField(s.ctx.State, s.Tournament, s.progress) != nil {
		cancel(s.progress, pb.Cancellation_CANCELLATION_ENTRANTS)
		return
	}
	drawn, lots := s.present(), map[*pb.Entrant][]byte{}
	for _, e := range drawn {
		// Whoever runs a gauntlet draws no lot, and so comes first.
		if s.Terms.Format != pb.TournamentFormat_GAUNTLET || e.Player != s.Terms.Players[0] {
			lot := sha256.Sum256([]byte(chain.Key("arcade/seeds").Number(s.Id).Name(e.Player) + chain.Key(s.ctx.Header.Hash)))
			lots[e] = lot[:]
		}
	}
	slices.SortStableFunc(drawn, func(a, b *pb.Entrant) int { return bytes.Compare(lots[a], lots[b]) })
	for i, e := range drawn {
		e.Seed, s.changed[e] = uint32(i+1), true
	}
	s.progress.StartedAt = s.now
}

// present returns the entrants who have not withdrawn.
func (s *step) present() []*pb.Entrant {
	return slices.DeleteFunc(slices.Clone(s.field), func(e *pb.Entrant) bool { return !present(e) })
}

func (s *step) store() {
	for _, e := range s.field {
		if s.changed[e] {
			entrants.Put(s.ctx, e)
		}
	}
	if s.noted {
		tournaments.Put(s.ctx, s.Tournament)
	}
	progresses.Put(s.ctx, s.progress)
}

func (s *step) storeFinalRecord() {
	for _, e := range s.field {
		entrants.Delete(s.ctx, e)
		e.Pairing = nil
	}
	progresses.Delete(s.ctx, s.progress)
	s.progress.EndedAt, s.progress.Due, s.progress.NextRoundAt = s.now, 0, 0
	s.Progress, s.Standings = s.progress, rank(s.Terms, s.field)
	tournaments.Put(s.ctx, s.Tournament)
}
