package match

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	"github.com/arcade/arcade/cmd/internal/command/internal/matches"
	"github.com/arcade/arcade/cmd/internal/command/internal/proof"
	"github.com/arcade/arcade/cmd/internal/command/internal/signing"
	"github.com/arcade/arcade/cmd/internal/keyring"
	"github.com/arcade/arcade/cmd/internal/typed"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

func createCommand(env *command.Env) *cobra.Command {
	var mode string
	cmd := &cobra.Command{
		Use:     "create GAME OPPONENT",
		Short:   "Open a plain game: no clock, no rating, and either player may undo or restart",
		Example: "  arcade create tictactoe bob\n  arcade create gomoku bob --mode renju",
		RunE: env.Online(func(node *client.Client, args []string) error {
			g, err := arg.BoardGame(env.Games, args[0])
			if err != nil {
				return err
			}
			me, err := signing.Me(env)
			if err != nil {
				return err
			}
			create := &pb.Create{Game: g.Name, Host: me, Challenger: arg.Word(args[1]), Mode: arg.Word(mode)}
			receipt, err := signing.Send(env, keyring.Play, &pb.Action_Create{Create: create})
			if err != nil {
				return err
			}
			created := row.Match{GameName: g.Name, Game: row.Game{Host: me, Challenger: create.Challenger}}
			if err := matches.PrintOutcome(env, node, created, receipt); err != nil || env.Flags.JSON {
				return err
			}
			return env.Say("On the page: %s/#/game/%s/%s/%s", node.URL(), g.Name, me, create.Challenger)
		}),
	}
	cmd.Flags().StringVar(&mode, "mode", "", `the mode, as "arcade games" lists them`)
	addCleosHints(env, cmd)
	return cmd
}

// actOn makes command send one action on the match that its arguments mean.
func actOn(env *command.Env, cmd *cobra.Command, p matches.Picker, action func(act *pb.Act, args []string) pb.ActionKind) *cobra.Command {
	p.AddFlags(cmd)
	named := func(args []string) []string {
		if cmd.Name() == "move" {
			return args[:len(args)-1]
		}
		return args
	}
	matches.AllowMatchAlone(cmd, &p)
	cmd.RunE = env.Online(func(node *client.Client, args []string) error {
		// The key comes first, so that the board is not read before a prompt.
		signer, err := signing.MySigner(env, keyring.Play)
		if err != nil {
			return err
		}
		m, err := matches.Pick(env, node, p, named(args))
		if pb.CodeOf(err) == pb.Code_UNKNOWN_ACCOUNT && len(args) == 3 {
			if _, unknown := node.Account(env.Ctx, arg.Word(args[2])); unknown == nil {
				return arg.Usage("the opponent comes before the cell: put %q before %q", args[2], args[1])
			}
		}
		if err != nil {
			return err
		}
		if last := len(args) - 1; cmd.Name() == "move" {
			// A game that this program lacks is the chain's to judge.
			if board, unknown := m.Replay(env.Games); unknown == nil {
				args[last] = typed.Move(board, args[last])
			}
		}
		receipt, err := signer.Send(env.Ctx, action(m.Act(signer.Account()), args))
		if err != nil {
			return err
		}
		return matches.PrintOutcome(env, node, m, receipt)
	})
	return cmd
}

func changeable(_ string, m row.Match) bool { return m.ID == 0 || !m.Ended }

func challenged(_ string, m row.Match) bool { return m.ID != 0 }

func moveCommand(env *command.Env) *cobra.Command {
	return actOn(env, &cobra.Command{
		Use:   "move GAME OPPONENT CELL",
		Short: "Make a move, and draw the board",
		Long: "Make a move, and draw the board. A cell is a column letter and a row number: a1 is the top left.\n" +
			"Some games have other moves, such as c3-d4, pass or black, which \"arcade show\" lists.",
		Example: "  arcade move tictactoe bob b2\n  arcade move h8 --match 12",
	}, matches.Picker{}, func(act *pb.Act, args []string) pb.ActionKind {
		act.Move = strings.TrimSpace(args[len(args)-1])
		return &pb.Action_Move{Move: act}
	})
}

