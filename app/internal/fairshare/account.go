package fairshare

import (
	"math"
	"time"

	pb "github.com/arcade/arcade/proto/arcade/v1"
)

const (
	// crowd is how many busy accounts the shares are sized for.
	crowd = 1000
	// memory is how long it takes for what an account asked for to fade to a third.
	memory = 15 * time.Second
	// An account is pushing if more than this many of its transactions have lately been refused.
	pushing = 1.5
	// minSweep is how many accounts the pool follows before it looks for idle ones.
	minSweep = 4096
)

// reserved returns the part of something shared that an account must leave for others,
// when it wants some of it and has lately asked for more. It is nearly nothing for an
// account that stays under a fair share, and grows to a half. So under a flood the last
// of it goes to those who ask for least. What is wanted now counts only up to the fair
// share, or one large transaction would wait behind any number of small ones.
func reserved(wanted, asked, fair float64) float64 {
	return min(0.5, math.Log2(1+(min(wanted, fair)+asked)/fair)/24)
}

type account struct {
	// latest is the last transaction that it sent, and asked all before that, admitted or
	// not. Sending the latest again is patience, and adds nothing.
	latestHash    Hash
	latest, asked load
	// served is the seconds of work that blocks have spent on it.
	served float64
	// refusals counts its transactions that were not admitted, and refusedMoves the urgent ones of those.
	refusals, refusedMoves float64
	// at is the moment up to which those amounts have faded.
	at time.Time

	waiting load
	moves   int

	txs, work, bytes, rows bucket
	// signUpsAfter is when it may create accounts again, after failing to.
	signUpsAfter time.Time
}

func (a *account) advance(now time.Time) {
	passed := now.Sub(a.at)
	if a.at = now; passed <= 0 {
		return
	}
	kept := math.Exp(-passed.Seconds() / memory.Seconds())
	a.latest, a.asked, a.served = load{}.plus(a.latest, kept), load{}.plus(a.asked, kept), a.served*kept
	a.refusals, a.refusedMoves = a.refusals*kept, a.refusedMoves*kept
	for _, b := range [...]*bucket{&a.txs, &a.work, &a.bytes, &a.rows} {
		b.refill(passed)
	}
}

func (a *account) ask(tx Tx) (repeated bool) {
	if repeated = tx.Hash == a.latestHash; !repeated {
		a.latestHash, a.latest, a.asked = tx.Hash, loadOf(tx), a.asked.plus(a.latest, 1)
	}
	return repeated
}

func (a *account) refuse(entry *waitingTx) {
	if a.refusals++; entry.urgent {
		a.refusedMoves++
	}
}

func (a *account) checkRates(entry *waitingTx) error {
	const tooMany = "this node takes %g transactions a second from one account: slow down"
	switch {
	case entry.urgent && !a.txs.has(1, 0):
		// A client tries again on BUSY, and may give up its game on RATE_LIMITED.
		return pb.Code_BUSY.Errorf(tooMany, a.txs.PerSecond)
	case entry.urgent:
	case !a.txs.has(1, 0):
		return pb.Code_RATE_LIMITED.Errorf(tooMany, a.txs.PerSecond)
	case !a.work.has(milliseconds(entry.Work), 0):
		return pb.Code_RATE_LIMITED.Errorf("this node does %g ms of work a second for one account: slow down", a.work.PerSecond)
	case !a.bytes.has(diskBytes(entry.Tx), 0):
		return pb.Code_RATE_LIMITED.Errorf("this node takes %.0f bytes a day from one account: try again later", a.bytes.perDay())
	case !a.rows.has(float64(entry.Rows), 0):
		return pb.Code_RATE_LIMITED.Errorf("this node takes %.0f new games, runs and keys a day from one account: try again later", a.rows.perDay())
	case entry.SignUps > 0 && a.at.Before(a.signUpsAfter):
		return pb.Code_BUSY.Errorf("the last accounts that %s tried to create were refused: try again in %s", entry.Account, a.signUpsAfter.Sub(a.at).Round(time.Second))
	}
	return nil
}

func (a *account) charge(entry *waitingTx) {
	if a.txs.take(1); !entry.urgent {
		a.work.take(milliseconds(entry.Work))
		a.bytes.take(diskBytes(entry.Tx))
		a.rows.take(float64(entry.Rows))
	}
}

// wasteSignUps makes an account wait for as long as the node would take to allow the
// accounts that it failed to create. The node has had them back, but without the wait
// a stream of doomed transactions could hold all of them at every moment.
func (a *account) wasteSignUps(count int, rate Rate) {
	if count == 0 || rate.PerSecond <= 0 {
		return
	}
	if a.signUpsAfter.Before(a.at) {
		a.signUpsAfter = a.at
	}
	a.signUpsAfter = a.signUpsAfter.Add(time.Duration(min(float64(count)/rate.PerSecond, time.Hour.Seconds()) * float64(time.Second)))
}

// idle reports whether forgetting the account would hardly change anything.
func (a *account) idle() bool {
	for i, asked := range a.asked.plus(a.latest, 1).room() {
		if asked > ordinaryRoom[i]/crowd {
			return false
		}
	}
	return a.waiting.txs == 0 && a.moves == 0 && !a.at.Before(a.signUpsAfter) &&
		a.txs.used == 0 && a.work.used == 0 && a.bytes.used == 0 && a.rows.used == 0
}

type accounts struct {
	byName  map[string]*account
	sweepAt int
}

func newAccounts() accounts { return accounts{map[string]*account{}, minSweep} }

// get returns an account as it stands now. All sign-ups share the one without a name,
// which has no rates of its own.
func (all *accounts) get(name string, rates Rates, now time.Time) *account {
	if a := all.byName[name]; a != nil {
		a.advance(now)
		return a
	}
	if len(all.byName) >= all.sweepAt {
		for other, a := range all.byName {
			if a.advance(now); a.idle() {
				delete(all.byName, other)
			}
		}
		all.sweepAt = max(minSweep, 2*len(all.byName))
	}
	a := &account{at: now}
	if name != "" {
		a.txs.Rate, a.work.Rate, a.bytes.Rate, a.rows.Rate = rates.Account, rates.AccountWork, rates.AccountBytes, rates.AccountRows
	}
	all.byName[name] = a
	return a
}
