package comet

import (
	"crypto/ed25519"
	"math"

	cmted25519 "github.com/cometbft/cometbft/crypto/ed25519"
	"github.com/cometbft/cometbft/privval"
)

const (
	// precommitStep is the last thing that a validator signs in a round.
	precommitStep = 3
	lastRound     = math.MaxInt32
)

// NewSigner returns a signer that goes on from what it last signed, and records what it
// signs in stateFile. CometBFT's own loader would end the process over a damaged file.
func NewSigner(key ed25519.PrivateKey, stateFile string, last privval.FilePVLastSignState) *privval.FilePV {
	signer := privval.NewFilePV(cmted25519.PrivKey(key), "", stateFile)
	// Field by field, since the state also holds the name of its file.
	record := &signer.LastSignState
	record.Height, record.Round, record.Step, record.Signature, record.SignBytes = last.Height, last.Round, last.Step, last.Signature, last.SignBytes
	return signer
}

// SignedUpTo returns the state of a signer that will sign nothing more up to a height.
func SignedUpTo(height int64) privval.FilePVLastSignState {
	return privval.FilePVLastSignState{Height: height, Round: lastRound, Step: precommitStep}
}

// SignsAbove returns the last height at which a signer in that state can sign nothing more.
func SignsAbove(last privval.FilePVLastSignState) int64 {
	if last.Round == lastRound {
		return last.Height
	}
	return last.Height - 1
}
