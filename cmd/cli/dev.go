package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/node"
	"github.com/arcade/arcade/cmd/internal/keyring"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/machine"
)

func (c *call) devCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "dev",
		Short: "Run a chain of your own, to play or to try things out",
		Long: "Run a chain with one validator. It makes or reopens the home, adds the accounts that are missing,\n" +
			"and switches on the games and versions that are new in this program. Its keys have no passphrase.",
		Example: "  arcade dev\n  arcade dev --accounts ann,ben --listen 0.0.0.0",
	}
	chain, where := addChainFlags(command, "alice", "bob"), addListenFlags(command)
	command.RunE = func(*cobra.Command, []string) error {
		if err := chain.check(); err != nil {
			return err
		}
		if !c.home().HasChain() {
			config := node.DefaultConfig()
			config.Kind, config.Log.Level = node.Dev, "warn"
			if err := c.createChain(config, chain); err != nil {
				return err
			}
		}
		config, err := c.home().Config()
		if err != nil {
			return err
		}
		if config.Kind != node.Dev {
			return fmt.Errorf(`%s was not made by "arcade dev": run it with "arcade start", or choose another --home`, c.home())
		}
		where.apply(&config)
		return c.runNode(config, func(running *node.Node) (string, error) {
			// Whatever --node says, what follows is meant for this node.
			if c.connection, err = client.New(running.URL()); err != nil {
				return "", err
			}
			if !command.Flags().Changed("sign-up") {
				chain.signUp = ""
			}
			if err := c.upgradeDev(config.Name, chain.signUp); err != nil {
				return "", err
			}
			return c.devAdvice(running, chain.accounts), c.addAccounts(config.Name, chain.accounts)
		})
	}
	return command
}

// upgradeDev has the chain's one validator vote in whatever this program knows and
// the chain does not.
func (c *call) upgradeDev(validator, signUp string) error {
	info, err := c.connection.Info(c.ctx)
	if err != nil {
		return err
	}
	var changes []*pb.Change
	for protocol := info.Protocol + 1; protocol <= machine.Protocol; protocol++ {
		changes = append(changes, &pb.Change{Kind: &pb.Change_RaiseProtocol{RaiseProtocol: protocol}})
	}
	for _, g := range c.games.Newest() {
		if !slices.ContainsFunc(info.Games, func(on *pb.GameVersion) bool { return on.Name == g.Name && on.Rules >= g.Rules }) {
			changes = append(changes, &pb.Change{Kind: &pb.Change_EnableGame{EnableGame: &pb.GameVersion{Name: g.Name, Rules: g.Rules}}})
		}
	}
	if signUp != "" && signUp != info.SignUp {
		changes = append(changes, &pb.Change{Kind: &pb.Change_SetSignUp{SetSignUp: pb.SignUp(pb.SignUp_value[strings.ToUpper(signUp)])}})
	}
	if len(changes) == 0 {
		return nil
	}
	if validators, err := c.connection.Validators(c.ctx); err != nil || len(validators) > 1 {
		c.warn(`This chain has other validators, so an upgrade takes a vote: see "arcade council".`)
		return err
	}
	signer, err := c.signer(validator, keyring.Active)
	if err != nil {
		return err
	}
	for _, change := range changes {
		receipt, err := signer.Send(c.ctx, &pb.Action_Propose{Propose: change})
		if err == nil && change.GetSetSignUp() == pb.SignUp_SIGN_UP_UNSET {
			_, err = signer.Send(c.ctx, &pb.Action_Ready{Ready: &pb.Ready{Id: receipt.IDs[0]}})
		}
		if err != nil {
			return fmt.Errorf("upgrading the chain: %w", err)
		}
	}
	return nil
}

func (c *call) addAccounts(validator string, names []string) error {
	for _, name := range names {
		if _, err := c.connection.Account(c.ctx, name); pb.CodeOf(err) != pb.Code_UNKNOWN_ACCOUNT {
			if err != nil {
				return err
			}
			if _, err := c.ring().Get(name, keyring.Active); err != nil {
				c.warn("This home cannot sign for %s: %s", name, err)
			}
			continue
		}
		key, _, err := c.ensureKey(name, keyring.Active)
		if err != nil {
			return err
		}
		signer, err := c.signer(validator, keyring.Active)
		if err != nil {
			return err
		}
		if _, err := signer.Send(c.ctx, &pb.Action_CreateAccount{CreateAccount: &pb.CreateAccount{Name: name, PublicKey: key.PublicKey}}); err != nil {
			return fmt.Errorf("adding the account %s: %w", name, err)
		}
	}
	return nil
}

func (c *call) devAdvice(running *node.Node, accounts []string) string {
	if len(accounts) == 0 {
		return ""
	}
	me := " --as " + accounts[0] + c.homeArgument()
	advice := fmt.Sprintf("Accounts: %s. Open %s in a browser, or in another terminal:\n\n  arcade play%s\n", strings.Join(accounts, ", "), running.URL(), me)
	for _, g := range c.games {
		if len(accounts) > 1 && len(g.Boards) > 0 {
			moves := g.Boards[0].Start().Legal()
			advice += fmt.Sprintf("  arcade create %[1]s %[2]s%[3]s\n  arcade move %[1]s %[2]s %[4]s%[3]s\n", g.Name, accounts[1], me, moves[len(moves)/2])
			break
		}
	}
	return advice + "\n"
}
