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
	// Write is given the board and the players' names, which may be empty. A format that is only read has none.
	Write func(b *Board, first, second string) string

	// NamesCells says that its files hold moves as the board names them, such as h8, and leave open
	// whether row 1 is at the top. The user may then turn them over.
	NamesCells bool
	// ReadBinary is offered the bytes of each file first, if the format has a form that is not text.
	ReadBinary func(data []byte, mode string) (t Transcript, isBinary bool, err error)

	// Length is set if a file can hold several games, one after another. It returns how many bytes
	// the first game of a text takes, or 0 if the text ends before the game is sure to.
	Length func(text string) int
	// WriteHeaded is Write with all that is known of the game. With it and Length, a tournament can be exported in the format.
	WriteHeaded func(b *Board, heading Heading) string
}

// Heading is what a file says of a game beside its moves. Any of it may be missing.
type Heading struct {
	First, Second string
	// Event is the name of a tournament, which may be any text.
	Event string
	// Note is any lines of text about the event.
	Note  string
	Round int
	// Date is such as 2026-12-31.
	Date string
	// Outcome differs from the board's where the Reason is such as "time", "resignation" or "forfeit".
	Outcome Outcome
	Reason  string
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
	// Charset is the character set that the text names for itself, if it does.
	Charset string
	// Stated is the result that the text gives, if it gives one. A board that ends otherwise refutes the
	// file, unless a clock or a referee has Overruled it, or the result was only Inferred from the text.
	Stated              Outcome
	Overruled, Inferred bool
	// Notes warn the user of what was not understood.
	Notes []string
}
