package fairshare

import (
	"encoding/binary"
	"fmt"
	"slices"
	"testing"
	"time"

	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// testPool is a pool with its mempool and its clock.
type testPool struct {
	*Pool
	now     time.Time
	mempool []Tx
	made    uint64
}

func newTestPool(rates Rates) *testPool {
	pool := NewPool(rates)
	pool.SetQuick(true)

	return &testPool{Pool: pool, now: time.Unix(1e9, 0)}
}

func light(account string) Tx {
	return Tx{Account: account, Bytes: 200, Work: 570 * time.Microsecond, Rows: 1}
}

func rival(n int) string { return fmt.Sprint("rival", n%crowd) }

// send gives a transaction a hash, unless it is being sent again.
func (p *testPool) send(tx *Tx) pb.Code {
	if tx.Hash == (Hash{}) {
		p.made++
		binary.BigEndian.PutUint64(tx.Hash[:], p.made)
	}
	err := p.Foresee(*tx, p.now)
	if err == nil || tx.Bytes > MaxMoveBytes {
		err = p.Admit(*tx, p.now, func() error { return nil })
	}
	if err == nil {
		p.mempool = append(p.mempool, *tx)
	}
	return pb.CodeOf(err)
}

// next commits a quick block, a tenth of a second later.
func (p *testPool) next() (taken map[Hash]bool) {
	p.now, taken = p.now.Add(100*time.Millisecond), map[Hash]bool{}
	block := Block{Failed: func(int) bool { return false }}
	for _, i := range p.Propose(p.mempool, func(int) bool { return true }, Room{Bytes: 4 << 20, Work: 500 * time.Millisecond}, p.now) {
		tx := p.mempool[i]
		taken[tx.Hash], block.Hashes, block.Heaviest = true, append(block.Hashes, tx.Hash), max(block.Heaviest, tx.Work)
	}
	p.Commit(block, p.now)
	p.mempool = slices.DeleteFunc(p.mempool, func(tx Tx) bool { return taken[tx.Hash] })
	for _, tx := range p.mempool {
		p.Keep(tx.Hash)
	}
	return taken
}

// Each flood is 5,000 transactions or 20 MB a second, from a thousand accounts.
func TestAnHonestTransactionGetsItsTurnInAFlood(t *testing.T) {
	heavy := func(account string) Tx { return Tx{Account: account, Bytes: 300_000, Work: 250 * time.Millisecond} }
	medium := func(account string) Tx { return Tx{Account: account, Bytes: 4000, Work: quickWork} }
	scarce := Rates{NodeRows: Rate{PerSecond: 10, Burst: 2000}, NodeBytes: Rate{PerSecond: 50_000, Burst: 5e6}}
	for name, c := range map[string]struct {
		flood, honest func(string) Tx
		each, blocks  int
		rates         Rates
	}{
		"light among light":     {light, light, 500, 10, Rates{}},
		"light among heavy":     {heavy, light, 7, 1, Rates{}},
		"light among medium":    {medium, light, 500, 45, Rates{}},
		"medium among light":    {light, medium, 500, 10, Rates{}},
		"heavy among light":     {light, heavy, 500, 10, Rates{}},
		"heavy among heavy":     {heavy, heavy, 7, 120, Rates{}},
		"the node's rates gone": {light, light, 500, 10, scarce},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, sent := newTestPool(c.rates), 0
			flood := func() {
				for range c.each {
					p.send(new(c.flood(rival(sent))))
					sent++
				}
			}
			for sent < 2*crowd || sent < 30*c.each {
				flood()
				p.next()
			}
			honest, admitted := c.honest("ann"), false
			for range c.blocks {
				flood()
				admitted = admitted || p.send(&honest) == pb.Code_OK
				if p.next()[honest.Hash] {
					return
				}
			}
			t.Errorf("it waits after %d blocks; admitted: %v", c.blocks, admitted)
		})
	}
}

func TestABusyAccountIsNotPassedOverForEver(t *testing.T) {
	p := newTestPool(Rates{})
	for range 50 {
		p.send(new(Tx{Account: "ann", Bytes: 200, Work: quickWork}))
		p.next()
	}
	own := light("ann")
	if code := p.send(&own); code != pb.Code_OK {
		t.Fatal(code)
	}
	// Accounts that have had nothing yet keep every block full.
	for block := range 35 {
		for i := range 100 {
			p.send(new(light(fmt.Sprint("new", block, "-", i))))
		}
		if p.next()[own.Hash] {
			return
		}
	}
	t.Error("it still waits")
}

func TestHeavyTransactionsGoOneASecondAndNoneStarves(t *testing.T) {
	p := newTestPool(Rates{})
	for i := range 4 {
		p.send(&Tx{Account: rival(i), Work: 200 * time.Millisecond})
	}
	var at []int
	for block := range 40 {
		for range p.next() {
			at = append(at, block)
		}
	}
	if !slices.Equal(at, []int{0, 10, 20, 30}) {
		t.Errorf("they went in the blocks %v", at)
	}
}

