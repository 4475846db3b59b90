// Package handover follows a chain's validators from one set to the next.
//
// A handover is the last header that a set signs. It names the hash of the next
// set, so whoever trusts one set and has every later handover can check any later
// header, without the blocks between.
package handover

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	cmtmath "github.com/cometbft/cometbft/libs/math"
	"github.com/cometbft/cometbft/light"
	cmtproto "github.com/cometbft/cometbft/proto/tendermint/types"
	cmttypes "github.com/cometbft/cometbft/types"

	"github.com/arcade/arcade/app/internal/remote"
)

const (
	// Max is the most handovers in one answer or certificate.
	Max = 4096
	// maxEncodedBytes is several times a header that the most validators have signed.
	maxEncodedBytes = 128 << 10
	// trustingPeriod has no end. Validators have no stake that they could take back
	// after some time, and an honest chain may idle for any length of it.
	trustingPeriod = time.Duration(math.MaxInt64)
)

var quorum = cmtmath.Fraction{Numerator: 2, Denominator: 3}

// ErrStrangers is wrapped by the error for a header that the trusted set did not sign.
var ErrStrangers = errors.New("no handover leads from the trusted validators to its signers")

// Encode returns a signed header and its validators as protobuf.
func Encode(block *cmttypes.LightBlock) ([]byte, error) {
	message, err := block.ToProto()
	if err != nil {
		return nil, err
	}
	return message.Marshal()
}

// Decode reads what Encode wrote. It checks the form, and no signature.
func Decode(encoded []byte) (block *cmttypes.LightBlock, err error) {
	defer func() {
		// CometBFT's readers panic on some damaged keys and powers.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%.200v", cause)
		}
		if err != nil {
			block, err = nil, fmt.Errorf("a signed header is damaged: %w", err)
		}
	}()
	if len(encoded) > maxEncodedBytes {
		return nil, fmt.Errorf("it is over the limit of %d bytes", maxEncodedBytes)
	}
	var message cmtproto.LightBlock
	if err := message.Unmarshal(encoded); err != nil {
		return nil, err
	}
	if block, err = cmttypes.LightBlockFromProto(&message); err != nil {
		return nil, err
	}
	return block, block.ValidateBasic(message.SignedHeader.GetHeader().GetChainID())
}

// Fetch asks a node for a header. Like Decode, it checks no signature.
func Fetch(ctx context.Context, node string, height int64) (*cmttypes.LightBlock, error) {
	encoded, err := remote.Header(ctx, node, height)
	if err != nil {
		return nil, err
	}
	return Decode(encoded)
}

// Era is a set of validators that is trusted to sign from a height on.
type Era struct {
	ChainID string
	From    int64
	// Validators is the hash of the set.
	Validators []byte
	// since is the time of the handover that began the era, if that was seen.
	since time.Time
}

// First returns the era of a genesis.
func First(genesis *cmttypes.GenesisDoc) Era {
	var validators []*cmttypes.Validator
	for _, v := range genesis.Validators {
		validators = append(validators, cmttypes.NewValidator(v.PubKey, v.Power))
	}
	return Era{ChainID: genesis.ChainID, From: genesis.InitialHeight, Validators: cmttypes.NewValidatorSet(validators).Hash()}
}

// Check has CometBFT's light client verify that more than two thirds of the era's
// power signed a header that Decode returned.
func (e Era) Check(block *cmttypes.LightBlock) error {
	if block.ChainID != e.ChainID {
		return fmt.Errorf("header %d is of the chain %q, and the trusted chain is %q", block.Height, block.ChainID, e.ChainID)
	}
	if !bytes.Equal(block.ValidatorsHash, e.Validators) {
		return fmt.Errorf("header %d: %w", block.Height, ErrStrangers)
	}
	// A genesis has no header, so one stands in that says no more than the era does.
	before := &cmttypes.SignedHeader{Header: &cmttypes.Header{
		ChainID: e.ChainID, Height: min(e.From, block.Height) - 1, Time: e.since, NextValidatorsHash: e.Validators,
	}}
	if e.since.IsZero() {
		before.Time = time.Unix(0, 0)
	}
	// Nothing expires, so this machine's clock has no say: now is the header's own time.
	err := light.Verify(before, block.ValidatorSet, block.SignedHeader, block.ValidatorSet, trustingPeriod, block.Time, time.Second, quorum)
	if err == nil {
		// The light client stops at two thirds, and a forged signature beyond would go unseen.
		err = block.ValidatorSet.VerifyCommit(e.ChainID, block.Commit.BlockID, block.Height, block.Commit)
	}
	if err != nil {
		return fmt.Errorf("header %d is not signed as it must be: %.300s", block.Height, err.Error())
	}
	return nil
}

// Next checks the handover that ends the era, and returns the era after it.
func (e Era) Next(block *cmttypes.LightBlock) (Era, error) {
	if block.Height < e.From || !isHandover(block.Header) {
		return e, fmt.Errorf("header %d is not the next change of validators", block.Height)
	}
	return Era{e.ChainID, block.Height + 1, block.NextValidatorsHash, block.Time}, e.Check(block)
}

func isHandover(header *cmttypes.Header) bool {
	return !bytes.Equal(header.ValidatorsHash, header.NextValidatorsHash)
}
