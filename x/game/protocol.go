package game

import "time"

// Protocol is the lines in which outside programs, engines, are asked for moves. Its
// functions work on text alone: the commands do the processes and keep the time.
type Protocol struct {
	// Name is what people call the protocol.
	Name string
	// LineEnd follows each line that an engine is sent.
	LineEnd string
	// Start is sent to a new engine, which answers that it is ready. End asks it to exit.
	Start, End []string
	// Ask returns the lines that ask for a move on an open board. The engine has
	// seen the first known moves, the last of which was its own. For a new engine
	// that is zero.
	Ask func(b *Board, known int, budget Budget) []string
	// Read interprets a line of the engine's, which may be any bytes at all. Its
	// error completes "the engine". The move need not be legal.
	Read func(line string) (Reply, error)

	// The rest is optional.

	// Restart is sent to an engine whose match has ended. If it answers that it is ready,
	// it is asked for the moves of another match, as a new engine is.
	Restart []string
	// Configure returns the lines that follow Start, and give an engine the user's
	// options and the protocol's defaults.
	Configure func(options []Option) ([]string, error)
	// Moves turns an answer on a board into the moves that it stands for, where one
	// answer may be several moves in a row. Its error completes "the engine".
	Moves func(b *Board, answer string) ([]string, error)
}

// Option is a setting that the user passes to an engine. Neither part holds a line break.
type Option struct{ Key, Value string }

// Budget is the time that an engine may use.
type Budget struct {
	// Move is for this move.
	Move time.Duration
	// Match is what the whole match began with, and Left what remains on the clock.
	// Zero means no limit.
	Match, Left time.Duration
}

// Reply is a line of an engine's. The zero Reply is a remark, which answers nothing.
type Reply struct {
	Ready bool
	Move  string
	// Refusal is an engine's complaint. It ends an engine that is not ready yet, and is
	// otherwise a remark.
	Refusal string
	// Response is a line that the engine must be sent before it goes on.
	Response string
}
