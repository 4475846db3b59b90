package node

import (
	"bytes"
	"crypto/ed25519"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/cometbft/cometbft/crypto"
	cmted25519 "github.com/cometbft/cometbft/crypto/ed25519"
	cmtjson "github.com/cometbft/cometbft/libs/json"
	"github.com/cometbft/cometbft/libs/tempfile"
	"github.com/cometbft/cometbft/p2p"
	"github.com/cometbft/cometbft/privval"
	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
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
	if err := config.validate(); err != nil {
		return err
	}
	if portOf(config.P2P.Listen) == "0" {
		address, err := freeAddress(config.P2P.Listen)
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

func (h Home) makeKeys() error {
	if !h.has(validatorKeyFile) {
		key := cmted25519.GenPrivKey()
		if err := h.writeJSON(validatorStateFile, privval.FilePVLastSignState{}); err != nil {
			return err
		}
		if err := h.writeJSON(validatorKeyFile, privval.FilePVKey{Address: key.PubKey().Address(), PubKey: key.PubKey(), PrivKey: key}); err != nil {
			return err
		}
	}
	if h.has(nodeKeyFile) {
		return nil
	}
	return h.writeJSON(nodeKeyFile, p2p.NodeKey{PrivKey: cmted25519.GenPrivKey()})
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
		return localURL(defaultAddress), nil
	}
	config, err := h.Config()
	return localURL(config.HTTP.Listen), err
}

// ValidatorKey returns the node's consensus key. It is also the first active key
// of the validator's account, so that a node can vote with nothing more to keep.
func (h Home) ValidatorKey() (ed25519.PrivateKey, error) {
	var file privval.FilePVKey
	if err := h.readJSON(validatorKeyFile, &file); err != nil {
		return nil, err
	}
	key, err := checkKey(file.PrivKey)
	return key, h.blame(validatorKeyFile, err)
}

func (h Home) nodeKey() (*p2p.NodeKey, error) {
	var file p2p.NodeKey
	if err := h.readJSON(nodeKeyFile, &file); err != nil {
		return nil, err
	}
	_, err := checkKey(file.PrivKey)
	return &file, h.blame(nodeKeyFile, err)
}

func checkKey(key crypto.PrivKey) (ed25519.PrivateKey, error) {
	whole, ok := key.(cmted25519.PrivKey)
	if !ok || len(whole) != ed25519.PrivateKeySize || !bytes.Equal(whole, ed25519.NewKeyFromSeed(whole[:ed25519.SeedSize])) {
		return nil, errors.New("it is damaged, and holds no whole Ed25519 key: restore it from a backup")
	}
	return ed25519.PrivateKey(whole), nil
}

// signer loads what the engine signs with. The engine's own loader ends the
// process over a damaged file.
func (h Home) signer() (*privval.FilePV, error) {
	key, err := h.ValidatorKey()
	if err != nil {
		return nil, err
	}
	signer := privval.NewFilePV(cmted25519.PrivKey(key), h.path(validatorKeyFile), h.path(validatorStateFile))
	var last privval.FilePVLastSignState
	if err := h.readJSON(validatorStateFile, &last); err != nil {
		return nil, fmt.Errorf("%w; that file keeps the node from signing two blocks at one height", err)
	}
	state := &signer.LastSignState
	state.Height, state.Round, state.Step, state.Signature, state.SignBytes = last.Height, last.Round, last.Step, last.Signature, last.SignBytes
	return signer, nil
}

// read returns a text file as UTF-8, whatever byte order mark an editor gave it.
func (h Home) read(file string) ([]byte, error) {
	text, err := os.ReadFile(h.path(file))
	if err != nil {
		return nil, err
	}
	text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	return text, h.blame(file, err)
}

func (h Home) readJSON(file string, into any) error {
	text, err := h.read(file)
	if err != nil {
		return err
	}
	if err := cmtjson.Unmarshal(text, into); err != nil {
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

func (h Home) blame(file string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", h.path(file), err)
}
