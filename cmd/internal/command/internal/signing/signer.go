// Package signing finds the account that a command acts as, and unlocks its key.
package signing

import (
	"crypto/ed25519"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/keyring"
	"github.com/arcade/arcade/cmd/internal/transact"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/suggest"
)

// EnsureKey returns the home's key of an account, and makes it if there is none.
func EnsureKey(env *command.Env, name string, role keyring.Role) (key keyring.Key, made bool, err error) {
	if err := pb.CheckName(name); err != nil {
		return key, false, err
	}
	if key, err = env.Keyring().Get(name, role); !errors.Is(err, keyring.ErrNotFound) {
		return key, false, err
	}
	passphrase, err := PassphraseFor(env, role)
	if err != nil {
		return key, false, err
	}
	key, err = env.Keyring().Create(name, role, passphrase)
	return key, true, err
}

// Send has the command's account sign actions, and waits for their outcome.
func Send(env *command.Env, need keyring.Role, actions ...pb.ActionKind) (row.Receipt, error) {
	signer, err := MySigner(env, need)
	if err != nil {
		return row.Receipt{}, err
	}
	return signer.Send(env.Ctx, actions...)
}

// MySigner is Signer for the command's account.
func MySigner(env *command.Env, need keyring.Role) (*transact.Signer, error) {
	name, err := Me(env)
	if err != nil {
		return nil, err
	}
	return Signer(env, name, need)
}

// Signer unlocks a key of an account. For play it prefers a play key that the
// chain knows, since that needs no passphrase.
func Signer(env *command.Env, name string, need keyring.Role) (*transact.Signer, error) {
	connection, err := env.Client()
	if err != nil {
		return nil, err
	}
	if err := pb.CheckName(name); err != nil {
		return nil, err
	}
	key, err := env.Keyring().Get(name, keyring.Active)
	missing := errors.Is(err, keyring.ErrNotFound)
	if need == keyring.Play || missing {
		play, playErr := env.Keyring().Get(name, keyring.Play)
		if !errors.Is(playErr, keyring.ErrNotFound) && (playErr != nil || err != nil || authorized(env, connection, play)) {
			key, err = play, playErr
		}
	}
	if errors.Is(err, keyring.ErrNotFound) {
		key, err = keyUnderOtherName(env, connection, name, need)
	}
	var private ed25519.PrivateKey
	if err == nil {
		private, err = Unlock(env, key)
	} else if errors.Is(err, keyring.ErrNotFound) {
		private, err = validatorKey(env, name)
	}
	if err != nil {
		return nil, err
	}
	return transact.NewSigner(connection, name, private), nil
}

// keyUnderOtherName finds a key that the chain knows as the account's, though it was
// made under a name such as "laptop".
func keyUnderOtherName(env *command.Env, connection *client.Client, name string, need keyring.Role) (keyring.Key, error) {
	account, _ := connection.Account(env.Ctx, name) // If this fails, there is still no key.
	found, err, best := keyring.Key{}, keyring.ErrNotFound, 0
	for _, known := range account.Keys {
		if key, held := HeldKey(env, known.PublicKey); held && fitness(known, need) > best {
			found, err, best = key, nil, fitness(known, need)
		}
	}
	return found, err
}

// fitness ranks a key for the role that is needed. An expired key ranks above none,
// because the chain's refusal then tells the user what is wrong.
func fitness(key row.Key, need keyring.Role) int {
	switch {
	case expired(key):
		return 1
	case key.Role != string(need):
		return 2
	}
	return 3
}

func expired(key row.Key) bool { return !key.Expires.IsZero() && !key.Expires.After(time.Now()) }

// HeldKey finds a key of the home by its public half.
func HeldKey(env *command.Env, publicHex string) (keyring.Key, bool) {
	keys, _ := env.Keyring().List() // A damaged file does not hide the others.
	if i := slices.IndexFunc(keys, func(key keyring.Key) bool { return key.PublicHex() == publicHex }); i >= 0 {
		return keys[i], true
	}
	return keyring.Key{}, false
}

// authorized reports false only if the chain is known to refuse a play key.
func authorized(env *command.Env, connection *client.Client, play keyring.Key) bool {
	account, err := connection.Account(env.Ctx, play.Name)
	i := slices.IndexFunc(account.Keys, func(key row.Key) bool { return key.PublicKey == play.PublicHex() })
	if i >= 0 && expired(account.Keys[i]) {
		env.Warn(`Note: the play key of %s has expired, so the active key signs. "arcade account authorize" renews it.`, play.Name)
		return false
	}
	return err != nil || i >= 0
}

// validatorKey returns the key of the home's node if name is that node's account, which
// has no key file of its own. Otherwise it says that the home cannot sign for name.
func validatorKey(env *command.Env, name string) (ed25519.PrivateKey, error) {
	if config, err := env.Home().Config(); err == nil && config.Name == name {
		return env.Home().ValidatorKey()
	}
	if own, err := nodeAccount(env); err == nil && own == name {
		return env.Home().ValidatorKey()
	}
	names, _ := env.Keyring().Accounts()
	if len(names) == 0 {
		return nil, fmt.Errorf(`missing authority of %s: %s holds no key. Choose a home with --home, or see "arcade key import"`, name, env.Home())
	}
	return nil, fmt.Errorf("missing authority of %s: %s holds no key of that account%s", name, env.Home(), suggest.Hint(name, names))
}
