//go:build unix

package terminal

import (
	"os"
	"strings"
	"testing"

	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/arcade/internal/harness"
	"github.com/arcade/arcade/cmd/cli"
	"github.com/arcade/arcade/internal/examples/draughts"
	"github.com/arcade/arcade/internal/examples/othello"
	"github.com/arcade/arcade/internal/examples/twenty48"
	"github.com/arcade/arcade/x/game"
)

// Called with a command, the test binary is a build of arcade with the guide's games.
func init() {
	if len(os.Args) > 1 && !strings.HasPrefix(os.Args[1], "-") {
		cli.Main(draughts.Game(), othello.Game(), withUntiledMode(twenty48.Game()))
	}
}

// untiled shows a cell that has no tile.
type untiled struct{ game.Run }

func (u untiled) Clone() game.Run { return untiled{u.Run.Clone()} }

func (u untiled) View() game.View {
	view := u.Run.View()
	view.Grid.Cells[0] = len(view.Tiles)
	return view
}

func withUntiledMode(g game.Game) game.Game {
	broken, start := g.Runs[0], g.Runs[0].Start
	broken.Name, broken.Bot, broken.Start = "broken", nil, func(seed game.Seed) game.Run { return untiled{start(seed)} }
	g.Runs = append(g.Runs, broken)
	return g
}

func exampleHome(t *testing.T) harness.Home {
	t.Parallel()
	return harness.NewHome(t).With(os.Args[0])
}

func TestDraughtsIsPlayedByChoosingCellsAfterItsOpeningWasSeen(t *testing.T) {
	h := exampleHome(t)
	h.Serve("dev", "--port", "0")
	h.Run("challenge", "draughts", "bob", "--as", "alice", "--first", "opponent", "--opening", "c6-b5 h3-g4 b7-c6 f3-e4 g6-f5 e4xg6")
	x := inTerminal(h, "accept", "draughts", "alice", "--as", "bob")
	x.on(`(?s) 6  ●     ●     ●    \[○\].*● bob, ○ alice; red to move.*Accept\?`, "\r")
	x.ends(1)

	x = inTerminal(h, "play", "draughts", "--vs", "alice", "--as", "bob")
	x.see(`alice challenges you`)
	if inbox := harness.Read[row.Inbox](h, "inbox", "--as", "bob"); len(inbox.Matches) != 0 {
		t.Fatal("the challenge was accepted unseen")
	}
	x.send("y")
	x.on(`(?s)\+●    \+●.*Your move`, "\r")
	x.on("No move starts on d4", strings.Repeat(keyDown, 3)+strings.Repeat(keyRight, 4)+"\r")
	x.on(`\{●\}`, keyEsc)
	x.see(`\[●\]`)
	x.click('f', 7)
	x.on(`\{●\}`, "h5\r")
	x.see(`(?s)\{·\}.*<●>`)
	x.click('f', 3)
	x.see(`(?s)Last +f7xh5xf3.*Waiting for alice`)
}

func TestAMoveOfSeveralCellsIsOneMoveAgainstTheComputer(t *testing.T) {
	x := inTerminal(exampleHome(t), "play", "draughts", "--offline")
	x.on("Your move", "C6\r")
	x.on(`\{●\}`, "d5\r")
	x.on(`Moves +1`, "u")
	x.on(`Undos +1`, "e6-f5\r")
	x.see(`Moves +1`)
}

func TestAForcedPassIsAButton(t *testing.T) {
	x := inTerminal(exampleHome(t), "play", "othello", "--vs", "local")
	x.on(`4  · · \+\[○\]●`, "f5\rf6\rd3\rg5\rh5\rh4\rf7\rh6\r")
	x.on(`> \[ pass \]`, "\r")
	x.on("White to move", "u")
	// Othello knows only the lower case.
	x.on(`> \[ pass \]`, "PASS\r")
	x.see("White to move")
}

func TestSwap2OffersTheColoursBesideTheCells(t *testing.T) {
	t.Parallel()
	x := inTerminal(harness.NewHome(t), "play", "swap2", "--vs", "local")
	x.on("Open with three stones", "h8\rh9\rj8\r")
	x.on(`(?s)\[ black \].*\[ white \].*add two`, "a1\ra2\r")
	x.on(`> \[ black \]`, "\t")
	x.on(`> \[ white \]`, "\r")
	x.see(`> +○ +first player`)
}

func TestTilesShowTheirTextAndARunItsScore(t *testing.T) {
	h := exampleHome(t)
	x := inTerminal(h, "play", "2048", "--offline", "--seed", "1")
	x.on(`Score +0`, strings.Repeat(keyLeft+keyDown+keyRight+keyDown, 8))
	x.see(`(?s)Score +[1-9]\d+.* 16 `)

	x = inTerminal(h, "play", "2048", "--offline", "--mode", "broken")
	x.on(`│ +\? `, keyEsc)
	x.ends(0)
}
