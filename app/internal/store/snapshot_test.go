package store

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/arcade/arcade/x/state"
)

const (
	header     = snapshotMagic + "\x01"
	twoRows    = header + "\x01a\x02Ab\x01c\x01I\x00"
	restoredAt = 40
)

var twoRowsModel = model{"a": "Ab", "c": "I", "i/c": "I"}

func export(t tb, v *Version) string {
	var stream strings.Builder
	must(t, v.Export(&stream))
	return stream.String()
}

func TestSnapshotRoundTrip(t *testing.T) {
	source, m := open(t, t.TempDir()), model{}
	must(t, m.fill(source, 0, 30_000).Commit())
	must(t, m.record(m.fill(source, 1, 100), 1000).Commit())
	stream := export(t, source.Latest())

	s := open(t, t.TempDir())
	// This one is long enough to have reached the disk when it fails.
	if err := s.Restore(restoredAt, twoRowsModel.root(), strings.NewReader(stream)); !errors.Is(err, ErrBadSnapshot) {
		t.Fatalf("got %v", err)
	}
	must(t, s.Restore(restoredAt, twoRowsModel.root(), strings.NewReader(twoRows)))
	if got := export(t, reopen(t, s).Latest()); got != twoRows {
		t.Fatalf("got %.80q", got)
	}

	s = open(t, t.TempDir())
	must(t, s.Restore(restoredAt, m.root(), strings.NewReader(stream)))
	m.check(t, s.Latest())
	if s.Latest().Height() != restoredAt || export(t, s.Latest()) != stream {
		t.Fatal("the copy differs")
	}
	if err := s.Restore(restoredAt, m.root(), strings.NewReader(stream)); !errors.Is(err, ErrNotEmpty) {
		t.Fatalf("got %v", err)
	}
	must(t, m.record(m.fill(s, restoredAt+1, 5), 1000).Commit())
	m.check(t, reopen(t, s).Latest())
}

func TestBadSnapshots(t *testing.T) {
	s, err := Open(t.TempDir(), func(string, []byte, func(string, []byte, state.Kind)) error {
		t.Error("the loader saw a row of a false snapshot")
		return nil
	}, Options{})
	must(t, err)
	defer s.Close()
	streams := []string{
		twoRows + "x",
		strings.Replace(twoRows, "\n\x01", "\n\x02", 1),
		strings.Replace(twoRows, "Ab", "Ac", 1),
		header + "\x01c\x01I\x01a\x02Ab\x00",            // out of order
		header + "\x01a\x02Ab\x01a\x02Ab\x01c\x01I\x00", // repeated
		header + "\x01a\x02Ab\x01b\x00\x01c\x01I\x00",   // empty
		header + "\xff\xff\xff\xff\xff\xff\xff\xff\x7f",
		header + "\x01a\xff\xff\xff\xff\xff\xff\xff\xff\x7f",
	}
	for n := range len(twoRows) {
		streams = append(streams, twoRows[:n])
	}
	for _, stream := range streams {
		if err := s.Restore(1, twoRowsModel.root(), strings.NewReader(stream)); !errors.Is(err, ErrBadSnapshot) || s.Latest() != nil {
			t.Errorf("%q: got %v", stream, err)
		}
	}
	broken := io.MultiReader(strings.NewReader(twoRows), iotest.ErrReader(io.ErrClosedPipe))
	if err := s.Restore(1, twoRowsModel.root(), broken); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

func TestCrashAtEveryStepOfRestore(t *testing.T) {
	source, want := open(t, t.TempDir()), model{}
	must(t, want.record(want.fill(source, 0, 2), 2).Commit())
	stream := export(t, source.Latest())
	// Each row, the marks of the three that are dormant, two entries, their span and the head.
	const steps = 4 + 3 + 2 + 1 + 1
	for writes := range steps + 1 {
		s := open(t, t.TempDir())
		s.Interrupt(writes, 1)
		if err := s.Restore(restoredAt, want.root(), strings.NewReader(stream)); !errors.Is(err, ErrInterrupted) {
			t.Fatalf("got %v", err)
		}
		if s = reopen(t, s); writes == steps {
			want.check(t, s.Latest())
			continue
		}
		m := model{}
		must(t, m.record(m.fill(s, 1, 2), 1).Commit())
		m.check(t, reopen(t, s).Latest())
	}
}

func FuzzSnapshot(f *testing.F) {
	f.Add([]byte(twoRows))
	f.Add([]byte(header + "\x00"))
	s := open(f, f.TempDir())
	f.Fuzz(func(t *testing.T, stream []byte) {
		m := model{}
		err := readSnapshot(bytes.NewReader(stream), func(key string, value []byte) error {
			if _, repeated := m[key]; repeated || checkEntry(key, value, state.Derived) != nil {
				t.Fatalf("the row %q, %q was let through", key, value)
			}
			m[key] = string(value)
			return nil
		})
		if err != nil && !errors.Is(err, ErrBadSnapshot) {
			t.Fatalf("got %v", err)
		}
		unreachable := bytes.Repeat([]byte{1}, 32)
		if err := s.Restore(1, unreachable, bytes.NewReader(stream)); !errors.Is(err, ErrBadSnapshot) || s.Latest() != nil {
			t.Fatalf("got %v", err)
		}
	})
}
