package keyring

import (
	"crypto/ed25519"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/arcade/arcade/internal/text"
)

const (
	format = 1
	// MaxFileSize bounds a key file, which takes under a kilobyte.
	MaxFileSize = 16 << 10
)

// Role says what a key may do for its account.
type Role string

// The roles.
const (
	Active Role = "active"
	Play   Role = "play"
)

// Key is the contents of a key file. Printing it shows no secret.
type Key struct {
	Name      string // of the account
	Role      Role
	PublicKey ed25519.PublicKey
	Encrypted bool
	Path      string // empty unless the key is in a ring

	// secret is the seed in hex, or that text encrypted. The pointer hides it from fmt.
	secret *string
}

// file is a key as JSON.
type file struct {
	Format        int    `json:"format"`
	Name          string `json:"name"`
	Role          Role   `json:"role"`
	PublicKey     string `json:"public_key"`
	Seed          string `json:"seed,omitempty"`
	EncryptedSeed string `json:"encrypted_seed,omitempty"`
}

var accountName = regexp.MustCompile(`^[a-z][a-z0-9._-]{0,31}$`)

func checkOwner(name string, role Role) error {
	if !accountName.MatchString(name) {
		return fmt.Errorf("%.40q is not an account name: use 1 to 32 of a-z 0-9 . _ -, starting with a letter", name)
	}
	if role != Active && role != Play {
		return fmt.Errorf("%.40q is not a role: use %s or %s", role, Active, Play)
	}
	return nil
}

// Generate makes a random key that is stored nowhere yet. An empty passphrase leaves
// it in the clear.
func Generate(name string, role Role, passphrase string) (Key, error) {
	if err := checkOwner(name, role); err != nil {
		return Key{}, err
	}
	_, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return Key{}, err
	}
	return clearKey(name, role, private.Seed()).protect(passphrase)
}

func clearKey(name string, role Role, seed []byte) Key {
	public := ed25519.NewKeyFromSeed(seed)[ed25519.SeedSize:]
	return Key{Name: name, Role: role, PublicKey: []byte(public), secret: new(hex.EncodeToString(seed))}
}

// protect encrypts a key that is in the clear, unless the passphrase is empty.
func (k Key) protect(passphrase string) (Key, error) {
	if k.Encrypted || passphrase == "" {
		return k, nil
	}
	sealed, err := encrypt(*k.secret, passphrase)
	if err != nil {
		return Key{}, err
	}
	k.Encrypted, k.secret = true, &sealed
	return k, nil
}

// PublicHex returns the public key as 64 lower-case hex digits.
func (k Key) PublicHex() string { return hex.EncodeToString(k.PublicKey) }

// Unlock returns the private key. It calls passphrase only if the key is encrypted.
func (k Key) Unlock(passphrase func() (string, error)) (ed25519.PrivateKey, error) {
	private, err := k.unlock(passphrase)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", k.place(), err)
	}
	return private, nil
}

func (k Key) place() string {
	if k.Path != "" {
		return k.Path
	}
	return fmt.Sprintf("the %s key of %s", k.Role, k.Name)
}

func (k Key) unlock(passphrase func() (string, error)) (ed25519.PrivateKey, error) {
	text := *k.secret
	if k.Encrypted {
		if passphrase == nil {
			return nil, errors.New("the key is encrypted, and no passphrase was given")
		}
		words, err := passphrase()
		if err != nil {
			return nil, err
		}
		if text, err = decrypt(text, words); err != nil {
			return nil, err
		}
	}
	seed, ok := decode32(text)
	if !ok {
		return nil, damaged("the seed is not 64 hex digits")
	}
	private := ed25519.NewKeyFromSeed(seed)
	if !k.PublicKey.Equal(private.Public()) {
		return nil, damaged("the seed does not match the public key")
	}
	return private, nil
}

// Export returns the key's file. It is a secret unless the key is encrypted.
func (k Key) Export() []byte {
	f := file{Format: format, Name: k.Name, Role: k.Role, PublicKey: k.PublicHex(), Seed: *k.secret}
	if k.Encrypted {
		f.Seed, f.EncryptedSeed = "", f.Seed
	}
	data, _ := json.MarshalIndent(f, "", "  ") // strings and a number cannot fail
	return append(data, '\n')
}

// Parse reads a key file as people save or paste it, or a bare seed of 64 hex digits,
// which gives a key with no name or role.
func Parse(data []byte) (Key, error) {
	if len(data) > MaxFileSize {
		return Key{}, damaged("it is over %d bytes", MaxFileSize)
	}
	content := strings.TrimSpace(string(text.Unfence([]byte(text.Tidy(string(text.Decode(data)))))))
	if seed, ok := decode32(strings.TrimPrefix(strings.Join(strings.Fields(content), ""), "0x")); ok {
		return clearKey("", "", seed), nil
	}
	switch {
	case content == "":
		return Key{}, damaged("it is empty")
	case content[0] != '{':
		return Key{}, damaged("it is neither a key's JSON nor a seed of 64 hex digits")
	}
	// The decoder's own messages would quote the file, which holds a secret.
	var f file
	err := json.Unmarshal([]byte(content), &f)
	switch mistyped, isMistyped := errors.AsType[*json.UnmarshalTypeError](err); {
	case f.Format > format:
		return Key{}, fmt.Errorf("%w (format %d, and this one reads %d): upgrade it", ErrNewerFormat, f.Format, format)
	case isMistyped:
		return Key{}, damaged("%s has the wrong type", mistyped.Field)
	case err != nil:
		return Key{}, damaged("its JSON is broken or cut short")
	}
	return f.key()
}

func (f file) key() (Key, error) {
	public, ok := decode32(f.PublicKey)
	switch err := checkOwner(f.Name, f.Role); {
	case f.Format != format:
		return Key{}, damaged("it names no format")
	case err != nil:
		return Key{}, damaged("%v", err)
	case !ok:
		return Key{}, damaged("public_key is not 64 hex digits")
	case (f.Seed == "") == (f.EncryptedSeed == ""):
		return Key{}, damaged("it needs either seed or encrypted_seed")
	}
	k := Key{Name: f.Name, Role: f.Role, PublicKey: public, Encrypted: f.Seed == "", secret: new(f.Seed + f.EncryptedSeed)}
	var err error
	if k.Encrypted {
		err = checkEncrypted(f.EncryptedSeed)
	} else {
		_, err = k.unlock(nil)
	}
	if err != nil {
		return Key{}, err
	}
	return k, nil
}

func decode32(text string) ([]byte, bool) {
	data, err := hex.DecodeString(text)
	return data, err == nil && len(data) == 32
}

func damaged(detail string, args ...any) error {
	return fmt.Errorf("%w (%s): use a backup or export the key again", ErrDamaged, fmt.Sprintf(detail, args...))
}
