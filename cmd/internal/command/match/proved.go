package match

import (
	"cmp"
	"fmt"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/app/trust"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	"github.com/arcade/arcade/cmd/internal/command/internal/matches"
	"github.com/arcade/arcade/cmd/internal/command/internal/proof"
	"github.com/arcade/arcade/cmd/internal/command/internal/signing"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// proveShow lets the node point at a match, and proves that one.
func proveShow(env *command.Env, prover *proof.Prover, node *client.Client, p matches.Picker, args []string) error {
	if _, err := prover.Root(); err != nil {
		return err
	}
	hint, err := matches.Pick(env, node, p, args)
	if pb.CodeOf(err) != pb.Code_OK && p.ID == 0 {
		return proveNoGame(env, prover, node, p, args)
	}
	if pb.CodeOf(err) != pb.Code_OK {
		return fmt.Errorf("%w: the node says %q, and no proof can show that an ID has no match", trust.ErrUnproved, err.Error())
	}
	if err != nil {
		return err
	}
	if asked, err := isAsked(env, hint, p, args); err != nil || !asked {
		return cmp.Or(err, fmt.Errorf("%w: the node answered with another game than the one that was asked for", trust.ErrUnproved))
	}
	path := proof.MatchPath(hint.GameName, hint.Host, hint.Challenger, hint.ID)
	rows, asOf, err := prover.Prove(node, path)
	if err != nil {
		return err
	}
	stored, exists := rows[0].(*pb.Match)
	if !exists {
		return pb.Code_NO_GAME.Errorf("the node named %s, which does not exist: proved %s", path, asOf)
	}
	m := row.MatchOf(stored)
	err = matches.Print(env, m, struct {
		row.Match
		Verified proof.Verified `json:"verified"`
	}{m, asOf})
	if err != nil || env.Flags.JSON {
		return err
	}
	return env.Say("Verified %s.", asOf)
}

// isAsked tells the match that the command line means from any other real one.
func isAsked(env *command.Env, m row.Match, p matches.Picker, args []string) (bool, error) {
	if p.ID != 0 {
		return m.ID == p.ID, nil
	}
	game, me, opponent, err := pair(env, args)
	players := m.Host == me && m.Challenger == opponent || m.Host == opponent && m.Challenger == me
	return m.GameName == game && players && cmp.Or(arg.Word(p.Host), m.Host) == m.Host, err
}

func pair(env *command.Env, args []string) (game, me, opponent string, err error) {
	g, err := arg.BoardGame(env.Games, args[0])
	if err != nil {
		return "", "", "", err
	}
	me, err = signing.Me(env)
	return g.Name, me, arg.Word(args[1]), err
}

// proveNoGame checks the node's claim that a pair has no game. A proof can show that
// for plain games only, since the IDs of challenged matches are not known.
func proveNoGame(env *command.Env, prover *proof.Prover, node *client.Client, p matches.Picker, args []string) error {
	game, me, opponent, err := pair(env, args)
	if err != nil {
		return err
	}
	rows, asOf, err := prover.Prove(node, proof.MatchPath(game, me, opponent, 0), proof.MatchPath(game, opponent, me, 0))
	if err != nil {
		return err
	}
	for _, m := range proof.RowsOf[*pb.Match](rows) {
		if p.Host == "" || m.Host == arg.Word(p.Host) {
			return fmt.Errorf("%w: the node denies the game that %s hosts, which exists %s", trust.ErrUnproved, m.Host, asOf)
		}
	}
	return pb.Code_NO_GAME.Errorf("game doesn't exist between %s and %s: proved for plain games %s. That they have no challenged match is the node's word", me, opponent, asOf)
}
