package client

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/arcade/arcade/app/internal/remote"
	"github.com/arcade/arcade/app/row"
)

// Info returns the chain as the node has it.
func (c *Client) Info(ctx context.Context) (row.Info, error) {
	return remote.Call[row.Info](ctx, c.url, remote.Route("info"), nil)
}

// Node returns how the node itself stands. It answers while it is syncing too.
func (c *Client) Node(ctx context.Context) (row.Node, error) {
	return remote.Call[row.Node](ctx, c.url, remote.Route("node"), nil)
}

// Games returns the games that the chain has enabled.
func (c *Client) Games(ctx context.Context) ([]row.Rules, error) {
	return whole[row.Rules](ctx, c, remote.Route("games"))
}

// Account returns an account and its keys.
func (c *Client) Account(ctx context.Context, name string) (row.Account, error) {
	return remote.Call[row.Account](ctx, c.url, remote.Route("accounts", name), nil)
}

// Tx returns a transaction of a block by its hash.
func (c *Client) Tx(ctx context.Context, hash string) (row.Tx, error) {
	return remote.Call[row.Tx](ctx, c.url, remote.Route("txs", hash), nil)
}

// Search finds blocks, transactions and accounts by the first 8 or more hexadecimal digits of a hash or a public key.
func (c *Client) Search(ctx context.Context, digits string) (row.Found, error) {
	return remote.Call[row.Found](ctx, c.url, remote.Route("search", digits), nil)
}

// Block returns a block with its transactions.
func (c *Client) Block(ctx context.Context, height int64) (row.Block, error) {
	return remote.Call[row.Block](ctx, c.url, remote.Route("blocks", height), nil)
}

// TableQuery is a request of get_table_rows.
type TableQuery struct {
	// Code is a game, or an account that stands for one.
	Code  string `json:"code"`
	Scope string `json:"scope"`
	// Table is "games", whose rows decode as row.Game, or "matches", as row.Match.
	Table string `json:"table"`
	Lower string `json:"lower_bound,omitempty"`
	Upper string `json:"upper_bound,omitempty"`
	// Index 2 makes the scope the challenger, and the key the host.
	Index   int  `json:"index_position,omitempty"`
	Limit   int  `json:"limit,omitempty"`
	Reverse bool `json:"reverse,omitempty"`
	// KeyType "name" gives the next key in the numeric form of EOS.
	KeyType   string `json:"key_type,omitempty"`
	ShowPayer bool   `json:"show_payer,omitempty"`
}

// Table reads a table as an EOS client does.
func (c *Client) Table(ctx context.Context, query TableQuery) (row.Page[json.RawMessage], error) {
	return remote.Call[row.Page[json.RawMessage]](ctx, c.url, remote.Route("chain", "get_table_rows"), query)
}

// Match returns a challenged match, running or ended.
func (c *Client) Match(ctx context.Context, id uint64) (row.Match, error) {
	return remote.Call[row.Match](ctx, c.url, remote.Route("matches", id), nil)
}

// Between returns two players' plain games and running matches in one game, and the
// latest of their matches that has ended.
func (c *Client) Between(ctx context.Context, game, player, opponent string) ([]row.Match, error) {
	return whole[row.Match](ctx, c, remote.Route("pairs", game, player, opponent))
}

// Inbox returns a player's games and challenges.
func (c *Client) Inbox(ctx context.Context, player string) (row.Inbox, error) {
	return remote.Call[row.Inbox](ctx, c.url, remote.Route("accounts", player, "inbox"), nil)
}

// Paging selects a page of a list that runs newest first.
type Paging struct {
	// Before is the NextKey of the page before.
	Before string
	Limit  int
}

// Running returns the unfinished challenged matches of a player, or of all if the
// name is empty.
func (c *Client) Running(ctx context.Context, player string, page Paging) (row.Page[row.Match], error) {
	return remote.Call[row.Page[row.Match]](ctx, c.url, remote.Route("matches")+remote.Params("player", player, "before", page.Before, "limit", page.Limit), nil)
}

// PlainGames returns the plain games that have no result, the one that changed last first.
func (c *Client) PlainGames(ctx context.Context, page Paging) (row.Page[row.Match], error) {
	return remote.Call[row.Page[row.Match]](ctx, c.url, remote.Route("plain-games")+remote.Params("before", page.Before, "limit", page.Limit), nil)
}

// RecordQuery selects ended matches by each field that is set. An Opponent needs a Player.
type RecordQuery struct {
	Player, Opponent, Game string
	Paging
	Mode       string
	Tournament uint64
	// Since is the first moment at which they may have ended, and Until the first that is too late.
	Since, Until time.Time
}

// Records returns ended matches, the latest first. Under a narrow query a page may be
// short, or empty, though there are more.
func (c *Client) Records(ctx context.Context, q RecordQuery) (row.Page[row.Match], error) {
	moment := func(at time.Time) string {
		if at.IsZero() {
			return ""
		}
		return at.UTC().Format(time.RFC3339Nano)
	}
	query := remote.Params("player", q.Player, "opponent", q.Opponent, "game", q.Game, "mode", q.Mode, "tournament", q.Tournament,
		"since", moment(q.Since), "until", moment(q.Until), "before", q.Before, "limit", q.Limit)
	page, err := remote.Call[row.Page[row.Match]](ctx, c.url, remote.Route("records")+query, nil)
	page.Rows = slices.DeleteFunc(page.Rows, q.excludes)
	return page, err
}

