package store

import (
	"bufio"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/dgraph-io/badger/v4"

	"github.com/arcade/arcade/internal/ondisk"
	"github.com/arcade/arcade/internal/testkit"
	"github.com/arcade/arcade/x/state"
)

func TestCrashAtEveryStep(t *testing.T) {
	for _, genesis := range []bool{true, false} {
		for writes := 0; ; writes++ {
			s, before := open(t, t.TempDir()), model{}
			if !genesis {
				must(t, before.record(before.fill(s, 0, 9), 4).Commit())
			}
			after := maps.Clone(before)
			b := after.record(after.fill(s, 1, 12), 4)
			after.put(b, "row000001", "")
			b.IndexTx(txHash(1), 0)
			for i := range 3 {
				b.IndexTx(txHash(int64(2+i)), 0)
			}
			s.Interrupt(writes, 3)
			err := b.Commit()
			if err == nil {
				if writes < 6 {
					t.Fatalf("the commit took under %d writes", writes)
				}
				break
			}
			if !errors.Is(err, ErrInterrupted) || !errors.Is(s.Begin(2).Commit(), ErrInterrupted) {
				t.Fatalf("got %v, and the store must refuse further blocks", err)
			}

			s = reopen(t, s)
			want, whole := before, s.Latest() != nil && s.Latest().Height() == 1
			if whole {
				want = after
			}
			// Leftovers would show under a later block, on disk if not in memory.
			must(t, s.Begin(2).Commit())
			s = reopen(t, s)
			want.check(t, s.Latest())
			if _, _, found, err := s.FindTx(txHash(1)); err != nil || found != whole {
				t.Fatalf("after %d writes: found is %v, %v", writes, found, err)
			}
			must(t, s.Close())
		}
	}
}

func TestSmallBlockIsOneWrite(t *testing.T) {
	s := open(t, t.TempDir())
	b := model{}.fill(s, 0, minSortedKeys/4)
	for i := range minSortedKeys / 4 {
		b.IndexTx(txHash(int64(i)), uint32(i))
	}
	s.Interrupt(2, 0)
	must(t, b.Commit())
}

func TestFullBlockIsTwoWritesAndCountsOnlyWithBoth(t *testing.T) {
	for writes := 1; writes <= 3; writes++ {
		s, before := open(t, t.TempDir()), model{}
		must(t, before.fill(s, 0, 100).Commit())
		after := maps.Clone(before)
		b := after.fill(s, 1, 6000)
		after.put(b, "row000001", "")
		for i := range 3000 {
			b.IndexTx(txHash(int64(i)), uint32(i))
		}
		s.Interrupt(writes, 0)
		if err := b.Commit(); errors.Is(err, ErrInterrupted) != (writes <= 2) {
			t.Fatalf("with %d writes: %v", writes, err)
		}
		s = reopen(t, s)
		must(t, s.Begin(2).Commit())
		s = reopen(t, s)
		want := map[bool]model{false: before, true: after}[writes >= 2]
		want.check(t, s.Latest())
		if _, _, found, err := s.FindTx(txHash(7)); err != nil || found != (writes >= 2) {
			t.Fatalf("after %d writes: found is %v, %v", writes, found, err)
		}
		must(t, s.Close())
	}
}

func TestBlockFarOverBadgersLimit(t *testing.T) {
	s, m := open(t, t.TempDir()), model{}
	b := m.fill(s, 0, 3*int(s.disk.db.MaxBatchCount()))
	for i := range 1000 {
		m.put(b, fmt.Sprint("wide", i), strings.Repeat("L", 10_000))
	}
	m.put(b, "largest", strings.Repeat("A", MaxValueSize))
	m.put(b, "largest live", strings.Repeat("L", MaxValueSize))
	for i := range 100 {
		m.put(b, fmt.Sprintf("%0*d", MaxKeySize-len(indexPrefix), i), "I")
	}
	must(t, b.Commit())
	m.check(t, reopen(t, s).Latest())
}

const (
	childVariable = "STORE_TEST_CHILD"
	childRows     = 300
)

// commitUntilKilled prints each height that it commits.
func commitUntilKilled(dir string) {
	s, err := Open(dir, testLoader, Options{})
	for end := time.Now().Add(time.Minute); err == nil && time.Now().Before(end); {
		var height int64
		if v := s.Latest(); v != nil {
			height = v.Height() + 1
		}
		s.Interrupt(childRows, childRows/10) // many writes, and no stop
		if err = (model{}).fill(s, height, childRows).Commit(); err == nil {
			_, err = fmt.Println(height)
		}
	}
	fmt.Fprintln(os.Stderr, "the child was not killed:", err)
	os.Exit(1)
}

