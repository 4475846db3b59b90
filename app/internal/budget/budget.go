// Package budget shares a node's memory and connections among those who call it.
//
// Each connection is charged for what it holds: its buffers, the request as it arrives,
// and whatever a handler reserves before it builds an answer. When something runs
// short, a connection is closed to make room:
//
//  1. one that is only waiting, for its caller or for a block; or else
//  2. one of an address that holds far more than the newcomer's.
//
// If there is neither, the newcomer is refused with BUSY. So one address may use all that
// nobody else wants, which is what a node behind a proxy needs, and still shuts nobody out.
package budget

import (
	"context"
	"net/netip"
	"sync"
	"time"

	"github.com/arcade/arcade/app/internal/wait"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// Resource is something of which there is only so much.
type Resource int

// The resources. Those that are not exported are taken on a handler's behalf.
const (
	// Stream, Run and RPCSocket are the places for requests that stay open.
	Stream Resource = iota
	Run
	// Spectator is taken besides Run by one who only looks, so that half of those stay for players.
	Spectator
	RPCSocket
	connections
	// memory is all the bytes that are held.
	memory
	// unreserved is the memory of large requests and of those that stay open. What it
	// leaves of memory is the reserve for small requests, such as a move.
	unreserved
	// large is the memory of large requests. What it leaves of unreserved is for streams.
	large
	resources
)

// amounts is so much of each resource.
type amounts [resources]int64

func (a *amounts) add(other amounts, sign int64) {
	for r := range a {
		a[r] += sign * other[r]
	}
}

const (
	// smallBytes is the most memory that a connection may hold and still count as small.
	smallBytes = 320 << 10
	// retryPause is how often a request that waits for memory looks again.
	retryPause = 10 * time.Millisecond
	// maxWaiting bounds the requests that wait for memory outside the reserve.
	maxWaiting = 64
	// A connection gives way once it has waited for shortGrace. It has longGrace before it
	// loses a stream, a run or a large answer, since a slow link that moves on is no abuse.
	shortGrace = 100 * time.Millisecond
	longGrace  = time.Second
	// An address is a hog if it holds over 1/hogShare of a resource.
	hogShare = 8
	// To find one that gives way, minSample connections are compared, and up to maxSample if none is idle.
	minSample, maxSample = 32, 512
)

// Limits are a node's settings.
type Limits struct {
	// MemoryBytes is the most that requests may add to the process.
	MemoryBytes                int64
	Connections, Streams, Runs int
	// Proxies are trusted to name the caller in X-Forwarded-For.
	Proxies []netip.Prefix
}

// Budget is safe for concurrent use.
type Budget struct {
	limit   amounts
	proxies []netip.Prefix
	// now tells how long connections have been idle. Tests replace it, and shorten patience.
	now func() time.Time
	// patience is how long a request waits for memory.
	patience time.Duration

	mutex sync.Mutex
	// used includes leaving, which is held by connections that were told to close.
	used, leaving amounts
	byAddress     map[netip.Prefix]*amounts
	holders       [resources]map[*conn]struct{}
	waiting       int
}

// New returns a budget of which nothing is used.
func New(limits Limits) *Budget {
	// Go's collector lets garbage grow as large as the live memory, and needs some slack besides.
	live, all := limits.MemoryBytes*42/100, int64(limits.Connections)
	b := &Budget{proxies: limits.Proxies, now: time.Now, patience: time.Second, byAddress: map[netip.Prefix]*amounts{}, limit: amounts{
		connections: all, memory: live, unreserved: live * 17 / 20, large: limits.MemoryBytes / 5,
		// Together these leave some connections for plain requests, whatever the settings.
		Stream: min(int64(limits.Streams), all*3/4), Run: min(int64(limits.Runs), all/8), RPCSocket: all / 32,
	}}
	b.limit[Spectator] = (b.limit[Run] + 1) / 2
	for r := range b.holders {
		b.holders[r] = map[*conn]struct{}{}
	}
	return b
}

// take charges a connection, making room if it can. It calls want under the lock, and
// then granted too if it succeeds.
func (b *Budget) take(ctx context.Context, c *conn, want func() amounts, granted func(amounts)) error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for began := time.Now(); ; {
		if c.closed {
			return context.Canceled
		}
		wanted := want()
		short, ok := b.shortOf(wanted, amounts{})
		if ok {
			b.charge(c, wanted, 1)
			granted(wanted)
			return nil
		}
		stillShort, roomIsComing := b.shortOf(wanted, b.leaving)
		if !roomIsComing {
			if other := b.nextToGiveWay(stillShort, c, wanted[stillShort]); other != nil {
				b.evict(other)
				continue
			}
		}
		// Places are held for minutes, so waiting for one is futile. A batch of calls that
		// was just refused does not wait again for each.
		futile := short <= RPCSocket || short > memory && b.waiting >= maxWaiting || time.Since(c.refusedAt) < b.patience
		if futile && !roomIsComing || time.Since(began) > b.patience || !b.pause(ctx) {
			c.refusedAt = time.Now()
			return b.refusal(short)
		}
	}
}

