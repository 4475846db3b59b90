// Package outbox keeps a home's runs on disk, and hands them to a chain.
//
// A run is a JSON record in one folder. It counts as sent once the file holds the
// ID that a chain gave it.
package outbox

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/cometbft/cometbft/libs/tempfile"
	"github.com/gofrs/flock"

	"github.com/arcade/arcade/cmd/internal/record"
	"github.com/arcade/arcade/x/game"
)

const (
	extension = ".json"
	// heldMark ends the name of a run that is sent only when its player says so.
	heldMark = "-held"
	lockMark = ".lock"
	// seedMark ends the name of the file that holds the seed of the last ticket that this home drew.
	seedMark = ".seed"
)

// Box is the folder of runs.
type Box struct {
	Dir   string
	Games game.Set
}

// RunFile is the file of a run that is being played. Until it is closed, no other
// process takes the run for a finished one.
type RunFile struct {
	Path string
	box  Box
	lock *flock.Flock
	// ticket is held while the run is played on its player's open ticket.
	ticket *flock.Flock
}

// Open reserves a file for a run.
func (b Box) Open(g game.Game, mode *game.RunMode, held bool) (*RunFile, error) {
	if err := os.MkdirAll(b.Dir, 0o700); err != nil {
		return nil, fmt.Errorf("runs cannot be saved: %w", err)
	}
	for number := 1; ; number++ {
		name := fmt.Sprintf("%s-%s-%s", time.Now().Format("20060102-150405"), g.Name, mode.Name)
		if number > 1 {
			name += fmt.Sprintf("_%d", number)
		}
		if held {
			name += heldMark
		}
		path := filepath.Join(b.Dir, name+extension)
		s := &RunFile{Path: path, box: b, lock: flock.New(path + lockMark)}
		locked, err := s.lock.TryLock()
		if err != nil {
			return nil, fmt.Errorf("runs cannot be saved: %w", err)
		}
		if !locked {
			continue
		}
		if !exists(path) {
			return s, nil
		}
		s.Close()
	}
}

// ClaimTicket keeps the home's other programs from drawing the player a ticket for
// the mode, which would unrank this run.
func (s *RunFile) ClaimTicket(ctx context.Context, player string, g game.Game, mode *game.RunMode) error {
	// A run that has just been left is still being saved.
	const patience, retry = 2 * time.Second, 10 * time.Millisecond
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	s.ticket = flock.New(s.box.ticketPath(player, g, mode) + lockMark)
	_, err := s.ticket.TryLockContext(ctx, retry)
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("%s is playing %s %s in another window, and a new ticket would unrank that run: end it first", player, g.Name, mode.Name)
	}
	return err
}

func (b Box) ticketPath(player string, g game.Game, mode *game.RunMode) string {
	return filepath.Join(b.Dir, "."+player+"-"+g.Name+"-"+mode.Name)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Save replaces the file, whole or not at all.
func (s *RunFile) Save(r record.Record) error { return s.box.write(s.Path, r) }

// Close says that the run is finished.
func (s *RunFile) Close() {
	if s.ticket != nil {
		_ = s.ticket.Close()
	}
	_ = s.lock.Close()
	_ = os.Remove(s.Path + lockMark)
}

func (b Box) write(path string, r record.Record) error {
	data, err := r.Write(b.Games, "json")
	if err != nil {
		return err
	}
	return tempfile.WriteFileAtomic(path, data, 0o600)
}

// Entry is a saved run. The record of a damaged file is empty.
type Entry struct {
	Path string
	record.Record
	// Held is set if the player asked not to send it yet.
	Held bool
}

// Unsent returns the finished runs that no chain is known to have, oldest first.
func (b Box) Unsent() ([]Entry, error) {
	files, err := os.ReadDir(b.Dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var unsent []Entry
	for _, file := range files {
		name, isRun := strings.CutSuffix(file.Name(), extension)
		e := Entry{Path: filepath.Join(b.Dir, file.Name()), Held: strings.HasSuffix(name, heldMark)}
		if !isRun || bearsID(e.Path) || beingPlayed(e.Path) {
			continue
		}
		e.Record, _ = record.ReadFile(b.Games, e.Path, record.Hints{})
		unsent = append(unsent, e)
	}
	return unsent, nil
}

// bearsID spares reading the whole of every run that was ever sent: an ID stands in
// the first lines.
func bearsID(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head := make([]byte, 256)
	size, _ := file.Read(head)
	return bytes.Contains(head[:size], []byte(`"id":`))
}

// beingPlayed also clears the lock that a killed player left.
func beingPlayed(path string) bool {
	if !exists(path + lockMark) {
		return false
	}
	slot := RunFile{Path: path, lock: flock.New(path + lockMark)}
	if locked, _ := slot.lock.TryLock(); !locked {
		return true
	}
	slot.Close()
	return false
}

// MarkSent notes a sent run's ID in every unsent copy of it. If that fails the run is
// only sent again, which counts once.
func (b Box) MarkSent(sent record.Record) {
	unsent, _ := b.Unsent()
	for _, e := range unsent {
		if e.Run != nil && sent.Run != nil && e.Game == sent.Game && e.Mode == sent.Mode &&
			e.Run.Seed == sent.Run.Seed && string(e.Run.Inputs) == string(sent.Run.Inputs) {
			_ = b.write(e.Path, sent)
		}
	}
}

// Best returns the highest score that a person has saved in a mode.
func (b Box) Best(g game.Game, mode *game.RunMode) (best uint64) {
	files, _ := os.ReadDir(b.Dir) // Without the folder there is no score.
	for _, file := range files {
		if !strings.Contains(file.Name(), "-"+g.Name+"-"+mode.Name) {
			continue
		}
		r, err := record.ReadFile(b.Games, filepath.Join(b.Dir, file.Name()), record.Hints{Game: g.Name, Mode: mode.Name})
		if err == nil && r.Run != nil && !r.Run.Bot {
			best = max(best, r.Run.Score)
		}
	}
	return best
}
