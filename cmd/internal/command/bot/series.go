package bot

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/bot"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	"github.com/arcade/arcade/cmd/internal/command/internal/signing"
	"github.com/arcade/arcade/cmd/internal/draw"
	"github.com/arcade/arcade/cmd/internal/series"
	"github.com/arcade/arcade/x/game"
)

type seriesFlags struct {
	playerFlags
	terms                    arg.TermsFlags
	openings, opponentEngine string
	remote                   bool
	wait                     time.Duration
}

func seriesCommand(env *command.Env) *cobra.Command {
	var f seriesFlags
	cmd := &cobra.Command{
		Use:   "series GAME OPPONENT",
		Short: "Play a series against another account, and print the score",
		Long: `Play a series against another account, and print the score.

Each opening is played twice, with the sides changed. If this home holds the
opponent's key and runs no bot for them, both sides are played here. Otherwise
their own bot must accept the challenges.`,
		Example: `  arcade series gomoku bob --as alice --games 20 --rated --clock 1m+1s
  arcade series gomoku old --as new --engine ./pbrain-new --opponent-engine ./pbrain-old --openings book.txt`,
	}
	cmd.RunE = env.Online(func(node *client.Client, args []string) error {
		s, release, err := newSeries(env, node, cmd, &f, args)
		defer release()
		if err != nil {
			return err
		}
		var sofar series.Tally
		s.Finished = func(done int, m row.Match) {
			sofar.Add(s.Player.Name(), m)
			env.Warn("%d/%d  +%d =%d -%d  match %d: %s", done, s.Games, sofar.Wins, sofar.Draws, sofar.Losses, m.ID, draw.Status(m))
		}
		result, err := s.Run(env.Ctx)
		if len(result.Unfinished) > 0 {
			env.Warn("Still running: %s. \"arcade bot %s\" plays them on.", idRanges(result.Unfinished), s.Invite.Game)
		}
		if len(result.Matches) > 0 {
			score := s.Score(result)
			err = cmp.Or(err, env.Print(score, "%s", scoreTable(score)))
		}
		if err != nil && env.Ctx.Err() != nil {
			return env.Ctx.Err()
		}
		return err
	})
	f.addFlags(cmd, "play `N` matches (default two for each opening)")
	f.terms.AddTo(cmd)
	flags := cmd.Flags()
	flags.Lookup("first").Hidden = true
	flags.Lookup("takebacks").Usage = "allow takebacks, and grant them"
	flags.StringVar(&f.openings, "openings", "", "a `FILE` with an opening on each line (default the mode's own set)")
	flags.StringVar(&f.opponentEngine, "opponent-engine", "", "the `CMD` of the opponent's engine, where both sides are played here")
	flags.BoolVar(&f.remote, "remote", false, "leave the other side to the opponent's bot, though this home holds their key")
	flags.DurationVar(&f.wait, "wait", 2*time.Minute, "give up if the opponent accepts nothing for this `TIME`")
	cmd.MarkFlagsMutuallyExclusive("opening", "openings")
	cmd.MarkFlagsMutuallyExclusive("remote", "opponent-engine")
	return cmd
}

func newSeries(env *command.Env, node *client.Client, cmd *cobra.Command, f *seriesFlags, args []string) (s series.Series, release func(), err error) {
	var claims []func()
	release = func() {
		for _, claim := range claims {
			claim()
		}
	}
	g, mode, err := planSeries(env, node, cmd, f, args, &s)
	if err != nil {
		return s, release, err
	}
	// playerFor returns nil if a bot of this home plays for the account.
	playerFor := func(name, line string) (*bot.Player, error) {
		claim, err := claim(env, node, name, g.Name, false)
		if claim == nil {
			return nil, err
		}
		claims = append(claims, claim)
		program, err := f.engines.Command(line, g, name)
		if err == nil && program != nil {
			err = program.Check(env.Ctx, mode)
		}
		if err != nil {
			return nil, err
		}
		return newPlayer(env, node, name, program, func(event bot.Event) {
			if event.Type != "begin" && event.Type != "move" && event.Type != "finish" {
				env.Warn("%s: %s", name, event.Message)
			}
		})
	}
	me, err := signing.Me(env)
	if err != nil {
		return s, release, err
	}
	opponent := s.Invite.To
	if me == opponent {
		return s, release, arg.Usage(`a series needs two accounts: make another with "arcade account create NAME"`)
	}
	if err := f.engines.Check(withEngines(map[string]string{me: f.engine, opponent: f.opponentEngine})...); err != nil {
		return s, release, err
	}
	if s.Player, err = playerFor(me, f.engine); s.Player == nil {
		return s, release, cmp.Or(err, fmt.Errorf("a bot of this home plays %s as %s, and would move in the series too: stop it first", g.Name, me))
	}
	where := "whose bot must accept"
	if own, _ := env.Keyring().Accounts(); slices.Contains(own, opponent) && !f.remote {
		if s.Opponent, err = playerFor(opponent, f.opponentEngine); err != nil {
			return s, release, err
		}
	}
	if s.Opponent != nil {
		where = "played here by " + cmp.Or(f.opponentEngine, "the built-in bot")
	} else if f.opponentEngine != "" {
		return s, release, fmt.Errorf("--opponent-engine needs the key of %s in %s, and no bot that plays for them", opponent, env.Home())
	}
	env.Warn("A series of %d in %s %s against %s, %s.", s.Games, g.Name, mode.Name, opponent, where)
	if s.Games > 2*len(s.Openings) && f.engine != "" {
		env.Warn("Note: the openings repeat after %d matches, and engines without chance will repeat their games. See --openings.", 2*len(s.Openings))
	}
	return s, release, nil
}

