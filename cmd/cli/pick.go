package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/draw"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
)

// picker finds the match that a command means.
type picker struct {
	host string
	id   uint64
	// prefer, if set, tells the matches that the command makes sense for.
	prefer func(me string, m row.Match) bool
}

func (p *picker) addFlags(command *cobra.Command) {
	command.Flags().StringVar(&p.host, "host", "", "the game that `NAME` hosts, where two fit")
	command.Flags().Uint64Var(&p.id, "match", 0, "the match with this `ID`")
}

// boardGame finds a game that two can play.
func (c *call) boardGame(typed string) (game.Game, error) {
	g, err := c.games.Find(typed)
	if err == nil && len(g.Boards) == 0 {
		return g, fmt.Errorf(`%s is for one player: try "arcade play %s"`, g.Name, g.Name)
	}
	return g, err
}

// pick returns the running match between the command's account and the opponent in
// args, else their latest.
func (c *call) pick(node *client.Client, p picker, args []string) (row.Match, error) {
	if p.id != 0 {
		return c.pickByID(node, p.id, args)
	}
	found, me, err := c.pairsMatches(node, p.host, args)
	if err != nil {
		return row.Match{}, err
	}
	if p.prefer != nil {
		found = narrow(found, func(m row.Match) bool { return p.prefer(me, m) })
	}
	found = narrow(found, func(m row.Match) bool { return !m.Ended })
	if p.host != "" {
		// A challenged match has an ID to be named by, and a plain game has only this.
		found = narrow(found, func(m row.Match) bool { return m.ID == 0 })
	}
	if len(found) > 1 && !found[0].Ended {
		return row.Match{}, ambiguous(found)
	}
	return slices.MaxFunc(found, func(a, b row.Match) int { return cmp.Compare(a.Revision, b.Revision) }), nil
}

// pairsMatches returns at least one match between the command's account and the opponent
// in args, of those that host hosts if that is set, and the account.
func (c *call) pairsMatches(node *client.Client, host string, args []string) ([]row.Match, string, error) {
	if len(args) < 2 {
		return nil, "", usage("name the GAME and the OPPONENT, or give --match")
	}
	g, err := c.boardGame(args[0])
	if err != nil {
		return nil, "", err
	}
	me, err := c.me()
	if err != nil {
		return nil, "", err
	}
	opponent := word(args[1])
	if opponent == me {
		return nil, "", pb.Code_NO_GAME.Errorf("game doesn't exist: you act as %s, so name the other player after the game, or change --as", me)
	}
	found, err := node.Between(c.ctx, g.Name, me, opponent)
	if err != nil {
		return nil, "", err
	}
	found = slices.DeleteFunc(found, func(m row.Match) bool { return host != "" && m.Host != word(host) })
	if len(found) == 0 {
		return nil, "", pb.Code_NO_GAME.Errorf(`game doesn't exist between %s and %s: start one with "arcade create %s %s"`, me, opponent, g.Name, opponent)
	}
	return found, me, nil
}

func (c *call) pickByID(node *client.Client, id uint64, args []string) (row.Match, error) {
	m, err := node.Match(c.ctx, id)
	if err != nil || len(args) == 0 {
		return m, err
	}
	g, err := c.boardGame(args[0])
	if opponent := optional(args, 1); err == nil && (g.Name != m.GameName || opponent != "" && opponent != m.Host && opponent != m.Challenger) {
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
	return addOneOf("games fit", lines)
}

// addOneOf asks for one of the flags that start the lines.
func addOneOf(whatFits string, lines []string) error {
	return fmt.Errorf("%d %s. Add one of:\n%s", len(lines), whatFits, strings.TrimRight(table(lines...), "\n"))
}

// reread returns a match as it stands now, or false if it was closed.
func (c *call) reread(node *client.Client, m row.Match) (row.Match, bool, error) {
	if m.ID != 0 {
		now, err := node.Match(c.ctx, m.ID)
		return now, err == nil, err
	}
	found, err := node.Between(c.ctx, m.GameName, m.Host, m.Challenger)
	for _, now := range found {
		if now.ID == 0 && now.Host == m.Host {
			return now, true, nil
		}
	}
	return m, false, err
}

// printMatch draws a match, or prints it as value.
func (c *call) printMatch(m row.Match, value any) error {
	if c.json {
		return c.printJSON(value)
	}
	board, err := m.Replay(c.games)
	if err != nil {
		return err
	}
	return say(c.stdout, "%s", draw.Match(m, board.View()))
}

// printOutcome shows a match after a transaction on it was committed.
func (c *call) printOutcome(node *client.Client, m row.Match, receipt row.Receipt) error {
	now, exists, err := c.reread(node, m)
	if err != nil {
		return c.print(receipt, "Committed in block %d, but the board cannot be read: %s", receipt.Height, err)
	}
	if !exists {
		return c.print(receipt, "Closed the game of %s between %s and %s.", m.GameName, m.Host, m.Challenger)
	}
	return c.printMatch(now, struct {
		row.Match
		Hash   string `json:"hash"`
		Height int64  `json:"height"`
	}{now, receipt.Hash, receipt.Height})
}
