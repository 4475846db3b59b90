package tournament

import (
	"fmt"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	"github.com/arcade/arcade/cmd/internal/command/internal/proof"
	"github.com/arcade/arcade/cmd/internal/draw"
	"github.com/arcade/arcade/cmd/internal/play"
	"github.com/arcade/arcade/cmd/internal/transact"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// proveShow prints a tournament's final record. Until there is one, its standings are in no single row.
func proveShow(env *command.Env, prover *proof.Prover, node *client.Client, args []string) error {
	id, err := arg.ID(args[0])
	if err != nil {
		return err
	}
	if err := transact.RequireProtocol(env.Ctx, node, play.TournamentProtocol); err != nil {
		return err
	}
	rows, asOf, err := prover.Prove(node, fmt.Sprint("tournament/", id))
	if err != nil {
		return err
	}
	stored, exists := rows[0].(*pb.Tournament)
	if !exists {
		return pb.Code_NO_TOURNAMENT.Errorf("there is no tournament %d: proved %s", id, asOf)
	}
	if !stored.Ended() {
		return pb.Code_WRONG_STAGE.Errorf("tournament %d is not over %s, and only final standings can be proved: leave out --verify", id, asOf)
	}
	t := row.TournamentOf(stored)
	return env.Print(struct {
		row.Tournament
		Verified proof.Verified `json:"verified"`
	}{t, asOf}, "%s", draw.Paragraphs(draw.Tournament(t, env.Width()), fmt.Sprintf("Verified %s.", asOf)))
}
