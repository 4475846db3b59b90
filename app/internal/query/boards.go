package query

import (
	"strings"

	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
)

// position is what a list of moves leads to.
type position struct {
	// Moves are in the spelling that a log keeps.
	Moves []string `json:"moves"`
	// Winner is "none", "first", "second" or "draw".
	Winner string    `json:"winner"`
	Reason string    `json:"reason"`
	View   game.View `json:"view"`
}

// board plays a list of moves and stores nothing. No game outlasts game.MaxMoves,
// which bounds the work.
func board(q *request) (any, error) {
	g, err := q.game(q.text("game"))
	if err != nil {
		return nil, err
	}
	if rules := q.number("rules"); rules != 0 {
		if g, err = q.known.Version(g.Name, uint32(min(rules, 1<<32-1))); err != nil {
			return nil, pb.Code_UNKNOWN_GAME.Errorf("%s", err)
		}
	}
	boardMode, err := g.Board(q.text("mode"))
	if err != nil {
		return nil, pb.Code_UNKNOWN_MODE.Errorf("%.200s", err)
	}
	played, err := boardMode.Replay(strings.Fields(q.values.Get("moves")))
	if err != nil {
		return nil, pb.Code_ILLEGAL_MOVE.Errorf("%.200s", err)
	}
	return position{append([]string{}, played.Moves()...), played.Outcome.String(), played.Reason, played.View()}, nil
}
