package node

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/node"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	"github.com/arcade/arcade/cmd/internal/command/internal/signing"
	"github.com/arcade/arcade/cmd/internal/draw"
	"github.com/arcade/arcade/cmd/internal/keyring"
)

const peerProbeTimeout = 3 * time.Second

// joinFlags say which chain a new node follows, and how far it believes the node it asks.
type joinFlags struct{ url, sync, genesisHash, block string }

func addJoinFlags(cmd *cobra.Command) *joinFlags {
	f, flags := new(joinFlags), cmd.Flags()
	flags.StringVar(&f.url, "join", "", "follow the chain of the node at this `URL`, in place of making one")
	flags.StringVar(&f.sync, "sync", "auto", "with --join: blocks replays the whole chain, snapshot starts from a recent state")
	flags.StringVar(&f.genesisHash, "genesis-hash", "", "with --join: the `HASH` that \"arcade genesis show\" prints on a node you trust")
	flags.StringVar(&f.block, "block", "", "with --join: a recent block as `HEIGHT:HASH`, to check a snapshot by")
	return f
}

// checkUse refuses flags that would be ignored.
func (f *joinFlags) checkUse(cmd *cobra.Command) error {
	joining := cmd.Flags().Changed("join")
	idle, why := []string{"sync", "genesis-hash", "block"}, "goes with --join"
	if joining {
		idle, why = []string{"sign-up", "chain-id"}, "is for a new chain, and --join follows one that exists"
	}
	for _, name := range idle {
		if cmd.Flags().Changed(name) {
			return arg.Usage("--%s %s", name, why)
		}
	}
	return nil
}

func (f *joinFlags) options() (options node.JoinOptions, err error) {
	options.Sync = node.Sync(arg.Word(f.sync))
	if !slices.Contains([]node.Sync{node.SyncAuto, node.SyncBlocks, node.SyncSnapshot}, options.Sync) {
		return options, arg.Usage("--sync is auto, blocks or snapshot, not %q", f.sync)
	}
	if options.GenesisHash, err = arg.Hash("--genesis-hash", f.genesisHash); err != nil || f.block == "" {
		return options, err
	}
	height, hash, _ := strings.Cut(arg.Word(f.block), ":")
	if options.Height, err = strconv.ParseInt(height, 10, 64); err != nil || options.Height < 1 || hash == "" {
		return options, arg.Usage(`--block is HEIGHT:HASH, as "arcade get block HEIGHT" gives them, not %q`, f.block)
	}
	options.Hash, err = arg.Hash("the hash of --block", hash)
	return options, err
}

// newNodeName is one that no validator of the chain is likely to have.
func newNodeName() string { return "node-" + strings.ToLower(rand.Text()[:6]) }

func joinChain(env *command.Env, f *joinFlags, config node.Config, accounts []string) error {
	options, err := f.options()
	if err != nil {
		return err
	}
	source, err := client.New(f.url)
	if err != nil {
		return arg.Usage("%w", err)
	}
	joined, err := env.Home().Join(env.Ctx, source, config, env.Games, options)
	if errors.Is(err, client.ErrUnreachable) {
		// Unwrapped, since the usual advice is to start a node of one's own.
		return errors.New(err.Error() + ". Check the address, and that the node was started with --listen")
	} else if err != nil {
		return err
	}
	_, address, _ := strings.Cut(joined.Peer, "@")
	if connection, err := net.DialTimeout("tcp", address, peerProbeTimeout); err != nil {
		env.Warn("Warning: that node takes peers at %s, which cannot be reached from here. Its operator must open that port, or set p2p.advertise.", address)
	} else {
		_ = connection.Close()
	}
	next := "  arcade start" + env.HomeArgument()
	for _, name := range accounts {
		if _, _, err := signing.EnsureKey(env, name, keyring.Active); err != nil {
			return err
		}
		next += fmt.Sprintf("\n  arcade account create %s%s       once it has caught up", name, env.HomeArgument())
	}
	return env.Print(struct {
		Home node.Home `json:"home"`
		node.Joined
	}{env.Home(), joined}, "%s follows the chain %s.\n%sStart it with:\n%s", env.Home(), joined.ChainID, describeTrust(joined, options), next)
}

func describeTrust(joined node.Joined, options node.JoinOptions) string {
	rows := []string{
		"  Genesis hash\t" + joined.GenesisHash,
		"  First validators\t" + strings.Join(joined.Validators, ", "),
		"  Peer\t" + joined.Peer,
		fmt.Sprintf("  Sync\treplays all %d blocks", joined.Height),
	}
	if joined.Sync == node.SyncSnapshot {
		rows[3] = fmt.Sprintf("  Sync\tfrom a snapshot, checked by block %d:%s", joined.TrustedHeight, joined.TrustedHash)
	}
	if options.GenesisHash != "" {
		return draw.Table(rows...) + "The genesis has the hash that you gave.\n"
	}
	return draw.Table(rows...) + "The genesis is taken on that node's word: compare its hash with \"arcade genesis show\" on a node that you trust.\n"
}
