// Package row holds the chain's rows in the form that people and programs read:
// the JSON of the HTTP routes, which is also what package client returns.
//
// The chain stores protobuf, and proofs are about those bytes. The functions that
// end in Of turn a stored row into its readable form, so a row that was proved
// reads the same as one that was served.
//
// The node's openapi.yaml is generated from these types: a comment becomes a
// description, and the tag enum lists the values that a text may have.
package row

import (
	"cmp"
	"strings"
	"time"

	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
)

// Page is a part of a list. NextKey asks for the rest.
type Page[T any] struct {
	Rows    []T    `json:"rows"`
	More    bool   `json:"more"`
	NextKey string `json:"next_key"`
}

// Game is a row of the EOS contract's table.
type Game struct {
	Challenger string `json:"challenger"`
	Host       string `json:"host"`
	Turn       string `json:"turn"`
	// Winner is "none", "draw" or a player.
	Winner string `json:"winner"`
	// Board is the cells row by row: 0 empty, and the game's pieces from 1. In most games 1 is the host's and 2 the challenger's.
	Board []int `json:"board"`
}

// Match is a plain game or a challenged match.
type Match struct {
	Game
	GameName string `json:"game"`
	// ID is zero for a plain game.
	ID     uint64   `json:"id"`
	Mode   string   `json:"mode"`
	Rules  uint32   `json:"rules"`
	Moves  []string `json:"moves"`
	Reason string   `json:"reason"`
	// Revision changes with the position. An action may name it, so that it lands on no other.
	Revision uint64 `json:"revision"`
	// Ended is set when the result is final. In a challenged match that is one
	// block after the last move, which may have come too late.
	Ended bool `json:"ended"`

	// Movers says who made each move, in a game whose players do not simply take turns: 1 the host, 2 the challenger.
	Movers []int `json:"movers,omitempty"`
	// Score is the host's and the challenger's, in a game that has ended with one.
	Score []uint32 `json:"score,omitempty"`

	// Aborted is set on a match that ends without a result. Its winner stays "none".
	Aborted bool `json:"aborted,omitempty"`
	// AbortOfferedBy is the player whose offer to abort waits for the other. It is not among Offers.
	AbortOfferedBy string `json:"abort_offered_by,omitempty"`
	// Tournament and Round are set on a tournament's match.
	Tournament uint64 `json:"tournament,omitempty"`
	Round      int    `json:"round,omitempty"`

	Terms     *Terms    `json:"terms,omitempty"`
	Clocks    *Clocks   `json:"clocks,omitempty"`
	Offers    []Offer   `json:"offers,omitempty"`
	StartedAt time.Time `json:"started_at,omitzero"`
	EndedAt   time.Time `json:"ended_at,omitzero"`
	// Ratings are the host's and the challenger's, once a rated match has ended.
	Ratings []RatingChange `json:"ratings,omitempty"`
	// View is set if it was asked for.
	View *game.View `json:"view,omitempty"`
}

// Terms are what the players of a match agreed to.
type Terms struct {
	Opening []string `json:"opening"`
	// Clock is in the form that people type, such as 5m+3s, 30s/move, 2m+0s,5s/move or none.
	Clock       string `json:"clock"`
	TotalMS     int64  `json:"total_ms"`
	IncrementMS int64  `json:"increment_ms"`
	PerMoveMS   int64  `json:"per_move_ms"`
	Rated       bool   `json:"rated"`
	Takebacks   bool   `json:"takebacks"`
	// DrawAfter is the number of moves, the opening's included, at which the match is drawn.
	DrawAfter int `json:"draw_after,omitempty"`
}

// Clocks is the time that the players had left when the row was read.
type Clocks struct {
	// HostMS and ChallengerMS are the time until the flag falls, once it is that player's turn.
	HostMS       int64 `json:"host_ms"`
	ChallengerMS int64 `json:"challenger_ms"`
	// HostTotalMS and ChallengerTotalMS are what is left of the total, where a move may have a limit
	// of its own: with a limit for each move as well, and in a tournament.
	HostTotalMS       int64 `json:"host_total_ms,omitempty"`
	ChallengerTotalMS int64 `json:"challenger_total_ms,omitempty"`
	// FirstMove is set while the running player makes their first move in a tournament, which is not taken from their total.
	FirstMove bool `json:"first_move,omitempty"`
	// Fallen is the player whose flag has fallen. The time that runs is the opponent's to claim it.
	Fallen string `json:"fallen,omitempty"`
	// Running is the player whose time runs, or empty. For one block after a move
	// it is still the player who made it.
	Running string `json:"running"`
	// Held is set during an outage of the chain, when the running clock stands still.
	Held bool `json:"held,omitempty"`
}

// Offer is a draw, takeback or restart that waits for the other player.
type Offer struct {
	Kind string `json:"kind" enum:"draw,takeback,restart"`
	By   string `json:"by"`
}

// RatingChange is what a match did to a player's rating.
type RatingChange struct {
	Player string  `json:"player"`
	Before float64 `json:"before"`
	After  float64 `json:"after"`
}

// GameOf returns the contract's five fields of a stored match.
func GameOf(m *pb.Match) Game {
	g := Game{Challenger: m.Challenger, Host: m.Host, Winner: m.Winner(), Board: make([]int, len(m.Position.GetCells()))}
	g.Turn = g.player(m.Position.ToMove())
	for i, cell := range m.Position.GetCells() {
		g.Board[i] = int(cell)
	}
	return g
}

func (g Game) player(side uint32) string { return [...]string{"", g.Host, g.Challenger}[side%3] }

