package play

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"time"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/app/trust"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	"github.com/arcade/arcade/cmd/internal/command/internal/proof"
	"github.com/arcade/arcade/cmd/internal/draw"
	"github.com/arcade/arcade/cmd/internal/record"
	"github.com/arcade/arcade/internal/text"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

const certificateFormat = "certificate"

// exportCertificate writes the node's certificate, once it has passed the check that
// its reader will make, if the home trusts the chain.
func exportCertificate(env *command.Env, node *client.Client, id uint64, out string) error {
	stream, err := node.OpenCertificate(env.Ctx, id)
	if err != nil {
		return err
	}
	defer stream.Close()
	file, err := io.ReadAll(io.LimitReader(stream, trust.MaxCertificateBytes+1))
	if err != nil {
		return fmt.Errorf("%w: %w", client.ErrUnreachable, err)
	}
	if trust.IsTournament(file) {
		return exportTournamentCertificate(env, node, io.MultiReader(bytes.NewReader(file), stream), id, out)
	}
	var claimed struct {
		ChainID string `json:"chain_id"`
		Record  row.Certified
	}
	if err := json.Unmarshal(file, &claimed); err != nil || claimed.Record.ID != id {
		return fmt.Errorf("%w: the node answered with something else than the certificate of %d", trust.ErrUnproved, id)
	}
	root, err := exportRoot(env, claimed.ChainID)
	if err == nil && root != nil {
		_, err = root.Certificate(file)
	}
	if err != nil {
		return err
	}
	var indented bytes.Buffer
	if err := json.Indent(&indented, file, "", "  "); err != nil {
		return err
	}
	if out == "" || out == "-" {
		return env.Print(json.RawMessage(file), "%s", indented.String())
	}
	if err := writeOut(out, append(indented.Bytes(), '\n')); err != nil {
		return err
	}
	return env.Print(map[string]any{"id": id, "file": out}, "Wrote %s.", out)
}

// exportRoot returns the validators whom the home trusts on a chain. If there are none, it says so and returns nil.
func exportRoot(env *command.Env, chainID string) (*trust.Root, error) {
	root, err := proof.New(env).Root()
	if errors.Is(err, proof.ErrNoRoot) || err == nil && root.ChainID != chainID {
		env.Warn(`Note: the certificate was not checked, since this home trusts no validators of %q. See "arcade trust --help".`, chainID)
		return nil, nil
	}
	return &root.Root, err
}

// readVerifiable hands use a file as a stream of its bytes. If it is a certificate, use also
// gets it as UTF-8: whole, or for a large tournament's its beginning.
func readVerifiable(env *command.Env, name string, use func(file io.Reader, certificate []byte) error) error {
	var head []byte
	from, err := env.OpenInput(name)
	if err == nil {
		defer from.Close()
		head, err = io.ReadAll(io.LimitReader(from, trust.MaxCertificateBytes+1))
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	if err != nil {
		return err
	}
	decoded := text.Unfence(text.Decode(head))
	// A tournament's name in an SGF file may hold the words that mark a certificate.
	if !trust.IsCertificate(decoded) || bytes.HasPrefix(decoded, []byte("(;")) {
		decoded = nil
	}
	return use(io.MultiReader(bytes.NewReader(head), from), decoded)
}

func verifyCertificate(env *command.Env, prover *proof.Prover, name string, file []byte, hints record.Hints) error {
	root, err := prover.Root()
	if err != nil {
		return err
	}
	proved, err := root.Certificate(file)
	if err != nil {
		return err
	}
	if err := checkHints(env, proved.Record, hints); err != nil {
		return err
	}
	result, err := replayRow(env, proved.Row, root.ChainID)
	if err != nil {
		return fmt.Errorf("the validators signed a record that does not replay: %w", err)
	}
	line := struct {
		fileResult
		Record   row.Certified    `json:"record"`
		Verified trust.AsOf       `json:"verified"`
		Trusted  proof.TrustedRow `json:"trusted"`
		Changes  int              `json:"validator_changes"`
	}{fileResult{name, result}, proved.Record, proved.AsOf, root.Row(), proved.Changes}
	return env.Print(line, "%s: %s\n  Certified: %s\n  Signed in header %d, after %s of validators\n  Trusted: %s",
		name, describeResult(result), describeCertified(proved.Record), proved.AsOf.Header, draw.Count(proved.Changes, "change"), root)
}

func checkHints(env *command.Env, r row.Certified, hints record.Hints) error {
	if g, _ := env.Games.Find(hints.Game); cmp.Or(g.Name, r.Game) != r.Game || cmp.Or(arg.Word(hints.Mode), r.Mode) != r.Mode {
		return fmt.Errorf("the certificate is of %s %s, which is not what --game and --mode say", r.Game, r.Mode)
	}
	return nil
}

// replayRow replays a stored match or run.
func replayRow(env *command.Env, stored any, chainID string) (record.Result, error) {
	if m, ok := stored.(*pb.Match); ok {
		return record.FromMatch(row.MatchOf(m), chainID).Check(env.Games)
	}
	run, _ := stored.(*pb.Run)
	r, err := record.FromRunRow(row.RunOf(run), chainID)
	if err != nil {
		return record.Result{}, err
	}
	return r.Check(env.Games)
}

func describeCertified(r row.Certified) string {
	at := r.At.Format(time.DateTime + " MST")
	if r.Table == "run" && r.Tournament != 0 {
		return fmt.Sprintf("attempt %d by %s%s in tournament %d, paced, %s, last checkpoint %s", r.ID, r.Player, map[bool]string{true: "'s bot"}[r.Bot], r.Tournament, r.Ending, at)
	}
	if r.Table == "run" {
		return fmt.Sprintf("run %d by %s%s, %s, submitted %s", r.ID, r.Player, map[bool]string{true: "'s bot"}[r.Bot], r.Standing, at)
	}
	result := cmp.Or(map[string]string{"draw": "drawn", "none": "no result"}[r.Winner], r.Winner+" won")
	return fmt.Sprintf("%s match %d, %s against %s, %s (%s), ended %s", map[bool]string{true: "rated", false: "unrated"}[r.Rated], r.ID, r.Host, r.Challenger, result, r.Reason, at)
}
