package record

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/draw"
)

// formulaStart finds where a spreadsheet would begin a formula: at the start of a cell, or after a
// semicolon, at which it splits the line in countries that write a comma for the decimal point.
var formulaStart = regexp.MustCompile(`(^|;)([\s"]*[=+\-@＝＋－＠])`)

// StandingsCSV returns a tournament's standings as one plain table, under the names that they have in JSON.
// Every row repeats the status and what the organiser did, so that no sorting or filter can hide them.
func StandingsCSV(t row.Tournament) []byte {
	type column struct {
		name  string
		value func(row.Place) any
	}
	columns := []column{{"rank", func(p row.Place) any { return p.Rank }}, {"player", func(p row.Place) any { return p.Player }}}
	if t.Contest != nil {
		columns = append(columns,
			column{"score", func(p row.Place) any { return p.Score }},
			column{"attempts", func(p row.Place) any { return p.Attempts }},
			column{"runs", func(p row.Place) any { return strings.Trim(fmt.Sprint(p.Runs), "[]") }})
	} else {
		columns = append(columns,
			column{"points", func(p row.Place) any { return draw.Points(p.Points) }},
			column{"buchholz", func(p row.Place) any { return draw.Points(p.Buchholz) }},
			column{"sonneborn_berger", func(p row.Place) any { return draw.Points(p.SonnebornBerger) }},
			column{"wins", func(p row.Place) any { return p.Wins }},
			column{"draws", func(p row.Place) any { return p.Draws }},
			column{"losses", func(p row.Place) any { return p.Losses }},
			column{"byes", func(p row.Place) any { return p.Byes }})
	}
	reasons := map[string]string{}
	for _, i := range t.Interventions {
		reasons[i.Player] = i.Reason
	}
	// The reasons have a column of their own, and here they could overfill a cell.
	interventions := InterventionLines(t, false)
	columns = append(slices.DeleteFunc(columns, func(c column) bool { return t.Format != "swiss" && (c.name == "buchholz" || c.name == "byes") }),
		column{"withdrawn", func(p row.Place) any { return p.Withdrawn }},
		column{"reason", func(p row.Place) any { return reasons[p.Player] }},
		column{"status", func(row.Place) any { return t.Status }},
		column{"interventions", func(row.Place) any { return strings.Join(interventions, " | ") }})

	rows := make([][]string, 1+len(t.Standings))
	for _, c := range columns {
		rows[0] = append(rows[0], c.name)
		for i, place := range t.Standings {
			rows[i+1] = append(rows[i+1], formulaStart.ReplaceAllString(draw.Plain(fmt.Sprint(c.value(place))), "$1'$2"))
		}
	}
	var file bytes.Buffer
	table := csv.NewWriter(&file)
	table.UseCRLF = true
	_ = table.WriteAll(rows) // Memory does not fail.
	// Excel reads UTF-8 only after a byte order mark, and many scripts stumble on one. So it is there only where it matters.
	if bytes.ContainsFunc(file.Bytes(), func(r rune) bool { return r > unicode.MaxASCII }) {
		return append([]byte("\ufeff"), file.Bytes()...)
	}
	return file.Bytes()
}

// InterventionLines tells for a file what a tournament's organiser did, and when.
func InterventionLines(t row.Tournament, withReasons bool) (lines []string) {
	for _, i := range t.Interventions {
		if !withReasons {
			i.Reason = ""
		}
		lines = append(lines, i.At.UTC().Format(time.DateTime+" MST ")+draw.Intervention(t, i))
	}
	return lines
}
