package comet

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"sync"
	"syscall"

	dbm "github.com/cometbft/cometbft-db"
	cmtconfig "github.com/cometbft/cometbft/config"
	"github.com/cometbft/cometbft/state"
	cmtstore "github.com/cometbft/cometbft/store"
)

// ErrDamaged is wrapped by the error for a file of CometBFT's that is damaged or lost.
var ErrDamaged = errors.New("the stored blocks are damaged")

// CometBFT's names for its databases. Each is a folder with ".db" added.
const (
	blocksDB = "blockstore"
	stateDB  = "state"
)

// scrubBytes is how much of a database Scrub reads between two rests.
const scrubBytes = 4 << 20

// openDatabase opens each of CometBFT's databases once, and remembers it so that it can be
// closed. CometBFT leaves some open when it stops, and all of them after a failed start.
func (n *Node) openDatabase(ctx *cmtconfig.DBContext) (dbm.DB, error) {
	if n.databases[ctx.ID] == nil {
		db, err := cmtconfig.DefaultDBProvider(ctx)
		if err != nil {
			return nil, explain(ctx.ID, err)
		}
		n.databases[ctx.ID] = &database{DB: db, name: ctx.ID, node: n}
	}
	return n.databases[ctx.ID], nil
}

func (n *Node) closeDatabases() {
	for _, db := range n.databases {
		db.mutex.Lock()
		db.closed = true
		_ = db.DB.Close() // All that matters was written with a sync.
		db.mutex.Unlock()
	}
}

// explain names the database, and calls an error damage unless it is the system's
// refusal, such as a lack of permission or of room.
func explain(name string, err error) error {
	if refusal, ok := errors.AsType[syscall.Errno](err); ok && refusal != syscall.EIO && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s.db: %w", name, err)
	}
	return fmt.Errorf("%w (%s.db: %w)", ErrDamaged, name, err)
}

// database keeps failed reads from CometBFT, which would panic on them. On a goroutine
// that sends blocks to a peer, that would end the process without a word of explanation.
type database struct {
	dbm.DB
	name   string
	node   *Node
	mutex  sync.RWMutex
	closed bool
}

func (d *database) Get(key []byte) ([]byte, error) {
	d.mutex.RLock()
	defer d.mutex.RUnlock()
	// Those goroutines run on for a moment after CometBFT has stopped.
	if d.closed {
		return nil, nil
	}
	value, err := d.DB.Get(key)
	if err == nil {
		return value, nil
	}
	d.node.onFault(explain(d.name, err))
	// During the start, CometBFT would take an empty answer for a new chain and write one.
	if !d.node.replayed.Load() {
		return nil, err
	}
	return nil, nil
}

func (d *database) Close() error { return nil }

// checkHeights compares the three places that record how far the chain has come. LevelDB
// skips the damaged end of its log in silence, and CometBFT then only reports a mismatch.
func (n *Node) checkHeights(settings *cmtconfig.Config) error {
	for _, name := range []string{blocksDB, stateDB} {
		if _, err := n.openDatabase(&cmtconfig.DBContext{ID: name, Config: settings}); err != nil {
			return err
		}
	}
	n.states = state.NewStore(n.databases[stateDB], state.StoreOptions{})
	last, err := n.states.Load()
	if err != nil {
		return explain(stateDB, err)
	}
	blocks, applied := cmtstore.LoadBlockStoreState(n.databases[blocksDB]), int64(0)
	if latest := n.app.Store().Latest(); latest != nil {
		applied = latest.Height()
	}
	switch executed := max(last.LastBlockHeight, applied); {
	case executed > blocks.Height:
		return explain(blocksDB, fmt.Errorf("it ends at block %d, and block %d has been executed", blocks.Height, executed))
	case blocks.Height > last.LastBlockHeight+1 && blocks.Height > blocks.Base:
		return explain(stateDB, fmt.Errorf("it ends at block %d, and block %d is stored", last.LastBlockHeight, blocks.Height))
	case applied+1 < blocks.Base && blocks.Base > last.InitialHeight:
		return explain(blocksDB, fmt.Errorf("it begins at block %d, so it cannot rebuild a state that ends at block %d", blocks.Base, applied))
	}
	return nil
}

// Scrub reads all stored blocks and results, which makes LevelDB check their checksums. It
// calls rest after every few megabytes, and stops early if that returns false.
func (n *Node) Scrub(rest func() bool) error {
	for _, name := range []string{blocksDB, stateDB} {
		for from, more := []byte(nil), true; more; more = from != nil {
			var err error
			if from, err = n.databases[name].readFrom(from); err != nil {
				return explain(name, err)
			}
			if !rest() {
				return nil
			}
		}
	}
	return nil
}

// readFrom reads about scrubBytes, and returns the key to go on from, or nil at the end.
func (d *database) readFrom(key []byte) (next []byte, err error) {
	entries, err := d.Iterator(key, nil)
	if err != nil {
		return nil, err
	}
	defer entries.Close()
	for size := 0; entries.Valid(); entries.Next() {
		if size > scrubBytes {
			return bytes.Clone(entries.Key()), nil
		}
		size += len(entries.Key()) + len(entries.Value())
	}
	return nil, entries.Error()
}
