package term

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/arcade/arcade/cmd/internal/draw"
	"github.com/arcade/arcade/x/game"
)

// Sizes in columns and rows.
const (
	// The page is centred in a larger terminal.
	pageWidth, pageHeight = 80, 24
	leastWidth            = 40
	leastHeight           = 10
	// What stands beside a grid takes from leastSide to panelWidth, or sideWidth beside a board.
	leastSide, panelWidth, sideWidth = 12, 20, 32
	bannerWidth                      = 44
)

// layout is a scene as it is drawn.
type layout struct {
	text             string
	targets, buttons targets
	// cramped is set if the terminal is too small for it.
	cramped bool
}

// page is the part of a scene between its title and its keys.
type page struct {
	lines            []string
	targets, buttons targets
	// width is what it needs.
	width int
	// keysShown is set if it lists the keys itself.
	keysShown bool
}

func (l *look) place(s scene, b *base) layout {
	var p page
	switch {
	case s.view == nil:
		p = l.menuPage(s, b)
	case isBoard(s.view):
		p = l.boardPage(s, b)
	default:
		p = l.fieldPage(s, b)
	}
	needWidth, needHeight := max(p.width, leastWidth), max(len(p.lines)+2, leastHeight)
	if needWidth > l.width || needHeight > l.height {
		message := fmt.Sprintf("The terminal is too small: %d×%d, and this needs %d×%d. Enlarge it to go on, or press Esc.",
			l.width, l.height, needWidth, needHeight)
		return layout{text: strings.Join(wrap(message, l.width), "\n"), cramped: true}
	}
	width, height := min(l.width, max(pageWidth, needWidth)), min(l.height, max(pageHeight, needHeight))
	left, top := (l.width-width)/2, (l.height-height)/2
	lines := make([]string, top+height)
	corner := clean(s.corner) + " "
	if ansi.StringWidth(s.title+corner)+2 > width {
		corner = ""
	}
	lines[top] = fit(" "+accent.Render(clean(s.title)), width-ansi.StringWidth(corner)) + faint.Render(corner)
	start := top + 1
	if s.view != nil {
		start += (height - 2 - len(p.lines)) / 2
	}
	copy(lines[start:], p.lines)
	if !p.keysShown {
		lines[top+height-1] = keyLine(s.controls, width)
	}
	for i, line := range lines {
		lines[i] = strings.Repeat(" ", left) + ansi.Truncate(line, width, "")
	}
	p.targets.x, p.buttons.x = p.targets.x+left, p.buttons.x+left
	p.targets.y, p.buttons.y = p.targets.y+start, p.buttons.y+start
	return layout{text: strings.Join(lines, "\n"), targets: p.targets, buttons: p.buttons}
}

var keyGlyphs = strings.NewReplacer("left", "←", "right", "→", "up", "↑", "down", "↓")

// keyLine lists the keys, and drops the first ones if not all fit.
func keyLine(controls []control, width int) string {
	line := ""
	for _, do := range slices.Backward(controls) {
		longer := " " + bold.Render(keyGlyphs.Replace(do.key)) + " " + faint.Render(do.label) + " " + line
		if ansi.StringWidth(longer) > width+1 {
			break
		}
		line = longer
	}
	return line
}

// statusLine is the error or else the status, after what is being typed.
func statusLine(s scene, b *base) string {
	line := clean(s.status)
	if b.notice != "" {
		line = alarm.Render(clean(b.notice))
	} else if s.urgent {
		line = bold.Render(line)
	}
	if b.typed != "" && s.enter != nil || s.enter != nil && s.view == nil {
		line = accent.Render("> ") + bold.Render(b.typed) + normal.Reverse(true).Render(" ") + "  " + line
	}
	return line
}

// columns lines up the rows that have tabs.
func columns(rows []string) []string {
	if len(rows) == 0 {
		return nil
	}
	var text strings.Builder
	ref := tabwriter.NewWriter(&text, 0, 0, 3, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(ref, clean(row))
	}
	_ = ref.Flush()
	return strings.Split(strings.TrimSuffix(text.String(), "\n"), "\n")
}

// menuRows returns the heading, if there is one, and the choices.
func menuRows(s scene, typed bool) []string {
	var rows []string
	if s.heading != "" {
		rows = append(rows, s.heading)
	}
	for i, c := range s.choices {
		switch {
		case s.heading != "":
			rows = append(rows, c.label+"\t")
		case i < 9 || typed:
			rows = append(rows, fmt.Sprintf("%d. %s\t", i+1, c.label))
		default:
			rows = append(rows, "   "+c.label+"\t")
		}
	}
	return columns(rows)
}

