package play

import (
	"fmt"

	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/engine"
	"github.com/arcade/arcade/cmd/internal/play"
	"github.com/arcade/arcade/cmd/internal/term"
	"github.com/arcade/arcade/x/game"
)

// program is what plays one run in place of a person: the engine of --engine, or else the game's bot.
type program struct {
	env    *command.Env
	runner *engine.Runner
	played *game.Recorder
}

// startProgram returns once the program is ready to play. Close must follow.
func startProgram(env *command.Env, f playFlags, g game.Game, mode *game.RunMode, account string) (*program, error) {
	p := &program{env: env}
	if f.engine == "" && mode.Bot == nil {
		return nil, fmt.Errorf("the mode %s has no bot: --engine lets another program play", mode.Name)
	}
	line, err := f.engineFlags.Command(f.engine, g, account)
	if line != nil && err == nil {
		p.runner, err = line.StartRun(env.Ctx, mode)
	}
	return p, err
}

// play returns the player of a run. Its name is for the engine's transcript, and may be empty.
func (p *program) play(name string, mode *game.RunMode, played *game.Recorder) play.Program {
	if p.played = played; p.runner == nil {
		bot := mode.Bot()
		return func(_ uint32, run game.Run) ([]game.Input, error) { return bot(run), nil }
	}
	if name != "" {
		p.runner.LogAs(name)
	}
	return func(tick uint32, run game.Run) ([]game.Input, error) { return p.runner.Inputs(p.env.Ctx, tick, run) }
}

func (p *program) close() {
	switch {
	case p.runner == nil:
	case p.played == nil:
		p.runner.Close(p.env.Ctx, 0, 0)
	default:
		p.runner.Close(p.env.Ctx, p.played.Log().Ticks, p.played.Run().Score())
	}
}

// playRunBy plays one run with no screen. If the program fails, the run counts with what it has.
func playRunBy(env *command.Env, f playFlags, p play.Player, g game.Game, mode *game.RunMode) (summary term.Summary, err error) {
	player, err := startProgram(env, f, g, mode, p.Name())
	if err != nil {
		return summary, err
	}
	defer player.close()
	run, err := p.Begin(env.Ctx, g, mode)
	if err != nil {
		return summary, err
	}
	err = run.PlayBy(player.play("", run.Mode, run.Recorder))
	if result := run.Finish(); result != nil {
		if summary.Runs, summary.Last = []*play.Result{result}, &result.Record; run.Sends() {
			run.Send(env.Ctx, result)
		}
	}
	return summary, err
}
