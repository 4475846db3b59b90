// Package matches finds the match that a command line means, and prints it.
package matches

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	"github.com/arcade/arcade/cmd/internal/command/internal/signing"
	"github.com/arcade/arcade/cmd/internal/draw"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// AllowMatchAlone lets --match stand in for a command's GAME and OPPONENT.
func AllowMatchAlone(cmd *cobra.Command, p *Picker) {
	names := arg.Names(cmd)
	cmd.Args = func(_ *cobra.Command, args []string) error {
		if p.ID != 0 && len(args) < len(names) {
			return arg.CheckCount(names[2:], args[:min(len(args), len(names)-2)])
		}
		return arg.CheckCount(names, args)
	}
}

// Picker holds what tells one of a pair's matches from another.
type Picker struct {
	Host string
	ID   uint64
	// Prefer, if set, tells the matches that the command makes sense for.
	Prefer func(me string, m row.Match) bool
}

// AddFlags gives a command --host and --match.
func (p *Picker) AddFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&p.Host, "host", "", "the game that `NAME` hosts, where two fit")
	cmd.Flags().Uint64Var(&p.ID, "match", 0, "the match with this `ID`")
}

// Pick returns the running match between the command's account and the opponent in
// args, else their latest.
func Pick(env *command.Env, node *client.Client, p Picker, args []string) (row.Match, error) {
	if p.ID != 0 {
		return ByID(env, node, p.ID, args)
	}
	found, me, err := OfPair(env, node, p.Host, args)
	if err != nil {
		return row.Match{}, err
	}
	if p.Prefer != nil {
		found = narrow(found, func(m row.Match) bool { return p.Prefer(me, m) })
	}
	found = narrow(found, func(m row.Match) bool { return !m.Ended })
	if p.Host != "" {
		// A challenged match has an ID to be named by, and a plain game has only this.
		found = narrow(found, func(m row.Match) bool { return m.ID == 0 })
	}
	if len(found) > 1 && !found[0].Ended {
		return row.Match{}, ambiguous(found)
	}
	return slices.MaxFunc(found, func(a, b row.Match) int { return cmp.Compare(a.Revision, b.Revision) }), nil
}

// OfPair returns at least one match between the command's account and the opponent
// in args, of those that host hosts if that is set, and the account.
func OfPair(env *command.Env, node *client.Client, host string, args []string) ([]row.Match, string, error) {
	if len(args) < 2 {
		return nil, "", arg.Usage("name the GAME and the OPPONENT, or give --match")
	}
	g, err := arg.BoardGame(env.Games, args[0])
	if err != nil {
		return nil, "", err
	}
	me, err := signing.Me(env)
	if err != nil {
		return nil, "", err
	}
	opponent := arg.Word(args[1])
	if opponent == me {
		return nil, "", pb.Code_NO_GAME.Errorf("game doesn't exist: you act as %s, so name the other player after the game, or change --as", me)
	}
	found, err := node.Between(env.Ctx, g.Name, me, opponent)
	if err != nil {
		return nil, "", err
	}
	found = slices.DeleteFunc(found, func(m row.Match) bool { return host != "" && m.Host != arg.Word(host) })
	if len(found) == 0 {
		return nil, "", pb.Code_NO_GAME.Errorf(`game doesn't exist between %s and %s: start one with "arcade create %s %s"`, me, opponent, g.Name, opponent)
	}
	return found, me, nil
}

// ByID returns a match, and checks it against the game and opponent in args, if any.
func ByID(env *command.Env, node *client.Client, id uint64, args []string) (row.Match, error) {
	m, err := node.Match(env.Ctx, id)
	if err != nil || len(args) == 0 {
		return m, err
	}
	g, err := arg.BoardGame(env.Games, args[0])
	if opponent := arg.Optional(args, 1); err == nil && (g.Name != m.GameName || opponent != "" && opponent != m.Host && opponent != m.Challenger) {
		err = fmt.Errorf("match %d is %s between %s and %s", id, m.GameName, m.Host, m.Challenger)
	}
	return m, err
}

// narrow keeps the matches that fit, unless none does.
func narrow(matches []row.Match, fits func(row.Match) bool) []row.Match {
	if !slices.ContainsFunc(matches, fits) {
		return matches
	}
	return slices.DeleteFunc(matches, func(m row.Match) bool { return !fits(m) })
}

func ambiguous(matches []row.Match) error {
	var lines []string
	for _, m := range matches {
		flag := fmt.Sprintf("--match %d", m.ID)
		if m.ID == 0 {
			flag = "--host " + m.Host
		}
		lines = append(lines, fmt.Sprintf("  %s\t%s, %d moves, %s", flag, m.Mode, len(m.Moves), draw.Status(m)))
	}
	return AddOneOf("games fit", lines)
}

// AddOneOf asks for one of the flags that start the lines.
func AddOneOf(whatFits string, lines []string) error {
	return fmt.Errorf("%d %s. Add one of:\n%s", len(lines), whatFits, strings.TrimRight(draw.Table(lines...), "\n"))
}
