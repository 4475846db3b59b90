package match

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	"github.com/arcade/arcade/cmd/internal/command/internal/signing"
	"github.com/arcade/arcade/cmd/internal/draw"
)

func inboxCommand(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "inbox [PLAYER]",
		Aliases: []string{"status", "list"},
		Short:   "List your games, challenges and tournaments, and where it is your turn",
		Example: "  arcade inbox --as bob",
		RunE: env.Online(func(node *client.Client, args []string) error {
			me, err := signing.NameOrMe(env, args)
			if err != nil {
				return err
			}
			inbox, err := node.Inbox(env.Ctx, me)
			if err != nil {
				return err
			}
			sections := slices.DeleteFunc([]string{
				gamesTable(me, inbox.Matches), challengesTable(append(inbox.Received.Rows, inbox.Sent...)),
				draw.Tournaments(inbox.Tournaments, env.Width()), begunMatches(me, inbox.Matches),
			}, func(section string) bool { return section == "" })
			return env.Print(inbox, "%s", cmp.Or(strings.Join(sections, "\n"), me+` has no games and no challenges. See "arcade lobby".`))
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
		if m.Clocks != nil {
			clock = draw.PlayerClock(m, me)
		}
		list := &others
		switch {
		case draw.AwaitsClaim(m) && m.Clocks.Fallen != me:
			list, status = &mine, status+": claim it"
		case draw.InPlay(m) && !draw.AwaitsClaim(m) && m.Turn == me:
			list, status = &mine, "your turn"
		}
		if kind := offerTo(me, m); kind != "" {
			status += ", " + kind + " offered"
		}
		*list = append(*list, fmt.Sprintf("%s\t%s %s\t%s\t%s\t%d\t%s\t%s", id, m.GameName, m.Mode, m.Opponent(me), m.Host, len(m.Moves), status, clock))
	}
	return draw.Table(slices.Concat([]string{"MATCH\tGAME\tOPPONENT\tHOST\tMOVES\tSTATUS\tCLOCK"}, mine, others)...)
}

// begunMatches leads to the matches that a tournament has begun, since nobody asked the player.
func begunMatches(me string, matches []row.Match) (text string) {
	for _, m := range matches {
		if m.Tournament != 0 {
			text += fmt.Sprintf("Match %d against %s has begun in %s, and its clocks run. To play it:\n  %s\n",
				m.ID, m.Opponent(me), draw.Occasion(m), draw.PlayCommand(m.GameName, m.Tournament))
		}
	}
	return text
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
	return draw.Table(lines...)
}

func lobbyCommand(env *command.Env) *cobra.Command {
	var query client.ChallengeQuery
	cmd := &cobra.Command{
		Use:     "lobby [GAME]",
		Short:   "List the challenges that anyone may accept",
		Example: "  arcade lobby gomoku",
		RunE: env.Online(func(node *client.Client, args []string) error {
			page, err := node.Challenges(env.Ctx, query)
			if err != nil {
				return err
			}
			if len(args) > 0 {
				g, err := arg.BoardGame(env.Games, args[0])
				if err != nil {
					return err
				}
				page.Rows = slices.DeleteFunc(page.Rows, func(c row.Challenge) bool { return c.Game != g.Name })
			}
			return env.Print(page, "%s%s", cmp.Or(challengesTable(page.Rows), "Nobody is waiting. Be the first with \"arcade challenge GAME\".\n"), draw.NextPage("start", page.NextKey))
		}),
	}
	cmd.Flags().StringVar(&query.Start, "start", "", "begin with the challenges of this `NAME`")
	return cmd
}

func versusCommand(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "versus OPPONENT [PLAYER]",
		Short:   "Show how you, or another player, have done against an opponent",
		Example: "  arcade versus bob",
		RunE: env.Online(func(node *client.Client, args []string) error {
			player, err := signing.NameOrMe(env, args[1:])
			if err != nil {
				return err
			}
			rivalries, err := node.Versus(env.Ctx, player, arg.Word(args[0]))
			if err != nil {
				return err
			}
			lines := []string{"GAME\tPLAYER\tOPPONENT\tWINS\tDRAWS\tLOSSES\tRATED"}
			for _, r := range rivalries {
				lines = append(lines, fmt.Sprintf("%s %s\t%s\t%s\t%d\t%d\t%d\t%d", r.Game, r.Mode, r.Player, r.Opponent, r.Wins, r.Draws, r.Losses, r.Rated))
			}
			if len(rivalries) == 0 {
				lines = []string{fmt.Sprintf("%s and %s have finished no match.", player, arg.Word(args[0]))}
			}
			return env.Print(row.Page[row.Rivalry]{Rows: rivalries}, "%s", draw.Table(lines...))
		}),
	}
}
