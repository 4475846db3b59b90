package term

import (
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"github.com/arcade/arcade/internal/examples/draughts"
	"github.com/arcade/arcade/internal/examples/twenty48"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/gomoku"
	"github.com/arcade/arcade/x/snake"
	"github.com/arcade/arcade/x/tetromino"
	"github.com/arcade/arcade/x/tictactoe"
)

// crowdedScenes returns a scene of every mode and a menu, with long and hostile text.
func crowdedScenes() []scene {
	long := strings.Repeat("w", 32) + "\x1b[2J"
	base := scene{title: "Title", corner: long, status: long + long, banner: []string{long, long + " " + long}, controls: boardKeys}
	menu := base
	menu.text = []string{long + " " + long + " " + long}
	for range 40 {
		menu.choices = append(menu.choices, choice{label: long + "\t" + long + long})
	}
	scenes := []scene{menu}
	for _, g := range []game.Game{tictactoe.Game(), gomoku.Game(), snake.Game(), tetromino.Game(), gomoku.Swap2(), draughts.Game(), twenty48.Game()} {
		for _, mode := range g.Runs {
			s, run := base, mode.Start(game.Seed{})
			s.title, s.view, s.panels = g.Name+" "+mode.Name, new(run.View()), []game.Panel{{Label: "To beat", Text: "1"}, {Text: long}}
			if board := game.BoardOf(run); board != nil {
				s.players, s.enter = playersOf(board, long, long), func(string) {}
			}
			scenes = append(scenes, s)
		}
	}
	return scenes
}

func placeIn(s scene, width, height int, profile colorprofile.Profile) layout {
	l := newLook()
	l.width, l.height = width, height
	l.setProfile(profile)
	return l.place(s, &base{cursor: noCell})
}

func TestEveryModeFits80By24(t *testing.T) {
	for _, s := range crowdedScenes()[1:] {
		placed := placeIn(s, 80, 24, colorprofile.TrueColor)
		text := ansi.Strip(placed.text)
		for _, panel := range s.allPanels() {
			if placed.cramped || !strings.Contains(text, panel.Label) {
				t.Errorf("%s does not show %q:\n%s", s.title, panel.Label, text)
			}
		}
	}
}

func TestNoSceneOverflowsAnyTerminal(t *testing.T) {
	scenes := crowdedScenes()
	rapid.Check(t, func(t *rapid.T) {
		s := scenes[rapid.IntRange(0, len(scenes)-1).Draw(t, "scene")]
		width, height := rapid.IntRange(2, 120).Draw(t, "width"), rapid.IntRange(1, 40).Draw(t, "height")
		placed := placeIn(s, width, height, rapid.SampledFrom([]colorprofile.Profile{colorprofile.ASCII, colorprofile.TrueColor}).Draw(t, "profile"))
		lines := strings.Split(placed.text, "\n")
		if widest(lines) > width || len(lines) > height && !placed.cramped || strings.Contains(placed.text, "\x1b[2J") {
			t.Fatalf("%s:\n%q", s.title, lines)
		}
		if placed.cramped && width >= 80 && height >= 24 {
			t.Fatalf("%s does not fit", s.title)
		}
	})
}

func TestAClickHitsTheCellThatIsDrawnThere(t *testing.T) {
	for _, mode := range []game.BoardMode{tictactoe.Game().Boards[0], gomoku.Game().Boards[0], draughts.Game().Boards[0]} {
		for _, size := range [][2]int{{80, 24}, {131, 47}, {62, 24}} {
			for _, cell := range []int{0, 5, mode.Rows*mode.Columns - 1} {
				board := mode.Start()
				clear(board.Cells)
				board.Cells[cell] = game.Second
				placed := placeIn(scene{view: new(board.View())}, size[0], size[1], colorprofile.ASCII)
				drawn := 0
				for y, line := range strings.Split(ansi.Strip(placed.text), "\n") {
					for x, c := range []rune(line) {
						if string(c) != mode.Tiles()[game.Second].Glyph {
							continue
						}
						if drawn++; placed.targets.at(x, y) != cell {
							t.Errorf("at %v, cell %d is drawn where a click gives %d", size, cell, placed.targets.at(x, y))
						}
					}
				}
				if drawn == 0 {
					t.Errorf("at %v, cell %d is not drawn", size, cell)
				}
			}
		}
	}
}

func TestLightTerminalsGetDarkerInk(t *testing.T) {
	l, tile := newLook(), game.Tile{Glyph: "()", Shape: game.Disc, Color: "#c8c8c8"}
	l.setProfile(colorprofile.TrueColor)
	onDark := l.paint(tile)
	l.setLight(true)
	if onLight := l.paint(tile); !strings.Contains(onDark, "200;200;200") || !strings.Contains(onLight, "150;150;150") {
		t.Errorf("got %q and %q", onDark, onLight)
	}
}

func TestPaceDoesNotDrift(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tick := rapid.SampledFrom([]time.Duration{time.Second / 60, 100 * time.Millisecond, 300 * time.Millisecond}).Draw(t, "tick")
		start := time.Unix(0, 0)
		p, now, ticks := startPace(tick, start), start, 0
		for _, late := range rapid.SliceOfN(rapid.Int64Range(0, int64(maxLag)), 1, 200).Draw(t, "lateness") {
			now = p.next.Add(time.Duration(late))
			ticks += p.due(now)
		}
		if want := int(now.Sub(start) / tick); ticks != want {
			t.Fatalf("%d ticks, want %d", ticks, want)
		}
	})
}

func TestPaceDoesNotRushAfterAStall(t *testing.T) {
	const tick = 100 * time.Millisecond
	now := time.Unix(0, 0)
	p := startPace(tick, now)
	if got := p.due(now.Add(tick - 1)); got != 0 {
		t.Errorf("%d ticks before the first is due", got)
	}
	if got := p.due(now.Add(time.Second)); got != 1 || p.next != now.Add(time.Second+tick) {
		t.Errorf("%d ticks after a stall, and the next at %s", got, p.next)
	}
}
