package store

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/dgraph-io/badger/v4"

	"github.com/arcade/arcade/app/internal/store/merkle"
	"github.com/arcade/arcade/x/state"
)

func TestWritesThatCancelLeaveTheHash(t *testing.T) {
	s, m := open(t, t.TempDir()), model{}
	must(t, m.fill(s, 0, 100).Commit())
	b := s.Begin(1)
	old := m["row000001"]
	m.put(b, "row000001", "Lother")
	m.put(b, "new", "I")
	if bytes.Equal(b.Hash(), s.Latest().Hash()) {
		t.Fatal("the writes did not change the hash")
	}
	m.put(b, "row000001", old)
	m.put(b, "new", "")
	b.IndexTx(txHash(1), 0)
	if !bytes.Equal(b.Hash(), s.Latest().Hash()) {
		t.Fatal("the hash changed")
	}
	must(t, b.Commit())
	m.check(t, s.Latest())
}

// The Merkle tree keeps only the first 32 bits of a path.
func TestPathsThatStartAlike(t *testing.T) {
	var twins []string
	for seen, n := map[[4]byte]string{}, int64(0); len(twins) < 4; n++ {
		path := txHash(n)
		if other, ok := seen[[4]byte(path[:])]; ok {
			twins = append(twins, other, fmt.Sprint(n))
		}
		seen[[4]byte(path[:])] = fmt.Sprint(n)
	}
	s, m := open(t, t.TempDir()), model{}
	for height, key := range append(twins, twins...) {
		b := s.Begin(int64(height))
		if height < len(twins) {
			m.put(b, key, "A")
		} else {
			m.put(b, key, "")
		}
		must(t, b.Commit())
		m.check(t, s.Latest())
		for _, key := range twins {
			m.checkProof(t, s.Latest(), key)
		}
	}
	if _, _, err := s.Latest().Prove("x"); !errors.Is(err, merkle.ErrEmpty) {
		t.Fatalf("got %v", err)
	}
}

func TestBlocksThatCannotCommit(t *testing.T) {
	s, m := open(t, t.TempDir()), model{}
	early := s.Begin(9)
	must(t, m.fill(s, 5, 3).Commit())
	with := func(key string, value []byte) *Block {
		b := s.Begin(6)
		b.Set("fine", []byte("L"), state.Live)
		b.Set(key, value, state.Live)
		return b
	}
	for name, b := range map[string]*Block{
		"overtaken":   early,
		"same height": s.Begin(5),
		"empty key":   with("", []byte("L")),
		"long key":    with(strings.Repeat("k", MaxKeySize+1), []byte("L")),
		"empty value": with("k", []byte{}),
		"huge value":  with("k", make([]byte, MaxValueSize+1)),
	} {
		if b.Commit() == nil {
			t.Errorf("%s: it was committed", name)
		}
	}
	must(t, s.Begin(6).Commit())
	m.check(t, reopen(t, s).Latest())
}

func TestOldVersionsAndPins(t *testing.T) {
	s, m := open(t, t.TempDir()), model{}
	commit := func(height int64) (*Version, model) {
		must(t, m.fill(s, height, 3).Commit())
		return s.Latest(), maps.Clone(m)
	}
	dropped, _ := commit(0)
	pinned, want := commit(1)
	release, other := pinned.Pin(), pinned.Pin()
	other()
	other()
	for height := range int64(KeptVersions) {
		commit(2 + height)
	}
	want.check(t, pinned)
	if _, err := s.At(1); !errors.Is(err, ErrNoVersion) {
		t.Errorf("At: got %v", err)
	}
	defer dropped.Pin()()
	release()
	commit(100)
	for _, v := range []*Version{dropped, pinned} {
		if _, err := v.Get("row000001"); !errors.Is(err, ErrNoVersion) {
			t.Errorf("an Archived row at %d: got %v", v.Height(), err)
		}
		if err := v.Export(new(bytes.Buffer)); !errors.Is(err, ErrNoVersion) {
			t.Errorf("an export at %d: got %v", v.Height(), err)
		}
		if got, err := v.Get("row000000"); err != nil || string(got) != fmt.Sprint("L0 at ", v.Height()) {
			t.Errorf("a Live row at %d: got %q, %v", v.Height(), got, err)
		}
	}
}

