package account

import (
	"encoding/hex"
	"strings"

	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/internal/chain"
)

const (
	// MaxPlayKeys is the most play keys that an account holds.
	MaxPlayKeys = 32

	publicKeySize           = 32
	keyPrefix     chain.Key = "key/"
)

var keys = chain.Table[pb.Key, *pb.Key]{
	Prefix: keyPrefix,
	Key:    func(k *pb.Key) chain.Key { return KeyRowKey(k.Account, k.PublicKey) },
	Paths:  []chain.Path{{Pattern: "key/NAME/PUBKEY", Key: func(p chain.PathParts) chain.Key { return KeyRowKey(p.Names[0], p.PublicKey) }}},
}

// KeyRowKey returns the key of the row of an account's key.
func KeyRowKey(account string, publicKey []byte) chain.Key {
	return keyPrefix.Name(account) + chain.Key(publicKey)
}

// Keys returns an account's keys, those that have expired too.
func Keys(s chain.State, account string) []*pb.Key {
	return keys.All(s, chain.Under(keyPrefix.Name(account)))
}

// KeyOwners returns up to limit accounts with a public key that starts with the lower-case
// hexadecimal digits. It looks at no more than most keys, and reports whether there are others.
func KeyOwners(s chain.State, digits string, limit, most int) (names []string, partial bool) {
	all := chain.Under(keyPrefix)
	for _, key := range s.Keys(all, most) {
		name, publicKey, _ := strings.Cut(string(key[len(keyPrefix):]), "\x00")
		if len(names) < limit && strings.HasPrefix(hex.EncodeToString([]byte(publicKey)), digits) {
			names = append(names, name)
		}
	}
	return names, s.Count(all) > most
}

// checkPublicKey refuses bytes that cannot be an Ed25519 public key.
func checkPublicKey(publicKey []byte) error {
	if len(publicKey) != publicKeySize {
		return pb.Code_BAD_ARGUMENT.Errorf("a public key has %d bytes, not %d", publicKeySize, len(publicKey))
	}
	return nil
}

// authorize adds a play key to the signer's account, or changes its expiry.
func authorize(ctx *chain.Context, action *pb.Authorize) error {
	if err := checkPublicKey(action.PublicKey); err != nil {
		return err
	}
	if action.Expires <= ctx.Header.Time {
		return pb.Code_BAD_ARGUMENT.Errorf("a play key needs an expiry in the future")
	}
	for _, key := range Keys(ctx.State, ctx.Signer) {
		if !key.Active && key.Expires <= ctx.Header.Time {
			retire(ctx, key)
		}
	}
	key := keys.Get(ctx.State, KeyRowKey(ctx.Signer, action.PublicKey))
	switch {
	case key != nil && key.Active:
		return pb.Code_KEY_EXISTS.Errorf("that is the active key of %s already", ctx.Signer)
	case key == nil && len(Keys(ctx.State, ctx.Signer)) > MaxPlayKeys:
		return pb.Code_LIMIT_REACHED.Errorf("%s has %d play keys, which is the limit: revoke one first", ctx.Signer, MaxPlayKeys)
	case key == nil:
		key = newKey(ctx, action.PublicKey)
	}
	key.Expires = action.Expires
	keys.Put(ctx, key)
	emitKey(ctx, "authorize", action.PublicKey)
	return nil
}

// revoke removes a play key from the signer's account.
func revoke(ctx *chain.Context, action *pb.Revoke) error {
	key := keys.Get(ctx.State, KeyRowKey(ctx.Signer, action.PublicKey))
	if key == nil {
		return pb.Code_UNKNOWN_KEY.Errorf("%.32x is not a key of %s", action.PublicKey, ctx.Signer)
	}
	if key.Active {
		return pb.Code_BAD_ARGUMENT.Errorf("the active key cannot be revoked, only replaced")
	}
	retire(ctx, key)
	emitKey(ctx, "revoke", action.PublicKey)
	return nil
}

// replaceKey gives the signer's account another active key. Its play keys stay.
func replaceKey(ctx *chain.Context, action *pb.ReplaceKey) error {
	if err := checkPublicKey(action.PublicKey); err != nil {
		return err
	}
	if ctx.Has(KeyRowKey(ctx.Signer, action.PublicKey)) {
		return pb.Code_KEY_EXISTS.Errorf("%x is a key of %s already", action.PublicKey, ctx.Signer)
	}
	for _, key := range Keys(ctx.State, ctx.Signer) {
		if key.Active {
			retire(ctx, key)
		}
	}
	key := newKey(ctx, action.PublicKey)
	key.Active = true
	keys.Put(ctx, key)
	emitKey(ctx, "replace_key", action.PublicKey)
	return nil
}

// newKey starts above every nonce that the account has spent, so that a key that
// comes back cannot have its old transactions replayed.
func newKey(ctx *chain.Context, publicKey []byte) *pb.Key {
	floor := accounts.Get(ctx.State, RowKey(ctx.Signer)).RetiredNonce
	for _, key := range Keys(ctx.State, ctx.Signer) {
		floor = max(floor, inherited(ctx, key))
	}
	return &pb.Key{Account: ctx.Signer, PublicKey: publicKey, NonceFloor: floor}
}

// inherited is the nonce that a key hands on to the account's later keys. One far
// in the future, which only a dishonest proposer lets in, is cut short: otherwise a
// play key could make every later key useless, the next active one too.
func inherited(ctx *chain.Context, key *pb.Key) uint64 {
	highest, now := key.HighestNonce(), max(ctx.Nonce, uint64(ctx.Header.Time))
	if highest > now && highest-now > MaxNonceLag {
		return now + MaxNonceLag
	}
	return highest
}

func retire(ctx *chain.Context, key *pb.Key) {
	update(ctx, func(a *pb.Account) { a.RetiredNonce = max(a.RetiredNonce, inherited(ctx, key)) })
	keys.Delete(ctx, key)
}
