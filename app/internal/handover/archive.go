package handover

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/cometbft/cometbft/libs/tempfile"
	"github.com/cometbft/cometbft/state"
	cmttypes "github.com/cometbft/cometbft/types"
)

const (
	archiveFormat = 1
	progressFile  = "progress.json"
	// progressEvery is the most headers that a restart reads again.
	progressEvery = 1000
)

// entry is a file of the archive: a handover or, without a header, the progress.
type entry struct {
	Format int    `json:"format"`
	Height int64  `json:"height"`
	Header []byte `json:"header,omitempty"`
	// signers and next are the hashes of the two sets.
	signers, next []byte
}

// Chain is where CometBFT keeps its headers and validators.
type Chain struct {
	Blocks state.BlockStore
	States state.Store
}

// Header returns a signed header with its validators, encoded.
func (c Chain) Header(height int64) ([]byte, error) {
	meta, commit := c.Blocks.LoadBlockMeta(height), c.Commit(height)
	if meta == nil || commit == nil {
		return nil, fmt.Errorf("this node does not hold the signed header %d", height)
	}
	validators, err := c.States.LoadValidators(height)
	if err != nil {
		return nil, err
	}
	return Encode(&cmttypes.LightBlock{SignedHeader: &cmttypes.SignedHeader{Header: &meta.Header, Commit: commit}, ValidatorSet: validators})
}

// Commit returns the signatures on a block, or nil. Those on the latest are not in
// any block yet.
func (c Chain) Commit(height int64) *cmttypes.Commit {
	if commit := c.Blocks.LoadBlockCommit(height); commit != nil {
		return commit
	}
	return c.Blocks.LoadSeenCommit(height)
}

// Archive is a folder with a file for each handover. It is safe for concurrent use.
type Archive struct {
	dir     string
	first   Era
	savedTo atomic.Int64

	mutex   sync.Mutex
	entries []entry // by height
	written int64   // the height in the progress file
	// latest is the hash of the set that signs after savedTo, once a header has shown it.
	latest []byte
}

// Open reads the archive in a folder, or starts one there.
func Open(dir string, first Era) (*Archive, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	files, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	a := &Archive{dir: dir, first: first}
	for _, file := range files {
		// A crash may leave a temporary file, and a file manager a hidden one.
		if !strings.HasSuffix(file.Name(), ".json") || strings.HasPrefix(file.Name(), ".") {
			continue
		}
		if err := a.load(file.Name()); err != nil {
			return nil, fmt.Errorf("%s: %w", filepath.Join(dir, file.Name()), err)
		}
	}
	// The last header is read again, to learn who signs now.
	a.savedTo.Store(max(0, a.written-1))
	return a, nil
}

func (a *Archive) load(name string) error {
	text, err := os.ReadFile(filepath.Join(a.dir, name))
	if err != nil {
		return err
	}
	var e entry
	err = json.Unmarshal(text, &e)
	switch {
	case e.Format > archiveFormat:
		return fmt.Errorf("it has format %d, and this program reads up to %d: install a newer release", e.Format, archiveFormat)
	case err == nil && name == progressFile:
		a.written = e.Height
	case err == nil:
		e, err = entryOf(e.Header)
		a.insert(e)
	}
	if err != nil {
		return fmt.Errorf("%w: copy the file from a backup or another node, or move the folder away to have it rebuilt from the blocks that are left", err)
	}
	return nil
}

func entryOf(encoded []byte) (entry, error) {
	block, err := Decode(encoded)
	if err != nil {
		return entry{}, err
	}
	return entry{archiveFormat, block.Height, encoded, block.ValidatorsHash, block.NextValidatorsHash}, nil
}

func (a *Archive) find(height int64) (int, bool) {
	return slices.BinarySearchFunc(a.entries, height, func(e entry, height int64) int { return cmp.Compare(e.Height, height) })
}

func (a *Archive) insert(e entry) {
	if at, found := a.find(e.Height); !found {
		a.entries = slices.Insert(a.entries, at, e)
	}
}

func (a *Archive) write(name string, e entry) error {
	text, err := json.Marshal(e)
	if err != nil {
		return err
	}
	return tempfile.WriteFileAtomic(filepath.Join(a.dir, name), append(text, '\n'), 0o600)
}

func (a *Archive) save(encoded []byte) error {
	e, err := entryOf(encoded)
	if err != nil {
		return err
	}
	if err := a.write(fmt.Sprintf("%012d.json", e.Height), e); err != nil {
		return err
	}
	a.insert(e)
	return nil
}

// SavedTo returns the height up to which every handover is on disk. No block above
// it may be pruned. It never waits, and is zero for an archive that is not open.
func (a *Archive) SavedTo() int64 {
	if a == nil {
		return 0
	}
	return a.savedTo.Load()
}

// CatchUp saves the handovers among the chain's headers up to a height.
func (a *Archive) CatchUp(ctx context.Context, chain Chain, to int64) error {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	for height := max(a.SavedTo()+1, chain.Blocks.Base()); height <= min(to, chain.Blocks.Height()); height++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := a.read(chain, height); err != nil && height >= chain.Blocks.Base() {
			return fmt.Errorf("saving the changes of validators: %w", err)
		}
		a.savedTo.Store(height)
	}
	return nil
}

func (a *Archive) read(chain Chain, height int64) error {
	meta := chain.Blocks.LoadBlockMeta(height)
	if meta == nil {
		return fmt.Errorf("the header %d is missing", height)
	}
	if _, saved := a.find(height); isHandover(&meta.Header) && !saved {
		encoded, err := chain.Header(height)
		if err == nil {
			err = a.save(encoded)
		}
		if err != nil {
			return err
		}
	}
	a.latest = meta.Header.NextValidatorsHash
	if height < a.written+progressEvery {
		return nil
	}
	a.written = height
	return a.write(progressFile, entry{Format: archiveFormat, Height: height})
}

// Between returns the handovers from one height up to, but without, another.
func (a *Archive) Between(from, to int64) [][]byte {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	headers := [][]byte{}
	for at, _ := a.find(from); at < len(a.entries) && a.entries[at].Height < to && len(headers) < Max; at++ {
		headers = append(headers, a.entries[at].Header)
	}
	return headers
}

// Whole reports whether the handovers lead from the genesis to the latest header
// that was read. On a node that joined by state sync they may not.
func (a *Archive) Whole() bool {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	signers := a.first.Validators
	for _, e := range a.entries {
		if e.Height > a.SavedTo() {
			break
		}
		if !bytes.Equal(e.signers, signers) {
			return false
		}
		signers = e.next
	}
	return a.latest == nil || bytes.Equal(signers, a.latest)
}

// Adopt checks another node's handovers from the genesis on, and saves those from
// below a height, where this node's own blocks begin.
func (a *Archive) Adopt(handovers [][]byte, below int64) error {
	if len(handovers) > Max {
		return errors.New("the node sent too many changes of validators")
	}
	a.mutex.Lock()
	defer a.mutex.Unlock()
	era := a.first
	for _, encoded := range handovers {
		block, err := Decode(encoded)
		if err == nil {
			era, err = era.Next(block)
		}
		if err != nil || block.Height >= below {
			return err
		}
		if _, saved := a.find(block.Height); !saved {
			if err := a.save(encoded); err != nil {
				return err
			}
		}
	}
	return nil
}
