package attempt

import (
	"encoding/binary"

	"github.com/arcade/arcade/internal/rulebook"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/internal/chain"
)

// maxInputBytes is the longest log, and the count of ticks that each of its legs begins with.
const maxInputBytes = game.MaxLogBytes + game.MaxLegs*binary.MaxVarintLen32

// begin starts an attempt of the signer, whose seed and schedule the next block will fix.
func (mod Module) begin(ctx *chain.Context, action *pb.BeginAttempt) error {
	id := ctx.NewID()
	contest, err := mod.Spend(ctx, action.Tournament, id)
	if err != nil {
		return err
	}
	terms := contest.Terms
	if action.Bot && terms.Only == pb.Eligible_PEOPLE {
		return pb.Code_NOT_ELIGIBLE.Errorf("tournament %d is for people, and a program would play this attempt", contest.Id)
	}
	a := &pb.Attempt{
		Id: id, Tournament: contest.Id, Player: ctx.Signer, Game: terms.Game, Mode: terms.Mode, Rules: contest.Rules,
		Bot: action.Bot || mod.Account(ctx.State, ctx.Signer).Bot, StartBy: terms.Score.Ends, Due: terms.Score.Length,
	}
	mode := modeOf(ctx, a)
	a.MaxTicks, a.LegTicks = mode.Paced(mode.MaxTicks, nil).MaxTicks, mode.LegTicks()
	if tick := mode.Tick.Nanoseconds(); tick != 0 {
		a.MaxTicks = uint32(min(max(terms.Score.Length*1000/tick, 1), int64(a.MaxTicks)))
		a.LegLength = int64(a.LegTicks) * tick / 1000
		a.Due, a.PauseLeft, a.Withholds = countdown+a.LegLength, terms.Score.Pauses, terms.Only == pb.Eligible_PEOPLE
	}
	attempts.Put(ctx, a)
	ctx.NeedTime()
	ctx.Emit(event(a, "attempt", a.Mode))
	return nil
}

// modeOf cannot fail, since rules that were once enabled stay so.
func modeOf(ctx *chain.Context, a *pb.Attempt) *game.RunMode {
	mode, _, err := ctx.RunMode(a.Game, a.Rules, a.Mode)
	chain.Must(err)
	return mode
}

// checkpoint keeps a leg's inputs without playing them. The next block says whether they came in time.
func (mod Module) checkpoint(ctx *chain.Context, action *pb.Checkpoint) error {
	a, err := mod.findRunning(ctx, action.Attempt)
	if err != nil {
		return err
	}
	log, work, err := readLeg(ctx, a, action)
	if err != nil {
		return err
	}
	if err := checkOrder(a, action, log); err != nil {
		return err
	}
	if a.Work+work > game.MaxWork || int(a.InputBytes)+len(action.Inputs) > maxInputBytes {
		return pb.Code_TOO_LARGE.Errorf("with this leg the run would be longer than any can be: end it with a last checkpoint of no ticks")
	}
	if log.Ticks > 0 {
		leg := legOf(ctx.State, a, action.Leg)
		leg.Inputs = action.Inputs
		legs.Put(ctx, leg)
		a.Received, a.Work, a.InputBytes = a.Received+1, a.Work+work, a.InputBytes+uint32(len(action.Inputs))
	}
	a.Closing = action.Last || a.Received == allLegs(a)
	attempts.Put(ctx, a)
	ctx.NeedTime()
	ctx.Emit(&pb.Event{Type: "checkpoint", Id: a.Id})
	return nil
}

