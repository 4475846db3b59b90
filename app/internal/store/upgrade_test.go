package store

import (
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dgraph-io/badger/v4"

	"github.com/arcade/arcade/app/internal/store/merkle"
)

const upgradedAt = 7

// inFormat1 writes the model's rows as the first release did, with a transaction, and
// above them a commit that was cut short.
func (m model) inFormat1(t *testing.T) (dir string) {
	dir = t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, formatFile), []byte("1\n"), 0o600))
	db, err := badger.OpenManaged(badgerOptions(dir))
	must(t, err)
	batch := (&disk{db: db}).newBatch(3*stampStep, nil)
	for key, value := range m {
		if !strings.HasPrefix(key, indexPrefix) && !inHistory(key) {
			batch.put(rowPrefix, key, []byte(value), 0)
		}
	}
	batch.set(new(txKey(txHash(1)))[:], make([]byte, txPlaceSize), 0)
	must(t, batch.finish(head{height: upgradedAt, root: merkle.Hash(m.root())}))
	batch.stamp += stampStep
	batch.put(rowPrefix, "torn", []byte("Htorn"), 0)
	batch.flush()
	must(t, errors.Join(batch.err, db.Close()))
	return dir
}

func formatOf(t *testing.T, dir string) string {
	text, err := os.ReadFile(filepath.Join(dir, formatFile))
	must(t, err)
	return string(text)
}

func someRecords(t *testing.T, n int) model {
	s, m := open(t, t.TempDir()), model{}
	m.record(m.fill(s, 0, 6), n)
	return m
}

func TestCrashAtEveryStepOfAnUpgrade(t *testing.T) {
	for name, c := range map[string]struct{ records, keysPerWrite, leastWrites int }{
		"key by key":         {4, 1, 12},
		"with several spans": {3 * spanSize, 200, 5},
		"through the loader": {minSortedKeys, 0, 2},
	} {
		t.Run(name, func(t *testing.T) {
			for writes, done := 0, false; !done; writes++ {
				m := someRecords(t, c.records)
				dir := m.inFormat1(t)
				// The second crash comes one step earlier, in what the first has left.
				for attempt, writes := range []int{writes, writes - 1} {
					s, err := Open(dir, testLoader, Options{interrupt: &interruption{writes, c.keysPerWrite}})
					if err == nil {
						done = done || attempt == 0
						must(t, s.Close())
					} else if !errors.Is(err, ErrInterrupted) {
						t.Fatalf("after %d writes: %v", writes, err)
					}
					if found := formatOf(t, dir); found != "2\n" {
						t.Fatalf("after %d writes the format is %q, so the release would go on", writes, found)
					}
				}
				if done && writes < c.leastWrites {
					t.Fatalf("the upgrade took only %d writes", writes)
				}
				s := open(t, dir)
				m.check(t, s.Latest())
				if _, _, found, err := s.FindTx(txHash(1)); !found || err != nil || s.Latest().Height() != upgradedAt {
					t.Fatalf("at height %d the transaction is found: %v, %v", s.Latest().Height(), found, err)
				}
				must(t, m.record(s.Begin(upgradedAt+1), 2*spanSize).Commit())
				s = reopen(t, s)
				m.check(t, s.Latest())
				must(t, s.Close())
			}
		})
	}
}

func TestAnUpgradeIsToldOnce(t *testing.T) {
	dir := someRecords(t, 3).inFormat1(t)
	for _, want := range []bool{true, false} {
		var log strings.Builder
		s, err := Open(dir, testLoader, Options{Logger: slog.New(slog.NewTextHandler(&log, nil))})
		must(t, err)
		must(t, s.Close())
		for _, words := range []string{"upgrading the database", "done=100%", "is upgraded"} {
			if strings.Contains(log.String(), words) != want {
				t.Errorf("looking for %q (%v) in:\n%s", words, want, &log)
			}
		}
	}
}

func TestADamagedDatabaseKeepsItsFormat(t *testing.T) {
	m := someRecords(t, 3)
	dir := m.inFormat1(t)
	db, err := badger.OpenManaged(badgerOptions(dir))
	must(t, err)
	batch := (&disk{db: db}).newBatch(3*stampStep, nil)
	batch.put(rowPrefix, "extra", []byte("L"), 0)
	batch.flush()
	must(t, errors.Join(batch.err, db.Close()))
	if _, err := Open(dir, testLoader, Options{}); !errors.Is(err, ErrDamaged) || formatOf(t, dir) != "1\n" {
		t.Fatalf("got %v, and the format %q", err, formatOf(t, dir))
	}
}

func TestAnEmptyDatabaseTakesTheNewFormat(t *testing.T) {
	s := open(t, t.TempDir())
	dir := s.disk.db.Opts().Dir
	must(t, errors.Join(s.Close(), os.WriteFile(filepath.Join(dir, formatFile), []byte("1\r\n"), 0o600)))
	if open(t, dir); formatOf(t, dir) != "2\n" {
		t.Fatalf("the format is %q", formatOf(t, dir))
	}
}