func (l *look) menuPage(s scene, b *base) page {
	const margin = "   "
	width := min(l.width, pageWidth) - 2*len(margin)
	status := strings.Split(ansi.Wrap(statusLine(s, b), max(width, 1), ""), "\n")
	room := max(min(l.height, pageHeight)-4-len(status), 2)
	var lines []string
	for _, line := range s.logo {
		lines = append(lines, margin+accent.Render(line))
	}
	for _, paragraph := range columns(s.text) {
		for _, line := range wrap(paragraph, width) {
			lines = append(lines, margin+line)
		}
	}
	var p page
	if rows := menuRows(s, false); len(s.choices) > 0 {
		if len(lines) > 0 {
			lines = append(lines, "")
		}
		if len(lines)+min(len(rows), leastHeight) > room {
			lines = nil
		}
		if s.heading != "" {
			lines, rows = append(lines, margin+faint.Render(rows[0])), rows[1:]
		}
		shown := min(len(rows), room-len(lines))
		b.selected = min(b.selected, len(rows)-1)
		b.scrolled = min(max(b.scrolled, b.selected-shown+1), b.selected, len(rows)-shown)
		p.targets = targets{y: len(lines) + 1, width: width, height: 1, rows: shown, columns: 1, first: b.scrolled}
		for i, row := range rows[b.scrolled : b.scrolled+shown] {
			if b.scrolled+i == b.selected {
				lines = append(lines, accent.Render(" > "+row))
			} else {
				lines = append(lines, margin+row)
			}
		}
	} else if len(lines) > room {
		b.scrolled = min(max(b.scrolled, 0), len(lines)-room)
		lines = lines[b.scrolled : b.scrolled+room]
		status[0] = cmp.Or(status[0], faint.Render("↑ and ↓ show the rest."))
	}
	p.lines = slices.Concat([]string{""}, lines, []string{""})
	for _, line := range status {
		p.lines = append(p.lines, margin+line)
	}
	return p
}

func (s scene) allPanels() []game.Panel {
	if s.view == nil {
		return s.panels
	}
	panels := slices.Concat(s.view.Panels, s.panels)
	if s.score != "" && !slices.ContainsFunc(panels, func(p game.Panel) bool { return strings.EqualFold(p.Label, "score") }) {
		return slices.Insert(panels, 0, game.Panel{Label: "Score", Text: s.score})
	}
	return panels
}

// side draws the players and the panels.
func (l *look) side(s scene, width int) []string {
	var lines []string
	for _, p := range s.players {
		pointer, name, clock := "  ", normal, normal
		if p.toMove {
			pointer, name, clock = accent.Render("> "), bold, bold.Reverse(true)
		}
		if p.lowOnTime {
			clock = clock.Foreground(lipgloss.Red)
		}
		time := ""
		if p.clock != "" {
			time = clock.Render(" " + p.clock + " ")
		}
		piece := l.ink(p.tile).Render(draw.Symbol(p.tile))
		if l.coloured && slices.ContainsFunc(s.players, func(other playerPanel) bool { return extreme(other.tile) }) {
			piece = bold.Background(wood).Foreground(lipgloss.Color(p.tile.Color)).Render(" " + draw.Symbol(p.tile) + " ")
		}
		lines = append(lines, fit(pointer+piece+" "+name.Render(clean(p.name)), width-ansi.StringWidth(time))+time)
	}
	if len(lines) > 0 {
		lines = append(lines, "")
	}
	const labelWidth = 8
	for _, p := range s.allPanels() {
		label, text := faint.Render(p.Label), bold.Render(clean(p.Text))
		switch {
		case p.Grid != nil:
			bare := game.View{Tiles: slices.Concat([]game.Tile{{}}, s.view.Tiles[min(1, len(s.view.Tiles)):])}
			lines = append(append(append(lines, label), l.cells(*p.Grid, &bare)...), "")
		case p.Label == "" && width < panelWidth:
			lines = append(lines[:max(len(lines)-1, 0)], clean(p.Text), "")
		case p.Label == "":
			lines = append(lines, fit("", labelWidth)+clean(p.Text))
		case width < panelWidth:
			lines = append(lines, label, text, "")
		default:
			lines = append(lines, fit(label+" ", max(labelWidth, len(p.Label)+1))+text)
		}
	}
	for i, line := range lines {
		lines[i] = fit(line, width)
	}
	return lines
}

