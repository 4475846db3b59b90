package tetromino

type kind uint8

const (
	pieceI kind = iota
	pieceJ
	pieceL
	pieceO
	pieceS
	pieceT
	pieceZ
	kinds
	noPiece = kinds
)

// offset is a place or a move, with x to the right and y up.
type offset struct{ x, y int }

// A piece turns inside a square box. flatCells holds its cells in state 0, from
// the box's bottom left.
var (
	boxSize   = [kinds]int{4, 3, 3, 2, 3, 3, 3}
	flatCells = [kinds][4]offset{
		pieceI: {{0, 2}, {1, 2}, {2, 2}, {3, 2}},
		pieceJ: {{0, 1}, {1, 1}, {2, 1}, {0, 2}},
		pieceL: {{0, 1}, {1, 1}, {2, 1}, {2, 2}},
		pieceO: {{0, 0}, {1, 0}, {0, 1}, {1, 1}},
		pieceS: {{0, 1}, {1, 1}, {1, 2}, {2, 2}},
		pieceT: {{0, 1}, {1, 1}, {2, 1}, {1, 2}},
		pieceZ: {{1, 1}, {2, 1}, {0, 2}, {1, 2}},
	}
)

// form is a piece in one state.
type form struct {
	cells [4]offset
	// rows has bit x of row y set for each cell. Only bottom to top have any.
	rows        [4]uint32
	bottom, top int
}

var forms = func() (forms [kinds][4]form) {
	for k, cells := range flatCells {
		for state := range forms[k] {
			f := form{cells: cells, bottom: boxSize[k]}
			for i, c := range f.cells {
				f.rows[c.y] |= 1 << c.x
				f.bottom, f.top = min(f.bottom, c.y), max(f.top, c.y)
				cells[i] = offset{c.y, boxSize[k] - 1 - c.x}
			}
			forms[k][state] = f
		}
	}
	return forms
}()

// The states 0, R, 2 and L are 0 to 3, and a turn adds to them.
const (
	clockwise     = 1
	anticlockwise = 3
)

// The offsets that a clockwise turn from each state tries. The turn back tries
// their opposites.
var (
	kicks = [4][5]offset{
		{{0, 0}, {-1, 0}, {-1, 1}, {0, -2}, {-1, -2}},
		{{0, 0}, {1, 0}, {1, -1}, {0, 2}, {1, 2}},
		{{0, 0}, {1, 0}, {1, 1}, {0, -2}, {1, -2}},
		{{0, 0}, {-1, 0}, {-1, -1}, {0, 2}, {-1, 2}},
	}
	kicksOfI = [4][5]offset{
		{{0, 0}, {-2, 0}, {1, 0}, {-2, -1}, {1, 2}},
		{{0, 0}, {-1, 0}, {2, 0}, {-1, 2}, {2, -1}},
		{{0, 0}, {2, 0}, {-1, 0}, {2, 1}, {-1, -2}},
		{{0, 0}, {1, 0}, {-2, 0}, {1, -2}, {-2, 1}},
	}
)

// piece is placed by the bottom left of its box.
type piece struct {
	kind        kind
	state, x, y int
}

func (p piece) form() *form { return &forms[p.kind][p.state] }

func (p piece) bottom() int { return p.y + p.form().bottom }

func (p piece) moved(dx, dy int) piece { return piece{p.kind, p.state, p.x + dx, p.y + dy} }
