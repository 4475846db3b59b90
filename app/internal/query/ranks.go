package query

import (
	"cmp"
	"math"
	"slices"

	"github.com/arcade/arcade/app/row"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/machine"
)

// maxRuns is the most runs in one page, as each is read whole from disk.
const maxRuns = 50

func ticket(q *request) (any, error) {
	name, runMode, err := mode(q, game.Game.Run)
	if err != nil {
		return nil, err
	}
	if t := q.Ticket(q.player("name"), name, runMode.Name); t != nil {
		return row.TicketOf(t), nil
	}
	return nil, pb.Code_NOT_FOUND.Errorf("%s has drawn no ticket for %s %s", q.text("name"), name, runMode.Name)
}

func run(q *request) (any, error) {
	if r := q.Run(q.number("id")); r != nil {
		return row.RunOf(r), nil
	}
	return nil, pb.Code_NOT_FOUND.Errorf("there is no run %d: of the runs that were never a best, only a player's last few are kept", q.number("id"))
}

func runs(q *request) (any, error) {
	limit := min(q.limit(), maxRuns)
	summary := func(r *pb.Run) row.Run {
		r.Inputs = nil
		return row.RunOf(r)
	}
	return page(q.Runs(q.player("name"), q.number("before"), limit+1), limit, summary, func(r *pb.Run) string { return before(r.Id) }), nil
}

func (q *request) offset() int { return int(min(q.number("offset"), math.MaxInt32/2)) }

func scores(q *request) (any, error) {
	name, runMode, err := mode(q, game.Game.Run)
	if err != nil {
		return nil, err
	}
	bots := q.flag("bots")
	stored, total := q.TopScores(name, runMode.Name, bots, q.offset(), q.limit())
	ranking := row.Ranking[row.Score]{Game: name, Mode: runMode.Name, Rows: convert(stored, q.scoreRow), Total: total}
	for _, own := range q.Bests(q.player("player")) {
		if own.Game == name && own.Mode == runMode.Name && own.Bot == bots {
			ranking.Own = new(q.scoreRow(own))
		}
	}
	return ranking, nil
}

func (q *request) scoreRow(b *pb.Best) row.Score {
	score := row.ScoreOf(b)
	score.Rank, score.Attempts = q.ScoreRank(b), q.Ticket(b.Player, b.Game, b.Mode).GetAttempts()
	return score
}

func ratings(q *request) (any, error) {
	name, boardMode, err := mode(q, game.Game.Board)
	if err != nil {
		return nil, err
	}
	field := machine.Field(cmp.Or(q.text("field"), "all"))
	if !slices.Contains([]machine.Field{"all", "bots", "people"}, field) {
		return nil, pb.Code_BAD_REQUEST.Errorf("field is all, bots or people, not %.40q", field)
	}
	stored, total := q.TopRatings(name, boardMode.Name, field, q.offset(), q.limit())
	ranking := row.Ranking[row.Rating]{Game: name, Mode: boardMode.Name, Rows: q.ratingRows(stored, field), Total: total}
	for _, own := range q.ratingRows(q.Ratings(q.player("player")), field) {
		if own.Game == name && own.Mode == boardMode.Name && own.Rank != 0 {
			ranking.Own = &own
		}
	}
	return ranking, nil
}

func (q *request) ratingRows(stored []*pb.Rating, field machine.Field) []row.Rating {
	return convert(stored, func(r *pb.Rating) row.Rating {
		rating := row.RatingOf(r)
		rating.Rank = q.RatingRank(r, field)
		return rating
	})
}

func standings(q *request) (any, error) {
	player := q.player("name")
	return row.Standings{Ratings: q.ratingRows(q.Ratings(player), "all"), Scores: convert(q.Bests(player), q.scoreRow)}, nil
}

func versus(q *request) (any, error) {
	readable := func(r *pb.Rivalry) row.Rivalry { return row.Rivalry(*r) }
	return row.Page[row.Rivalry]{Rows: convert(q.Rivalries(q.player("name"), q.player("opponent")), readable)}, nil
}
