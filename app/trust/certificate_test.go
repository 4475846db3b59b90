package trust_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/arcade/arcade/app/internal/evidence"
	"github.com/arcade/arcade/app/internal/remote"
	"github.com/arcade/arcade/app/trust"
	"github.com/arcade/arcade/internal/testkit"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// frozen returns a certificate of format 1, made after two changes of validators, and
// its chain's first validators. Every release must go on accepting it.
func frozen() (file []byte, root trust.Root) {
	if err := json.Unmarshal(must(os.ReadFile("testdata/root.json")), &root); err != nil {
		panic(err)
	}
	return must(os.ReadFile("testdata/certificate.json")), root
}

func TestCertificatesAcrossChangesOfValidators(t *testing.T) {
	t.Parallel()
	c := start(t)
	won := c.wonMatch()
	early := must(c.Certificate(t.Context(), won))
	c.admitBob()
	imported := c.send("bob", &pb.Action_Import{Import: &pb.Import{Game: "tictactoe", Mode: "classic", Rules: 1, Moves: "a1 b2"}}).IDs[0]
	c.advance()
	late, run := must(c.Certificate(t.Context(), won)), must(c.Certificate(t.Context(), imported))
	reader := &trust.Reader{Node: c.Client, Root: c.root}
	read(t, reader)

	_, err := c.Certificate(t.Context(), c.match("a1"))
	testkit.WantError(t, err, "has not ended")
	_, err = c.Certificate(t.Context(), 999)
	testkit.WantError(t, err, "no match, run or tournament 999")
	c.Stop()

	for changes, file := range [][]byte{early, late} {
		if got := must(c.root.Certificate(file)); got.Record.Winner != "alice" || got.Row.(*pb.Match).Id != won || got.Changes != changes {
			t.Errorf("after %d changes: %+v", changes, got)
		}
	}
	if got := must(reader.Root.Certificate(run)); got.Record.Standing != "imported" || got.Record.Player != "bob" || got.Changes != 0 {
		t.Errorf("against the later validators: %+v", got)
	}
	_, err = reader.Root.Certificate(early)
	testkit.WantError(t, err, "check it against the genesis")
}

func TestALyingNodeIsCaughtByACertificate(t *testing.T) {
	t.Parallel()
	c := start(t)
	won := c.wonMatch()
	c.admitBob()
	running := c.match("a1")
	for _, lie := range signedLies {
		t.Run(lie.name, func(t *testing.T) {
			node := liar(t, c.Client, "/v1/certificates", func(f *evidence.Certificate) { lie.tell(&f.Value, &f.Proof, &f.Header, &f.Handovers) })
			_, err := c.root.Certificate(must(node.Certificate(t.Context(), won)))
			if testkit.WantError(t, err, lie.want); !errors.Is(err, trust.ErrUnproved) {
				t.Fatal(err)
			}
		})
	}

	open := must(remote.Prove(t.Context(), c.URL(), 0, 0, "match/tictactoe/alice/bob/"+strconv.FormatUint(running, 10)))
	node := liar(t, c.Client, "/v1/certificates", func(f *evidence.Certificate) {
		f.Record.ID, f.Value, f.Proof, f.Header = running, open.Rows[0].Value, open.Rows[0].Proof, open.Header
	})
	_, err := c.root.Certificate(must(node.Certificate(t.Context(), won)))
	testkit.WantError(t, err, "not a final match")

	// Whoever runs a chain of their own under the same name has certificates that are sound in themselves.
	impostor := c.root
	impostor.Validators = start(t).root.Validators
	_, err = impostor.Certificate(must(c.Certificate(t.Context(), won)))
	testkit.WantError(t, err, "no handover leads")
}

