package budget

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/arcade/arcade/internal/testkit"
)

const (
	mb = 1 << 20
	// Callers are told apart as behind a proxy, since not every system has more than one loopback address.
	ann, bob = "192.0.2.1", "192.0.2.2"
)

// port is a real server under a budget of 42 MiB of live memory, of which large requests get 20.
type port struct {
	t       *testing.T
	budget  *Budget
	address string
	// elapsed is the budget's clock, which only the test moves.
	elapsed atomic.Int64
}

// serve answers /?take=BYTES after it has read the body and reserved that much. With
// stream it takes a stream's place, with send it sends that many bytes, and with hold it
// then works, or with hold=idle waits, until the connection ends.
func serve(t *testing.T, connections int) *port {
	p := &port{t: t, budget: New(Limits{MemoryBytes: 100 * mb, Connections: connections, Streams: 4, Proxies: []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}})}
	p.budget.now, p.budget.patience = func() time.Time { return time.Unix(0, p.elapsed.Load()) }, 3*retryPause
	server := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, query := r.Context(), r.URL.Query()
		_, err := ReadAll(ctx, r.Body, r.ContentLength)
		if take, _ := strconv.Atoi(query.Get("take")); err == nil {
			err = Reserve(ctx, take)
		}
		if err == nil && query.Has("stream") {
			err = Occupy(ctx, Stream)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		if query.Get("hold") == "idle" {
			defer Idle(ctx)()
		}
		if send, _ := strconv.Atoi(query.Get("send")); send > 0 {
			_, _ = w.Write(make([]byte, send))
		}
		if query.Has("hold") && http.NewResponseController(w).Flush() == nil {
			<-ctx.Done()
		}
	})}
	p.budget.Guard(server)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	p.address = listener.Addr().String()
	go func() { _ = server.Serve(p.budget.Listen(listener)) }()
	t.Cleanup(func() {
		_ = server.Close()
		p.until("all is given back", func(b *Budget) bool {
			return b.used == amounts{} && b.leaving == amounts{} && len(b.byAddress)+len(b.holders[memory]) == 0
		})
	})
	return p
}

func (p *port) until(what string, holds func(*Budget) bool) {
	p.t.Helper()
	testkit.Eventually(p.t, what, func() bool {
		p.budget.mutex.Lock()
		defer p.budget.mutex.Unlock()
		return holds(p.budget)
	})
}

// age waits until count connections wait, and lets them all have done so for long.
func (p *port) age(count int) {
	p.t.Helper()
	p.until(fmt.Sprint(count, " connections wait"), func(b *Budget) bool {
		p.elapsed.Add(int64(longGrace))
		waiting := 0
		for c := range b.holders[connections] {
			if c.waitingSince() < p.elapsed.Load()-int64(5*longGrace) {
				waiting++
			}
		}
		return waiting == count
	})
}

