package council

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/node"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

func proposeCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{Use: "propose", Short: "Put a change to the vote, with your own vote for it"}
	add := func(use, short, example string, change func(args []string) (*pb.Change, error)) *cobra.Command {
		child := &cobra.Command{Use: use, Short: short, Example: "  arcade council propose " + example}
		child.RunE = env.Online(func(connection *client.Client, args []string) error {
			proposed, err := change(args)
			if err != nil {
				return err
			}
			actions, err := inviteValidator(env, connection, proposed.GetAddValidator())
			if err != nil {
				return err
			}
			return sendToCouncil(env, connection, 0, append(actions, &pb.Action_Propose{Propose: proposed})...)
		})
		cmd.AddCommand(child)
		return child
	}

	var power int64
	add("add-validator NAME PUBKEY", `Add a node, as its "arcade council apply" names it`, "add-validator dan PUBKEY",
		func(args []string) (*pb.Change, error) {
			key, err := pb.ParsePublicKey(args[1])
			return &pb.Change{Kind: &pb.Change_AddValidator{AddValidator: &pb.Validator{Account: arg.Word(args[0]), PublicKey: key, Power: power}}}, err
		}).Flags().Int64Var(&power, "power", node.DefaultPower, "the weight of its vote")

	add("remove-validator NAME", "Remove a validator", "remove-validator dan", func(args []string) (*pb.Change, error) {
		return &pb.Change{Kind: &pb.Change_RemoveValidator{RemoveValidator: arg.Word(args[0])}}, nil
	})

	var rules uint32
	add("enable-game GAME", "Switch on a game, or a new version of its rules", "enable-game gomoku",
		func(args []string) (*pb.Change, error) {
			g, err := env.Games.Find(args[0])
			if err == nil && rules != 0 {
				g, err = env.Games.Version(g.Name, rules)
			}
			return &pb.Change{Kind: &pb.Change_EnableGame{EnableGame: &pb.GameVersion{Name: g.Name, Rules: g.Rules}}}, err
		}).Flags().Uint32Var(&rules, "rules", 0, "the `VERSION` of the rules (default the newest that this program knows)")

	var limits pb.Limits
	flags := add("limits", "Change limits; those left out stay", "limits --running-matches 64", func([]string) (*pb.Change, error) {
		if limits.Size() == 0 {
			return nil, arg.Usage(`give at least one limit above 0: "arcade get info" prints them as they stand`)
		}
		return &pb.Change{Kind: &pb.Change_SetLimits{SetLimits: &limits}}, nil
	}).Flags()
	flags.Uint64Var(&limits.BlockWork, "block-work", 0, "the work of one block, in nanoseconds of an ordinary core")
	flags.Uint32Var(&limits.PlainGames, "plain-games", 0, "the plain games that one account may host")
	flags.Uint32Var(&limits.Challenges, "challenges", 0, "the challenges that one account may have standing")
	flags.Uint32Var(&limits.RunningMatches, "running-matches", 0, "the matches that one account may play at once")
	flags.Uint32Var(&limits.SpareRuns, "spare-runs", 0, "the runs that one account keeps beside its best")

	add("sign-up anyone|invited|validators", "Say who may create an account", "sign-up invited", func(args []string) (*pb.Change, error) {
		policy, err := arg.SignUp("sign-up", args[0])
		return &pb.Change{Kind: &pb.Change_SetSignUp{SetSignUp: policy}}, err
	}).Long = "Say who may create an account: anyone for themselves, any member for those whom they invite,\n" +
		"or only the validators' accounts."

	add("suspend NAME", "Stop an account from signing, and take it off the leaderboards", "suspend mallory", func(args []string) (*pb.Change, error) {
		return &pb.Change{Kind: &pb.Change_Suspend{Suspend: arg.Word(args[0])}}, nil
	})

	add("reinstate NAME", "Lift an account's suspension", "reinstate mallory", func(args []string) (*pb.Change, error) {
		return &pb.Change{Kind: &pb.Change_Reinstate{Reinstate: arg.Word(args[0])}}, nil
	})

	add("protocol VERSION", "Raise the protocol to its next version", "protocol 2", func(args []string) (*pb.Change, error) {
		version, err := strconv.ParseUint(arg.Word(args[0]), 10, 32)
		if err != nil {
			return nil, arg.Usage("a version is a whole number, not %q", args[0])
		}
		return &pb.Change{Kind: &pb.Change_RaiseProtocol{RaiseProtocol: uint32(version)}}, nil
	})
	return cmd
}

// inviteValidator returns the action that makes a proposed validator's account, if
// it has none, as on a chain where nobody signs up alone.
func inviteValidator(env *command.Env, connection *client.Client, v *pb.Validator) ([]pb.ActionKind, error) {
	if v == nil {
		return nil, nil
	}
	account, err := connection.Account(env.Ctx, v.Account)
	if pb.CodeOf(err) == pb.Code_UNKNOWN_ACCOUNT {
		env.Warn("Note: there is no account %s, so it is made too, with that key.", v.Account)
		return []pb.ActionKind{&pb.Action_CreateAccount{CreateAccount: &pb.CreateAccount{Name: v.Account, PublicKey: v.PublicKey}}}, nil
	}
	if err == nil && !isActiveKey(account, fmt.Sprintf("%x", v.PublicKey)) {
		env.Warn("Note: the account %s has another key than the node, and whoever holds that will cast the votes.", v.Account)
	}
	return nil, err
}

func isActiveKey(account row.Account, key string) bool {
	return slices.ContainsFunc(account.Keys, func(k row.Key) bool { return k.Role == "active" && k.PublicKey == key })
}
