package query

import (
	"strings"

	"github.com/arcade/arcade/app/internal/route"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
)

var boardRoutes = []endpoint{
	declare(board, route.Route{
		Pattern: "GET /v1/boards/{game}", ID: "getBoard", Summary: "The position that a list of moves leads to, and its legal moves",
		Params: []route.Param{
			modeParam,
			route.Number("rules", "The version of the rules. By default the newest that is enabled."),
			route.Text("moves", "With spaces between."),
		},
	}),
}

// position is what a list of moves leads to.
type position struct {
	// Moves are in the spelling that a log keeps.
	Moves  []string  `json:"moves"`
	Winner string    `json:"winner" enum:"none,first,second,draw"`
	Reason string    `json:"reason"`
	View   game.View `json:"view"`
	// Turn is the player to move, and Legal all that they may play.
	Turn  string   `json:"turn" enum:"first,second"`
	Legal []string `json:"legal"`
	// Movers says who made each move, in a game whose players do not simply take turns: 1 the first, 2 the second.
	Movers []int `json:"movers,omitempty"`
	// Score is the first and the second player's, in a game that has ended with one.
	Score []uint32 `json:"score,omitempty"`
}

// board plays a list of moves and stores nothing. No game outlasts game.MaxMoves,
// which bounds the work.
func board(q *request) (position, error) {
	g, err := q.game(q.Text("game"))
	if err != nil {
		return position{}, err
	}
	if rules := q.Number("rules"); rules != 0 {
		if g, err = q.known.Version(g.Name, uint32(min(rules, 1<<32-1))); err != nil {
			return position{}, pb.Code_UNKNOWN_GAME.Errorf("%s", err)
		}
	}
	boardMode, err := g.Board(q.Text("mode"))
	if err != nil {
		return position{}, pb.Code_UNKNOWN_MODE.Errorf("%.200s", err)
	}
	played, err := boardMode.Replay(strings.Fields(q.Exact("moves")))
	if err != nil {
		return position{}, pb.Code_ILLEGAL_MOVE.Errorf("%.200s", err)
	}
	return position{
		Moves: append([]string{}, played.Moves()...), Winner: played.Outcome.String(), Reason: played.Reason, View: played.View(),
		Turn: game.Outcome(played.Turn()).String(), Legal: append([]string{}, played.Legal()...), Score: played.Score,
		Movers: convert(played.Movers, func(side game.Side) int { return int(side) }),
	}, nil
}