func (p *port) send(text string) net.Conn {
	p.t.Helper()
	conn, err := net.Dial("tcp", p.address)
	if err != nil {
		p.t.Fatal(err)
	}
	p.t.Cleanup(func() { _ = conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(time.Minute))
	_, _ = io.WriteString(conn, text) // The server may refuse it midway.
	return conn
}

func request(from, query, more string) string {
	return fmt.Sprintf("POST /?%s HTTP/1.1\r\nHost: x\r\nX-Forwarded-For: %s\r\n%s\r\n", query, from, more)
}

func (p *port) expect(want int, conn net.Conn) net.Conn {
	p.t.Helper()
	response, err := http.ReadResponse(bufio.NewReader(conn), nil) //nolint:bodyclose // That would wait for an answer that is held open.
	if err != nil || response.StatusCode != want {
		p.t.Fatalf("the answer is %v, %v, and not %d", response, err, want)
	}
	return conn
}

func (p *port) grants(from, query string) {
	p.t.Helper()
	p.expect(http.StatusOK, p.send(request(from, query, "")))
}

func (p *port) refuses(from, query string) {
	p.t.Helper()
	_ = p.expect(http.StatusServiceUnavailable, p.send(request(from, query, ""))).Close()
}

// patient is for a step that must wait for another goroutine, however busy the machine is.
func (p *port) patient() {
	p.until("the budget is free", func(b *Budget) bool { b.patience = time.Minute; return true })
}

func (p *port) expectClosed(conn net.Conn) {
	p.t.Helper()
	if _, err := io.Copy(io.Discard, conn); err != nil && strings.Contains(err.Error(), "timeout") {
		p.t.Fatal("the connection has not given way")
	}
}

func TestTheLongestIdleConnectionGivesWay(t *testing.T) {
	for name, text := range map[string]string{
		"silent":              "",
		"within its headers":  "GET / HTTP/1.1\r\nHo",
		"within its body":     request("127.0.0.1", "", "Content-Length: 9\r\n") + "abc",
		"between requests":    request("127.0.0.1", "", ""),
		"waiting for a block": request("127.0.0.1", "hold=idle", ""),
	} {
		t.Run(name, func(t *testing.T) {
			p := serve(t, 2)
			oldest := p.send(text)
			p.age(1)
			p.send(text)
			p.age(2)
			p.grants("127.0.0.1", "")
			p.expectClosed(oldest)
		})
	}
}

func TestAConnectionIsRefusedWhileAllAreAtWork(t *testing.T) {
	p := serve(t, 2)
	p.grants("127.0.0.1", "hold")
	p.grants("127.0.0.1", "hold")
	p.expect(http.StatusServiceUnavailable, p.send(""))
}

func TestSmallRequestsAndStreamsPassLargeOnes(t *testing.T) {
	p := serve(t, 100)
	p.grants(ann, "hold&take="+strconv.Itoa(10*mb))
	p.grants(ann, "hold&take="+strconv.Itoa(10*mb))
	p.refuses(ann, "take="+strconv.Itoa(mb))
	p.grants(ann, "take=100000")
	p.grants(ann, "stream&hold")
}

func TestAStalledTransferGivesUpItsMemory(t *testing.T) {
	for name, text := range map[string]string{
		"an unfinished body": request(ann, "", "Content-Length: 3900000\r\n") + "abc",
		"an unread answer":   request(ann, fmt.Sprintf("take=%d&send=%d", 15*mb, 32*mb), ""),
	} {
		t.Run(name, func(t *testing.T) {
			p := serve(t, 100)
			p.send(text)
			p.until("it holds memory", func(b *Budget) bool { return b.used[large] > 0 })
			p.refuses(ann, "take="+strconv.Itoa(10*mb))
			p.age(1)
			p.grants(ann, "take="+strconv.Itoa(10*mb))
		})
	}
}

func TestOneAddressMayUseAllButNotKeepIt(t *testing.T) {
	for _, query := range []string{"hold&stream", "hold&take=" + strconv.Itoa(5*mb)} {
		p := serve(t, 100)
		for range 4 {
			p.grants(ann, query)
		}
		p.refuses(ann, query)
		// What the caller wrote into the header itself does not count.
		p.refuses(bob+", "+ann, query)
		p.patient()
		p.grants(bob, query)
		p.grants(bob, query)
	}
}

func TestOnlyATrustedProxyNamesTheCaller(t *testing.T) {
	b := New(Limits{Proxies: []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")}})
	for _, c := range []struct{ peer, header, want string }{
		{"192.0.2.9:1", "192.0.2.1", "192.0.2.9/32"},
		{"10.0.0.1:1", "192.0.2.7, 192.0.2.1, 10.0.0.2", "192.0.2.1/32"},
		{"[::ffff:10.0.0.1]:1", "[2001:db8::1]:443", "2001:db8::/64"},
		{"10.0.0.1:1", "unknown", "10.0.0.1/32"},
		{"10.0.0.1:1", "", "10.0.0.1/32"},
	} {
		account := new(conn)
		b.learnCaller(account, &http.Request{RemoteAddr: c.peer, Header: http.Header{"X-Forwarded-For": {c.header}}})
		if account.address.String() != c.want {
			t.Errorf("%q from %s counts as %s", c.header, c.peer, account.address)
		}
	}
}

func TestTextIsChargedAsItArrives(t *testing.T) {
	commas := strings.Repeat("0,", 16<<10)
	for name, text := range map[string]string{
		"headers":                "GET / HTTP/1.1\r\n" + strings.Repeat("a:\r\n", 8<<10),
		"a body of unknown size": request("127.0.0.1", "", "Transfer-Encoding: chunked\r\n") + fmt.Sprintf("%x\r\n%s\r\n", len(commas), commas),
	} {
		t.Run(name, func(t *testing.T) {
			p := serve(t, 100)
			p.grants("127.0.0.1", "hold&take="+strconv.Itoa(10*mb))
			p.grants("127.0.0.1", "hold&take="+strconv.Itoa(10*mb))
			p.expect(http.StatusServiceUnavailable, p.send(text))
		})
	}
}
