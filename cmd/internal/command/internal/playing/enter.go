package playing

import (
	"fmt"
	"sync"
	"time"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/bot"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	"github.com/arcade/arcade/cmd/internal/play"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// Enter has an engine, or with no command line the built-in bot, join a tournament for two players and play it to its end.
func Enter(env *command.Env, node *client.Client, t row.Tournament, me, engineLine string, settings *arg.EngineFlags, report func(bot.Event)) error {
	if t.Only == "people" {
		return pb.Code_NOT_ELIGIBLE.Errorf("tournament %d is for people, and a program would play its matches", t.ID)
	}
	g, mode, err := ModeOf(env, t)
	if err != nil {
		return err
	}
	program, err := settings.Command(engineLine, g, me)
	if err != nil {
		return err
	}
	release, err := ClaimTournament(env, node, me, t)
	if err != nil {
		return err
	}
	defer release()
	// A match may be waiting, so an entrant who has come back does not stop to try the engine.
	if _, entered := play.PlaceOf(t, me); !entered && program != nil {
		if err := program.Check(env.Ctx, mode); err != nil {
			return err
		}
	}
	player, err := NewPlayer(env, node, me, program, report)
	if err != nil {
		return err
	}
	if t, err = player.Enter(env.Ctx, t); err != nil {
		if env.Ctx.Err() != nil {
			env.Warn("%s is still in tournament %d, and its clocks run. The same command goes on.", me, t.ID)
			return nil //nolint:nilerr // Ctrl-C is the usual way to stop a bot.
		}
		return explainDeclaration(env, node, t, me, err)
	}
	farewell, err := bot.Farewell(t, me)
	report(farewell)
	return err
}

// explainDeclaration adds the way out for an account that has yet to say that it is a bot.
func explainDeclaration(env *command.Env, node *client.Client, t row.Tournament, me string, refusal error) error {
	if pb.CodeOf(refusal) != pb.Code_NOT_ELIGIBLE || t.Only != "bots" {
		return refusal
	}
	if account, err := node.Account(env.Ctx, me); err != nil || account.Bot {
		return refusal
	}
	return fmt.Errorf(`%w: declare it with "arcade account bot --as %s"`, refusal, me)
}

// PrintEvents returns what prints a bot's log, with or without its moves.
func PrintEvents(env *command.Env, moves bool) func(bot.Event) {
	var printing sync.Mutex
	return func(event bot.Event) {
		if event.Type != "move" || moves {
			printing.Lock()
			defer printing.Unlock()
			_ = env.Print(event, "%s %s", event.Time.Format(time.TimeOnly), event.Message)
		}
	}
}
