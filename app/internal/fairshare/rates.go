package fairshare

import (
	"time"

	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// Rates bounds what a node's mempool admits, on that node's own clock. An urgent move
// counts only against Account.
type Rates struct {
	// Account counts one account's transactions.
	Account Rate
	// SignUp counts new accounts, whoever makes them.
	SignUp Rate
	// AccountWork counts the milliseconds of work of one account's transactions.
	AccountWork Rate
	// AccountBytes and NodeBytes count what transactions take on disk: one account's, and everyone's.
	AccountBytes, NodeBytes Rate
	// AccountRows and NodeRows count the rows that stay, such as games, runs and play keys.
	AccountRows, NodeRows Rate
}

// Rate allows a burst, and refills at a steady pace. A pace of zero means no limit.
type Rate struct {
	PerSecond float64
	Burst     int
}

func (r Rate) perDay() float64 { return r.PerSecond * (24 * time.Hour).Seconds() }

// diskOverhead is what a node stores for a transaction beside its bytes: its result,
// its events and its entry in the index.
const diskOverhead = 350

func diskBytes(tx Tx) float64 { return float64(tx.Bytes + diskOverhead) }

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// bucket is a token bucket. Unlike those of x/time/rate it can give tokens back, and
// keep some of them for others.
type bucket struct {
	Rate
	used float64
}

func (b *bucket) refill(passed time.Duration) { b.used = max(0, b.used-passed.Seconds()*b.PerSecond) }

// has reports whether n can be taken while a part of the burst is left. A full bucket
// gives any amount, or a low setting would shut out a large transaction for ever.
func (b *bucket) has(n, leave float64) bool {
	return b.PerSecond <= 0 || n == 0 || b.used == 0 || b.used+n <= float64(b.Burst)*(1-leave)
}

func (b *bucket) take(n float64) {
	if b.PerSecond > 0 {
		b.used = max(0, b.used+n)
	}
}

// nodeRates are the buckets that all accounts share.
type nodeRates struct {
	Rates
	signUps, bytes, rows bucket
	at                   time.Time
}

func newNodeRates(rates Rates) nodeRates {
	return nodeRates{Rates: rates, signUps: bucket{Rate: rates.SignUp}, bytes: bucket{Rate: rates.NodeBytes}, rows: bucket{Rate: rates.NodeRows}}
}

func (n *nodeRates) check(entry *waitingTx, now time.Time) error {
	for _, b := range [...]*bucket{&n.signUps, &n.bytes, &n.rows} {
		b.refill(max(0, now.Sub(n.at)))
	}
	n.at = now
	shares := func(b *bucket, amount, asked float64) bool {
		return b.PerSecond <= 0 || b.has(amount, reserved(amount, asked, b.PerSecond*memory.Seconds()/crowd))
	}
	switch sender := entry.sender; {
	case !n.signUps.has(float64(entry.SignUps), 0):
		return pb.Code_RATE_LIMITED.Errorf("this node takes %g new accounts a second: try again later", n.signUps.PerSecond)
	case !shares(&n.bytes, diskBytes(entry.Tx), sender.asked.bytes):
		return pb.Code_BUSY.Errorf("this node takes %.0f bytes a day from all accounts together: try again", n.bytes.perDay())
	case !shares(&n.rows, float64(entry.Rows), sender.asked.rows):
		return pb.Code_BUSY.Errorf("this node takes %.0f new games, runs and keys a day from all accounts together: try again", n.rows.perDay())
	}
	return nil
}

func (n *nodeRates) charge(entry *waitingTx) {
	if !entry.urgent {
		n.signUps.take(float64(entry.SignUps))
		n.bytes.take(diskBytes(entry.Tx))
		n.rows.take(float64(entry.Rows))
	}
}

// refund is for a transaction that has added nothing to the state.
func (n *nodeRates) refund(entry *waitingTx) {
	n.signUps.take(-float64(entry.SignUps))
	n.rows.take(-float64(entry.Rows))
}