func undoCommand(env *command.Env) *cobra.Command {
	return actOn(env, &cobra.Command{
		Use:     "undo GAME OPPONENT",
		Short:   "Take back the last move; in a match, ask for or grant a takeback",
		Example: "  arcade undo gomoku bob",
	}, matches.Picker{Prefer: changeable}, func(act *pb.Act, _ []string) pb.ActionKind { return &pb.Action_Undo{Undo: act} })
}

func restartCommand(env *command.Env) *cobra.Command {
	return actOn(env, &cobra.Command{
		Use:     "restart GAME OPPONENT",
		Short:   "Empty the board; in a match, offer or agree to start again",
		Example: "  arcade restart tictactoe bob",
	}, matches.Picker{Prefer: changeable}, func(act *pb.Act, _ []string) pb.ActionKind { return &pb.Action_Restart{Restart: act} })
}

func closeCommand(env *command.Env) *cobra.Command {
	closable := func(me string, m row.Match) bool { return m.ID == 0 && m.Host == me || m.ID != 0 && !m.Ended }
	return actOn(env, &cobra.Command{
		Use:     "close GAME OPPONENT",
		Short:   "Delete a plain game that you host; in a match, resign",
		Example: "  arcade close tictactoe bob",
	}, matches.Picker{Prefer: closable}, func(act *pb.Act, _ []string) pb.ActionKind { return &pb.Action_Close{Close: act} })
}

func resignCommand(env *command.Env) *cobra.Command {
	return actOn(env, &cobra.Command{
		Use:     "resign GAME OPPONENT",
		Short:   "Give up a match",
		Example: "  arcade resign gomoku bob",
	}, matches.Picker{Prefer: challenged}, func(act *pb.Act, _ []string) pb.ActionKind {
		// Whoever resigns means it whatever the opponent has played meanwhile.
		act.Revision = 0
		return &pb.Action_Resign{Resign: act}
	})
}

func drawCommand(env *command.Env) *cobra.Command {
	return actOn(env, &cobra.Command{
		Use:     "draw GAME OPPONENT",
		Short:   "Offer a draw in a match, or agree to one",
		Example: "  arcade draw gomoku bob",
	}, matches.Picker{Prefer: challenged}, func(act *pb.Act, _ []string) pb.ActionKind { return &pb.Action_Draw{Draw: act} })
}

func abortCommand(env *command.Env) *cobra.Command {
	return actOn(env, &cobra.Command{
		Use:     "abort GAME OPPONENT",
		Short:   "Offer to end a match with no result and no rating, or agree to that",
		Long:    "Offer to end a match with no result and no rating, or agree to that. A tournament's match can be\naborted only while the tournament is paused, and is then played again.",
		Example: "  arcade abort gomoku bob",
	}, matches.Picker{Prefer: challenged}, func(act *pb.Act, _ []string) pb.ActionKind { return &pb.Action_Abort{Abort: act} })
}

func claimCommand(env *command.Env) *cobra.Command {
	return actOn(env, &cobra.Command{
		Use:     "claim GAME OPPONENT",
		Short:   "Claim a win on time, in a tournament that does not award it automatically",
		Example: "  arcade claim --match 12",
	}, matches.Picker{Prefer: challenged}, func(act *pb.Act, _ []string) pb.ActionKind { return &pb.Action_Claim{Claim: act} })
}

func showCommand(env *command.Env) *cobra.Command {
	var p matches.Picker
	cmd := &cobra.Command{
		Use:     "show GAME OPPONENT",
		Short:   "Draw the board of your running game, or else of your latest",
		Example: "  arcade show tictactoe bob\n  arcade show --match 12 --json",
		RunE: env.Online(func(node *client.Client, args []string) error {
			m, err := matches.Pick(env, node, p, args)
			if pb.CodeOf(err) == pb.Code_NO_GAME && p.ID != 0 && !env.Flags.JSON {
				if challenge, gone := node.Challenge(env.Ctx, p.ID); gone == nil {
					return showChallenge(env, challenge)
				}
			}
			if err != nil {
				return err
			}
			return matches.Print(env, m, m)
		}),
	}
	p.AddFlags(cmd)
	matches.AllowMatchAlone(cmd, &p)
	return proof.Provable(env, cmd, func(env *command.Env, prover *proof.Prover, node *client.Client, args []string) error {
		return proveShow(env, prover, node, p, args)
	})
}
