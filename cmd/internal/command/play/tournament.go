package play

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	"github.com/arcade/arcade/cmd/internal/command/internal/playing"
	"github.com/arcade/arcade/cmd/internal/draw"
	"github.com/arcade/arcade/cmd/internal/play"
	"github.com/arcade/arcade/cmd/internal/term"
)

// playTournament joins the tournament that --tournament names, and plays in it.
func playTournament(env *command.Env, cmd *cobra.Command, s term.Session, f playFlags, args []string) (none term.Summary, err error) {
	node, err := env.Client()
	if err != nil {
		return none, err
	}
	t, err := play.ReadTournament(env.Ctx, node, f.tournament)
	if err != nil {
		return none, err
	}
	if len(args) > 0 {
		g, err := env.Games.Find(args[0])
		if err != nil {
			return none, err
		}
		if mode := arg.Word(f.Mode); g.Name != t.Game || mode != "" && mode != t.Mode {
			return none, fmt.Errorf("tournament %d is of %s %s: try %q", t.ID, t.Game, t.Mode, draw.PlayCommand(t.Game, t.ID))
		}
	}
	if t.Contest != nil {
		if err := checkRunProtocol(cmd); err != nil {
			return none, err
		}
		return playContest(env, s, f, t.Tournament)
	}
	if t.Final {
		return term.Summary{Tournament: &t}, nil
	}
	if err := signIn(env, &s, f, false); err != nil {
		return none, err
	}
	if f.byProgram() {
		return none, playing.Enter(env, node, t.Tournament, s.Player.Name(), f.engine, f.engineFlags, playing.PrintEvents(env, false))
	}
	return s.Tournament(env.Ctx, t.ID)
}

// printLeftTournament tells how a tournament stood when its screen closed.
func printLeftTournament(env *command.Env, t play.TournamentState) error {
	if !t.Final && !env.Flags.JSON {
		defer env.Warn("The tournament goes on: %q returns to it.", draw.PlayCommand(t.Game, t.ID))
	}
	return env.Print(t, "%s", draw.Tournament(t.Tournament, env.Width()))
}
