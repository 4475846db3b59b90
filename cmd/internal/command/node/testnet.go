package node

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/node"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	"github.com/arcade/arcade/cmd/internal/draw"
	"github.com/arcade/arcade/cmd/internal/keyring"
	"github.com/arcade/arcade/x/machine"
)

func testnetCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{Use: "testnet", Short: "Run several validators on this machine"}
	cmd.AddCommand(testnetInitCommand(env), testnetStartCommand(env))
	return cmd
}

func testnetInitCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Make the homes DIR/node0 and up",
		Long: "Make the homes DIR/node0 and up. They serve on --port and the ports after it. Each holds the\n" +
			"players' keys, without a passphrase, and can be run alone with \"arcade start --home\".",
		Example: "  arcade testnet init --validators 4 --out net\n  arcade testnet start net",
	}
	chain, where := addChainFlags(cmd, "alice", "bob"), addListenFlags(cmd)
	validators := cmd.Flags().Int("validators", 4, "how many nodes to make")
	dir := cmd.Flags().String("out", "", "the `DIR` to make their homes in")
	cmd.RunE = func(*cobra.Command, []string) error {
		if *dir == "" {
			return arg.Usage("--out is missing: say where to put the homes")
		}
		if *validators < 1 || *validators > node.MaxTestnetNodes {
			return arg.Usage("--validators is from 1 to %d", node.MaxTestnetNodes)
		}
		if err := chain.check(); err != nil {
			return err
		}
		var homes []node.Home
		for i := range *validators {
			homes = append(homes, node.TestnetHome(*dir, i))
			if _, err := os.Lstat(string(homes[i])); err == nil {
				return fmt.Errorf(`%s exists already: run it with "arcade testnet start %s", or choose another --out`, homes[i], *dir)
			}
		}
		config, chainID := node.DefaultConfig(), cmp.Or(chain.chainID, node.NewChainID(node.Testnet))
		where.apply(&config)
		genesis, err := testnetGenesis(env, homes, chain)
		if err == nil {
			err = node.InitTestnet(*dir, *validators, config, chainID, genesis)
		}
		if err != nil {
			for _, home := range homes {
				_ = os.RemoveAll(string(home)) // None of them was there before.
			}
			return err
		}
		return env.Print(map[string]any{"homes": homes, "chain_id": chainID},
			"Made the chain %s in %s. Start all its nodes with:\n  arcade testnet start %[2]s", chainID, *dir)
	}
	return cmd
}

// testnetGenesis makes the players, and gives every home their keys.
func testnetGenesis(env *command.Env, homes []node.Home, chain *chainFlags) (machine.Genesis, error) {
	genesis := machine.NewGenesis(env.Games)
	genesis.SignUp = chain.signUp
	for _, name := range chain.accounts {
		key, err := keyring.Generate(name, keyring.Active, "")
		for i := 0; i < len(homes) && err == nil; i++ {
			_, err = keyring.In(homes[i]).Add(key)
		}
		if err != nil {
			return genesis, err
		}
		genesis.Accounts = append(genesis.Accounts, machine.GenesisAccount{Name: name, Key: key.PublicHex()})
	}
	return genesis, nil
}

func testnetStartCommand(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "start DIR",
		Short:   "Run every node of a testnet, in one process",
		Example: "  arcade testnet start net\n  arcade get info --home net/node2       in another terminal",
		RunE: func(_ *cobra.Command, args []string) error {
			ctx, stop := context.WithCancel(env.Ctx)
			defer stop()
			nodes, err := startTestnet(env, args[0])
			faults := make([]error, len(nodes))
			var stopped sync.WaitGroup
			for i, running := range nodes {
				stopped.Go(func() {
					select {
					case <-ctx.Done():
					case <-running.Halted():
						stop()
					}
					if fault := running.Stop(); fault != nil {
						faults[i] = fmt.Errorf("%s has stopped: %w", node.TestnetHome(args[0], i), fault)
					}
				})
			}
			if err == nil {
				err = announceTestnet(ctx, env, args[0], nodes)
			}
			if err != nil {
				stop()
			}
			stopped.Wait()
			return cmp.Or(err, errors.Join(faults...))
		},
	}
}

// startTestnet returns the nodes that it has started, even with an error.
func startTestnet(env *command.Env, dir string) (nodes []*node.Node, err error) {
	for home := node.TestnetHome(dir, 0); home.HasChain(); home = node.TestnetHome(dir, len(nodes)) {
		config, err := home.Config()
		if err != nil {
			return nodes, err
		}
		// The everyday lines of several nodes would bury the addresses.
		if strings.EqualFold(config.Log.Level, "info") {
			config.Log.Level = "warn"
		}
		running, err := node.Start(home, config, env.Games, env.Stderr)
		if err != nil {
			return nodes, fmt.Errorf("%s: %w", home, err)
		}
		nodes = append(nodes, running)
	}
	if len(nodes) == 0 && node.Home(dir).HasChain() {
		return nil, fmt.Errorf(`%s is the home of one node: name the folder that holds node0, or run "arcade start --home %[1]s"`, dir)
	}
	if len(nodes) == 0 {
		return nil, fmt.Errorf(`%s holds no testnet: make one with "arcade testnet init --out %[1]s"`, dir)
	}
	return nodes, nil
}

// announceTestnet waits until every node takes transactions.
func announceTestnet(ctx context.Context, env *command.Env, dir string, nodes []*node.Node) error {
	lines := []string{"HOME\tSERVES AT"}
	for i, running := range nodes {
		for running.Status().Status != row.NodeOK {
			select {
			case <-ctx.Done():
				return nil
			case <-time.After(statusEvery):
			}
		}
		lines = append(lines, fmt.Sprintf("%s\t%s", node.TestnetHome(dir, i), cmp.Or(running.SharedURL(), running.URL())))
	}
	if !env.Flags.JSON {
		return env.Say("The chain %s runs. Choose a node with --home.\n%sCtrl-C stops them all.", nodes[0].ChainID(), draw.Table(lines...))
	}
	for i, running := range nodes {
		line := servingLine(running)
		line["home"] = string(node.TestnetHome(dir, i))
		if err := env.PrintJSON(line); err != nil {
			return err
		}
	}
	return nil
}
