package machine

import (
	"strings"
	"testing"

	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/gomoku"
)

func captioned(moves string, caption *pb.Caption) pb.ActionKind {
	return &pb.Action_Import{Import: &pb.Import{Game: "gomoku", Moves: moves, Caption: caption}}
}

func TestAnImportKeepsItsCaption(t *testing.T) {
	c := chainWith(t, 2, gomoku.Game())
	seen := map[uint64]bool{}
	for _, caption := range []*pb.Caption{
		nil, {First: "ab"}, {Second: "ab"}, {First: "a", Second: "b"}, {First: "a", Second: "b", Outcome: 2},
		{First: strings.Repeat("五", 64), Outcome: 3},
	} {
		id := c.must("alice", captioned("h8 i9", caption)).Ids[0]
		if kept := c.view().Run(id).Caption; seen[id] || kept.String() != caption.String() {
			t.Errorf("%v is kept as record %d with %v", caption, id, kept)
		}
		if seen[id] = true; c.must("alice", captioned("h8 i9", caption)).Ids[0] != id {
			t.Errorf("%v is kept twice", caption)
		}
	}
	if id := c.must("alice", captioned("h8 i9", &pb.Caption{})).Ids[0]; !seen[id] {
		t.Error("an empty caption makes another record than none")
	}
}

func TestABadCaptionIsRefused(t *testing.T) {
	c := chainWith(t, 2, gomoku.Game())
	for _, name := range []string{strings.Repeat("x", 65), "a\nb", "\x1b[2J", "\u202eabc"} {
		c.refuses(pb.Code_BAD_ARGUMENT, "one line of at most 64", "alice", captioned("h8", &pb.Caption{First: name}))
		c.refuses(pb.Code_BAD_ARGUMENT, "one line of at most 64", "alice", captioned("h8", &pb.Caption{Second: name}))
	}
	c.refuses(pb.Code_BAD_ARGUMENT, "and not 4", "alice", captioned("h8", &pb.Caption{Outcome: 4}))
	c.refuses(pb.Code_BAD_REPLAY, "the board has decided", "alice", captioned("a1 a2 b1 b2 c1 c2 d1 d2 e1", &pb.Caption{Outcome: 2}))
	chainWith(t, 1, gomoku.Game()).refuses(pb.Code_BAD_ENCODING, "", "alice", captioned("h8", &pb.Caption{First: "ann"}))
}
