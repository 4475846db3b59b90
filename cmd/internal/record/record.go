// Package record reads, checks and writes the files that hold a run or a board
// game, for any game in a set. It needs no node.
package record

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/arcade/arcade/cmd/internal/notation"
	"github.com/arcade/arcade/x/game"
)

// Record is one run or one board game.
type Record struct {
	Game, Mode string
	Rules      uint32
	// ID and ChainID say where a chain keeps it, if one does.
	ID      uint64
	ChainID string

	// Run is nil in a board game.
	Run *Run

	// Moves may hold "undo", which takes back the move before it.
	Moves []string
	// The rest is optional. Winner is a player's name, or a word as in BoardResult.
	Host, Challenger, Winner, Reason string
	// Occasion is written, and not read back.
	Occasion

	// Notes warn of what was not understood in the file that was read.
	Notes []string
	// These are as in game.Transcript.
	stated              game.Outcome
	overruled, inferred bool
	lines               []int
	// rows is how that file counted them. Moves always count from the top.
	rows notation.Rows
}

// ReasonStated is the Reason of an imported game whose result rests on its file's word alone.
const ReasonStated = "stated"

// Occasion says in which tournament a game was played, and when.
type Occasion struct {
	Tournament uint64 `json:"tournament,omitempty"`
	// Event is the tournament's name.
	Event string    `json:"event,omitempty"`
	Round int       `json:"round,omitempty"`
	Date  time.Time `json:"date,omitzero"`
	// Note is for a format that has no other place for what the organiser did.
	Note string `json:"-"`
}

// Run is what only a run's record has.
type Run struct {
	Seed game.Seed
	// Inputs is the log as RunMode.Encode writes it.
	Inputs []byte
	// Score and Ticks are claims, which Check compares with the replay.
	Score  uint64
	Ticks  uint32
	Player string
	Ticket uint64
	Bot    bool
	// Paced is set on an attempt in a contest, which has Chance for each of its legs.
	Paced  bool
	Chance []game.Chance
}

// With returns the record of a run as far as it has been played.
func (r Record) With(mode *game.RunMode, played *game.Recorder) Record {
	run, log := *r.Run, played.Log()
	run.Inputs, run.Score, run.Ticks = mode.Encode(log), played.Run().Score(), log.Ticks
	r.Run = &run
	return r
}

// FromBoard returns the record of a board as it stands.
func FromBoard(g game.Game, b *game.Board) Record {
	return Record{
		Game: g.Name, Mode: b.Mode.Name, Rules: g.Rules,
		Moves: b.Moves(), Winner: b.Outcome.String(), Reason: b.Reason,
	}
}

// Result is what replaying a record shows. Exactly one of its pointers is set,
// and as JSON it is a line of `arcade verify` less the file's name.
type Result struct {
	Game string `json:"game"`
	Mode string `json:"mode"`
	*RunResult
	*BoardResult
}

// RunResult is a replayed run.
type RunResult struct {
	Score uint64 `json:"score"`
	Ticks uint32 `json:"ticks"`
	Paced bool   `json:"paced,omitempty"`

	RunMode *game.RunMode `json:"-"`
	Log     game.Log      `json:"-"`
	// End is the run after its last tick.
	End game.Run `json:"-"`
}

// BoardResult is a replayed board game.
type BoardResult struct {
	// Moves counts the moves left after undos.
	Moves int `json:"moves"`
	// Winner is "first", "second", "draw" or "none", judged from the board alone.
	Winner string `json:"winner"`
	// Stated is "first", "second" or "draw" if the file gives a result, which a clock or a resignation may have decided.
	Stated string `json:"stated,omitempty"`

	Board *game.Board `json:"-"`
	// Notes are the record's, and any that the replay adds.
	Notes []string `json:"-"`
}

// View returns how the run or the board stands at the end.
func (r Result) View() game.View {
	if r.RunResult != nil {
		return r.End.View()
	}
	return r.Board.View()
}

