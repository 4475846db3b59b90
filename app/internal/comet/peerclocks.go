package comet

import (
	"sync"
	"time"

	"github.com/cometbft/cometbft/p2p"
	gogotypes "github.com/cosmos/gogoproto/types"
)

const (
	// clockChannel is unused by CometBFT. A peer that lacks it is sent nothing on it.
	clockChannel = 0xA0
	// tellTimeEvery is how often a node tells its peers the time.
	tellTimeEvery = 5 * time.Second
	// keptReadings is how many of a peer's messages its clock is judged by.
	keptReadings = 3
)

// peerClocks is a reactor by which peers tell each other the time. CometBFT shows a
// validator's clock only in its votes. An idle chain has none, and a node cannot tell an
// old vote from one of a slow clock.
type peerClocks struct {
	p2p.BaseReactor
	now func() time.Time

	mutex    sync.Mutex
	readings map[p2p.ID][]reading
}

// reading is a peer's time, and when it arrived by this machine's monotonic clock.
type reading struct{ told, heard time.Time }

func newPeerClocks(now func() time.Time) *peerClocks {
	c := &peerClocks{now: now, readings: map[p2p.ID][]reading{}}
	c.BaseReactor = *p2p.NewBaseReactor("Clocks", c)
	return c
}

func (c *peerClocks) GetChannels() []*p2p.ChannelDescriptor {
	return []*p2p.ChannelDescriptor{{ID: clockChannel, Priority: 5, SendQueueCapacity: 1, RecvMessageCapacity: 32, MessageType: new(gogotypes.Timestamp)}}
}

func (c *peerClocks) InitPeer(peer p2p.Peer) p2p.Peer {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.readings[peer.ID()] = nil
	return peer
}

func (c *peerClocks) AddPeer(peer p2p.Peer) {
	go func() {
		for {
			if now, err := gogotypes.TimestampProto(c.now()); err == nil {
				peer.TrySend(p2p.Envelope{ChannelID: clockChannel, Message: now})
			}
			select {
			case <-time.After(tellTimeEvery):
			case <-peer.Quit():
				return
			}
		}
	}()
}

func (c *peerClocks) RemovePeer(peer p2p.Peer, _ any) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	delete(c.readings, peer.ID())
}

func (c *peerClocks) Receive(envelope p2p.Envelope) {
	message, _ := envelope.Message.(*gogotypes.Timestamp)
	told, err := gogotypes.TimestampFromProto(message)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if readings, connected := c.readings[envelope.Src.ID()]; connected && err == nil {
		c.readings[envelope.Src.ID()] = append(readings[max(0, len(readings)+1-keptReadings):], reading{told, time.Now()})
	}
}

// PeerTime returns what the clock of a connected peer reads now, if the peer has said.
func (n *Node) PeerTime(peer string) (latest time.Time, known bool) {
	n.clocks.mutex.Lock()
	defer n.clocks.mutex.Unlock()
	// A delay can only make a clock look slow, so the reading that gives the latest time is the best.
	for _, r := range n.clocks.readings[PeerID(peer)] {
		if now := r.told.Add(time.Since(r.heard)); !known || now.After(latest) {
			latest, known = now, true
		}
	}
	return latest, known
}
