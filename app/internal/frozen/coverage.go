package frozen

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/machine"
)

// Coverage is what has happened on a chain. The zero value is ready, and safe for
// concurrent use.
type Coverage struct{ seen sync.Map }

// milestones are what only time, a dishonest proposer or several actions bring about,
// listed under the protocol that introduced them.
var milestones = [...][]string{
	1: {
		"expire", "finish", "clock", "offer draw", "offer takeback", "offer restart",
		"judge ranked", "judge late", "judge offline", "judge superseded", "judge imported",
		"vote enacted", "vote rejected", "ready enacted", "validator added", "validator removed",
		"BAD_ENCODING", "BAD_SIGNATURE", "NONCE_USED", "NONCE_TOO_OLD", "EXPIRED", "BLOCK_FULL", "LIMIT_REACHED",
	},
	2: {
		"expire_proposal", "SUSPENDED", "abort", "stage finished", "stage cancelled",
		"direct start", "direct pause", "direct resume", "direct cancel", "direct remove",
		"chance", "stop finished", "stop late", "judge contest",
	},
}

func (c *Coverage) add(what string) { c.seen.Store(what, true) }

// Tx notes a transaction's result. An action counts as refused only if it was alone
// and spent its nonce, since otherwise something else may have been the cause.
func (c *Coverage) Tx(raw []byte, code pb.Code, spent bool) {
	c.add(code.String())
	_, body, err := pb.DecodeTx(raw)
	if err != nil {
		return
	}
	for _, action := range body.Actions {
		if code == pb.Code_OK {
			c.add(actionName(action.Kind) + " done")
		} else if len(body.Actions) == 1 && (spent || code == pb.Code_WAKE_NOT_DUE) {
			c.add(actionName(action.Kind) + " refused")
		}
	}
}

// Events notes events.
func (c *Coverage) Events(events []*pb.Event) {
	for _, event := range events {
		c.add(event.Type)
		c.add(event.Type + " " + event.Detail)
		c.add(event.Type + " " + event.Game)
	}
}

// Updates notes changes of the validators.
func (c *Coverage) Updates(updates []Update) {
	for _, update := range updates {
		if update.Power == 0 {
			c.add("validator removed")
		} else {
			c.add("validator added")
		}
	}
}

// Missing lists the actions of the schema that have not both succeeded and been
// refused, the games that were not played to an end, and the milestones not reached,
// up to those of the given protocol.
func (c *Coverage) Missing(games game.Set, protocol uint32) (missing []string) {
	wanted := slices.Concat(milestones[:protocol+1]...)
	for _, g := range games {
		if len(g.Boards) > 0 && g.Boards[0].NeedsProtocol() > protocol {
			continue
		}
		if len(g.Runs) > 0 {
			wanted = append(wanted, "submit "+g.Name)
		}
		if len(g.Boards) > 0 {
			wanted = append(wanted, "finish "+g.Name)
		}
	}
	for _, kind := range new(pb.Action).XXX_OneofWrappers() {
		if introducedBy(kind) <= protocol {
			wanted = append(wanted, actionName(kind)+" done", actionName(kind)+" refused")
		}
	}
	for _, what := range wanted {
		if _, seen := c.seen.Load(what); !seen {
			missing = append(missing, what)
		}
	}
	return missing
}

// introducedBy returns the protocol that first had a kind of action.
func introducedBy(kind any) uint32 {
	action := reflect.New(reflect.TypeOf(kind).Elem())
	message := action.Elem().Field(0)
	message.Set(reflect.New(message.Type().Elem()))
	return machine.Requires(action.Interface().(pb.ActionKind))
}

func actionName(kind any) string {
	return strings.TrimPrefix(reflect.TypeOf(kind).Elem().Name(), "Action_")
}
