// Package fairshare decides which transactions may wait for a block, and which of
// them a block takes, so that nobody can crowd out anybody else.
//
// There are no fees, and clocks run while a move waits. So the transactions that a
// clock waits for are urgent, and have room of their own. Whatever else is shared
// goes first to the accounts that have lately asked for least.
//
// All of this is one node's policy, and none of it can change a block's result.
package fairshare

import (
	"sync"
	"sync/atomic"
	"time"
)

// Hash names a transaction.
type Hash = [32]byte

// Tx is what the policy knows of a transaction whose signature and key are good.
type Tx struct {
	Hash Hash
	// Account is empty for a wake and for a sign-up, whose names anyone can make up.
	Account string
	Bytes   int
	Work    time.Duration
	// Rows and SignUps count the rows and the accounts that it may add.
	Rows, SignUps int
	Wake          bool
	// Match is set on a lone move by either player of a match whose clock runs, and
	// OnTurn if the clock waits for that player.
	Match  uint64
	OnTurn bool
}

// forgetAfter is how many blocks a transaction counts as waiting without a recheck.
// CometBFT does not say when it drops one.
const forgetAfter = 8

// player is an account in a match.
type player struct {
	account string
	match   uint64
}

type waitingTx struct {
	Tx
	sender *account
	urgent bool
	// claimed is set by ClaimUrgent.
	claimed bool
	// seenAt is the number of blocks at its last check.
	seenAt   int64
	admitted time.Time
}

// Pool follows what waits in the mempool. It is safe for concurrent use.
type Pool struct {
	mutex    sync.Mutex
	rates    nodeRates
	accounts accounts
	waiting  map[Hash]*waitingTx
	ordinary load
	// moving holds the players who have an urgent move waiting.
	moving map[player]bool
	blocks int64
	quick  atomic.Bool
	// heavyAfter is when a quick block may next take a heavy transaction.
	heavyAfter time.Time
	arrivals   chan struct{}
}

// NewPool returns an empty pool.
func NewPool(rates Rates) *Pool {
	return &Pool{
		rates: newNodeRates(rates), accounts: newAccounts(),
		waiting: map[Hash]*waitingTx{}, moving: map[player]bool{}, arrivals: make(chan struct{}, 1),
	}
}

// Admit lets a transaction wait, or says why not. It calls screen, which may be costly,
// only for one that it would let in. One that screen refuses counts against its sender alone.
func (p *Pool) Admit(tx Tx, now time.Time, screen func() error) error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if !tx.Wake && p.waiting[tx.Hash] == nil {
		sender := p.accounts.get(tx.Account, p.rates.Rates, now)
		entry := &waitingTx{Tx: tx, sender: sender, urgent: p.isUrgent(tx), seenAt: p.blocks, admitted: now}
		repeated := sender.ask(tx)
		if err := p.check(entry, now); err != nil {
			if !repeated {
				sender.refuse(entry)
			}
			return err
		}
		sender.charge(entry)
		if err := screen(); err != nil {
			return err
		}
		p.rates.charge(entry)
		p.add(entry)
	}
	select {
	case p.arrivals <- struct{}{}:
	default:
	}
	return nil
}

// ClaimUrgent reports whether a transaction waits as an urgent move on its player's turn.
// It says so only once, so that copies of one move earn nothing.
func (p *Pool) ClaimUrgent(hash Hash) bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	entry := p.waiting[hash]
	if entry == nil || !entry.urgent || !entry.OnTurn || entry.claimed {
		return false
	}
	entry.claimed = true
	return true
}

// SetQuick says whether a short clock runs, so that blocks must be quick.
func (p *Pool) SetQuick(quick bool) { p.quick.Store(quick) }

// Quick returns what SetQuick was last told.
func (p *Pool) Quick() bool { return p.quick.Load() }

// Foresee returns the refusal that an account that is pushing would get for lack of room,
// if any. It counts nothing against the account, so it can be asked before the signature is checked.
func (p *Pool) Foresee(tx Tx, now time.Time) error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	sender := p.accounts.byName[tx.Account]
	if sender == nil || tx.Wake || p.waiting[tx.Hash] != nil {
		return nil
	}
	if sender.advance(now); sender.refusals <= pushing {
		return nil
	}
	asked := sender.asked
	if tx.Hash != sender.latestHash {
		asked = asked.plus(sender.latest, 1)
	}
	return p.checkRoom(&waitingTx{Tx: tx, sender: sender, urgent: p.isUrgent(tx)}, asked)
}

// isUrgent does not ask whose turn it is: a peer that is one block ahead may know better.
func (p *Pool) isUrgent(tx Tx) bool {
	return tx.Match != 0 && tx.Bytes <= MaxMoveBytes && !p.moving[player{tx.Account, tx.Match}]
}

func (p *Pool) check(entry *waitingTx, now time.Time) error {
	if err := entry.sender.checkRates(entry); err != nil {
		return err
	}
	if !entry.urgent {
		if err := p.rates.check(entry, now); err != nil {
			return err
		}
	}
	return p.checkRoom(entry, entry.sender.asked)
}

func (p *Pool) add(entry *waitingTx) {
	p.waiting[entry.Hash] = entry
	p.count(entry, 1)
	if entry.urgent {
		p.moving[player{entry.Account, entry.Match}] = true
	}
}

func (p *Pool) remove(entry *waitingTx) {
	delete(p.waiting, entry.Hash)
	p.count(entry, -1)
	if entry.urgent {
		delete(p.moving, player{entry.Account, entry.Match})
	}
}

func (p *Pool) count(entry *waitingTx, sign int) {
	if entry.urgent {
		entry.sender.moves += sign
		return
	}
	p.ordinary = p.ordinary.plus(loadOf(entry.Tx), float64(sign))
	entry.sender.waiting = entry.sender.waiting.plus(loadOf(entry.Tx), float64(sign))
}

// Keep notes that a transaction has passed a recheck, and so still waits.
func (p *Pool) Keep(hash Hash) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if entry := p.waiting[hash]; entry != nil {
		entry.seenAt = p.blocks
	}
}

// Evict notes that a transaction has left the mempool without a block.
func (p *Pool) Evict(hash Hash) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if entry := p.waiting[hash]; entry != nil {
		p.remove(entry)
		p.rates.refund(entry)
	}
}

// Block is a committed block, whoever proposed it.
type Block struct {
	Hashes []Hash
	// Failed reports whether the transaction at an index was refused.
	Failed func(i int) bool
	// Heaviest is the most work of one transaction, and Took how long this node needed for all.
	Heaviest, Took time.Duration
}

// Commit notes that a block has taken its transactions out of the mempool.
func (p *Pool) Commit(block Block, now time.Time) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for i, hash := range block.Hashes {
		entry := p.waiting[hash]
		if entry == nil {
			continue
		}
		p.remove(entry)
		if entry.sender.advance(now); !entry.urgent {
			entry.sender.served += entry.Work.Seconds()
		}
		if block.Failed(i) {
			p.rates.refund(entry)
		}
		// All sign-ups share one account, so a wait for one of them would hold up the others.
		if block.Failed(i) && entry.Account != "" {
			entry.sender.wasteSignUps(entry.SignUps, p.rates.SignUp)
		}
	}
	if block.Heaviest > quickWork {
		p.heavyAfter = now.Add(max(heavyPause, heavyRest*block.Took))
	}
	if p.blocks++; p.blocks%forgetAfter == 0 {
		for _, entry := range p.waiting {
			if p.blocks-entry.seenAt > forgetAfter {
				p.remove(entry)
			}
		}
	}
}
