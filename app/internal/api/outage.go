package api

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/arcade/arcade/x/machine"
)

// outage tells streams when short clocks are held. A chain that has stopped makes no
// block to say so, so one goroutine watches the time on behalf of them all.
type outage struct{ current atomic.Pointer[outagePhase] }

type outagePhase struct {
	held bool
	// over is closed when held changes.
	over chan struct{}
}

func (o *outage) set(held bool) {
	if last := o.current.Load(); last == nil || last.held != held {
		o.current.Store(&outagePhase{held, make(chan struct{})})
		if last != nil {
			close(last.over)
		}
	}
}

// watchForOutages looks after each block, and again when the next is overdue.
func (s *Server) watchForOutages(ctx context.Context) {
	overdue := time.NewTimer(time.Hour)
	defer overdue.Stop()
	for {
		next := s.feed.Next()
		var heldFrom int64
		var clocksRun bool
		// Without a state no clock runs, and a fault is for the queries that meet it to report.
		_ = s.App.Read(func(v machine.View, _ int64) error {
			heldFrom, clocksRun = v.HeldFrom()
			return nil
		})
		now := s.App.Now().UnixMicro()
		s.outage.set(clocksRun && now > heldFrom)
		if overdue.Stop(); clocksRun && now <= heldFrom {
			overdue.Reset(time.Duration(heldFrom-now)*time.Microsecond + time.Millisecond)
		}
		select {
		case <-next:
		case <-overdue.C:
		case <-ctx.Done():
			return
		}
	}
}
