package stepper

import "github.com/arcade/arcade/x/game"

// Position is what a list of moves leads to.
type Position struct {
	// Moves are in the spelling that a log keeps.
	Moves  []string  `json:"moves"`
	Winner string    `json:"winner" enum:"none,first,second,draw"`
	Reason string    `json:"reason"`
	View   game.View `json:"view"`
	// Turn is the player to move, and Legal all that they may play.
	Turn  string   `json:"turn" enum:"first,second"`
	Legal []string `json:"legal"`
	// Movers says who made each move, in a game whose players do not simply take turns: 1 the first, 2 the second.
	Movers []int `json:"movers,omitempty"`
	// Score is the first and the second player's, in a game that has ended with one.
	Score []uint32 `json:"score,omitempty"`
}

// PositionOf describes a board.
func PositionOf(b *game.Board) Position {
	position := Position{
		Moves: append([]string{}, b.Moves()...), Winner: b.Outcome.String(), Reason: b.Reason, View: b.View(),
		Turn: game.Outcome(b.Turn()).String(), Legal: append([]string{}, b.Legal()...), Score: b.Score,
	}
	for _, side := range b.Movers {
		position.Movers = append(position.Movers, int(side))
	}
	return position
}

// Line is the moves of a board game from its start.
type Line struct {
	Game  string   `json:"game"`
	Mode  string   `json:"mode"`
	Rules uint32   `json:"rules"`
	Moves []string `json:"moves"`
}

// Position plays the moves.
func (l Line) Position(games game.Set) (Position, error) {
	g, err := games.Version(l.Game, l.Rules)
	if err != nil {
		return Position{}, unknownGame.errorf("%.200s", err)
	}
	mode, err := g.Board(l.Mode)
	if err != nil {
		return Position{}, unknownMode.errorf("%.200s", err)
	}
	played, err := mode.Replay(l.Moves)
	if err != nil {
		return Position{}, illegalMove.errorf("%.200s", err)
	}
	return PositionOf(played), nil
}
