package bot

import (
	"context"
	"slices"

	"github.com/arcade/arcade/cmd/internal/engine"
)

// standby holds engines that were started ahead of their matches, by mode. A clock runs
// from the moment that a challenge is accepted, so the bot sends or accepts one only when
// an engine has loaded for it.
type standby map[string][]*engine.Instance

func hasLoaded(e *engine.Instance) bool {
	select {
	case <-e.Loaded():
		return true
	default:
		return false
	}
}

func (s standby) loaded(mode string) (count int) {
	for _, e := range s[mode] {
		if hasLoaded(e) {
			count++
		}
	}
	return count
}

// take returns the engine that is furthest along, or nil.
func (s standby) take(mode string) *engine.Instance {
	if len(s[mode]) == 0 {
		return nil
	}
	i := max(0, slices.IndexFunc(s[mode], hasLoaded))
	e := s[mode][i]
	s[mode] = slices.Delete(s[mode], i, i+1)
	return e
}

// reserveEngine asks for one more engine on standby, and reports whether it is there.
func (r *round) reserveEngine(mode string) bool {
	r.engines[mode]++
	return r.Engine == nil || r.engines[mode] <= r.standby.loaded(mode)
}

// keepOnStandby starts and stops engines until each mode has its number.
func (r *running) keepOnStandby(ctx context.Context, wanted map[string]int) {
	if r.Engine == nil {
		return
	}
	for i := range r.Game.Boards {
		mode := &r.Game.Boards[i]
		engines := r.standby[mode.Name]
		for len(engines) < wanted[mode.Name] {
			e := r.Engine.Start(mode)
			engines = append(engines, e)
			go func() {
				<-e.Loaded()
				r.due.raise()
			}()
		}
		for _, e := range engines[wanted[mode.Name]:] {
			r.spawn(func() error {
				e.Close(ctx)
				return nil
			})
		}
		r.standby[mode.Name] = engines[:wanted[mode.Name]]
	}
}
