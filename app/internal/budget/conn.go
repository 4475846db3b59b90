package budget

import (
	"context"
	"fmt"
	"io"
	"math"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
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

func (c *conn) Close() error {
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

// Guard puts all of a server's requests under the budget. It must then serve the listener that Listen returns.
func (b *Budget) Guard(server *http.Server) {
	server.ConnContext = func(ctx context.Context, accepted net.Conn) context.Context {
		c := accepted.(*conn)
		ctx, cancel := context.WithCancel(ctx)
		context.AfterFunc(c.ctx, cancel)
		return context.WithValue(ctx, holdKey{}, &hold{conn: c, small: smallBytes})
	}
	server.ConnState = func(accepted net.Conn, state http.ConnState) {
		if state == http.StateIdle {
			accepted.(*conn).awaitRequest()
		}
	}
	next := server.Handler
	server.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c := holdOf(r.Context()).conn
		c.serving.Store(true)
		c.idleSince.Store(notWaiting)
		defer c.beginIdling()
		b.learnCaller(c, r)
		ctx, release := Scope(r.Context())
		defer release()
		if r = r.WithContext(ctx); r.ContentLength != 0 {
			w.Header().Set("Connection", "close")
			r.Body = requestBody{r.Body, w.Header()}
		}
		next.ServeHTTP(w, r)
	})
}

// requestBody keeps the connection open only if it is read to its end. To keep one with
// an unread body, net/http would wait for the rest while the answer holds its memory.
type requestBody struct {
	io.ReadCloser
	answer http.Header
}

func (b requestBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if err == io.EOF {
		b.answer.Del("Connection")
	}
	return n, err
}

// Listen returns a listener whose connections are charged to the budget.
func (b *Budget) Listen(plain net.Listener) net.Listener { return listener{plain, b} }

// learnCaller moves a proxy's connection to the address that this request came from.
func (b *Budget) learnCaller(c *conn, r *http.Request) {
	if len(b.proxies) == 0 {
		return
	}
	// Each proxy appends the address that it heard from. What comes before the last stranger may be forged.
	caller := parseAddr(r.RemoteAddr)
	for _, hop := range slices.Backward(strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")) {
		trusted := slices.ContainsFunc(b.proxies, func(proxy netip.Prefix) bool { return proxy.Contains(caller) })
		if !trusted || !parseAddr(hop).IsValid() {
			break
		}
		caller = parseAddr(hop)
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	held := c.held
	b.charge(c, held, -1)
	c.address = addressOf(caller)
	b.charge(c, held, 1)
}

// parseAddr reads an IP address with or without a port. The result is not valid if there is none.
func parseAddr(text string) netip.Addr {
	text = strings.TrimSpace(text)
	if withPort, err := netip.ParseAddrPort(text); err == nil {
		return withPort.Addr().Unmap().WithZone("")
	}
	addr, _ := netip.ParseAddr(text)
	return addr.Unmap().WithZone("")
}

// addressOf returns what counts as one caller. Under IPv6 a household has a whole /64.
func addressOf(addr netip.Addr) netip.Prefix {
	prefix, _ := addr.Prefix(min(addr.BitLen(), 64))
	return prefix
}
