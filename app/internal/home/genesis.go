package home

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"time"

	cmted25519 "github.com/cometbft/cometbft/crypto/ed25519"
	cmtjson "github.com/cometbft/cometbft/libs/json"
	cmttypes "github.com/cometbft/cometbft/types"

	"github.com/arcade/arcade/app/internal/wire"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/machine"
)

const (
	maxBlockBytes    = 4 << 20
	maxEvidenceBytes = 256 << 10
)

// DefaultPower is the power of a validator of a genesis. It leaves room to give a
// later one less.
const DefaultPower = 10

// NewChainID returns a name for a chain that no other has, so that no transaction
// of one is good on another.
func NewChainID(kind Kind) string {
	prefix := "arcade-"
	if kind != Permanent {
		prefix += string(kind) + "-"
	}
	return prefix + strings.ToLower(rand.Text()[:10])
}

// AddValidator makes a prepared home's node, and its account, part of a genesis.
func (h Home) AddValidator(genesis *machine.Genesis) error {
	card, err := h.Card()
	if err == nil {
		card.addTo(genesis)
	}
	return err
}

// GenesisFile returns the genesis.json of a chain that starts now.
func GenesisFile(chainID string, genesis machine.Genesis) ([]byte, error) {
	appState, err := json.Marshal(genesis)
	if err != nil {
		return nil, err
	}
	params := cmttypes.DefaultConsensusParams()
	params.Block.MaxBytes, params.Evidence.MaxBytes, params.Version.App = maxBlockBytes, maxEvidenceBytes, uint64(genesis.Protocol)
	doc := &cmttypes.GenesisDoc{GenesisTime: time.Now().UTC(), ChainID: chainID, ConsensusParams: params, AppState: appState}
	if doc.Validators, err = cometValidators(genesis); err != nil {
		return nil, err
	}
	if err := doc.ValidateAndComplete(); err != nil {
		return nil, err
	}
	text, err := cmtjson.MarshalIndent(doc, "", "  ")
	return append(text, '\n'), err
}

func cometValidators(genesis machine.Genesis) ([]cmttypes.GenesisValidator, error) {
	var validators []cmttypes.GenesisValidator
	for _, v := range genesis.Validators {
		key, err := pb.ParsePublicKey(v.Key)
		if err != nil {
			return nil, fmt.Errorf("validator %q: %w", v.Account, err)
		}
		validators = append(validators, cmttypes.GenesisValidator{PubKey: cmted25519.PubKey(key), Power: v.Power, Name: v.Account})
	}
	return validators, nil
}

// SetGenesis gives a prepared home its chain.
func (h Home) SetGenesis(file []byte) error {
	if h.HasChain() {
		return fmt.Errorf("%s has a chain already", h)
	}
	if _, err := ParseGenesis(file); err != nil {
		return err
	}
	return h.write(genesisFile, file)
}

// Genesis reads the home's genesis.json.
func (h Home) Genesis() (*cmttypes.GenesisDoc, error) {
	text, err := h.read(genesisFile)
	if err != nil {
		return nil, err
	}
	doc, err := ParseGenesis(text)
	return doc, h.blame(genesisFile, err)
}

// SameGenesis reports whether two files start the same chain, however they are laid out.
func SameGenesis(a, b *cmttypes.GenesisDoc) bool {
	first, firstErr := machine.ParseGenesis(a.AppState)
	second, secondErr := machine.ParseGenesis(b.AppState)
	return firstErr == nil && secondErr == nil && reflect.DeepEqual(first, second) &&
		a.ChainID == b.ChainID && a.GenesisTime.Equal(b.GenesisTime) && reflect.DeepEqual(a.ConsensusParams, b.ConsensusParams)
}

// genesisHash names a genesis by what it means, however its file is laid out.
func genesisHash(doc *cmttypes.GenesisDoc) (string, error) {
	genesis, err := machine.ParseGenesis(doc.AppState)
	if err != nil {
		return "", err
	}
	plain := *doc
	if plain.AppState, err = json.Marshal(genesis); err != nil {
		return "", err
	}
	text, err := cmtjson.Marshal(&plain)
	hash := sha256.Sum256(text)
	return wire.Hex(hash[:]), err
}

func validatorNames(doc *cmttypes.GenesisDoc) (names []string) {
	genesis, _ := machine.ParseGenesis(doc.AppState) // ParseGenesis has read it.
	for _, v := range genesis.Validators {
		names = append(names, v.Account)
	}
	return names
}

// acceptGenesis returns the hash of a genesis, unless another was pinned or is in the home.
func (h Home) acceptGenesis(doc *cmttypes.GenesisDoc, pinned string) (string, error) {
	hash, err := genesisHash(doc)
	if err != nil {
		return "", err
	}
	if pinned != "" && !strings.EqualFold(pinned, hash) {
		return "", fmt.Errorf("the genesis has the hash %s, not %s: it is of another chain, or was altered", hash, strings.ToUpper(pinned))
	}
	if !h.HasChain() {
		return hash, nil
	}
	own, err := h.Genesis()
	if err == nil && !SameGenesis(own, doc) {
		err = fmt.Errorf("%s has another genesis already, of the chain %s: choose another home", h, own.ChainID)
	}
	return hash, err
}
