package application_test

import (
	"bytes"
	"fmt"
	"slices"
	"testing"
	"time"

	abci "github.com/cometbft/cometbft/abci/types"
	cmttypes "github.com/cometbft/cometbft/types"

	"github.com/arcade/arcade/app/internal/fairshare"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/machine"
)

// busyChain adds CometBFT's mempool to a test chain: a queue in the order of arrival,
// of which a proposer sees as much as a block could hold.
type busyChain struct {
	*testChain
	mempool [][]byte
	rivals  []string
	match   uint64
}

const blockBytes = 4<<20 - 4<<10

// newBusyChain has alice and bob in a match with a short clock, beside some rivals.
func newBusyChain(t *testing.T, rivals int) *busyChain {
	c := &busyChain{testChain: newChain(t)}
	var invitations []pb.ActionKind
	for i := range rivals {
		c.rivals = append(c.rivals, fmt.Sprint("rival", i))
		invitations = append(invitations, invite(c.rivals[i], "rival"))
	}
	for some := range slices.Chunk(invitations, pb.MaxActions) {
		c.do("node0", some...)
	}
	c.match = c.do("alice", &pb.Action_Challenge{Challenge: &pb.Invite{Game: "gomoku", To: "bob", Terms: &pb.Terms{PerMove: 5_000_000}}})[0]
	c.do("bob", &pb.Action_Accept{Accept: &pb.Answer{Id: c.match}})
	return c
}

func invite(name, key string) pb.ActionKind {
	return &pb.Action_CreateAccount{CreateAccount: &pb.CreateAccount{Name: name, PublicKey: publicKeyNamed(key)}}
}

// longRun is a submission of tetromino that decodes, declares the given work and has about so many bytes.
func longRun(work time.Duration, size int) pb.ActionKind {
	mode, log := must(must(testGames.Find("tetromino")).Run("")), game.Log{Ticks: 100_000}
	for i := range uint32(size) {
		log.Inputs = append(log.Inputs, game.TimedInput{Tick: i / 4})
	}
	inputs := mode.Encode(log)
	return &pb.Action_Submit{Submit: &pb.Submit{Game: "tetromino", Seed: make([]byte, 32), Inputs: inputs, Work: uint64(work)}}
}

func (c *busyChain) move(ply int) []byte {
	by := []string{"alice", "bob"}[ply%2]
	return c.sign(by, &pb.Action_Move{Move: &pb.Act{Game: "gomoku", Host: "alice", Challenger: "bob", Id: c.match, By: by, Move: fmt.Sprint("a", 1+ply)}})
}

func (c *busyChain) send(tx []byte) pb.Code {
	if _, refusal := c.Triage(tx); refusal != nil {
		return pb.CodeOf(refusal)
	}
	code := pb.Code(c.check(tx).Code)
	if code == pb.Code_OK {
		c.mempool = append(c.mempool, tx)
	}
	return code
}

// next commits an honest block, a tenth of a second later.
func (c *busyChain) next() (block [][]byte) {
	c.now = c.now.Add(100 * time.Millisecond)
	if size := cmttypes.ComputeProtoSizeForTxs(cmttypes.ToTxs(c.mempool)); size > blockBytes || len(c.mempool) >= fairshare.MempoolSize {
		c.t.Fatalf("%d transactions of %d bytes wait, and a proposer would not see them all", len(c.mempool), size)
	}
	block = must(c.PrepareProposal(c.t.Context(), &abci.RequestPrepareProposal{Height: c.height + 1, Txs: c.mempool, MaxTxBytes: blockBytes})).Txs
	c.block(block...)
	c.mempool = slices.DeleteFunc(c.mempool, func(tx []byte) bool {
		return holds(block, tx) || !must(c.CheckTx(c.t.Context(), &abci.RequestCheckTx{Tx: tx, Type: abci.CheckTxType_Recheck})).IsOK()
	})
	return block
}

func holds(block [][]byte, tx []byte) bool {
	return slices.ContainsFunc(block, func(other []byte) bool { return bytes.Equal(other, tx) })
}

func TestNoFloodHoldsUpAMoveOrAnotherAccount(t *testing.T) {
	challenge := &pb.Action_Challenge{Challenge: &pb.Invite{Game: "tictactoe"}}
	for name, flood := range map[string]struct {
		rivals, txs int
		action      []pb.ActionKind
	}{
		"one account's small runs": {1, 100, []pb.ActionKind{longRun(12*time.Millisecond, 0)}},
		"a burst of heavy runs":    {10, 20, []pb.ActionKind{longRun(240*time.Millisecond, 0)}},
		"long runs":                {69, 12, []pb.ActionKind{longRun(200*time.Millisecond, 300_000)}},
		"a crowd's challenges":     {300, 300, slices.Repeat([]pb.ActionKind{challenge}, 16)},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := newBusyChain(t, flood.rivals)
			sent, refused, heavy := 0, 0, 0
			for ply := range 8 {
				for range flood.txs {
					switch code := c.send(c.sign(c.rivals[sent%flood.rivals]+"@rival", flood.action...)); code {
					case pb.Code_BUSY:
						refused++
					case pb.Code_OK:
					default:
						t.Fatalf("the flood gets %s", code)
					}
					sent++
				}
				light, move := c.sign("carol", &pb.Action_Start{Start: &pb.Start{Game: "snake"}}), c.move(ply)
				if isMove, _ := c.Triage(move); !isMove {
					t.Fatal("the move is not taken for one")
				}
				if c.send(light) != pb.Code_OK || c.send(move) != pb.Code_OK {
					t.Fatalf("move %d, or carol's transaction, is not admitted", ply+1)
				}
				block := c.next()
				if !bytes.Equal(block[0], move) || !holds(block, light) {
					t.Fatalf("move %d is not first in the next block, or carol's transaction is not in it", ply+1)
				}
				var work uint64
				for _, tx := range block {
					work += machine.Decode(tx).Work
				}
				if work > 51_000_000 {
					heavy++
				}
			}
			if refused == 0 || heavy > 1 {
				t.Errorf("%d of the flood were refused, and %d blocks in a second were slow", refused, heavy)
			}
		})
	}
}

