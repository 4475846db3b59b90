package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/draw"
	"github.com/arcade/arcade/cmd/internal/play"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

func (c *call) watchCommand() *cobra.Command {
	var p picker
	command := &cobra.Command{
		Use:   "watch [GAME] [PLAYER] [PLAYER]",
		Short: "Follow a match as it is played, until it ends",
		Long: "Follow a match as it is played, until it ends. Name it by its ID, by the game and your opponent,\n" +
			"or by the game and both players. Without a terminal, or with --json, print a line for each change.",
		Example: "  arcade watch 12\n  arcade watch gomoku bob\n  arcade watch gomoku alice bob --json",
		RunE: c.online(func(node *client.Client, args []string) error {
			table, err := c.findTable(node, p, args)
			if err != nil {
				return err
			}
			s := c.session()
			if s.Player.Node = node; s.Lines || c.json {
				return c.narrate(node, table)
			}
			summary, err := s.Watch(c.ctx, table)
			for _, note := range summary.Notes {
				c.warn("%s", note)
			}
			if err != nil || len(summary.Matches) == 0 {
				return err
			}
			return c.printMatch(summary.Matches[0], nil)
		}),
	}
	p.addFlags(command)
	return command
}

func (c *call) findTable(node *client.Client, p picker, args []string) (table play.Table, err error) {
	if len(args) == 1 && p.id == 0 {
		if p.id, err = parseID(args[0]); err != nil {
			return table, usage("name a match by its ID, by GAME OPPONENT or by GAME PLAYER PLAYER")
		}
	}
	if p.id != 0 {
		table.ID = p.id
		state, err := table.Read(c.ctx, node)
		if err == nil && state == (play.State{}) {
			err = pb.Code_NO_GAME.Errorf(`game doesn't exist: there is no match or challenge %d. A run is shown by "arcade replay"`, p.id)
		}
		return table, err
	}
	if len(args) == 0 {
		return table, usage("name a match by its ID, by GAME OPPONENT or by GAME PLAYER PLAYER")
	}
	g, err := c.boardGame(args[0])
	if err != nil {
		return table, err
	}
	player, err := c.nameOrMe(args[2:])
	if err != nil {
		return table, err
	}
	games, err := node.Between(c.ctx, g.Name, player, word(args[1]))
	if err != nil {
		return table, err
	}
	if games = slices.DeleteFunc(games, func(m row.Match) bool { return p.host != "" && m.Host != word(p.host) }); len(games) == 0 {
		return table, pb.Code_NO_GAME.Errorf("game doesn't exist between %s and %s in %s", word(args[1]), player, g.Name)
	}
	return play.TableOf(play.Likeliest(games)), nil
}

// narrate prints a line for how a match stands, and then one for each change.
func (c *call) narrate(node *client.Client, table play.Table) error {
	var before *row.Match
	lost := false
	read := func(row.Update) (play.State, error) { return table.Read(c.ctx, node) }
	for state, trouble := range play.Follow(c.ctx, node, table.Topic(), read) {
		if trouble != nil && !lost {
			c.warn("Trying again: %s", trouble)
		}
		if lost = trouble != nil; lost || state.Challenge != nil {
			continue
		}
		if state.Match == nil {
			text := "the game was closed"
			if table.ID != 0 {
				text = fmt.Sprintf("challenge %d no longer stands", table.ID)
			}
			return c.print(map[string]any{"change": text, "id": table.ID, "ended": true}, "%s", text)
		}
		if err := c.printChanges(before, *state.Match); err != nil || state.Over() {
			return err
		}
		before = state.Match
	}
	return nil
}

func (c *call) printChanges(before *row.Match, m row.Match) (err error) {
	changes := []play.Change{{Match: m, Text: fmt.Sprintf("%s %s, %s against %s, %s: %s",
		m.GameName, m.Mode, m.Host, m.Challenger, draw.Count(len(m.Moves), "move"), draw.Status(m))}}
	if before != nil {
		if changes, err = play.Changes(*before, m, c.games); err != nil {
			return err
		}
	}
	for _, change := range changes {
		if err := c.print(change, "%s", change.Text); err != nil {
			return err
		}
	}
	return nil
}
