package comet

import (
	"context"
	"fmt"
	"strings"
	"time"

	abci "github.com/cometbft/cometbft/abci/types"
	"github.com/cometbft/cometbft/state"
	cmttypes "github.com/cometbft/cometbft/types"
)

// CometBFT takes a block for invalid if its time is further ahead of the machine's clock than
// block_time_tolerance, even a block that the other validators have committed. A node with a
// slow clock then panics in consensus, and in block sync drops every peer as a liar.
//
// So CometBFT is given a tolerance without end, and the real one is applied to proposals
// alone. A validator still votes for no block from the future, and follows those that pass.
const endlessTolerance = 200 * 365 * 24 * time.Hour

// rejectedProposal starts CometBFT's log line for a rejection, which blames the proposer.
const rejectedProposal = "prevote step: state machine rejected a proposed block"

// timelyProposals rejects a proposal whose time is too far ahead of the node's clock.
type timelyProposals struct {
	abci.Application
	node *Node
}

func (p timelyProposals) ProcessProposal(ctx context.Context, request *abci.RequestProcessProposal) (*abci.ResponseProcessProposal, error) {
	tooEarly := request.Time.Sub(p.node.now()) >= p.node.Tolerance
	if p.node.rejectedForTime.Store(tooEarly); tooEarly {
		return &abci.ResponseProcessProposal{Status: abci.ResponseProcessProposal_REJECT}, nil
	}
	return p.Application.ProcessProposal(ctx, request)
}

// misleads reports whether a line of CometBFT's log blames a proposer for this node's clock.
func (n *Node) misleads(message string) bool {
	return n.rejectedForTime.Load() && strings.HasPrefix(message, rejectedProposal)
}

// ChainTime returns the time of the next block, which is the median of the clocks that
// signed the latest. Before the first block it is the genesis time.
func (n *Node) ChainTime() (time.Time, error) {
	height := n.BlockStore().Height()
	if height == 0 {
		return n.genesis.GenesisTime, nil
	}
	commit := n.BlockStore().LoadSeenCommit(height)
	if commit == nil {
		return time.Time{}, explain(blocksDB, fmt.Errorf("it lacks the signatures of block %d", height))
	}
	validators, err := n.states.LoadValidators(height)
	if err != nil {
		return time.Time{}, explain(stateDB, err)
	}
	return state.MedianTime(commit, validators)
}

// skipGenesisSleep keeps Start from sleeping until the genesis time, which it would do in
// silence, by the machine's clock, and deaf to a stop. The caller of Start waits instead.
// Only that sleep reads this copy of the genesis once the node and its RPC are made.
func (n *Node) skipGenesisSleep() {
	genesis := *n.GenesisDoc()
	n.genesis, n.RPC.GenDoc = &genesis, &genesis
	n.GenesisDoc().GenesisTime = time.Time{}
}

// Genesis returns the genesis that the chain began with, which CometBFT has stored.
func (n *Node) Genesis() *cmttypes.GenesisDoc { return n.genesis }
