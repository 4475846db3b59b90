package match

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	"github.com/arcade/arcade/cmd/internal/command/internal/signing"
	"github.com/arcade/arcade/cmd/internal/keyring"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

func challengeCommand(env *command.Env) *cobra.Command {
	var terms arg.TermsFlags
	cmd := &cobra.Command{
		Use:   "challenge GAME [OPPONENT]",
		Short: "Offer a match whose result stands, to one account or to anyone",
		Example: `  arcade challenge gomoku bob --rated --clock 5m+3s
  arcade challenge tictactoe --clock 1d/move --first random`,
	}
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		g, err := arg.BoardGame(env.Games, args[0])
		if err != nil {
			return err
		}
		invite, err := terms.Invite(cmd, g, arg.Optional(args, 1))
		if err != nil {
			return err
		}
		receipt, err := signing.Send(env, keyring.Play, &pb.Action_Challenge{Challenge: invite})
		if err != nil {
			return err
		}
		return env.Print(idReceipt(receipt), "Sent challenge %d to %s, who can take it with:\n  arcade accept --match %[1]d",
			receipt.IDs[0], cmp.Or(invite.To, "anyone"))
	}
	terms.AddTo(cmd)
	return cmd
}

// idReceipt is the JSON of a transaction that made one thing.
func idReceipt(receipt row.Receipt) any {
	return struct {
		row.Receipt
		ID uint64 `json:"id"`
	}{receipt, receipt.IDs[0]}
}
