package trust

import (
	"bytes"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
	"time"

	cmted25519 "github.com/cometbft/cometbft/crypto/ed25519"
	cmttypes "github.com/cometbft/cometbft/types"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/internal/handover"
	"github.com/arcade/arcade/app/internal/wire"
	"github.com/arcade/arcade/app/row"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// maxValidators is far more than a council can admit.
const maxValidators = 1000

// Root is a set of validators that is trusted to sign a chain from a height on.
type Root struct {
	ChainID string `json:"chain_id"`
	Height  int64  `json:"height"`
	// Hash is that of the header at Height, if it is known.
	Hash string `json:"hash,omitempty"`
	// Validators have an account only if a genesis names it.
	Validators []row.Validator `json:"validators"`
}

// AsOf is the state that rows were proved in.
type AsOf struct {
	ChainID string `json:"chain_id"`
	// Height is the last block that the state includes, and zero for the genesis.
	Height int64 `json:"height"`
	// Time is when that block was committed, by the validators' clocks.
	Time    time.Time `json:"time"`
	AppHash string    `json:"app_hash"`
	// Header is the height of the header that signs AppHash, which is Height + 1.
	Header     int64  `json:"header"`
	HeaderHash string `json:"header_hash"`
}

// FromGenesis returns the root of a genesis that CometBFT has validated.
func FromGenesis(genesis *cmttypes.GenesisDoc) Root {
	root := Root{ChainID: genesis.ChainID, Height: genesis.InitialHeight}
	for _, v := range genesis.Validators {
		root.Validators = append(root.Validators, row.Validator{Account: v.Name, PublicKey: hex.EncodeToString(v.PubKey.Bytes()), Power: v.Power})
	}
	return root
}

// FromHeader returns the root of the header with a trusted height and hash. The node
// only supplies what the hash stands for.
func FromHeader(ctx context.Context, node *client.Client, height int64, hash string) (Root, error) {
	header, err := handover.Fetch(ctx, node.URL(), height)
	if err != nil {
		return Root{}, err
	}
	root := rootOf(header)
	if root.Height != height || !strings.EqualFold(root.Hash, hash) {
		return Root{}, fmt.Errorf("the node's header %d has the hash %s, not %s: check both, and that the node is of the chain that you mean", root.Height, root.Hash, hash)
	}
	return root, nil
}

func rootOf(header *cmttypes.LightBlock) Root {
	root := Root{ChainID: header.ChainID, Height: header.Height, Hash: wire.Hex(header.Hash())}
	for _, v := range header.ValidatorSet.Validators {
		root.Validators = append(root.Validators, row.Validator{PublicKey: hex.EncodeToString(v.PubKey.Bytes()), Power: v.VotingPower})
	}
	return root
}

// ValidatorsHash returns the hash of the root's validators as headers have it, or
// says what is wrong with the root.
func (r Root) ValidatorsHash() (string, error) {
	era, err := r.era()
	return wire.Hex(era.Validators), err
}

func (r Root) era() (handover.Era, error) {
	if r.ChainID == "" || r.Height < 1 || len(r.Validators) == 0 || len(r.Validators) > maxValidators {
		return handover.Era{}, fmt.Errorf("a root of trust needs a chain_id, a height from 1, and 1 to %d validators", maxValidators)
	}
	validators := make([]*cmttypes.Validator, len(r.Validators))
	for i, v := range r.Validators {
		key, err := pb.ParsePublicKey(v.PublicKey)
		if err != nil || v.Power < 1 {
			return handover.Era{}, fmt.Errorf("trusted validator %d needs a public_key of 64 hexadecimal digits, and a power from 1", i+1)
		}
		validators[i] = cmttypes.NewValidator(cmted25519.PubKey(key), v.Power)
	}
	var set cmttypes.ValidatorSet
	if err := set.UpdateWithChangeSet(validators); err != nil {
		return handover.Era{}, errors.New("the trusted validators are no set: a key is there twice, or the powers are too large")
	}
	return handover.Era{ChainID: r.ChainID, From: r.Height, Validators: set.Hash()}, nil
}

// follow checks a header through the handovers since the root, and counts those.
func (r Root) follow(handovers [][]byte, encoded []byte) (header *cmttypes.LightBlock, changes int, err error) {
	era, err := r.era()
	if err != nil {
		return nil, 0, err
	}
	if len(handovers) > handover.Max {
		return nil, 0, fmt.Errorf("there are more than %d changes of validators", handover.Max)
	}
	if header, err = handover.Decode(encoded); err != nil {
		return nil, 0, err
	}
	previous := int64(0)
	for _, encoded := range handovers {
		step, err := handover.Decode(encoded)
		if err != nil {
			return nil, 0, err
		}
		if step.Height <= previous || step.Height >= header.Height {
			return nil, 0, fmt.Errorf("the change of validators at height %d is out of order", step.Height)
		}
		if previous = step.Height; step.Height < r.Height {
			continue
		}
		if era, err = era.Next(step); err != nil {
			return nil, 0, err
		}
		if err := r.agrees(step.Height, step.Hash()); err != nil {
			return nil, 0, err
		}
		changes++
	}
	if err := era.Check(header); err != nil {
		return nil, 0, err
	}
	return header, changes, r.agrees(header.Height, header.Hash())
}

// agrees refuses a second header at the root's height.
func (r Root) agrees(height int64, hash []byte) error {
	if height == r.Height && r.Hash != "" && !sameHash(hash, r.Hash) {
		return fmt.Errorf("header %d has the hash %X, and the one that is trusted has %s: the validators have signed two histories", height, hash, r.Hash)
	}
	return nil
}

func asOf(header *cmttypes.LightBlock) AsOf {
	return AsOf{header.ChainID, header.Height - 1, header.Time.UTC(), wire.Hex(header.AppHash), header.Height, wire.Hex(header.Hash())}
}

func sameHash(hash []byte, text string) bool {
	decoded, err := hex.DecodeString(text)
	return err == nil && bytes.Equal(hash, decoded)
}
