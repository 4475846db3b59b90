package cli

import (
	"cmp"
	"crypto/ed25519"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/node"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/keyring"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/suggest"
)

const maxPassphraseBytes = 4 << 10

func ringOf(home node.Home) keyring.Ring { return keyring.Open(filepath.Join(string(home), "keys")) }

func (c *call) ring() keyring.Ring { return ringOf(c.home()) }

// ownAccounts returns the names that the home holds a key of.
func (c *call) ownAccounts() ([]string, error) {
	keys, err := c.ring().List()
	var names []string
	for _, key := range keys {
		names = append(names, key.Name)
	}
	return slices.Compact(names), err
}

// namedSigner returns the account that --as or its variable names, or "".
func (c *call) namedSigner() string { return word(cmp.Or(c.asFlag, os.Getenv("ARCADE_AS"))) }

// me returns the account that the command acts as.
func (c *call) me() (string, error) {
	if name := c.namedSigner(); name != "" {
		return name, nil
	}
	all, err := c.ownAccounts()
	names := slices.DeleteFunc(slices.Clone(all), func(name string) bool { return strings.TrimRight(name, "0123456789") == unnamedKey })
	switch {
	case err != nil:
		return "", err
	case len(names) == 0 && len(all) > 0:
		return "", usage("say who you are with --as: no key of this home is named after an account")
	case len(names) == 0:
		return "", fmt.Errorf(`%s holds no key: get an account with "arcade account create NAME", or choose a home with --home`, c.home())
	case len(names) > 1:
		return "", usage("say who you are with --as: this home holds the keys of %s", strings.Join(names, ", "))
	}
	return names[0], nil
}

// send has the command's account sign actions, and waits for their outcome.
func (c *call) send(need keyring.Role, actions ...pb.ActionKind) (row.Receipt, error) {
	signer, err := c.mySigner(need)
	if err != nil {
		return row.Receipt{}, err
	}
	return signer.Send(c.ctx, actions...)
}

func (c *call) mySigner(need keyring.Role) (*client.Signer, error) {
	name, err := c.me()
	if err != nil {
		return nil, err
	}
	return c.signer(name, need)
}

// signer unlocks a key of an account. For play it prefers a play key that the
// chain knows, since that needs no passphrase.
func (c *call) signer(name string, need keyring.Role) (*client.Signer, error) {
	connection, err := c.client()
	if err != nil {
		return nil, err
	}
	if err := pb.CheckName(name); err != nil {
		return nil, err
	}
	key, err := c.ring().Get(name, keyring.Active)
	missing := errors.Is(err, keyring.ErrNotFound)
	if need == keyring.Play || missing {
		play, playErr := c.ring().Get(name, keyring.Play)
		if !errors.Is(playErr, keyring.ErrNotFound) && (playErr != nil || err != nil || c.authorized(connection, play)) {
			key, err = play, playErr
		}
	}
	if errors.Is(err, keyring.ErrNotFound) {
		key, err = c.keyUnderOtherName(connection, name, need)
	}
	var private ed25519.PrivateKey
	if err == nil {
		private, err = c.unlock(key)
	} else if errors.Is(err, keyring.ErrNotFound) {
		private, err = c.validatorKey(name)
	}
	if err != nil {
		return nil, err
	}
	return connection.Signer(name, private), nil
}

// keyUnderOtherName finds a key that the chain knows as the account's, though it was
// made under a name such as "laptop".
func (c *call) keyUnderOtherName(connection *client.Client, name string, need keyring.Role) (keyring.Key, error) {
	account, _ := connection.Account(c.ctx, name) // If this fails, there is still no key.
	found, err, best := keyring.Key{}, keyring.ErrNotFound, 0
	for _, known := range account.Keys {
		if key, held := c.heldKey(known.PublicKey); held && fitness(known, need) > best {
			found, err, best = key, nil, fitness(known, need)
		}
	}
	return found, err
}

// fitness ranks keys for a need. One that has expired is better than none, since the chain will say so.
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

// heldKey finds a key of the home by its public half.
func (c *call) heldKey(publicHex string) (keyring.Key, bool) {
	keys, _ := c.ring().List() // A damaged file does not hide the others.
	if i := slices.IndexFunc(keys, func(key keyring.Key) bool { return key.PublicHex() == publicHex }); i >= 0 {
		return keys[i], true
	}
	return keyring.Key{}, false
}

