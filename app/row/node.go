package row

import (
	"time"

	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// The statuses of a node.
const (
	// NodeOK is a node that has caught up, and takes transactions.
	NodeOK = "ok"
	// NodeAlone needs other validators and has no peer.
	NodeAlone = "alone"
	// NodeRestoring is fetching a snapshot, and has no state yet.
	NodeRestoring = "restoring"
	// NodeSyncing is fetching blocks.
	NodeSyncing = "syncing"
	// NodeStalled holds transactions, and has seen no block for too long.
	NodeStalled = "stalled"
	// NodeWrongClock has a clock that is far from the chain's time, or from its peers' clocks.
	NodeWrongClock = "wrong_clock"
)

// Node is how one node stands. None of it is agreed on by the chain.
type Node struct {
	Status string `json:"status" enum:"ok,alone,restoring,syncing,stalled,wrong_clock"`
	// Detail says the status in words.
	Detail  string `json:"detail"`
	ChainID string `json:"chain_id"`
	// Height is the latest block that the node has committed.
	Height int64 `json:"height"`
	// Done of Total are the chunks or blocks of a node that is restoring or syncing.
	Done  int64 `json:"done,omitempty"`
	Total int64 `json:"total,omitempty"`
	// FirstBlock is the oldest that the node holds.
	FirstBlock int64 `json:"first_block"`
	// Snapshots are the heights that a joining node can start from.
	Snapshots []int64 `json:"snapshots"`
	// Peers counts the nodes that it is connected to.
	Peers int `json:"peers"`

	// Name is the account that votes for the node, if it is a validator.
	Name string `json:"name"`
	// ValidatorKey is the public key that it signs blocks with, or would.
	ValidatorKey string `json:"validator_key"`
	// Power is zero unless the node is a validator.
	Power int64 `json:"power"`
	// Peer is ID@HOST:PORT, where other nodes connect.
	Peer string `json:"peer"`

	// Warnings are troubles that the operator should mend, though the node still works.
	Warnings []string `json:"warnings,omitempty"`
	// ClockSkewMs is how far the node's clock is ahead of the chain's time, its peers' clocks
	// or its signers', if that is noticeable. It is negative for a clock that is behind.
	ClockSkewMs int64 `json:"clock_skew_ms,omitempty"`
	// ClockAheadMs is how far the node runs ahead of its machine's clock on purpose, because
	// the chain's time is ahead. A signer must add as much to a transaction's expiry.
	ClockAheadMs int64 `json:"clock_ahead_ms,omitempty"`
	// DoubleSigners are the validators that the node's blocks prove to have signed conflicting votes.
	DoubleSigners []DoubleSigner `json:"double_signers,omitempty"`

	// Protocol and Games are what the node's program knows, enabled or not.
	Protocol uint32            `json:"protocol"`
	Games    []*pb.GameVersion `json:"games"`
}

// DoubleSigner is a validator whose key has signed conflicting votes.
type DoubleSigner struct {
	// Account is the validator's, or its address if the node no longer knows the account.
	Account string `json:"account"`
	// Height is the latest block at which it did so.
	Height int64 `json:"height"`
	// Time is that block's.
	Time time.Time `json:"time"`
}
