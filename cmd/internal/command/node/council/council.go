// Package council holds the commands by which the validators' accounts change the chain.
package council

import (
	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	"github.com/arcade/arcade/cmd/internal/command/internal/signing"
	"github.com/arcade/arcade/cmd/internal/keyring"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// Command returns "arcade council".
func Command(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "council",
		Short: "See and vote on the validators, games and limits of the chain",
		Long: "The validators' accounts change the chain by a vote of over two thirds of their power.\n" +
			"These commands sign as the account of the home's node, unless --as names another.",
		Example: `  arcade council apply                               on a node that has joined
  arcade council propose add-validator dan PUBKEY    on a validator
  arcade council vote 7 yes                          on the others
  arcade council ready 7                             on the new node`,
	}
	cmd.AddCommand(validatorsCommand(env), proposalsCommand(env), proposeCommand(env), voteCommand(env), readyCommand(env), applyCommand(env))
	return cmd
}

// sendToCouncil sends actions, and prints how their proposal stands then. An ID of
// zero means the proposal that they make.
func sendToCouncil(env *command.Env, node *client.Client, id uint64, actions ...pb.ActionKind) error {
	name, err := signing.Councillor(env)
	if err != nil {
		return err
	}
	signer, err := signing.Signer(env, name, keyring.Active)
	if err != nil {
		return err
	}
	receipt, err := signer.Send(env.Ctx, actions...)
	if err != nil {
		return err
	}
	if id == 0 && len(receipt.IDs) > 0 {
		id = receipt.IDs[len(receipt.IDs)-1]
	}
	proposal, err := node.Proposal(env.Ctx, id)
	if err != nil {
		return err
	}
	validators, err := node.Validators(env.Ctx)
	if err != nil {
		return err
	}
	if warning := powerWarning(proposal, validators); warning != "" {
		env.Warn("Warning: %s", warning)
	}
	return env.Print(struct {
		Hash string `json:"hash"`
		row.Proposal
	}{receipt.Hash, proposal}, "%s", describeProposal(proposal, validators))
}

func validatorsCommand(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use: "validators", Short: "List the validators", Example: "  arcade council validators",
		RunE: env.Online(func(node *client.Client, _ []string) error {
			validators, err := node.Validators(env.Ctx)
			if err != nil {
				return err
			}
			status, err := node.Node(env.Ctx)
			if err != nil {
				return err
			}
			for _, warning := range status.Warnings {
				env.Warn("Warning: %s", warning)
			}
			return env.Print(struct {
				row.Page[row.Validator]
				DoubleSigners []row.DoubleSigner `json:"double_signers,omitempty"`
			}{row.Page[row.Validator]{Rows: validators}, status.DoubleSigners}, "%s", validatorsTable(validators, status.DoubleSigners))
		}),
	}
}

func proposalsCommand(env *command.Env) *cobra.Command {
	var paging client.Paging
	cmd := &cobra.Command{
		Use: "proposals", Short: "List the proposals, newest first", Example: "  arcade council proposals",
		RunE: env.Online(func(node *client.Client, _ []string) error {
			page, err := node.Proposals(env.Ctx, paging)
			if err != nil {
				return err
			}
			if len(page.Rows) == 0 {
				return env.Print(page, "There is no proposal.")
			}
			if page.More {
				return env.Print(page, "%sOlder ones: --before %s", proposalsTable(page.Rows), page.NextKey)
			}
			return env.Print(page, "%s", proposalsTable(page.Rows))
		}),
	}
	cmd.Flags().IntVar(&paging.Limit, "limit", 20, "the most proposals")
	cmd.Flags().StringVar(&paging.Before, "before", "", "list only those under this `ID`")
	return cmd
}

func voteCommand(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "vote ID yes|no",
		Short:   "Vote on a proposal, or change a vote",
		Long:    "Vote on a proposal, or change a vote. A third of the power rejects it, and a no from its proposer withdraws it.",
		Example: "  arcade council vote 7 yes",
		RunE: env.Online(func(node *client.Client, args []string) error {
			id, err := arg.ID(args[0])
			if err != nil {
				return err
			}
			say := arg.Word(args[1])
			if say != "yes" && say != "no" {
				return arg.Usage("a vote is yes or no, not %q", args[1])
			}
			return sendToCouncil(env, node, id, &pb.Action_Vote{Vote: &pb.Vote{Id: id, Approve: say == "yes"}})
		}),
	}
}
