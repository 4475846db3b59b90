package web

import (
	"sync"
	"time"

	"github.com/arcade/arcade/app/internal/route"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
)

// How far a game's bot plays for its picture.
const (
	previewMoves  = 22
	previewLength = 90 * time.Second
	previewTicks  = 300
)

// Previews is the route for a picture of each game. Each is drawn once.
func Previews(games game.Set) route.Route {
	previews := map[string]func() game.View{}
	for _, g := range games.Newest() {
		previews[g.Name] = sync.OnceValue(func() game.View { return preview(g) })
	}
	answer := func(r *route.Request) (game.View, error) {
		g, err := games.Find(r.Exact("game"))
		if err != nil {
			return game.View{}, pb.Code_UNKNOWN_GAME.Errorf("%.200s", err)
		}
		return previews[g.Name](), nil
	}
	return route.JSON(answer, route.Route{Pattern: "GET /v1/previews/{game}", ID: "getPreview", Summary: "A picture of a game in mid-play"})
}

func preview(g game.Game) game.View {
	if len(g.Boards) > 0 {
		board, chance := g.Boards[0].Start(), game.NewRand(game.Seed{})
		for board.Outcome == game.Open && board.Plies < min(previewMoves, len(board.Cells)*2/3) {
			if board.Play(board.Clone().Suggest(&chance)) != nil {
				break
			}
		}
		return board.View()
	}
	mode := &g.Runs[0]
	recorder, ticks := mode.Record(game.Seed{}), previewMoves
	if mode.Tick != 0 {
		ticks = int(min(previewLength/mode.Tick, previewTicks))
	}
	if mode.Bot != nil {
		for bot := mode.Bot(); ticks > 0 && !recorder.Over() && recorder.Step(bot(recorder.Run())) == nil; {
			ticks--
		}
	}
	return recorder.Run().View()
}
