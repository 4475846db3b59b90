package network

import (
	"context"
	"path/filepath"
	"sync"
	"time"

	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/arcade/internal/testnet"
	"github.com/arcade/arcade/internal/testkit"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// load sends a trickle of transactions through every member, whether it is up or
// not, and remembers those that were reported committed.
type load struct {
	members   []*testnet.Member
	cancel    context.CancelFunc
	senders   sync.WaitGroup
	mutex     sync.Mutex
	committed map[string]row.Receipt
	through   map[*testnet.Member]int
}

func startLoad(members ...*testnet.Member) *load {
	const (
		mostEach = 2000
		gap      = 100 * time.Millisecond
		// giveUp moves a sender on from the port of a node that has since started anew.
		giveUp = 3 * time.Second
	)
	l := &load{members: members, committed: map[string]row.Receipt{}, through: map[*testnet.Member]int{}}
	var ctx context.Context
	ctx, l.cancel = context.WithTimeout(members[0].T.Context(), 3*testkit.Patience)
	members[0].T.Cleanup(l.senders.Wait)
	for _, m := range members {
		l.senders.Go(func() {
			for sent := 0; sent < mostEach && ctx.Err() == nil; sent++ {
				attempt, cancel := context.WithTimeout(ctx, giveUp)
				if name, receipt, err := m.Invite(attempt, m); err == nil {
					l.mutex.Lock()
					l.committed[name] = receipt
					l.through[m]++
					l.mutex.Unlock()
				}
				cancel()
				time.Sleep(gap)
			}
		})
	}
	return l
}

func (l *load) count(m *testnet.Member) int {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.through[m]
}

// flows waits until more of the load has been committed through each of some members.
func (l *load) flows(members ...*testnet.Member) {
	const more = 3
	wanted := map[*testnet.Member]int{}
	for _, m := range members {
		wanted[m] = l.count(m) + more
	}
	for _, m := range members {
		m.T.Helper()
		testkit.Eventually(m.T, "the load flows through "+filepath.Base(m.Dir), func() bool { return l.count(m) >= wanted[m] })
	}
}

// finish checks that every member has all that any reported committed, in that block.
func (l *load) finish() {
	l.cancel()
	l.senders.Wait()
	testnet.Agree(l.members...)
	for _, m := range l.members {
		for name, receipt := range l.committed {
			_, err := m.Client.Load().Account(m.T.Context(), name)
			m.Must(err)
			tx, err := m.Client.Load().Tx(m.T.Context(), receipt.Hash)
			if m.Must(err); tx.Height != receipt.Height || tx.Code != pb.Code_OK {
				m.T.Fatalf("%s was reported in block %d, and %s has %+v", name, receipt.Height, m.Dir, tx.Receipt)
			}
		}
	}
}
