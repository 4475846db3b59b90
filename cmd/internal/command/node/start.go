package node

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/node"
	"github.com/arcade/arcade/cmd/internal/command"
)

func startCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{Use: "start", Short: "Run the home's node", Example: "  arcade start --listen 0.0.0.0"}
	where := addListenFlags(cmd).withPeerPort()
	cmd.RunE = func(*cobra.Command, []string) error {
		switch home := env.Home(); {
		case home.HasChain():
		case node.TestnetHome(string(home), 0).HasChain():
			return fmt.Errorf(`%s holds a testnet: run it with "arcade testnet start %[1]s"`, home)
		case home.HasConfig():
			return fmt.Errorf(`%s has no chain yet: give it the founders' with "arcade genesis install", or one of its own with "arcade init"`, home)
		default:
			return fmt.Errorf(`%s has no chain: make one with "arcade init", or try things out with "arcade dev"`, home)
		}
		config, err := env.Home().Config()
		if err != nil {
			return err
		}
		where.apply(&config)
		return runNode(env, config, func(*node.Node) (string, error) { return "", nil })
	}
	return cmd
}

// runNode serves until Ctrl-C or a fault. Once the node is up, ready may finish
// setting it up, and returns what else to tell the user.
func runNode(env *command.Env, config node.Config, ready func(*node.Node) (string, error)) error {
	display := &syncDisplay{out: env.Stderr}
	running, err := node.Start(env.Home(), config, env.Games, display)
	if err != nil {
		return err
	}
	advice, err := ready(running)
	if err == nil {
		err = announce(env, running, advice)
	}
	if err == nil {
		display.follow(running, env.Ctx.Done())
	}
	if fault := running.Stop(); fault != nil {
		return fmt.Errorf("the node has stopped: %w", fault)
	}
	if env.Ctx.Err() != nil {
		return nil //nolint:nilerr // Ctrl-C is the usual way to stop, whatever it cut short.
	}
	return err
}

func servingLine(running *node.Node) map[string]string {
	line := map[string]string{"node": running.URL(), "rpc": running.URL(), "chain_id": running.ChainID()}
	if shared := running.SharedURL(); shared != "" {
		line["shared"] = shared
	}
	return line
}

func announce(env *command.Env, running *node.Node, advice string) error {
	line := servingLine(running)
	if shared := line["shared"]; shared != "" {
		advice = fmt.Sprintf("Friends can open %s, or use it as --node.\n%s", shared, advice)
	}
	return env.Print(line, "The chain %s serves at %s\n%sCtrl-C stops it.", running.ChainID(), running.URL(), advice)
}
