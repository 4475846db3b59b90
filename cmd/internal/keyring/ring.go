// Package keyring keeps the private keys of accounts, one to a file.
//
// An account's active key is NAME.json and its play key NAME@play.json; no name holds
// an @. A name that Windows takes for a device, such as con or nul.x, gets a leading
// underscore on every system, so that a home can move between them. Keys that are out
// of use lie in the folder "aside". Nothing here overwrites or destroys a key.
package keyring

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/arcade/arcade/app/node"
)

// Errors that callers tell apart, with errors.Is.
var (
	ErrNotFound        = errors.New("no such key")
	ErrExists          = errors.New("a key is already there")
	ErrWrongPassphrase = errors.New("wrong passphrase")
	ErrDamaged         = errors.New("the key file is damaged")
	ErrNewerFormat     = errors.New("the key file was written by a newer version of this program")
	ErrWorkFactor      = errors.New("the key file would take too much time and memory to unlock")
	ErrNoName          = errors.New("a bare seed does not say whose it is: name the account")
)

const (
	extension = ".json"
	playMark  = "@play"
	asideDir  = "aside"
)

var windowsDevice = regexp.MustCompile(`^(con|prn|aux|nul|com[0-9]|lpt[0-9])(\.|$)`)

// Ring is a folder of keys.
type Ring struct{ dir string }

// Open returns the ring in dir, which is made when the first key is stored.
func Open(dir string) Ring { return Ring{dir} }

// In returns the ring of a home.
func In(home node.Home) Ring { return Open(filepath.Join(string(home), "keys")) }

func stem(name string, role Role) string {
	if windowsDevice.MatchString(name) {
		name = "_" + name
	}
	if role == Play {
		name += playMark
	}
	return name
}

func (r Ring) path(name string, role Role) string {
	return filepath.Join(r.dir, stem(name, role)+extension)
}

// Accounts returns the names that the ring holds a key of. Like List, it returns what
// it can read even along with an error.
func (r Ring) Accounts() ([]string, error) {
	keys, err := r.List()
	var names []string
	for _, key := range keys {
		names = append(names, key.Name)
	}
	return slices.Compact(names), err
}

// List returns the keys by name, an active key before a play key. It returns every
// key that it can read, even along with an error, which names each file that it cannot.
func (r Ring) List() ([]Key, error) {
	files, err := os.ReadDir(r.dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var keys []Key
	faults := []error{err}
	for _, file := range files {
		base, isJSON := strings.CutSuffix(file.Name(), extension)
		if !isJSON || strings.HasPrefix(file.Name(), ".") {
			continue
		}
		name, role := strings.TrimPrefix(base, "_"), Active
		if account, play := strings.CutSuffix(name, playMark); play {
			name, role = account, Play
		}
		if checkOwner(name, role) != nil || stem(name, role) != base {
			faults = append(faults, fmt.Errorf("%s is not named after an account: import it, or move it away",
				filepath.Join(r.dir, file.Name())))
		} else if key, err := r.Get(name, role); err != nil {
			faults = append(faults, err)
		} else {
			keys = append(keys, key)
		}
	}
	slices.SortFunc(keys, func(a, b Key) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Role, b.Role)) })
	return keys, errors.Join(faults...)
}

// Get returns one key, or ErrNotFound.
func (r Ring) Get(name string, role Role) (Key, error) {
	file, err := r.open(name, role)
	if err != nil {
		return Key{}, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, MaxFileSize+1))
	if err != nil {
		return Key{}, err
	}
	key, err := Parse(data)
	if err != nil {
		return Key{}, fmt.Errorf("%s: %w", file.Name(), err)
	}
	if key.Role != "" && key.Role != role {
		return Key{}, fmt.Errorf("%s: %w (it holds a key whose role is %s): move it away and import it",
			file.Name(), ErrDamaged, key.Role)
	}
	// The file's name decides whose key it is, so renaming one does what it seems to.
	key.Name, key.Role, key.Path = name, role, file.Name()
	return key, nil
}

func (r Ring) open(name string, role Role) (*os.File, error) {
	if err := checkOwner(name, role); err != nil {
		return nil, err
	}
	file, err := os.Open(r.path(name, role))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w: %s has no %s key in %s", ErrNotFound, name, role, r.dir)
	}
	return file, err
}

// Create stores a new random key. An empty passphrase leaves it in the clear.
func (r Ring) Create(name string, role Role, passphrase string) (Key, error) {
	key, err := Generate(name, role, passphrase)
	if err != nil {
		return Key{}, err
	}
	return r.Add(key)
}

// Add stores a key, or returns ErrExists if its account has one in that role.
func (r Ring) Add(key Key) (Key, error) {
	if err := checkOwner(key.Name, key.Role); err != nil {
		return Key{}, err
	}
	key.Path = r.path(key.Name, key.Role)
	switch err := writeNew(key.Path, key.Export()); {
	case errors.Is(err, fs.ErrExist):
		return Key{}, fmt.Errorf("%w: %s has its %s key in %s", ErrExists, key.Name, key.Role, key.Path)
	case err != nil:
		return Key{}, err
	}
	return key, nil
}

// Import stores what Parse reads. An empty name or role is taken from the file; a bare
// seed needs a name, and is active unless told otherwise. A passphrase encrypts a key
// that came in the clear, and one that came encrypted keeps its own.
func (r Ring) Import(data []byte, name string, role Role, passphrase string) (Key, error) {
	key, err := Parse(data)
	if err != nil {
		return Key{}, err
	}
	if key.Name == "" {
		// A public key looks like a seed, and would give a key that anyone can work out.
		held, _ := r.List()
		if slices.ContainsFunc(held, func(k Key) bool { return k.PublicHex() == *key.secret }) {
			return Key{}, errors.New("that is a public key, not a seed: import the secret that was exported")
		}
	}
	key.Name, key.Role = cmp.Or(name, key.Name), cmp.Or(role, key.Role, Active)
	if key.Name == "" {
		return Key{}, ErrNoName
	}
	if key, err = key.protect(passphrase); err != nil {
		return Key{}, err
	}
	return r.Add(key)
}

// SetAside saves a key where List does not look, and returns the path. A replacement
// waits there, safe from a crash, until the chain has taken it.
func (r Ring) SetAside(key Key) (string, error) {
	if err := checkOwner(key.Name, key.Role); err != nil {
		return "", err
	}
	return r.writeAside(key.Name, key.Role, key.Export())
}

// Retire moves a key's file aside, even a damaged one, and returns its new path.
func (r Ring) Retire(name string, role Role) (string, error) {
	file, err := r.open(name, role)
	if err != nil {
		return "", err
	}
	data, err := io.ReadAll(file)
	if err := errors.Join(err, file.Close()); err != nil {
		return "", err
	}
	path, err := r.writeAside(name, role, data)
	if err != nil {
		return "", err
	}
	if err := os.Remove(file.Name()); err != nil {
		return "", err
	}
	return path, syncDir(r.dir)
}

func (r Ring) writeAside(name string, role Role, data []byte) (string, error) {
	for n := 1; ; n++ {
		path := filepath.Join(r.dir, asideDir, fmt.Sprintf("%s+%d%s", stem(name, role), n, extension))
		switch err := writeNew(path, data); {
		case err == nil:
			return path, nil
		case !errors.Is(err, fs.ErrExist):
			return "", err
		}
	}
}
