package home

import (
	"errors"
	"io/fs"
	"os"
	"time"

	"github.com/cometbft/cometbft/privval"
)

const asideDir = "aside"

// SetChainAside moves the home's genesis and data into a new folder below it, with a copy of its config,
// and returns that as a home of its own. This home keeps its config and keys, and can be given another chain.
func (h Home) SetChainAside() (Home, error) {
	release, err := h.lock()
	if err != nil {
		return "", err
	}
	release() // Windows does not move a folder with an open file.
	if err := os.MkdirAll(h.path(asideDir), 0o700); err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(h.path(asideDir), time.Now().Format("2006-01-02-1504-"))
	if err != nil {
		return "", err
	}
	old := Home(dir)
	for _, file := range []string{configFile, genesisFile, validatorKeyFile, nodeKeyFile} {
		content, err := os.ReadFile(h.path(file))
		if err == nil {
			err = old.write(file, content)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
	}
	if err := os.Rename(h.path(dataDir), old.path(dataDir)); err != nil {
		return "", err
	}
	if err := os.RemoveAll(h.path(genesisFile)); err != nil {
		return "", err
	}
	// Only now, or a crash could leave the old chain to a validator that has forgotten what it signed.
	return old, h.writeJSON(validatorStateFile, privval.FilePVLastSignState{})
}
