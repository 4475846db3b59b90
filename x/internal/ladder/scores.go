// Package ladder ranks players: by their best run in one-player modes, and by
// Glicko rating in two-player modes.
package ladder

import (
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/internal/chain"
)

const (
	bestPrefix chain.Key = "best/"
	byScore    chain.Key = "~bs/" // game, mode, bot, falling score, run
)

var bests = chain.Table[pb.Best, *pb.Best]{
	Prefix:  bestPrefix,
	Key:     func(b *pb.Best) chain.Key { return BestRowKey(b.Player, b.Game, b.Mode, b.Bot) },
	Indexes: func(b *pb.Best) []chain.Key { return []chain.Key{scorePlace(b)} },
}

// Tables lists the module's tables for the machine.
var Tables = []chain.Schema{&bests, &ratings, &rivalries}

// BestRowKey returns the key of the row of a player's best run.
func BestRowKey(player, game, mode string, bot bool) chain.Key {
	return bestPrefix.Name(player, game, mode).Flag(bot)
}

func scoreBoard(game, mode string, bots bool) chain.Key {
	return byScore.Name(game, mode).Flag(bots)
}

// scorePlace gives a tie to the run that was submitted first.
func scorePlace(b *pb.Best) chain.Key {
	return scoreBoard(b.Game, b.Mode, b.Bot).Falling(b.Score).Number(b.Run)
}

// Enter puts a ranked run on its leaderboard, and reports whether it is the
// player's new best.
func Enter(ctx *chain.Context, run *pb.Run) bool {
	if old := bests.Get(ctx.State, BestRowKey(run.Player, run.Game, run.Mode, run.Bot)); old != nil && old.Score >= run.Score {
		return false
	}
	bests.Put(ctx, &pb.Best{
		Game: run.Game, Mode: run.Mode, Bot: run.Bot, Player: run.Player,
		Score: run.Score, Run: run.Id, AchievedAt: run.SubmittedAt,
	})
	return true
}

// Reader answers questions about ranks.
type Reader struct{ state chain.State }

// Read returns the Reader of a state.
func Read(s chain.State) Reader { return Reader{s} }

// TopScores returns a page of a leaderboard, and the length of the whole.
func (r Reader) TopScores(game, mode string, bots bool, offset, limit int) ([]*pb.Best, int) {
	board := chain.Under(scoreBoard(game, mode, bots))
	return bests.List(r.state, r.state.Skip(board, offset), limit), r.state.Count(board)
}

// Bests returns a player's best run in each mode.
func (r Reader) Bests(player string) []*pb.Best {
	return bests.All(r.state, chain.Under(bestPrefix.Name(player)))
}

// ScoreRank returns the place of a best run on its leaderboard, from 1.
func (r Reader) ScoreRank(b *pb.Best) int {
	return 1 + r.state.Count(chain.Range{From: scoreBoard(b.Game, b.Mode, b.Bot), To: scorePlace(b)})
}
