package bot

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/bot"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	"github.com/arcade/arcade/cmd/internal/command/internal/playing"
	"github.com/arcade/arcade/cmd/internal/command/internal/signing"
	"github.com/arcade/arcade/cmd/internal/play"
)

// tournamentFlags are those of "bot" that mean something with --tournament. The rest are about challenges.
var tournamentFlags = []string{"tournament", "engine", "protocol", "engine-option", "engine-log", "move-time", "margin", "moves"}

// playTournament is "bot --tournament".
func playTournament(env *command.Env, node *client.Client, cmd *cobra.Command, f *botFlags, typedGame string) error {
	t, err := findTournament(env, node, cmd, f, typedGame)
	if err != nil {
		return err
	}
	me, err := signing.Me(env)
	if err == nil {
		err = f.engines.Check(withEngines(map[string]string{me: f.engine})...)
	}
	if err != nil {
		return err
	}
	return playing.Enter(env, node, t, me, f.engine, &f.engines, playing.PrintEvents(env, f.loud))
}

func findTournament(env *command.Env, node *client.Client, cmd *cobra.Command, f *botFlags, typedGame string) (t row.Tournament, err error) {
	var stray string
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if flag.Changed && !slices.Contains(tournamentFlags, flag.Name) {
			stray = flag.Name
		}
	})
	if stray != "" {
		return t, arg.Usage("--%s does not go with --tournament: the bot then plays that tournament alone, on its terms", stray)
	}
	id, idErr := arg.ID(f.tournament)
	g, gameErr := env.Games.Find(typedGame)
	if err := cmp.Or(idErr, gameErr, f.check(cmd)); err != nil {
		return t, err
	}
	switch t, err = bot.WhileBusy(env.Ctx, func(ctx context.Context) (row.Tournament, error) { return play.FindTournament(ctx, node, id) }); {
	case err != nil:
		return t, err
	case t.Game != g.Name:
		return t, fmt.Errorf("tournament %d is in %s, not %s", id, t.Game, g.Name)
	case t.Pairings == nil:
		return t, fmt.Errorf(`tournament %d is a contest for one player: try "arcade play %s --tournament %[1]d" with --bot or --engine`, id, t.Game)
	}
	return t, nil
}
