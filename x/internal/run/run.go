package run

import (
	"bytes"
	"strings"

	"github.com/arcade/arcade/internal/rulebook"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/internal/chain"
)

const (
	// PauseAllowance is how much longer than its own length a ranked run may take.
	PauseAllowance = 30 * chain.Minute
	// BoardAllowance is how long a ranked run of a game of turns may take.
	BoardAllowance = 2 * chain.Hour
)

const (
	runPrefix     chain.Key = "run/"
	byPlayer      chain.Key = "~up/" // player, ID
	byDigest      chain.Key = "~ud/" // player, digest
	spareRuns     chain.Key = "~us/" // player, ID
	unsettledRuns chain.Key = "~uu/" // ID
)

var runs = chain.Table[pb.Run, *pb.Run]{
	Prefix:   runPrefix,
	Key:      func(r *pb.Run) chain.Key { return runRowKey(r.Id) },
	Indexes:  runIndexes,
	Archived: func(r *pb.Run) bool { return r.SubmittedAt != 0 },
	Paths:    []chain.Path{{Pattern: "run/ID", Key: func(p chain.PathParts) chain.Key { return runRowKey(p.ID) }}},
}

func runIndexes(r *pb.Run) []chain.Key {
	listed := byPlayer.Name(r.Player).Number(r.Id)
	switch {
	case r.Paced != nil:
		return []chain.Key{listed.InHistory()}
	case r.SubmittedAt == 0:
		return []chain.Key{listed, digestKey(r), unsettledRuns.Number(r.Id)}
	case r.WasBest:
		return []chain.Key{listed.InHistory(), digestKey(r).InHistory()}
	}
	return []chain.Key{listed, digestKey(r), spareRuns.Name(r.Player).Number(r.Id)}
}

func runRowKey(id uint64) chain.Key { return runPrefix.Number(id) }

func digestKey(r *pb.Run) chain.Key { return byDigest.Name(r.Player) + chain.Key(r.Digest) }

// Reader answers questions about runs and tickets.
type Reader struct{ state chain.State }

// Read returns the Reader of a state.
func Read(s chain.State) Reader { return Reader{s} }

// Run returns the run with an ID while it is kept, or nil.
func (r Reader) Run(id uint64) *pb.Run { return runs.Get(r.state, runRowKey(id)) }

// Runs returns a player's kept runs, newest first, starting under the ID before if set.
func (r Reader) Runs(player string, before uint64, limit int) []*pb.Run {
	return runs.ListWithHistory(r.state, chain.Newest(byPlayer.Name(player), before), limit)
}

// Has reports whether a run with an ID is kept.
func Has(s chain.State, id uint64) bool {
	// Counting spares reading it from the disk.
	return s.Count(chain.Under(runRowKey(id))) > 0
}

// KeepPaced stores the run of an attempt, which is never dropped and enters no leaderboard.
func KeepPaced(ctx *chain.Context, run *pb.Run) { runs.Put(ctx, run) }

// submit replays a run and keeps it. The next block says whether it came in time.
func (mod Module) submit(ctx *chain.Context, action *pb.Submit) error {
	mode, rules, err := ctx.RunMode(action.Game, action.Rules, action.Mode)
	if err != nil {
		return err
	}
	if err := checkSeed(action); err != nil {
		return err
	}
	seed := game.Seed(action.Seed)
	ticketed, own := readMarks(ctx, seed)
	if ticketed && !own {
		return pb.Code_FOREIGN_RUN.Errorf("this run was played on the ticket of another player or another chain, not on one of %s", ctx.Signer)
	}
	ticks, err := replay(ctx.Protocol, mode, seed, action)
	if err != nil {
		return err
	}
	run := &pb.Run{
		Game: action.Game, Mode: mode.Name, Rules: rules, Seed: action.Seed, Inputs: action.Inputs, Ticks: ticks,
		Score: action.Score, Bot: action.Bot || mod.Account(ctx.State, ctx.Signer).Bot, Standing: pb.Standing_OFFLINE,
	}
	if ticketed {
		run.Standing = pb.Standing_SUPERSEDED
	}
	ticket := Read(ctx.State).Ticket(ctx.Signer, run.Game, run.Mode)
	if ticket != nil && !ticket.Used && ticket.Rules == rules && bytes.Equal(ticket.Seed, run.Seed) {
		ticket.Used = true
		tickets.Put(ctx, ticket)
		run.Standing, run.Ticket, run.Due = pb.Standing_RANKED, ticket.Id, ticket.StartedAt+allowance(mode, ticks)
	}
	keep(ctx, run, "submit")
	return nil
}

