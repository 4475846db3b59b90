package main

import (
	"context"
	"fmt"
	"io"
	"net"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/node"
	"github.com/arcade/arcade/app/row"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// member is one node of a network, in a process of its own.
type member struct {
	home
	server *server
	// client follows the node to the port that it takes at each start.
	client atomic.Pointer[client.Client]
}

// newTestnet makes the homes of validators, and starts none.
func newTestnet(t *testing.T, validators int) []*member {
	dir := filepath.Join(t.TempDir(), "net")
	newHome(t).run("testnet", "init", "--validators", fmt.Sprint(validators), "--out", dir, "--port", "0")
	members := make([]*member, validators)
	for i := range members {
		members[i] = newMember(home{t, string(node.TestnetHome(dir, i))})
		members[i].configure(func(c *node.Config) { c.Rates.SignUpsPerSecond = 0 })
	}
	return members
}

func newMember(h home) *member {
	m := &member{home: h}
	h.t.Cleanup(func() {
		if h.t.Failed() && m.server != nil {
			h.t.Logf("the log of %s:\n%s", h.dir, m.server.log.String())
		}
	})
	return m
}

func (m *member) must(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatalf("%s: %v", filepath.Base(m.dir), err)
	}
}

func (m *member) configure(change func(*node.Config)) {
	config, err := node.Home(m.dir).Config()
	m.must(err)
	change(&config)
	m.must(node.Home(m.dir).Prepare(config))
}

func (m *member) launch(args ...string) {
	m.server = m.serve(args...)
	connection, err := client.New(m.server.URL)
	m.must(err)
	m.client.Store(connection)
}

func startAll(members ...*member) {
	for _, m := range members {
		m.launch("start")
	}
}

func killAll(members ...*member) {
	for _, m := range members {
		_ = m.server.command.Process.Kill()
	}
	for _, m := range members {
		<-m.server.exited
	}
}

// status is empty while the node is down.
func (m *member) status() row.Node {
	status, _ := m.client.Load().Node(m.t.Context())
	return status
}

func (m *member) await(status string) {
	m.t.Helper()
	eventually(m.t, filepath.Base(m.dir)+" is "+status, func() bool { return m.status().Status == status })
}

var accountsMade atomic.Int64

// invite has a validator make an account, which is a change that shows on every node.
func (m *member) invite(ctx context.Context, by *member) (string, row.Receipt, error) {
	card, err := node.Home(by.dir).Card()
	if err != nil {
		return "", row.Receipt{}, err
	}
	key, err := node.Home(by.dir).ValidatorKey()
	if err != nil {
		return "", row.Receipt{}, err
	}
	signer, name := m.client.Load().Signer(card.Name, key), fmt.Sprint("guest", accountsMade.Add(1))
	receipt, err := signer.Send(ctx, &pb.Action_CreateAccount{CreateAccount: &pb.CreateAccount{Name: name, PublicKey: signer.PublicKey()}})
	return name, receipt, err
}

// commits sends one transaction through each member, signed by the first.
func commits(members ...*member) {
	for _, m := range members {
		m.t.Helper()
		ctx, cancel := context.WithTimeout(m.t.Context(), patience)
		_, _, err := m.invite(ctx, members[0])
		cancel()
		m.must(err)
	}
}

// agree waits until the members stand at one height, and compares their states there.
func agree(members ...*member) {
	t := members[0].t
	t.Helper()
	eventually(t, "all stand at one height", func() bool {
		var first row.Info
		for i, m := range members {
			info, err := m.client.Load().Info(t.Context())
			if i == 0 {
				first = info
			}
			if err != nil || info.Height != first.Height {
				return false
			}
			if info.AppHash != first.AppHash {
				t.Fatalf("at height %d, %s has the hash %s and %s has %s", info.Height, members[0].dir, first.AppHash, m.dir, info.AppHash)
			}
		}
		return true
	})
}

// load sends a trickle of transactions through every member, whether it is up or
// not, and remembers those that were reported committed.
type load struct {
	members   []*member
	cancel    context.CancelFunc
	senders   sync.WaitGroup
	mutex     sync.Mutex
	committed map[string]row.Receipt
	through   map[*member]int
}

func startLoad(members ...*member) *load {
	const (
		mostEach = 2000
		gap      = 100 * time.Millisecond
		// giveUp moves a sender on from the port of a node that has since started anew.
		giveUp = 3 * time.Second
	)
	l := &load{members: members, committed: map[string]row.Receipt{}, through: map[*member]int{}}
	var ctx context.Context
	ctx, l.cancel = context.WithTimeout(members[0].t.Context(), 3*patience)
	members[0].t.Cleanup(l.senders.Wait)
	for _, m := range members {
		l.senders.Go(func() {
			for sent := 0; sent < mostEach && ctx.Err() == nil; sent++ {
				attempt, cancel := context.WithTimeout(ctx, giveUp)
				if name, receipt, err := m.invite(attempt, m); err == nil {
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

func (l *load) count(m *member) int {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.through[m]
}

// flows waits until more of the load has been committed through each of some members.
func (l *load) flows(members ...*member) {
	const more = 3
	wanted := map[*member]int{}
	for _, m := range members {
		wanted[m] = l.count(m) + more
	}
	for _, m := range members {
		m.t.Helper()
		eventually(m.t, "the load flows through "+filepath.Base(m.dir), func() bool { return l.count(m) >= wanted[m] })
	}
}

// finish checks that every member has all that any reported committed, in that block.
func (l *load) finish() {
	l.cancel()
	l.senders.Wait()
	agree(l.members...)
	for _, m := range l.members {
		for name, receipt := range l.committed {
			_, err := m.client.Load().Account(m.t.Context(), name)
			m.must(err)
			tx, err := m.client.Load().Tx(m.t.Context(), receipt.Hash)
			if m.must(err); tx.Height != receipt.Height || tx.Code != pb.Code_OK {
				m.t.Fatalf("%s was reported in block %d, and %s has %+v", name, receipt.Height, m.dir, tx.Receipt)
			}
		}
	}
}

// cable carries the connections to some peers, and can be cut.
type cable struct {
	mutex sync.Mutex
	cut   bool
	open  []net.Conn
}

// to returns a peer's address by way of the cable.
func (c *cable) to(t *testing.T, peer string) string {
	id, address, _ := strings.Cut(peer, "@")
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = listener.Close()
		c.set(true)
	})
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			c.carry(near, address)
		}
	}()
	return id + "@" + listener.Addr().String()
}

func (c *cable) carry(near net.Conn, address string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.cut {
		_ = near.Close()
		return
	}
	far, err := net.Dial("tcp", address)
	if err != nil {
		_ = near.Close()
		return
	}
	c.open = append(c.open, near, far)
	pump := func(to, from net.Conn) {
		_, _ = io.Copy(to, from)
		_ = to.Close()
	}
	go pump(near, far)
	go pump(far, near)
}

func (c *cable) set(cut bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, connection := range c.open {
		_ = connection.Close()
	}
	c.cut, c.open = cut, nil
}

// refuses runs a command that must fail, and say something.
func (h home) refuses(saying string, args ...string) {
	h.t.Helper()
	if stdout, stderr, status := h.try(args...); status != 1 || !strings.Contains(stderr, saying) || strings.Contains(stderr, "goroutine ") {
		h.t.Fatalf("arcade %s: status %d, want 1 and %q\n%s%s", strings.Join(args, " "), status, saying, stdout, stderr)
	}
}