// excludes applies the fields that a node of the first release ignores.
func (q RecordQuery) excludes(m row.Match) bool {
	return q.Mode != "" && m.Mode != q.Mode || q.Tournament != 0 && m.Tournament != q.Tournament ||
		m.EndedAt.Before(q.Since) || !q.Until.IsZero() && !m.EndedAt.Before(q.Until)
}

// Challenge returns a challenge while it stands.
func (c *Client) Challenge(ctx context.Context, id uint64) (row.Challenge, error) {
	return remote.Call[row.Challenge](ctx, c.url, remote.Route("challenges", id), nil)
}

// ChallengeQuery selects standing challenges.
type ChallengeQuery struct {
	// To is the receiver. Empty means the lobby: the challenges to anyone.
	To string
	// From gives all of one sender's. Without it come the oldest few of each sender.
	From string
	// Start is the NextKey of the page before.
	Start string
}

// Challenges returns standing challenges.
func (c *Client) Challenges(ctx context.Context, q ChallengeQuery) (row.Page[row.Challenge], error) {
	return remote.Call[row.Page[row.Challenge]](ctx, c.url, remote.Route("challenges")+remote.Params("to", q.To, "from", q.From, "start", q.Start), nil)
}

// Ticket returns a player's latest ticket for a mode.
func (c *Client) Ticket(ctx context.Context, player, game, mode string) (row.Ticket, error) {
	return remote.Call[row.Ticket](ctx, c.url, remote.Route("tickets", player, game)+remote.Params("mode", mode), nil)
}

// Run returns a run with its inputs.
func (c *Client) Run(ctx context.Context, id uint64) (row.Run, error) {
	return remote.Call[row.Run](ctx, c.url, remote.Route("runs", id), nil)
}

// Runs returns a player's kept runs, without their inputs.
func (c *Client) Runs(ctx context.Context, player string, page Paging) (row.Page[row.Run], error) {
	return remote.Call[row.Page[row.Run]](ctx, c.url, remote.Route("accounts", player, "runs")+remote.Params("before", page.Before, "limit", page.Limit), nil)
}

// RankQuery selects a page of a leaderboard.
type RankQuery struct {
	Game, Mode    string
	Offset, Limit int
	// Player asks for that player's own place too.
	Player string
	// Bots ranks bots alone. Without it scores are people's, and ratings everyone's
	// unless People is set.
	Bots, People bool
}

// Scores returns a leaderboard of best runs.
func (c *Client) Scores(ctx context.Context, q RankQuery) (row.Ranking[row.Score], error) {
	query := remote.Params("mode", q.Mode, "offset", q.Offset, "limit", q.Limit, "player", q.Player, "bots", q.Bots)
	return remote.Call[row.Ranking[row.Score]](ctx, c.url, remote.Route("scores", q.Game)+query, nil)
}

// Ratings returns a leaderboard of ratings.
func (c *Client) Ratings(ctx context.Context, q RankQuery) (row.Ranking[row.Rating], error) {
	field := ""
	if q.Bots {
		field = "bots"
	} else if q.People {
		field = "people"
	}
	query := remote.Params("mode", q.Mode, "offset", q.Offset, "limit", q.Limit, "player", q.Player, "field", field)
	return remote.Call[row.Ranking[row.Rating]](ctx, c.url, remote.Route("ratings", q.Game)+query, nil)
}

// Standings returns a player's places on every leaderboard.
func (c *Client) Standings(ctx context.Context, player string) (row.Standings, error) {
	return remote.Call[row.Standings](ctx, c.url, remote.Route("accounts", player, "standings"), nil)
}

// Versus returns how a player has done against an opponent in each mode.
func (c *Client) Versus(ctx context.Context, player, opponent string) ([]row.Rivalry, error) {
	return whole[row.Rivalry](ctx, c, remote.Route("accounts", player, "versus", opponent))
}

// Validators returns the members of the council.
func (c *Client) Validators(ctx context.Context) ([]row.Validator, error) {
	return whole[row.Validator](ctx, c, remote.Route("validators"))
}

// Proposal returns a proposal of the council.
func (c *Client) Proposal(ctx context.Context, id uint64) (row.Proposal, error) {
	return remote.Call[row.Proposal](ctx, c.url, remote.Route("proposals", id), nil)
}

// Proposals returns the council's proposals.
func (c *Client) Proposals(ctx context.Context, page Paging) (row.Page[row.Proposal], error) {
	return remote.Call[row.Page[row.Proposal]](ctx, c.url, remote.Route("proposals")+remote.Params("before", page.Before, "limit", page.Limit), nil)
}

func whole[T any](ctx context.Context, c *Client, path string) ([]T, error) {
	page, err := remote.Call[row.Page[T]](ctx, c.url, path, nil)
	return page.Rows, err
}
