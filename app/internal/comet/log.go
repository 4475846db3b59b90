package comet

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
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

// routineModules are the parts of CometBFT whose errors tell only that a peer or a caller
// came, went or sent nonsense, which an operator cannot mend.
var routineModules = []string{"p2p", "pex", "rpc"}

// fatalMessages are the failures after which CometBFT makes no more blocks. It only logs them,
// and leaves the process running.
var fatalMessages = []string{"CONSENSUS FAILURE!!!", "State sync failed", "Failed to bootstrap node with new state", "Failed to store last seen commit", "Failed to switch to block sync"}

// signedAlready are in the errors of a signer that is asked for what it signed before a restart. CometBFT
// asks as it goes through its last height again, and does without. A lower height is another matter.
var signedAlready = []string{"conflicting data", "step regression", "round regression"}

// newLogger passes CometBFT's log to log/slog. CometBFT writes a dozen lines for each
// block, so its Info becomes Debug, and so does everything once running has ended.
// A fatal message goes to onFault, and one that misleads is no warning.
func newLogger(running context.Context, logger *slog.Logger, onFault func(error), misleads func(message string) bool) cmtlog.Logger {
	return logAdapter{logSink: &logSink{running: running, logger: logger, onFault: onFault, misleads: misleads, warned: map[string]time.Time{}}}
}

type logSink struct {
	running  context.Context
	logger   *slog.Logger
	onFault  func(error)
	misleads func(message string) bool
	mutex    sync.Mutex
	warned   map[string]time.Time
}

// logAdapter formats its fields only for a line that is written: CometBFT derives
// loggers at every step of a round.
type logAdapter struct {
	*logSink
	fields []any
}

func (a logAdapter) With(fields ...any) cmtlog.Logger {
	return logAdapter{a.logSink, slices.Concat(a.fields, fields)}
}

func (a logAdapter) Debug(string, ...any) {}

func (a logAdapter) Info(message string, fields ...any) { a.log(slog.LevelDebug, message, fields) }

func (a logAdapter) Warn(message string, fields ...any) { a.Error(message, fields...) }

func (a logAdapter) Error(message string, fields ...any) {
	level := slog.LevelDebug
	if slices.Contains(fatalMessages, message) && len(fields) >= 2 {
		a.onFault(fmt.Errorf("CometBFT has stopped (%s): %v", message, fields[1]))
	} else if a.running.Err() == nil && !slices.Contains(routineModules, a.module()) && !a.misleads(message) && !isSignedAlready(message, fields) && a.isNews(message) {
		level = slog.LevelWarn
	}
	a.log(level, message, fields)
}

func isSignedAlready(message string, fields []any) bool {
	if !strings.Contains(message, "failed signing") || len(fields) == 0 {
		return false
	}
	cause := fmt.Sprint(fields[len(fields)-1])
	return slices.ContainsFunc(signedAlready, func(words string) bool { return strings.Contains(cause, words) })
}

func (a logAdapter) module() (name string) {
	for i := 0; i+1 < len(a.fields); i += 2 {
		if key, _ := a.fields[i].(string); key == "module" {
			name, _ = a.fields[i+1].(string)
		}
	}
	return name
}

func (s *logSink) isNews(message string) bool {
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

func (a logAdapter) log(level slog.Level, message string, fields []any) {
	if !a.logger.Enabled(context.Background(), level) {
		return
	}
	// Many of CometBFT's values have no useful JSON.
	texts := slices.Concat(a.fields, fields)
	for i, field := range texts {
		text := fmt.Sprint(field)
		texts[i] = text[:min(len(text), maxFieldBytes)]
	}
	a.logger.Log(context.Background(), level, message, texts...)
}
