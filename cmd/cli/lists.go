package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/draw"
)

const timeLayout = "2006-01-02 15:04"

func (c *call) gamesCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "games [GAME]",
		Short:   "List what can be played, with modes and rules",
		Example: "  arcade games\n  arcade games gomoku",
		RunE: func(_ *cobra.Command, args []string) error {
			games := c.games.Newest()
			if len(args) > 0 {
				g, err := c.games.Find(args[0])
				if err != nil {
					return err
				}
				games = append(games[:0], g)
			}
			for i, g := range games {
				rules := row.RulesOf(g)
				if err := c.print(rules, "%s%s", strings.Repeat("\n", min(i, 1)), describeGame(rules)); err != nil {
					return err
				}
			}
			return nil
		},
	}
}

func describeGame(rules row.Rules) string {
	var modes []string
	for _, mode := range rules.Matches {
		modes = append(modes, fmt.Sprintf("  %s\ttwo players\t%s", mode.Name, mode.Summary))
	}
	for _, mode := range rules.Runs {
		modes = append(modes, fmt.Sprintf("  %s\tone player\t%s", mode.Name, mode.Summary))
	}
	help := "  " + strings.ReplaceAll(ansi.Wordwrap(rules.Help, 76, ""), "\n", "\n  ")
	return fmt.Sprintf("%s: %s, rules version %d\n%s\n%s", rules.Name, rules.Title, rules.Rules, help, table(modes...))
}

func (c *call) inboxCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "inbox [PLAYER]",
		Aliases: []string{"status", "list"},
		Short:   "List your games and challenges, and where it is your turn",
		Example: "  arcade inbox --as bob",
		RunE: c.online(func(node *client.Client, args []string) error {
			me, err := c.nameOrMe(args)
			if err != nil {
				return err
			}
			inbox, err := node.Inbox(c.ctx, me)
			if err != nil {
				return err
			}
			sections := slices.DeleteFunc([]string{
				gamesTable(me, inbox.Matches), challengesTable(append(inbox.Received.Rows, inbox.Sent...)),
			}, func(section string) bool { return section == "" })
			return c.print(inbox, "%s", cmp.Or(strings.Join(sections, "\n"), me+` has no games and no challenges. See "arcade lobby".`))
		}),
	}
}

func gamesTable(me string, matches []row.Match) string {
	if len(matches) == 0 {
		return ""
	}
	var mine, others []string
	for _, m := range matches {
		id, status, clock := "plain", draw.Status(m), ""
		if m.ID != 0 {
			id = strconv.FormatUint(m.ID, 10)
		}
		if m.Clocks != nil && me == m.Host {
			clock = draw.Clock(m.Clocks.HostMS)
		} else if m.Clocks != nil {
			clock = draw.Clock(m.Clocks.ChallengerMS)
		}
		list := &others
		if m.Winner == "none" && m.Turn == me {
			list, status = &mine, "your turn"
		}
		if kind := offerTo(me, m); kind != "" {
			status += ", " + kind + " offered"
		}
		*list = append(*list, fmt.Sprintf("%s\t%s %s\t%s\t%s\t%d\t%s\t%s", id, m.GameName, m.Mode, m.Opponent(me), m.Host, len(m.Moves), status, clock))
	}
	return table(slices.Concat([]string{"MATCH\tGAME\tOPPONENT\tHOST\tMOVES\tSTATUS\tCLOCK"}, mine, others)...)
}

func challengesTable(challenges []row.Challenge) string {
	if len(challenges) == 0 {
		return ""
	}
	lines := []string{"CHALLENGE\tGAME\tFROM\tTO\tFIRST\tTERMS"}
	for _, c := range challenges {
		first := map[string]string{"sender": c.From, "receiver": cmp.Or(c.To, "whoever accepts"), "random": "random"}[c.Starter]
		lines = append(lines, fmt.Sprintf("%d\t%s %s\t%s\t%s\t%s\t%s", c.ID, c.Game, c.Mode, c.From, cmp.Or(c.To, "anyone"), first, draw.Terms(c.Terms)))
	}
	return table(lines...)
}

func nextPage(flag string, key string) string {
	if key == "" {
		return ""
	}
	return fmt.Sprintf("There are more: add --%s %s.", flag, key)
}

