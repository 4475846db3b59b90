package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/cmd/internal/draw"
	"github.com/arcade/arcade/cmd/internal/record"
)

func addHintFlags(command *cobra.Command, hints *record.Hints) {
	command.Flags().StringVar(&hints.Game, "game", "", "the `GAME` of a file that does not say")
	command.Flags().StringVar(&hints.Mode, "mode", "", "the `MODE` of a file that does not say")
}

// readRecord reads a file that a user named, or standard input for "-".
func (c *call) readRecord(name string, hints record.Hints) (record.Record, error) {
	file, certificate, err := c.readVerifiable(name)
	if certificate != nil {
		err = errors.New(`it is a certificate, which "arcade verify" checks; "arcade export ID" writes its game as a record`)
	}
	if err != nil {
		return record.Record{}, err
	}
	return record.Read(c.games, name, file, hints)
}

// eachFile goes on after a bad file, and fails at the end if there was one.
func (c *call) eachFile(names []string, handle func(name string) error) (failure error) {
	for _, name := range names {
		if err := c.ctx.Err(); err != nil {
			return err
		}
		err := handle(name)
		if err == nil {
			continue
		}
		failure = errReported
		c.warn("Error: %s: %s", name, explain(err))
		if c.json {
			if err := c.printJSON(map[string]string{"file": name, "error": err.Error()}); err != nil {
				return err
			}
		}
	}
	return failure
}

func (c *call) verifyCommand() *cobra.Command {
	var hints record.Hints
	command := &cobra.Command{
		Use:   "verify FILE...",
		Short: "Replay runs, game records and certificates, with no node, and say what they show",
		Example: `  arcade verify run.json
  arcade verify certificate.json --genesis genesis.json
  arcade verify --mode renju games/*.psq
  echo h8 i9 undo j9 | arcade verify --game gomoku -`,
		RunE: func(_ *cobra.Command, args []string) error {
			if _, err := c.games.Find(hints.Game); hints.Game != "" && err != nil {
				return err
			}
			return c.eachFile(args, func(name string) error { return c.verifyFile(name, hints) })
		},
	}
	addHintFlags(command, &hints)
	c.addRootFlags(command)
	return command
}

func (c *call) verifyFile(name string, hints record.Hints) error {
	file, certificate, err := c.readVerifiable(name)
	if err != nil {
		return err
	}
	if certificate != nil {
		return c.verifyCertificate(name, certificate, hints)
	}
	r, err := record.Read(c.games, name, file, hints)
	if err != nil {
		return err
	}
	result, err := r.Check(c.games)
	if err != nil {
		return err
	}
	return c.print(fileResult{name, result}, "%s: %s", name, describeResult(result))
}

type fileResult struct {
	File string `json:"file"`
	record.Result
}

func describeResult(result record.Result) string {
	if result.RunResult != nil {
		return fmt.Sprintf("%s %s, score %d in %s", result.Game, result.Mode, result.Score, draw.Count(int(result.Ticks), "tick"))
	}
	return fmt.Sprintf("%s %s, %s, %s", result.Game, result.Mode, draw.Count(result.Moves, "move"), result.Board.View().Status)
}
