package game

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

var (
	namePattern  = regexp.MustCompile(`^[a-z0-9]{1,32}$`)
	aliasPattern = regexp.MustCompile(`^[a-z0-9._-]{1,32}$`)
	keyPattern   = regexp.MustCompile(`^(left|right|up|down|enter|[^\x00-\x20\x7f])$`)
	colorPattern = regexp.MustCompile(`^(#[0-9a-fA-F]{6})?$`)
)

// Validate reports the first fault in how the games are described. It plays no
// move: package gametest does that.
func (s Set) Validate() error {
	for i, g := range s {
		if err := g.validate(); err != nil {
			return fmt.Errorf("game %q: %w", g.Name, err)
		}
		for _, other := range s[:i] {
			if other.Name == g.Name {
				if other.Rules == g.Rules {
					return fmt.Errorf("game %q: version %d of its rules is listed twice", g.Name, g.Rules)
				}
				continue
			}
			for _, word := range append([]string{g.Name}, g.Aliases...) {
				if word == other.Name || slices.Contains(other.Aliases, word) {
					return fmt.Errorf("%q names both %s and %s", word, other.Name, g.Name)
				}
			}
		}
	}
	return nil
}

// names is the names of one kind that a game has used.
type names []string

func (n *names) add(name string) error {
	if !namePattern.MatchString(name) {
		return errors.New("a name is 1 to 32 of a-z and 0-9")
	}
	if slices.Contains(*n, name) {
		return errors.New("the name is used twice")
	}
	*n = append(*n, name)
	return nil
}

func (g Game) validate() error {
	if err := new(names).add(g.Name); err != nil {
		return err
	}
	for _, alias := range g.Aliases {
		if !aliasPattern.MatchString(alias) {
			return fmt.Errorf("alias %q: an alias is 1 to 32 of a-z, 0-9, '.', '_' and '-'", alias)
		}
	}
	if g.Rules == 0 {
		return errors.New("set Rules, which counts from 1")
	}
	if len(g.Boards)+len(g.Runs) == 0 {
		return errors.New("it has no mode: set Boards or Runs")
	}
	var boards, runs, formats names
	for _, m := range g.Boards {
		if err := errors.Join(boards.add(m.Name), m.validate()); err != nil {
			return fmt.Errorf("two-player mode %q: %w", m.Name, err)
		}
	}
	for _, m := range g.Runs {
		if err := errors.Join(runs.add(m.Name), m.validate()); err != nil {
			return fmt.Errorf("one-player mode %q: %w", m.Name, err)
		}
	}
	for _, f := range g.Formats {
		if err := formats.add(f.Name); err != nil {
			return fmt.Errorf("format %q: %w", f.Name, err)
		}
		if f.Detect == nil || f.Read == nil {
			return fmt.Errorf("format %q: set Detect and Read", f.Name)
		}
		if f.WriteHeaded != nil && (f.Length == nil || f.Write == nil) {
			return fmt.Errorf("format %q: with WriteHeaded, set Length and Write too", f.Name)
		}
	}
	return nil
}

func (m *BoardMode) validate() error {
	switch {
	case min(m.Rows, m.Columns) < 1 || max(m.Rows, m.Columns) > MaxBoardSide:
		return fmt.Errorf("a board has 1 to %d rows and columns, not %d and %d", MaxBoardSide, m.Rows, m.Columns)
	case m.Play == nil:
		return errors.New("set Play")
	case m.Pieces != nil && len(m.Pieces) < 2:
		return errors.New("set Pieces for both sides, or for neither")
	case m.StateBytes < 0 || m.StateBytes > MaxStateBytes:
		return fmt.Errorf("set StateBytes to at most %d", MaxStateBytes)
	case m.Work > MaxMoveWork:
		return fmt.Errorf("the Work of a move is at most %d", MaxMoveWork)
	}
	return validateTiles(m.Tiles())
}

