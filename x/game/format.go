package game

// Format is a way in which other programs write down a two-player game. Its
// functions work on text alone: the commands do the files.
type Format struct {
	// Name is also the extension of its files: 1 to 32 of a-z and 0-9.
	Name string
	// Detect reports whether text is meant to be in this format, sound or not.
	Detect func(text string) bool
	// Read lists the moves without judging them. Lines end in "\n", and the text
	// may be any bytes at all. The mode is the one that the user named, or "".
	Read func(text, mode string) (Transcript, error)
	// Write is given the board and the players' names, which may be empty.
	Write func(b *Board, first, second string) string
}

// Transcript is what a Format reads.
type Transcript struct {
	// Mode names the board mode. Empty means the default.
	Mode  string
	Moves []string
	// Lines holds for each move its line in the text, from 1.
	Lines []int
	// First and Second name the players, if the text does.
	First, Second string
}
