package game

import "slices"

// maxCandidates is how many moves the default bot looks behind, which keeps its
// work linear in the size of the board.
const maxCandidates = 8

// Suggest returns the move of the mode's Bot, or of the default bot if it has
// none. Once the game has ended it returns "".
func (b *Board) Suggest(chance *Rand) string {
	if b.Outcome != Open {
		return ""
	}
	if b.Mode.Bot != nil {
		return b.Mode.Bot(b, chance)
	}
	moves := b.Legal()
	if len(moves) == 0 {
		return ""
	}
	if win := b.winningMove(moves); win != "" {
		return win
	}
	move := moves[chance.Below(len(moves))]
	for range maxCandidates {
		after := b.Clone()
		if after.Play(move) != nil {
			break
		}
		opponent, reply := b.Turn().Other(), ""
		if after.Turn() == opponent {
			reply = after.winningMove(after.Legal())
		}
		if reply == "" && after.Outcome != Outcome(opponent) || len(moves) == 1 {
			break
		}
		moves = slices.DeleteFunc(slices.Clone(moves), func(m string) bool { return m == move })
		// The likeliest defence is to take the opponent's move first.
		if move = reply; !slices.Contains(moves, move) {
			move = moves[chance.Below(len(moves))]
		}
	}
	return move
}

// winningMove returns the first of moves that wins at once, or "".
func (b *Board) winningMove(moves []string) string {
	var trial Board
	for _, move := range moves {
		trial.copyFrom(b)
		if _, err := trial.advance(move); err == nil && trial.Outcome == Outcome(b.Turn()) {
			return move
		}
	}
	return ""
}
