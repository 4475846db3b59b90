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
	Prefix: bestPrefix,
	Key:    func(b *pb.Best) chain.Key { return bestRowKey(b.Player, b.Game, b.Mode, b.Bot) },
	Indexes: func(b *pb.Best) []chain.Key {
		if b.Suspended {
			return nil
		}
		return []chain.Key{scorePlace(b)}
	},
	Paths: []chain.Path{
		{Pattern: "best/PLAYER/GAME/MODE", Key: func(p chain.PathParts) chain.Key { return bestRowKey(p.Names[0], p.Names[1], p.Names[2], false) }},
		{Pattern: "botbest/PLAYER/GAME/MODE", Key: func(p chain.PathParts) chain.Key { return bestRowKey(p.Names[0], p.Names[1], p.Names[2], true) }},
	},
}

func bestRowKey(player, game, mode string, bot bool) chain.Key {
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
func (mod Module) Enter(ctx *chain.Context, run *pb.Run) bool {
	if old := bests.Get(ctx.State, bestRowKey(run.Player, run.Game, run.Mode, run.Bot)); old != nil && old.Score >= run.Score {
		return false
	}
	bests.Put(ctx, &pb.Best{
		Game: run.Game, Mode: run.Mode, Bot: run.Bot, Player: run.Player,
		Score: run.Score, Run: run.Id, AchievedAt: run.SubmittedAt, Suspended: mod.Account(ctx.State, run.Player).Suspended,
	})
	return true
}

// TopScores returns a page of a leaderboard, and the length of the whole.
func (r Reader) TopScores(game, mode string, bots bool, offset, limit int) ([]*pb.Best, int) {
	board := chain.Under(scoreBoard(game, mode, bots))
	return bests.List(r.state, r.state.Skip(board, offset), limit), r.state.Count(board)
}

// Bests returns a player's best run in each mode.
func (r Reader) Bests(player string) []*pb.Best {
	return bests.All(r.state, chain.Under(bestPrefix.Name(player)))
}

// ScoreRank returns the place of a best run on its leaderboard, from 1, or 0 if
// its player is suspended.
func (r Reader) ScoreRank(b *pb.Best) int {
	if b.Suspended {
		return 0
	}
	return 1 + r.state.Count(chain.Range{From: scoreBoard(b.Game, b.Mode, b.Bot), To: scorePlace(b)})
}
