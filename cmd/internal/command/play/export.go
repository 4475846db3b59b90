package play

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	"github.com/arcade/arcade/cmd/internal/keyring"
	"github.com/arcade/arcade/cmd/internal/notation"
	"github.com/arcade/arcade/cmd/internal/record"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/suggest"
)

// fetchRecord returns the run or the match with an ID. They share one series.
func fetchRecord(env *command.Env, node *client.Client, id uint64) (record.Record, error) {
	chainID, err := node.ChainID(env.Ctx)
	if err != nil {
		return record.Record{}, err
	}
	m, err := node.Match(env.Ctx, id)
	if pb.CodeOf(err) != pb.Code_NO_GAME {
		return record.FromMatch(m, chainID), err
	}
	run, err := node.Run(env.Ctx, id)
	if pb.CodeOf(err) == pb.Code_NOT_FOUND {
		err = pb.Code_NOT_FOUND.Errorf(`there is no match or run %d. "arcade history" lists matches, and with --runs the runs that are kept`, id)
		if _, noAttempt := node.Attempt(env.Ctx, id, game.MaxLegs); noAttempt == nil {
			err = pb.Code_NOT_FOUND.Errorf(`attempt %d has no score yet, and so no record: "arcade watch %[1]d" shows it`, id)
		}
	}
	if err != nil {
		return record.Record{}, err
	}
	return record.FromRunRow(run, chainID)
}

// formatNames lists what a record of some game can be written as.
func formatNames(env *command.Env) []string {
	names := []string{"json", csvFormat, certificateFormat}
	for _, g := range env.Games {
		for _, format := range g.Formats {
			if format.Write != nil && !slices.Contains(names, format.Name) {
				names = append(names, format.Name)
			}
		}
	}
	return names
}

// formatOf returns the format that a file's name asks for, or else JSON.
func formatOf(env *command.Env, path, gameName string) string {
	extension := arg.Word(strings.TrimPrefix(filepath.Ext(path), "."))
	if g, _ := env.Games.Find(gameName); slices.ContainsFunc(g.Formats, func(f game.Format) bool { return f.Name == extension }) {
		return extension
	}
	return "json"
}

// writeRecord writes a file that a user named.
func writeRecord(env *command.Env, path, format string, rows notation.Rows, r record.Record) error {
	data, err := r.WriteWith(env.Games, cmp.Or(format, formatOf(env, path, r.Game)), rows)
	if err != nil {
		return err
	}
	return writeOut(path, data)
}

func writeOut(path string, data []byte) error {
	if err := checkNoKey(path); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o644)
}

// checkNoKey refuses to write over a player's or a node's key, which nothing brings back.
func checkNoKey(path string) error {
	var old []byte
	if file, err := os.Stat(path); err == nil && file.Mode().IsRegular() && file.Size() <= keyring.MaxFileSize {
		old, _ = os.ReadFile(path) // The write will say what is wrong.
	}
	if _, notKey := keyring.Parse(old); notKey == nil || bytes.Contains(old, []byte(`"priv_key"`)) {
		return fmt.Errorf("%s holds a key, which is never overwritten: choose another name", path)
	}
	return nil
}

func exportCommand(env *command.Env) *cobra.Command {
	var format, out string
	var rows notation.Rows
	cmd := &cobra.Command{
		Use:   "export ID",
		Short: "Write a run, a match or a tournament as a file",
		Long:  "Write a run, a match or a tournament as a file. A tournament's csv is its standings, its sgf holds\nall its games, and its json holds both.",
		Example: "  arcade export 12 > run.json\n  arcade export 14 --format sgf\n  arcade export 14 --out game.psq\n  arcade export 14 --format certificate --out won.json\n" +
			"  arcade export 7 --out standings.csv",
		RunE: env.Online(func(node *client.Client, args []string) error {
			id, err := arg.ID(args[0])
			if err != nil {
				return err
			}
			if format = arg.Word(format); format != "" && !slices.Contains(formatNames(env), format) {
				return arg.Usage("unknown format %q%s", format, suggest.Hint(format, formatNames(env)))
			}
			if format == certificateFormat {
				return exportCertificate(env, node, id, out)
			}
			r, err := fetchRecord(env, node, id)
			if pb.CodeOf(err) == pb.Code_NOT_FOUND {
				if t, unknown := node.Tournament(env.Ctx, id); unknown == nil {
					return tournamentExport{env, node, t}.export(format, out)
				}
			}
			if err != nil {
				return err
			}
			if format == csvFormat {
				return fmt.Errorf("%d is a single game, and csv holds the standings of a tournament", id)
			}
			if _, err := r.Check(env.Games); err != nil {
				return err
			}
			if rows == notation.FromBottom && cmp.Or(format, formatOf(env, out, r.Game)) == "json" {
				env.Warn("Note: JSON always counts rows from the top. --rows is for --format pos.")
			}
			if out != "" && out != "-" {
				if err := writeRecord(env, out, format, rows, r); err != nil {
					return err
				}
				return env.Print(map[string]any{"id": id, "file": out}, "Wrote %s.", out)
			}
			data, err := r.WriteWith(env.Games, format, rows)
			switch {
			case err != nil:
				return err
			case env.Flags.JSON && (format == "" || format == "json"):
				return env.PrintJSON(r)
			case env.Flags.JSON:
				return env.PrintJSON(map[string]any{"id": id, "format": format, "text": string(data)})
			}
			_, err = env.Stdout.Write(data)
			return err
		}),
	}
	cmd.Flags().StringVar(&format, "format", "", strings.Join(formatNames(env), ", ")+" (default json, or as --out ends)")
	cmd.Flags().StringVar(&out, "out", "", "the `FILE` to write (default standard output)")
	rows.AddTo(cmd, "a pos file")
	return cmd
}
