package account

import (
	"bytes"
	"slices"

	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/internal/chain"
)

// The window of nonces lets one key's transactions arrive in any order.
const (
	// MaxSpentNonces is the most nonces that a key remembers above its floor.
	MaxSpentNonces = 256
	// MaxNonceLag is the furthest that the floor trails the highest nonce.
	MaxNonceLag = uint64(10 * chain.Minute)
)

// IsSignUp reports whether a transaction creates the account that signs it.
func IsSignUp(body *pb.TxBody) bool {
	if len(body.Actions) != 1 {
		return false
	}
	action := body.Actions[0].GetCreateAccount()
	return action != nil && action.Name == body.Account && bytes.Equal(action.PublicKey, body.PublicKey)
}

// Authenticate returns the key that signed a transaction, if at the given time it
// may sign for the account with that nonce. For a sign-up it is the key to be.
func Authenticate(s chain.State, params *pb.Params, body *pb.TxBody, now int64) (*pb.Key, error) {
	if IsSignUp(body) {
		if err := checkNew(s, body.Actions[0].GetCreateAccount()); err != nil {
			return nil, err
		}
		switch params.SignUp {
		case pb.SignUp_INVITED:
			return nil, pb.Code_INVITATION_NEEDED.Errorf("on this chain only an existing account can create one")
		case pb.SignUp_VALIDATORS:
			return nil, errOnlyValidatorsInvite
		}
		key := &pb.Key{Account: body.Account, PublicKey: body.PublicKey, Active: true}
		return key, checkNonce(key, body.Nonce)
	}
	key := keys.Get(s, KeyRowKey(body.Account, body.PublicKey))
	if key == nil {
		if _, err := Get(s, body.Account); err != nil {
			return nil, err
		}
		return nil, pb.Code_UNKNOWN_KEY.Errorf("missing authority of %s: %x is not one of its keys", body.Account, body.PublicKey)
	}
	if !key.Active && key.Expires <= now {
		return nil, pb.Code_KEY_EXPIRED.Errorf("missing authority of %s: this play key has expired, so authorize it again", body.Account)
	}
	if err := checkNotSuspended(s, body.Account); err != nil {
		return nil, err
	}
	return key, checkNonce(key, body.Nonce)
}

func checkNonce(key *pb.Key, nonce uint64) error {
	if nonce <= key.NonceFloor {
		return pb.Code_NONCE_TOO_OLD.Errorf("the nonce %d is too old: the transaction was sent before, or the signer's clock is behind", nonce)
	}
	spent := key.NonceFloor
	for _, gap := range key.NonceGaps {
		if spent += gap; spent == nonce {
			return pb.Code_NONCE_USED.Errorf("the nonce %d is used: the transaction was sent before", nonce)
		}
	}
	return nil
}

// Spend records a nonce that Authenticate accepted.
func Spend(ctx *chain.Context, key *pb.Key, nonce uint64) {
	spend(key, nonce)
	keys.Put(ctx, key)
}

func spend(key *pb.Key, nonce uint64) {
	spent, previous := key.NonceGaps, key.NonceFloor
	for i := range spent {
		spent[i] += previous
		previous = spent[i]
	}
	place, _ := slices.BinarySearch(spent, nonce)
	spent = slices.Insert(spent, place, nonce)

	if highest := spent[len(spent)-1]; highest-key.NonceFloor > MaxNonceLag {
		key.NonceFloor = highest - MaxNonceLag
	}
	for len(spent) > MaxSpentNonces || spent[0] <= key.NonceFloor {
		key.NonceFloor, spent = max(key.NonceFloor, spent[0]), spent[1:]
	}

	previous = key.NonceFloor
	for i, n := range spent {
		spent[i], previous = n-previous, n
	}
	key.NonceGaps = spent
}
