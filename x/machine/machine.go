// Package machine is the whole state machine of a chain, with no disk, network or
// clock: given a state and a block, it computes the next state.
//
// Package app drives it, in this order:
//
//   - [Machine.Init] turns a [Genesis] into the first state.
//   - [Decode] opens a transaction without any state, and the caller checks its
//     signature, in whatever batches and on whatever cores it likes.
//   - [View.Admit] says whether a transaction is worth proposing.
//   - [Machine.Execute] runs a block.
//   - [Read] answers questions.
//
// A refusal is a coded error in a transaction's result. An error that one of these
// functions returns without a code is a fault, and the node must stop.
package machine

import (
	"bytes"
	"fmt"
	"runtime/debug"
	"slices"

	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/internal/account"
	"github.com/arcade/arcade/x/internal/chain"
	"github.com/arcade/arcade/x/internal/council"
	"github.com/arcade/arcade/x/internal/match"
	"github.com/arcade/arcade/x/state"
)

// Protocol is the highest version of the protocol that this program knows. It
// knows every version from 1.
const Protocol = 1

// Machine executes blocks under a set of games.
type Machine struct{ games game.Set }

// New returns a machine that knows the given games. State says which are enabled.
func New(games game.Set) *Machine { return &Machine{games} }

// Header is what the machine knows of a block.
type Header = chain.Header

// Outcome is what a block did.
type Outcome struct {
	// Events are those of the settlement that came before the transactions.
	Events  []*pb.Event
	Results []Result
	// Validators are those that changed. A power of zero removes one.
	Validators []*pb.Validator
	Params     *pb.Params
	// Upgraded is set if the protocol version was raised.
	Upgraded bool
}

// Result is what a transaction did.
type Result struct {
	// Refusal is nil on success.
	Refusal error
	// Spent is set if the transaction can never be executed again.
	Spent   bool
	Receipt pb.Receipt
	Events  []*pb.Event
}

// Supports says why this program cannot run a chain, if it cannot.
func (m *Machine) Supports(params *pb.Params) error {
	if params.Protocol > Protocol {
		return fmt.Errorf("the chain runs protocol version %d, and this program knows only up to %d: install a newer release", params.Protocol, Protocol)
	}
	for _, enabled := range params.Games {
		if _, err := m.games.Version(enabled.Name, enabled.Rules); err != nil {
			return fmt.Errorf("%w, which the chain has enabled: install a release that does", err)
		}
	}
	return nil
}

// Execute runs a block of count transactions. It asks for a few at a time, so that
// later ones can be checked meanwhile. After an error the writes must be thrown away.
func (m *Machine) Execute(w state.Writer, header Header, count int, txAt func(i int) *Tx) (outcome Outcome, err error) {
	defer catch(&err)
	ctx := chain.NewContext(w, m.games, header)
	validators, params := council.Read(ctx.State).Validators(), ctx.Params()
	// An empty block must leave settled state alone, or an idle chain would never rest.
	if ctx.Time().Unsettled || count > 0 && overdue(ctx) {
		outcome.Events = settle(ctx)
	}

	budget := ctx.Params().Limits.BlockWork
	outcome.Results = make([]Result, count)
	for i := range count {
		if i%lookahead == 0 {
			w.Prefetch(likelyReads(i, min(i+lookahead, count), txAt))
		}
		tx := txAt(i)
		if tx.Work > budget {
			budget = 0
			outcome.Results[i].Refusal = pb.Code_BLOCK_FULL.Errorf("the block had no work left for this transaction: send it again")
			continue
		}
		budget -= tx.Work
		outcome.Results[i] = execute(ctx, tx)
		if refusal := outcome.Results[i].Refusal; refusal != nil && pb.CodeOf(refusal) == pb.Code_OK {
			return Outcome{}, refusal
		}
	}
	outcome.Params, outcome.Upgraded = ctx.Params(), ctx.Params().Protocol != params.Protocol
	// Every change by the council sets the params anew. Listing after a block's writes is not free.
	if outcome.Params != params {
		outcome.Validators = changedValidators(validators, council.Read(ctx.State).Validators())
	}
	return outcome, m.Supports(outcome.Params)
}

