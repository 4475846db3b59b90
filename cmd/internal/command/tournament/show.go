package tournament

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	"github.com/arcade/arcade/cmd/internal/command/internal/proof"
	"github.com/arcade/arcade/cmd/internal/draw"
	"github.com/arcade/arcade/cmd/internal/play"
	"github.com/arcade/arcade/cmd/internal/term"
	"github.com/arcade/arcade/cmd/internal/transact"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

func showCommand(env *command.Env) *cobra.Command {
	var watch, crosstable, results bool
	cmd := &cobra.Command{
		Use:     "show ID",
		Aliases: []string{"standings"},
		Short:   "Show a tournament's terms, standings, crosstable and games in play",
		Example: "  arcade tournament show 7\n  arcade tournament show 7 --watch\n  arcade tournament show 7 --results",
		RunE: env.Online(func(node *client.Client, args []string) error {
			id, err := arg.ID(args[0])
			if err != nil {
				return err
			}
			state, err := play.ReadTournament(env.Ctx, node, id)
			switch {
			case err != nil:
				return err
			case watch:
				return watchTournament(env, node, state)
			case results:
				return printResults(env, node, state.Tournament, 0)
			case crosstable && draw.Crosstable(state.Tournament, env.Width()) != "":
				return env.Print(state, "%s", draw.Crosstable(state.Tournament, env.Width()))
			}
			return printState(env, state)
		}),
	}
	cmd.Flags().BoolVar(&watch, "watch", false, "follow it until it ends; without a terminal, print each result as it comes")
	cmd.Flags().BoolVar(&crosstable, "crosstable", false, "print the crosstable alone, however large")
	cmd.Flags().BoolVar(&results, "results", false, "print every result, in the order in which they came")
	proof.Provable(env, cmd, proveShow)
	cmd.MarkFlagsMutuallyExclusive("watch", "crosstable", "results", "verify")
	return cmd
}

// printTournament prints what "show" does of a tournament with nothing in play.
func printTournament(env *command.Env, t row.Tournament) error {
	return printState(env, play.TournamentState{Tournament: t, Matches: []row.Match{}})
}

func printState(env *command.Env, state play.TournamentState) error {
	t, width := state.Tournament, env.Width()
	advice := sayIf(t.EntryOpen && t.Entrants < t.Capacity, "To join and play: %s\n", playLine(t)) +
		sayIf(len(state.Matches) > 0, "To watch a game: arcade watch MATCH\n") +
		sayIf(t.Decided > 0 && !draw.CrosstableFits(t, width), "For the crosstable: arcade tournament show %d --crosstable\n", t.ID)
	return env.Print(state, "%s", draw.Paragraphs(draw.Tournament(t, width), draw.RunningMatches(state.Matches, width), advice))
}

func printResults(env *command.Env, node *client.Client, t row.Tournament, after int) error {
	if t.Results == 0 {
		env.Warn("Tournament %d has no result yet.", t.ID)
	}
	for result, err := range play.Results(env.Ctx, node, t, after) {
		if err == nil {
			err = env.Print(result, "%s", draw.Result(result))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func watchTournament(env *command.Env, node *client.Client, state play.TournamentState) error {
	if state.Final {
		return printState(env, state)
	}
	if env.Flags.JSON || !env.HasScreen(env.Stdout) {
		return narrate(env, node, state)
	}
	s := term.Session{Games: env.Games, In: env.Stdin, Out: env.Stdout}
	s.Player.Node = node
	summary, err := s.WatchTournament(env.Ctx, state.ID)
	if err != nil || summary.Tournament == nil {
		return err
	}
	return printState(env, *summary.Tournament)
}

// narrate prints how a tournament stands, a line for each thing that happens, and how it has ended.
// With --json every line is the whole tournament.
func narrate(env *command.Env, node *client.Client, state play.TournamentState) error {
	if err := printState(env, state); err != nil {
		return err
	}
	told, lost := state.Tournament, false
	for now, trouble := range play.FollowTournament(env.Ctx, node, state.ID) {
		var lines []string
		if trouble == nil {
			lines, trouble = news(env, node, told, now.Tournament)
		}
		if trouble != nil && !lost && env.Ctx.Err() == nil {
			env.Warn("Trying again: %s", trouble)
		}
		if lost = trouble != nil; lost {
			continue
		}
		if now.Final {
			if !env.Flags.JSON {
				return env.Say("%s", draw.Paragraphs(strings.Join(lines, "\n"), draw.Tournament(now.Tournament, env.Width())))
			}
			return env.PrintJSON(now)
		}
		if told = now.Tournament; len(lines) > 0 {
			if err := env.Print(now, "%s", strings.Join(lines, "\n")); err != nil {
				return err
			}
		}
	}
	return nil
}

// news tells what has happened between two readings of a tournament.
func news(env *command.Env, node *client.Client, before, now row.Tournament) (lines []string, err error) {
	for _, place := range before.Standings {
		if _, stays := play.PlaceOf(now, place.Player); !stays {
			lines = append(lines, place.Player+" leaves")
		}
	}
	for _, place := range now.Standings {
		old, known := play.PlaceOf(before, place.Player)
		if !known {
			lines = append(lines, place.Player+" joins")
		}
		if place.Withdrawn != old.Withdrawn && place.Withdrawn != "removed" {
			lines = append(lines, fmt.Sprintf("%s is out: %s", place.Player, place.Withdrawn))
		}
	}
	for _, i := range now.Interventions[min(len(before.Interventions), len(now.Interventions)):] {
		lines = append(lines, draw.Intervention(now, i))
	}
	for result, err := range play.Results(env.Ctx, node, now, before.Results) {
		if err != nil {
			return nil, err
		}
		lines = append(lines, draw.Result(result))
	}
	if (now.Status != before.Status || now.Round != before.Round) && !now.Final {
		lines = append(lines, draw.TournamentStatus(now))
	}
	return lines, nil
}

func listCommand(env *command.Env) *cobra.Command {
	var query client.TournamentQuery
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List tournaments, the newest first",
		Example: "  arcade tournament list --live\n  arcade tournament list --player bob",
		RunE: env.Online(func(node *client.Client, _ []string) error {
			query.Player, query.Organiser = arg.Word(query.Player), arg.Word(query.Organiser)
			page, err := node.Tournaments(env.Ctx, query)
			if pb.CodeOf(err) == pb.Code_NOT_FOUND {
				return transact.ExplainProtocol(env.Ctx, node, err, play.TournamentProtocol)
			}
			if err != nil {
				return err
			}
			table := draw.Tournaments(page.Rows, env.Width())
			if len(page.Rows) == 0 {
				table = "There is none. \"arcade tournament create\" makes one.\n"
			}
			return env.Print(page, "%s%s", table, draw.NextPage("before", page.NextKey))
		}),
	}
	flags := cmd.Flags()
	flags.BoolVar(&query.Live, "live", false, "only those that are not over")
	flags.StringVar(&query.Player, "player", "", "only those that `NAME` has entered")
	flags.StringVar(&query.Organiser, "organiser", "", "only those that `NAME` has created")
	flags.IntVar(&query.Limit, "limit", 20, "the most rows")
	flags.StringVar(&query.Before, "before", "", "the `KEY` that the page before ended with")
	cmd.MarkFlagsMutuallyExclusive("player", "organiser")
	return cmd
}