func TestKill(t *testing.T) {
	dir := t.TempDir()
	for round := range 8 {
		child := exec.CommandContext(testkit.Context(t), os.Args[0])
		child.Env, child.Stderr = append(os.Environ(), childVariable+"="+dir), os.Stderr
		pipe, err := child.StdoutPipe()
		must(t, err)
		must(t, child.Start())
		out := bufio.NewReader(pipe)
		var reported int64
		_, err = fmt.Fscanln(out, &reported)
		must(t, err)
		if _, err := Open(dir, testLoader, Options{}); !errors.Is(err, ErrLocked) {
			t.Errorf("a second process got %v", err)
		}
		time.Sleep(time.Duration(round) * 700 * time.Microsecond) // only varies the moment
		must(t, child.Process.Kill())
		for err == nil {
			_, err = fmt.Fscanln(out, &reported)
		}
		_ = child.Wait()

		s, m := open(t, dir), model{}
		height := s.Latest().Height()
		if height != reported && height != reported+1 {
			t.Fatalf("the height is %d after %d was reported", height, reported)
		}
		m.fill(s, height, childRows)
		must(t, s.Begin(height+1).Commit())
		s = reopen(t, s)
		m.check(t, s.Latest())
		must(t, s.Close())
	}
}

// closedStore returns the folder of a store with two blocks.
func closedStore(t *testing.T) (string, model) {
	dir, m := t.TempDir(), model{}
	s := open(t, dir)
	must(t, m.record(m.fill(s, 0, 2000), 300).Commit())
	must(t, m.fill(s, 1, 10).Commit())
	must(t, s.Close())
	return dir, m
}

func TestEmptyLogsAreHealed(t *testing.T) {
	dir, m := closedStore(t)
	for _, name := range []string{"00007.mem", "000007.vlog"} {
		must(t, os.WriteFile(filepath.Join(dir, name), nil, 0o600))
	}
	m.check(t, open(t, dir).Latest())
}

func TestDamageIsNoticed(t *testing.T) {
	inBadger := func(key string, value []byte) func(*testing.T, string) {
		return func(t *testing.T, dir string) {
			db, err := badger.OpenManaged(badgerOptions(dir))
			must(t, err)
			batch := (&disk{db: db}).newBatch(db.MaxVersion(), nil)
			batch.set([]byte(key), value, 0)
			batch.flush()
			must(t, errors.Join(batch.err, db.Close()))
		}
	}
	inFile := func(pattern string, change func([]byte) []byte) func(*testing.T, string) {
		return func(t *testing.T, dir string) {
			paths, err := filepath.Glob(filepath.Join(dir, pattern))
			must(t, err)
			data, err := os.ReadFile(paths[0])
			must(t, errors.Join(err, os.Remove(paths[0])))
			if data = change(data); data != nil {
				must(t, os.WriteFile(paths[0], data, 0o600))
			}
		}
	}
	remove := func([]byte) []byte { return nil }
	for name, damage := range map[string]func(*testing.T, string){
		"changed row":   inBadger("rrow000100", []byte("Lother")),
		"extra row":     inBadger("rextra", []byte("L")),
		"lost row":      inBadger("rrow000100", nil),
		"lost head":     inBadger("h", nil),
		"lost span":     inBadger("s"+ondisk.History, nil),
		"short head":    inBadger("h", []byte{1}),
		"flipped bit":   inFile("*.sst", func(b []byte) []byte { b[len(b)/2] ^= 1; return b }),
		"flipped index": inFile("*.sst", func(b []byte) []byte { b[len(b)-40] ^= 1; return b }),
		"short table":   inFile("*.sst", func(b []byte) []byte { return b[:len(b)/2] }),
		"empty table":   inFile("*.sst", func(b []byte) []byte { return b[:0] }),
		"zeroed table":  inFile("*.sst", func(b []byte) []byte { clear(b); return b }),
		"lost table":    inFile("*.sst", remove),
		"lost manifest": inFile("MANIFEST", remove),
		"bad manifest":  inFile("MANIFEST", func([]byte) []byte { return []byte("nonsense") }),
		"lost format":   inFile(formatFile, remove),
	} {
		t.Run(name, func(t *testing.T) {
			dir, _ := closedStore(t)
			damage(t, dir)
			for range 2 {
				if _, err := Open(dir, testLoader, Options{}); !errors.Is(err, ErrDamaged) {
					t.Fatalf("got %v", err)
				}
			}
		})
	}
}

func TestNewerFormat(t *testing.T) {
	dir, _ := closedStore(t)
	must(t, os.WriteFile(filepath.Join(dir, formatFile), fmt.Appendln(nil, format+1), 0o600))
	if _, err := Open(dir, testLoader, Options{}); !errors.Is(err, ErrNewerFormat) {
		t.Fatalf("got %v", err)
	}
}

func TestLoaderErrorIsNotDamage(t *testing.T) {
	dir, m := closedStore(t)
	refusal := errors.New("unknown table")
	_, err := Open(dir, func(string, []byte, func(string, []byte, state.Kind)) error { return refusal }, Options{})
	if !errors.Is(err, refusal) || errors.Is(err, ErrDamaged) {
		t.Fatalf("got %v", err)
	}
	m.check(t, open(t, dir).Latest())
}
