package machine

import (
	"math"
	"testing"

	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/internal/account"
	"github.com/arcade/arcade/x/internal/chain"
)

var (
	authorizePhone = &pb.Action_Authorize{Authorize: &pb.Authorize{PublicKey: publicOf("phone"), Expires: math.MaxInt64}}
	revokePhone    = &pb.Action_Revoke{Revoke: &pb.Revoke{PublicKey: publicOf("phone")}}
	drawTicket     = &pb.Action_Start{Start: &pb.Start{Game: "tictactoe"}}
)

// No mempool admits such a nonce, but a proposer can put it in a block.
func TestAPlayKeysNonceCannotLockTheAccount(t *testing.T) {
	c := newTestChain(t)
	c.must("bob", authorizePhone)
	if err := c.block(c.sign("bob", "phone", math.MaxUint64, drawTicket)).Results[0].Refusal; err != nil {
		t.Fatal(err)
	}
	c.must("bob", revokePhone, &pb.Action_ReplaceKey{ReplaceKey: &pb.ReplaceKey{PublicKey: publicOf("new")}})
	c.now += int64(account.MaxNonceLag)
	if err := c.block(c.sign("bob", "new", uint64(c.now), drawTicket)).Results[0].Refusal; err != nil {
		t.Fatal(err)
	}
}

func TestAKeyThatComesBackCannotBeReplayed(t *testing.T) {
	c := newTestChain(t)
	c.must("bob", authorizePhone)
	c.now += chain.Day // The block's time is a day old.
	early := c.sign("bob", "phone", uint64(c.now+maxNonceLead), drawTicket)
	results := c.block(early, c.sign("bob", "bob", uint64(c.now), revokePhone, authorizePhone), early).Results
	if results[0].Refusal != nil || results[1].Refusal != nil || pb.CodeOf(results[2].Refusal) != pb.Code_NONCE_TOO_OLD {
		t.Fatalf("got %v", results)
	}
}
