package row

import (
	"encoding/hex"
	"strings"
	"time"

	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
)

// Ticket is a player's latest attempt at a mode.
type Ticket struct {
	ID       uint64 `json:"id"`
	Player   string `json:"player"`
	Game     string `json:"game"`
	Mode     string `json:"mode"`
	Rules    uint32 `json:"rules"`
	Attempts uint64 `json:"attempts"`
	// Seed is in hex, and empty for one block after the ticket was drawn.
	Seed      string    `json:"seed"`
	StartedAt time.Time `json:"started_at,omitzero"`
	Used      bool      `json:"used"`
}

// TicketOf returns a stored ticket.
func TicketOf(t *pb.Ticket) Ticket {
	return Ticket{t.Id, t.Player, t.Game, t.Mode, t.Rules, t.Attempts, hex.EncodeToString(t.Seed), timeOf(t.StartedAt), t.Used}
}

// Run is a checked run, or an imported record of a board game.
type Run struct {
	ID     uint64 `json:"id"`
	Player string `json:"player"`
	Game   string `json:"game"`
	Mode   string `json:"mode"`
	Rules  uint32 `json:"rules"`
	Seed   string `json:"seed"`
	// Inputs is the log, as docs/formats.md describes it. Lists leave it out.
	Inputs []byte `json:"inputs,omitempty"`
	Ticks  uint32 `json:"ticks"`
	Score  uint64 `json:"score"`
	Bot    bool   `json:"bot"`
	Ticket uint64 `json:"ticket"`
	Ranked bool   `json:"ranked"`
	// Standing is "pending" for one block after the submission.
	Standing    string    `json:"standing" enum:"pending,ranked,late,offline,superseded,imported,contest"`
	WasBest     bool      `json:"was_best"`
	SubmittedAt time.Time `json:"submitted_at,omitzero"`
	// Moves and Winner are set for an imported record.
	Moves  []string `json:"moves,omitempty"`
	Winner string   `json:"winner,omitempty" enum:"none,first,second,draw"`
	// First and Second name the players of an imported record, in the importer's words. They are any text, and no accounts.
	First  string `json:"first,omitempty"`
	Second string `json:"second,omitempty"`
	// Stated is the importer's word on the result of a game that the board leaves open.
	Stated string `json:"stated,omitempty" enum:"first,second,draw"`
	// TooSoon is set if the run counts as a bot's only because it arrived sooner than it could have been played.
	TooSoon bool `json:"too_soon,omitempty"`
	// Paced is set on an attempt in a contest, and then holds the inputs.
	Paced *Pacing `json:"paced,omitempty"`
}

// RunOf returns a stored run.
func RunOf(r *pb.Run) Run {
	run := Run{
		ID: r.Id, Player: r.Player, Game: r.Game, Mode: r.Mode, Rules: r.Rules, Seed: hex.EncodeToString(r.Seed),
		Inputs: r.Inputs, Ticks: r.Ticks, Score: r.Score, Bot: r.Bot, Ticket: r.Ticket, Standing: "pending",
		WasBest: r.WasBest, SubmittedAt: timeOf(r.SubmittedAt), Moves: words(r.Moves), TooSoon: r.TooSoon, Paced: pacingOf(r.Paced),
	}
	if r.SubmittedAt != 0 {
		run.Ranked, run.Standing = r.Standing == pb.Standing_RANKED, strings.ToLower(r.Standing.String())
	}
	if r.Standing == pb.Standing_IMPORTED {
		run.Winner = game.Outcome(r.Outcome % 4).String()
		run.First, run.Second = r.Caption.GetFirst(), r.Caption.GetSecond()
	}
	if stated := game.Outcome(r.Caption.GetOutcome() % 4); stated != game.Open {
		run.Stated = stated.String()
	}
	return run
}

// Ranking is a page of a leaderboard.
type Ranking[T any] struct {
	Game string `json:"game"`
	Mode string `json:"mode"`
	Rows []T    `json:"rows"`
	// Total is the length of the whole board.
	Total int `json:"total"`
	// Own is the row of the player who was asked about, if they have one.
	Own *T `json:"own,omitempty"`
}

// Score is a player's best run in a mode.
type Score struct {
	Rank   int    `json:"rank"`
	Player string `json:"player"`
	Score  uint64 `json:"score"`
	// ID is the run's.
	ID         uint64    `json:"id"`
	Game       string    `json:"game"`
	Mode       string    `json:"mode"`
	Bot        bool      `json:"bot"`
	Attempts   uint64    `json:"attempts"`
	AchievedAt time.Time `json:"achieved_at"`
	// Suspended is set while the player is. The row is then off its leaderboard, and Rank is 0.
	Suspended bool `json:"suspended,omitempty"`
}

// ScoreOf returns a stored best run, without its rank and attempts.
func ScoreOf(b *pb.Best) Score {
	return Score{Player: b.Player, Score: b.Score, ID: b.Run, Game: b.Game, Mode: b.Mode, Bot: b.Bot, AchievedAt: timeOf(b.AchievedAt), Suspended: b.Suspended}
}

// Rating is a player's Glicko rating in a mode.
type Rating struct {
	Rank        int       `json:"rank"`
	Player      string    `json:"player"`
	Rating      float64   `json:"rating"`
	Deviation   float64   `json:"deviation"`
	Provisional bool      `json:"provisional"`
	Wins        uint64    `json:"wins"`
	Draws       uint64    `json:"draws"`
	Losses      uint64    `json:"losses"`
	Opponents   uint64    `json:"opponents"`
	Game        string    `json:"game"`
	Mode        string    `json:"mode"`
	Bot         bool      `json:"bot"`
	PlayedAt    time.Time `json:"played_at"`
	// Suspended is set while the player is. The row is then off its leaderboard, and Rank is 0.
	Suspended bool `json:"suspended,omitempty"`
}

// RatingOf returns a stored rating, without its rank.
func RatingOf(r *pb.Rating) Rating {
	return Rating{
		Player: r.Player, Rating: points(r.Rating), Deviation: points(r.Deviation), Provisional: r.Provisional(),
		Wins: r.Wins, Draws: r.Draws, Losses: r.Losses, Opponents: r.Opponents, Game: r.Game, Mode: r.Mode, Bot: r.Bot,
		PlayedAt: timeOf(r.PlayedAt), Suspended: r.Suspended,
	}
}

// Standings are all of one player's places.
type Standings struct {
	Ratings []Rating `json:"ratings"`
	Scores  []Score  `json:"scores"`
}

// Rivalry is how a player has done against one opponent in a mode.
type Rivalry struct {
	Player   string `json:"player"`
	Opponent string `json:"opponent"`
	Game     string `json:"game"`
	Mode     string `json:"mode"`
	Wins     uint64 `json:"wins"`
	Draws    uint64 `json:"draws"`
	Losses   uint64 `json:"losses"`
	// Rated counts those of the matches that were rated.
	Rated uint64 `json:"rated"`
}
