// Package enginelog sends CometBFT's log to log/slog.
package enginelog

import (
	"context"
	"fmt"
	"log/slog"

	cmtlog "github.com/cometbft/cometbft/libs/log"
)

// New returns a logger for the engine. The engine says a dozen things for each
// block, so its Info is our Debug. Some failures it only logs, and carries on as a
// shell of a node: those go to onFault.
func New(logger *slog.Logger, onFault func(error)) cmtlog.Logger { return adapter{logger, onFault} }

type adapter struct {
	logger  *slog.Logger
	onFault func(error)
}

func (a adapter) Debug(string, ...any) {}

func (a adapter) Info(message string, fields ...any) { a.log(slog.LevelDebug, message, fields) }

func (a adapter) Warn(message string, fields ...any) { a.log(slog.LevelWarn, message, fields) }

func (a adapter) Error(message string, fields ...any) {
	switch message {
	case "CONSENSUS FAILURE!!!", "State sync failed", "Failed to bootstrap node with new state":
		if a.onFault != nil && len(fields) >= 2 {
			a.onFault(fmt.Errorf("the engine has stopped (%s): %v", message, fields[1]))
			a.log(slog.LevelDebug, message, fields)
			return
		}
	}
	a.log(slog.LevelWarn, message, fields)
}

func (a adapter) With(fields ...any) cmtlog.Logger {
	return adapter{a.logger.With(printable(fields)...), a.onFault}
}

func (a adapter) log(level slog.Level, message string, fields []any) {
	if a.logger.Enabled(context.Background(), level) {
		a.logger.Log(context.Background(), level, message, printable(fields)...)
	}
}

// printable flattens the engine's values, many of which have no useful JSON.
func printable(fields []any) []any {
	texts := make([]any, len(fields))
	for i, field := range fields {
		texts[i] = fmt.Sprint(field)
	}
	return texts
}
