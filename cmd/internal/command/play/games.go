package play

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/draw"
)

func gamesCommand(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "games [GAME]",
		Short:   "List what can be played, with modes and rules",
		Example: "  arcade games\n  arcade games gomoku",
		RunE: func(_ *cobra.Command, args []string) error {
			games := env.Games.Newest()
			if len(args) > 0 {
				g, err := env.Games.Find(args[0])
				if err != nil {
					return err
				}
				games = append(games[:0], g)
			}
			for i, g := range games {
				rules := row.RulesOf(g)
				if err := env.Print(rules, "%s%s", strings.Repeat("\n", min(i, 1)), describeGame(rules)); err != nil {
					return err
				}
			}
			return nil
		},
	}
}

func describeGame(rules row.Rules) string {
	var modes []string
	for _, mode := range rules.Matches {
		modes = append(modes, fmt.Sprintf("  %s\ttwo players\t%s", mode.Name, mode.Summary))
	}
	for _, mode := range rules.Runs {
		modes = append(modes, fmt.Sprintf("  %s\tone player\t%s", mode.Name, mode.Summary))
	}
	help := "  " + strings.ReplaceAll(ansi.Wordwrap(rules.Help, 76, ""), "\n", "\n  ")
	return fmt.Sprintf("%s: %s, rules version %d\n%s\n%s", rules.Name, rules.Title, rules.Rules, help, draw.Table(modes...))
}
