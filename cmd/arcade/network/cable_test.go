package network

import (
	"io"
	"net"
	"strings"
	"sync"
	"testing"
)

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
