package budget

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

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
			c.unread.Store(true)
			r.Body = requestBody{r.Body, c, w.Header()}
		}
		next.ServeHTTP(w, r)
	})
}

// requestBody keeps the connection open only if it is read to its end. To keep one with
// an unread body, net/http would wait for the rest while the answer holds its memory.
type requestBody struct {
	io.ReadCloser
	conn   *conn
	answer http.Header
}

func (b requestBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if err == io.EOF {
		b.answer.Del("Connection")
		b.conn.unread.Store(false)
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
