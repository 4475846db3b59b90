package query

import (
	"cmp"
	"math"
	"slices"

	"github.com/arcade/arcade/app/internal/route"
	"github.com/arcade/arcade/app/row"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/machine"
)

var (
	ownParam    = route.Text("player", "Add this player's own row.")
	offsetParam = route.Number("offset", "How many places to skip.")
)

var rankRoutes = []endpoint{
	declare(ticket, route.Route{
		Pattern: "GET /v1/tickets/{name}/{game}", ID: "getTicket", Summary: "A player's latest ticket for a mode",
		Params: []route.Param{modeParam},
	}),
	declare(run, route.Route{
		Pattern: "GET /v1/runs/{id}", ID: "getRun", Summary: "A run with its inputs, or an imported record",
		Params: []route.Param{route.ID},
	}),
	declare(runs, route.Route{
		Pattern: "GET /v1/accounts/{name}/runs", ID: "listRuns", Summary: "A player's runs, newest first, without their inputs",
		Params: []route.Param{route.Before, route.Limit},
	}),
	declare(scores, route.Route{
		Pattern: "GET /v1/scores/{game}", ID: "getScores", Summary: "A leaderboard of best runs",
		Params: []route.Param{modeParam, route.Flag("bots", "The board of bots, in place of that of people."), ownParam, offsetParam, route.Limit},
	}),
	declare(ratings, route.Route{
		Pattern: "GET /v1/ratings/{game}", ID: "getRatings", Summary: "A leaderboard of ratings",
		Params: []route.Param{modeParam, route.Text("field", "Who is ranked.", "all", "people", "bots"), ownParam, offsetParam, route.Limit},
	}),
	declare(standings, route.Route{Pattern: "GET /v1/accounts/{name}/standings", ID: "getStandings", Summary: "A player's ratings and best scores"}),
	declare(versus, route.Route{Pattern: "GET /v1/accounts/{name}/versus/{opponent}", ID: "getVersus", Summary: "How a player has done against another, by mode"}),
}

// maxRuns is the most runs in one page, as each is read whole from disk.
const maxRuns = 50

func ticket(q *request) (row.Ticket, error) {
	name, runMode, err := mode(q, game.Game.Run)
	if err != nil {
		return row.Ticket{}, err
	}
	if t := q.Ticket(q.player("name"), name, runMode.Name); t != nil {
		return row.TicketOf(t), nil
	}
	return row.Ticket{}, pb.Code_NOT_FOUND.Errorf("%s has drawn no ticket for %s %s", q.Text("name"), name, runMode.Name)
}

func run(q *request) (row.Run, error) {
	if r := q.Run(q.Number("id")); r != nil {
		return row.RunOf(r), nil
	}
	return row.Run{}, pb.Code_NOT_FOUND.Errorf("there is no run %d: of the runs that were never a best, only a player's last few are kept", q.Number("id"))
}

func runs(q *request) (row.Page[row.Run], error) {
	limit := min(q.limit(), maxRuns)
	summary := func(r *pb.Run) row.Run {
		if r.Inputs = nil; r.Paced != nil {
			r.Paced.Inputs, r.Paced.Chance = nil, nil
		}
		return row.RunOf(r)
	}
	return page(q.Runs(q.player("name"), q.Number("before"), limit+1), limit, summary, func(r *pb.Run) string { return before(r.Id) }), nil
}

func (q *request) offset() int { return int(min(q.Number("offset"), math.MaxInt32/2)) }

func scores(q *request) (row.Ranking[row.Score], error) {
	name, runMode, err := mode(q, game.Game.Run)
	if err != nil {
		return row.Ranking[row.Score]{}, err
	}
	bots := q.Flag("bots")
	stored, total := q.TopScores(name, runMode.Name, bots, q.offset(), q.limit())
	ranking := row.Ranking[row.Score]{Game: name, Mode: runMode.Name, Rows: convert(stored, q.scoreRow), Total: total}
	for _, own := range q.Bests(q.player("player")) {
		if own.Game == name && own.Mode == runMode.Name && own.Bot == bots && !own.Suspended {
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

func ratings(q *request) (row.Ranking[row.Rating], error) {
	name, boardMode, err := mode(q, game.Game.Board)
	if err != nil {
		return row.Ranking[row.Rating]{}, err
	}
	field := machine.Field(cmp.Or(q.Text("field"), "all"))
	if !slices.Contains([]machine.Field{"all", "bots", "people"}, field) {
		return row.Ranking[row.Rating]{}, pb.Code_BAD_REQUEST.Errorf("field is all, bots or people, not %.40q", field)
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

func standings(q *request) (row.Standings, error) {
	player := q.player("name")
	return row.Standings{Ratings: q.ratingRows(q.Ratings(player), "all"), Scores: convert(q.Bests(player), q.scoreRow)}, nil
}

func versus(q *request) (row.Page[row.Rivalry], error) {
	readable := func(r *pb.Rivalry) row.Rivalry { return row.Rivalry(*r) }
	return row.Page[row.Rivalry]{Rows: convert(q.Rivalries(q.player("name"), q.player("opponent")), readable)}, nil
}
