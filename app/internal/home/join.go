package home

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"
	"time"

	cmtjson "github.com/cometbft/cometbft/libs/json"
	cmttypes "github.com/cometbft/cometbft/types"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/internal/comet"
	"github.com/arcade/arcade/app/internal/handover"
	"github.com/arcade/arcade/app/internal/remote"
	"github.com/arcade/arcade/app/internal/wire"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/internal/hostport"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/machine"
)

const (
	// shortChain is the most blocks that a node replays by default.
	shortChain = 20_000
	// joinTimeout bounds all the questions of one Join.
	joinTimeout = 2 * time.Minute
)

// Sync is how a node that joins catches up.
type Sync string

// SyncAuto replays the blocks of a short chain, and else starts from a snapshot.
const (
	SyncAuto     Sync = "auto"
	SyncBlocks   Sync = "blocks"
	SyncSnapshot Sync = "snapshot"
)

// JoinOptions say how to join a chain, and what is known of it from elsewhere.
type JoinOptions struct {
	Sync Sync
	// GenesisHash, if set, is the hash that the chain's genesis must have.
	GenesisHash string
	// A block's Height and Hash, if set, vouch for a snapshot in place of the genesis.
	Height int64
	Hash   string
}

// Joined is what a home has been set up to trust.
type Joined struct {
	ChainID     string `json:"chain_id"`
	GenesisHash string `json:"genesis_hash"`
	// Validators are the accounts of those in the genesis.
	Validators []string `json:"validators"`
	Peer       string   `json:"peer"`
	Sync       Sync     `json:"sync"`
	// Height is how far the chain has come.
	Height int64 `json:"height"`
	// TrustedHeight and TrustedHash are the block that a snapshot is checked by.
	TrustedHeight int64  `json:"trusted_height,omitempty"`
	TrustedHash   string `json:"trusted_hash,omitempty"`
}

// Join makes the home a full node of the chain that source serves. It writes nothing
// until all checks have passed. A home that has yet to get a block may join its
// chain again, through another node or in another way.
func (h Home) Join(ctx context.Context, source *client.Client, config Config, games game.Set, options JoinOptions) (Joined, error) {
	if h.hasHistory() {
		return Joined{}, fmt.Errorf(`%s has a chain already: run it with "arcade start", or choose another home`, h)
	}
	ctx, cancel := context.WithTimeout(ctx, joinTimeout)
	defer cancel()
	status, err := askSource(ctx, source, games)
	if err != nil {
		return Joined{}, err
	}
	file, doc, err := fetchGenesis(ctx, source)
	if err != nil {
		return Joined{}, fmt.Errorf("the genesis of %s: %w", source.URL(), err)
	}
	joined := Joined{ChainID: doc.ChainID, Validators: validatorNames(doc), Height: status.Height}
	if joined.GenesisHash, err = h.acceptGenesis(doc, options.GenesisHash); err != nil {
		return Joined{}, err
	}
	if joined.Peer, err = peerOf(source.URL(), status.Peer); err != nil {
		return Joined{}, err
	}
	if joined.Sync, err = chooseSync(status, options); err != nil {
		return Joined{}, fmt.Errorf("%s %w", source.URL(), err)
	}
	config.Join.Node, config.Join.Height, config.Join.Hash = "", 0, ""
	if joined.Sync == SyncSnapshot {
		header, err := trustedHeader(ctx, source, doc, usableSnapshots(status)[0], options)
		if err != nil {
			return Joined{}, err
		}
		joined.TrustedHeight, joined.TrustedHash = header.Height, wire.Hex(header.Hash())
		config.Join.Node, config.Join.Height, config.Join.Hash = source.URL(), joined.TrustedHeight, joined.TrustedHash
	}
	config.P2P.Peers = slices.DeleteFunc(slices.Clone(config.P2P.Peers), func(peer string) bool { return comet.PeerID(peer) == comet.PeerID(joined.Peer) })
	config.P2P.Peers = append(config.P2P.Peers, joined.Peer)
	if err := h.Prepare(config); err != nil || h.HasChain() {
		return joined, err
	}
	return joined, h.SetGenesis(file)
}

// askSource makes sure that a node has a chain to give, and that this program can run it.
func askSource(ctx context.Context, source *client.Client, games game.Set) (row.Node, error) {
	status, err := source.Node(ctx)
	if err != nil {
		return status, err
	}
	info, err := source.Info(ctx)
	if err != nil {
		return status, fmt.Errorf("%s: %w", source.URL(), err)
	}
	params := &pb.Params{Protocol: info.Protocol, Games: slices.DeleteFunc(info.Games, func(g *pb.GameVersion) bool { return g == nil })}
	return status, machine.New(games).Supports(params)
}