// screenRun makes the checks of submit that need neither a ticket nor a replay.
func screenRun(ctx *chain.Context, action *pb.Submit) error {
	mode, _, err := ctx.RunMode(action.Game, action.Rules, action.Mode)
	if err != nil {
		return err
	}
	if err := checkSeed(action); err != nil {
		return err
	}
	_, err = readLog(mode, action)
	return err
}

func checkSeed(action *pb.Submit) error {
	if len(action.Seed) != len(game.Seed{}) {
		return pb.Code_BAD_ARGUMENT.Errorf("a seed has %d bytes, not %d", len(game.Seed{}), len(action.Seed))
	}
	return nil
}

func readLog(mode *game.RunMode, action *pb.Submit) (game.Log, error) {
	log, err := mode.Decode(action.Inputs)
	if err != nil {
		return log, pb.Code_BAD_REPLAY.Errorf("%s", err)
	}
	if work := mode.Work(log); work > action.Work {
		return log, pb.Code_TOO_MUCH_WORK.Errorf("the replay takes %d of work, but the submission declares %d", work, action.Work)
	}
	return log, nil
}

func replay(protocol uint32, mode *game.RunMode, seed game.Seed, action *pb.Submit) (ticks uint32, err error) {
	log, err := readLog(mode, action)
	if err != nil {
		return 0, err
	}
	defer chain.BlameRules()
	ended, err := mode.Replay(seed, log)
	if err != nil {
		return 0, pb.Code_BAD_REPLAY.Errorf("%s", err)
	}
	if versus, ok := ended.(interface{ NeedsProtocol() uint32 }); ok && mode.Board != nil && versus.NeedsProtocol() > protocol {
		return 0, pb.Code_BAD_REPLAY.Errorf("a run with a move that no single cell plays needs protocol %d, and this chain runs protocol %d", versus.NeedsProtocol(), protocol)
	}
	if ended.Score() != action.Score {
		return 0, pb.Code_WRONG_SCORE.Errorf("the run claims %d points, but its inputs score %d at tick %d", action.Score, ended.Score(), log.Ticks)
	}
	return log.Ticks, nil
}

func allowance(mode *game.RunMode, ticks uint32) int64 {
	if mode.Tick == 0 {
		return BoardAllowance
	}
	return playingTime(mode, ticks) + PauseAllowance
}

func playingTime(mode *game.RunMode, ticks uint32) int64 {
	return int64(ticks) * mode.Tick.Nanoseconds() / 1000
}

// importRecord checks the record of a board game and keeps it, unranked.
func importRecord(ctx *chain.Context, action *pb.Import) error {
	mode, rules, err := ctx.BoardMode(action.Game, action.Rules, action.Mode)
	if err != nil {
		return err
	}
	if err := checkCaption(action.Caption); err != nil {
		return err
	}
	board, err := chain.Replay(mode, chain.SplitMoves(action.Moves))
	if err != nil {
		return pb.Code_BAD_REPLAY.Errorf("%s", err)
	}
	if action.Caption.GetOutcome() != 0 && board.Outcome != game.Open {
		return pb.Code_BAD_REPLAY.Errorf("the board has decided this game, so its caption cannot state a result")
	}
	keep(ctx, &pb.Run{
		Game: action.Game, Mode: mode.Name, Rules: rules,
		Moves: board.Log, Outcome: uint32(board.Outcome), Standing: pb.Standing_IMPORTED, Caption: action.Caption,
	}, "import")
	return nil
}

