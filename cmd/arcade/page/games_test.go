package page

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/arcade/arcade/app/node/nodetest"
	"github.com/arcade/arcade/internal/examples/draughts"
	"github.com/arcade/arcade/internal/examples/othello"
	"github.com/arcade/arcade/internal/examples/twenty48"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/gomoku"
)

func (v *visitor) countsHints(n int) {
	v.t.Helper()
	v.until("document.querySelectorAll('.picture .option').length === %s", n)
}

func TestDraughtsIsPlayedByChoosingCellsAfterItsOpeningWasSeen(t *testing.T) {
	t.Parallel()
	findChromium(t)
	chain := nodetest.Start(t, game.Set{draughts.Game()}, "alice")
	site := onLAN(chain.URL())
	ben := newVisitor(t).onPhone()
	ben.signUp(site, "ben")
	terms := &pb.Terms{Opening: "c6-b5 h3-g4 b7-c6 f3-e4 g6-f5 e4xg6"}
	must(chain.Signer("alice").Send(t.Context(), &pb.Action_Challenge{Challenge: &pb.Invite{Game: "draughts", To: "ben", Terms: terms, Starter: pb.Starter_RECEIVER}}))
	ben.sees("alice challenges you")
	ben.until("!"+findControl, "Accept")
	ben.click("See the opening")
	ben.sees("The match begins here, with red to move")
	ben.countsPieces(23)
	ben.click("Accept")

	ben.countsHints(2)
	ben.until("scrollY === 0")
	ben.tap("h7, red")
	ben.countsHints(1)
	ben.tap("f7, red")
	ben.tap("h5, empty")
	ben.until("document.querySelectorAll('.picture .chosen').length === 2")
	ben.tap("f3, empty")
	ben.sees("alice to move", "f7xh5xf3")

	ben.open(site + "/#/play/draughts/english")
	ben.click("Start a run")
	ben.tap("c6, red")
	ben.countsHints(2)
	ben.tap("d5, empty")
	ben.sees("Moves\n1", "Your turn")
	ben.reload()
	ben.until("document.querySelector('[data-tick=\"2\"] [aria-label=\"c6, empty\"]')")
}

func TestAForcedPassIsAButton(t *testing.T) {
	t.Parallel()
	findChromium(t)
	chain := nodetest.Start(t, game.Set{othello.Game()})
	pair := newVisitor(t).onPhone()
	pair.open(onLAN(chain.URL()) + "/#/local/othello/classic")
	pair.countsHints(4)
	for _, cell := range strings.Fields("f5 f6 d3 g5 h5 h4 f7 h6") {
		pair.until("!"+findControl, "pass")
		pair.play(cell)
	}
	pair.seesAtOnce(".board", ".move-buttons button")
	pair.tap("pass")
	pair.sees("White to move")
}

func TestSwap2InAMatchAndAgainstTheComputer(t *testing.T) {
	t.Parallel()
	findChromium(t)
	chain := nodetest.Start(t, game.Set{gomoku.Swap2()}, "alice")
	site, alice := onLAN(chain.URL()), chain.Signer("alice")
	ben := newVisitor(t).onPhone()
	ben.signUp(site, "ben")
	invite := &pb.Invite{Game: "swap2", Terms: &pb.Terms{Total: 3600e6, Takebacks: true}}
	id := must(alice.Send(t.Context(), &pb.Action_Challenge{Challenge: invite})).IDs[0]
	ben.open(fmt.Sprintf("%s/#/match/%d", site, id))
	ben.click("Accept")
	ben.sees("alice to move")
	for _, stone := range strings.Fields("h8 h9 j8") {
		must(alice.Send(t.Context(), must(chain.Client.Match(t.Context(), id)).Move("alice", stone)))
	}
	ben.sees("Take black or white")
	ben.until("!"+findControl, "Undo")
	ben.seesAtOnce(".board", ".move-buttons button")
	ben.tap("black")
	ben.sees("alice to move")
	ben.until("document.querySelector('.player-bar.near .icon').ariaLabel === 'black'")
	ben.until("document.querySelectorAll('.history .first').length === 3")
	ben.until(findControl, "Undo")

	ben.open(site + "/#/play/swap2/standard")
	ben.click("Start a run")
	ben.sees("Open with three stones")
	for _, cell := range strings.Fields("a1 h8 o15") {
		ben.play(cell)
	}
	// The computer takes white and plays it.
	ben.countsPieces(4)
	ben.until("document.querySelector('.status .icon').ariaLabel === 'black'")
}

// untiled shows a cell that has no tile.
type untiled struct{ game.Run }

func (u untiled) Clone() game.Run { return untiled{u.Run.Clone()} }

func (u untiled) View() game.View {
	view := u.Run.View()
	view.Grid.Cells[0] = len(view.Tiles)
	return view
}

func TestTilesShowTheirTextAndARunItsScore(t *testing.T) {
	t.Parallel()
	findChromium(t)
	g := twenty48.Game()
	broken := g.Runs[0]
	broken.Name, broken.Start = "broken", func(seed game.Seed) game.Run { return untiled{g.Runs[0].Start(seed)} }
	g.Runs = append(g.Runs, broken)
	chain := nodetest.Start(t, game.Set{g})
	guest := newVisitor(t).onPhone()
	guest.open(onLAN(chain.URL()) + "/#/play/2048/classic")
	guest.until("/^[24][24]$/.test(document.querySelector('.picture').textContent)")
	guest.sees("Score\n0")
	guest.until(`/Score\n[1-9]/.test(document.body.innerText) ||
		void dispatchEvent(new KeyboardEvent("keydown", {key: "wasd"[Math.floor(Math.random() * 4)]}))`)
	guest.seesAtOnce(".board", ".panels", ".keypad")

	guest.open(onLAN(chain.URL()) + "/#/play/2048/broken")
	guest.until("document.querySelector('.picture').textContent.startsWith('?')")
}

func TestAMoveOfSeveralCellsInAContest(t *testing.T) {
	t.Parallel()
	findChromium(t)
	chain := nodetest.Start(t, game.Set{draughts.Game()}, "alice")
	terms := &pb.TournamentTerms{Name: "Cup", Game: "draughts", Format: pb.TournamentFormat_SCORE, Score: &pb.ScoreTerms{Ends: time.Now().Add(time.Hour).UnixMicro()}}
	id := must(chain.Signer("alice").Send(t.Context(), &pb.Action_Organise{Organise: terms})).IDs[0]
	ben := newVisitor(t)
	ben.signUp(onLAN(chain.URL()), "ben")
	ben.open(fmt.Sprintf("%s/#/tournament/%d", onLAN(chain.URL()), id))
	ben.click("Join")
	ben.sees("Leave")
	must(chain.Signer("alice").Send(t.Context(), &pb.Action_Direct{Direct: &pb.Direct{Tournament: id, Power: pb.Power_POWER_START}}))
	ben.startAttempt()
	ben.click("c6, red")
	ben.click("d5, empty")
	ben.sees("Moves\n1", "Your turn")
}
