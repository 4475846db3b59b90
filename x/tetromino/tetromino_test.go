package tetromino

import (
	"crypto/ed25519"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/game/gametest"
)

func TestConformance(t *testing.T) { gametest.Run(t, Game()) }

// stacked returns a narrow well that holds the rows, top first, and a new piece.
func stacked(k kind, rows ...string) *run {
	r := start(game.Seed{}, 10, 20)
	for i, row := range rows {
		for x := range row {
			if row[x] == '#' {
				r.well.rows[len(rows)-1-i] |= 1 << (x + wallBits)
			}
		}
	}
	r.appear(k)
	return r
}

func (r *run) press(keys ...game.Input) { _ = r.Step(keys) }

// untilLock counts the ticks until a piece locks, pressing what keys gives for each.
func (r *run) untilLock(keys func(tick int) []game.Input) (ticks int) {
	for before := r.pieces; r.pieces == before; {
		ticks++
		r.press(keys(ticks)...)
	}
	return ticks
}

func idle(int) []game.Input { return nil }

func TestNineteenOrientations(t *testing.T) {
	seen := map[[4]uint32]bool{}
	for k := range kinds {
		for _, f := range forms[k] {
			var rows [4]uint32
			left := slices.MinFunc(f.cells[:], func(a, b offset) int { return a.x - b.x }).x
			for _, c := range f.cells {
				rows[c.y-f.bottom] |= 1 << (c.x - left)
			}
			seen[rows] = true
		}
	}
	if len(seen) != 19 {
		t.Errorf("there are %d orientations", len(seen))
	}
}

// Each try is shown by a well that is solid but for the place that it leads to.
func TestEveryKick(t *testing.T) {
	const jlstz = "JLSTZ"
	for _, row := range [][3]string{
		{jlstz, "0R 2R", "-1,0 -1,1 0,-2 -1,-2"},
		{jlstz, "R0 R2", "1,0 1,-1 0,2 1,2"},
		{jlstz, "0L 2L", "1,0 1,1 0,-2 1,-2"},
		{jlstz, "L0 L2", "-1,0 -1,-1 0,2 -1,2"},
		{"I", "0R L2", "-2,0 1,0 -2,-1 1,2"},
		{"I", "R0 2L", "2,0 -1,0 2,1 -1,-2"},
		{"I", "R2 0L", "-1,0 2,0 -1,2 2,-1"},
		{"I", "2R L0", "1,0 -2,0 1,-2 -2,1"},
	} {
		for _, name := range row[0] {
			for _, turn := range strings.Fields(row[1]) {
				from, to := strings.IndexByte("0R2L", turn[0]), strings.IndexByte("0R2L", turn[1])
				p := piece{kind(strings.IndexRune("IJLOSTZ", name)), from, 3, 8}
				w := newWell(10, 20)
				w.rows = [maxRows]uint32(slices.Repeat([]uint32{fullRow}, maxRows))
				if _, ok := w.turned(p, (to-from+4)%4); ok {
					t.Fatalf("%c turns in a solid well", name)
				}
				for _, try := range strings.Fields("0,0 " + row[2]) {
					var dx, dy int
					if _, err := fmt.Sscanf(try, "%d,%d", &dx, &dy); err != nil {
						t.Fatal(err)
					}
					want, open := piece{p.kind, to, p.x + dx, p.y + dy}, w
					for _, c := range want.form().cells {
						open.rows[want.y+c.y] &^= 1 << (want.x + c.x + wallBits)
					}
					if got, ok := open.turned(p, (to-from+4)%4); !ok || got != want {
						t.Errorf("%c %s does not try %s", name, turn, try)
					}
				}
			}
		}
	}
}

func TestTheFourthTryOfI(t *testing.T) {
	r := stacked(pieceI,
		"...#......",
		"..........",
		".....##...",
		"..........",
		"..........")
	r.piece = piece{pieceI, 0, 3, 1}
	if got, _ := r.well.turned(r.piece, clockwise); got != (piece{pieceI, 1, 1, 0}) {
		t.Errorf("it turns to %+v, want two left and one down", got)
	}
}

func TestTheSquareNeverMoves(t *testing.T) {
	r := stacked(pieceO)
	before := r.View().Grid.Cells
	for range 3 {
		if r.press(turnRight); !slices.Equal(r.View().Grid.Cells, before) {
			t.Fatal("the square moved")
		}
	}
}

func TestClearingRows(t *testing.T) {
	const full, partial = "#########.", "#.#######."
	for _, c := range []struct {
		rows    []string
		cleared int
		score   uint64
	}{
		{[]string{partial, partial, partial, full}, 1, 100},
		{[]string{partial, full, partial, full}, 2, 300},
		{[]string{partial, full, full, full}, 3, 500},
		{[]string{full, full, full, full}, 4, 800},
	} {
		r := stacked(pieceI, c.rows...)
		r.cleared = 19
		r.moveTo(piece{pieceI, 1, 7, 5})
		r.press(softDrop, hardDrop)
		if want := 2*c.score + 1 + 2*4; r.cleared != 19+c.cleared || r.score != want || r.level() != 3 {
			t.Errorf("%v: %d rows clear for %d, want %d for %d", c.rows, r.cleared-19, r.score, c.cleared, want)
		}
		for y := range 5 {
			if r.well.filled(0, y) != (y < 4-c.cleared) || r.well.filled(1, y) {
				t.Errorf("%v: row %d is wrong afterwards", c.rows, y)
			}
		}
	}
}

