package play

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	"github.com/arcade/arcade/cmd/internal/command/internal/signing"
	"github.com/arcade/arcade/cmd/internal/draw"
)

func topCommand(env *command.Env) *cobra.Command {
	var query client.RankQuery
	var by string
	cmd := &cobra.Command{
		Use:   "top GAME",
		Short: "Show a leaderboard, and your place on it",
		Example: `  arcade top snake --mode fast
  arcade top gomoku --bots
  arcade top gomoku --by score       best runs against the computer`,
		RunE: env.Online(func(node *client.Client, args []string) error {
			g, err := env.Games.Find(args[0])
			if err != nil {
				return err
			}
			if query.Limit < 1 || query.Offset < 0 {
				return arg.Usage("--limit is at least 1, and --offset at least 0")
			}
			query.Game = g.Name
			if me, err := signing.Me(env); err == nil && query.Player == "" {
				if _, err := node.Account(env.Ctx, me); err == nil {
					query.Player = me
				}
			}
			_, notBoard := g.Board(arg.Word(query.Mode))
			_, notRun := g.Run(arg.Word(query.Mode))
			switch by = arg.Word(by); {
			case by == "score" || by == "" && (len(g.Boards) == 0 || notBoard != nil && notRun == nil):
				scores, err := node.Scores(env.Ctx, query)
				if err != nil {
					return err
				}
				return env.Print(scores, "%s", rankingTable(scores, query.Offset, "RANK\tPLAYER\tSCORE\tRUN\tATTEMPTS\tWHEN", scoreLine))
			case by == "rating" || by == "":
				ratings, err := node.Ratings(env.Ctx, query)
				if err != nil {
					return err
				}
				text := rankingTable(ratings, query.Offset, "RANK\tPLAYER\tRATING\tWINS\tDRAWS\tLOSSES\t", ratingLine)
				if ratings.Total == 0 && len(g.Runs) > 0 {
					text += " Ratings come from rated matches; for runs against the computer, add --by score."
				}
				return env.Print(ratings, "%s", text)
			}
			return arg.Usage("--by is rating or score, not %q", by)
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&query.Mode, "mode", "", `the mode, as "arcade games" lists them`)
	flags.StringVar(&by, "by", "", "rating (the default for board games) or score")
	flags.BoolVar(&query.Bots, "bots", false, "rank bots alone")
	flags.BoolVar(&query.People, "people", false, "rank people alone")
	flags.StringVar(&query.Player, "player", "", "also show the place of this `NAME` (default you)")
	flags.IntVar(&query.Limit, "limit", 20, "the most rows")
	flags.IntVar(&query.Offset, "offset", 0, "the rows to skip")
	cmd.MarkFlagsMutuallyExclusive("bots", "people")
	return cmd
}

func scoreLine(s row.Score) string {
	return fmt.Sprintf("%d\t%s\t%d\t%d\t%d\t%s", s.Rank, s.Player, s.Score, s.ID, s.Attempts, s.AchievedAt.Local().Format(draw.TimeLayout))
}

func ratingLine(r row.Rating) string {
	player, note := r.Player, ""
	if r.Bot {
		player += " (bot)"
	}
	if r.Provisional {
		note = "provisional"
	}
	return fmt.Sprintf("%d\t%s\t%.0f ±%.0f\t%d\t%d\t%d\t%s", r.Rank, player, r.Rating, r.Deviation, r.Wins, r.Draws, r.Losses, note)
}

func rankingTable[T any](ranking row.Ranking[T], offset int, header string, line func(T) string) string {
	title := ranking.Game + " " + ranking.Mode
	if ranking.Total == 0 {
		return title + ": nobody is ranked yet."
	}
	lines := []string{header}
	for _, r := range ranking.Rows {
		lines = append(lines, line(r))
	}
	if ranking.Own != nil && !slices.Contains(lines, line(*ranking.Own)) {
		lines = append(lines, line(*ranking.Own))
	}
	more := ""
	if shown := offset + len(ranking.Rows); shown < ranking.Total {
		more = draw.NextPage("offset", fmt.Sprint(shown))
	}
	return fmt.Sprintf("%s: %d ranked\n%s%s", title, ranking.Total, draw.Table(lines...), more)
}
