// Arcade is a referee and scoreboard that nobody has to trust.
package main

import (
	"github.com/arcade/arcade/cmd/cli"
	"github.com/arcade/arcade/x/gomoku"
	"github.com/arcade/arcade/x/snake"
	"github.com/arcade/arcade/x/tetromino"
	"github.com/arcade/arcade/x/tictactoe"
)

func main() {
	cli.Main(tictactoe.Game(), gomoku.Game(), snake.Game(), tetromino.Game(), gomoku.Swap2())
}
