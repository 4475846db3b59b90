package play

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	"github.com/arcade/arcade/cmd/internal/draw"
	"github.com/arcade/arcade/cmd/internal/record"
	"github.com/arcade/arcade/cmd/internal/term"
)

// findRecord reads a file, or else takes a number for the ID of a run or a match.
func findRecord(env *command.Env, name string, hints record.Hints) (record.Record, error) {
	id, notID := arg.ID(name)
	if _, noFile := os.Stat(name); noFile == nil || notID != nil {
		r, err := readRecord(env, name, hints)
		if err != nil {
			err = fmt.Errorf("%s: %w", name, err)
		}
		return r, err
	}
	node, err := env.Client()
	if err != nil {
		return record.Record{}, err
	}
	return fetchRecord(env, node, id)
}

func replayCommand(env *command.Env) *cobra.Command {
	var hints record.Hints
	cmd := &cobra.Command{
		Use:   "replay FILE|ID",
		Short: "Watch a run or a game again, with pause, step, seek and speed",
		Long: "Watch a run or a game again, with pause, step, seek and speed.\n" +
			"Without a terminal, or with --json, print how it ended.",
		Example: "  arcade replay 12\n  arcade replay game.psq --mode renju",
		RunE: func(_ *cobra.Command, args []string) error {
			r, err := findRecord(env, args[0], hints)
			if err != nil {
				return err
			}
			warnOf(env, args[0], r.Notes)
			result, err := r.Check(env.Games)
			if err != nil {
				return fmt.Errorf("%s: %w", args[0], err)
			}
			if s := newSession(env); !s.Lines && !env.Flags.JSON && args[0] != "-" {
				return s.Replay(env.Ctx, r)
			}
			text := describeResult(result) + ". " + term.Ending(r, result)
			if result.BoardResult != nil {
				text = fmt.Sprintf("%s %s, %s. %s", result.Game, result.Mode, draw.Count(result.Moves, "move"), term.Ending(r, result))
			}
			return env.Print(result, "%s%s", draw.View(result.View()), text)
		},
	}
	addHintFlags(cmd, &hints)
	return cmd
}
