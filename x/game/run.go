package game

import "time"

// Input is one thing that the player of a run can do, from 0 to RunMode.Inputs-1.
type Input uint16

// Run is a one-player game in progress.
type Run interface {
	// Step plays one tick with the inputs that came during it, in order. A game
	// in real time ignores an input that does not apply; a game of turns says why
	// it is illegal, and changes nothing. Step is not called once the run is over.
	Step(inputs []Input) error
	// Over reports whether the rules have ended the run.
	Over() bool
	Score() uint64
	View() View
	// Clone returns a run that can be stepped without changing this one.
	Clone() Run
}

// RunMode is one way for one player to play a game, with its own leaderboard.
type RunMode struct {
	// Name is 1 to 32 of a-z and 0-9. Summary is one line for a menu.
	Name, Summary string
	// Tick is the time between steps. Zero makes a game of turns, which takes one
	// step for each input.
	Tick time.Duration
	// MaxTicks is the tick at which a run ends whatever happens.
	MaxTicks uint32
	// Inputs counts the different inputs.
	Inputs int
	// Keys says which keys give which input. In a game of turns on a board,
	// choosing cell i of the view is also input i.
	Keys []Key
	// TickWork and InputWork bound, in nanoseconds of one ordinary core, what a
	// tick and an input cost to replay, averaged over the costliest log.
	// Validators budget blocks by them.
	TickWork, InputWork uint64
	// Start returns the run before its first tick.
	Start func(seed Seed) Run
	// Bot returns a player for one run: given the run, it answers with the inputs
	// of the next tick.
	Bot func() func(run Run) []Input
	// Board is set, by BoardMode.Versus, on a board game against the computer.
	Board *BoardMode
}

// Key binds keys to an input.
type Key struct {
	// Names are "left", "right", "up", "down", "enter" or one character. Screens
	// keep space for the pause and Esc for quitting. A swipe acts as its arrow.
	Names []string `json:"names"`
	Label string   `json:"label"`
	Input Input    `json:"input"`
}
