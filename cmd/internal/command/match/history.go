package match

import (
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	"github.com/arcade/arcade/cmd/internal/command/internal/signing"
	"github.com/arcade/arcade/cmd/internal/draw"
	"github.com/arcade/arcade/cmd/internal/record"
)

const largestPage = 1000

// recordFilters are the flags that narrow a list of matches.
var recordFilters = []string{"tournament", "game", "mode", "vs", "since", "until"}

func historyCommand(env *command.Env) *cobra.Command {
	var query client.RecordQuery
	var runs, all bool
	var since, until string
	cmd := &cobra.Command{
		Use:   "history [PLAYER]",
		Short: "List a player's finished matches, or their runs",
		Example: `  arcade history alice
  arcade history --runs
  arcade history --tournament 7
  arcade history --all --game gomoku --mode renju --since 7d`,
	}
	cmd.RunE = env.Online(func(node *client.Client, args []string) (err error) {
		if !all && (len(args) > 0 || query.Tournament == 0 || query.Opponent != "") {
			if query.Player, err = signing.NameOrMe(env, args); err != nil {
				return err
			}
		}
		if runs {
			kept, err := node.Runs(env.Ctx, query.Player, query.Paging)
			if err != nil {
				return err
			}
			return env.Print(kept, "%s%s", runsTable(kept.Rows), draw.NextPage("before", kept.NextKey))
		}
		query.Game, query.Mode, query.Opponent = arg.Word(query.Game), arg.Word(query.Mode), arg.Word(query.Opponent)
		if err := readPeriod(&query, since, until); err != nil {
			return err
		}
		records, err := findRecords(env, node, query)
		if err != nil {
			return err
		}
		if len(records.Rows) == 0 && slices.ContainsFunc(recordFilters, cmd.Flags().Changed) {
			return env.Print(records, "No finished match fits.")
		}
		return env.Print(records, "%s%s", recordsTable(records.Rows), draw.NextPage("before", records.NextKey))
	})
	flags := cmd.Flags()
	flags.BoolVar(&runs, "runs", false, "list one-player runs and imported records")
	flags.BoolVar(&all, "all", false, "list everybody's matches")
	flags.Uint64Var(&query.Tournament, "tournament", 0, "only the matches of the tournament with this `ID`; without a PLAYER, everybody's")
	flags.StringVar(&query.Game, "game", "", "only those of this `GAME`")
	flags.StringVar(&query.Mode, "mode", "", "only those of this `MODE`")
	flags.StringVar(&query.Opponent, "vs", "", "only those against `NAME`")
	flags.StringVar(&since, "since", "", "only those that ended from `WHEN` on: 7d ago, monday or 2031-12-31")
	flags.StringVar(&until, "until", "", "only those that ended before `WHEN`, or on that day")
	flags.IntVar(&query.Limit, "limit", 20, "the most rows")
	flags.StringVar(&query.Before, "before", "", "the `KEY` that the page before ended with")
	cmd.MarkFlagsMutuallyExclusive("vs", "all")
	for _, name := range append([]string{"all"}, recordFilters...) {
		cmd.MarkFlagsMutuallyExclusive("runs", name)
	}
	return cmd
}

func readPeriod(query *client.RecordQuery, since, until string) error {
	if since != "" {
		moment, err := arg.When("--since", since, time.Now(), arg.Past)
		if query.Since = moment.Time; err != nil {
			return err
		}
	}
	if until != "" {
		moment, err := arg.When("--until", until, time.Now(), arg.Past)
		if query.Until = moment.End(); err != nil {
			return err
		}
	}
	return nil
}

// findRecords fills a page, since a node looks through only so many records for one request.
func findRecords(env *command.Env, node *client.Client, query client.RecordQuery) (row.Page[row.Match], error) {
	found, err := node.Records(env.Ctx, query)
	for wanted := min(query.Limit, largestPage); err == nil && found.More && len(found.Rows) < wanted; {
		query.Before, query.Limit = found.NextKey, largestPage
		earlier := found.Rows
		found, err = node.Records(env.Ctx, query)
		if found.Rows = append(earlier, found.Rows...); len(found.Rows) > wanted {
			found = row.Page[row.Match]{Rows: found.Rows[:wanted], More: true, NextKey: fmt.Sprint(found.Rows[wanted-1].Revision)}
		}
	}
	return found, err
}

func recordsTable(records []row.Match) string {
	if len(records) == 0 {
		return "No match has finished yet.\n"
	}
	lines := []string{"MATCH\tENDED\tGAME\tFIRST\tSECOND\tRATED\tRESULT"}
	for _, m := range records {
		result := draw.Status(m)
		if m.Tournament != 0 {
			result += " (" + draw.Occasion(m) + ")"
		}
		lines = append(lines, fmt.Sprintf("%d\t%s\t%s %s\t%s\t%s\t%s\t%s",
			m.ID, m.EndedAt.Local().Format(draw.TimeLayout), m.GameName, m.Mode, m.Host, m.Challenger, draw.YesNo(m.Ratings != nil), result))
	}
	return draw.Table(lines...)
}

func runsTable(runs []row.Run) string {
	if len(runs) == 0 {
		return "No run is kept yet.\n"
	}
	lines := []string{"RUN\tSUBMITTED\tGAME\tSCORE\tSTANDING"}
	for _, r := range runs {
		standing := r.Standing
		if players := record.Players(r.First, r.Second); players != "" {
			standing += ": " + players
		}
		lines = append(lines, fmt.Sprintf("%d\t%s\t%s %s\t%d\t%s", r.ID, r.SubmittedAt.Local().Format(draw.TimeLayout), r.Game, r.Mode, r.Score, standing))
	}
	return draw.Table(lines...)
}
