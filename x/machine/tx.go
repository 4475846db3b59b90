package machine

import (
	"crypto/ed25519"

	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/internal/account"
	"github.com/arcade/arcade/x/internal/chain"
)

// The work of a transaction before that of its actions: once, and for each byte.
const (
	txWork   = 60_000
	byteWork = 50
)

// Tx is a transaction after the checks that need no state. Execution does not
// change it, so it can be cached.
type Tx struct {
	// Refusal is set if no state could accept the transaction, and then only Work is.
	Refusal error
	// Work is what the transaction takes from a block's budget.
	Work     uint64
	Envelope *pb.Tx
	Body     *pb.TxBody
	// Verified is for the caller to set, once it has found the signature good
	// under the rules of ZIP-215.
	Verified bool

	// since is the lowest protocol that has every field in the transaction.
	since uint32
	// baseWork is Work without that of the actions.
	baseWork uint64
}

// Decode opens a transaction as the newest protocol does. See [Tx.Under] for the others.
func Decode(raw []byte) *Tx {
	base := txWork + byteWork*uint64(min(len(raw), pb.MaxTxBytes))
	tx := &Tx{Work: base, baseWork: base}
	envelope, body, err := pb.DecodeTx(raw)
	if err == nil {
		tx.since = firstProtocolOf(envelope.Body, fieldsOnly)
		err = checkShape(raw, envelope, body)
	}
	if tx.Refusal = err; err != nil {
		return tx
	}
	work := base
	for _, action := range body.Actions {
		work += descriptorOf(action).WorkOf(action)
	}
	if work > chain.MaxTxWork {
		tx.Refusal = pb.Code_TOO_MUCH_WORK.Errorf("the transaction needs more than %d of work, which is the limit: send its actions apart", chain.MaxTxWork)
		return tx
	}
	tx.Work, tx.Envelope, tx.Body = work, envelope, body
	return tx
}

// Priced returns the transaction with the work added that the enabled games declare for
// their moves. Decode cannot know that, since it depends on the chain.
func (m *Machine) Priced(tx *Tx, params *pb.Params) *Tx {
	if !m.games.AnyDear() || tx.Refusal != nil {
		return tx
	}
	priced := *tx
	for _, action := range tx.Body.Actions {
		if name, calls := descriptorOf(action).PlaysOf(action); calls > 0 {
			priced.Work += uint64(calls) * m.games.MoveWork(params, name)
		}
	}
	if priced.Work > chain.MaxTxWork {
		return &Tx{Work: tx.baseWork, Refusal: pb.Code_TOO_MUCH_WORK.Errorf(
			"with this game's moves the transaction needs %d of work, and the limit is %d: send fewer actions or openings", priced.Work, chain.MaxTxWork)}
	}
	return &priced
}

// Signed reports whether the transaction has a signature that wants checking.
func (tx *Tx) Signed() bool { return tx.Refusal == nil && tx.Body.Actions[0].GetWake() == nil }

func checkShape(raw []byte, envelope *pb.Tx, body *pb.TxBody) error {
	if len(body.Actions) == 0 {
		return pb.Code_UNKNOWN_ACTION.Errorf("the transaction has no action")
	}
	if len(body.Actions) > pb.MaxActions {
		return pb.Code_TOO_LARGE.Errorf("the transaction has %d actions, and the limit is %d", len(body.Actions), pb.MaxActions)
	}
	for _, action := range body.Actions {
		if action.Kind == nil {
			return pb.Code_UNKNOWN_ACTION.Errorf("the transaction has an empty action")
		}
		if wake := action.GetWake(); wake != nil {
			if string(raw) != string(pb.WakeTx(body.ChainId, wake.Height)) {
				return pb.Code_BAD_ENCODING.Errorf("a wake goes alone and unsigned")
			}
			return nil
		}
	}
	if len(body.PublicKey) != ed25519.PublicKeySize || len(envelope.Signature) != ed25519.SignatureSize {
		return pb.Code_BAD_SIGNATURE.Errorf("the transaction lacks a whole public key or signature")
	}
	return nil
}

// authenticate makes every check that comes before a transaction's actions, and
// returns its key, which a wake does not have.
func authenticate(s chain.State, params *pb.Params, tx *Tx, height, now int64) (*pb.Key, error) {
	if tx.Refusal != nil {
		return nil, tx.Refusal
	}
	if tx.Body.ChainId != params.ChainId {
		return nil, pb.Code_WRONG_CHAIN.Errorf("the transaction is for the chain %.60q, and this is %q", tx.Body.ChainId, params.ChainId)
	}
	if wake := tx.Body.Actions[0].GetWake(); wake != nil {
		if wake.Height != height {
			return nil, pb.Code_WAKE_NOT_DUE.Errorf("the wake is for block %d, not %d", wake.Height, height)
		}
		return nil, nil
	}
	if !tx.Verified {
		return nil, pb.Code_BAD_SIGNATURE.Errorf("missing authority of %.40s: the signature is not valid", chain.Printable(tx.Body.Account))
	}
	if tx.Body.Expires <= now {
		return nil, pb.Code_EXPIRED.Errorf("the transaction has expired: check the signer's clock, and sign it again")
	}
	return account.Authenticate(s, params, tx.Body, now)
}

// numbered says which action was refused, if a transaction has several.
func numbered(refusal error, i int, tx *Tx) error {
	if len(tx.Body.Actions) == 1 {
		return refusal
	}
	return pb.CodeOf(refusal).Errorf("action %d: %s", i+1, refusal)
}
