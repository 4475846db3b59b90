package application_test

import (
	"fmt"
	"testing"
	"time"

	abci "github.com/cometbft/cometbft/abci/types"

	"github.com/arcade/arcade/app/internal/fairshare"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// admits counts how many of ten transactions pass, and wants the rest refused for their rate.
func (e *testChain) admits(want int, next func() []byte) {
	e.t.Helper()
	admitted := 0
	for range 10 {
		switch response := e.check(next()); pb.Code(response.Code) {
		case pb.Code_OK:
			admitted++
		case pb.Code_RATE_LIMITED:
		default:
			e.t.Fatal(response.Log)
		}
	}
	if admitted != want {
		e.t.Fatalf("%d are admitted, want %d", admitted, want)
	}
}

func TestAnAccountHasABurstAndThenAPace(t *testing.T) {
	e := newChain(t)
	e.rates.Account = fairshare.Rate{PerSecond: 2, Burst: 3}
	e.reopen()
	from := func(signer string) func() []byte {
		return func() []byte { return e.sign(signer, &pb.Action_DeclareBot{DeclareBot: &pb.DeclareBot{Bot: true}}) }
	}
	// Nobody else can spend an account's allowance.
	for range 10 {
		if code := pb.Code(e.check(from("alice@mallory")()).Code); code == pb.Code_OK || code == pb.Code_RATE_LIMITED {
			t.Fatalf("a stranger's key gets %s", code)
		}
	}
	e.admits(3, from("alice"))
	e.admits(3, from("bob"))
	e.now = e.now.Add(time.Second)
	e.admits(2, from("alice"))

	// It is one node's policy: what waits already stays, and what another node took runs.
	over := from("alice")()
	if response := must(e.CheckTx(t.Context(), &abci.RequestCheckTx{Tx: over, Type: abci.CheckTxType_Recheck})); response.Code != 0 {
		t.Fatalf("a recheck gets %s", response.Log)
	}
	if result := e.block(over).TxResults[0]; result.Code != 0 {
		t.Fatalf("in a block it gets %s", result.Log)
	}
	e.now = e.now.Add(time.Hour)
	e.admits(3, from("alice"))
}

func TestSignUpsAndInvitationsShareOneRate(t *testing.T) {
	e := newChain(t)
	e.rates.SignUp = fairshare.Rate{PerSecond: 1, Burst: 4}
	e.reopen()
	made := 0
	create := func() (string, pb.ActionKind) {
		made++
		name := fmt.Sprint("guest", made)
		return name, &pb.Action_CreateAccount{CreateAccount: &pb.CreateAccount{Name: name, PublicKey: publicKeyNamed(name)}}
	}
	inviteTwo := func() []byte {
		_, first := create()
		_, second := create()
		return e.sign("alice", first, second)
	}
	e.admits(4, func() []byte { return e.sign(create()) })
	e.admits(0, inviteTwo)
	e.admits(10, func() []byte { return e.sign("alice", createGame("alice", "bob")) })
	e.now = e.now.Add(3 * time.Second)
	e.admits(1, inviteTwo)
}
