package fairshare

import (
	"time"

	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// load is an amount of each thing that a node can run out of.
type load struct {
	txs, bytes, rows float64
	// Heavy transactions have turns of their own, so they are counted and their work is not.
	work, heavy float64
}

// maxCountedWork lets a transaction of more work still fit the gap that a flood of light ones leaves.
const maxCountedWork = 10 * time.Millisecond

func loadOf(tx Tx) load {
	l := load{txs: 1, bytes: float64(tx.Bytes), rows: float64(tx.Rows), work: min(tx.Work, maxCountedWork).Seconds()}
	if tx.Work > quickWork {
		l.work, l.heavy = 0, 1
	}
	return l
}

func (l load) plus(o load, times float64) load {
	return load{l.txs + times*o.txs, l.bytes + times*o.bytes, l.rows + times*o.rows, l.work + times*o.work, l.heavy + times*o.heavy}
}

// room lists the amounts of which a mempool holds only so much.
func (l load) room() [4]float64 { return [...]float64{l.txs, l.bytes, l.work, l.heavy} }

// CometBFT shows a proposer only as much of the mempool as a block could hold, in the
// order of arrival. All that is allowed to wait fits in that, which is 4 MiB, so a
// proposer sees every move.
var (
	ordinaryRoom = load{txs: 9000, bytes: 2.5 * (1 << 20), work: 3, heavy: 10}.room()
	// While a short clock runs, blocks take less, and a long queue would only slow them down.
	quickRoom   = load{txs: 1500, bytes: 1.5 * (1 << 20), work: 0.25, heavy: 10}.room()
	accountRoom = load{txs: 256, bytes: 1 << 20, work: 1, heavy: 4}.room()
)

const (
	// Up to sharedMoveRoom, any move in a clocked match waits as an urgent one. From
	// there to moveRoom, only one move of each account does, unless the account is
	// pushing moves. A player of one match has one at a time, and so never is.
	sharedMoveRoom = 300
	moveRoom       = 2500
	// MaxMoveBytes is more than a move with the longest names.
	MaxMoveBytes = 600

	// MempoolSize leaves CometBFT's own limit, which refuses without asking, unreached.
	MempoolSize = 12_000
)

// checkRoom is given what the sender has lately asked for, before this transaction.
func (p *Pool) checkRoom(entry *waitingTx, ownAsked load) error {
	tx, sender := entry.Tx, entry.sender
	if entry.urgent {
		if len(p.moving) < sharedMoveRoom || len(p.moving) < moveRoom && sender.moves == 0 && sender.refusedMoves <= pushing {
			return nil
		}
		return errFull
	}
	own, all, asked, room := sender.waiting.room(), p.ordinary.room(), ownAsked.room(), ordinaryRoom
	if p.Quick() {
		room = quickRoom
	}
	for i, wanted := range loadOf(tx).room() {
		switch {
		case wanted == 0:
		case own[i]+wanted > accountRoom[i] && tx.Account != "":
			return pb.Code_BUSY.Errorf("this node holds as much as it takes from %s at once: try again when some of it is committed", tx.Account)
		case all[i]+wanted > room[i]*(1-reserved(wanted, asked[i], room[i]/crowd)):
			return errFull
		}
	}
	return nil
}

var errFull = pb.Code_BUSY.Errorf("the mempool is full: try again")