func screenRecord(ctx *chain.Context, action *pb.Import) error {
	if len(action.Moves) > game.MaxMoves*(game.MaxMoveLength+1) {
		return pb.Code_BAD_REPLAY.Errorf("the record is longer than any game of %d moves", game.MaxMoves)
	}
	if _, _, err := ctx.BoardMode(action.Game, action.Rules, action.Mode); err != nil {
		return err
	}
	return checkCaption(action.Caption)
}

func checkCaption(caption *pb.Caption) error {
	for _, name := range []string{caption.GetFirst(), caption.GetSecond()} {
		if name != "" && !chain.IsLine(name, rulebook.MaxCaptionName) {
			return pb.Code_BAD_ARGUMENT.Errorf("a player's name is one line of at most %d characters", rulebook.MaxCaptionName)
		}
	}
	if caption.GetOutcome() > uint32(game.Draw) {
		return pb.Code_BAD_ARGUMENT.Errorf("a stated result is 1 or 2 for the player who won, or 3 for a draw, and not %d", caption.Outcome)
	}
	return nil
}

// keep stores a run of the signer, or reports the ID that it has already.
func keep(ctx *chain.Context, run *pb.Run, action string) {
	run.Player = ctx.Signer
	content := chain.Key(action).Name(run.Game, run.Mode).Number(uint64(run.Rules)) +
		chain.Key(run.Seed) + chain.Key(run.Inputs) + chain.Key(run.Moves)
	if caption := run.Caption; caption.Size() > 0 {
		// Other players may have played the same moves. The empty name ends the moves.
		content = content.Name("", caption.First, caption.Second).Number(uint64(caption.Outcome))
	}
	run.Digest = digest(content)
	if first := runs.GetWithHistory(ctx.State, digestKey(run)); first != nil {
		run = first
		ctx.Report(run.Id)
	} else {
		run.Id = ctx.NewID()
		runs.Put(ctx, run)
	}
	if run.SubmittedAt == 0 {
		ctx.NeedTime()
	}
	ctx.Emit(&pb.Event{Type: action, By: run.Player, Game: run.Game, Id: run.Id, Detail: run.Mode})
}

// cameTooSoon reports whether a run on a ticket arrived clearly before anyone could have
// played it at its game's speed. The margin is for clocks that run fast.
func cameTooSoon(ctx *chain.Context, run *pb.Run) bool {
	mode, _, err := ctx.RunMode(run.Game, run.Rules, run.Mode)
	chain.Must(err)
	length := playingTime(mode, run.Ticks)
	startedAt := run.Due - allowance(mode, run.Ticks)
	return run.SubmittedAt-startedAt < length-length/20-2*chain.Second
}

// settleRuns says whether each new run came in time, and ranks it if so.
func (mod Module) settleRuns(ctx *chain.Context, now int64) {
	for _, run := range runs.All(ctx.State, chain.Under(unsettledRuns)) {
		run.SubmittedAt = now
		if run.Standing == pb.Standing_RANKED && now > run.Due {
			run.Standing = pb.Standing_LATE
		}
		if ctx.Protocol >= 2 && run.Standing == pb.Standing_RANKED && !run.Bot && cameTooSoon(ctx, run) {
			run.Bot, run.TooSoon = true, true
		}
		run.WasBest = run.Standing == pb.Standing_RANKED && mod.Enter(ctx, run)
		runs.Put(ctx, run)
		ctx.Emit(&pb.Event{Type: "judge", By: run.Player, Game: run.Game, Id: run.Id, Detail: strings.ToLower(run.Standing.String())})

		// Two at most, so that a lowered limit is reached without a burst of work.
		spare := chain.Under(spareRuns.Name(run.Player))
		for _, oldest := range runs.List(ctx.State, spare, min(2, ctx.Count(spare)-int(ctx.Params().Limits.SpareRuns))) {
			runs.Delete(ctx, oldest)
		}
	}
}
