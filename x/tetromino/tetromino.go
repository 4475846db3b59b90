// Package tetromino is the falling-block game.
package tetromino

import (
	"slices"
	"time"

	"github.com/arcade/arcade/x/game"
)

const (
	ticksPerSecond = 60
	lockDelay      = 30
	maxRestarts    = 15
	rowsPerLevel   = 10
	// wholeRow is one row in the units of gravity.
	wholeRow = 65536
)

var (
	gravity = [...]int{
		1092, 1377, 1768, 2311, 3075, 4169, 5759, 8107, 11634, 17026, 25416, 38709, 60169, 95483, 154742,
	}
	clearScore = [...]uint64{0, 100, 300, 500, 800}
)

// The inputs.
const (
	moveLeft game.Input = iota
	moveRight
	turnRight
	turnLeft
	softDrop
	hardDrop
	hold
	inputs
)

// Game returns the rules, for a chain's list of games.
func Game() game.Game {
	return game.Game{
		Name:    "tetromino",
		Aliases: []string{"tetris"},
		Title:   "Tetromino",
		Help: "Move and turn the falling pieces to fill whole rows, which then vanish. Four rows at once " +
			"score the most. Every ten rows raise the level, and with it the speed and the points. " +
			"The run ends when the stack reaches the top.",
		Rules: 1,
		Runs: []game.RunMode{
			mode("classic", "a well 16 wide and 19 high", 16, 19),
			mode("narrow", "a well 10 wide and 20 high", 10, 20),
		},
	}
}

func mode(name, summary string, width, height int) game.RunMode {
	return game.RunMode{
		Name: name, Summary: summary, Inputs: int(inputs),
		Tick:     time.Second / ticksPerSecond,
		MaxTicks: 2 * 60 * 60 * ticksPerSecond,
		Keys: []game.Key{
			{Names: []string{"left"}, Label: "left", Input: moveLeft},
			{Names: []string{"right"}, Label: "right", Input: moveRight},
			{Names: []string{"up", "x"}, Label: "turn", Input: turnRight},
			{Names: []string{"z"}, Label: "turn back", Input: turnLeft},
			{Names: []string{"down"}, Label: "down", Input: softDrop},
			{Names: []string{"enter", "v"}, Label: "drop", Input: hardDrop},
			{Names: []string{"c"}, Label: "hold", Input: hold},
		},
		TickWork:  100,
		InputWork: 500,
		Start:     func(seed game.Seed) game.Run { return start(seed, width, height) },
		Bot:       newBot,
	}
}

type run struct {
	well  well
	piece piece
	// resting says that the piece cannot go down. moveTo keeps it, to spare each tick the test.
	resting bool
	// fallen is the part of a row that gravity has gathered.
	fallen int
	// lowest is the lowest row that the piece has reached. Since then it has
	// landed or not, waited some ticks, and restarted the wait some times.
	lowest, waited, restarts int
	landed                   bool

	bag        [kinds]kind
	dealt      int
	next, held kind
	holdUsed   bool

	pieces, cleared int
	score           uint64
	over            bool
	chance          game.Rand
}

func start(seed game.Seed, width, height int) *run {
	r := &run{well: newWell(width, height), dealt: int(kinds), held: noPiece, chance: game.NewRand(seed)}
	r.deal()
	r.appear(r.deal())
	return r
}

// deal returns the next piece, and draws the one after it from the bag.
func (r *run) deal() kind {
	if r.dealt == len(r.bag) {
		r.bag, r.dealt = [kinds]kind{pieceI, pieceJ, pieceL, pieceO, pieceS, pieceT, pieceZ}, 0
		r.shuffle(r.bag[:])
	}
	k := r.next
	r.next = r.bag[r.dealt]
	r.dealt++
	return k
}

func (r *run) shuffle(pieces []kind) {
	for i := len(pieces) - 1; i > 0; i-- {
		j := r.chance.Below(i + 1)
		pieces[i], pieces[j] = pieces[j], pieces[i]
	}
}

// Reseed shuffles the rest of the bag again. Sorting it first leaves nothing of its old order.
func (r *run) Reseed(seed game.Seed) {
	r.chance = game.NewRand(seed)
	slices.Sort(r.bag[r.dealt:])
	r.shuffle(r.bag[r.dealt:])
}

// appear puts a piece just above the well, and lowers it into sight if it can.
func (r *run) appear(k kind) {
	r.piece = piece{kind: k, x: (r.well.width - boxSize[k]) / 2}
	r.piece.y = r.well.height - r.piece.form().bottom
	if !r.well.fits(r.piece) {
		r.over = true
		return
	}
	r.fallen, r.lowest = 0, maxRows
	r.moveTo(r.piece)
	for r.piece.y+r.piece.form().top >= r.well.height {
		if !r.descend() {
			break
		}
	}
}

func (r *run) moveTo(p piece) {
	r.piece, r.resting = p, !r.well.fits(p.moved(0, -1))
	if bottom := p.bottom(); bottom < r.lowest {
		r.lowest, r.landed, r.waited, r.restarts = bottom, false, 0, 0
	}
}

func (r *run) descend() bool {
	if r.resting {
		return false
	}
	r.moveTo(r.piece.moved(0, -1))
	return true
}

// steer makes a move or turn, if it is possible, and restarts the wait for the lock.
func (r *run) steer(p piece, possible bool) {
	if !possible {
		return
	}
	if r.landed && r.restarts < maxRestarts {
		r.waited = 0
		r.restarts++
	}
	r.moveTo(p)
}

func (r *run) apply(input game.Input) {
	switch input {
	case moveLeft:
		r.steer(r.well.shifted(r.piece, -1))
	case moveRight:
		r.steer(r.well.shifted(r.piece, 1))
	case turnRight:
		r.steer(r.well.turned(r.piece, clockwise))
	case turnLeft:
		r.steer(r.well.turned(r.piece, anticlockwise))
	case softDrop:
		if r.descend() {
			r.fallen = 0
			r.score++
		}
	case hardDrop:
		landed := r.well.dropped(r.piece)
		r.score += 2 * uint64(r.piece.y-landed.y)
		r.piece = landed
		r.lock()
	case hold:
		if r.holdUsed {
			return
		}
		k := r.held
		if k == noPiece {
			k = r.deal()
		}
		r.held, r.holdUsed = r.piece.kind, true
		r.appear(k)
	}
}

func (r *run) lock() {
	r.well.add(r.piece)
	r.pieces++
	if r.piece.bottom() >= r.well.height {
		r.over = true
		return
	}
	rows := r.well.clear()
	r.score += clearScore[rows] * uint64(r.level())
	r.cleared += rows
	r.holdUsed = false
	r.appear(r.deal())
}

func (r *run) level() int { return 1 + r.cleared/rowsPerLevel }

func (r *run) gravity() int { return gravity[min(r.level(), len(gravity))-1] }

func (r *run) Step(keys []game.Input) error {
	for _, input := range keys {
		if r.apply(input); r.over {
			return nil
		}
	}
	for r.fallen += r.gravity(); r.fallen >= wholeRow && !r.resting; r.fallen -= wholeRow {
		r.descend()
	}
	if r.resting {
		r.fallen, r.landed = 0, true
	}
	if r.resting && r.waited >= lockDelay {
		r.lock()
	} else if r.landed {
		r.waited++
	}
	return nil
}

func (r *run) Over() bool { return r.over }

func (r *run) Score() uint64 { return r.score }

func (r *run) Clone() game.Run {
	clone := *r
	return &clone
}
