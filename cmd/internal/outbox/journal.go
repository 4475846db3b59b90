package outbox

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gofrs/flock"

	"github.com/arcade/arcade/x/game"
)

const (
	// stopLine ends the journal of an attempt that its player has given up.
	stopLine = "stop"
	// maxJournalBytes is more than the longest run takes.
	maxJournalBytes = 16 << 20
)

// Journal saves an attempt tick by tick, so that after a crash play goes on from the
// very tick, and a death cannot be undone by killing the program. Its file has the
// attempt's seed, and then a line of inputs for each tick.
type Journal struct {
	file *os.File
	lock *flock.Flock
}

// OpenJournal takes the file for a player's attempts in a contest.
func (b Box) OpenJournal(player string, contest uint64) (*Journal, error) {
	path := filepath.Join(b.Dir, fmt.Sprintf("attempt-%s-%d.txt", player, contest))
	if err := os.MkdirAll(b.Dir, 0o700); err != nil {
		return nil, fmt.Errorf("runs cannot be saved: %w", err)
	}
	j := &Journal{lock: flock.New(path + lockMark)}
	locked, err := j.lock.TryLock()
	if err == nil && !locked {
		return nil, fmt.Errorf("%s is playing an attempt of tournament %d in another window", player, contest)
	}
	if err == nil {
		j.file, err = os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	}
	if err != nil {
		_ = j.lock.Close()
		return nil, fmt.Errorf("runs cannot be saved: %w", err)
	}
	return j, nil
}

// Resume returns how far the attempt with a seed was played, and whether it was given up.
// That is what the file has if it continues what the chain has, and otherwise the latter.
func (j *Journal) Resume(seed game.Seed, committed game.Log) (log game.Log, stopped bool, err error) {
	data, err := io.ReadAll(io.LimitReader(j.file, maxJournalBytes))
	if err != nil {
		return log, false, err
	}
	header := seed.String() + "\n"
	lines, ours := strings.CutPrefix(string(data), header)
	log, stopped, length := readTicks(lines)
	if start := log.Part(0, committed.Ticks); ours && start.Ticks == committed.Ticks && slices.Equal(start.Inputs, committed.Inputs) {
		return log, stopped, j.cutTo(len(header) + length)
	}
	if err := j.cutTo(0); err != nil {
		return log, false, err
	}
	text := bytes.NewBufferString(header)
	for tick := range committed.Ticks {
		var inputs []game.Input
		for _, in := range committed.Part(tick, 1).Inputs {
			inputs = append(inputs, in.Input)
		}
		text.WriteString(tickLine(inputs))
	}
	_, err = text.WriteTo(j.file)
	return committed, false, err
}

// readTicks stops at a line that a crash has cut short or damaged, and returns the length of those before it.
func readTicks(text string) (log game.Log, stopped bool, length int) {
	for line := range strings.Lines(text) {
		if stopped = line == stopLine+"\n"; stopped {
			return log, true, length + len(line)
		}
		tick, sound := game.Log{Ticks: 1}, strings.HasSuffix(line, "\n")
		for word := range strings.FieldsSeq(line) {
			input, err := strconv.ParseUint(word, 10, 16)
			tick.Inputs, sound = append(tick.Inputs, game.TimedInput{Input: game.Input(input)}), sound && err == nil
		}
		if !sound {
			break
		}
		log.Append(tick)
		length += len(line)
	}
	return log, false, length
}

func (j *Journal) cutTo(length int) error {
	if err := j.file.Truncate(int64(length)); err != nil {
		return err
	}
	_, err := j.file.Seek(int64(length), io.SeekStart)
	return err
}

func tickLine(inputs []game.Input) string { return strings.Trim(fmt.Sprint(inputs), "[]") + "\n" }

// Add saves a tick. It does not wait for the disk, since the game must not.
func (j *Journal) Add(inputs []game.Input) error {
	_, err := j.file.WriteString(tickLine(inputs))
	return err
}

// Stop notes that no more is to be played.
func (j *Journal) Stop() error {
	_, err := j.file.WriteString(stopLine + "\n")
	return err
}

// Close keeps the file only if there is an attempt to go on with.
func (j *Journal) Close(keep bool) {
	info, err := j.file.Stat()
	if _ = j.file.Close(); !keep || err == nil && info.Size() == 0 {
		_ = os.Remove(j.file.Name())
	}
	_ = j.lock.Close()
	_ = os.Remove(j.lock.Path())
}