func (mod Module) findRunning(ctx *chain.Context, id uint64) (*pb.Attempt, error) {
	a := Read(ctx.State).Attempt(id)
	switch {
	case a == nil && mod.HasRun(ctx.State, id):
		return nil, pb.Code_ATTEMPT_ENDED.Errorf("run %d has ended, and has its score", id)
	case a == nil:
		return nil, pb.Code_NO_ATTEMPT.Errorf("there is no attempt %d", id)
	case a.Player != ctx.Signer:
		return nil, pb.Code_NOT_YOUR_GAME.Errorf("attempt %d is played by %s, not by %s", id, a.Player, ctx.Signer)
	case a.Ending == pb.Ending_ENDING_LATE:
		return nil, pb.Code_ATTEMPT_ENDED.Errorf("attempt %d has ended, because a checkpoint did not come in time", id)
	case a.Stopped() || a.Closing:
		return nil, pb.Code_ATTEMPT_ENDED.Errorf("attempt %d has ended", id)
	}
	return a, nil
}

// readLeg makes the checks that do not depend on how far the attempt has come, and
// returns the leg with the work of replaying it.
func readLeg(ctx *chain.Context, a *pb.Attempt, action *pb.Checkpoint) (log game.Log, work uint64, err error) {
	if err := checkSize(action); err != nil {
		return log, 0, err
	}
	mode := modeOf(ctx, a).Paced(a.MaxTicks, nil)
	if log, err = mode.Decode(action.Inputs); err != nil {
		return log, 0, pb.Code_BAD_REPLAY.Errorf("%s", err)
	}
	whole := uint32(0)
	if action.Leg < allLegs(a) {
		whole = min(a.LegTicks, a.MaxTicks-action.Leg*a.LegTicks)
	}
	switch {
	case log.Ticks > whole:
		return log, 0, pb.Code_TOO_LARGE.Errorf("the checkpoint has %d ticks, and leg %d has room for %d", log.Ticks, action.Leg, whole)
	case log.Ticks < whole && !action.Last:
		return log, 0, pb.Code_BAD_REPLAY.Errorf("the checkpoint has %d ticks, and only the last may have fewer than %d", log.Ticks, whole)
	}
	return log, mode.Work(log), nil
}

func checkSize(action *pb.Checkpoint) error {
	if len(action.Inputs) > rulebook.MaxCheckpointBytes {
		return pb.Code_TOO_LARGE.Errorf("the checkpoint has %d bytes of inputs, and the limit is %d", len(action.Inputs), rulebook.MaxCheckpointBytes)
	}
	return nil
}

func checkOrder(a *pb.Attempt, action *pb.Checkpoint, log game.Log) error {
	switch {
	case action.Leg < a.Received:
		return pb.Code_WRONG_LEG.Errorf("leg %d of attempt %d is committed already, and cannot be played again", action.Leg, a.Id)
	case action.Leg > a.Received:
		return pb.Code_WRONG_LEG.Errorf("attempt %d waits for leg %d, not for leg %d", a.Id, a.Received, action.Leg)
	// A turn is committed before its chance is drawn, but after that of the one before.
	case a.StartedAt == 0 || log.Ticks > 0 && (action.Leg > a.Drawn || action.Leg == a.Drawn && a.LegLength != 0):
		return pb.Code_WRONG_LEG.Errorf("leg %d of attempt %d cannot have been played yet: wait for its chance", action.Leg, a.Id)
	}
	return nil
}

// allLegs returns the legs of the attempt's longest run.
func allLegs(a *pb.Attempt) uint32 { return (a.MaxTicks-1)/a.LegTicks + 1 }

// screenCheckpoint lets one for an unknown attempt pass, since this node may be a block behind.
func screenCheckpoint(ctx *chain.Context, action *pb.Checkpoint) error {
	a := Read(ctx.State).Attempt(action.Attempt)
	if a == nil {
		return checkSize(action)
	}
	_, _, err := readLeg(ctx, a, action)
	return err
}

func clockOf(s chain.State, signer string, action *pb.Checkpoint) (id uint64, waits bool) {
	a := Read(s).Attempt(action.Attempt)
	if a == nil || a.Player != signer || a.Stopped() {
		return 0, false
	}
	return a.Id, action.Leg == a.Received
}
