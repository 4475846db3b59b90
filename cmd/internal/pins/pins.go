// Package pins keeps what a home trusts: the pin that its user chose, and for each
// chain the latest that it has seen.
package pins

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"github.com/cometbft/cometbft/libs/tempfile"
	cmttypes "github.com/cometbft/cometbft/types"
	"github.com/gofrs/flock"

	"github.com/arcade/arcade/app/node"
	"github.com/arcade/arcade/app/trust"
	"github.com/arcade/arcade/internal/field"
	"github.com/arcade/arcade/internal/text"
)

const (
	// Format is the version of a pin's file and of the files of what was seen.
	Format = 1
	// MaxBytes is the largest genesis or list of validators that is read.
	MaxBytes = 32 << 20
)

// Pin is a root of trust, with the genesis that it came from if there was one.
type Pin struct {
	trust.Root
	Genesis *cmttypes.GenesisDoc
	// text is the genesis as it was given.
	text json.RawMessage
}

type pinFile struct {
	Format  int             `json:"format"`
	Genesis json.RawMessage `json:"genesis,omitempty"`
	*trust.Root
}

// Of returns the pin of a genesis.
func Of(genesis *cmttypes.GenesisDoc) Pin {
	return Pin{Root: trust.FromGenesis(genesis), Genesis: genesis}
}

// Parse reads a genesis.json, a list of validators or a pin's own file.
func Parse(text []byte) (Pin, error) {
	var kind struct {
		Format   int
		AppState json.RawMessage `json:"app_state"`
		Genesis  json.RawMessage
	}
	err := json.Unmarshal(text, &kind)
	_, broken := errors.AsType[*json.SyntaxError](err)
	switch {
	case broken || kind.AppState != nil:
		return parseGenesis(text)
	case kind.Format > Format:
		return Pin{}, newer(kind.Format)
	case err != nil && bytes.Contains(text, []byte(`"format"`)):
		return Pin{}, field.ReadJSON(text, &kind, json.Unmarshal)
	case kind.Format != Format:
		return Pin{}, errors.New(`it is neither a genesis.json nor a list of validators as "arcade trust --json" prints it`)
	case kind.Genesis != nil:
		return parseGenesis(kind.Genesis)
	}
	var pin Pin
	if err := field.ReadJSON(text, &pin.Root, json.Unmarshal); err != nil {
		return Pin{}, err
	}
	_, err = pin.ValidatorsHash()
	return pin, err
}

func parseGenesis(text []byte) (Pin, error) {
	genesis, err := node.ParseGenesis(text)
	if err != nil {
		return Pin{}, err
	}
	pin := Of(genesis)
	pin.text = text
	_, err = pin.ValidatorsHash()
	return pin, err
}

func newer(format int) error {
	return fmt.Errorf("it has format %d, and this program reads up to %d: install a newer release", format, Format)
}

// Folder is where a home keeps these files.
type Folder string

// In returns a home's folder.
func In(home node.Home) Folder { return Folder(filepath.Join(string(home), "trust")) }

func (f Folder) pinPath() string { return filepath.Join(string(f), "pin.json") }

func (f Folder) seenDir() string { return filepath.Join(string(f), "seen") }

func (f Folder) seenPath(chainID string) string {
	return filepath.Join(f.seenDir(), url.QueryEscape(chainID)+".json")
}

// Pinned returns the pin, or an error that wraps fs.ErrNotExist.
func (f Folder) Pinned() (Pin, error) {
	saved, err := os.ReadFile(f.pinPath())
	if err != nil {
		return Pin{}, err
	}
	pin, err := Parse(text.Decode(saved))
	if err != nil {
		return Pin{}, fmt.Errorf(`%s: %w. Pin the chain again with "arcade trust"`, f.pinPath(), err)
	}
	return pin, nil
}

// Pin replaces the pin.
func (f Folder) Pin(pin Pin) error {
	if pin.text != nil {
		return write(f.pinPath(), pinFile{Format: Format, Genesis: pin.text})
	}
	return write(f.pinPath(), pinFile{Format: Format, Root: &pin.Root})
}

// Unpin removes the pin, if there is one.
func (f Folder) Unpin() error { return os.RemoveAll(f.pinPath()) }

// Forget removes all that was seen.
func (f Folder) Forget() error { return os.RemoveAll(f.seenDir()) }

type seenFile struct {
	Format int `json:"format"`
	// Height is the highest block that a proof has included or a receipt has named.
	Height int64 `json:"height"`
	// Header is the latest that was verified, starting from the root that From names.
	// It says nothing to one who starts from another.
	Header *trust.Root `json:"header,omitempty"`
	From   string      `json:"from,omitempty"`
}

func nameOf(root trust.Root) string {
	hash, _ := root.ValidatorsHash() // Nothing is verified from a bad root.
	return fmt.Sprintf("%d/%s/%s", root.Height, hash, root.Hash)
}

func (f Folder) seen(chainID string) (seen seenFile, err error) {
	text, err := os.ReadFile(f.seenPath(chainID))
	if errors.Is(err, fs.ErrNotExist) {
		return seenFile{Format: Format}, nil
	}
	if err != nil {
		return seen, err
	}
	if err = json.Unmarshal(text, &seen); seen.Format > Format {
		return seen, fmt.Errorf("%s: %w", f.seenPath(chainID), newer(seen.Format))
	}
	if err != nil || seen.Format != Format {
		return seen, fmt.Errorf(`%s is damaged: start afresh with "arcade trust --forget"`, f.seenPath(chainID))
	}
	return seen, nil
}

// Reader returns a reader, without its node, that goes on from what was seen.
func (f Folder) Reader(root trust.Root) (*trust.Reader, error) {
	seen, err := f.seen(root.ChainID)
	if seen.Header != nil && seen.From == nameOf(root) {
		root = *seen.Header
	}
	return &trust.Reader{Root: root, Floor: seen.Height}, err
}

// SawHeader keeps a header that was verified from a root, unless a later one is kept.
func (f Folder) SawHeader(root, header trust.Root) error {
	return f.update(root.ChainID, func(seen *seenFile) {
		seen.Height = max(seen.Height, header.Height-1)
		if seen.Header == nil || seen.From != nameOf(root) || header.Height > seen.Header.Height {
			seen.Header, seen.From = &header, nameOf(root)
		}
	})
}

// SawBlock makes every later proof of a chain include a block.
func (f Folder) SawBlock(chainID string, height int64) error {
	return f.update(chainID, func(seen *seenFile) { seen.Height = max(seen.Height, height) })
}

// update takes a lock, so that of two commands the slower cannot lower the height.
func (f Folder) update(chainID string, change func(*seenFile)) error {
	if err := os.MkdirAll(string(f), 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(string(f), "lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	seen, err := f.seen(chainID)
	if err != nil {
		return err
	}
	before := seen
	if change(&seen); seen == before {
		return nil
	}
	return write(f.seenPath(chainID), seen)
}

func write(path string, value any) error {
	text, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return tempfile.WriteFileAtomic(path, append(text, '\n'), 0o600)
}
