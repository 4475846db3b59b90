package node

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/node"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
)

func initCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "init",
		Short:   "Make the home of a node that is meant to last, on a new chain or one that it joins",
		Example: "  arcade init --accounts alice --sign-up invited\n  arcade init --join http://friend:8888\n  arcade start",
	}
	chain, where, join := addChainFlags(cmd), addListenFlags(cmd).withPeerPort(), addJoinFlags(cmd)
	name := cmd.Flags().String("name", "", "the account that votes for this node (default validator, or with --join a random one)")
	cmd.RunE = func(*cobra.Command, []string) error {
		if err := cmp.Or(chain.check(), join.checkUse(cmd)); err != nil {
			return err
		}
		config, err := startingConfig(env)
		if err != nil {
			return err
		}
		joining := cmd.Flags().Changed("join")
		if joining && !env.Home().HasConfig() {
			config.Name = newNodeName()
		}
		config.Name = cmp.Or(arg.Word(*name), config.Name)
		where.apply(&config)
		if joining {
			return joinChain(env, join, config, chain.accounts)
		}
		if env.Home().HasChain() {
			return fmt.Errorf(`%s has a chain already: run it with "arcade start", or choose another --home`, env.Home())
		}
		config.Kind = node.Lasting
		if err := chain.create(env, config); err != nil {
			return err
		}
		genesis, err := env.Home().Genesis()
		if err != nil {
			return err
		}
		return env.Print(map[string]any{"home": env.Home(), "chain_id": genesis.ChainID},
			"Made the chain %s in %s. Start it with:\n  arcade start%s", genesis.ChainID, env.Home(), env.HomeArgument())
	}
	return cmd
}