func TestEditedCertificates(t *testing.T) {
	file, root := frozen()
	if got := must(root.Certificate(file)); got.Record.Winner != "alice" || got.Record.Moves != "a1 a2 b1 b2 c1" || got.Changes != 2 {
		t.Fatalf("the frozen certificate proves %+v", got)
	}
	for _, edit := range []struct{ old, new, want string }{
		{`"winner": "alice"`, `"winner": "bob"`, `"winner" is "bob", and the proved row says "alice"`},
		{`"winner": "alice",`, ``, `"winner" is nothing`},
		{`"winner": "alice"`, `"winner": "bob", "winner": "alice"`, "there twice"},
		{`"winner": "alice"`, `"Winner": "bob", "winner": "alice"`, `"Winner" is "bob"`},
		{`"winner": "alice"`, `"winner": "alice", "rated": true`, `"rated" is true`},
		{`"winner": "alice"`, `"winner": "alice", "prize": 100`, `"prize" is 100`},
		{`"host": "alice"`, `"host": "carol"`, "do not lead"},
		{`Z"`, `+01:00"`, `the record's "at"`},
		{`"id": 1`, `"id": 2`, "do not lead"},
		{`"id": 1`, `"id": "1"`, "record.id must be a whole number"},
		{`"table": "match"`, `"table": "params"`, "holds no match or run"},
		{`"record": {`, `"record": {"winner": "bob"}, "record": {`, "there twice"},
		{`"record": {`, `"score": 9000, "record": {`, `"score" is unknown`},
		{`"chain_id": "`, `"chain_id": "x`, "the trusted chain is"},
		{`"format": 1,`, `"format": 3, "seal": [],`, "install a newer release"},
		{`"format": 1,`, `"format": 2,`, "that of its record is 1"},
		{`"format": 1,`, ``, `"format" is missing`},
		{`"format": 1,`, `"format": 1`, "line 4"},
		{`"handovers": [`, `"handovers": [` + strings.Repeat(`"",`, 5000), "limit of 4096"},
		{`"header": "`, `"header": "` + strings.Repeat("AAAA", 50_000), "limit of 131072"},
		{`"certificate",`, `"certificate,`, "line 2: invalid character"},
		{`{`, `{` + strings.Repeat(" ", trust.MaxCertificateBytes), "limit of 33554432"},
	} {
		edited := bytes.Replace(file, []byte(edit.old), []byte(edit.new), 1)
		_, err := root.Certificate(edited)
		testkit.WantError(t, err, edit.want)
	}
	must(root.Certificate(bytes.Replace(file, []byte(`"winner": "alice"`), []byte(`"winner":"\u0061lice"`), 1)))
	must(root.Certificate(bytes.Replace(file, []byte(`Z"`), []byte(`+00:00"`), 1)))

	for text, is := range map[string]bool{string(file): true, string(file[:40]): true, "```json\n" + string(file): true, `{"game":"snake","player":"handovers"}`: false, "a1 b2": false} {
		if trust.IsCertificate([]byte(text)) != is {
			t.Errorf("IsCertificate(%.50q) is not %v", text, is)
		}
	}
}

// FuzzCertificate edits the file, and the bytes inside its base64. Whatever is still
// accepted must prove what the original does.
func FuzzCertificate(f *testing.F) {
	file, root := frozen()
	want := must(root.Certificate(file))
	var parts evidence.Certificate
	if err := json.Unmarshal(file, &parts); err != nil {
		f.Fatal(err)
	}
	f.Add(file, parts.Value, parts.Proof, parts.Header, parts.Handovers[0])
	f.Fuzz(func(t *testing.T, text, value, proof, header, first []byte) {
		edited := parts
		edited.Value, edited.Proof, edited.Header, edited.Handovers = value, proof, header, [][]byte{first, parts.Handovers[1]}
		for _, file := range [][]byte{text, must(json.Marshal(edited))} {
			if got, err := root.Certificate(file); err == nil && (!reflect.DeepEqual(got.Row, want.Row) || got.AsOf != want.AsOf) {
				t.Fatalf("accepted %+v from %s", got, file)
			}
		}
	})
}
