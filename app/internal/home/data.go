package home

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"

	"github.com/arcade/arcade/app/internal/comet"
	"github.com/arcade/arcade/app/internal/store"
	"github.com/arcade/arcade/app/row"
)

// DataDir returns the folder of all that a running node writes.
func DataDir(h Home) string { return h.path(dataDir) }

// StateDir returns the folder of the application's database.
func StateDir(h Home) string { return h.path(stateDir) }

// HandoversDir returns the folder of the headers at which the validators changed.
func HandoversDir(h Home) string { return h.path(handoversDir) }

// SaveURL records where the node serves, so that commands in the home find it.
func SaveURL(h Home, url string) error { return h.write(addressFile, []byte(url+"\n")) }

// hasHistory reports whether the home holds a state that it can go on from.
func (h Home) hasHistory() bool { return h.has(stateDir) && !h.has(restoringFile) }

// BeginStateSync reports whether the node is to start from a snapshot. CometBFT cannot
// start on what an interrupted state sync leaves behind. So a file marks the data as
// unfinished until EndStateSync, and a start that finds the mark deletes the data.
func BeginStateSync(h Home, config Config) (bool, error) {
	if h.has(restoringFile) {
		if err := h.dropData(); err != nil {
			return false, err
		}
	}
	// Blocks without a state are replayed, and never thrown away.
	if config.Join.Node == "" || h.hasHistory() || h.has(blocksDir) {
		return false, nil
	}
	return true, h.write(restoringFile, nil)
}

// EndStateSync is for when the first block after the snapshot has been committed.
func EndStateSync(h Home) error { return os.Remove(h.path(restoringFile)) }

// dropData removes all data but the record of what the validator has signed.
func (h Home) dropData() error {
	release, err := h.lock()
	if err != nil {
		return err
	}
	release()
	entries, err := os.ReadDir(h.path(dataDir))
	for _, entry := range entries {
		if file := path.Join(dataDir, entry.Name()); file != validatorStateFile && file != restoringFile {
			err = errors.Join(err, os.RemoveAll(h.path(file)))
		}
	}
	if err != nil {
		return err
	}
	return os.Remove(h.path(restoringFile))
}

// lock keeps a node from starting in the home, and fails if one runs there.
func (h Home) lock() (release func(), err error) {
	release, err = store.Lock(h.path(stateDir))
	if errors.Is(err, store.ErrLocked) {
		return nil, InUse(h)
	}
	return release, err
}

// InUse is the error for a home whose database another node has locked.
func InUse(h Home) error {
	url, _ := h.URL()
	return fmt.Errorf("the home %s is in use by a node at %s: stop that, or choose another home", h, url)
}

// DoubleSigners returns the validators that the node has seen proof against.
func DoubleSigners(h Home) (signers []row.DoubleSigner, err error) {
	data, err := h.read(doubleSignersFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(data, &signers); err != nil {
		return nil, h.blame(doubleSignersFile, fmt.Errorf("it is damaged (%w): remove it to go on without the list", err))
	}
	return signers, nil
}

// SaveDoubleSigners replaces what DoubleSigners returns.
func SaveDoubleSigners(h Home, signers []row.DoubleSigner) error {
	data, err := json.MarshalIndent(signers, "", "  ")
	if err != nil {
		return err
	}
	return h.write(doubleSignersFile, append(data, '\n'))
}

// WithRecovery adds the way to recover to an error that tells of damaged data.
func WithRecovery(h Home, err error) error {
	resync := fmt.Sprintf("restore a backup, or fetch the chain again from a peer that has it: move everything but %s out of %s, and start again",
		path.Base(validatorStateFile), h.path(dataDir))
	switch {
	case errors.Is(err, store.ErrDamaged):
		return fmt.Errorf("%w. Move %s away and start again, and a node that keeps every block rebuilds it. Otherwise %s", err, h.path(stateDir), resync)
	case errors.Is(err, comet.ErrDamaged):
		return fmt.Errorf("%w. To recover, %s", err, resync)
	}
	return err
}
