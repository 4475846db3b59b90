package app

import (
	"crypto/sha256"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/oasisprotocol/curve25519-voi/primitives/ed25519"

	"github.com/arcade/arcade/x/machine"
)

const (
	// batchSize is where a larger batch of signatures stops paying.
	batchSize = 192
	// maxCachedBytes bounds each of the cache's two generations.
	maxCachedBytes = 24 << 20
	cacheOverhead  = 600
)

// zip215 gives the same verdict on a signature alone and in a batch.
var zip215 = &ed25519.Options{Verify: ed25519.VerifyOptionsZIP_215}

// Precheck verifies transactions in batches, so that CheckTx, which the engine
// calls for one at a time and under a lock, finds that done. It returns their hashes.
func (a *App) Precheck(raws [][]byte) [][sha256.Size]byte {
	_, hashes := a.check(raws)
	return hashes
}

// check decodes transactions and verifies their signatures, on every core.
func (a *App) check(raws [][]byte) ([]*machine.Tx, []txHash) {
	txs, hashes := make([]*machine.Tx, len(raws)), make([]txHash, len(raws))
	var next atomic.Int64
	work := func() {
		for {
			from := int(next.Add(batchSize)) - batchSize
			if from >= len(raws) {
				return
			}
			to := min(from+batchSize, len(raws))
			a.checkBatch(raws[from:to], txs[from:to], hashes[from:to])
		}
	}
	var helpers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0)-1, (len(raws)-1)/batchSize) {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
	return txs, hashes
}

func (a *App) checkBatch(raws [][]byte, txs []*machine.Tx, hashes []txHash) {
	var unverified []int
	for i, raw := range raws {
		hashes[i] = sha256.Sum256(raw)
		if txs[i] = a.checked.get(hashes[i]); txs[i] == nil {
			if txs[i] = machine.Decode(raw); txs[i].Signed() {
				unverified = append(unverified, i)
			}
		}
	}
	if len(unverified) == 0 {
		return
	}
	for n, valid := range verify(txs, unverified) {
		if i := unverified[n]; valid {
			txs[i].Verified = true
			a.checked.put(hashes[i], txs[i], len(raws[i]))
		}
	}
}

func verify(txs []*machine.Tx, which []int) []bool {
	if len(which) == 1 {
		tx := txs[which[0]]
		return []bool{ed25519.VerifyWithOptions(tx.Body.PublicKey, tx.Envelope.SignBytes(), tx.Envelope.Signature, zip215)}
	}
	batch := ed25519.NewBatchVerifierWithCapacity(len(which)).ForceNoPublicKeyExpansion()
	for _, i := range which {
		batch.AddWithOptions(txs[i].Body.PublicKey, txs[i].Envelope.SignBytes(), txs[i].Envelope.Signature, zip215)
	}
	_, verdicts := batch.Verify(nil)
	return verdicts
}

// txCache remembers transactions whose signatures are good. It only saves time:
// a verdict depends on nothing but the bytes.
type txCache struct {
	mutex      sync.Mutex
	young, old map[txHash]*machine.Tx
	youngBytes int
}

func newTxCache() *txCache { return &txCache{young: map[txHash]*machine.Tx{}} }

func (c *txCache) get(hash txHash) *machine.Tx {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if tx := c.young[hash]; tx != nil {
		return tx
	}
	return c.old[hash]
}

func (c *txCache) put(hash txHash, tx *machine.Tx, size int) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.youngBytes += 2*size + cacheOverhead; c.youngBytes > maxCachedBytes {
		c.old, c.young, c.youngBytes = c.young, map[txHash]*machine.Tx{}, 0
	}
	c.young[hash] = tx
}

func (c *txCache) forget(hashes ...txHash) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, hash := range hashes {
		delete(c.young, hash)
		delete(c.old, hash)
	}
}
