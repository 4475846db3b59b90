package cli

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/keyring"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

func (c *call) councilCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "council",
		Short: "See and vote on the validators, games and limits of the chain",
		Long: "The validators' accounts change the chain by a vote of over two thirds of their power.\n" +
			"These commands sign as the account of the home's node, unless --as names another.",
		Example: `  arcade council apply                               on a node that has joined
  arcade council propose add-validator dan PUBKEY    on a validator
  arcade council vote 7 yes                          on the others
  arcade council ready 7                             on the new node`,
	}
	command.AddCommand(c.validatorsCommand(), c.proposalsCommand(), c.proposeCommand(), c.voteCommand(), c.readyCommand(), c.applyCommand())
	return command
}

// councillor returns the account that a command of the council acts as.
func (c *call) councillor() (string, error) {
	if cmp.Or(c.asFlag, os.Getenv("ARCADE_AS")) != "" || !c.home().HasConfig() {
		return c.me()
	}
	return c.nodeAccount()
}

// nodeAccount returns the account that votes for the home's node: the one that the
// council gave its key to, or means to, whatever the config calls it.
func (c *call) nodeAccount() (string, error) {
	if c.voter != "" {
		return c.voter, nil
	}
	card, err := c.home().Card()
	if err != nil {
		return "", err
	}
	node, err := c.client()
	if err != nil {
		return "", err
	}
	// What cannot be read here fails again in the command itself.
	validators, _ := node.Validators(c.ctx)
	proposals, _ := node.Proposals(c.ctx, client.Paging{Limit: 100})
	for _, p := range proposals.Rows {
		if p.Verdict == "pending" && p.Change.AddValidator != nil {
			validators = append(validators, *p.Change.AddValidator)
		}
	}
	validators = slices.DeleteFunc(validators, func(v row.Validator) bool { return v.PublicKey != card.ValidatorKey })
	c.voter = card.Name
	if len(validators) > 0 && !slices.ContainsFunc(validators, func(v row.Validator) bool { return v.Account == card.Name }) {
		c.voter = validators[0].Account
	}
	return c.voter, nil
}

// sendToCouncil sends actions, and prints how their proposal stands then. An ID of
// zero means the proposal that they make.
func (c *call) sendToCouncil(node *client.Client, id uint64, actions ...pb.ActionKind) error {
	name, err := c.councillor()
	if err != nil {
		return err
	}
	signer, err := c.signer(name, keyring.Active)
	if err != nil {
		return err
	}
	receipt, err := signer.Send(c.ctx, actions...)
	if err != nil {
		return err
	}
	if id == 0 && len(receipt.IDs) > 0 {
		id = receipt.IDs[len(receipt.IDs)-1]
	}
	proposal, err := node.Proposal(c.ctx, id)
	if err != nil {
		return err
	}
	validators, err := node.Validators(c.ctx)
	if err != nil {
		return err
	}
	return c.print(struct {
		Hash string `json:"hash"`
		row.Proposal
	}{receipt.Hash, proposal}, "%s", describeProposal(proposal, validators))
}

func describeProposal(p row.Proposal, validators []row.Validator) string {
	text := fmt.Sprintf("Proposal %d, to %s, is %s.\n", p.ID, describeChange(p.Change), p.Verdict)
	if p.Verdict != "pending" {
		return text
	}
	if yes, needed := tally(p, validators); yes < needed {
		text += fmt.Sprintf("It has %d of the %d power that it needs. Validators vote with: arcade council vote %d yes\n", yes, needed, p.ID)
	}
	if len(p.Awaited) > 0 {
		text += fmt.Sprintf("It waits for %s to run: arcade council ready %d\n", strings.Join(p.Awaited, ", "), p.ID)
	}
	return text
}

func tally(p row.Proposal, validators []row.Validator) (yes, needed int64) {
	var total int64
	for _, v := range validators {
		if total += v.Power; slices.Contains(p.Yes, v.Account) {
			yes += v.Power
		}
	}
	return yes, 2*total/3 + 1
}

func describeChange(change row.Change) string {
	switch {
	case change.AddValidator != nil:
		v := change.AddValidator
		return fmt.Sprintf("add the validator %s with power %d and key %s", v.Account, v.Power, v.PublicKey)
	case change.RemoveValidator != "":
		return "remove the validator " + change.RemoveValidator
	case change.EnableGame != nil:
		return fmt.Sprintf("enable version %d of %s", change.EnableGame.Rules, change.EnableGame.Name)
	case change.SetLimits != nil:
		return "set " + strings.TrimSpace(change.SetLimits.String())
	case change.SetSignUp != "":
		return "set sign-up to " + change.SetSignUp
	case change.RaiseProtocol != 0:
		return fmt.Sprintf("raise the protocol to version %d", change.RaiseProtocol)
	}
	return "make a change that this program does not know"
}

func (c *call) validatorsCommand() *cobra.Command {
	return &cobra.Command{
		Use: "validators", Short: "List the validators", Example: "  arcade council validators",
		RunE: c.online(func(node *client.Client, _ []string) error {
			validators, err := node.Validators(c.ctx)
			if err != nil {
				return err
			}
			lines := []string{"ACCOUNT\tPOWER\tKEY"}
			for _, v := range validators {
				lines = append(lines, fmt.Sprintf("%s\t%d\t%s", v.Account, v.Power, v.PublicKey))
			}
			return c.print(row.Page[row.Validator]{Rows: validators}, "%s", table(lines...))
		}),
	}
}

func (c *call) proposalsCommand() *cobra.Command {
	var paging client.Paging
	command := &cobra.Command{
		Use: "proposals", Short: "List the proposals, newest first", Example: "  arcade council proposals",
		RunE: c.online(func(node *client.Client, _ []string) error {
			page, err := node.Proposals(c.ctx, paging)
			if err != nil {
				return err
			}
			if len(page.Rows) == 0 {
				return c.print(page, "There is no proposal.")
			}
			names := func(list []string) string { return cmp.Or(strings.Join(list, ","), "-") }
			lines := []string{"ID\tVERDICT\tYES\tNO\tNOT READY\tCHANGE"}
			for _, p := range page.Rows {
				lines = append(lines, fmt.Sprintf("%d\t%s\t%s\t%s\t%s\t%s", p.ID, p.Verdict, names(p.Yes), names(p.No), names(p.Awaited), describeChange(p.Change)))
			}
			if page.More {
				return c.print(page, "%sOlder ones: --before %s", table(lines...), page.NextKey)
			}
			return c.print(page, "%s", table(lines...))
		}),
	}
	command.Flags().IntVar(&paging.Limit, "limit", 20, "the most proposals")
	command.Flags().StringVar(&paging.Before, "before", "", "list only those under this `ID`")
	return command
}

func (c *call) voteCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "vote ID yes|no",
		Short:   "Vote on a proposal, or change a vote",
		Long:    "Vote on a proposal, or change a vote. A third of the power rejects it, and a no from its proposer withdraws it.",
		Example: "  arcade council vote 7 yes",
		RunE: c.online(func(node *client.Client, args []string) error {
			id, err := parseID(args[0])
			if err != nil {
				return err
			}
			say := word(args[1])
			if say != "yes" && say != "no" {
				return usage("a vote is yes or no, not %q", args[1])
			}
			return c.sendToCouncil(node, id, &pb.Action_Vote{Vote: &pb.Vote{Id: id, Approve: say == "yes"}})
		}),
	}
}
