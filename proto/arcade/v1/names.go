package arcadev1

import (
	"crypto/ed25519"
	"encoding/hex"
	"slices"
	"strings"
)

// MaxNameLength is the most characters in the name of an account, a game or a mode.
const MaxNameLength = 32

// reservedNames stand where a player's name could, in rows and in commands.
var reservedNames = []string{"none", "draw", "local", "computer"}

// CheckName says why name cannot be an account's, if it cannot.
func CheckName(name string) error {
	if name == "" || len(name) > MaxNameLength || name[0] < 'a' || name[0] > 'z' ||
		strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789._-") != "" {
		return Code_BAD_NAME.Errorf("%.40q cannot be an account's name: use 1 to %d of a-z 0-9 . _ -, starting with a letter", name, MaxNameLength)
	}
	if slices.Contains(reservedNames, name) {
		return Code_BAD_NAME.Errorf("the name %q is reserved: choose another", name)
	}
	return nil
}

// ParsePublicKey reads a public key, which is written as 64 hexadecimal digits.
func ParsePublicKey(text string) (ed25519.PublicKey, error) {
	key, err := hex.DecodeString(strings.TrimSpace(text))
	if err != nil || len(key) != ed25519.PublicKeySize {
		return nil, Code_BAD_ARGUMENT.Errorf("%.80q is not a public key, which is 64 hexadecimal digits", text)
	}
	return key, nil
}
