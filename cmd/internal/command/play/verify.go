package play

import (
	"errors"
	"fmt"
	"io"
	"slices"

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
	hints.Rows.AddTo(cmd, "a move list or pos file")
}

var errCertificate = errors.New(`it is a certificate, which "arcade verify" checks; "arcade export ID" writes its game as a record`)

// readRecord reads a file that a user named, or standard input for "-".
func readRecord(env *command.Env, name string, hints record.Hints) (r record.Record, err error) {
	err = readVerifiable(env, name, func(file io.Reader, certificate []byte) (err error) {
		if certificate != nil {
			return errCertificate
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
  arcade verify --mode renju --rows bottom copied-from-yixin.txt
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
		return eachGame(env, name, file, hints, func(r record.Numbered, result record.Result) error { return printVerified(env, name, r, result) })
	})
}

// eachGame replays the games of a file. It goes on after a bad one, and fails at the end if there was one.
// An error of use ends it.
func eachGame(env *command.Env, name string, file io.Reader, hints record.Hints, use func(record.Numbered, record.Result) error) (failure error) {
	var noted []string
	for r, err := range record.ReadEach(env.Games, name, file, hints) {
		if env.Ctx.Err() != nil {
			return env.Ctx.Err()
		}
		var result record.Result
		if err == nil {
			result, err = r.Check(env.Games)
		}
		notes := r.Notes
		if result.BoardResult != nil {
			notes = result.Notes
		}
		// The games of one file mostly have the same notes.
		if !slices.Equal(notes, noted) {
			warnOf(env, placeInFile(name, r.Number), notes)
		}
		if noted = notes; err != nil {
			failure = reportBadFile(env, name, r.Number, err)
		} else if err := use(r, result); err != nil {
			return err
		}
	}
	return failure
}

func warnOf(env *command.Env, place string, notes []string) {
	for _, note := range notes {
		env.Warn("Warning: %s: %s.", place, note)
	}
}

func printVerified(env *command.Env, name string, r record.Numbered, result record.Result) error {
	line := struct {
		fileResult
		Number int    `json:"number,omitempty"`
		First  string `json:"first,omitempty"`
		Second string `json:"second,omitempty"`
	}{fileResult{name, result}, r.Number, r.Host, r.Challenger}
	description := describeResult(result)
	if players := record.Players(r.Host, r.Challenger); players != "" {
		description = players + ", " + description
	}
	if result.BoardResult != nil && result.Stated != "" && result.Stated != result.Winner {
		description += "; the file states " + record.Claim(result.Stated)
	}
	return env.Print(line, "%s: %s", placeInFile(name, r.Number), description)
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
