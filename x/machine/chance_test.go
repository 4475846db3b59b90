package machine

import (
	"testing"

	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// If the move could succeed, bob would send the pair until chance let him start.
func TestChanceCannotBeDrawnAgain(t *testing.T) {
	c := newTestChain(t)
	start := func(id uint64) pb.ActionKind { return &pb.Action_Move{Move: act("bob", "alice", id, "bob", "b2")} }
	id := c.challenge(nil, pb.Starter_RANDOM)
	for range 20 {
		if code := pb.CodeOf(c.try("bob", accept(id), start(id)).Refusal); code != pb.Code_BAD_ARGUMENT {
			t.Fatalf("accepting on condition of the first move gave %s", code)
		}
	}
	agreed := c.challenge(nil, pb.Starter_RECEIVER)
	c.must("bob", accept(id), accept(agreed), start(agreed))
	m := c.view().Match(id)
	c.must(m.Host, &pb.Action_Move{Move: act(m.Host, m.Challenger, id, m.Host, "b2")})
}
