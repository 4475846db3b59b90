package budget

import (
	"bytes"
	"context"
	"io"
)

// The functions here act on the connection that a context came from. For any other
// context, as in a test or an audit, they limit nothing.

const (
	// freeBytes of a scope are paid for with the connection, and the rest in steps of
	// stepBytes, so that most reservations take no lock.
	freeBytes = 4 << 10
	stepBytes = 16 << 10
	// copies is how many times a body's bytes are in memory while it is parsed.
	copies = 4
	// itemBytes is the memory of one parsed header, parameter or JSON value, however short its text.
	itemBytes = 128
)

// hold is a part of what a connection holds, which is given back together. Only one goroutine uses it.
type hold struct {
	conn *conn
	held amounts
	// prepaid is held, and not yet reserved.
	prepaid int64
	// small is the memory of the connection above which this hold counts as large.
	small int64
}

type holdKey struct{}

func holdOf(ctx context.Context) *hold {
	h, _ := ctx.Value(holdKey{}).(*hold)
	return h
}

// Scope returns a context whose reservations last until release. Every request has one
// already. A scope is for one goroutine at a time.
func Scope(ctx context.Context) (scope context.Context, release func()) {
	outer := holdOf(ctx)
	if outer == nil {
		return ctx, func() {}
	}
	h := &hold{conn: outer.conn, small: smallBytes, prepaid: freeBytes}
	return context.WithValue(ctx, holdKey{}, h), h.release
}

func (h *hold) release() {
	if h.held == (amounts{}) {
		return
	}
	b := h.conn.budget
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if !h.conn.closed {
		b.charge(h.conn, h.held, -1)
	}
	h.held = amounts{}
}

// Reserve asks for memory that a handler is about to use. It waits up to a second, and
// then refuses with BUSY. Call it before the request has had any effect.
func Reserve(ctx context.Context, bytes int) error {
	if h := holdOf(ctx); h != nil {
		return h.reserve(ctx, int64(bytes))
	}
	return nil
}

func (h *hold) reserve(ctx context.Context, bytes int64) error {
	if bytes <= h.prepaid {
		h.prepaid -= bytes
		return nil
	}
	c := h.conn
	want := func() amounts {
		// Estimates are generous, and one beyond the whole budget could never be served.
		more := max(0, min(max(bytes-h.prepaid, stepBytes), c.budget.limit[large]*3/4-h.held[memory]))
		wanted := amounts{memory: more}
		if c.held[memory]+more > h.small {
			wanted[large] = h.held[memory] + more - h.held[large]
			wanted[unreserved] = wanted[large]
		}
		return wanted
	}
	return c.budget.take(ctx, c, want, func(granted amounts) {
		h.held.add(granted, 1)
		h.prepaid = max(0, h.prepaid+granted[memory]-bytes)
	})
}

// Occupy takes a place for a request that stays open, until its scope ends.
func Occupy(ctx context.Context, place Resource) error {
	h := holdOf(ctx)
	if h == nil {
		return nil
	}
	c := h.conn
	want := func() (wanted amounts) {
		wanted[place], wanted[unreserved] = 1, c.held[memory]-c.held[unreserved]
		return wanted
	}
	return c.budget.take(ctx, c, want, func(granted amounts) { h.held.add(granted, 1) })
}

// Idle says that a request is only waiting, until resume. Meanwhile its connection may be
// closed to make room, so the caller must be able to try again without harm.
func Idle(ctx context.Context) (resume func()) {
	h := holdOf(ctx)
	if h == nil {
		return func() {}
	}
	h.conn.beginIdling()
	return func() { h.conn.idleSince.Store(notWaiting) }
}

// ReadAll reads a body or a message, and reserves what it takes to parse it. Memory for
// the announced size is reserved first, so that two bodies do not each wait with a half.
func ReadAll(ctx context.Context, r io.Reader, announced int64) ([]byte, error) {
	h := holdOf(ctx)
	if h == nil {
		return io.ReadAll(r)
	}
	if announced > 0 {
		if err := h.reserve(ctx, copies*announced); err != nil {
			return nil, err
		}
		h.prepaid += copies * announced
	}
	defer Idle(ctx)()
	return io.ReadAll(&meteredReader{ctx: ctx, from: r, hold: h})
}

type meteredReader struct {
	ctx  context.Context
	from io.Reader
	hold *hold
	// sinceProgress counts bytes, so that a body that trickles in stays idle.
	sinceProgress int
}

func (m *meteredReader) Read(p []byte) (int, error) {
	n, err := m.from.Read(p[:min(len(p), progressBytes)])
	if m.sinceProgress += n; m.sinceProgress >= progressBytes {
		m.sinceProgress = 0
		m.hold.conn.beginIdling()
	}
	if refusal := m.hold.reserve(m.ctx, parsedSize(p[:n])); refusal != nil {
		return 0, refusal
	}
	return n, err
}

// parsedSize bounds the memory that text takes once it is parsed. A megabyte of "0,0,0"
// takes many times that of one string, so the separators are counted too.
func parsedSize(text []byte) int64 {
	items := 0
	for _, separator := range []byte(",&\n") {
		items += bytes.Count(text, []byte{separator})
	}
	return int64(copies*len(text) + itemBytes*items)
}