func TestAMoveGoesAheadOfItsOwnAccountsOthers(t *testing.T) {
	c := newBusyChain(t, 0)
	for code := pb.Code_OK; code == pb.Code_OK; {
		code = c.send(c.sign("alice", &pb.Action_Start{Start: &pb.Start{Game: "snake"}}))
	}
	queued, move, early := slices.Clone(c.mempool), c.move(0), c.move(1)
	if c.send(early) != pb.Code_OK || c.send(move) != pb.Code_OK {
		t.Fatal("a move is not admitted")
	}
	if block := c.next(); !slices.EqualFunc(block, slices.Concat([][]byte{move}, queued, [][]byte{early}), bytes.Equal) {
		t.Errorf("the block has %d of %d transactions, or has them in another order", len(block), len(queued)+2)
	}
}

func TestWhatIsSureToFailNeverWaitsForABlock(t *testing.T) {
	e := newChain(t)
	seed, junk := make([]byte, 32), bytes.Repeat([]byte{0xff}, 300_000)
	for want, actions := range map[pb.Code][]pb.ActionKind{
		pb.Code_BAD_REPLAY: {
			&pb.Action_Submit{Submit: &pb.Submit{Game: "snake", Seed: seed, Inputs: junk, Work: 1e8}},
			&pb.Action_Import{Import: &pb.Import{Game: "gomoku", Moves: string(junk)}},
		},
		pb.Code_TOO_MUCH_WORK: {longRun(time.Millisecond, 300_000)},
		pb.Code_BAD_ARGUMENT:  {&pb.Action_Submit{Submit: &pb.Submit{Game: "snake", Seed: junk}}},
		pb.Code_UNKNOWN_GAME:  {&pb.Action_Submit{Submit: &pb.Submit{Game: "chess", Inputs: junk}}, &pb.Action_Import{Import: &pb.Import{Game: string(junk)}}},
		pb.Code_TOO_LARGE:     {plainMove("alice", string(junk)), createGame("alice", string(junk))},
	} {
		for _, action := range actions {
			if got := e.check(e.sign("alice", createGame("alice", "bob"), action)); pb.Code(got.Code) != want {
				t.Errorf("%T gets %s, want %s: %s", action, pb.Code(got.Code), want, got.Log)
			}
		}
	}
}

func TestDoomedSignUpsTakeNothingFromOthers(t *testing.T) {
	c := newBusyChain(t, 0)
	c.rates.SignUp = fairshare.Rate{PerSecond: 0.1, Burst: 64}
	c.reopen()
	for i := range 5 {
		c.send(c.sign("alice", slices.Repeat([]pb.ActionKind{invite("bob", "bob")}, 64)...))
		name := fmt.Sprint("guest", i)
		if code := c.send(c.sign(name, invite(name, name))); i > 0 && code != pb.Code_OK {
			t.Fatalf("sign-up %d gets %s", i, code)
		}
		c.next()
	}
}

func TestRivalSignUpsForOneNameHoldUpNobodyElse(t *testing.T) {
	c := newBusyChain(t, 0)
	c.rates.SignUp = fairshare.Rate{PerSecond: 0.1, Burst: 8}
	c.reopen()
	for i := range 8 {
		key := fmt.Sprint("key", i)
		c.send(c.sign("dave@"+key, invite("dave", key)))
	}
	c.next()
	if code := c.send(c.sign("erin", invite("erin", "erin"))); code != pb.Code_OK {
		t.Fatalf("the next sign-up gets %s", code)
	}
}

func TestATrialOfATransactionTakesNoRoom(t *testing.T) {
	e := newChain(t)
	for range 300 {
		if answer := e.TryTx(e.sign("alice", createGame("alice", "bob"))); !answer.IsOK() {
			t.Fatal(answer.Log)
		}
	}
	if answer := e.check(e.sign("alice", createGame("alice", "bob"))); !answer.IsOK() {
		t.Fatal(answer.Log)
	}
}

func TestASlowClockTakesABeatOnTime(t *testing.T) {
	c := newBusyChain(t, 0)
	c.slow = 8 * time.Second
	c.reopen()
	c.block()
	c.block()
	// This fails the test if a wake that is due is refused.
	c.wait(5*time.Second + time.Millisecond)
	if answer := c.query(fmt.Sprint("/v1/matches/", c.match), ""); !bytes.Contains(answer.Value, []byte(`"reason":"time"`)) {
		t.Errorf("after five seconds the match is %s", answer.Value)
	}
}
