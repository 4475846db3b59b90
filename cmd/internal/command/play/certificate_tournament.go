package play

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/app/trust"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/proof"
	"github.com/arcade/arcade/cmd/internal/draw"
	"github.com/arcade/arcade/cmd/internal/record"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
)

// exportTournamentCertificate holds the file on disk while it is checked, since it may be larger than memory.
func exportTournamentCertificate(env *command.Env, node *client.Client, file io.Reader, id uint64, out string) error {
	chainID, err := node.ChainID(env.Ctx)
	if err != nil {
		return err
	}
	root, err := exportRoot(env, chainID)
	if err != nil {
		return err
	}
	held, err := os.CreateTemp("", "arcade-certificate")
	if err != nil {
		return err
	}
	defer os.Remove(held.Name())
	defer held.Close()
	size, err := io.Copy(held, io.LimitReader(file, trust.MaxTournamentBytes))
	if err != nil {
		return fmt.Errorf("fetching the certificate: %w", err)
	}
	if root != nil {
		proved, err := root.Tournament(io.NewSectionReader(held, 0, size), nil)
		if err != nil {
			return err
		}
		if proved.Record.ID != id {
			return fmt.Errorf("%w: the node answered with something else than the certificate of %d", trust.ErrUnproved, id)
		}
	}
	return writeStream(env, id, out, io.NewSectionReader(held, 0, size))
}

func writeStream(env *command.Env, id uint64, out string, file io.Reader) error {
	switch {
	case out != "" && out != "-":
		if err := checkNoKey(out); err != nil {
			return err
		}
		to, err := os.Create(out)
		if err != nil {
			return err
		}
		_, err = io.Copy(to, file)
		if err := errors.Join(err, to.Close()); err != nil {
			return err
		}
		return env.Print(map[string]any{"id": id, "file": out}, "Wrote %s.", out)
	case env.Flags.JSON:
		return writeOneLine(env.Stdout, file)
	}
	_, err := io.Copy(env.Stdout, file)
	return err
}

// writeOneLine joins the lines of JSON, in whose texts there is no line end.
func writeOneLine(to io.Writer, file io.Reader) error {
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, trust.MaxCertificateBytes)
	for lines.Scan() {
		if _, err := to.Write(bytes.TrimSpace(lines.Bytes())); err != nil {
			return err
		}
	}
	_, err := io.WriteString(to, "\n")
	return errors.Join(lines.Err(), err)
}

func verifyTournament(env *command.Env, prover *proof.Prover, name string, file io.Reader, hints record.Hints) error {
	root, err := prover.Root()
	if err != nil {
		return err
	}
	games := 0
	proved, err := root.Tournament(file, func(played any) error {
		games++
		return replayGame(env, played, root.ChainID)
	})
	if err != nil {
		return err
	}
	if err := checkHints(env, proved.Record, hints); err != nil {
		return err
	}
	stored, _ := proved.Row.(*pb.Tournament)
	t := row.TournamentOf(stored)
	line := struct {
		File string `json:"file"`
		row.Tournament
		Replayed int              `json:"replayed"`
		Record   row.Certified    `json:"record"`
		Verified trust.AsOf       `json:"verified"`
		Trusted  proof.TrustedRow `json:"trusted"`
		Changes  int              `json:"validator_changes"`
	}{name, t, games, proved.Record, proved.AsOf, root.Row(), proved.Changes}
	verdict := fmt.Sprintf("%s: tournament %d is proved. Replayed: %s. Counted: %s, which give these standings.\n  Signed in header %d, after %s of validators\n  Trusted: %s",
		name, t.ID, draw.Count(games, "game"), draw.Count(t.Results, "result"), proved.AsOf.Header, draw.Count(proved.Changes, "change"), root)
	return env.Print(line, "%s", draw.Paragraphs(draw.Tournament(t, env.Width()), verdict))
}

// replayGame also refuses a match that was scored against what its board shows.
func replayGame(env *command.Env, played any, chainID string) error {
	if err := env.Ctx.Err(); err != nil {
		return err
	}
	result, err := replayRow(env, played, chainID)
	if m, ok := played.(*pb.Match); ok && err == nil && result.Board.Outcome != game.Open && uint32(result.Board.Outcome) != m.Outcome {
		return fmt.Errorf("its winner is %s, and on the board %s", m.Winner(), result.Board.View().Status)
	}
	return err
}
