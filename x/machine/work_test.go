package machine

import (
	"math"
	"reflect"
	"slices"
	"testing"

	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// pinnedWork is released: it decides which transactions fit a block, so history
// replays only while it stays. Add a line for a new action, and change none.
var pinnedWork = slices.Concat(pinnedByProtocol[:]...)

type pin struct {
	action pb.ActionKind
	work   uint64
}

// pinnedByProtocol lists each action under the protocol that introduced it.
var pinnedByProtocol = [...][]pin{1: {
	{&pb.Action_Move{Move: &pb.Act{}}, 60_000},
	{&pb.Action_Move{Move: &pb.Act{Id: 1}}, 200_000},
	{&pb.Action_Create{Create: &pb.Create{}}, 100_000},
	{&pb.Action_Restart{Restart: &pb.Act{}}, 500_000},
	{&pb.Action_Close{Close: &pb.Act{}}, 200_000},
	{&pb.Action_Undo{Undo: &pb.Act{}}, 3_000_000},
	{&pb.Action_Resign{Resign: &pb.Act{}}, 200_000},
	{&pb.Action_Draw{Draw: &pb.Act{}}, 200_000},
	{&pb.Action_DeclineOffer{DeclineOffer: &pb.Act{}}, 100_000},
	{&pb.Action_Challenge{Challenge: &pb.Invite{}}, 500_000},
	{&pb.Action_Accept{Accept: &pb.Answer{}}, 500_000},
	{&pb.Action_Decline{Decline: &pb.Answer{}}, 100_000},
	{&pb.Action_Withdraw{Withdraw: &pb.Answer{}}, 100_000},
	{&pb.Action_Wake{Wake: &pb.Wake{Height: 1}}, 100_000},
	{&pb.Action_CreateAccount{CreateAccount: &pb.CreateAccount{}}, 100_000},
	{&pb.Action_Authorize{Authorize: &pb.Authorize{}}, 1_000_000},
	{&pb.Action_Revoke{Revoke: &pb.Revoke{}}, 100_000},
	{&pb.Action_ReplaceKey{ReplaceKey: &pb.ReplaceKey{}}, 1_000_000},
	{&pb.Action_SetContract{SetContract: &pb.SetContract{}}, 100_000},
	{&pb.Action_DeclareBot{DeclareBot: &pb.DeclareBot{}}, 500_000},
	{&pb.Action_Start{Start: &pb.Start{}}, 100_000},
	{&pb.Action_Submit{Submit: &pb.Submit{}}, 3_000_000},
	{&pb.Action_Submit{Submit: &pb.Submit{Work: 250_000_000}}, 253_000_000},
	{&pb.Action_Import{Import: &pb.Import{}}, 3_000_000},
	{&pb.Action_Propose{Propose: &pb.Change{}}, 500_000},
	{&pb.Action_Vote{Vote: &pb.Vote{}}, 500_000},
	{&pb.Action_Ready{Ready: &pb.Ready{}}, 500_000},
}, 2: {
	{&pb.Action_Abort{Abort: &pb.Act{}}, 200_000},
	{&pb.Action_Claim{Claim: &pb.Act{}}, 200_000},
	{&pb.Action_Organise{Organise: &pb.TournamentTerms{}}, 3_000_000},
	{&pb.Action_Organise{Organise: &pb.TournamentTerms{Players: []string{"a", "b"}, Pairings: &pb.PairingTerms{Openings: []string{"a1", "a1 b2 c3"}}}}, 3_092_000},
	{&pb.Action_Join{Join: &pb.Entry{}}, 1_000_000},
	{&pb.Action_Leave{Leave: &pb.Entry{}}, 1_000_000},
	{&pb.Action_Direct{Direct: &pb.Direct{}}, 3_000_000},
	{&pb.Action_Attempt{Attempt: &pb.BeginAttempt{}}, 1_000_000},
	{&pb.Action_Checkpoint{Checkpoint: &pb.Checkpoint{}}, 150_000},
}}

func pinnedBaseWork(raw []byte) uint64 { return 60_000 + 50*uint64(min(len(raw), 320<<10)) }

func signedByAlice(kinds ...pb.ActionKind) []byte {
	body := &pb.TxBody{Format: pb.TxFormat, ChainId: "test", Account: "alice", PublicKey: publicOf("alice")}
	for _, kind := range kinds {
		body.Actions = append(body.Actions, &pb.Action{Kind: kind})
	}
	return pb.Sign(body, keyOf("alice"))
}

func TestTheWorkOfEveryActionIsPinned(t *testing.T) {
	pinned := map[reflect.Type]bool{}
	for _, pin := range pinnedWork {
		pinned[reflect.TypeOf(pin.action)] = true
		raw := signedByAlice(pin.action)
		if _, wake := pin.action.(*pb.Action_Wake); wake {
			raw = pb.WakeTx("test", 1)
		}
		if tx, want := Decode(raw), pinnedBaseWork(raw)+pin.work; tx.Refusal != nil || tx.Work != want {
			t.Errorf("%T takes %d, want %d: %v", pin.action, tx.Work, want, tx.Refusal)
		}
	}
	for _, kind := range new(pb.Action).XXX_OneofWrappers() {
		if !pinned[reflect.TypeOf(kind)] {
			t.Errorf("the work of %T is not pinned", kind)
		}
	}
}

func TestTheWorkOfWholeTransactionsIsPinned(t *testing.T) {
	submit := func(work uint64) pb.ActionKind { return &pb.Action_Submit{Submit: &pb.Submit{Work: work}} }
	const limit = 300_000_000
	most := limit - 3_000_000 - pinnedBaseWork(signedByAlice(submit(limit)))
	for name, c := range map[string]struct {
		raw     []byte
		actions uint64
		code    pb.Code
	}{
		"several actions": {signedByAlice(slices.Repeat([]pb.ActionKind{accept(1)}, 3)...), 1_500_000, pb.Code_OK},
		"at the limit":    {signedByAlice(submit(most)), 3_000_000 + most, pb.Code_OK},
		"over the limit":  {signedByAlice(submit(most + 1)), 0, pb.Code_TOO_MUCH_WORK},
		"an overflow":     {signedByAlice(submit(math.MaxUint64)), 0, pb.Code_TOO_MUCH_WORK},
		"no transaction":  {[]byte("junk"), 0, pb.Code_BAD_ENCODING},
		"too many bytes":  {make([]byte, 1<<20), 0, pb.Code_TOO_LARGE},
	} {
		if tx, want := Decode(c.raw), pinnedBaseWork(c.raw)+c.actions; pb.CodeOf(tx.Refusal) != c.code || tx.Work != want {
			t.Errorf("%s: takes %d and is %s, want %d and %s", name, tx.Work, pb.CodeOf(tx.Refusal), want, c.code)
		}
	}
}
