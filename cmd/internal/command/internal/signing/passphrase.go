package signing

import (
	"cmp"
	"crypto/ed25519"
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/arcade/arcade/app/node"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/keyring"
)

// PassphraseFor returns the passphrase for a new key. A play key gets one only on request.
func PassphraseFor(env *command.Env, role keyring.Role) (string, error) {
	if role == keyring.Play {
		if env.Flags.PassphraseFile == "" {
			return "", nil
		}
		return givenPassphrase(env)
	}
	return NewPassphrase(env)
}

const maxPassphraseBytes = 4 << 10

// Unlock opens a key, and says where a wrong passphrase came from.
func Unlock(env *command.Env, key keyring.Key) (ed25519.PrivateKey, error) {
	private, err := key.Unlock(func() (string, error) { return askPassphrase(env, "Passphrase of "+key.Name) })
	if !errors.Is(err, keyring.ErrWrongPassphrase) {
		return private, err
	}
	switch given, _ := givenPassphrase(env); {
	case given == "":
		return nil, fmt.Errorf("%w: try again", err)
	case env.Flags.PassphraseFile == "":
		return nil, fmt.Errorf("%w in ARCADE_PASSPHRASE: correct it, or unset it to be asked", err)
	case given != strings.TrimSpace(given) || strings.Contains(given, "\n"):
		return nil, fmt.Errorf("%w in %s, whose outer spaces and further lines count as part of it", err, env.Flags.PassphraseFile)
	}
	return nil, fmt.Errorf("%w in %s: correct it, or leave out --passphrase-file to be asked", err, env.Flags.PassphraseFile)
}

// givenPassphrase returns the passphrase that needs no prompt, or "".
func givenPassphrase(env *command.Env) (string, error) {
	if env.Passphrase != "" || env.Flags.PassphraseFile == "" {
		return cmp.Or(env.Passphrase, os.Getenv("ARCADE_PASSPHRASE")), nil
	}
	text, err := env.ReadInput(env.Flags.PassphraseFile, maxPassphraseBytes)
	if err != nil {
		return "", fmt.Errorf("the passphrase file: %w", err)
	}
	if env.Passphrase = strings.TrimRight(string(text), "\r\n"); env.Passphrase == "" {
		return "", fmt.Errorf("the passphrase file %s is empty", env.Flags.PassphraseFile)
	}
	return env.Passphrase, nil
}

func askPassphrase(env *command.Env, prompt string) (string, error) {
	if given, err := givenPassphrase(env); given != "" || err != nil {
		return given, err
	}
	return askSecret(env, prompt)
}

// NewPassphrase returns what to encrypt a new active key with, which is nothing in
// a home whose chain is only for trying things out.
func NewPassphrase(env *command.Env) (string, error) {
	if config, err := env.Home().Config(); err == nil && config.Kind != node.Lasting {
		return "", nil
	}
	if given, err := givenPassphrase(env); given != "" || err != nil {
		return given, err
	}
	first, err := askSecret(env, "Choose a passphrase for the key")
	if err != nil {
		return "", err
	}
	if first == "" {
		return "", errors.New("the passphrase cannot be empty. To play without typing it, see \"arcade account authorize\"")
	}
	again, err := askSecret(env, "Type it again")
	if err == nil && again != first {
		return "", errors.New("the two passphrases differ")
	}
	env.Passphrase = first
	return first, err
}

func askSecret(env *command.Env, prompt string) (string, error) {
	terminal := int(env.Stdin.Fd())
	before, err := term.GetState(terminal)
	if err != nil {
		return "", errors.New("a passphrase is needed, and there is no terminal to ask on: give --passphrase-file, or set ARCADE_PASSPHRASE")
	}
	fmt.Fprint(env.Stderr, prompt+": ")
	defer fmt.Fprintln(env.Stderr)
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
	case <-env.Ctx.Done():
		_ = term.Restore(terminal, before)
		return "", env.Ctx.Err()
	}
}
