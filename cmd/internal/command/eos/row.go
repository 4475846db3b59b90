package eos

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	"github.com/arcade/arcade/cmd/internal/command/internal/proof"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/machine"
)

func paramsRow(p *pb.Params) map[string]any {
	return map[string]any{"chain_id": p.ChainId, "protocol": p.Protocol, "sign_up": strings.ToLower(p.SignUp.String()), "games": p.Games, "limits": p.Limits}
}

func rowCommand(env *command.Env) *cobra.Command {
	type answer struct {
		Path     string          `json:"path"`
		Row      any             `json:"row"`
		Verified *proof.Verified `json:"verified,omitempty"`
	}
	return proof.Provable(env, &cobra.Command{
		Use:   "row PATH",
		Short: "Print one stored row, or null if there is none",
		Long: `Print one stored row, or null if there is none. PATH is one of:

  params          account/NAME     key/NAME/PUBKEY           best/PLAYER/GAME/MODE
  run/ID          challenge/ID     ticket/PLAYER/GAME/MODE   botbest/PLAYER/GAME/MODE
  proposal/ID     validator/NAME   rating/PLAYER/GAME/MODE   match/GAME/HOST/CHALLENGER/ID
  attempt/ID      tournament/ID

The ID of a plain game is 0.`,
		Example: "  arcade get row rating/alice/gomoku/renju --verify\n  arcade get row match/tictactoe/alice/bob/0",
		RunE: env.Online(func(node *client.Client, args []string) error {
			path, key, err := rowPath(args[0])
			if err != nil {
				return err
			}
			served, err := node.Row(env.Ctx, path)
			var stored any
			if err == nil && len(served.Value) > 0 {
				stored, err = machine.DecodeRow(key, served.Value)
			}
			if err != nil {
				return err
			}
			return env.PrintJSON(answer{path, readableRow(stored), nil})
		}),
	}, func(env *command.Env, prover *proof.Prover, node *client.Client, args []string) error {
		path, _, err := rowPath(args[0])
		if err != nil {
			return err
		}
		rows, asOf, err := prover.Prove(node, path)
		if err != nil {
			return err
		}
		return env.PrintJSON(answer{path, readableRow(rows[0]), &asOf})
	})
}

func rowPath(typed string) (path, key string, err error) {
	path = strings.Trim(arg.Word(typed), "/")
	if key, err = machine.RowKey(path); err != nil {
		return "", "", arg.Usage("%s", err)
	}
	return path, key, nil
}

// readableRow leaves out the fields that a node computes from other rows: an empty
// field of the same name hides each.
func readableRow(stored any) any {
	switch s := stored.(type) {
	case *pb.Params:
		return paramsRow(s)
	case *pb.Account:
		return row.AccountOf(s)
	case *pb.Key:
		return row.AccountOf(new(pb.Account), s).Keys[0]
	case *pb.Match:
		return row.MatchOf(s)
	case *pb.Challenge:
		return row.ChallengeOf(s)
	case *pb.Ticket:
		return row.TicketOf(s)
	case *pb.Run:
		return row.RunOf(s)
	case *pb.Validator:
		return row.ValidatorOf(s)
	case *pb.Best:
		return struct {
			row.Score
			Rank     int `json:"rank,omitempty"`
			Attempts int `json:"attempts,omitempty"`
		}{Score: row.ScoreOf(s)}
	case *pb.Rating:
		return struct {
			row.Rating
			Rank int `json:"rank,omitempty"`
		}{Rating: row.RatingOf(s)}
	case *pb.Proposal:
		return struct {
			row.Proposal
			Awaited int `json:"awaited,omitempty"`
		}{Proposal: row.ProposalOf(s)}
	}
	return stored
}