// pause waits without the lock.
func (b *Budget) pause(ctx context.Context) bool {
	b.waiting++
	length := retryPause * time.Duration(1+b.waiting/maxWaiting) // so that a crowd does not keep the lock busy
	b.mutex.Unlock()
	live := wait.For(ctx, length)
	b.mutex.Lock()
	b.waiting--
	return live
}

// shortOf returns a resource of which too little is left, even with freed, or else true.
// It names the narrowest, since closing its holders frees the wider ones too.
func (b *Budget) shortOf(wanted, freed amounts) (Resource, bool) {
	for _, r := range [...]Resource{Stream, Run, Spectator, RPCSocket, large, unreserved, connections, memory} {
		if wanted[r] > 0 && b.used[r]-freed[r]+wanted[r] > b.limit[r] {
			return r, false
		}
	}
	return 0, true
}

func (b *Budget) refusal(short Resource) error {
	switch limit := b.limit[short]; short {
	case Stream:
		return pb.Code_BUSY.Errorf("this node serves %d streams, which is its limit", limit)
	case Run:
		return pb.Code_BUSY.Errorf("this node steps %d runs at once, which is its limit: try again soon", limit)
	case Spectator:
		return pb.Code_BUSY.Errorf("this node shows %d replays and live attempts at once, which is its limit: try again soon", limit)
	case RPCSocket:
		return pb.Code_BUSY.Errorf("this node serves %d WebSockets of CometBFT's RPC, which is its limit", limit)
	case connections:
		return pb.Code_BUSY.Errorf("this node has %d connections at work, which is its limit: try again soon", limit)
	}
	return pb.Code_BUSY.Errorf("other requests hold the memory that this one needs: try again soon")
}

// nextToGiveWay returns the connection to close so that newcomer gets more of a resource, or nil.
func (b *Budget) nextToGiveWay(r Resource, newcomer *conn, wanted int64) *conn {
	grace := shortGrace
	if r != connections && r != memory && r != RPCSocket {
		grace = longGrace
	}
	longEnough := b.now().Add(-grace).UnixNano()
	hoggish := max(b.limit[r]/hogShare, b.heldBy(newcomer.address)[r]+wanted)

	var idle, hog *conn
	var idleSince, idleShare, hogsShare int64
	sampled := 0
	for c := range b.holders[r] { // A map's order is random, so this is a sample.
		if c == newcomer {
			continue
		}
		share, since := b.heldBy(c.address)[r], c.waitingSince()
		if since <= longEnough && (share > idleShare || share == idleShare && since < idleSince) {
			idle, idleSince, idleShare = c, since, share
		}
		if share > hoggish && (share > hogsShare || share == hogsShare && c.held[r] > hog.held[r]) {
			hog, hogsShare = c, share
		}
		if sampled++; sampled == maxSample || sampled >= minSample && idle != nil {
			break
		}
	}
	if idle != nil {
		return idle
	}
	return hog
}

func (b *Budget) heldBy(address netip.Prefix) *amounts {
	if held := b.byAddress[address]; held != nil {
		return held
	}
	return new(amounts)
}

// charge adds to what a connection holds, or with the sign -1 takes from it.
func (b *Budget) charge(c *conn, change amounts, sign int64) {
	b.used.add(change, sign)
	c.held.add(change, sign)
	ofAddress := b.heldBy(c.address)
	if ofAddress.add(change, sign); *ofAddress == (amounts{}) {
		delete(b.byAddress, c.address)
	} else {
		b.byAddress[c.address] = ofAddress
	}
	for r, changed := range change {
		if changed != 0 && c.held[r] == 0 {
			delete(b.holders[r], c)
		} else if changed != 0 {
			b.holders[r][c] = struct{}{}
		}
	}
}

// evict closes a connection. One that is waiting ends at once. A handler that is at
// work keeps its memory until it notices, so that stays counted until conn.Close.
func (b *Budget) evict(c *conn) {
	held, atWork := c.held, c.waitingSince() == notWaiting
	b.charge(c, held, -1)
	if c.closed = true; atWork {
		c.leaving = held
		b.used.add(held, 1)
		b.leaving.add(held, 1)
	}
	c.cancel()
	go c.Conn.Close() // It waits for the connection's reader, which must not hold up the lock.
}
