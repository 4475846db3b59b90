package ladder

import (
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/internal/chain"
	"github.com/arcade/arcade/x/internal/glicko"
)

const (
	ratingPrefix  chain.Key = "rating/"
	rivalryPrefix chain.Key = "rivalry/"
	byRating      chain.Key = "~rr/" // game, mode, field, falling rating, player
)

// Field is the players that a ranking by rating compares.
type Field string

// The fields.
const (
	Everyone Field = "all"
	Bots     Field = "bots"
	People   Field = "people"
)

var ratings = chain.Table[pb.Rating, *pb.Rating]{
	Prefix: ratingPrefix,
	Key:    func(r *pb.Rating) chain.Key { return ratingRowKey(r.Player, r.Game, r.Mode) },
	Indexes: func(r *pb.Rating) []chain.Key {
		if r.Suspended {
			return nil
		}
		if r.Bot {
			return []chain.Key{ratingPlace(r, Everyone), ratingPlace(r, Bots)}
		}
		return []chain.Key{ratingPlace(r, Everyone), ratingPlace(r, People)}
	},
	Paths: []chain.Path{{Pattern: "rating/PLAYER/GAME/MODE", Key: func(p chain.PathParts) chain.Key { return ratingRowKey(p.Names[0], p.Names[1], p.Names[2]) }}},
}

var rivalries = chain.Table[pb.Rivalry, *pb.Rivalry]{
	Prefix: rivalryPrefix,
	Key:    func(r *pb.Rivalry) chain.Key { return rivalsKey(r.Player, r.Opponent).Name(r.Game, r.Mode) },
}

func ratingRowKey(player, game, mode string) chain.Key {
	return ratingPrefix.Name(player, game, mode)
}

func rivalsKey(a, b string) chain.Key { return rivalryPrefix.Name(min(a, b), max(a, b)) }

func ratingBoard(game, mode string, field Field) chain.Key {
	return byRating.Name(game, mode, string(field))
}

// ratingPlace orders ties by name. Flipping the sign bit orders negative ratings too.
func ratingPlace(r *pb.Rating, field Field) chain.Key {
	return ratingBoard(r.Game, r.Mode, field).Falling(uint64(r.Rating) ^ 1<<63).Name(r.Player)
}

// Score counts a match that has ended. If it was rated, it is a rating period of
// its own for both players, whose changes are returned, the host's first.
func (mod Module) Score(ctx *chain.Context, m *pb.Match) []*pb.RatingChange {
	rated := m.Contest.Terms.Rated
	rivalry := &pb.Rivalry{Player: min(m.Host, m.Challenger), Opponent: max(m.Host, m.Challenger), Game: m.Game, Mode: m.Mode}
	if old := rivalries.Get(ctx.State, rivalries.Key(rivalry)); old != nil {
		rivalry = old
	}
	tally(halves(m, rivalry.Player), &rivalry.Losses, &rivalry.Draws, &rivalry.Wins)
	if rated {
		rivalry.Rated++
	}
	rivalries.Put(ctx, rivalry)
	if !rated {
		return nil
	}

	var rows [2]*pb.Rating
	var before [2]glicko.Rating
	for i, player := range []string{m.Host, m.Challenger} {
		if rows[i] = ratings.Get(ctx.State, ratingRowKey(player, m.Game, m.Mode)); rows[i] != nil {
			idle := (m.Contest.EndedAt - rows[i].PlayedAt) / chain.Day
			before[i] = glicko.Rating{Value: rows[i].Rating, Deviation: rows[i].Deviation}.Idle(idle)
		} else {
			account := mod.Account(ctx.State, player)
			rows[i] = &pb.Rating{Player: player, Game: m.Game, Mode: m.Mode, Bot: account.Bot, Suspended: account.Suspended}
			before[i] = glicko.Initial()
		}
	}
	var changes []*pb.RatingChange
	for i, row := range rows {
		result := halves(m, row.Player)
		after := before[i].Update(glicko.Result{Opponent: before[1-i], Halves: result})
		row.Rating, row.Deviation, row.PlayedAt = after.Value, after.Deviation, m.Contest.EndedAt
		tally(result, &row.Losses, &row.Draws, &row.Wins)
		if rivalry.Rated == 1 {
			row.Opponents++
		}
		ratings.Put(ctx, row)
		changes = append(changes, &pb.RatingChange{Before: before[i].Value, After: after.Value})
	}
	return changes
}

// halves is a player's score in half points.
func halves(m *pb.Match, player string) int {
	switch {
	case game.Outcome(m.Outcome) == game.Draw:
		return 1
	case m.Winner() == player:
		return 2
	}
	return 0
}

func tally(halves int, counters ...*uint64) { *counters[halves]++ }

// MarkBot moves a player's ratings to the field of bots, or of people.
func MarkBot(ctx *chain.Context, player string, bot bool) {
	for _, row := range Read(ctx.State).Ratings(player) {
		row.Bot = bot
		ratings.Put(ctx, row)
	}
}

// TopRatings returns a page of a ranking, and the length of the whole.
func (r Reader) TopRatings(game, mode string, field Field, offset, limit int) ([]*pb.Rating, int) {
	board := chain.Under(ratingBoard(game, mode, field))
	return ratings.List(r.state, r.state.Skip(board, offset), limit), r.state.Count(board)
}

// Ratings returns a player's rating in each mode.
func (r Reader) Ratings(player string) []*pb.Rating {
	return ratings.All(r.state, chain.Under(ratingPrefix.Name(player)))
}

// RatingRank returns the place of a rating in a field from 1, or 0 if it is not in it.
func (r Reader) RatingRank(row *pb.Rating, field Field) int {
	place := ratingPlace(row, field)
	if !r.state.Has(place) {
		return 0
	}
	return 1 + r.state.Count(chain.Range{From: ratingBoard(row.Game, row.Mode, field), To: place})
}

// Rivalries returns the results of player against opponent in each mode, as
// player sees them.
func (r Reader) Rivalries(player, opponent string) []*pb.Rivalry {
	rows := rivalries.All(r.state, chain.Under(rivalsKey(player, opponent)))
	for _, row := range rows {
		if row.Player != player {
			row.Player, row.Opponent, row.Wins, row.Losses = player, opponent, row.Losses, row.Wins
		}
	}
	return rows
}
