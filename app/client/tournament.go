package client

import (
	"context"

	"github.com/arcade/arcade/app/internal/remote"
	"github.com/arcade/arcade/app/row"
)

// Tournament returns a tournament with its standings.
func (c *Client) Tournament(ctx context.Context, id uint64) (row.Tournament, error) {
	return remote.Call[row.Tournament](ctx, c.url, remote.Route("tournaments", id), nil)
}

// Attempt returns an attempt in a contest, with its inputs and chance from a leg on.
func (c *Client) Attempt(ctx context.Context, id uint64, from uint32) (row.Attempt, error) {
	return remote.Call[row.Attempt](ctx, c.url, remote.Route("attempts", id)+remote.Params("from", uint64(from)), nil)
}

// TournamentQuery selects tournaments.
type TournamentQuery struct {
	// Player gives those that an account has entered, and Organiser those that it created. At most one may be set.
	Player, Organiser string
	// Live leaves out those that have their final record.
	Live bool
	Paging
}

// Tournaments returns tournaments without their standings, the newest first.
func (c *Client) Tournaments(ctx context.Context, q TournamentQuery) (row.Page[row.Tournament], error) {
	query := remote.Params("player", q.Player, "organiser", q.Organiser, "live", q.Live, "before", q.Before, "limit", q.Limit)
	return remote.Call[row.Page[row.Tournament]](ctx, c.url, remote.Route("tournaments")+query, nil)
}

// TournamentResults returns a tournament's results in their order, from the one with a number.
func (c *Client) TournamentResults(ctx context.Context, id uint64, from, limit int) (row.Page[row.TournamentResult], error) {
	return remote.Call[row.Page[row.TournamentResult]](ctx, c.url, remote.Route("tournaments", id, "results")+remote.Params("from", from, "limit", limit), nil)
}

// TournamentMatches returns a tournament's running matches, the newest first.
func (c *Client) TournamentMatches(ctx context.Context, id uint64, page Paging) (row.Page[row.Match], error) {
	return remote.Call[row.Page[row.Match]](ctx, c.url, remote.Route("matches")+remote.Params("tournament", id, "before", page.Before, "limit", page.Limit), nil)
}