func fetchGenesis(ctx context.Context, source *client.Client) ([]byte, *cmttypes.GenesisDoc, error) {
	text, err := source.Genesis(ctx)
	if err != nil {
		return nil, nil, err
	}
	doc, err := ParseGenesis(text)
	if err != nil {
		return nil, nil, err
	}
	text, err = cmtjson.MarshalIndent(doc, "", "  ")
	return append(text, '\n'), doc, err
}

// peerOf returns where a node takes peers. One that names no host of its own is at
// the host of its URL.
func peerOf(address, peer string) (string, error) {
	id, listens, _ := strings.Cut(strings.ToLower(peer), "@")
	host, port, _ := net.SplitHostPort(listens)
	parsed, err := url.Parse(address)
	if err != nil {
		return "", err
	}
	if hostport.IsEverywhere(listens) || net.ParseIP(host).IsLoopback() && !isLoopback(parsed.Hostname()) {
		host = parsed.Hostname()
	}
	peer = id + "@" + net.JoinHostPort(host, port)
	return peer, checkPeer(peer)
}

func isLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

func usableSnapshots(status row.Node) []int64 {
	return slices.DeleteFunc(slices.Clone(status.Snapshots), func(height int64) bool { return height < max(status.FirstBlock, 1) })
}

func chooseSync(status row.Node, options JoinOptions) (Sync, error) {
	hasBlocks, hasSnapshot := status.FirstBlock <= 1, len(usableSnapshots(status)) > 0
	sync := options.Sync
	if sync != SyncBlocks && sync != SyncSnapshot {
		sync = SyncBlocks
		if options.Height > 0 || !hasBlocks || hasSnapshot && status.Height > shortChain {
			sync = SyncSnapshot
		}
	}
	switch {
	case sync == SyncBlocks && options.Height > 0:
		return "", errors.New("cannot be held to a block unless the node starts from a snapshot: to replay blocks, pin the genesis hash")
	case sync == SyncBlocks && !hasBlocks:
		return "", fmt.Errorf("holds no block before %d: join through a node that keeps an archive, or with --sync snapshot", status.FirstBlock)
	case sync == SyncSnapshot && !hasSnapshot && hasBlocks:
		return "", errors.New("has no snapshot on offer yet: join with --sync blocks")
	case sync == SyncSnapshot && !hasSnapshot:
		return "", errors.New("has neither the first blocks nor a snapshot on offer: join through another node")
	}
	return sync, nil
}

// trustedHeader returns the header that was pinned, or else that of a height if the
// genesis vouches for it through every change of validators since.
func trustedHeader(ctx context.Context, source *client.Client, doc *cmttypes.GenesisDoc, height int64, pin JoinOptions) (*cmttypes.LightBlock, error) {
	if pin.Height > 0 {
		height = pin.Height
	}
	header, err := handover.Fetch(ctx, source.URL(), height)
	if err != nil {
		return nil, fmt.Errorf("%s does not give the header of block %d: %w", source.URL(), height, err)
	}
	if header.ChainID != doc.ChainID || header.Height != height {
		return nil, fmt.Errorf("%s gives another header than that of block %d of its chain: join through another node", source.URL(), height)
	}
	if pin.Height > 0 {
		if hash := wire.Hex(header.Hash()); !strings.EqualFold(hash, pin.Hash) {
			return nil, fmt.Errorf("block %d has the hash %s at %s, not %s: it is of another chain, or was altered", height, hash, source.URL(), strings.ToUpper(pin.Hash))
		}
		return header, nil
	}
	if err := followsFromGenesis(ctx, source, doc, header); err != nil {
		return nil, fmt.Errorf("%s cannot show that block %d follows from the genesis: %w. Join through another node, or pin a block with --block", source.URL(), height, err)
	}
	return header, nil
}

func followsFromGenesis(ctx context.Context, source *client.Client, doc *cmttypes.GenesisDoc, header *cmttypes.LightBlock) error {
	handovers, err := remote.Handovers(ctx, source.URL())
	if err != nil {
		return err
	}
	era := handover.First(doc)
	for _, encoded := range handovers {
		step, err := handover.Decode(encoded)
		if err != nil {
			return err
		}
		if step.Height >= header.Height {
			break
		}
		if era, err = era.Next(step); err != nil {
			return err
		}
	}
	return era.Check(header)
}
