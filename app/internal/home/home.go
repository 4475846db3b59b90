// Package home reads and writes the files of a node's home: its config, keys and genesis,
// and its backups. It also makes the homes of a new chain, and of a node that joins one.
//
// Package node offers the exported types under the same names, so their exported methods
// and fields are promised to other programs for ever. What only the node itself needs
// is therefore a function of this package, and not a method.
package home

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	cmtjson "github.com/cometbft/cometbft/libs/json"
	"github.com/cometbft/cometbft/libs/tempfile"
	"github.com/pelletier/go-toml/v2"

	"github.com/arcade/arcade/internal/field"
	"github.com/arcade/arcade/internal/hostport"
	"github.com/arcade/arcade/internal/text"
)

// The files of a home.
const (
	configFile         = "config/config.toml"
	genesisFile        = "config/genesis.json"
	validatorKeyFile   = "config/priv_validator_key.json"
	nodeKeyFile        = "config/node_key.json"
	validatorStateFile = "data/priv_validator_state.json"
	dataDir            = "data"
	restoringFile      = "data/RESTORING"
	stateDir           = "data/arcade"
	handoversDir       = "data/handovers"
	blocksDir          = "data/blockstore.db"
	doubleSignersFile  = "data/double-signers.json"
	addressFile        = "data/address"
)

// Home is the folder that holds a node's config, keys and data.
type Home string

func (h Home) path(file string) string { return filepath.Join(string(h), filepath.FromSlash(file)) }

func (h Home) has(file string) bool {
	_, err := os.Lstat(h.path(file))
	return !errors.Is(err, fs.ErrNotExist)
}

// HasChain reports whether the home has been given a genesis.
func (h Home) HasChain() bool { return h.has(genesisFile) || h.has(stateDir) }

// HasConfig reports whether the home has been prepared for a node.
func (h Home) HasConfig() bool { return h.has(configFile) }

// Prepare writes a home's config, and makes the node's own keys unless it has them.
// A peer port of 0 is replaced by a free one, since other nodes must remember it.
func (h Home) Prepare(config Config) error {
	if err := CheckConfig(config); err != nil {
		return err
	}
	if hostport.Port(config.P2P.Listen) == "0" {
		address, err := hostport.Free(config.P2P.Listen)
		if err != nil {
			return err
		}
		config.P2P.Listen = address
	}
	if err := h.makeKeys(); err != nil {
		return err
	}
	text, err := toml.Marshal(config)
	if err != nil {
		return err
	}
	return h.write(configFile, text)
}

// GenesisPath returns the name of the home's genesis.json.
func (h Home) GenesisPath() string { return h.path(genesisFile) }

// Config reads the home's settings.
func (h Home) Config() (Config, error) {
	text, err := h.read(configFile)
	if err != nil {
		return Config{}, err
	}
	config, err := parseConfig(text)
	return config, h.blame(configFile, err)
}

// URL returns the address at which the home's node last served, or will. A home
// without a node gives the default address.
func (h Home) URL() (string, error) {
	if served, err := os.ReadFile(h.path(addressFile)); err == nil {
		return strings.TrimSpace(string(served)), nil
	}
	if !h.HasConfig() {
		return hostport.LocalURL(defaultAddress), nil
	}
	config, err := h.Config()
	return hostport.LocalURL(config.HTTP.Listen), err
}

// read returns a text file as UTF-8, whatever byte order mark an editor gave it.
func (h Home) read(file string) ([]byte, error) {
	data, err := os.ReadFile(h.path(file))
	return text.Decode(data), err
}

func (h Home) readJSON(file string, into any) error {
	text, err := h.read(file)
	if err != nil {
		return err
	}
	if err := field.ReadJSON(text, into, cmtjson.Unmarshal); err != nil {
		return h.blame(file, fmt.Errorf("it is damaged: %w", err))
	}
	return nil
}

func (h Home) write(file string, text []byte) error {
	if err := os.MkdirAll(filepath.Dir(h.path(file)), 0o700); err != nil {
		return err
	}
	return tempfile.WriteFileAtomic(h.path(file), text, 0o600)
}

func (h Home) writeJSON(file string, value any) error {
	text, err := cmtjson.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return h.write(file, append(text, '\n'))
}

// blame puts the name of a file before an error, if there is one.
func (h Home) blame(file string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", h.path(file), err)
}
