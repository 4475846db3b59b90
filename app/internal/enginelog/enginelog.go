// Package enginelog sends CometBFT's log to log/slog.
package enginelog

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	cmtlog "github.com/cometbft/cometbft/libs/log"
)

const (
	// repeatAfter is the least time between two warnings with the same words.
	repeatAfter = 10 * time.Second
	// maxRemembered bounds the warnings whose time is kept.
	maxRemembered = 256
	maxFieldBytes = 1000
)

// routine are the parts of the engine whose errors tell only that a peer or a caller
// came, went or sent nonsense, which an operator cannot mend.
var routine = []string{"p2p", "pex", "rpc"}

// fatal are the failures that the engine only logs, to carry on as a shell of a node.
var fatal = []string{"CONSENSUS FAILURE!!!", "State sync failed", "Failed to bootstrap node with new state", "Failed to store last seen commit", "Failed to switch to block sync"}

// New returns a logger for the engine. The engine says a dozen things for each
// block, so its Info is our Debug, as is all that it says once running has ended.
// A failure that leaves it unable to go on goes to onFault.
func New(running context.Context, logger *slog.Logger, onFault func(error)) cmtlog.Logger {
	return adapter{sink: &sink{running: running, logger: logger, onFault: onFault, warned: map[string]time.Time{}}}
}

type sink struct {
	running context.Context
	logger  *slog.Logger
	onFault func(error)
	mutex   sync.Mutex
	warned  map[string]time.Time
}

// adapter formats its fields only for a line that is written: the engine derives
// loggers at every step of a round.
type adapter struct {
	*sink
	fields []any
}

func (a adapter) With(fields ...any) cmtlog.Logger {
	return adapter{a.sink, slices.Concat(a.fields, fields)}
}

func (a adapter) Debug(string, ...any) {}

func (a adapter) Info(message string, fields ...any) { a.log(slog.LevelDebug, message, fields) }

func (a adapter) Warn(message string, fields ...any) { a.Error(message, fields...) }

func (a adapter) Error(message string, fields ...any) {
	level := slog.LevelDebug
	if slices.Contains(fatal, message) && len(fields) >= 2 {
		a.onFault(fmt.Errorf("the engine has stopped (%s): %v", message, fields[1]))
	} else if a.running.Err() == nil && !slices.Contains(routine, a.module()) && a.isNews(message) {
		level = slog.LevelWarn
	}
	a.log(level, message, fields)
}

func (a adapter) module() (name string) {
	for i := 0; i+1 < len(a.fields); i += 2 {
		if key, _ := a.fields[i].(string); key == "module" {
			name, _ = a.fields[i+1].(string)
		}
	}
	return name
}

func (s *sink) isNews(message string) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if time.Since(s.warned[message]) < repeatAfter {
		return false
	}
	if len(s.warned) == maxRemembered {
		clear(s.warned)
	}
	s.warned[message] = time.Now()
	return true
}

func (a adapter) log(level slog.Level, message string, fields []any) {
	if !a.logger.Enabled(context.Background(), level) {
		return
	}
	// Many of the engine's values have no useful JSON.
	texts := slices.Concat(a.fields, fields)
	for i, field := range texts {
		text := fmt.Sprint(field)
		texts[i] = text[:min(len(text), maxFieldBytes)]
	}
	a.logger.Log(context.Background(), level, message, texts...)
}
