package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/keyring"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

func (c *call) createCommand() *cobra.Command {
	var mode string
	command := &cobra.Command{
		Use:     "create GAME OPPONENT",
		Short:   "Open a plain game: no clock, no rating, and either player may undo or restart",
		Example: "  arcade create tictactoe bob\n  arcade create gomoku bob --mode renju",
		RunE: c.online(func(node *client.Client, args []string) error {
			g, err := c.boardGame(args[0])
			if err != nil {
				return err
			}
			me, err := c.me()
			if err != nil {
				return err
			}
			create := &pb.Create{Game: g.Name, Host: me, Challenger: word(args[1]), Mode: word(mode)}
			receipt, err := c.send(keyring.Play, &pb.Action_Create{Create: create})
			if err != nil {
				return err
			}
			return c.printOutcome(node, row.Match{GameName: g.Name, Game: row.Game{Host: me, Challenger: create.Challenger}}, receipt)
		}),
	}
	command.Flags().StringVar(&mode, "mode", "", `the mode, as "arcade games" lists them`)
	return command
}

// actOn makes command send one action on the match that its arguments mean.
func (c *call) actOn(command *cobra.Command, p picker, action func(act *pb.Act, args []string) pb.ActionKind) *cobra.Command {
	p.addFlags(command)
	named := func(args []string) []string {
		if command.Name() == "move" {
			return args[:len(args)-1]
		}
		return args
	}
	allowMatchAlone(command, &p)
	command.RunE = c.online(func(node *client.Client, args []string) error {
		// The key comes first, so that the board is not read before a prompt.
		signer, err := c.mySigner(keyring.Play)
		if err != nil {
			return err
		}
		m, err := c.pick(node, p, named(args))
		if pb.CodeOf(err) == pb.Code_UNKNOWN_ACCOUNT && len(args) == 3 {
			if _, unknown := node.Account(c.ctx, word(args[2])); unknown == nil {
				return usage("the opponent comes before the cell: put %q before %q", args[2], args[1])
			}
		}
		if err != nil {
			return err
		}
		receipt, err := signer.Send(c.ctx, action(m.Act(signer.Account()), args))
		if err != nil {
			return err
		}
		return c.printOutcome(node, m, receipt)
	})
	return command
}

// allowMatchAlone lets --match stand in for a command's GAME and OPPONENT.
func allowMatchAlone(command *cobra.Command, p *picker) {
	names := strings.Fields(command.Use)[1:]
	command.Args = func(_ *cobra.Command, args []string) error {
		if p.id != 0 && len(args) < len(names) {
			return checkCount(names[2:], args[:min(len(args), len(names)-2)])
		}
		return checkCount(names, args)
	}
}

func changeable(_ string, m row.Match) bool { return m.ID == 0 || !m.Ended }

func challenged(_ string, m row.Match) bool { return m.ID != 0 }

func (c *call) moveCommand() *cobra.Command {
	return c.actOn(&cobra.Command{
		Use:     "move GAME OPPONENT CELL",
		Short:   "Make a move, and draw the board",
		Long:    "Make a move, and draw the board. A cell is a column letter and a row number: a1 is the top left.",
		Example: "  arcade move tictactoe bob b2\n  arcade move h8 --match 12",
	}, picker{}, func(act *pb.Act, args []string) pb.ActionKind {
		act.Move = word(args[len(args)-1])
		return &pb.Action_Move{Move: act}
	})
}

func (c *call) undoCommand() *cobra.Command {
	return c.actOn(&cobra.Command{
		Use:     "undo GAME OPPONENT",
		Short:   "Take back the last move; in a match, ask for or grant a takeback",
		Example: "  arcade undo gomoku bob",
	}, picker{prefer: changeable}, func(act *pb.Act, _ []string) pb.ActionKind { return &pb.Action_Undo{Undo: act} })
}

func (c *call) restartCommand() *cobra.Command {
	return c.actOn(&cobra.Command{
		Use:     "restart GAME OPPONENT",
		Short:   "Empty the board; in a match, offer or agree to start again",
		Example: "  arcade restart tictactoe bob",
	}, picker{prefer: changeable}, func(act *pb.Act, _ []string) pb.ActionKind { return &pb.Action_Restart{Restart: act} })
}

func (c *call) closeCommand() *cobra.Command {
	closable := func(me string, m row.Match) bool { return m.ID == 0 && m.Host == me || m.ID != 0 && !m.Ended }
	return c.actOn(&cobra.Command{
		Use:     "close GAME OPPONENT",
		Short:   "Delete a plain game that you host; in a match, resign",
		Example: "  arcade close tictactoe bob",
	}, picker{prefer: closable}, func(act *pb.Act, _ []string) pb.ActionKind { return &pb.Action_Close{Close: act} })
}

func (c *call) resignCommand() *cobra.Command {
	return c.actOn(&cobra.Command{
		Use:     "resign GAME OPPONENT",
		Short:   "Give up a match",
		Example: "  arcade resign gomoku bob",
	}, picker{prefer: challenged}, func(act *pb.Act, _ []string) pb.ActionKind {
		// Whoever resigns means it whatever the opponent has played meanwhile.
		act.Revision = 0
		return &pb.Action_Resign{Resign: act}
	})
}

func (c *call) drawCommand() *cobra.Command {
	return c.actOn(&cobra.Command{
		Use:     "draw GAME OPPONENT",
		Short:   "Offer a draw in a match, or agree to one",
		Example: "  arcade draw gomoku bob",
	}, picker{prefer: challenged}, func(act *pb.Act, _ []string) pb.ActionKind { return &pb.Action_Draw{Draw: act} })
}

func (c *call) showCommand() *cobra.Command {
	var p picker
	command := &cobra.Command{
		Use:     "show GAME OPPONENT",
		Short:   "Draw the board of your running game, or else of your latest",
		Example: "  arcade show tictactoe bob\n  arcade show --match 12 --json",
		RunE: c.online(func(node *client.Client, args []string) error {
			m, err := c.pick(node, p, args)
			if err != nil {
				return err
			}
			return c.printMatch(m, m)
		}),
	}
	p.addFlags(command)
	allowMatchAlone(command, &p)
	return c.provable(command, func(node *client.Client, args []string) error { return c.proveShow(node, p, args) })
}