// unlock opens a key, and says where a wrong passphrase came from.
func (c *call) unlock(key keyring.Key) (ed25519.PrivateKey, error) {
	private, err := key.Unlock(func() (string, error) { return c.passphrase("Passphrase of " + key.Name) })
	if !errors.Is(err, keyring.ErrWrongPassphrase) {
		return private, err
	}
	switch given, _ := c.givenPassphrase(); {
	case given == "":
		return nil, fmt.Errorf("%w: try again", err)
	case c.passphraseFile == "":
		return nil, fmt.Errorf("%w in ARCADE_PASSPHRASE: correct it, or unset it to be asked", err)
	case given != strings.TrimSpace(given) || strings.Contains(given, "\n"):
		return nil, fmt.Errorf("%w in %s, whose outer spaces and further lines count as part of it", err, c.passphraseFile)
	}
	return nil, fmt.Errorf("%w in %s: correct it, or leave out --passphrase-file to be asked", err, c.passphraseFile)
}

// authorized reports false only if the chain is known to refuse a play key.
func (c *call) authorized(connection *client.Client, play keyring.Key) bool {
	account, err := connection.Account(c.ctx, play.Name)
	i := slices.IndexFunc(account.Keys, func(key row.Key) bool { return key.PublicKey == play.PublicHex() })
	if i >= 0 && expired(account.Keys[i]) {
		c.warn(`Note: the play key of %s has expired, so the active key signs. "arcade account authorize" renews it.`, play.Name)
		return false
	}
	return err != nil || i >= 0
}

// validatorKey stands in for the key of the account of the home's own node.
func (c *call) validatorKey(name string) (ed25519.PrivateKey, error) {
	if config, err := c.home().Config(); err == nil && config.Name == name {
		return c.home().ValidatorKey()
	}
	if own, err := c.nodeAccount(); err == nil && own == name {
		return c.home().ValidatorKey()
	}
	names, _ := c.ownAccounts()
	if len(names) == 0 {
		return nil, fmt.Errorf(`missing authority of %s: %s holds no key. Choose a home with --home, or see "arcade key import"`, name, c.home())
	}
	return nil, fmt.Errorf("missing authority of %s: %s holds no key of that account%s", name, c.home(), suggest.Hint(name, names))
}

// givenPassphrase returns the passphrase that needs no prompt, or "".
func (c *call) givenPassphrase() (string, error) {
	if c.secret != "" || c.passphraseFile == "" {
		return cmp.Or(c.secret, os.Getenv("ARCADE_PASSPHRASE")), nil
	}
	text, err := c.readInput(c.passphraseFile, maxPassphraseBytes)
	if err != nil {
		return "", fmt.Errorf("the passphrase file: %w", err)
	}
	if c.secret = strings.TrimRight(string(text), "\r\n"); c.secret == "" {
		return "", fmt.Errorf("the passphrase file %s is empty", c.passphraseFile)
	}
	return c.secret, nil
}

func (c *call) passphrase(prompt string) (string, error) {
	if given, err := c.givenPassphrase(); given != "" || err != nil {
		return given, err
	}
	return c.askSecret(prompt)
}

// newPassphrase returns what to encrypt a new active key with, which is nothing in
// a home whose chain is only for trying things out.
func (c *call) newPassphrase() (string, error) {
	if config, err := c.home().Config(); err == nil && config.Kind != node.Lasting {
		return "", nil
	}
	if given, err := c.givenPassphrase(); given != "" || err != nil {
		return given, err
	}
	first, err := c.askSecret("Choose a passphrase for the key")
	if err != nil {
		return "", err
	}
	if first == "" {
		return "", errors.New("the passphrase cannot be empty. To play without typing it, see \"arcade account authorize\"")
	}
	again, err := c.askSecret("Type it again")
	if err == nil && again != first {
		return "", errors.New("the two passphrases differ")
	}
	c.secret = first
	return first, err
}

func (c *call) askSecret(prompt string) (string, error) {
	terminal := int(c.stdin.Fd())
	before, err := term.GetState(terminal)
	if err != nil {
		return "", errors.New("a passphrase is needed, and there is no terminal to ask on: give --passphrase-file, or set ARCADE_PASSPHRASE")
	}
	fmt.Fprint(c.stderr, prompt+": ")
	defer fmt.Fprintln(c.stderr)
	var typed []byte
	done := make(chan error, 1)
	go func() {
		var err error
		typed, err = term.ReadPassword(terminal)
		done <- err
	}()
	select {
	case err := <-done:
		return string(typed), err
	case <-c.ctx.Done():
		_ = term.Restore(terminal, before)
		return "", c.ctx.Err()
	}
}
