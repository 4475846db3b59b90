package node

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/node"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/ownnode"
	"github.com/arcade/arcade/cmd/internal/command/internal/signing"
	"github.com/arcade/arcade/cmd/internal/draw"
	"github.com/arcade/arcade/cmd/internal/keyring"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

func devCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "dev",
		Short: "Run a chain of your own, to play or to try things out",
		Long: "Run a chain with one validator. It makes or reopens the home, adds the accounts that are missing,\n" +
			"and switches on the games and versions that are new in this program. Its keys have no passphrase.\n" +
			"For each account it prints a link that signs a browser in, as \"arcade key link\" does.\n" +
			"It stops if a game's rules were edited so that the chain's history no longer replays.",
		Example: "  arcade dev\n  arcade dev --accounts ann,ben --listen 0.0.0.0\n  arcade dev --reset",
	}
	chain, where := addChainFlags(cmd, "alice", "bob"), addListenFlags(cmd).withPeerPort()
	reset := cmd.Flags().Bool("reset", false, "start a fresh chain, and keep the old one in the home's folder aside")
	cmd.RunE = func(*cobra.Command, []string) error {
		if err := chain.check(); err != nil {
			return err
		}
		config, err := prepareDevChain(env, chain, *reset)
		if err != nil {
			return err
		}
		where.apply(&config)
		return runNode(env, config, func(running *node.Node) (string, error) {
			// Whatever --node says, what follows is meant for this node.
			connection, err := env.Connect(running.URL())
			if err != nil {
				return "", err
			}
			if err := checkRulesUnedited(env, connection); err != nil {
				return "", err
			}
			if !cmd.Flags().Changed("sign-up") {
				chain.signUp = ""
			}
			if err := ownnode.Upgrade(env, connection, config.Name, chain.signUp); err != nil {
				return "", err
			}
			if err := addAccounts(env, connection, config.Name, chain.accounts); err != nil || env.Flags.JSON {
				return "", err
			}
			return devAdvice(env, running, chain.accounts), nil
		})
	}
	return cmd
}

// prepareDevChain gives the home a chain unless it has one that is to stay, and returns its config.
func prepareDevChain(env *command.Env, chain *chainFlags, reset bool) (node.Config, error) {
	home := env.Home()
	config, err := home.Config()
	switch isDev := err == nil && config.Kind == node.Dev; {
	case !home.HasChain() && !isDev:
		config = ownnode.DevConfig()
	case err != nil:
		return config, err
	case !isDev:
		return config, fmt.Errorf(`%s was not made by "arcade dev": run it with "arcade start", or choose another --home`, home)
	case home.HasChain() && !reset:
		return config, nil
	case home.HasChain():
		if err := setChainAside(env); err != nil {
			return config, err
		}
	}
	if err := chain.create(env, config); err != nil {
		return config, err
	}
	return home.Config()
}

func addAccounts(env *command.Env, connection *client.Client, validator string, names []string) error {
	for _, name := range names {
		if _, err := connection.Account(env.Ctx, name); pb.CodeOf(err) != pb.Code_UNKNOWN_ACCOUNT {
			if err != nil {
				return err
			}
			if _, err := env.Keyring().Get(name, keyring.Active); err != nil {
				env.Warn("This home cannot sign for %s: %s", name, err)
			}
			continue
		}
		key, _, err := signing.EnsureKey(env, name, keyring.Active)
		if err != nil {
			return err
		}
		signer, err := signing.Signer(env, validator, keyring.Active)
		if err != nil {
			return err
		}
		if _, err := signer.Send(env.Ctx, &pb.Action_CreateAccount{CreateAccount: &pb.CreateAccount{Name: name, PublicKey: key.PublicKey}}); err != nil {
			return fmt.Errorf("adding the account %s: %w", name, err)
		}
	}
	return nil
}

func devAdvice(env *command.Env, running *node.Node, accounts []string) string {
	if len(accounts) == 0 {
		return ""
	}
	me := " --as " + accounts[0] + env.HomeArgument()
	advice := fmt.Sprintf("%s\nOr play in another terminal:\n\n  arcade play%s\n", browserAdvice(env, running, accounts), me)
	for _, g := range env.Games {
		if len(accounts) > 1 && len(g.Boards) > 0 {
			moves := g.Boards[0].Start().Legal()
			advice += fmt.Sprintf("  arcade create %[1]s %[2]s%[3]s\n  arcade move %[1]s %[2]s %[4]s%[3]s\n", g.Name, accounts[1], me, moves[len(moves)/2])
			break
		}
	}
	return advice + "\n"
}

// browserAdvice gives a link for each account that the home can sign for without a passphrase.
func browserAdvice(env *command.Env, running *node.Node, accounts []string) string {
	// Output that is not a terminal may be a log, and whoever reads that could use the links.
	if running.SharedURL() != "" && !term.IsTerminal(int(env.Stdout.Fd())) {
		return fmt.Sprintf("Accounts: %s. For a link that signs a browser in:\n\n  arcade key link %s%s\n",
			strings.Join(accounts, ", "), accounts[0], env.HomeArgument())
	}
	var lines []string
	for _, name := range accounts {
		shown := "arcade key link " + name + env.HomeArgument()
		if active, err := env.Keyring().Get(name, keyring.Active); err != nil {
			continue // addAccounts has said so.
		} else if !active.Encrypted {
			link, err := signing.BrowserLink(env, active)
			if shown = link.URL; err != nil {
				shown = "no link: " + err.Error()
			}
		}
		lines = append(lines, "  "+name+"\t"+shown)
	}
	return fmt.Sprintf("Open a link to play in a browser as that account. Whoever has the link can too.\n\n%s\n", strings.TrimRight(draw.Table(lines...), "\n"))
}