// planSeries fills in all of a series but who plays it.
func planSeries(env *command.Env, node *client.Client, cmd *cobra.Command, f *seriesFlags, args []string, s *series.Series) (g game.Game, mode *game.BoardMode, err error) {
	if err := f.check(cmd); err != nil {
		return g, nil, err
	}
	if cmd.Flags().Changed("first") {
		return g, nil, arg.Usage("a series has no --first: each opening is played from both sides")
	}
	if f.wait <= 0 {
		return g, nil, arg.Usage("--wait is a length of time such as 5m")
	}
	if g, err = chainGame(env, node, args[0]); err != nil {
		return g, nil, err
	}
	if mode, err = g.Board(arg.Word(f.terms.Mode)); err != nil {
		return g, nil, err
	}
	if s.Invite, err = f.terms.Invite(cmd, g, arg.Word(args[1])); err != nil {
		return g, nil, err
	}
	s.Invite.Mode, s.Invite.Terms.Takebacks = mode.Name, f.terms.Takebacks
	if s.Openings, err = readOpenings(env, f, mode, cmd.Flags().Changed("opening")); err != nil {
		return g, nil, err
	}
	s.Games, s.Concurrency, s.Wait = cmp.Or(f.games, 2*len(s.Openings)), f.slots(f.engine+f.opponentEngine != ""), f.wait
	return g, mode, checkAccount(env, node, s.Invite.To)
}

func readOpenings(env *command.Env, f *seriesFlags, mode *game.BoardMode, single bool) ([]string, error) {
	source, text := "--opening", f.terms.Opening
	switch {
	case f.openings != "":
		content, err := env.ReadInput(f.openings, series.MaxOpeningsBytes)
		if err != nil {
			return nil, err
		}
		source, text = f.openings, string(content)
	case !single && len(mode.Openings) > 0:
		return mode.Openings, nil
	case arg.Word(text) == "":
		return []string{""}, nil
	}
	openings, err := series.ReadOpenings(mode, text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", source, err)
	}
	return openings, nil
}

func scoreTable(s series.Score) string {
	rows := []string{s.Player + "\tWINS\tDRAWS\tLOSSES\tSCORE"}
	add := func(label string, t series.Tally) {
		rows = append(rows, fmt.Sprintf("%s\t%d\t%d\t%d\t%g/%d", label, t.Wins, t.Draws, t.Losses, t.Points(), t.Count()))
	}
	add("in all", s.Tally)
	add("first side", s.First)
	add("second side", s.Second)
	for _, reason := range slices.Sorted(maps.Keys(s.Reasons)) {
		add("by "+reason, s.Reasons[reason])
	}
	elo := "cannot be told, since one player has all the points"
	if s.EloError != nil {
		elo = fmt.Sprintf("%+.0f ±%.0f (95%%)", *s.Elo, *s.EloError)
	} else if s.Elo != nil {
		elo = "0, from draws alone"
	}
	text := fmt.Sprintf("%s %s: %s %g, %s %g (%.1f%%)\n%sElo difference: %s\n", s.Game, s.Mode, s.Player, s.Score,
		s.Opponent, float64(s.Games)-s.Score, 100*s.Score/float64(s.Games), draw.Table(rows...), elo)
	for _, change := range s.Ratings {
		text += fmt.Sprintf("Rating of %s: %.0f to %.0f\n", change.Player, change.Before, change.After)
	}
	return text + "Matches: " + idRanges(s.Matches)
}

// idRanges writes rising IDs as "1-4, 7".
func idRanges(ids []uint64) string {
	var ranges []string
	for len(ids) > 0 {
		run := 1
		for run < len(ids) && ids[run] == ids[0]+uint64(run) {
			run++
		}
		text := fmt.Sprint(ids[0])
		if run > 1 {
			text += fmt.Sprint("-", ids[run-1])
		}
		ranges, ids = append(ranges, text), ids[run:]
	}
	return strings.Join(ranges, ", ")
}
