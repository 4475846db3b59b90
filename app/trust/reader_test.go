package trust_test

import (
	"errors"
	"fmt"
	"testing"

	cmttypes "github.com/cometbft/cometbft/types"
	ics23 "github.com/cosmos/ics23/go"

	"github.com/arcade/arcade/app/internal/evidence"
	"github.com/arcade/arcade/app/internal/remote"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/app/trust"
	"github.com/arcade/arcade/internal/testkit"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

const plainGame = "match/tictactoe/alice/bob/0"

func read(t *testing.T, reader *trust.Reader, paths ...string) ([]any, trust.AsOf) {
	t.Helper()
	rows, asOf, err := reader.Read(t.Context(), paths...)
	if err != nil {
		t.Fatal(err)
	}
	return rows, asOf
}

func TestReadsOnAChainWithOneBlock(t *testing.T) {
	t.Parallel()
	c := start(t)
	rows, asOf := read(t, &trust.Reader{Node: c.Client, Root: c.root}, "account/alice", "account/zed")
	info := must(c.Info(t.Context()))
	if rows[0].(*pb.Account).Name != "alice" || rows[1] != nil || info.Height != 1 || asOf.Header != 1 || asOf.AppHash != info.AppHash {
		t.Fatalf("read %v as of %+v, on the chain %+v", rows, asOf, info)
	}
}

func TestAReadSeesTheTransactionBeforeIt(t *testing.T) {
	t.Parallel()
	c := start(t)
	reader := &trust.Reader{Node: c.Client, Root: c.root}
	for i := range 30 {
		bot := i%2 == 0
		receipt := c.send("alice", &pb.Action_DeclareBot{DeclareBot: &pb.DeclareBot{Bot: bot}})
		if rows, asOf := read(t, reader, "account/alice"); rows[0].(*pb.Account).Bot != bot || asOf.Height < receipt.Height {
			t.Fatalf("after block %d, read %v as of %d", receipt.Height, rows[0], asOf.Height)
		}
	}
	// A node that has just started holds no version but its latest.
	c.Restart()
	read(t, reader, "account/alice")
}

func TestALyingNodeIsCaughtByARead(t *testing.T) {
	t.Parallel()
	c := start(t)
	c.admitBob()
	absent := must(remote.Prove(t.Context(), c.URL(), 0, 0, plainGame))
	c.create()
	c.advance()
	other := must(remote.Prove(t.Context(), c.URL(), 0, 0, "account/bob")).Rows[0]

	type lie struct {
		want string
		tell func(*evidence.Evidence)
	}
	lies := map[string]lie{
		"another row":            {"answered with the key", func(e *evidence.Evidence) { e.Rows[0] = other }},
		"another row, relabeled": {"do not lead", func(e *evidence.Evidence) { e.Rows[0].Value, e.Rows[0].Proof = other.Value, other.Proof }},
		"no rows":                {"with 0 rows", func(e *evidence.Evidence) { e.Rows = nil }},
		"the row's height":       {"the header signs height", func(e *evidence.Evidence) { e.Rows[0].Height++ }},
		"an absence":             {"no such row does not lead", func(e *evidence.Evidence) { e.Rows[0].Value = nil }},
		"an absence that was":    {"no such row does not lead", func(e *evidence.Evidence) { e.Rows[0].Value, e.Rows[0].Proof = nil, absent.Rows[0].Proof }},
		"an absence beside the row itself": {"no such row does not lead", func(e *evidence.Evidence) {
			var proof ics23.CommitmentProof
			_ = proof.Unmarshal(e.Rows[0].Proof)
			proof.Proof = &ics23.CommitmentProof_Nonexist{Nonexist: &ics23.NonExistenceProof{Key: e.Rows[0].Key, Left: proof.GetExist()}}
			e.Rows[0].Value, e.Rows[0].Proof = nil, must(proof.Marshal())
		}},
		"another chain": {`is of the chain "other"`, func(e *evidence.Evidence) {
			e.Header = altered(e.Header, func(h *cmttypes.LightBlock) { h.ChainID = "other"; takeOver(stranger)(h) })
		}},
	}
	for _, l := range signedLies {
		lies[l.name] = lie{l.want, func(e *evidence.Evidence) { l.tell(&e.Rows[0].Value, &e.Rows[0].Proof, &e.Header, &e.Handovers) }}
	}
	read(t, &trust.Reader{Node: liar(t, c.Client, "/v1/proofs", func(*evidence.Evidence) {}), Root: c.root}, plainGame)
	for name, l := range lies {
		t.Run(name, func(t *testing.T) {
			reader := trust.Reader{Node: liar(t, c.Client, "/v1/proofs", l.tell), Root: c.root}
			rows, _, err := reader.Read(t.Context(), plainGame)
			if testkit.WantError(t, err, l.want); !errors.Is(err, trust.ErrUnproved) || rows != nil || reader.Root.Height != 1 {
				t.Fatalf("got %v, %v, and the root moved to %d", rows, err, reader.Root.Height)
			}
		})
	}
}

func TestAStaleAnswerIsRefusedOnceALaterOneIsKnown(t *testing.T) {
	t.Parallel()
	c := start(t)
	old := must(remote.Prove(t.Context(), c.URL(), 0, 0, plainGame))
	stale := liar(t, c.Client, "/v1/proofs", func(e *evidence.Evidence) { *e = old })
	receipt := c.create()

	if rows, asOf := read(t, &trust.Reader{Node: stale, Root: c.root}, plainGame); rows[0] != nil || asOf.Height != 0 {
		t.Fatalf("a newcomer read %v as of %d, and not the old state under its own height", rows, asOf.Height)
	}
	seen := &trust.Reader{Node: c.Client, Root: c.root}
	read(t, seen, plainGame)
	for name, reader := range map[string]trust.Reader{"a read": {Root: seen.Root}, "a transaction": {Root: c.root, Floor: receipt.Height}} {
		reader.Node = stale
		if _, _, err := reader.Read(t.Context(), plainGame); !errors.Is(err, trust.ErrStale) {
			t.Errorf("after %s: %v", name, err)
		}
	}
}

func TestReadsFollowChangesOfValidators(t *testing.T) {
	t.Parallel()
	c := start(t)
	follower := &trust.Reader{Node: c.Client, Root: c.root}
	for i, change := range []func(){c.admitBob, c.dismissBob, c.admitBob} {
		change()
		// The first read lands on the handover itself.
		read(t, follower, "params")
		c.advance()
		for _, reader := range []*trust.Reader{follower, {Node: c.Client, Root: c.root}} {
			if read(t, reader, "params"); len(reader.Root.Validators) != 2-i%2 {
				t.Fatalf("after change %d the reader trusts %v", i+1, reader.Root.Validators)
			}
		}
	}

	// The first set's key is sound, but it has handed over.
	follower.Node = liar(t, c.Client, "/v1/proofs", func(e *evidence.Evidence) { e.Header, e.Handovers = altered(e.Header, takeOver(c.key)), nil })
	c.advance()
	_, _, err := follower.Read(t.Context(), "params")
	testkit.WantError(t, err, "no handover leads")
}

func TestARootFromAHeightAndAHash(t *testing.T) {
	t.Parallel()
	c := start(t)
	c.admitBob()
	c.advance()
	for height := range must(c.Info(t.Context())).Height {
		root := must(trust.FromHeader(t.Context(), c.Client, height+1, must(c.Block(t.Context(), height+1)).Hash))
		read(t, &trust.Reader{Node: c.Client, Root: root}, "params")
	}
	forger := liar(t, c.Client, "/v1/headers", func(answer *map[string][]byte) {
		(*answer)["header"] = altered((*answer)["header"], takeOver(stranger))
	})
	_, err := trust.FromHeader(t.Context(), forger, 2, must(c.Block(t.Context(), 2)).Hash)
	testkit.WantError(t, err, "has the hash")
}

func TestASecondHeaderAtASeenHeightIsRefused(t *testing.T) {
	t.Parallel()
	c := start(t)
	reader := &trust.Reader{Node: c.Client, Root: c.root}
	read(t, reader, "params")
	reader.Node = liar(t, c.Client, "/v1/proofs", func(e *evidence.Evidence) {
		e.Header = altered(e.Header, func(h *cmttypes.LightBlock) { h.DataHash[0] ^= 1; takeOver(c.key)(h) })
	})
	_, _, err := reader.Read(t.Context(), "params")
	testkit.WantError(t, err, "two histories")
}

func TestARootThatIsNoSet(t *testing.T) {
	key := fmt.Sprintf("%064x", 1)
	for want, validators := range map[string][]row.Validator{
		"1 to 1000 validators": nil,
		"64 hexadecimal":       {{PublicKey: "abc", Power: 1}},
		"a power from 1":       {{PublicKey: key}},
		"there twice":          {{PublicKey: key, Power: 1}, {PublicKey: key, Power: 1}},
		"too large":            {{PublicKey: key, Power: 1 << 62}},
	} {
		_, err := trust.Root{ChainID: "c", Height: 1, Validators: validators}.ValidatorsHash()
		testkit.WantError(t, err, want)
	}
}