func TestGravityAndLockDelay(t *testing.T) {
	r := stacked(pieceT)
	// 18 rows at 1092/65536 of a row a tick take 1081 ticks.
	if got := r.untilLock(idle); got != 1081+lockDelay {
		t.Errorf("an untouched piece locks on tick %d", got)
	}
	landed := func() *run {
		r := stacked(pieceT)
		r.moveTo(r.well.dropped(r.piece).moved(0, 1))
		r.press(softDrop)
		return r
	}
	if got := landed().untilLock(idle); got != lockDelay {
		t.Errorf("it locks %d ticks after landing", got)
	}
	shuffle := func(tick int) []game.Input {
		if tick%10 != 0 {
			return nil
		}
		return []game.Input{game.Input(tick / 10 % 2)}
	}
	if got := landed().untilLock(shuffle); got != 10*maxRestarts+lockDelay {
		t.Errorf("moved every ten ticks, it locks after %d", got)
	}
}

func TestANewLowestRowGivesNewRestarts(t *testing.T) {
	r := stacked(pieceO, "#####.....")
	r.moveTo(r.well.dropped(r.piece).moved(0, 1))
	r.press(softDrop)
	r.press(slices.Repeat([]game.Input{moveLeft, moveRight}, 8)...)
	if r.restarts != maxRestarts {
		t.Fatalf("%d restarts are used", r.restarts)
	}
	r.press(moveRight, softDrop)
	if r.restarts != 0 || r.untilLock(idle) != lockDelay {
		t.Error("the wait did not start again")
	}
}

func TestEndings(t *testing.T) {
	r := stacked(pieceO, slices.Repeat([]string{"#########."}, 20)...)
	if r.Over() {
		t.Fatal("a piece that can appear ended the run")
	}
	if r.press(moveLeft, moveLeft, moveLeft, moveLeft, hardDrop); !r.Over() {
		t.Error("a piece locked wholly above the well, and the run goes on")
	}
	if !stacked(pieceO, slices.Repeat([]string{"....#....."}, 21)...).Over() {
		t.Error("a piece cannot appear, and the run goes on")
	}
}

func TestBagsAndHold(t *testing.T) {
	r := start(game.Seed{3}, 10, 20)
	first, second := r.piece.kind, r.next
	if r.press(hold, hold); r.held != first || r.piece.kind != second {
		t.Error("hold must work once for each piece")
	}
	if r.press(hardDrop, hold); r.piece.kind != first {
		t.Error("the held piece did not come back")
	}
	r = start(game.Seed{3}, 10, 20)
	dealt := []kind{r.piece.kind}
	for range 69 {
		dealt = append(dealt, r.deal())
	}
	for bag := range slices.Chunk(dealt, 7) {
		if got := slices.Sorted(slices.Values(bag)); !slices.Equal(got, []kind{0, 1, 2, 3, 4, 5, 6}) {
			t.Errorf("a bag holds %v", bag)
		}
	}
}

func TestViewShowsTheLandingPlaceAndSpeed(t *testing.T) {
	v := stacked(pieceO).View()
	if top, floor := v.Grid.Cells[4], v.Grid.Cells[19*10+4]; top != pieceO.tile() || floor != ghostTile {
		t.Errorf("the top shows tile %d and the floor %d", top, floor)
	}
	if speed := v.Panels[len(v.Panels)-1].Text; speed != "1000 ms/row" {
		t.Errorf("the speed is %s", speed)
	}
}

// anHour is the bot's play: over two pieces and about 13 inputs a second.
func anHour(tb testing.TB) (*game.RunMode, game.Log) {
	m := &Game().Runs[0]
	played, bot := m.Record(game.Seed{}), m.Bot()
	for range 3600 * ticksPerSecond {
		if err := played.Step(bot(played.Run())); err != nil {
			tb.Fatal(err)
		}
	}
	return m, played.Log()
}

func TestATickAllocatesNothing(t *testing.T) {
	m, log := anHour(t)
	replay := func(log game.Log) float64 {
		return testing.AllocsPerRun(1, func() {
			if _, err := m.Replay(game.Seed{}, log); err != nil {
				t.Fatal(err)
			}
		})
	}
	if hour, none := replay(log), replay(game.Log{}); hour > none {
		t.Errorf("an hour allocates %v times, and no tick at all %v", hour, none)
	}
}

func TestTheLongestLogIsWithinMaxWork(t *testing.T) {
	for _, m := range Game().Runs {
		if work := m.Work(game.Log{Ticks: m.MaxTicks, Inputs: make([]game.TimedInput, game.MaxLogBytes)}); work > game.MaxWork {
			t.Errorf("%s: %d", m.Name, work)
		}
	}
}

func BenchmarkReplayAnHour(b *testing.B) {
	m, log := anHour(b)
	data := m.Encode(log)
	for b.Loop() {
		log, err := m.Decode(data)
		if err == nil {
			_, err = m.Replay(game.Seed{}, log)
		}
		if err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(len(log.Inputs)), "inputs")
}

// BenchmarkVerify200Signatures is what BenchmarkReplayAnHour must stay under.
func BenchmarkVerify200Signatures(b *testing.B) {
	key, message := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)), make([]byte, 200)
	public, signature := key.Public().(ed25519.PublicKey), ed25519.Sign(key, message)
	for b.Loop() {
		for range 200 {
			if !ed25519.Verify(public, message, signature) {
				b.Fatal("a good signature failed")
			}
		}
	}
}

// BenchmarkHardDrop is the costliest input, which InputWork must cover.
func BenchmarkHardDrop(b *testing.B) {
	r := start(game.Seed{}, 10, 20)
	empty := r.well.rows
	for b.Loop() {
		r.apply(hardDrop)
		r.well.rows = empty
	}
}
