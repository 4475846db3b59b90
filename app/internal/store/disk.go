package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/options"
	"github.com/gofrs/flock"
)

// disk is Badger and the folder around it.
type disk struct {
	db   *badger.DB
	lock *flock.Flock

	users   sync.RWMutex // Badger must not be closed under a reader
	closing atomic.Bool

	checking sync.Mutex
	damage   atomic.Pointer[error] // the first that was found since Open
}

func damaged(detail string, args ...any) error {
	return fmt.Errorf("%w (%w)", ErrDamaged, fmt.Errorf(detail, args...))
}

func badgerOptions(dir string) badger.Options {
	o := badger.DefaultOptions(dir)
	o.SyncWrites = true
	o.DetectConflicts = false
	o.MetricsEnabled = false
	o.Logger = nil
	// A transaction may fill 15% of a memtable, which holds a full block of moves.
	o.MemTableSize = 16 << 20
	o.NumMemtables = 3
	// Play reads from memory, so a cache would be idle, and compression needs one.
	o.Compression = options.None
	o.BlockCacheSize = 0
	o.ChecksumVerificationMode = options.OnBlockRead
	// Few, large levels rewrite each row less often, at the price of those rare reads and
	// of mapped memory, which is what bounds the first level.
	o.NumCompactors = 2
	o.NumLevelZeroTables = 16
	o.NumLevelZeroTablesStall = 40
	o.BaseLevelSize = 512 << 20
	o.BaseTableSize = 8 << 20
	o.ValueThreshold = 16 << 10
	o.ValueLogFileSize = 64 << 20
	return o
}

func openDisk(dir string, durable bool) (_ *disk, err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	// Badger's own lock comes too late to guard the repairs before it opens.
	d := &disk{lock: flock.New(filepath.Join(dir, lockFile))}
	switch locked, err := d.lock.TryLock(); {
	case err != nil:
		return nil, err
	case !locked:
		return nil, ErrLocked
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, d.lock.Unlock())
		}
	}()
	if err := checkFormat(dir); err != nil {
		return nil, err
	}
	if err := removeEmptyLogs(dir); err != nil {
		return nil, err
	}
	if err := checkTables(dir); err != nil {
		return nil, explain(err)
	}
	if d.db, err = badger.OpenManaged(badgerOptions(dir).WithSyncWrites(durable)); err != nil {
		return nil, explain(err)
	}
	return d, nil
}

// explain calls an error damage, unless it is a fault of the machine. It goes by the
// words, because Badger flattens its errors to text.
func explain(err error) error {
	for _, cause := range []string{
		"permission denied", "Access is denied", "no space left", "not enough space", "quota exceeded",
		"read-only file system", "too many open files", "cannot allocate memory",
	} {
		if strings.Contains(err.Error(), cause) {
			return err
		}
	}
	firstLine, _, _ := strings.Cut(err.Error(), "\n")
	return damaged("%s", firstLine)
}

// use runs job while the database is open. A long job watches closing.
func (d *disk) use(job func() error) error {
	if !d.users.TryRLock() {
		return ErrClosed
	}
	defer d.users.RUnlock()
	if d.closing.Load() {
		return ErrClosed
	}
	return d.noteDamage(job())
}

// noteDamage returns err, and remembers it for Store.Damage if it tells of damage.
func (d *disk) noteDamage(err error) error {
	if errors.Is(err, ErrDamaged) {
		d.damage.CompareAndSwap(nil, new(err))
	}
	return err
}

// Damage returns the first damage that any read has met, or nil. The caller should stop
// using the store, since Badger drops what it cannot read when it rewrites a table.
func (s *Store) Damage() error {
	if err := s.disk.damage.Load(); err != nil {
		return *err
	}
	return nil
}

func (d *disk) close() error {
	first := !d.closing.Swap(true)
	d.users.Lock()
	defer d.users.Unlock()
	if !first {
		return nil
	}
	return errors.Join(d.db.Close(), d.lock.Unlock())
}

// get returns nil if the key has no value at stamp.
func (d *disk) get(key []byte, stamp uint64) ([]byte, error) {
	txn := d.db.NewTransactionAt(stamp, false)
	defer txn.Discard()
	item, err := txn.Get(key)
	if errors.Is(err, badger.ErrKeyNotFound) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return item.ValueCopy(nil)
}

// each visits the items that are chosen by o, as of stamp, until visit fails.
func (d *disk) each(stamp uint64, o badger.IteratorOptions, visit func(*badger.Item) error) error {
	txn := d.db.NewTransactionAt(stamp, false)
	defer txn.Discard()
	it := txn.NewIterator(o)
	defer it.Close()
	for it.Rewind(); it.Valid(); it.Next() {
		if d.closing.Load() {
			return ErrClosed
		}
		if err := visit(it.Item()); err != nil {
			return err
		}
	}
	return nil
}

// CollectGarbage frees the space of large values that were replaced or deleted. Badger
// frees that of small ones by itself. It may run beside commits.
func (s *Store) CollectGarbage() error {
	const staleShare = 0.5 // of a file, before it is worth rewriting
	if s.Latest() == nil {
		return nil
	}
	for {
		err := s.disk.use(func() error { return s.disk.db.RunValueLogGC(staleShare) })
		if errors.Is(err, badger.ErrNoRewrite) || errors.Is(err, badger.ErrRejected) {
			return nil
		}
		if err != nil {
			return fmt.Errorf("collect garbage: %w", err)
		}
	}
}