// MatchOf returns a stored match, with its clocks as of the last settlement.
func MatchOf(m *pb.Match) Match {
	match := Match{
		Game: GameOf(m), GameName: m.Game, ID: m.Id, Mode: m.Mode, Rules: m.Rules, Moves: words(m.Position.GetMoves()),
		Reason: m.Reason, Revision: m.Revision, Ended: m.Outcome != 0, Score: m.Position.GetScore(),
	}
	for _, side := range m.Position.GetMovers() {
		match.Movers = append(match.Movers, int(side))
	}
	contest := m.Contest
	if contest == nil {
		return match
	}
	match.Ended, match.Terms = m.Ended(), termsOf(contest.Terms)
	match.StartedAt, match.EndedAt = timeOf(contest.StartedAt), timeOf(contest.EndedAt)
	match.Aborted, match.Tournament, match.Round = contest.Aborted, m.Tournament(), int(contest.Fixture.GetRound())
	if len(contest.Clock.GetRemaining()) == 2 {
		match.Clocks = clocksOf(m, match.Game)
	}
	for _, offer := range contest.Offers {
		switch {
		case !offer.Standing:
		case offer.Kind == pb.OfferKind_ABORT:
			match.AbortOfferedBy = match.player(offer.Side)
		default:
			match.Offers = append(match.Offers, Offer{strings.ToLower(offer.Kind.String()), match.player(offer.Side)})
		}
	}
	for i, change := range contest.Ratings {
		match.Ratings = append(match.Ratings, RatingChange{match.player(uint32(i + 1)), points(change.Before), points(change.After)})
	}
	return match
}

// Opponent returns the player who is not the given one.
func (g Game) Opponent(player string) string {
	if player == g.Host {
		return g.Challenger
	}
	return g.Host
}

// Mover returns who made a move, counted from 0. For the move after the last, that is the player on turn.
func (m Match) Mover(ply int) string {
	switch {
	case ply >= len(m.Moves):
		return m.Turn
	case ply < len(m.Movers):
		return m.player(uint32(m.Movers[ply]))
	}
	return m.player(uint32(1 + ply%2))
}

// Act returns the body of an action by a player on exactly this position.
func (m Match) Act(by string) *pb.Act {
	return &pb.Act{Game: m.GameName, Challenger: m.Challenger, Host: m.Host, Id: m.ID, By: by, Revision: m.Revision}
}

// Move returns the action that plays a move on exactly this position.
func (m Match) Move(by, move string) pb.ActionKind {
	act := m.Act(by)
	act.Move = move
	return &pb.Action_Move{Move: act}
}

// Replay returns the match's board under the rules that it is played by.
func (m Match) Replay(games game.Set) (*game.Board, error) {
	g, err := games.Version(m.GameName, m.Rules)
	if err != nil {
		return nil, err
	}
	mode, err := g.Board(m.Mode)
	if err != nil {
		return nil, err
	}
	return mode.Replay(m.Moves)
}

// ChallengesPerSender is how many of one sender's challenges a node lists among
// those of others, so that nobody can hide the rest.
const ChallengesPerSender = 8

// Challenge is an offer of a match.
type Challenge struct {
	// ID is kept by the match that the challenge becomes.
	ID   uint64 `json:"id"`
	From string `json:"from"`
	// To is empty if anyone may accept.
	To    string `json:"to"`
	Game  string `json:"game"`
	Mode  string `json:"mode"`
	Terms *Terms `json:"terms"`
	// Rules is the version that the match would be played by.
	Rules uint32 `json:"rules,omitempty"`
	// Starter is who moves first.
	Starter string    `json:"starter" enum:"sender,receiver,random"`
	Expires time.Time `json:"expires,omitzero"`
}

// ChallengeOf returns a stored challenge.
func ChallengeOf(c *pb.Challenge) Challenge {
	return Challenge{
		ID: c.Id, From: c.From, To: c.Invite.GetTo(), Game: c.Invite.GetGame(), Mode: c.Invite.GetMode(), Rules: c.Rules,
		Terms: termsOf(c.Invite.GetTerms()), Starter: strings.ToLower(c.Invite.GetStarter().String()), Expires: timeOf(c.Expires),
	}
}

// Opening returns the board on which the match would begin.
func (c Challenge) Opening(games game.Set) (*game.Board, error) {
	g, err := games.Find(c.Game)
	if err != nil {
		return nil, err
	}
	return Match{GameName: g.Name, Rules: cmp.Or(c.Rules, g.Rules), Mode: c.Mode, Moves: c.Terms.Opening}.Replay(games)
}

// Inbox is all that a player has going on.
type Inbox struct {
	// Matches are the running matches, then the plain games that the player hosts,
	// then the first of those that others host.
	Matches []Match     `json:"matches"`
	Sent    []Challenge `json:"sent"`
	// Received holds the oldest few challenges of each sender.
	Received Page[Challenge] `json:"received"`
	// Tournaments are those that the player is in and that have not ended, without their standings.
	Tournaments []Tournament `json:"tournaments"`
}

func termsOf(t *pb.Terms) *Terms {
	return &Terms{
		Opening: words(t.GetOpening()), Clock: formatClock(t), Rated: t.GetRated(), Takebacks: t.GetTakebacks(),
		TotalMS: t.GetTotal() / 1000, IncrementMS: t.GetIncrement() / 1000, PerMoveMS: t.GetPerMove() / 1000,
		DrawAfter: int(t.GetDrawAfter()),
	}
}

func words(text string) []string { return append([]string{}, strings.Fields(text)...) }

func points(thousandths int64) float64 { return float64(thousandths) / 1000 }

func timeOf(microseconds int64) time.Time {
	if microseconds == 0 {
		return time.Time{}
	}
	return time.UnixMicro(microseconds).UTC()
}
