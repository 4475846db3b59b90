package budget

import (
	"context"
	"fmt"
	"io"
	"math"
	"net"
	"net/netip"
	"slices"
	"sync/atomic"
	"time"

	pb "github.com/arcade/arcade/proto/arcade/v1"
)

const (
	// connectionBytes is what net/http keeps for a connection: stacks, buffers and a usual request.
	connectionBytes = 28 << 10
	// freeHeaderBytes is the part of it that pays for headers, in the measure of parsedSize.
	freeHeaderBytes = 6 << 10
	// smallHeaderBytes is as smallBytes, for a connection that has sent only headers.
	smallHeaderBytes = 96 << 10
	// progressBytes is how much of a body or an answer must pass for the caller to count as moving.
	progressBytes = 64 << 10

	// lingerTimeout and maxLingerBytes bound what Close discards.
	lingerTimeout  = 2 * time.Second
	maxLingerBytes = 16 << 20

	notWaiting = math.MaxInt64
)

// conn is a connection and its account.
type conn struct {
	net.Conn
	budget *Budget
	// ctx ends when the connection is told to close.
	ctx    context.Context
	cancel context.CancelFunc
	// headers pays for a request's headers, until it has been answered.
	headers atomic.Pointer[hold]
	serving atomic.Bool
	// unread is set while some of a request has not been read.
	unread atomic.Bool
	// idleSince and writingSince are when a wait began, in Unix nanoseconds, or notWaiting.
	idleSince, writingSince atomic.Int64

	// The budget's mutex guards the rest.
	address       netip.Prefix
	held, leaving amounts
	closed        bool
	refusedAt     time.Time
}

func (c *conn) waitingSince() int64 { return min(c.idleSince.Load(), c.writingSince.Load()) }

func (c *conn) beginIdling() { c.idleSince.Store(c.budget.now().UnixNano()) }

// Read charges for headers as they arrive. ReadAll does that for a body.
func (c *conn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if !c.serving.Load() && n > 0 {
		if err := c.headers.Load().reserve(c.ctx, parsedSize(p[:n])); err != nil {
			c.refuse(err)
			c.unread.Store(true)
			return 0, &net.OpError{Op: "read", Err: err}
		}
	}
	return n, err
}

// Write notes how long the caller has been leaving its answer unread.
func (c *conn) Write(p []byte) (written int, err error) {
	defer c.writingSince.Store(notWaiting)
	for piece := range slices.Chunk(p, progressBytes) {
		c.writingSince.Store(c.budget.now().UnixNano())
		n, err := c.Conn.Write(piece)
		if written += n; err != nil {
			return written, err
		}
	}
	return written, nil
}

// CloseWrite lets net/http end an early refusal without the reset that could lose it.
func (c *conn) CloseWrite() error {
	if tcp, ok := c.Conn.(*net.TCPConn); ok {
		return tcp.CloseWrite()
	}
	return nil
}

// Close first discards what is still coming of a request that was refused early. Closing
// over unread bytes would reset the connection, and the caller would lose the refusal.
func (c *conn) Close() error {
	if c.unread.Swap(false) {
		_ = c.CloseWrite()
		_ = c.SetReadDeadline(time.Now().Add(lingerTimeout))
		go func() {
			_, _ = io.CopyN(io.Discard, c.Conn, maxLingerBytes)
			_ = c.Close()
		}()
		return nil
	}
	b := c.budget
	b.mutex.Lock()
	b.charge(c, c.held, -1)
	b.used.add(c.leaving, -1)
	b.leaving.add(c.leaving, -1)
	c.leaving, c.closed = amounts{}, true
	b.mutex.Unlock()
	c.cancel()
	return c.Conn.Close()
}

// refuse answers BUSY to a request that no handler will see.
func (c *conn) refuse(why error) {
	body := fmt.Sprintf(`{"code":%d,"error":%q}`, pb.Code_BUSY, why)
	_ = c.SetWriteDeadline(time.Now().Add(shortGrace))
	_, _ = fmt.Fprintf(c.Conn, "HTTP/1.1 503 Service Unavailable\r\nContent-Type: application/json\r\nContent-Length: %d\r\nConnection: close\r\n\r\n%s", len(body), body)
}

type listener struct {
	net.Listener
	budget *Budget
}

func (l listener) Accept() (net.Conn, error) {
	for {
		accepted, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		if c := l.budget.admit(accepted); c != nil {
			return c, nil
		}
	}
}

// admit returns nil if it has refused and closed the connection.
func (b *Budget) admit(accepted net.Conn) *conn {
	c := &conn{Conn: accepted, budget: b, address: addressOf(parseAddr(accepted.RemoteAddr().String()))}
	c.ctx, c.cancel = context.WithCancel(context.Background())
	c.writingSince.Store(notWaiting)
	c.awaitRequest()
	want := func() amounts { return amounts{connections: 1, memory: connectionBytes} }
	// It has not had its chance to speak yet, however long it has waited here.
	if err := b.take(c.ctx, c, want, func(amounts) { c.beginIdling() }); err != nil {
		c.refuse(err)
		_ = c.Close()
		return nil
	}
	return c
}

func (c *conn) awaitRequest() {
	if last := c.headers.Swap(&hold{conn: c, small: smallHeaderBytes, prepaid: freeHeaderBytes}); last != nil {
		last.release()
	}
	c.serving.Store(false)
	c.beginIdling()
}
