package application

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
	batchSize = 256
	// maxCachedBytes bounds each of the cache's two generations.
	maxCachedBytes = 24 << 20
	cacheOverhead  = 600
)

// zip215 gives the same verdict on a signature alone and in a batch.
var zip215 = &ed25519.Options{Verify: ed25519.VerifyOptionsZIP_215}

var verifiers = sync.Pool{New: func() any { return ed25519.NewBatchVerifierWithCapacity(batchSize) }}

// Precheck verifies transactions in batches, so that CheckTx, which CometBFT
// calls for one at a time and under a lock, finds that done. It returns their hashes.
func (a *App) Precheck(raws [][]byte) [][sha256.Size]byte {
	_, hashes := a.check(raws)
	return hashes
}

// check decodes transactions and verifies their signatures, on every core.
func (a *App) check(raws [][]byte) ([]*machine.Tx, []txHash) {
	if len(raws) <= batchSize {
		txs, hashes := make([]*machine.Tx, len(raws)), make([]txHash, len(raws))
		a.checkBatch(raws, txs, hashes)
		return txs, hashes
	}
	c := a.startChecking(raws)
	for i := 0; i < len(raws); i += batchSize {
		c.at(i)
	}
	return c.txs, c.hashes
}

// checking is transactions that other cores check, batch by batch, ahead of a reader.
type checking struct {
	app    *App
	raws   [][]byte
	txs    []*machine.Tx
	hashes []txHash
	// taken counts the batches that someone has begun, and done has a channel for each.
	taken atomic.Int64
	done  []chan struct{}
}

func (a *App) startChecking(raws [][]byte) *checking {
	c := &checking{app: a, raws: raws, txs: make([]*machine.Tx, len(raws)), hashes: make([]txHash, len(raws))}
	for range (len(raws) + batchSize - 1) / batchSize {
		c.done = append(c.done, make(chan struct{}))
	}
	for range min(runtime.GOMAXPROCS(0), len(c.done)) - 1 {
		go func() {
			for more := true; more; {
				more = c.takeBatch()
			}
		}()
	}
	return c
}

func (c *checking) takeBatch() bool {
	batch := int(c.taken.Add(1)) - 1
	if batch >= len(c.done) {
		return false
	}
	from, to := batch*batchSize, min((batch+1)*batchSize, len(c.raws))
	c.app.checkBatch(c.raws[from:to], c.txs[from:to], c.hashes[from:to])
	close(c.done[batch])
	return true
}

// at returns a checked transaction. Rather than wait for it, it checks a later batch.
func (c *checking) at(i int) *machine.Tx {
	for done := c.done[i/batchSize]; ; {
		select {
		case <-done:
			return c.txs[i]
		default:
			if !c.takeBatch() {
				<-done
			}
		}
	}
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
		i := unverified[n]
		txs[i].Verified = valid
		a.checked.put(hashes[i], txs[i], len(raws[i]))
	}
}

func verify(txs []*machine.Tx, which []int) []bool {
	if len(which) == 1 {
		tx := txs[which[0]]
		return []bool{ed25519.VerifyWithOptions(tx.Body.PublicKey, tx.Envelope.SignBytes(), tx.Envelope.Signature, zip215)}
	}
	batch := verifiers.Get().(*ed25519.BatchVerifier)
	defer verifiers.Put(batch)
	batch.Reset().ForceNoPublicKeyExpansion()
	for _, i := range which {
		batch.AddWithOptions(txs[i].Body.PublicKey, txs[i].Envelope.SignBytes(), txs[i].Envelope.Signature, zip215)
	}
	_, verdicts := batch.Verify(nil)
	return verdicts
}

// txCache remembers transactions whose signatures were checked. It only saves time:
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
