package home

import (
	"bytes"
	"crypto/ed25519"
	"errors"
	"fmt"
	"slices"

	"github.com/cometbft/cometbft/crypto"
	cmted25519 "github.com/cometbft/cometbft/crypto/ed25519"
	"github.com/cometbft/cometbft/p2p"
	"github.com/cometbft/cometbft/privval"
	cmttypes "github.com/cometbft/cometbft/types"

	"github.com/arcade/arcade/app/internal/comet"
)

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

// NodeKey returns the key that peers know the node by.
func NodeKey(h Home) (*p2p.NodeKey, error) {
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

// Signer returns what signs the node's votes and proposals, and whether the record of what
// it has signed is lost. That is an error for a validator of the genesis. Any other node may
// well be a follower, so it starts, but must sign nothing until the chain shows that it was.
func Signer(h Home, genesis *cmttypes.GenesisDoc) (signer *privval.FilePV, recordLost bool, err error) {
	key, err := h.ValidatorKey()
	if err != nil {
		return nil, false, err
	}
	isOwn := func(v cmttypes.GenesisValidator) bool { return v.PubKey.Equals(cmted25519.PrivKey(key).PubKey()) }
	var last privval.FilePVLastSignState
	if recordLost = !h.has(validatorStateFile); recordLost && slices.ContainsFunc(genesis.Validators, isOwn) {
		return nil, true, fmt.Errorf("%s: %s", h, LostRecordAdvice)
	} else if !recordLost {
		if err := h.readJSON(validatorStateFile, &last); err != nil {
			return nil, false, fmt.Errorf("%w; that file keeps the node from signing two blocks at one height. If you have no copy, remove it and start again", err)
		}
	}
	return comet.NewSigner(key, h.path(validatorStateFile), last), recordLost, nil
}

// LostRecordAdvice tells the operator of a validator how to go on without its signing record.
const LostRecordAdvice = validatorStateFile + ` is missing, so this validator signs nothing: it could sign two blocks at one height. ` +
	`Write {"height":"N"} to that file, and start again to sign from block N on. ` +
	`N is 2 more than the chain's latest height, or 1 more if no block can be made without this validator`
