package play

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	"github.com/arcade/arcade/cmd/internal/command/internal/matches"
	"github.com/arcade/arcade/cmd/internal/command/internal/signing"
	"github.com/arcade/arcade/cmd/internal/draw"
	"github.com/arcade/arcade/cmd/internal/play"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
)

func watchCommand(env *command.Env) *cobra.Command {
	var p matches.Picker
	cmd := &cobra.Command{
		Use:   "watch [GAME] [PLAYER] [PLAYER]",
		Short: "Follow a match or an attempt as it is played, until it ends",
		Long: "Follow a match or an attempt as it is played, until it ends. Name it by its ID, or a match by the game\n" +
			"and your opponent or both players. Without a terminal, or with --json, print a line for each change.",
		Example: "  arcade watch 12\n  arcade watch gomoku bob\n  arcade watch gomoku alice bob --json",
		RunE: env.Online(func(node *client.Client, args []string) error {
			ref, err := findMatch(env, node, p, args)
			if pb.CodeOf(err) == pb.Code_NO_GAME && ref.ID != 0 {
				if _, noAttempt := node.Attempt(env.Ctx, ref.ID, game.MaxLegs); noAttempt == nil {
					return watchAttempt(env, node, ref.ID)
				}
				if _, noTournament := node.Tournament(env.Ctx, ref.ID); noTournament == nil {
					return pb.Code_NO_GAME.Errorf(`%d is a tournament: follow it with "arcade tournament show %[1]d --watch"`, ref.ID)
				}
			}
			if err != nil {
				return err
			}
			s := newSession(env)
			if s.Player.Node = node; s.Lines || env.Flags.JSON {
				return narrate(env, node, ref)
			}
			summary, err := s.Watch(env.Ctx, ref)
			for _, note := range summary.Notes {
				env.Warn("%s", note)
			}
			if err != nil || len(summary.Matches) == 0 {
				return err
			}
			return matches.Print(env, summary.Matches[0], nil)
		}),
	}
	p.AddFlags(cmd)
	return cmd
}

func findMatch(env *command.Env, node *client.Client, p matches.Picker, args []string) (ref play.MatchRef, err error) {
	if len(args) == 1 && p.ID == 0 {
		if p.ID, err = arg.ID(args[0]); err != nil {
			return ref, arg.Usage("name a match by its ID, by GAME OPPONENT or by GAME PLAYER PLAYER")
		}
	}
	if p.ID != 0 {
		ref.ID = p.ID
		state, err := ref.Read(env.Ctx, node)
		if err == nil && state == (play.State{}) {
			err = pb.Code_NO_GAME.Errorf(`game doesn't exist: there is no match or challenge %d. A run is shown by "arcade replay"`, p.ID)
		}
		return ref, err
	}
	if len(args) == 0 {
		return ref, arg.Usage("name a match by its ID, by GAME OPPONENT or by GAME PLAYER PLAYER")
	}
	g, err := arg.BoardGame(env.Games, args[0])
	if err != nil {
		return ref, err
	}
	player, err := signing.NameOrMe(env, args[2:])
	if err != nil {
		return ref, err
	}
	games, err := node.Between(env.Ctx, g.Name, player, arg.Word(args[1]))
	if err != nil {
		return ref, err
	}
	if games = slices.DeleteFunc(games, func(m row.Match) bool { return p.Host != "" && m.Host != arg.Word(p.Host) }); len(games) == 0 {
		return ref, pb.Code_NO_GAME.Errorf("game doesn't exist between %s and %s in %s", arg.Word(args[1]), player, g.Name)
	}
	return play.RefOf(play.Likeliest(games)), nil
}

// narrate prints a line for how a match stands, and then one for each change.
func narrate(env *command.Env, node *client.Client, ref play.MatchRef) error {
	var before *row.Match
	lost := false
	read := func(row.Update) (play.State, error) { return ref.Read(env.Ctx, node) }
	for state, trouble := range play.Follow(env.Ctx, node, ref.Topic(), read) {
		if trouble != nil && !lost {
			env.Warn("Trying again: %s", trouble)
		}
		if lost = trouble != nil; lost || state.Challenge != nil {
			continue
		}
		if state.Match == nil {
			text := "the game was closed"
			if ref.ID != 0 {
				text = fmt.Sprintf("challenge %d no longer stands", ref.ID)
			}
			return env.Print(map[string]any{"change": text, "id": ref.ID, "ended": true}, "%s", text)
		}
		if err := printChanges(env, before, *state.Match); err != nil || state.Over() {
			return err
		}
		before = state.Match
	}
	return nil
}

func printChanges(env *command.Env, before *row.Match, m row.Match) (err error) {
	changes := []play.Change{{Match: m, Text: fmt.Sprintf("%s %s, %s against %s, %s: %s",
		m.GameName, m.Mode, m.Host, m.Challenger, draw.Count(len(m.Moves), "move"), draw.Status(m))}}
	if m.Clocks != nil && m.Clocks.Held {
		changes[0].Text += ", and the clock is held"
	}
	if before != nil {
		if changes, err = play.Changes(*before, m, env.Games); err != nil {
			return err
		}
	}
	for _, change := range changes {
		if err := env.Print(change, "%s", change.Text); err != nil {
			return err
		}
	}
	return nil
}
