package comet

import (
	"sync"

	dbm "github.com/cometbft/cometbft-db"
	cmtconfig "github.com/cometbft/cometbft/config"
)

// databases opens CometBFT's databases and remembers them, so that they can be closed.
// CometBFT leaves some open when it stops, and all of them after a failed start.
type databases []*database

func (d *databases) open(ctx *cmtconfig.DBContext) (dbm.DB, error) {
	db, err := cmtconfig.DefaultDBProvider(ctx)
	if err != nil {
		return nil, err
	}
	*d = append(*d, &database{DB: db})
	return (*d)[len(*d)-1], nil
}

func (d databases) close() {
	for _, db := range d {
		db.mutex.Lock()
		db.closed = true
		_ = db.DB.Close() // All that matters was written with a sync.
		db.mutex.Unlock()
	}
}

// database reads as empty once it is closed. The goroutines that send blocks to peers
// run on for a moment after CometBFT has stopped, and would panic on an error.
type database struct {
	dbm.DB
	mutex  sync.RWMutex
	closed bool
}

func (d *database) Get(key []byte) ([]byte, error) {
	d.mutex.RLock()
	defer d.mutex.RUnlock()
	if d.closed {
		return nil, nil
	}
	return d.DB.Get(key)
}

func (d *database) Close() error { return nil }
