package tournament

import (
	"slices"
	"strings"

	"github.com/arcade/arcade/internal/rulebook"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/internal/chain"
)

// direct uses one of the organiser's powers, and notes that for all to see.
func direct(ctx *chain.Context, order *pb.Direct) error {
	t, progress, err := findLive(ctx.State, order.Tournament)
	if err != nil {
		return err
	}
	if err := checkOrder(ctx, t, progress, order); err != nil {
		return err
	}
	switch order.Power {
	case pb.Power_POWER_START:
		err = start(ctx, t, progress)
	case pb.Power_POWER_PAUSE:
		err = pause(t, progress)
	case pb.Power_POWER_RESUME:
		err = changeStatus(progress, pb.TournamentStatus_PAUSED, pb.TournamentStatus_RUNNING)
	case pb.Power_POWER_CANCEL:
		cancel(progress, pb.Cancellation_CANCELLATION_ORGANISER)
	case pb.Power_POWER_REMOVE:
		err = withdraw(ctx, progress, order.Player, pb.Withdrawal_WITHDRAWAL_REMOVED)
	}
	if err != nil {
		return err
	}
	t.Interventions = append(t.Interventions, &pb.Intervention{Power: order.Power, Player: order.Player, Reason: order.Reason, Results: progress.Results})
	tournaments.Put(ctx, t)
	askForStep(ctx, progress)
	ctx.Emit(event(t, "direct", ctx.Signer, strings.ToLower(strings.TrimPrefix(order.Power.String(), "POWER_"))))
	return nil
}

func checkOrder(ctx *chain.Context, t *pb.Tournament, progress *pb.Progress, order *pb.Direct) error {
	removal, room := order.Power == pb.Power_POWER_REMOVE, rulebook.MaxInterventions-len(t.Interventions)
	switch {
	case ctx.Signer != t.Organiser:
		return pb.Code_NOT_ORGANISER.Errorf("only %s, who organises tournament %d, can do that", t.Organiser, t.Id)
	case progress.Status != pb.TournamentStatus_OPEN && entrantOf(ctx.State, t.Id, t.Organiser) != nil:
		return pb.Code_NOT_ORGANISER.Errorf("%s has entered tournament %d, and so has no powers after its start", t.Organiser, t.Id)
	case progress.Status == pb.TournamentStatus_CANCELLED:
		return pb.Code_WRONG_STAGE.Errorf("tournament %d is cancelled", t.Id)
	case order.Power < pb.Power_POWER_START || order.Power > pb.Power_POWER_REMOVE:
		return pb.Code_BAD_ARGUMENT.Errorf("an organiser can start, pause, resume, cancel and remove")
	case removal && (!chain.IsLine(order.Reason, rulebook.MaxRemovalReason) || strings.Trim(order.Reason, " ") == ""):
		return pb.Code_BAD_ARGUMENT.Errorf("a removal needs a reason: one line of 1 to %d characters", rulebook.MaxRemovalReason)
	case !removal && (order.Player != "" || order.Reason != ""):
		return pb.Code_BAD_ARGUMENT.Errorf("only a removal names a player and a reason")
	// The last note is kept for a start or a resumption, without which nothing would go on.
	case room < 1 && order.Power != pb.Power_POWER_CANCEL, room < 2 && (removal || order.Power == pb.Power_POWER_PAUSE):
		return pb.Code_LIMIT_REACHED.Errorf("an organiser can step in at most %d times in one tournament", rulebook.MaxInterventions)
	}
	return nil
}

func start(ctx *chain.Context, t *pb.Tournament, progress *pb.Progress) error {
	if err := changeStatus(progress, pb.TournamentStatus_OPEN, pb.TournamentStatus_RUNNING); err != nil {
		return err
	}
	if t.Terms.Starts != 0 && entrantOf(ctx.State, t.Id, t.Organiser) != nil {
		return pb.Code_NOT_ORGANISER.Errorf("%s has entered tournament %d, and so cannot start it before its time", t.Organiser, t.Id)
	}
	return checkField(ctx.State, t, progress)
}

// checkField refuses a start with too few entrants. A score contest takes them until its end.
func checkField(s chain.State, t *pb.Tournament, progress *pb.Progress) error {
	switch t.Terms.Format {
	case pb.TournamentFormat_SCORE:
		return nil
	case pb.TournamentFormat_GAUNTLET:
		if e := entrantOf(s, t.Id, t.Terms.Players[0]); e == nil || !present(e) {
			return pb.Code_WRONG_STAGE.Errorf("tournament %d cannot start without %s, who runs the gauntlet", t.Id, t.Terms.Players[0])
		}
	}
	if progress.Places < 2 {
		return pb.Code_WRONG_STAGE.Errorf("tournament %d needs two entrants to start, and has %d", t.Id, progress.Places)
	}
	return nil
}

func pause(t *pb.Tournament, progress *pb.Progress) error {
	if t.Terms.Format == pb.TournamentFormat_SCORE {
		return pb.Code_WRONG_STAGE.Errorf("a score contest cannot be paused")
	}
	return changeStatus(progress, pb.TournamentStatus_RUNNING, pb.TournamentStatus_PAUSED)
}

func changeStatus(progress *pb.Progress, from, to pb.TournamentStatus) error {
	if progress.Status != from {
		return pb.Code_WRONG_STAGE.Errorf("tournament %d is %s, not %s", progress.Id, statusWord(progress.Status), statusWord(from))
	}
	progress.Status = to
	return nil
}

func statusWord(status pb.TournamentStatus) string { return strings.ToLower(status.String()) }

// cancel lets what is running be played out, or an organiser could spare a friend a rated loss.
func cancel(progress *pb.Progress, why pb.Cancellation) {
	progress.Status, progress.Cancellation = pb.TournamentStatus_CANCELLED, why
}

// CheckAbort refuses unless the matches of a tournament, which has some running, may be aborted.
func CheckAbort(s chain.State, id uint64) error {
	if progressOf(s, id).Status == pb.TournamentStatus_RUNNING {
		return pb.Code_OFFER_NOT_ALLOWED.Errorf("a tournament's match can be aborted only while the tournament is paused")
	}
	return nil
}

// pausedAt returns when a paused tournament was.
func pausedAt(t *pb.Tournament) int64 {
	for _, note := range slices.Backward(t.Interventions) {
		if note.Power == pb.Power_POWER_PAUSE {
			return note.At
		}
	}
	return 0
}
