package fairshare

import (
	"cmp"
	"slices"
	"time"
)

// While a clock runs, blocks must be quick: a move waits for the block in progress as
// well as for its own.
const (
	// quickWork and quickBytes are what a quick block gives to all that is not urgent.
	quickWork  = 50 * time.Millisecond
	quickBytes = 512 << 10
	// A transaction of more work than that is heavy. So that it does not starve, a quick
	// block takes one after heavyPause, or heavyRest times as long as the last one took.
	heavyPause = time.Second
	heavyRest  = 4
	// patience is how long a light transaction can be passed over for those of accounts
	// that have had less. Without it, a steady stream of those would starve a busy account.
	patience = 3 * time.Second
	// maxIdle is how long a proposer waits when it has nothing but such transactions.
	maxIdle = 200 * time.Millisecond
)

// Room is what a block can hold.
type Room struct {
	Bytes int
	Work  time.Duration
}

func (r Room) fits(tx Tx) bool { return tx.Bytes <= r.Bytes && tx.Work <= r.Work }

func (r *Room) take(tx Tx) { r.Bytes, r.Work = r.Bytes-tx.Bytes, r.Work-tx.Work }

// turn is a transaction's place in the queue: how much work its account will have had before it.
type turn struct {
	index  int
	before float64
}

// front is before any other turn.
const front = -1

// Propose chooses a block from the transactions that wait, which are in the order of
// their arrival, and returns their indexes. The urgent ones come first. The accounts take
// turns at the room that is left, and what they get keeps its order. It asks whether one
// is still valid only when it would take it, since most of a long queue must wait anyway.
func (p *Pool) Propose(txs []Tx, valid func(i int) bool, room Room, now time.Time) []int {
	urgent, ordinary, heavyAllowed := p.queues(txs, now)
	var chosen []int
	for _, t := range urgent {
		if room.fits(txs[t.index]) && valid(t.index) {
			room.take(txs[t.index])
			chosen = append(chosen, t.index)
		}
	}
	first, share := len(chosen), room
	if p.Quick() || len(urgent) > 0 {
		share.Bytes, share.Work = min(room.Bytes, quickBytes), min(room.Work, quickWork)
	}
	// An account's later transactions may depend on one that was passed over.
	passed := map[string]bool{}
	for _, t := range ordinary {
		tx := txs[t.index]
		inShare := share.fits(tx)
		if passed[tx.Account] || !room.fits(tx) || !inShare && (tx.Work <= quickWork || !heavyAllowed) {
			passed[tx.Account] = true
			continue
		}
		if !valid(t.index) {
			continue
		}
		if inShare {
			share.take(tx)
		} else {
			heavyAllowed = false
		}
		room.take(tx)
		chosen = append(chosen, t.index)
	}
	slices.Sort(chosen[first:])
	return chosen
}

// queues sorts the transactions by turns. Only the first move of each match is urgent.
func (p *Pool) queues(txs []Tx, now time.Time) (urgent, ordinary []turn, heavyAllowed bool) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	select {
	case <-p.arrivals:
	default:
	}
	matches, moves, work := map[uint64]bool{}, map[string]float64{}, make(map[string]float64, len(txs))
	for i, tx := range txs {
		if tx.Wake || tx.OnTurn && tx.Bytes <= MaxMoveBytes && !matches[tx.Match] {
			urgent, matches[tx.Match] = append(urgent, turn{i, moves[tx.Account]}), true
			moves[tx.Account]++
			continue
		}
		before, seen := work[tx.Account]
		// Its account's earlier ones must have gone to the front too, or it would overtake them.
		if entry := p.waiting[tx.Hash]; entry != nil && tx.Work <= quickWork && !seen && now.Sub(entry.admitted) > patience {
			ordinary = append(ordinary, turn{i, front})
			continue
		}
		if sender := p.accounts.byName[tx.Account]; !seen && sender != nil {
			sender.advance(now)
			before = sender.served
		}
		ordinary, work[tx.Account] = append(ordinary, turn{i, before}), before+tx.Work.Seconds()
	}
	for _, queue := range [][]turn{urgent, ordinary} {
		slices.SortFunc(queue, func(a, b turn) int { return cmp.Or(cmp.Compare(a.before, b.before), cmp.Compare(a.index, b.index)) })
	}
	return urgent, ordinary, !now.Before(p.heavyAfter)
}

// Idle waits a moment, or until another transaction is admitted. It is for a proposer
// that has chosen nothing, because CometBFT would make empty blocks without a pause for
// as long as anything waits.
func (p *Pool) Idle() {
	select {
	case <-p.arrivals:
	case <-time.After(maxIdle):
	}
}
