package machine

import (
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/internal/account"
	"github.com/arcade/arcade/x/internal/chain"
)

// Nothing in this file is part of the protocol. It tells a node which transactions to
// keep out of its mempool, and which to serve first.

// maxNonceLead is how far ahead of a node's clock a nonce may be. It is under the
// lag of the window, so that a fast clock cannot shut out a true one.
const maxNonceLead = 5 * chain.Minute

// Admit says why a transaction should not be proposed for the block at height,
// judged by a node's own clock. It does not try the actions, which may depend on
// other transactions that are waiting.
func (v View) Admit(tx *Tx, height, now int64) error {
	key, err := authenticate(v.state, v.Params, tx.Under(v.Params.Protocol), height, now)
	if err != nil {
		return err
	}
	if key == nil {
		if due, ok := v.NextDue(); !ok || due > now {
			return pb.Code_WAKE_NOT_DUE.Errorf("nothing is due")
		}
	} else if tx.Body.Nonce > uint64(now+maxNonceLead) {
		return pb.Code_NONCE_AHEAD.Errorf("the nonce is more than %d minutes ahead of this node's clock: check the signer's", maxNonceLead/chain.Minute)
	}
	return nil
}

// Screen refuses a transaction that Admit has passed if an action of it is sure to fail,
// whatever comes before it. It may take as long as reading a run's inputs does.
func (m *Machine) Screen(v View, tx *Tx) error {
	ctx := chain.Preview(v.state, v.Params, m.games)
	for i, action := range tx.Body.Actions {
		if err := descriptorOf(action).ScreenOut(ctx, action); err != nil {
			return numbered(err, i, tx)
		}
	}
	return nil
}

// Needs is what a transaction asks of a chain, beside its bytes and its work.
type Needs struct {
	// Rows and Accounts count those that the actions may add for good.
	Rows, Accounts int
	// SignUp is set if the signer's account does not exist yet.
	SignUp bool
	// Match is set on a lone move by a player of a running match that has a clock, and
	// OnTurn if it is that player's turn.
	Match  uint64
	OnTurn bool
}

// Needs describes a transaction that has no Refusal. It does not look at the signature.
func (v View) Needs(tx *Tx) Needs {
	needs := Needs{SignUp: account.IsSignUp(tx.Body)}
	for _, action := range tx.Body.Actions {
		descriptor := descriptorOf(action)
		needs.Rows += descriptor.RowsOf(v.state, action)
		if action.GetCreateAccount() != nil {
			needs.Accounts++
		}
		if len(tx.Body.Actions) == 1 {
			needs.Match, needs.OnTurn = descriptor.ClockOf(v.state, tx.Body.Account, action)
		}
	}
	return needs
}
