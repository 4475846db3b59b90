package play

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	"github.com/arcade/arcade/cmd/internal/play"
	"github.com/arcade/arcade/cmd/internal/record"
)

const csvFormat = "csv"

// fetchedAtOnce is how many games are asked for side by side, and so held in memory.
const fetchedAtOnce = 8

// tournamentExport writes one reading of a tournament, so that its games are those that its standings rest on.
type tournamentExport struct {
	env  *command.Env
	node *client.Client
	row.Tournament
}

func (e tournamentExport) export(format, out string) error {
	env := e.env
	format, err := e.chooseFormat(format, out)
	if err != nil {
		return err
	}
	if !e.Final {
		env.Warn("Note: tournament %d is not over, so this is how it stands now.", e.ID)
	}
	switch {
	case out != "" && out != "-":
		if err := streamOut(out, func(to io.Writer) error { return e.write(to, format, "\n") }); err != nil {
			return err
		}
		return env.Print(map[string]any{"id": e.ID, "file": out}, "Wrote %s.", out)
	case env.Flags.JSON && format == "json":
		return e.write(env.Stdout, format, "")
	case env.Flags.JSON:
		var text strings.Builder
		if err := e.write(&text, format, ""); err != nil {
			return err
		}
		return env.PrintJSON(map[string]any{"id": e.ID, "format": format, "text": text.String()})
	}
	return e.write(env.Stdout, format, "\n")
}

// chooseFormat goes by the flag, else by the file's name, and refuses a format that holds only one game.
func (e tournamentExport) chooseFormat(format, out string) (string, error) {
	g, err := e.env.Games.Version(e.Game, e.Rules)
	known := []string{csvFormat, "json"}
	for _, f := range g.Formats {
		if f.WriteHeaded != nil {
			known = append(known, f.Name)
		}
	}
	if extension := arg.Word(strings.TrimPrefix(filepath.Ext(out), ".")); format == "" && slices.Contains(formatNames(e.env), extension) {
		format = extension
	}
	if format = cmp.Or(format, "json"); format == csvFormat {
		return format, nil
	}
	if err == nil && !slices.Contains(known, format) {
		err = fmt.Errorf("a tournament of %s is written as %s or %s, and not as %s", e.Game, strings.Join(known, ", "), certificateFormat, format)
	}
	return format, err
}

// streamOut writes a file that a user named. What was there stays until the new one is whole.
func streamOut(path string, write func(io.Writer) error) error {
	if err := checkNoKey(path); err != nil {
		return err
	}
	if old, err := os.Stat(path); err == nil && !old.Mode().IsRegular() {
		return fmt.Errorf("%s is not an ordinary file: name one, or leave out --out to write to standard output", path)
	}
	partial := fmt.Sprintf("%s.%d.part", path, os.Getpid())
	file, err := os.Create(partial)
	if err != nil {
		return err
	}
	defer os.Remove(partial)
	if err := errors.Join(write(file), file.Close()); err != nil {
		return err
	}
	return os.Rename(partial, path)
}

// write puts lineBreak between the parts of a JSON file.
func (e tournamentExport) write(file io.Writer, format, lineBreak string) error {
	if format == csvFormat {
		_, err := file.Write(record.StandingsCSV(e.Tournament))
		return err
	}
	var results []row.TournamentResult
	for result, err := range play.Results(e.env.Ctx, e.node, e.Tournament, 0) {
		if err != nil {
			return err
		}
		results = append(results, result)
	}
	// The first error of a write stays with the writer, and Flush reports it.
	to := bufio.NewWriter(file)
	if format == "json" {
		return cmp.Or(e.writeJSON(to, results, lineBreak), to.Flush())
	}
	return cmp.Or(e.writeGames(to, results, format), to.Flush())
}

func (e tournamentExport) writeGames(to io.Writer, results []row.TournamentResult, format string) error {
	note, written := strings.Join(record.InterventionLines(e.Tournament, true), "\n"), 0
	for r, err := range e.games(results) {
		var data []byte
		if written++; written == 1 {
			r.Note = note
		}
		if err == nil {
			data, err = r.Write(e.env.Games, format)
		}
		if err == nil {
			_, err = to.Write(data)
		}
		if err != nil {
			return err
		}
	}
	if written == 0 {
		return fmt.Errorf("tournament %d has no finished game", e.ID)
	}
	return nil
}

func (e tournamentExport) writeJSON(to io.Writer, results []row.TournamentResult, lineBreak string) (err error) {
	put := func(before string, value any) {
		data, failure := json.Marshal(value)
		err = cmp.Or(err, failure)
		fmt.Fprintf(to, "%s%s%s", before, lineBreak, data)
	}
	put(fmt.Sprintf(`{"format":%d,"tournament":`, record.ListVersion), e.Tournament)
	fmt.Fprint(to, `,`, lineBreak, `"games":[`)
	separator := ""
	for r, failure := range e.games(results) {
		if failure != nil {
			return failure
		}
		put(separator, r)
		separator = ","
	}
	fmt.Fprint(to, lineBreak, `],"results":[`)
	for i, result := range results {
		put(","[:min(i, 1)], result)
	}
	fmt.Fprint(to, lineBreak, "]}\n")
	return err
}

// games yields the matches or runs of the results in their order, each once it has replayed. An aborted match was played again, and is left out.
func (e tournamentExport) games(results []row.TournamentResult) iter.Seq2[record.Record, error] {
	counted := slices.DeleteFunc(slices.Clone(results), func(r row.TournamentResult) bool {
		return r.ID == 0 || r.Kind == "aborted" || r.Kind == "unclaimed"
	})
	return func(yield func(record.Record, error) bool) {
		for batch := range slices.Chunk(counted, fetchedAtOnce) {
			records, failures := make([]record.Record, len(batch)), make([]error, len(batch))
			var fetching sync.WaitGroup
			for i, result := range batch {
				fetching.Go(func() { records[i], failures[i] = e.fetch(result.ID) })
			}
			fetching.Wait()
			for i := range batch {
				if !yield(records[i], failures[i]) {
					return
				}
			}
		}
	}
}

func (e tournamentExport) fetch(id uint64) (record.Record, error) {
	r, err := fetchRecord(e.env, e.node, id)
	if err == nil {
		r.Event = e.Name
		_, err = r.Check(e.env.Games)
	}
	if err != nil {
		return r, fmt.Errorf("game %d: %w", id, err)
	}
	return r, nil
}
