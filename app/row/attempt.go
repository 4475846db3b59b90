package row

import (
	"time"

	"github.com/arcade/arcade/internal/rulebook"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
)

// Attempt is a paced run in a contest, while it is played and afterwards.
type Attempt struct {
	// ID is also that of the run that it becomes.
	ID         uint64 `json:"id"`
	Tournament uint64 `json:"tournament"`
	Player     string `json:"player"`
	Game       string `json:"game"`
	Mode       string `json:"mode"`
	Rules      uint32 `json:"rules"`
	Bot        bool   `json:"bot"`
	// Status is "starting" for one block, and "scoring" while the attempt waits to be replayed.
	Status string `json:"status" enum:"starting,playing,scoring,ended"`
	// Ending is set once play has stopped, and is as in Pacing.
	Ending string `json:"ending,omitempty" enum:"finished,late,closed"`
	// Seed is in hex, and empty while the attempt is starting.
	Seed     string `json:"seed"`
	LegTicks uint32 `json:"leg_ticks"`
	// MaxTicks is the longest run, or 0 once the attempt has ended.
	MaxTicks uint32 `json:"max_ticks"`

	// Legs and Ticks count what is committed. At the end they fall to what replays.
	Legs  uint32 `json:"legs"`
	Ticks uint32 `json:"ticks"`
	// Inputs and Chance are those from the leg that was asked for. Ticks count from the start of the run.
	Inputs []game.TimedInput `json:"inputs"`
	Chance []game.Chance     `json:"chance"`

	// DueMS is the time until the next leg should end, and is negative once it is late.
	// In a game of turns it is the time that is left for the whole attempt.
	DueMS int64 `json:"due_ms"`
	// SlackMS is how late a checkpoint may be without spending pause.
	SlackMS     int64 `json:"slack_ms"`
	PauseLeftMS int64 `json:"pause_left_ms"`
	PausedMS    int64 `json:"paused_ms"`
	// Held is set while the chain has stopped. That time is not charged.
	Held bool `json:"held"`
	// Score is 0 until the attempt has ended.
	Score uint64 `json:"score"`
}

// Pacing is what only the run of an attempt in a contest has.
type Pacing struct {
	Tournament uint64 `json:"tournament"`
	// Inputs is the log, and Chance that of each leg. Lists leave both out.
	Inputs []byte        `json:"inputs,omitempty"`
	Chance []game.Chance `json:"chance,omitempty"`
	// Ending is "finished" if the player ended the run, "late" if a checkpoint did not come
	// in time, and "closed" if the attempt began after the end of its contest.
	Ending    string    `json:"ending" enum:"finished,late,closed"`
	StartedAt time.Time `json:"started_at"`
	PausedMS  int64     `json:"paused_ms"`
}

func pacingOf(p *pb.Pacing) *Pacing {
	if p == nil {
		return nil
	}
	paced := &Pacing{Tournament: p.Tournament, Inputs: p.Inputs, Ending: rulebook.EndingWord(p.Ending), StartedAt: timeOf(p.StartedAt), PausedMS: p.Paused / 1000}
	for _, drawn := range p.Chance {
		paced.Chance = append(paced.Chance, game.Chance(drawn))
	}
	return paced
}
