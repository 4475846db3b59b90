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
const Protocol = 2

// Machine executes blocks under a set of games.
type Machine struct{ games chain.Games }

// New returns a machine that knows the given games. State says which are enabled.
func New(games game.Set) *Machine { return &Machine{chain.NewGames(games)} }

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
		if _, err := m.games.Under(params.Protocol).Version(enabled.Name, enabled.Rules); err != nil {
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
	budget := txBudget(ctx.State, params)
	if mustSettle(ctx, count) {
		outcome.Events = settle(ctx)
	}

	outcome.Results = make([]Result, count)
	for i := range count {
		if i%lookahead == 0 {
			w.Prefetch(likelyReads(i, min(i+lookahead, count), txAt))
		}
		tx := m.Priced(txAt(i).Under(ctx.Protocol), ctx.Params())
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
	// Every change by the council replaces the params, so most blocks can skip this.
	if outcome.Params != params {
		afterChanges(ctx, validators)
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

// mustSettle reports whether a block begins with a settlement. Otherwise an empty one
// leaves the state as it is, which lets an idle chain rest.
func mustSettle(ctx *chain.Context, txs int) bool {
	known := ctx.Time()
	switch {
	case known.Unsettled:
		return true
	case ctx.Protocol < 2 && txs == 0:
		return false
	case known.BeatDue != 0 && ctx.Header.LostRounds > 0:
		// No later block will know of these rounds, and they may have to be refunded.
		return true
	}
	// A busy chain keeps time without wakes. A wake is good for one height, and misses
	// it when blocks follow each other at once.
	due, ok := nextDue(ctx.State)
	return ok && due <= ctx.Header.Time
}

// settle runs first in a block, whose time is the true time of the one before.
func settle(ctx *chain.Context) []*pb.Event {
	effects, err := ctx.Atomically(func() error {
		setAside, _ := backlogs(ctx.State)
		now := ctx.BeginSettlement()
		for _, module := range modules {
			if module.Settle != nil {
				module.Settle(ctx, now)
			}
		}
		for i, module := range modules {
			if setAside[i] > 0 {
				module.CatchUp(ctx, now, setAside[i])
			}
		}
		if _, left := backlogs(ctx.State); left > 0 {
			ctx.NeedTime()
		}
		return nil
	})
	chain.Must(err)
	return effects.Events
}

// afterChanges ends a block in which the council has changed something.
func afterChanges(ctx *chain.Context, validatorsBefore []*pb.Validator) {
	if ctx.Params().Protocol < 2 {
		return
	}
	council.ForgetFormerValidators(ctx, validatorsBefore)
	if ctx.Params().Protocol != ctx.Protocol {
		// So that the new version's deadlines start now, and not at some later settlement.
		ctx.NeedTime()
	}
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
			if err := descriptorOf(action).Perform(ctx, key, action); err != nil {
				return numbered(err, i, tx)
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
// key is updated twice and none that CometBFT lacks is removed.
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

// catch turns a fault into an error. Any other panic is a bug, and keeps its stack
// so that it can be found.
func catch(err *error) {
	switch cause := recover().(type) {
	case nil:
	case chain.Fault:
		// Not wrapped: if the cause has a code, the caller would take the fault for a refusal.
		*err = fmt.Errorf("fault in the state machine: %s", cause.Err.Error())
	case chain.RulesFailure:
		*err = fmt.Errorf("bug in a game's rules: %s", cause)
	default:
		*err = fmt.Errorf("bug in the state machine: %v\n%s", cause, debug.Stack())
	}
}