func (m *RunMode) validate() error {
	switch {
	case m.Start == nil:
		return errors.New("set Start")
	case m.Tick < 0:
		return errors.New("a Tick cannot be negative")
	case m.MaxTicks == 0:
		return errors.New("set MaxTicks")
	case m.Inputs < 1 || m.Inputs > math.MaxUint16:
		return fmt.Errorf("set Inputs to between 1 and %d", math.MaxUint16)
	case m.InputWork == 0 || m.TickWork == 0 && m.Tick != 0:
		return errors.New("set InputWork, and in a game in real time TickWork too")
	case m.InputWork > MaxWork || m.TickWork > MaxWork/uint64(m.MaxTicks):
		return fmt.Errorf("a run of MaxTicks ticks would pass MaxWork, which is %d", MaxWork)
	}
	var bound []string
	for _, key := range m.Keys {
		if key.Label == "" || len(key.Names) == 0 || int(key.Input) >= m.Inputs {
			return fmt.Errorf("key %q needs a label, a name and an input below %d", key.Label, m.Inputs)
		}
		for _, name := range key.Names {
			if !keyPattern.MatchString(name) || slices.Contains(bound, name) {
				return fmt.Errorf("key %q is bound twice, or is not an arrow, enter or one character", name)
			}
			bound = append(bound, name)
		}
	}
	if m.Board != nil {
		return m.Board.validate()
	}
	return nil
}

func validateTiles(tiles []Tile) error {
	for i, tile := range tiles {
		plain := cmp.Or(tile.Glyph, tile.Text)
		switch {
		case tile.Name == "":
			return fmt.Errorf("tile %d has no name", i)
		case !printsIn(tile.Text, MaxTileText):
			return fmt.Errorf("tile %q needs a text of at most %d characters", tile.Name, MaxTileText)
		case plain == "" || !printsIn(tile.Glyph, 2):
			return fmt.Errorf("tile %q needs a glyph of one or two characters", tile.Name)
		case slices.ContainsFunc(tiles[:i], func(t Tile) bool { return cmp.Or(t.Glyph, t.Text) == plain }):
			return fmt.Errorf("tile %q has the glyph of another, so only colour tells them apart", tile.Name)
		case !slices.Contains([]Shape{Blank, Square, Outline, Disc, Ring, Cross}, tile.Shape):
			return fmt.Errorf("tile %q has the unknown shape %q", tile.Name, tile.Shape)
		case !colorPattern.MatchString(tile.Color):
			return fmt.Errorf("tile %q has the colour %q, which is not #rrggbb", tile.Name, tile.Color)
		}
	}
	return nil
}

func printsIn(text string, most int) bool {
	return utf8.RuneCountInString(text) <= most && !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' })
}

// Validate reports why a screen could not draw the view.
func (v View) Validate() error {
	grids := []*Grid{&v.Grid}
	for _, panel := range v.Panels {
		if panel.Grid != nil {
			grids = append(grids, panel.Grid)
		}
	}
	for _, grid := range grids {
		if grid.Rows < 1 || grid.Columns < 1 || len(grid.Cells) != grid.Rows*grid.Columns {
			return fmt.Errorf("a grid of %d rows and %d columns has %d cells", grid.Rows, grid.Columns, len(grid.Cells))
		}
		if slices.Min(grid.Cells) < 0 || slices.Max(grid.Cells) >= len(v.Tiles) {
			return fmt.Errorf("a cell names none of the %d tiles", len(v.Tiles))
		}
	}
	if v.Moves != nil && len(v.Moves) != len(v.Grid.Cells) {
		return fmt.Errorf("there are %d moves for %d cells", len(v.Moves), len(v.Grid.Cells))
	}
	if slices.ContainsFunc(v.Pieces, func(piece int) bool { return piece < 1 || piece >= len(v.Tiles) }) {
		return fmt.Errorf("the players' pieces %v are not among the %d tiles", v.Pieces, len(v.Tiles))
	}
	marked := slices.Concat(v.Last, v.Line)
	for _, choice := range v.Choices {
		marked = append(marked, choice.Cells...)
	}
	for _, cell := range marked {
		if cell < 0 || cell >= len(v.Grid.Cells) {
			return fmt.Errorf("the marked cell %d is outside the grid", cell)
		}
	}
	return validateTiles(v.Tiles)
}
