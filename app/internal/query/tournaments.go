package query

import (
	"strconv"

	"github.com/arcade/arcade/app/internal/budget"
	"github.com/arcade/arcade/app/internal/route"
	"github.com/arcade/arcade/app/row"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/machine"
)

var tournamentRoutes = []endpoint{
	declare(tournaments, route.Route{
		Pattern: "GET /v1/tournaments", ID: "listTournaments", Summary: "Tournaments without their standings, newest first",
		Params: []route.Param{
			route.Text("player", "Those that this account has entered."), route.Text("organiser", "In place of a player."),
			route.Flag("live", "Only those that have not ended, and that the player is still in."), route.Before, route.Limit,
		},
	}),
	declare(tournament, route.Route{
		Pattern: "GET /v1/tournaments/{id}", ID: "getTournament", Summary: "A tournament with its standings and its crosstable",
		Params: []route.Param{route.ID, route.Flag("crosstable", "False leaves out the crosstable, which grows with the square of the entrants.")},
	}),
	declare(tournamentResults, route.Route{
		Pattern: "GET /v1/tournaments/{id}/results", ID: "listTournamentResults", Summary: "What a tournament's standings rest on, oldest first",
		Params: []route.Param{route.ID, route.Number("from", "The number of the first result, or the next_key of the page before."), route.Limit},
	}),
}

const (
	// maxTournaments is the most in a page, since a final record can be large.
	maxTournaments = 50
	// crosstableCellBytes is the memory of one cell, with its JSON.
	crosstableCellBytes = 32
)

// tournamentID returns the ID of a tournament that exists, or zero if none was given.
func (q *request) tournamentID(name string) uint64 {
	if q.Text(name) != "" {
		q.Reject(q.CheckTournament(q.Number(name)))
	}
	return q.Number(name)
}

func tournaments(q *request) (row.Page[row.Tournament], error) {
	filter := machine.TournamentFilter{Player: q.player("player"), Organiser: q.player("organiser"), Live: q.Flag("live")}
	if filter.Player != "" && filter.Organiser != "" {
		return row.Page[row.Tournament]{}, pb.Code_BAD_REQUEST.Errorf("give a player or an organiser, not both")
	}
	limit := min(q.limit(), maxTournaments)
	stored := q.Tournaments(filter, q.Number("before"), limit+1)
	return page(stored, limit, row.TournamentSummaryOf, func(t *pb.Tournament) string { return before(t.Id) }), nil
}

func tournament(q *request) (row.Tournament, error) {
	stored := q.Tournament(q.Number("id"))
	if stored == nil {
		return row.Tournament{}, q.CheckTournament(q.Number("id"))
	}
	paired := len(stored.Standings)
	if stored.Terms.Pairings == nil {
		paired = 0
	}
	if err := budget.Reserve(q.Context(), crosstableCellBytes*paired*paired); err != nil {
		return row.Tournament{}, err
	}
	t := row.TournamentOf(stored)
	if q.Text("crosstable") != "" && !q.Flag("crosstable") {
		t.Crosstable = nil
	}
	return t, nil
}

func tournamentResults(q *request) (row.Page[row.TournamentResult], error) {
	stored := q.Results(q.tournamentID("id"), q.Number("from"), q.limit()+1)
	return page(stored, q.limit(), row.TournamentResultOf, func(r *pb.Result) string { return strconv.Itoa(int(r.Number)) }), nil
}
