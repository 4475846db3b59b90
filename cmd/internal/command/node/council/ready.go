package council

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/node"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	"github.com/arcade/arcade/cmd/internal/command/internal/signing"
	"github.com/arcade/arcade/cmd/internal/keyring"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/machine"
)

func readyCommand(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "ready ID",
		Short: "Say that your node can run under a proposal",
		Long: "A new validator, game or protocol takes effect only once those affected have said that they are ready.\n" +
			"This asks your running node first, and refuses if it has another key, is behind, or is too old.",
		Example: "  arcade council ready 7",
		RunE: env.Online(func(connection *client.Client, args []string) error {
			id, err := arg.ID(args[0])
			if err != nil {
				return err
			}
			name, err := signing.Councillor(env)
			if err != nil {
				return err
			}
			status, err := connection.Node(env.Ctx)
			if err != nil {
				return err
			}
			// First, since a node that is behind may not have heard of the proposal.
			if status.Status != row.NodeOK {
				return fmt.Errorf("not ready: the node at %s is %s (%s). Try again when it has caught up", connection.URL(), status.Status, status.Detail)
			}
			proposal, err := connection.Proposal(env.Ctx, id)
			if err != nil {
				return err
			}
			// For an account that is not awaited, the chain gives the best refusal.
			if slices.Contains(proposal.Awaited, name) {
				if err := checkReady(env, connection, status, name, proposal.Change); err != nil {
					return fmt.Errorf("not ready: %w", err)
				}
			}
			return sendToCouncil(env, connection, id, &pb.Action_Ready{Ready: &pb.Ready{Id: id}})
		}),
	}
}

// checkReady looks at the running node as well as at this program: a new release
// may be installed while the old one still runs.
func checkReady(env *command.Env, connection *client.Client, status row.Node, name string, change row.Change) error {
	validators, err := connection.Validators(env.Ctx)
	if err != nil {
		return err
	}
	if change.AddValidator != nil {
		validators = []row.Validator{*change.AddValidator}
	}
	for _, v := range validators {
		if v.Account == name && v.PublicKey != status.ValidatorKey {
			return fmt.Errorf("the node of %s has the key %s, and the one at %s has %s. Run this against that node", name, v.PublicKey, connection.URL(), status.ValidatorKey)
		}
	}
	if g := change.EnableGame; g != nil {
		if _, err := env.Games.Version(g.Name, g.Rules); err != nil {
			return fmt.Errorf("%w. Install a release that does, and restart the node", err)
		}
		if !slices.ContainsFunc(status.Games, func(known *pb.GameVersion) bool { return known.GetName() == g.Name && known.GetRules() == g.Rules }) {
			return fmt.Errorf("the running node does not know version %d of the rules of %s. Restart it with this program", g.Rules, g.Name)
		}
	}
	switch version := change.RaiseProtocol; {
	case version > machine.Protocol:
		return fmt.Errorf("this program knows the protocol only up to version %d, not %d. Install a newer release, and restart the node", machine.Protocol, version)
	case version > status.Protocol:
		return fmt.Errorf("the running node knows the protocol only up to version %d. Restart it with this program", status.Protocol)
	}
	return nil
}

func applyCommand(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "apply",
		Short:   "Get this home's node its account, and print what a validator must propose",
		Example: "  arcade council apply",
		RunE: env.Online(func(connection *client.Client, _ []string) error {
			if !env.Home().HasChain() {
				return fmt.Errorf(`%s has no node: make one with "arcade init --join URL"`, env.Home())
			}
			card, err := env.Home().Card()
			if err != nil {
				return err
			}
			if card.Name, err = signing.Councillor(env); err != nil {
				return err
			}
			validators, err := connection.Validators(env.Ctx)
			if err != nil {
				return err
			}
			if i := slices.IndexFunc(validators, func(v row.Validator) bool { return v.PublicKey == card.ValidatorKey }); i >= 0 {
				return fmt.Errorf("this node is a validator already, as %s", validators[i].Account)
			}
			if err := claimAccount(env, connection, card); err != nil {
				return err
			}
			return env.Print(card, "Ask a validator to run:\n  arcade council propose add-validator %s %s\nThen, with this node running:\n  arcade council ready ID%s",
				card.Name, card.ValidatorKey, env.HomeArgument())
		}),
	}
}

// claimAccount signs a node's account up, where the chain lets it. Elsewhere the
// proposal will make the account.
func claimAccount(env *command.Env, connection *client.Client, card node.Card) error {
	signer, err := signing.Signer(env, card.Name, keyring.Active)
	if err != nil {
		return err
	}
	account, err := connection.Account(env.Ctx, card.Name)
	key := fmt.Sprintf("%x", signer.PublicKey())
	switch {
	case pb.CodeOf(err) == pb.Code_UNKNOWN_ACCOUNT:
		signUp := &pb.Action_CreateAccount{CreateAccount: &pb.CreateAccount{Name: card.Name, PublicKey: signer.PublicKey()}}
		if _, err = signer.Send(env.Ctx, signUp); pb.CodeOf(err) == pb.Code_INVITATION_NEEDED && key == card.ValidatorKey {
			return nil
		}
	case err == nil && !isActiveKey(account, key):
		return fmt.Errorf("the account %s is somebody else's: choose another as name in this home's config/config.toml", card.Name)
	}
	return err
}
