package play

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/trust"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/proof"
	"github.com/arcade/arcade/cmd/internal/draw"
	"github.com/arcade/arcade/cmd/internal/record"
	"github.com/arcade/arcade/internal/text"
)

func addHintFlags(cmd *cobra.Command, hints *record.Hints) {
	cmd.Flags().StringVar(&hints.Game, "game", "", "the `GAME` of a file that does not say")
	cmd.Flags().StringVar(&hints.Mode, "mode", "", "the `MODE` of a file that does not say")
}

// readRecord reads a file that a user named, or standard input for "-".
func readRecord(env *command.Env, name string, hints record.Hints) (r record.Record, err error) {
	err = readVerifiable(env, name, func(file io.Reader, certificate []byte) (err error) {
		if certificate != nil {
			return errors.New(`it is a certificate, which "arcade verify" checks; "arcade export ID" writes its game as a record`)
		}
		r, err = record.ReadFrom(env.Games, name, file, hints)
		return err
	})
	return r, err
}

// eachFile goes on after a bad file, and fails at the end if there was one.
func eachFile(env *command.Env, names []string, handle func(name string) error) (failure error) {
	for _, name := range names {
		if err := env.Ctx.Err(); err != nil {
			return err
		}
		if err := handle(name); err != nil {
			failure = reportBadFile(env, name, 0, err)
		}
	}
	return failure
}

// reportBadFile says what is wrong with a file, or with one of its games if number is not 0.
func reportBadFile(env *command.Env, name string, number int, trouble error) error {
	if errors.Is(trouble, command.ErrReported) {
		return trouble
	}
	env.Warn("Error: %s: %s", placeInFile(name, number), command.Explain(trouble))
	if env.Flags.JSON {
		_ = env.PrintJSON(struct { // The command fails either way.
			Error  string `json:"error"`
			File   string `json:"file"`
			Number int    `json:"number,omitempty"`
		}{trouble.Error(), name, number})
	}
	return command.ErrReported
}

func placeInFile(name string, number int) string {
	if number == 0 {
		return name
	}
	return fmt.Sprintf("%s, game %d", name, number)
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
	return readVerifiable(env, name, func(file io.Reader, certificate []byte) error {
		if trust.IsTournament(certificate) {
			return verifyTournament(env, prover, name, text.NewReader(file), hints)
		}
		if certificate != nil {
			return verifyCertificate(env, prover, name, certificate, hints)
		}
		if prover.RootNamed() {
			return errors.New("it is no certificate, so no validator vouches for it: leave out --genesis and --validators to replay it all the same")
		}
		return verifyRecords(env, name, file, hints)
	})
}

// verifyRecords goes on after a bad game, and fails at the end if there was one.
func verifyRecords(env *command.Env, name string, file io.Reader, hints record.Hints) (failure error) {
	for r, err := range record.ReadEach(env.Games, name, file, hints) {
		if env.Ctx.Err() != nil {
			return env.Ctx.Err()
		}
		var result record.Result
		if err == nil {
			result, err = r.Check(env.Games)
		}
		if err != nil {
			failure = reportBadFile(env, name, r.Number, err)
			continue
		}
		line, players := struct {
			fileResult
			Number int `json:"number,omitempty"`
		}{fileResult{name, result}, r.Number}, ""
		if r.Number > 0 && r.Host != "" {
			players = fmt.Sprintf("%s against %s, ", r.Host, r.Challenger)
		}
		if err := env.Print(line, "%s: %s%s%s", placeInFile(name, r.Number), players, describeResult(result), describeStated(result)); err != nil {
			return err
		}
	}
	return failure
}

// describeStated adds a file's own result, where the board does not show it.
func describeStated(result record.Result) string {
	switch {
	case result.BoardResult == nil || result.Stated == "" || result.Stated == result.Winner:
		return ""
	case result.Stated == "draw":
		return "; the file states a draw"
	}
	return fmt.Sprintf("; the file states that the %s player won", result.Stated)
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
