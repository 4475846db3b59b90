package tetromino

const (
	hiddenRows = 4
	maxWidth   = 16
	maxRows    = 20 + hiddenRows
	// wallBits is the wall left of column 0, thick enough for any box and kick.
	wallBits = 6
	fullRow  = ^uint32(0)
)

// well is the locked cells. Row 0 is the floor's, and nothing fits above the hidden rows.
type well struct {
	width, height int
	// rows has a bit set for each locked cell and all through the walls.
	rows  [maxRows]uint32
	walls uint32
	kinds [maxRows][maxWidth]kind
}

func newWell(width, height int) well {
	w := well{width: width, height: height, walls: ^((1<<width - 1) << wallBits)}
	for y := range w.rows {
		w.rows[y] = w.walls
	}
	return w
}

func (w *well) filled(x, y int) bool { return w.rows[y]>>(x+wallBits)&1 != 0 }

func (w *well) fits(p piece) bool {
	f := p.form()
	if p.y+f.bottom < 0 || p.y+f.top >= w.height+hiddenRows {
		return false
	}
	for y := f.bottom; y <= f.top; y++ {
		if w.rows[p.y+y]&(f.rows[y]<<(p.x+wallBits)) != 0 {
			return false
		}
	}
	return true
}

func (w *well) shifted(p piece, dx int) (piece, bool) {
	p.x += dx
	return p, w.fits(p)
}

func (w *well) turned(p piece, turn int) (piece, bool) {
	table := &kicks
	if p.kind == pieceI {
		table = &kicksOfI
	}
	from, sign := p.state, 1
	p.state = (p.state + turn) % 4
	if turn == anticlockwise {
		from, sign = p.state, -1
	}
	for _, kick := range table[from] {
		if kicked := p.moved(sign*kick.x, sign*kick.y); w.fits(kicked) {
			return kicked, true
		}
	}
	return p, false
}

func (w *well) dropped(p piece) piece {
	// The empty rows above the stack need no test.
	stack := maxRows
	for stack > 0 && w.rows[stack-1] == w.walls {
		stack--
	}
	p.y -= max(0, p.bottom()-stack)
	for w.fits(p.moved(0, -1)) {
		p.y--
	}
	return p
}

func (w *well) add(p piece) {
	for _, c := range p.form().cells {
		w.rows[p.y+c.y] |= 1 << (p.x + c.x + wallBits)
		w.kinds[p.y+c.y][p.x+c.x] = p.kind
	}
}

// clear removes the full rows, and returns how many there were.
func (w *well) clear() (cleared int) {
	for y := range w.rows {
		if w.rows[y] == fullRow {
			cleared++
		} else if cleared > 0 {
			w.rows[y-cleared], w.kinds[y-cleared] = w.rows[y], w.kinds[y]
		}
	}
	for y := maxRows - cleared; y < maxRows; y++ {
		w.rows[y] = w.walls
	}
	return cleared
}
