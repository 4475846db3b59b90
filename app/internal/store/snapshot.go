package store

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/arcade/arcade/app/internal/store/merkle"
	"github.com/arcade/arcade/app/internal/store/ordered"
	"github.com/arcade/arcade/x/state"
)

// A snapshot is snapshotMagic, a byte for the format, and the rows in key order. A row
// is its key and its value, each after its length as a varint. An empty key ends it.
const (
	// SnapshotFormat is the version of the stream that Export writes.
	SnapshotFormat = 1
	snapshotMagic  = "arcade-rows\n"
)

// A snapshot's hash is known only at its end, and these bound what a false one can
// take before that.
const (
	MaxSnapshotSize   = 64 << 30 // bytes of keys and values
	MaxSnapshotMemory = 4 << 30  // bytes of keys, and leafSize for each
	leafSize          = 64
)

// Export writes a snapshot, which has the same bytes on every node. It pins the
// version while it runs.
func (v *Version) Export(w io.Writer) error {
	defer v.Pin()()
	out := bufio.NewWriterSize(w, 64<<10)
	_, err := out.Write(append([]byte(snapshotMagic), SnapshotFormat))
	var prefix []byte
	v.entries.All(func(e ordered.Entry) bool {
		if e.Kind == state.Archived {
			e.Value, err = v.Get(e.Key)
		}
		if err == nil && e.Kind != state.Derived {
			prefix = append(binary.AppendUvarint(prefix[:0], uint64(len(e.Key))), e.Key...)
			prefix = binary.AppendUvarint(prefix, uint64(len(e.Value)))
			if _, err = out.Write(prefix); err == nil {
				_, err = out.Write(e.Value)
			}
		}
		return err == nil
	})
	if err == nil {
		err = out.WriteByte(0)
	}
	if err == nil {
		err = out.Flush()
	}
	if err != nil {
		return fmt.Errorf("export height %d: %w", v.height, err)
	}
	return nil
}

// Restore fills an empty store from a snapshot, whose rows must hash to wantHash. A
// fault of the stream is ErrBadSnapshot. After a failure the store is empty again.
// Close waits for a Read that is blocked, so end the stream first.
func (s *Store) Restore(height int64, wantHash []byte, r io.Reader) error {
	err := s.write(func(interrupt *interruption) error {
		if s.Latest() != nil {
			return ErrNotEmpty
		}
		if height < 0 {
			return fmt.Errorf("%w: its height is negative", ErrBadSnapshot)
		}
		v := &Version{store: s, height: height, stamp: stampStep}
		batch := s.disk.newBatch(v.stamp, interrupt)
		err := s.restore(v, wantHash, r, batch)
		switch {
		case err == nil:
			s.publishLoaded(v)
		case batch.err != nil:
			s.failure = batch.err
		case s.disk.db.MaxVersion() > 0:
			s.failure = s.disk.db.DropAll()
			return errors.Join(err, s.failure)
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("restore height %d: %w", height, err)
	}
	return nil
}

func (s *Store) restore(v *Version, wantHash []byte, r io.Reader, batch *batch) error {
	var rows merkle.Builder
	err := readSnapshot(r, func(key string, value []byte) error {
		if s.disk.closing.Load() {
			return ErrClosed
		}
		rows.Add(merkle.NewLeaf(key, value))
		batch.put(rowPrefix, key, value, 0)
		return batch.err
	})
	if err != nil {
		return err
	}
	if v.rows = rows.Finish(); !bytes.Equal(v.Hash(), wantHash) {
		return fmt.Errorf("%w: its rows hash to %X, not %X", ErrBadSnapshot, v.Hash(), wantHash)
	}
	if batch.flush(); batch.err != nil {
		return batch.err
	}
	// The loader sees the rows only now that they are known to be the chain's.
	entries := entryLoader{load: s.load}
	if err := s.disk.eachChunk(v.stamp, func(rows []ordered.Entry) error {
		entries.add(rows)
		return nil
	}); err != nil {
		return err
	}
	if v.entries, err = entries.finish(); err != nil {
		return err
	}
	return s.writeHistory(v, batch, v.stamp, nil)
}

// readSnapshot checks the form of a stream and visits its rows.
func readSnapshot(r io.Reader, visit func(key string, value []byte) error) error {
	bad := func(detail string, args ...any) error {
		return fmt.Errorf("%w: %w", ErrBadSnapshot, fmt.Errorf(detail, args...))
	}
	in := bufio.NewReaderSize(r, 64<<10)
	var header [len(snapshotMagic) + 1]byte
	if _, err := io.ReadFull(in, header[:]); err != nil {
		return bad("its header: %w", err)
	}
	if string(header[:len(snapshotMagic)]) != snapshotMagic {
		return bad("it does not start like one")
	}
	if found := header[len(snapshotMagic)]; found != SnapshotFormat {
		return bad("it has format %d, and this program reads %d", found, SnapshotFormat)
	}
	var (
		last         string
		size, memory int64
	)
	for {
		key, err := readField(in, MaxKeySize)
		if err != nil {
			return bad("the key after %q: %w", last, err)
		}
		if len(key) == 0 {
			break
		}
		value, err := readField(in, MaxValueSize)
		size += int64(len(key) + len(value))
		memory += int64(len(key) + leafSize)
		switch {
		case err != nil:
			return bad("the value of %q: %w", key, err)
		case len(value) == 0:
			return bad("row %q is empty", key)
		case string(key) <= last:
			return bad("row %q is out of order", key)
		case size > MaxSnapshotSize || memory > MaxSnapshotMemory:
			return bad("it is too large")
		}
		last = string(key)
		if err := visit(last, value); err != nil {
			return err
		}
	}
	switch _, err := in.ReadByte(); {
	case err == nil:
		return bad("it goes on after its end")
	case !errors.Is(err, io.EOF):
		return bad("its end: %w", err)
	}
	return nil
}

func readField(in *bufio.Reader, limit uint64) ([]byte, error) {
	size, err := binary.ReadUvarint(in)
	if err != nil {
		return nil, err
	}
	if size > limit {
		return nil, fmt.Errorf("%d bytes are over the limit of %d", size, limit)
	}
	field := make([]byte, size)
	_, err = io.ReadFull(in, field)
	return field, err
}