func bannerLines(banner []string, width int) []string {
	var lines []string
	for i, paragraph := range banner {
		for _, line := range wrap(paragraph, width) {
			if i == 0 {
				line = accent.Render(line)
			}
			lines = append(lines, line)
		}
	}
	return lines
}

func (l *look) boardPage(s scene, b *base) page {
	cursor, o := noCell, b.offered(s)
	if s.enter != nil && b.focused(o) == noCell {
		cursor = b.cursorOn(s.view)
	}
	width := min(l.width, pageWidth)
	lines, t := l.board(s.view, cursor, o, width-sideWidth-3, min(l.height, pageHeight)-3)
	boardWidth := widest(lines) + 3
	room := min(max(width-boardWidth, leastSide), sideWidth)
	side := slices.Concat([]string{""}, l.side(s, room), []string{""})
	buttons, first := buttonLines(o, b.focused(o), room)
	onButtons := targets{y: len(side), width: room, height: 1, rows: min(len(o.buttons), shownButtons), columns: 1, first: first}
	if buttons != nil {
		side = append(append(side, buttons...), "")
	}
	if s.view.Prompt != "" && (o.onBoard || o.buttons != nil) && len(s.banner) == 0 {
		side = append(side, wrap(s.view.Prompt, room)...)
	}
	side = append(side, bannerLines(s.banner, room)...)
	// The page keeps its height whatever the side holds, so that the board never jumps.
	height := max(len(lines), min(l.height, pageHeight)-3)
	above := (height - len(lines)) / 2
	aboveSide := min(above, max(height-len(side), 0))
	lines = beside(slices.Concat(make([]string, above), lines), boardWidth, slices.Concat(make([]string, aboveSide), side))
	lines = append(lines, make([]string, height)...)[:height]
	indent := max(width-boardWidth-room, 0) / 2
	t.x, t.y = t.x+indent, t.y+above
	onButtons.x, onButtons.y = indent+boardWidth, onButtons.y+aboveSide
	return page{lines: append(indented(lines, indent), " "+statusLine(s, b)), targets: t, buttons: onButtons, width: boardWidth + leastSide}
}

func (l *look) fieldPage(s scene, b *base) page {
	width := min(l.width, pageWidth)
	lines := l.field(s.view, width-1-leastSide, min(l.height, pageHeight)-2)
	fieldWidth := widest(lines)
	room := min(max(width-fieldWidth-1, leastSide), panelWidth)
	side := append([]string{""}, l.side(s, room)...)
	p := page{width: fieldWidth + 1 + leastSide}
	used := fieldWidth + 1 + room
	if p.keysShown = width >= used+panelWidth; p.keysShown {
		keys := []string{""}
		for _, do := range s.controls {
			keys = append(keys, fit(bold.Render(keyGlyphs.Replace(do.key)), 6)+faint.Render(do.label))
		}
		side, used = beside(side, room+1, keys), used+panelWidth
	}
	p.lines = beside(lines, fieldWidth+1, side[:min(len(side), len(lines))])
	// The status lies on the lower wall: the tallest games leave no line for it.
	if status := statusLine(s, b); status != "" {
		lay(p.lines, len(lines)-1, 1, ansi.Truncate(" "+status+" ", used-1, "…"))
	}
	if len(s.banner) > 0 {
		text := bannerLines(s.banner, min(bannerWidth, max(fieldWidth-6, leastSide+6)))
		inner := widest(text) + 2
		box := []string{"╭" + strings.Repeat("─", inner) + "╮"}
		for _, line := range text {
			box = append(box, "│"+centre(line, inner)+"│")
		}
		box = append(box, "╰"+strings.Repeat("─", inner)+"╯")
		for i, line := range box[:min(len(box), len(lines))] {
			lay(p.lines, max(len(lines)-len(box), 0)/2+i, max(fieldWidth-inner-2, 0)/2, line)
		}
	}
	p.lines = indented(p.lines, max(width-used, 0)/2)
	return p
}

// lay writes text over a part of a line.
func lay(lines []string, y, x int, text string) {
	lines[y] = fit(ansi.Truncate(lines[y], x, ""), x) + text + ansi.TruncateLeft(lines[y], x+ansi.StringWidth(text), "")
}

func indented(lines []string, by int) []string {
	for i, line := range lines {
		lines[i] = strings.Repeat(" ", by) + line
	}
	return lines
}
