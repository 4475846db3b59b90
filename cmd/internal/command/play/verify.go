package play

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/proof"
	"github.com/arcade/arcade/cmd/internal/draw"
	"github.com/arcade/arcade/cmd/internal/record"
)

func addHintFlags(cmd *cobra.Command, hints *record.Hints) {
	cmd.Flags().StringVar(&hints.Game, "game", "", "the `GAME` of a file that does not say")
	cmd.Flags().StringVar(&hints.Mode, "mode", "", "the `MODE` of a file that does not say")
}

// readRecord reads a file that a user named, or standard input for "-".
func readRecord(env *command.Env, name string, hints record.Hints) (record.Record, error) {
	file, certificate, err := readVerifiable(env, name)
	if certificate != nil {
		err = errors.New(`it is a certificate, which "arcade verify" checks; "arcade export ID" writes its game as a record`)
	}
	if err != nil {
		return record.Record{}, err
	}
	return record.Read(env.Games, name, file, hints)
}

// eachFile goes on after a bad file, and fails at the end if there was one.
func eachFile(env *command.Env, names []string, handle func(name string) error) (failure error) {
	for _, name := range names {
		if err := env.Ctx.Err(); err != nil {
			return err
		}
		err := handle(name)
		if err == nil {
			continue
		}
		failure = command.ErrReported
		env.Warn("Error: %s: %s", name, command.Explain(err))
		if env.Flags.JSON {
			if err := env.PrintJSON(map[string]string{"file": name, "error": err.Error()}); err != nil {
				return err
			}
		}
	}
	return failure
}

func verifyCommand(env *command.Env) *cobra.Command {
	var hints record.Hints
	var prover *proof.Prover
	cmd := &cobra.Command{
		Use:   "verify FILE...",
		Short: "Replay runs, game records and certificates, with no node, and say what they show",
		Example: `  arcade verify run.json
  arcade verify certificate.json --genesis genesis.json
  arcade verify --mode renju games/*.psq
  echo h8 i9 undo j9 | arcade verify --game gomoku -`,
		RunE: func(_ *cobra.Command, args []string) error {
			if _, err := env.Games.Find(hints.Game); hints.Game != "" && err != nil {
				return err
			}
			return eachFile(env, args, func(name string) error { return verifyFile(env, prover, name, hints) })
		},
	}
	addHintFlags(cmd, &hints)
	prover = proof.FromFlags(env, cmd)
	return cmd
}

func verifyFile(env *command.Env, prover *proof.Prover, name string, hints record.Hints) error {
	file, certificate, err := readVerifiable(env, name)
	if err != nil {
		return err
	}
	if certificate != nil {
		return verifyCertificate(env, prover, name, certificate, hints)
	}
	if prover.RootNamed() {
		return errors.New("it is no certificate, so no validator vouches for it: leave out --genesis and --validators to replay it all the same")
	}
	r, err := record.Read(env.Games, name, file, hints)
	if err != nil {
		return err
	}
	result, err := r.Check(env.Games)
	if err != nil {
		return err
	}
	return env.Print(fileResult{name, result}, "%s: %s", name, describeResult(result))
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