func TestArchivedRowIsCheckedWhenRead(t *testing.T) {
	s := open(t, t.TempDir())
	must(t, model{}.fill(s, 0, 3).Commit())
	batch := s.disk.newBatch(s.Latest().stamp, nil)
	batch.put(rowPrefix, "row000001", []byte("Another"), 0)
	batch.flush()
	must(t, batch.err)
	if got, err := s.Latest().Get("row000001"); !errors.Is(err, ErrDamaged) {
		t.Fatalf("got %q, %v", got, err)
	}
}

func TestTransactionIndex(t *testing.T) {
	s := open(t, t.TempDir())
	want := func(n, height int64, found bool) {
		t.Helper()
		h, index, ok, err := s.FindTx(txHash(n))
		if err != nil || ok != found || found && (h != height || int64(index) != n) {
			t.Fatalf("transaction %d: got %d, %d, %v, %v", n, h, index, ok, err)
		}
	}
	commit := func(height, n int64) {
		b := s.Begin(height)
		b.IndexTx(txHash(n), uint32(n))
		want(n, 0, false)
		must(t, b.Commit())
	}
	commit(1, 10)
	commit(2, 20)
	must(t, s.PruneTxs(2))
	want(10, 0, false)
	want(20, 2, true)
	must(t, s.PruneTxs(3))
	s = reopen(t, s)
	commit(3, 20)
	s = reopen(t, s)
	want(10, 0, false)
	want(20, 3, true)
}

func TestReadersAndUpkeepBesideCommitsAndClose(t *testing.T) {
	s := open(t, t.TempDir())
	must(t, model{}.fill(s, 0, 30).Commit())
	var others sync.WaitGroup
	var rounds atomic.Int64
	for _, job := range []func() error{
		s.CollectGarbage,
		func() error { return s.PruneTxs(s.Latest().Height()) },
		func() error { return s.Latest().Export(new(bytes.Buffer)) },
		func() error {
			v := s.Latest()
			value, _, err := v.Prove("row000001")
			if err == nil && string(value) != fmt.Sprint("A1 at ", v.Height()) {
				return fmt.Errorf("read %q at %d", value, v.Height())
			}
			rounds.Add(1)
			return err
		},
	} {
		others.Go(func() {
			for err := job(); !errors.Is(err, ErrClosed); err = job() {
				if err != nil && !errors.Is(err, ErrNoVersion) {
					t.Error(err)
					return
				}
			}
		})
	}
	m := model{}
	for height := int64(1); height < 20 || rounds.Load() < 100 && !t.Failed(); height++ {
		b := m.fill(s, height, 30)
		b.IndexTx(txHash(height), 0)
		must(t, b.Commit())
	}
	s2 := reopen(t, s)
	others.Wait()
	m.check(t, s2.Latest())
	if err := s.Begin(1 << 40).Commit(); !errors.Is(err, ErrClosed) {
		t.Fatalf("got %v", err)
	}
}

func TestCollectGarbage(t *testing.T) {
	dir, m := t.TempDir(), model{}
	s := open(t, dir)
	// Each restart ends a value log and adds a table.
	for height := range int64(4) {
		s = reopen(t, s)
		b := s.Begin(height)
		m.put(b, "replaced", strings.Repeat("A", 200_000+int(height)))
		m.put(b, fmt.Sprint("kept", height), strings.Repeat("A", 20_000))
		must(t, b.Commit())
	}
	// A compaction, from which Badger learns what is stale.
	must(t, s.Close())
	db, err := badger.OpenManaged(badgerOptions(dir).WithCompactL0OnClose(true))
	must(t, err)
	db.SetDiscardTs(s.Latest().stamp)
	must(t, db.Close())

	s = open(t, dir)
	logs := func() int {
		paths, _ := filepath.Glob(filepath.Join(dir, "*.vlog"))
		return len(paths)
	}
	before := logs()
	must(t, s.CollectGarbage())
	if logs() >= before {
		t.Error("no value log was freed")
	}
	m.check(t, s.Latest())
	m.check(t, reopen(t, s).Latest())
}
