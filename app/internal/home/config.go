package home

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/arcade/arcade/internal/field"
	"github.com/arcade/arcade/internal/hostport"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// homeFormat is the version of a home's layout and of its config.toml.
const homeFormat = 1

// minKeepBlocks covers the heights whose state can be read and proved.
const minKeepBlocks = 10

// Kind is what a home was made for.
type Kind string

// The kinds of home. Only a Permanent one asks for passphrases.
const (
	Permanent Kind = "node"
	Dev       Kind = "dev"
	Testnet   Kind = "testnet"
)

// Config is a home's config.toml. A setting that the file leaves out has its default.
type Config struct {
	Format int    `toml:"format"`
	Kind   Kind   `toml:"kind" comment:"node, dev or testnet. Only in the first do new keys need a passphrase."`
	Name   string `toml:"name" comment:"The account that votes for this node, if it is a validator."`

	HTTP     httpConfig     `toml:"http"`
	Requests requestsConfig `toml:"requests"`

	P2P struct {
		Listen    string   `toml:"listen" comment:"Where other nodes connect."`
		Advertise string   `toml:"advertise" comment:"HOST:PORT as other nodes reach this one, if that differs."`
		Peers     []string `toml:"peers" comment:"The nodes to stay connected to, as ID@HOST:PORT."`
	} `toml:"p2p"`

	Join struct {
		Node            string `toml:"node" comment:"If set, a home without data starts from a snapshot, and checks it by the headers at this URL."`
		Height          int64  `toml:"height" comment:"The block that those headers must lead to, and its hash."`
		Hash            string `toml:"hash"`
		PatienceSeconds int    `toml:"patience_seconds" comment:"How long to wait for a snapshot, or for its next chunk."`
	} `toml:"join"`

	Storage struct {
		Archive          bool  `toml:"archive" comment:"Keep every block. An audit needs a node that does."`
		KeepBlocks       int64 `toml:"keep_blocks" comment:"With archive = false, how many of the latest blocks to keep."`
		SnapshotInterval int64 `toml:"snapshot_interval" comment:"Blocks between the snapshots that other nodes can start from. 0 means none."`
		KeepSnapshots    int   `toml:"keep_snapshots"`
		MinFreeMB        int64 `toml:"min_free_mb" comment:"The node stops when its disk has less room than this."`
	} `toml:"storage"`

	Rates      ratesConfig      `toml:"rates"`
	Allowances allowancesConfig `toml:"allowances"`

	Clock struct {
		FollowChain bool `toml:"follow_chain" comment:"If the chain's time is ahead of this machine's clock, go on from the chain's time. Set it only after a validator's clock has run ahead."`
	} `toml:"clock"`

	Log struct {
		Level  string `toml:"level" comment:"debug, info, warn or error."`
		Format string `toml:"format" comment:"text or json."`
	} `toml:"log"`

	// CometBFT overrides the settings that CometBFT runs with, under the names of its own config.toml.
	CometBFT map[string]any `toml:"cometbft,omitempty"`
}

// DefaultConfig returns the settings of a new home.
func DefaultConfig() Config {
	c := Config{Format: homeFormat, Kind: Permanent, Name: "validator"}
	c.setDefaultHTTP()
	c.setDefaultRates()
	c.P2P.Listen = "127.0.0.1:0"
	// Longer than CometBFT waits for a chunk before it tries another snapshot.
	c.Join.PatienceSeconds = 150
	c.Storage.Archive, c.Storage.KeepBlocks, c.Storage.MinFreeMB = true, 200_000, 256
	c.Storage.SnapshotInterval, c.Storage.KeepSnapshots = 10_000, 2
	c.Log.Level, c.Log.Format = "info", "text"
	return c
}

// Listen moves the node to another host, or HOST:PORT, for peers too.
func (c *Config) Listen(address string) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		host, port = strings.Trim(address, "[]"), hostport.Port(c.HTTP.Listen)
	}
	if host == "" {
		host = "0.0.0.0"
	}
	c.HTTP.Listen, c.P2P.Listen = net.JoinHostPort(host, port), net.JoinHostPort(host, hostport.Port(c.P2P.Listen))
}

// SetPort moves the node's HTTP port.
func (c *Config) SetPort(port int) { c.HTTP.Listen = hostport.WithPort(c.HTTP.Listen, port) }

