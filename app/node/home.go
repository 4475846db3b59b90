package node

import (
	cmttypes "github.com/cometbft/cometbft/types"

	"github.com/arcade/arcade/app/internal/home"
	"github.com/arcade/arcade/app/internal/remote"
	"github.com/arcade/arcade/x/machine"
)

type (
	// Home is the folder that holds a node's config, keys and data. Its methods prepare it
	// (Prepare, AddValidator, SetGenesis, Install, Join), read it (Config, Genesis,
	// GenesisPath, Card, ValidatorKey, URL, HasConfig, HasChain), copy it (Backup, Restore)
	// and free it for another chain (SetChainAside).
	Home = home.Home
	// Config is a home's config.toml. A setting that the file leaves out has its default.
	Config = home.Config
	// Kind is what a home was made for.
	Kind = home.Kind
	// Card is all that others need in order to make a node a validator. None of it is secret.
	Card = home.Card
	// Founding is what the founders of a chain compare before they start it.
	Founding = home.Founding
	// Sync is how a node that joins catches up.
	Sync = home.Sync
	// JoinOptions say how to join a chain, and what is known of it from elsewhere.
	JoinOptions = home.JoinOptions
	// Joined is what a home has been set up to trust.
	Joined = home.Joined
	// Backup describes a copy of a home.
	Backup = home.Backup
	// RestoreOptions say whether a restored node keeps the keys of the one that was copied.
	RestoreOptions = home.RestoreOptions
)

// The kinds of home. Lasting is that of "arcade init", and the only one that asks for passphrases.
const (
	Lasting = home.Permanent
	Dev     = home.Dev
	Testnet = home.Testnet
)

// SyncAuto replays the blocks of a short chain, and else starts from a snapshot.
const (
	SyncAuto     = home.SyncAuto
	SyncBlocks   = home.SyncBlocks
	SyncSnapshot = home.SyncSnapshot
)

const (
	// DefaultPower is the power of a validator of a genesis.
	DefaultPower = home.DefaultPower
	// MaxGenesisBytes bounds a genesis that comes from somebody else.
	MaxGenesisBytes = remote.MaxGenesisBytes
	// MaxTestnetNodes bounds a network on one machine.
	MaxTestnetNodes = home.MaxTestnetNodes
)

// DefaultConfig returns the settings of a new home.
func DefaultConfig() Config { return home.DefaultConfig() }

// NewChainID returns a name for a chain that no other has, so that no transaction
// of one is good on another.
func NewChainID(kind Kind) string { return home.NewChainID(kind) }

// GenesisFile returns the genesis.json of a chain that starts now.
func GenesisFile(chainID string, genesis machine.Genesis) ([]byte, error) {
	return home.GenesisFile(chainID, genesis)
}

// ParseGenesis reads and checks the text of a genesis.json.
func ParseGenesis(text []byte) (*cmttypes.GenesisDoc, error) { return home.ParseGenesis(text) }

// ParseCard reads a card as somebody sent it, in a code fence or not.
func ParseCard(text []byte) (Card, error) { return home.ParseCard(text) }

// Found returns the genesis.json of a chain whose validators are those of the cards.
// The file also lists their peer addresses, which are no part of the chain or its hash.
func Found(chainID string, genesis machine.Genesis, cards []Card) ([]byte, error) {
	return home.Found(chainID, genesis, cards)
}

// ReadFounding describes a genesis.json.
func ReadFounding(file []byte) (Founding, error) { return home.ReadFounding(file) }

// TestnetHome returns the home of one node, counted from 0, of the network in dir.
func TestnetHome(dir string, index int) Home { return home.TestnetHome(dir, index) }

// InitTestnet makes the homes of validators that find each other on this machine,
// and adds them to a genesis that they all get. They serve on config's port and
// those after it, or each on a free one if that is 0.
func InitTestnet(dir string, validators int, config Config, chainID string, genesis machine.Genesis) error {
	return home.InitTestnet(dir, validators, config, chainID, genesis)
}
