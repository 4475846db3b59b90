package store

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const indexedTxs = 3000

// withIndex returns a closed store whose one table is nearly all index of transactions.
func withIndex(t *testing.T) (dir, table string) {
	dir = t.TempDir()
	s := open(t, dir)
	block := model{}.fill(s, 1, 3)
	for i := range indexedTxs {
		block.IndexTx(txHash(int64(i)), uint32(i))
	}
	must(t, errors.Join(block.Commit(), s.Close()))
	tables, err := filepath.Glob(filepath.Join(dir, "*.sst"))
	must(t, err)
	return dir, tables[0]
}

// flipBit changes a file in place, so that a database that has it open sees the change.
func flipBit(t *testing.T, path string, at func(size int) int) {
	data, err := os.ReadFile(path)
	must(t, err)
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	must(t, err)
	i := at(len(data))
	_, err = file.WriteAt([]byte{data[i] ^ 4}, int64(i))
	must(t, errors.Join(err, file.Close()))
}

func middle(size int) int { return size / 2 }

func TestAFlippedBitAnywhereInATableKeepsTheStoreShut(t *testing.T) {
	dir, table := withIndex(t)
	for i := range 80 {
		// Spread over the file, and then each of its last bytes, which say where its index is.
		at := func(size int) int { return min(i*size/60, size-80+i) }
		flipBit(t, table, at)
		if _, err := Open(dir, testLoader, Options{}); !errors.Is(err, ErrDamaged) || !strings.Contains(err.Error(), filepath.Base(table)) {
			t.Fatalf("flip %d gives %v", i, err)
		}
		flipBit(t, table, at)
	}
	open(t, dir)
}

func TestDamageWhileTheStoreIsOpenIsNeverAbsence(t *testing.T) {
	dir, table := withIndex(t)
	s := open(t, dir)
	if _, _, found, err := s.FindTx(txHash(-1)); found || err != nil || s.Damage() != nil {
		t.Fatalf("a sound store answers %v, %v", found, err)
	}
	flipBit(t, table, middle)
	var unreadable int
	for i := range indexedTxs {
		switch _, index, found, err := s.FindTx(txHash(int64(i))); {
		case errors.Is(err, ErrDamaged):
			unreadable++
		case err != nil || !found || index != uint32(i):
			t.Fatalf("transaction %d is at %d: %v, %v", i, index, found, err)
		}
	}
	if unreadable == 0 || s.Damage() == nil {
		t.Fatalf("%d transactions are unreadable, and the damage is %v", unreadable, s.Damage())
	}
}

func TestAScrubFindsDamageThatNobodyHasRead(t *testing.T) {
	dir, table := withIndex(t)
	s, goOn := open(t, dir), func() bool { return true }
	must(t, s.Scrub(goOn))
	flipBit(t, table, middle)
	if err := s.Scrub(goOn); !errors.Is(err, ErrDamaged) || s.Damage() == nil {
		t.Fatalf("got %v", err)
	}
}