// SetPeerPort moves the port that other nodes connect to.
func (c *Config) SetPeerPort(port int) { c.P2P.Listen = hostport.WithPort(c.P2P.Listen, port) }

func parseConfig(text []byte) (Config, error) {
	var header struct{ Format int }
	if toml.Unmarshal(field.TidyTOML(text), &header) == nil && header.Format != homeFormat {
		if header.Format > homeFormat {
			return Config{}, fmt.Errorf("it has format %d, and this program reads up to %d: install a newer release", header.Format, homeFormat)
		}
		return Config{}, fmt.Errorf("it must start with the line: format = %d", homeFormat)
	}
	c := DefaultConfig()
	if err := field.ReadTOML(text, &c); err != nil {
		return c, err
	}
	for i, peer := range c.P2P.Peers {
		c.P2P.Peers[i] = strings.ToLower(strings.TrimSpace(peer))
	}
	c.tidyOrigins()
	c.Kind, c.Name, c.Log.Format = Kind(strings.ToLower(string(c.Kind))), strings.ToLower(c.Name), strings.ToLower(c.Log.Format)
	return c, field.InTOML(text, CheckConfig(c))
}

func isHash(text string) bool {
	hash, err := hex.DecodeString(text)
	return err == nil && len(hash) == sha256.Size
}

// CheckConfig says what is wrong with a config, in the names of its file. Each error
// begins with its setting, by which package field finds the line.
func CheckConfig(c Config) error {
	if err := cmp.Or(checkListen("http.listen", c.HTTP.Listen), checkListen("p2p.listen", c.P2P.Listen)); err != nil {
		return err
	}
	for _, peer := range c.P2P.Peers {
		if err := checkPeer(peer); err != nil {
			return fmt.Errorf("p2p.peers: %w", err)
		}
	}
	if err := checkAddress(c.P2P.Advertise); err != nil && c.P2P.Advertise != "" {
		return fmt.Errorf("p2p.advertise: %w", err)
	}
	if err := cmp.Or(c.checkHTTP(), c.checkRates()); err != nil {
		return err
	}
	if err := cmp.Or(
		atLeast(1, "join.patience_seconds", c.Join.PatienceSeconds), atLeast(0, "storage.snapshot_interval", c.Storage.SnapshotInterval),
		atLeast(1, "storage.keep_snapshots", c.Storage.KeepSnapshots), atLeast(0, "storage.min_free_mb", c.Storage.MinFreeMB),
	); err != nil {
		return err
	}
	switch {
	case c.Join.Node != "" && c.Join.Height < 1:
		return errors.New("join.height is at least 1 where there is a join.node")
	case c.Join.Node != "" && !isHash(c.Join.Hash):
		return errors.New("join.hash is 64 hexadecimal digits where there is a join.node")
	case c.Storage.KeepBlocks < minKeepBlocks:
		return fmt.Errorf("storage.keep_blocks is at least %d; to keep them all, set storage.archive = true", minKeepBlocks)
	case !slices.Contains([]Kind{Permanent, Dev, Testnet}, c.Kind):
		return fmt.Errorf("kind is node, dev or testnet, not %q", c.Kind)
	case new(slog.Level).UnmarshalText([]byte(c.Log.Level)) != nil:
		return fmt.Errorf("log.level is debug, info, warn or error, not %q", c.Log.Level)
	case c.Log.Format != "text" && c.Log.Format != "json":
		return fmt.Errorf("log.format is text or json, not %q", c.Log.Format)
	}
	if err := pb.CheckName(c.Name); err != nil {
		return errors.New("name: " + err.Error()) // Its code is meant for transactions.
	}
	return nil
}

func checkListen(setting, address string) error {
	if _, err := strconv.ParseUint(hostport.Port(address), 10, 16); err != nil {
		return fmt.Errorf("%s: %.100q is not an address to listen on: write HOST:PORT, with a port up to 65535", setting, address)
	}
	return nil
}

// atLeast also refuses the nan that TOML allows.
func atLeast[N int | int64 | float64](least N, setting string, value N) error {
	if value >= least {
		return nil
	}
	return fmt.Errorf("%s is at least %v", setting, least)
}
