package query

import (
	"strings"

	"github.com/arcade/arcade/app/internal/route"
	"github.com/arcade/arcade/app/internal/stepper"
	pb "github.com/arcade/arcade/proto/arcade/v1"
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

// board plays a list of moves and stores nothing. No game outlasts game.MaxMoves,
// which bounds the work.
func board(q *request) (stepper.Position, error) {
	g, err := q.game(q.Text("game"))
	if err != nil {
		return stepper.Position{}, err
	}
	if rules := q.Number("rules"); rules != 0 {
		if g, err = q.known.Version(g.Name, uint32(min(rules, 1<<32-1))); err != nil {
			return stepper.Position{}, pb.Code_UNKNOWN_GAME.Errorf("%s", err)
		}
	}
	boardMode, err := g.Board(q.Text("mode"))
	if err != nil {
		return stepper.Position{}, pb.Code_UNKNOWN_MODE.Errorf("%.200s", err)
	}
	played, err := boardMode.Replay(strings.Fields(q.Exact("moves")))
	if err != nil {
		return stepper.Position{}, pb.Code_ILLEGAL_MOVE.Errorf("%.200s", err)
	}
	return stepper.PositionOf(played), nil
}
