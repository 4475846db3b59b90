package comet

import (
	"crypto/ed25519"
	"errors"
	"math"
	"sync"
	"time"

	cmted25519 "github.com/cometbft/cometbft/crypto/ed25519"
	"github.com/cometbft/cometbft/privval"
	cmtproto "github.com/cometbft/cometbft/proto/tendermint/types"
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

var errRecordLost = errors.New("the record of what this key has signed is lost")

// signer stamps votes by the node's clock, where CometBFT would use the machine's. It also
// lets a node run without the record of what it has signed, which CometBFT cannot do.
type signer struct {
	*privval.FilePV
	node *Node

	mutex sync.Mutex
	// lostSince is when the node started without a record, and zero once it has one.
	lostSince time.Time
}

func (s *signer) SignVote(chainID string, vote *cmtproto.Vote) error {
	if err := s.renewRecord(vote.Height - 1); err != nil {
		return err
	}
	// Only ever later: CometBFT has made sure that the vote's time is after the block's.
	if now := s.node.now(); now.After(vote.Timestamp) {
		vote.Timestamp = now.Round(0).UTC()
	}
	return s.FilePV.SignVote(chainID, vote)
}

func (s *signer) SignProposal(chainID string, proposal *cmtproto.Proposal) error {
	if err := s.renewRecord(proposal.Height - 1); err != nil {
		return err
	}
	return s.FilePV.SignProposal(chainID, proposal)
}

// renewRecord replaces a lost record, if a block shows that the key has signed nothing
// above it: the block was made after this node started, and the key is not among its
// validators. Otherwise it returns errRecordLost.
func (s *signer) renewRecord(height int64) (err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.lostSince.IsZero() {
		return nil
	}
	// To a slow clock old blocks look new, so the node must have caught up, and its clock agree.
	meta := s.node.BlockStore().LoadBlockMeta(height)
	if meta == nil || !meta.Header.Time.After(s.lostSince) || s.node.Syncing() || meta.Header.Time.Sub(s.node.now()) >= s.node.Tolerance {
		return errRecordLost
	}
	if validators, err := s.node.states.LoadValidators(height); err != nil || validators.HasAddress(s.GetAddress()) {
		return errRecordLost
	}
	defer recoverAs(&err)
	s.LastSignState.Height, s.LastSignState.Round, s.LastSignState.Step = height, lastRound, precommitStep
	s.LastSignState.Save()
	s.lostSince = time.Time{}
	return nil
}

// CanSign reports whether the node knows what its key has signed. A node that has lost
// that record makes a new one here, as soon as its latest block allows.
func (n *Node) CanSign() bool { return n.signer.renewRecord(n.BlockStore().Height()) == nil }