// Check replays the record. Its error names the cause and the tick or move.
func (r Record) Check(games game.Set) (Result, error) {
	g, err := games.Version(r.Game, r.Rules)
	if err != nil {
		return Result{}, err
	}
	result := Result{Game: g.Name}
	if r.Run != nil {
		if result.RunResult, err = r.checkRun(g); err != nil {
			return Result{}, err
		}
		result.Mode = result.RunMode.Name
		return result, nil
	}
	b, err := r.checkBoard(g)
	if err != nil {
		return Result{}, err
	}
	result.Mode, result.BoardResult = b.Mode.Name, &BoardResult{Moves: b.Plies, Winner: b.Outcome.String(), Board: b, Notes: r.Notes}
	if r.stated != game.Open && b.Outcome != game.Open && r.stated != b.Outcome && !r.overruled {
		conflict := fmt.Sprintf("the file states %s, but after move %d the board says, in the mode %s: %s",
			Claim(r.stated.String()), b.Plies, b.Mode.Name, b.View().Status)
		if !r.inferred {
			return Result{}, errors.New(conflict)
		}
		result.Notes = append(slices.Clone(r.Notes), conflict+". The board counts")
	} else if stated := r.statedOutcome(); stated != game.Open {
		result.Stated = stated.String()
	}
	return result, nil
}

// Claim words a stated result, to follow "states".
func Claim(stated string) string {
	if stated == game.Draw.String() {
		return "a draw"
	}
	return fmt.Sprintf("that the %s player won", stated)
}

// Players joins two names, of which either or both may be missing.
func Players(first, second string) string {
	if first+second == "" {
		return ""
	}
	return cmp.Or(first, "?") + " against " + cmp.Or(second, "?")
}

// statedOutcome returns the result that the record claims. A player may be named "first", so names come before words.
func (r Record) statedOutcome() game.Outcome {
	switch winner := strings.ToLower(r.Winner); winner {
	case "":
		return r.stated
	case strings.ToLower(r.Host):
		return game.FirstWins
	case strings.ToLower(r.Challenger):
		return game.SecondWins
	default:
		return map[string]game.Outcome{"first": game.FirstWins, "second": game.SecondWins, "draw": game.Draw}[winner]
	}
}

func (r Record) checkRun(g game.Game) (*RunResult, error) {
	mode, err := g.Run(r.Mode)
	if err != nil {
		return nil, err
	}
	if r.Run.Paced {
		mode = mode.Paced(mode.MaxTicks, &r.Run.Chance)
	}
	log, err := mode.Decode(r.Run.Inputs)
	if err != nil {
		return nil, err
	}
	if r.Run.Ticks != 0 && r.Run.Ticks != log.Ticks {
		return nil, fmt.Errorf("the file claims %d ticks, but its inputs end at tick %d", r.Run.Ticks, log.Ticks)
	}
	end, err := mode.Replay(r.Run.Seed, log)
	if err != nil {
		return nil, err
	}
	if end.Score() != r.Run.Score {
		return nil, fmt.Errorf("the file claims a score of %d, but its inputs give %d at tick %d",
			r.Run.Score, end.Score(), log.Ticks)
	}
	return &RunResult{Score: end.Score(), Ticks: log.Ticks, Paced: r.Run.Paced, RunMode: mode, Log: log, End: end}, nil
}

func (r Record) checkBoard(g game.Game) (*game.Board, error) {
	mode, err := g.Board(r.Mode)
	if err != nil {
		return nil, err
	}
	// Keeping the earlier boards makes an undo free, however many a file holds.
	boards := []*game.Board{mode.Start()}
	for i, move := range r.Moves {
		if strings.EqualFold(move, "undo") {
			if len(boards) == 1 {
				return nil, fmt.Errorf("%s: there is no move to undo", r.place(i))
			}
			boards = boards[:len(boards)-1]
			continue
		}
		b := boards[len(boards)-1].Clone()
		if err := b.Play(move); err != nil {
			return nil, fmt.Errorf("%s: %w", r.place(i), r.rows.TurnError(mode, err))
		}
		boards = append(boards, b)
	}
	b := boards[len(boards)-1]
	return b, r.checkWinner(b)
}

func (r Record) place(move int) string {
	if move < len(r.lines) {
		return fmt.Sprintf("move %d (line %d)", move+1, r.lines[move])
	}
	return fmt.Sprintf("move %d", move+1)
}

// checkWinner refuses a winner that the board contradicts. A reason that is not
// the board's, such as a clock or a resignation, is beyond what moves can show.
func (r Record) checkWinner(b *game.Board) error {
	claimed := cmp.Or(strings.ToLower(r.Winner), b.Outcome.String())
	player := [...]string{game.FirstWins: r.Host, game.SecondWins: r.Challenger, game.Draw: ""}[b.Outcome]
	if claimed == b.Outcome.String() || strings.EqualFold(claimed, player) || r.Reason != "" && r.Reason != b.Reason {
		return nil
	}
	return fmt.Errorf("the file claims that the winner is %.40q, but after move %d the board says %q",
		r.Winner, len(r.Moves), b.Outcome)
}