func (c *call) lobbyCommand() *cobra.Command {
	var query client.ChallengeQuery
	command := &cobra.Command{
		Use:     "lobby [GAME]",
		Short:   "List the challenges that anyone may accept",
		Example: "  arcade lobby gomoku",
		RunE: c.online(func(node *client.Client, args []string) error {
			page, err := node.Challenges(c.ctx, query)
			if err != nil {
				return err
			}
			if len(args) > 0 {
				g, err := c.boardGame(args[0])
				if err != nil {
					return err
				}
				page.Rows = slices.DeleteFunc(page.Rows, func(c row.Challenge) bool { return c.Game != g.Name })
			}
			return c.print(page, "%s%s", cmp.Or(challengesTable(page.Rows), "Nobody is waiting. Be the first with \"arcade challenge GAME\".\n"), nextPage("start", page.NextKey))
		}),
	}
	command.Flags().StringVar(&query.Start, "start", "", "begin with the challenges of this `NAME`")
	return command
}

func (c *call) historyCommand() *cobra.Command {
	var page client.Paging
	var runs, all bool
	command := &cobra.Command{
		Use:     "history [PLAYER]",
		Short:   "List a player's finished matches, or their runs",
		Example: "  arcade history alice\n  arcade history --runs",
		RunE: c.online(func(node *client.Client, args []string) (err error) {
			var player string
			if !all {
				if player, err = c.nameOrMe(args); err != nil {
					return err
				}
			}
			if runs {
				kept, err := node.Runs(c.ctx, player, page)
				if err != nil {
					return err
				}
				return c.print(kept, "%s%s", runsTable(kept.Rows), nextPage("before", kept.NextKey))
			}
			records, err := node.Records(c.ctx, client.RecordQuery{Player: player, Paging: page})
			if err != nil {
				return err
			}
			return c.print(records, "%s%s", recordsTable(records.Rows), nextPage("before", records.NextKey))
		}),
	}
	command.Flags().BoolVar(&runs, "runs", false, "list one-player runs and imported records")
	command.Flags().BoolVar(&all, "all", false, "list everybody's matches")
	command.Flags().IntVar(&page.Limit, "limit", 20, "the most rows")
	command.Flags().StringVar(&page.Before, "before", "", "the `KEY` that the page before ended with")
	command.MarkFlagsMutuallyExclusive("runs", "all")
	return command
}

func recordsTable(records []row.Match) string {
	if len(records) == 0 {
		return "No match has finished yet.\n"
	}
	lines := []string{"MATCH\tENDED\tGAME\tFIRST\tSECOND\tRATED\tRESULT"}
	for _, m := range records {
		lines = append(lines, fmt.Sprintf("%d\t%s\t%s %s\t%s\t%s\t%s\t%s",
			m.ID, m.EndedAt.Local().Format(timeLayout), m.GameName, m.Mode, m.Host, m.Challenger, yesNo(m.Ratings != nil), draw.Status(m)))
	}
	return table(lines...)
}

func runsTable(runs []row.Run) string {
	if len(runs) == 0 {
		return "No run is kept yet.\n"
	}
	lines := []string{"RUN\tSUBMITTED\tGAME\tSCORE\tSTANDING"}
	for _, r := range runs {
		lines = append(lines, fmt.Sprintf("%d\t%s\t%s %s\t%d\t%s", r.ID, r.SubmittedAt.Local().Format(timeLayout), r.Game, r.Mode, r.Score, r.Standing))
	}
	return table(lines...)
}

func (c *call) versusCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "versus OPPONENT [PLAYER]",
		Short:   "Show how you, or another player, have done against an opponent",
		Example: "  arcade versus bob",
		RunE: c.online(func(node *client.Client, args []string) error {
			player, err := c.nameOrMe(args[1:])
			if err != nil {
				return err
			}
			rivalries, err := node.Versus(c.ctx, player, word(args[0]))
			if err != nil {
				return err
			}
			lines := []string{"GAME\tPLAYER\tOPPONENT\tWINS\tDRAWS\tLOSSES\tRATED"}
			for _, r := range rivalries {
				lines = append(lines, fmt.Sprintf("%s %s\t%s\t%s\t%d\t%d\t%d\t%d", r.Game, r.Mode, r.Player, r.Opponent, r.Wins, r.Draws, r.Losses, r.Rated))
			}
			if len(rivalries) == 0 {
				lines = []string{fmt.Sprintf("%s and %s have finished no match.", player, word(args[0]))}
			}
			return c.print(row.Page[row.Rivalry]{Rows: rivalries}, "%s", table(lines...))
		}),
	}
}
