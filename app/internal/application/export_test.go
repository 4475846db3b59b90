package application

import "time"

// SetStuckAfter changes how long a block may take before it is reported as stuck.
func (a *App) SetStuckAfter(patience time.Duration) { a.rules.patience = patience }