func TestAFloodOfMovesLeavesRoomForEveryAccountsFirst(t *testing.T) {
	p := newTestPool(Rates{})
	move := func(account string, match int) *Tx {
		return &Tx{Account: account, Bytes: 250, Work: 270 * time.Microsecond, Match: uint64(match), OnTurn: true}
	}
	for i := range 30_000 {
		p.send(move(rival(i), i+1))
	}
	p.next()
	for i := range 30_000 {
		p.send(move(rival(i), i+30_001))
	}
	if len(p.mempool) != sharedMoveRoom {
		t.Errorf("%d moves of those who push wait", len(p.mempool))
	}
	// That her other transactions are refused takes nothing from her move.
	for range 300 {
		p.send(new(light("ann")))
	}
	honest := move("ann", 1<<30)
	if p.send(honest) != pb.Code_OK || len(p.mempool) >= MempoolSize || !p.next()[honest.Hash] {
		t.Errorf("the move is refused, or not in the next block; %d wait", len(p.mempool))
	}
}

func TestTheRatesOfAnAccount(t *testing.T) {
	for name, c := range map[string]struct {
		rates Rates
		burst int
	}{
		"work":  {Rates{AccountWork: Rate{PerSecond: 0.6, Burst: 3}}, 5},
		"bytes": {Rates{AccountBytes: Rate{PerSecond: 550, Burst: 1650}}, 3},
		"rows":  {Rates{AccountRows: Rate{PerSecond: 1, Burst: 4}}, 4},
	} {
		p := newTestPool(c.rates)
		admitted := func(account string) (n int) {
			for ; n < 100; n++ {
				if code := p.send(new(light(account))); code != pb.Code_OK {
					if code != pb.Code_RATE_LIMITED {
						t.Errorf("%s: the refusal is %s", name, code)
					}
					break
				}
			}
			return n
		}
		first, other := admitted("ann"), admitted("ben")
		move := p.send(&Tx{Account: "ann", Bytes: 250, Work: time.Millisecond, Match: 1})
		p.now = p.now.Add(time.Second)
		if later := admitted("ann"); first != c.burst || other != c.burst || later != 1 || move != pb.Code_OK {
			t.Errorf("%s: bursts of %d and %d, then a move is %s, and a second later %d get in", name, first, other, move, later)
		}
	}
}

func TestTheNodesRatesBoundWhatACrowdAdds(t *testing.T) {
	const seconds = 20
	rows, bytes := Rate{PerSecond: 10, Burst: 300}, Rate{PerSecond: 5500, Burst: 165_000}
	for _, rates := range []Rates{{NodeRows: rows}, {NodeBytes: bytes}} {
		p, committed := newTestPool(rates), 0
		for block := range 10 * seconds {
			for i := range 50 {
				p.send(new(light(rival(50*block + i))))
			}
			committed += len(p.next())
		}
		if most := 300 + 10*seconds; committed > most || committed < most/2 {
			t.Errorf("%+v lets %d in, and at most %d may", rates, committed, most)
		}
	}
}

func TestWhatTheMempoolDroppedInSilenceIsForgotten(t *testing.T) {
	p := newTestPool(Rates{})
	for code := pb.Code_OK; code == pb.Code_OK; {
		code = p.send(new(light("ann")))
	}
	p.mempool = nil
	for range 2 * forgetAfter {
		p.next()
	}
	if code := p.send(new(light("ann"))); code != pb.Code_OK || len(p.waiting) != 1 {
		t.Errorf("ann gets %s, and %d wait", code, len(p.waiting))
	}
}

func TestIdleAccountsAreForgotten(t *testing.T) {
	p := newTestPool(Rates{Account: Rate{PerSecond: 1, Burst: 1}})
	for i := range 5 * minSweep {
		if p.send(new(light(fmt.Sprint(i)))); i%80 == 0 {
			p.next()
		}
	}
	if followed := len(p.accounts.byName); followed > minSweep {
		t.Errorf("%d accounts are followed", followed)
	}
}

func TestOnlyAMoveThatAClockWaitsForIsClaimedAndOnlyOnce(t *testing.T) {
	p := newTestPool(Rates{})
	move := func(match uint64, onTurn bool) *Tx {
		return &Tx{Account: "ann", Bytes: 200, Match: match, OnTurn: onTurn}
	}
	for i, c := range []struct {
		tx   *Tx
		want bool
	}{{move(1, true), true}, {move(1, true), false}, {move(2, false), false}, {new(light("ann")), false}} {
		if code := p.send(c.tx); code != pb.Code_OK || p.ClaimUrgent(c.tx.Hash) != c.want || p.ClaimUrgent(c.tx.Hash) {
			t.Errorf("transaction %d (%s) should be claimed once: %t", i, code, c.want)
		}
	}
}
