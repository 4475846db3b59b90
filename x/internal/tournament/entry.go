package tournament

import (
	"slices"

	"github.com/arcade/arcade/internal/rulebook"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/internal/chain"
)

// join enters the signer.
func (mod Module) join(ctx *chain.Context, entry *pb.Entry) error {
	t, progress, err := findLive(ctx.State, entry.Tournament)
	if err != nil {
		return err
	}
	switch e := entrantOf(ctx.State, t.Id, ctx.Signer); {
	case e != nil && present(e):
		return pb.Code_ALREADY_ENTERED.Errorf("%s is in tournament %d already", ctx.Signer, t.Id)
	case e != nil:
		return pb.Code_NOT_ELIGIBLE.Errorf("%s is out of tournament %d, and cannot join again", ctx.Signer, t.Id)
	case !rulebook.EntryOpen(t.Terms, progress):
		return pb.Code_WRONG_STAGE.Errorf("tournament %d takes no more entries", t.Id)
	case len(t.Terms.Players) > 0 && !slices.Contains(t.Terms.Players, ctx.Signer):
		return pb.Code_NOT_ELIGIBLE.Errorf("tournament %d names its players, and %s is not among them", t.Id, ctx.Signer)
	case ctx.Signer == t.Organiser && progress.Status != pb.TournamentStatus_OPEN && slices.ContainsFunc(t.Interventions, altersPlay):
		return pb.Code_NOT_ELIGIBLE.Errorf("%s has paused tournament %d or removed a player from it, and so cannot join it late", ctx.Signer, t.Id)
	case int(progress.Places) >= rulebook.Capacity(t.Terms):
		return pb.Code_LIMIT_REACHED.Errorf("tournament %d is full, with %d entrants", t.Id, progress.Places)
	case ctx.Count(chain.Under(liveByPlayer.Name(ctx.Signer))) >= rulebook.MaxEntered:
		return pb.Code_LIMIT_REACHED.Errorf("%s is in %d tournaments, which is the limit: leave one first", ctx.Signer, rulebook.MaxEntered)
	}
	if err := mod.checkEligible(ctx.State, t, ctx.Signer); err != nil {
		return err
	}
	entrant := &pb.Entrant{Tournament: t.Id, Player: ctx.Signer}
	progress.Entrants++
	progress.Places++
	if progress.StartedAt != 0 {
		entrant.Seed = progress.Places
	}
	entrants.Put(ctx, entrant)
	progresses.Put(ctx, progress)
	ctx.Emit(event(t, "join", ctx.Signer, ""))
	return nil
}

func altersPlay(note *pb.Intervention) bool { return note.Power != pb.Power_POWER_START }

// checkEligible holds what an account declares itself to be against the terms.
func (mod Module) checkEligible(s chain.State, t *pb.Tournament, player string) error {
	switch account, err := mod.Account(s, player); {
	case err != nil:
		return err
	case account.Suspended:
		return pb.Code_SUSPENDED.Errorf("the account %s is suspended by a vote of the validators", player)
	case account.Bot && t.Terms.Only == pb.Eligible_PEOPLE:
		return pb.Code_NOT_ELIGIBLE.Errorf("tournament %d is for people, and %s is declared a bot", t.Id, player)
	case !account.Bot && t.Terms.Only == pb.Eligible_BOTS:
		return pb.Code_NOT_ELIGIBLE.Errorf("tournament %d is for bots, and %s is not declared one", t.Id, player)
	}
	return nil
}

// entryRows counts an entrant's share of the matches, since no later transaction pays for them.
func entryRows(s chain.State, entry *pb.Entry) int {
	return 1 + int(progressOf(s, entry.Tournament).GetMatchesEach())
}

// leave takes the signer out. Before the start that leaves no trace, and afterwards it is for good.
func leave(ctx *chain.Context, entry *pb.Entry) error {
	t, progress, err := findLive(ctx.State, entry.Tournament)
	if err != nil {
		return err
	}
	if err := withdraw(ctx, progress, ctx.Signer, pb.Withdrawal_WITHDRAWAL_LEFT); err != nil {
		return err
	}
	ctx.Emit(event(t, "leave", ctx.Signer, ""))
	return nil
}

// withdraw lets a match that is running go on: nobody loses a game by another's action.
func withdraw(ctx *chain.Context, progress *pb.Progress, player string, why pb.Withdrawal) error {
	entrant := entrantOf(ctx.State, progress.Id, player)
	if entrant == nil || !present(entrant) {
		return pb.Code_NOT_ENTERED.Errorf("%.40s is not in tournament %d", chain.Printable(player), progress.Id)
	}
	if entrant.Seed == 0 {
		progress.Places--
	}
	if entrant.Withdrawal = why; entrant.Seed == 0 && why == pb.Withdrawal_WITHDRAWAL_LEFT {
		progress.Entrants--
		entrants.Delete(ctx, entrant)
	} else {
		entrants.Put(ctx, entrant)
	}
	askForStep(ctx, progress)
	return nil
}
