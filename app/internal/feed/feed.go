// Package feed tells callers what was committed: a transaction's result to whoever
// waits for it, and each block's events to whoever watches. Publishing never waits
// for a listener, and there is no limit on how many there are.
package feed

import (
	"context"
	"slices"
	"sync"

	abci "github.com/cometbft/cometbft/abci/types"
)

// recentBlocks is how many blocks are held for watchers who are nearly up to date.
const recentBlocks = 8

// Verdict is what became of a transaction. Its height is zero if it never reached a block.
type Verdict struct {
	Height int64
	Result *abci.ExecTxResult
}

// Feed is safe for concurrent use.
type Feed struct {
	mutex   sync.Mutex
	waiters map[[32]byte][]chan Verdict
	recent  [recentBlocks]*Block
	next    chan struct{}
}

// New returns an empty feed.
func New() *Feed { return &Feed{waiters: map[[32]byte][]chan Verdict{}, next: make(chan struct{})} }

// Await returns where a transaction's verdict will arrive. Call cancel afterwards.
func (f *Feed) Await(hash [32]byte) (verdict <-chan Verdict, cancel func()) {
	waiter := make(chan Verdict, 1)
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.waiters[hash] = append(f.waiters[hash], waiter)
	return waiter, func() {
		f.mutex.Lock()
		defer f.mutex.Unlock()
		if others := slices.DeleteFunc(f.waiters[hash], func(w chan Verdict) bool { return w == waiter }); len(others) > 0 {
			f.waiters[hash] = others
		} else {
			delete(f.waiters, hash)
		}
	}
}

// Publish announces a block that is durable.
func (f *Feed) Publish(block *Block) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for i, hash := range block.Hashes {
		f.tell(hash, Verdict{block.Height, block.Response.TxResults[i]})
	}
	f.recent[block.Height%recentBlocks] = block
	close(f.next)
	f.next = make(chan struct{})
}

// Evict announces that the mempool has dropped a transaction, and why.
func (f *Feed) Evict(hash [32]byte, why *abci.ExecTxResult) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.tell(hash, Verdict{Result: why})
}

func (f *Feed) tell(hash [32]byte, verdict Verdict) {
	for _, waiter := range f.waiters[hash] {
		waiter <- verdict
	}
	delete(f.waiters, hash)
}

// Next returns a channel that the next block closes. Take it before reading the
// state, so that no block slips between.
func (f *Feed) Next() <-chan struct{} {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.next
}

// Until waits, block by block, until done reports true.
func (f *Feed) Until(ctx context.Context, done func() bool) error {
	for {
		next := f.Next()
		if done() {
			return nil
		}
		select {
		case <-next:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Recent returns a block if it is still held, or nil.
func (f *Feed) Recent(height int64) *Block {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if block := f.recent[height%recentBlocks]; block != nil && block.Height == height {
		return block
	}
	return nil
}
