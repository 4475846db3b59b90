package engine

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/arcade/arcade/x/game"
)

const (
	// restartLimit is how long an engine may take to say that it is ready for another match.
	restartLimit = time.Second
	// spareLifetime is how long it then waits for one. An idle engine may hold much memory.
	spareLifetime = 2 * time.Second
)

// spares are the processes of a command that are ready for another match. Loading an
// engine can take far longer than a quick match does.
type spares struct {
	// offered is set once a JSON engine has said that it is reusable, and declined once any has not agreed to a restart.
	offered, declined atomic.Bool

	mutex   sync.Mutex
	waiting []*spare
	// held counts the spares that have been neither taken nor stopped.
	held sync.WaitGroup
}

type spare struct {
	*process
	mode   *game.BoardMode
	expiry *time.Timer
}

func (s *spares) add(p *process, mode *game.BoardMode) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.held.Add(1)
	added := &spare{process: p, mode: mode}
	added.expiry = time.AfterFunc(spareLifetime, func() {
		defer s.held.Done()
		s.mutex.Lock()
		s.waiting = slices.DeleteFunc(s.waiting, func(other *spare) bool { return other == added })
		s.mutex.Unlock()
		p.close(context.Background(), p.protocol.End)
	})
	s.waiting = append(s.waiting, added)
}

// take returns a process that is ready to play a mode, or nil.
func (s *spares) take(mode *game.BoardMode) *process {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for i, candidate := range slices.Backward(s.waiting) {
		if candidate.mode == mode && candidate.idle() && candidate.expiry.Stop() {
			s.waiting = slices.Delete(s.waiting, i, i+1)
			s.held.Done()
			return candidate.process
		}
	}
	return nil
}

// StopSpares stops the engines that wait for another match. Call it once no match is played
// any more. A nil Command has none.
func (c *Command) StopSpares() {
	if c == nil {
		return
	}
	c.spares.mutex.Lock()
	for _, waiting := range c.spares.waiting {
		if waiting.expiry.Stop() {
			waiting.expiry.Reset(0)
		}
	}
	c.spares.mutex.Unlock()
	c.spares.held.Wait()
}

// restartLines returns what makes the engine ready for another match, or nil if it is to have none.
func (e *Instance) restartLines(result Result) []string {
	switch c := e.command; {
	case c.Fresh || c.spares.declined.Load() || e.broken != nil || e.process == nil || !e.process.idle():
		return nil
	case e.protocol.Name != JSON:
		return e.protocol.Restart
	case c.spares.offered.Load():
		return slices.Concat(jsonEnd(result), e.protocol.Start)
	}
	return nil
}

// keepAsSpare reports whether the process has got ready for another match, and left the instance.
func (e *Instance) keepAsSpare(ctx context.Context, restart []string) bool {
	e.process.restart(restart)
	if e.process.awaitReady(ctx, restartLimit) != nil || !e.process.idle() {
		e.command.spares.declined.Store(true)
		return false
	}
	e.command.spares.add(e.process, e.mode)
	e.process = nil
	return true
}
