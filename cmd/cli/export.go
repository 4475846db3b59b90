package cli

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
	"github.com/arcade/arcade/cmd/internal/keyring"
	"github.com/arcade/arcade/cmd/internal/record"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/suggest"
)

// fetchRecord returns the run or the match with an ID. They share one series.
func (c *call) fetchRecord(node *client.Client, id uint64) (record.Record, error) {
	chainID, err := node.ChainID(c.ctx)
	if err != nil {
		return record.Record{}, err
	}
	m, err := node.Match(c.ctx, id)
	if pb.CodeOf(err) != pb.Code_NO_GAME {
		return record.FromMatch(m, chainID), err
	}
	run, err := node.Run(c.ctx, id)
	if pb.CodeOf(err) == pb.Code_NOT_FOUND {
		err = pb.Code_NOT_FOUND.Errorf(`there is no match or run %d. "arcade history" lists matches, and with --runs the runs that are kept`, id)
	}
	if err != nil {
		return record.Record{}, err
	}
	return record.FromRunRow(run, chainID)
}

// formatNames lists what a record of some game can be written as.
func (c *call) formatNames() []string {
	names := []string{"json", certificateFormat}
	for _, g := range c.games {
		for _, format := range g.Formats {
			if !slices.Contains(names, format.Name) {
				names = append(names, format.Name)
			}
		}
	}
	return names
}

// formatOf returns the format that a file's name asks for, or else JSON.
func (c *call) formatOf(path, gameName string) string {
	extension := word(strings.TrimPrefix(filepath.Ext(path), "."))
	if g, _ := c.games.Find(gameName); slices.ContainsFunc(g.Formats, func(f game.Format) bool { return f.Name == extension }) {
		return extension
	}
	return "json"
}

// writeRecord writes a file that a user named.
func (c *call) writeRecord(path, format string, r record.Record) error {
	data, err := r.Write(c.games, cmp.Or(format, c.formatOf(path, r.Game)))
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

func (c *call) exportCommand() *cobra.Command {
	var format, out string
	command := &cobra.Command{
		Use:     "export ID",
		Short:   "Write a run or a match as a file",
		Example: "  arcade export 12 > run.json\n  arcade export 14 --format sgf\n  arcade export 14 --out game.psq\n  arcade export 14 --format certificate --out won.json",
		RunE: c.online(func(node *client.Client, args []string) error {
			id, err := parseID(args[0])
			if err != nil {
				return err
			}
			if format = word(format); format != "" && !slices.Contains(c.formatNames(), format) {
				return usage("unknown format %q%s", format, suggest.Hint(format, c.formatNames()))
			}
			if format == certificateFormat {
				return c.exportCertificate(node, id, out)
			}
			r, err := c.fetchRecord(node, id)
			if err != nil {
				return err
			}
			if _, err := r.Check(c.games); err != nil {
				return err
			}
			if out != "" && out != "-" {
				if err := c.writeRecord(out, format, r); err != nil {
					return err
				}
				return c.print(map[string]any{"id": id, "file": out}, "Wrote %s.", out)
			}
			data, err := r.Write(c.games, format)
			switch {
			case err != nil:
				return err
			case c.json && (format == "" || format == "json"):
				return c.printJSON(r)
			case c.json:
				return c.printJSON(map[string]any{"id": id, "format": format, "text": string(data)})
			}
			_, err = c.stdout.Write(data)
			return err
		}),
	}
	command.Flags().StringVar(&format, "format", "", strings.Join(c.formatNames(), ", ")+" (default json, or as --out ends)")
	command.Flags().StringVar(&out, "out", "", "the `FILE` to write (default standard output)")
	return command
}
