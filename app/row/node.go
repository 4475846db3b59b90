package row

import pb "github.com/arcade/arcade/proto/arcade/v1"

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
)

// Node is how one node stands. None of it is agreed on by the chain.
type Node struct {
	Status string `json:"status"`
	// Detail says the status in words.
	Detail  string `json:"detail"`
	ChainID string `json:"chain_id"`
	Height  int64  `json:"height"`
	// Done of Total are the chunks or blocks of a node that is restoring or syncing.
	Done  int64 `json:"done,omitempty"`
	Total int64 `json:"total,omitempty"`
	// FirstBlock is the oldest that the node holds.
	FirstBlock int64 `json:"first_block"`
	// Snapshots are the heights that a joining node can start from.
	Snapshots []int64 `json:"snapshots"`
	Peers     int     `json:"peers"`

	Name         string `json:"name"`
	ValidatorKey string `json:"validator_key"`
	// Power is zero unless the node is a validator.
	Power int64 `json:"power"`
	// Peer is ID@HOST:PORT, where other nodes connect.
	Peer string `json:"peer"`

	// Protocol and Games are what the node's program knows, enabled or not.
	Protocol uint32            `json:"protocol"`
	Games    []*pb.GameVersion `json:"games"`
}
