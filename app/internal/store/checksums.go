package store

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sort"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/fb"
	"github.com/dgraph-io/badger/v4/pb"
	"github.com/dgraph-io/badger/v4/table"
	"github.com/dgraph-io/badger/v4/y"
	"golang.org/x/sync/errgroup"
	"google.golang.org/protobuf/proto"

	"github.com/arcade/arcade/internal/ondisk"
)

// Badger keeps its keys in files called tables, and each block of a table has a checksum.
// But it answers "not found" for a key whose block fails the check, and its own check of
// a whole table panics on one. Rows are safe from that, since the Merkle tree says which
// must exist, and the history has its tallies. The index of transactions has neither, so
// this file checks tables itself.

// checkTables checks every table in use, before Badger opens them.
func checkTables(dir string) error {
	file, err := os.Open(filepath.Join(dir, badger.ManifestFilename))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer file.Close()
	manifest, _, err := badger.ReplayManifestFile(file, 0, badgerOptions(dir))
	if err != nil {
		return err
	}
	var checks errgroup.Group
	checks.SetLimit(runtime.GOMAXPROCS(0))
	for id := range manifest.Tables {
		checks.Go(func() error { return checkTable(table.NewFilename(id, dir), nil) })
	}
	return checks.Wait()
}

// checkAbsent makes sure that Badger could read each block in which it has just looked
// for a key without finding it.
func (d *disk) checkAbsent(key []byte, stamp uint64) error {
	// One at a time, since each reads the indexes of several tables into memory.
	d.checking.Lock()
	defer d.checking.Unlock()
	for _, t := range d.db.Tables() {
		if bytes.Compare(y.ParseKey(t.Left), key) <= 0 && bytes.Compare(key, y.ParseKey(t.Right)) <= 0 {
			if err := d.checkOpenTable(t.ID, y.KeyWithTs(key, stamp)); err != nil {
				return err
			}
		}
	}
	return nil
}

// Scrub checks every table against its checksums and then the history against its tallies,
// and calls rest after each part. It stops early if rest returns false. It may run beside commits.
func (s *Store) Scrub(rest func() bool) error {
	var tables []badger.TableInfo
	err := s.disk.use(func() error {
		tables = s.disk.db.Tables()
		return nil
	})
	for _, t := range tables {
		if err = s.disk.use(func() error { return s.disk.checkOpenTable(t.ID, nil) }); err != nil || !rest() {
			return err
		}
	}
	if err != nil {
		return err
	}
	return s.scrubHistory(rest)
}

// scrubHistory finds what was lost with a damaged table that has since been rewritten.
func (s *Store) scrubHistory(rest func() bool) error {
	const keysBetweenRests = 100_000
	for from := ondisk.History; s.Latest() != nil; {
		v, keys := s.Latest(), 0
		release := v.Pin()
		err := v.scanHistory(from, afterAllKeys, false, func(key string) bool {
			from, keys = key, keys+1
			return keys < keysBetweenRests
		})
		if release(); err != nil || keys < keysBetweenRests || !rest() {
			return err
		}
	}
	return nil
}

// checkOpenTable is checkTable for a table that Badger may have replaced since it was listed.
func (d *disk) checkOpenTable(id uint64, key []byte) error {
	// Badger deletes no table while an iterator holds it.
	txn := d.db.NewTransactionAt(0, false)
	defer txn.Discard()
	defer txn.NewIterator(badger.IteratorOptions{}).Close()
	if !slices.ContainsFunc(d.db.Tables(), func(t badger.TableInfo) bool { return t.ID == id }) {
		return nil
	}
	if err := checkTable(table.NewFilename(id, d.db.Opts().Dir), key); err != nil {
		return explain(err)
	}
	return nil
}

// checkTable checks the blocks of a table that a search for key reads, or all for a nil key.
func checkTable(path string, key []byte) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	index, err := readTableIndex(file)
	if err != nil {
		return fmt.Errorf("%s: its index %w", filepath.Base(path), err)
	}
	var place fb.BlockOffset
	from, to := 0, index.OffsetsLength()
	if key != nil {
		above := sort.Search(to, func(i int) bool { return index.Offsets(&place, i) && y.CompareKeys(place.KeyBytes(), key) > 0 })
		from, to = max(above-1, 0), min(above+1, to)
	}
	// The blocks lie end to end.
	index.Offsets(&place, from)
	blocks := bufio.NewReaderSize(io.NewSectionReader(file, int64(place.Offset()), math.MaxUint32), 64<<10)
	var block []byte
	for i := from; i < to; i++ {
		index.Offsets(&place, i)
		block = slices.Grow(block[:0], int(place.Len()))[:place.Len()]
		if _, err := io.ReadFull(blocks, block); err != nil {
			return fmt.Errorf("%s: %w", filepath.Base(path), err)
		}
		// A block is its entries, their checksum, and the checksum's length.
		end := len(block) - lengthSize
		if start := end - int(binary.BigEndian.Uint32(block[end:])); start < 0 || !matches(block[:start], block[start:end]) {
			return fmt.Errorf("%s: the block at byte %d %w", filepath.Base(path), place.Offset(), errChecksum)
		}
	}
	return nil
}

const lengthSize = 4

var errChecksum = errors.New("does not match its checksum")

// readTableIndex reads the end of a table: the index and its checksum, each followed by its length.
func readTableIndex(file *os.File) (*fb.TableIndex, error) {
	end, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, fmt.Errorf("cannot be read: %w", err)
	}
	var checksum, index []byte
	for _, field := range []*[]byte{&checksum, &index} {
		var length [lengthSize]byte
		end -= lengthSize
		_, err := file.ReadAt(length[:], end)
		size := int64(binary.BigEndian.Uint32(length[:]))
		if end -= size; err != nil || size == 0 || end < 0 {
			return nil, errors.New("is cut short or overwritten")
		}
		*field = make([]byte, size)
		if _, err := file.ReadAt(*field, end); err != nil {
			return nil, fmt.Errorf("cannot be read: %w", err)
		}
	}
	if !matches(index, checksum) {
		return nil, errChecksum
	}
	return fb.GetRootAsTableIndex(index, 0), nil
}

func matches(data, encodedChecksum []byte) bool {
	var checksum pb.Checksum
	// Badger panics on an algorithm that it does not know, and this database uses only one.
	return proto.Unmarshal(encodedChecksum, &checksum) == nil && checksum.Algo == pb.Checksum_CRC32C && y.VerifyChecksum(data, &checksum) == nil
}
