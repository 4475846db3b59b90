package machine

import (
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/internal/account"
	"github.com/arcade/arcade/x/internal/chain"
	"github.com/arcade/arcade/x/internal/council"
	"github.com/arcade/arcade/x/internal/ladder"
	"github.com/arcade/arcade/x/internal/match"
	"github.com/arcade/arcade/x/internal/run"
)

// The modules, wired to one another.
var (
	matches    = match.Module{Account: account.Get, Score: ladder.Module{IsBot: isBot}.Score}
	runs       = run.Module{IsBot: isBot, Enter: ladder.Enter}
	governance = council.Module{Account: account.Get}
)

func isBot(s chain.State, name string) bool {
	player, err := account.Get(s, name)
	chain.Must(err)
	return player.Bot
}

// perform runs an action that any key of an account may sign, or hands it on.
func perform(ctx *chain.Context, key *pb.Key, action *pb.Action) error {
	switch a := action.Kind.(type) {
	case *pb.Action_Move:
		return match.Move(ctx, a.Move)
	case *pb.Action_Create:
		return matches.Create(ctx, a.Create)
	case *pb.Action_Restart:
		return match.Restart(ctx, a.Restart)
	case *pb.Action_Close:
		return match.Close(ctx, a.Close)
	case *pb.Action_Undo:
		return match.Undo(ctx, a.Undo)
	case *pb.Action_Resign:
		return match.Resign(ctx, a.Resign)
	case *pb.Action_Draw:
		return match.Draw(ctx, a.Draw)
	case *pb.Action_DeclineOffer:
		return match.DeclineOffer(ctx, a.DeclineOffer)
	case *pb.Action_Challenge:
		return matches.Challenge(ctx, a.Challenge)
	case *pb.Action_Accept:
		return match.Accept(ctx, a.Accept)
	case *pb.Action_Decline:
		return match.Decline(ctx, a.Decline)
	case *pb.Action_Withdraw:
		return match.Withdraw(ctx, a.Withdraw)
	case *pb.Action_Start:
		return run.Start(ctx, a.Start)
	case *pb.Action_Submit:
		return runs.Submit(ctx, a.Submit)
	case *pb.Action_Import:
		return run.Import(ctx, a.Import)
	case *pb.Action_Wake:
		ctx.NeedTime()
		ctx.Emit(&pb.Event{Type: "wake"})
		return nil
	}
	if !key.Active {
		return pb.Code_ACTIVE_KEY_NEEDED.Errorf("missing authority of %s@active: a play key cannot manage the account", ctx.Signer)
	}
	return manage(ctx, action)
}

// manage runs an action that only the active key may sign.
func manage(ctx *chain.Context, action *pb.Action) error {
	switch a := action.Kind.(type) {
	case *pb.Action_CreateAccount:
		return account.Create(ctx, a.CreateAccount)
	case *pb.Action_Authorize:
		return account.Authorize(ctx, a.Authorize)
	case *pb.Action_Revoke:
		return account.Revoke(ctx, a.Revoke)
	case *pb.Action_ReplaceKey:
		return account.ReplaceKey(ctx, a.ReplaceKey)
	case *pb.Action_SetContract:
		return account.SetContract(ctx, a.SetContract)
	case *pb.Action_DeclareBot:
		account.DeclareBot(ctx, a.DeclareBot)
		ladder.MarkBot(ctx, a.DeclareBot.Bot)
		return nil
	case *pb.Action_Propose:
		return governance.Propose(ctx, a.Propose)
	case *pb.Action_Vote:
		return governance.Vote(ctx, a.Vote)
	case *pb.Action_Ready:
		return governance.Ready(ctx, a.Ready)
	}
	return pb.Code_UNKNOWN_ACTION.Errorf("this chain has no such action")
}
