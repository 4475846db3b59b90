package draw

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
)

// Table lines up rows whose cells have tabs between.
func Table(rows ...string) string {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	_, _ = io.WriteString(columns, strings.Join(rows, "\n")+"\n")
	_ = columns.Flush()
	var trimmed strings.Builder
	for line := range strings.Lines(text.String()) {
		trimmed.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	return trimmed.String()
}

// YesNo writes a truth value for a table.
func YesNo(yes bool) string {
	if yes {
		return "yes"
	}
	return "no"
}

// TimeLayout is how a date and time are shown.
const TimeLayout = "2006-01-02 15:04"

// NextPage tells how to get the page that starts at a key, or is empty if there is no key.
func NextPage(flag string, key string) string {
	if key == "" {
		return ""
	}
	return fmt.Sprintf("There are more: add --%s %s.", flag, key)
}