// lookahead is how many transactions have their rows fetched from memory together.
const lookahead = 16

// likelyReads returns the rows that most transactions need: the signer's key, and a
// move's match.
func likelyReads(from, to int, txAt func(i int) *Tx) []string {
	keys := make([]string, 0, 2*(to-from))
	for i := from; i < to; i++ {
		if tx := txAt(i); tx.Signed() {
			keys = append(keys, string(account.KeyRowKey(tx.Body.Account, tx.Body.PublicKey)))
			if move := tx.Body.Actions[0].GetMove(); move != nil {
				keys = append(keys, string(match.RowKey(move.Game, move.Host, move.Challenger, move.Id)))
			}
		}
	}
	return keys
}

// overdue lets a busy chain keep time without wakes. A wake is good for one height,
// and misses it when blocks follow each other at once or the mempool is long.
func overdue(ctx *chain.Context) bool {
	due, ok := match.Read(ctx.State).NextDue()
	return ok && due <= ctx.Header.Time
}

// settle runs first in a block, whose time is the true time of the one before.
func settle(ctx *chain.Context) []*pb.Event {
	now := ctx.Time()
	if gap := ctx.Header.Time - now.SettledAt; gap > pb.MaxSilence {
		now.Outages += gap
	}
	now.Unsettled, now.SettledAt = false, ctx.Header.Time
	effects, err := ctx.Atomically(func() error {
		ctx.SetTime(now)
		matches.Settle(ctx, now)
		runs.Settle(ctx, now.SettledAt)
		return nil
	})
	chain.Must(err)
	return effects.Events
}

func execute(ctx *chain.Context, tx *Tx) Result {
	key, err := authenticate(ctx.State, ctx.Params(), tx, ctx.Header.Height, ctx.Header.Time)
	if err != nil {
		return Result{Refusal: err}
	}
	ctx.Signer, ctx.Nonce = tx.Body.Account, tx.Body.Nonce
	// A sign-up's key is made by its action, and a wake has none.
	signUp := account.IsSignUp(tx.Body)
	if key != nil && !signUp {
		account.Spend(ctx, key, tx.Body.Nonce)
	}
	effects, err := ctx.Atomically(func() error {
		for i, action := range tx.Body.Actions {
			if err := perform(ctx, key, action); err != nil {
				if len(tx.Body.Actions) > 1 {
					return pb.CodeOf(err).Errorf("action %d: %s", i+1, err)
				}
				return err
			}
		}
		if signUp {
			account.Spend(ctx, key, tx.Body.Nonce)
		}
		return nil
	})
	return Result{Refusal: err, Spent: true, Receipt: effects.Receipt, Events: effects.Events}
}

// changedValidators compares whole sets, so that whatever a block's votes did, no
// key is updated twice and none that the engine lacks is removed.
func changedValidators(before, after []*pb.Validator) []*pb.Validator {
	find := func(set []*pb.Validator, v *pb.Validator) int {
		return slices.IndexFunc(set, func(o *pb.Validator) bool { return bytes.Equal(o.PublicKey, v.PublicKey) })
	}
	var changed []*pb.Validator
	for _, v := range before {
		if find(after, v) < 0 {
			changed = append(changed, &pb.Validator{Account: v.Account, PublicKey: v.PublicKey})
		}
	}
	for _, v := range after {
		if i := find(before, v); i < 0 || before[i].Power != v.Power {
			changed = append(changed, v)
		}
	}
	return changed
}

// catch turns a fault into an error. Any other panic is a bug, perhaps in a game's
// rules, and keeps its stack so that it can be found.
func catch(err *error) {
	switch cause := recover().(type) {
	case nil:
	case chain.Fault:
		// Not wrapped: a refusal that a handler could not make is no refusal.
		*err = fmt.Errorf("fault in the state machine: %s", cause.Err.Error())
	default:
		*err = fmt.Errorf("bug in the state machine: %v\n%s", cause, debug.Stack())
	}
}
