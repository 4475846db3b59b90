package node

import (
	"fmt"
	"log/slog"
	"maps"
	"time"

	"github.com/arcade/arcade/app/internal/home"
	"github.com/arcade/arcade/internal/power"
)

// repeatWarningAfter keeps a warning that comes and goes from filling the log.
const repeatWarningAfter = time.Minute

// warning is a trouble that the operator should mend. Its topic stays the same while the
// figures in its text change.
type warning struct{ topic, text string }

// powerWarning remembers what was found for a set of validators, since finding it takes a search.
type powerWarning struct {
	powers map[string]int64
	text   string
}

// warnings returns the troubles that leave the node fit for players.
func (n *Node) warnings(own share, skews []skew) (all []warning) {
	for _, s := range skews {
		if !s.unfit {
			all = append(all, s.warning)
		}
	}
	if lead := n.clock.aheadOfSystem(); lead > 0 {
		all = append(all, warning{"follow_chain", fmt.Sprintf("the chain's time is %s ahead of this machine's clock, and the node follows it because of clock.follow_chain", roughly(lead))})
	}
	if own.power > 0 && !n.comet.CanSign() {
		all = append(all, warning{"signing record", home.LostRecordAdvice})
	}
	for _, signer := range n.doubleSigners.list() {
		if own.powers[signer.Account] > 0 {
			all = append(all, warning{"double signing by " + signer.Account, fmt.Sprintf("the validator %s signed conflicting votes at block %d: its key runs on two nodes, or is stolen. "+
				`Stop one, or vote it out with "arcade council propose remove-validator %[1]s"`, signer.Account, signer.Height)})
		}
	}
	known := n.powerWarning.Load()
	if known == nil || !maps.Equal(known.powers, own.powers) {
		known = &powerWarning{own.powers, power.Warning(own.powers)}
		n.powerWarning.Store(known)
	}
	if known.text != "" {
		all = append(all, warning{known.text, known.text})
	}
	return all
}

// warningLog writes each warning when it arises.
type warningLog struct {
	logger *slog.Logger
	// lastSeen is when each topic last had a warning.
	lastSeen map[string]time.Time
}

func (l warningLog) update(warnings []warning) {
	maps.DeleteFunc(l.lastSeen, func(_ string, at time.Time) bool { return time.Since(at) > repeatWarningAfter })
	for _, w := range warnings {
		if l.lastSeen[w.topic].IsZero() {
			l.logger.Warn(w.text)
		}
		l.lastSeen[w.topic] = time.Now()
	}
}
