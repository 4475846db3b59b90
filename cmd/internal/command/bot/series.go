package bot

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/bot"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	"github.com/arcade/arcade/cmd/internal/command/internal/playing"
	"github.com/arcade/arcade/cmd/internal/command/internal/signing"
	"github.com/arcade/arcade/cmd/internal/notation"
	"github.com/arcade/arcade/cmd/internal/series"
	"github.com/arcade/arcade/internal/rulebook"
	"github.com/arcade/arcade/x/game"
)

// maxTestGames is where a sequential test without --games gives up.
const maxTestGames = 100_000

type seriesFlags struct {
	playerFlags
	terms                    arg.TermsFlags
	openings, opponentEngine string
	sprt, resume             string
	remote, shuffle          bool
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
their own bot must accept the challenges. Ctrl-C aborts the running matches.`,
		Example: `  arcade series gomoku bob --as alice --games 20 --rated --clock 1m+1s
  arcade series gomoku old --as new --engine ./pbrain-new --opponent-engine ./pbrain-old --openings book.txt
  arcade series gomoku old --as new --engine ./new --opponent-engine ./old --openings book.txt --shuffle --sprt 0,10`,
	}
	cmd.RunE = env.Online(func(node *client.Client, args []string) error {
		s, release, err := newSeries(env, node, cmd, &f, args)
		defer release()
		if err != nil {
			return err
		}
		s.Finished = func(sofar series.Result, m row.Match) { env.Warn("%s", progressLine(s.Games, sofar, m)) }
		result, err := s.Run(env.Ctx)
		if len(result.Aborted) > 0 {
			env.Warn("Aborted, with no result and no change of rating: %s.", idRanges(result.Aborted))
		}
		if len(result.Unfinished) > 0 {
			env.Warn("Still running: %s.", idRanges(result.Unfinished))
		}
		if err != nil && result.First != 0 {
			env.Warn("To go on, give the same command with --resume %d.", result.First)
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
	flags.BoolVar(&f.shuffle, "shuffle", false, "play the openings in a random order")
	flags.StringVar(&f.sprt, "sprt", "", "stop once it is clear which of two Elo differences, `ELO0,ELO1`, is likelier")
	flags.StringVar(&f.resume, "resume", "", "go on with the series whose first match has this `ID`")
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
		claim, err := playing.Claim(env, node, name, g.Name, false)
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
		return playing.NewPlayer(env, node, name, program, func(event bot.Event) {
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
	if err := resume(env, f, &s); err != nil {
		return s, release, err
	}
	length := fmt.Sprint("of ", s.Games)
	if s.SPRT != nil {
		length = fmt.Sprint("of at most ", s.Games)
	}
	env.Warn("A series %s in %s %s against %s, %s.", length, g.Name, mode.Name, opponent, where)
	if s.Games > 2*len(s.Openings) && f.engine != "" {
		env.Warn("Note: the openings repeat after %d matches, and engines without chance will repeat their games. See --openings.", 2*len(s.Openings))
	}
	return s, release, nil
}

// resume finds what has been played of a series, and then settles the order of its book.
func resume(env *command.Env, f *seriesFlags, s *series.Series) error {
	if f.resume != "" {
		id, err := arg.ID(f.resume)
		if err == nil {
			s.Earlier, err = s.FindEarlier(env.Ctx, id)
		}
		if err != nil {
			return err
		}
		env.Warn("Going on from match %d; found since: %d.", id, len(s.Earlier))
	}
	if f.shuffle {
		s.Shuffle()
	}
	return nil
}

func readSPRT(typed string) (*series.SPRT, error) {
	first, second, _ := strings.Cut(strings.Trim(typed, "[] "), ",")
	elo0, err0 := strconv.ParseFloat(strings.TrimSpace(first), 64)
	elo1, err1 := strconv.ParseFloat(strings.TrimSpace(second), 64)
	if sound := elo0 < elo1 && math.Abs(elo0) <= 1000 && math.Abs(elo1) <= 1000; err0 != nil || err1 != nil || !sound {
		return nil, arg.Usage("--sprt takes two Elo differences within ±1000, the lower first, such as 0,10, and not %q", typed)
	}
	return series.NewSPRT(elo0, elo1), nil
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
	if g, err = playing.ChainGame(env, node, args[0]); err != nil {
		return g, nil, err
	}
	if mode, err = g.Board(arg.Word(f.terms.Mode)); err != nil {
		return g, nil, err
	}
	if s.Invite, err = f.terms.Invite(cmd, g, arg.Word(args[1])); err != nil {
		return g, nil, err
	}
	s.Invite.Mode, s.Invite.Terms.Takebacks = mode.Name, f.terms.Takebacks
	if s.Openings, err = readOpenings(env, node, f, mode, cmd.Flags().Changed("opening")); err != nil {
		return g, nil, err
	}
	s.Mode, s.Games, s.Concurrency, s.Wait = mode, cmp.Or(f.games, 2*len(s.Openings)), f.slots(f.engine+f.opponentEngine != ""), f.wait
	if cmd.Flags().Changed("sprt") {
		if s.SPRT, err = readSPRT(f.sprt); err != nil {
			return g, nil, err
		}
		s.Games = cmp.Or(f.games, maxTestGames)
	}
	return g, mode, playing.CheckAccount(env, node, s.Invite.To)
}

func readOpenings(env *command.Env, node *client.Client, f *seriesFlags, mode *game.BoardMode, single bool) ([]string, error) {
	switch {
	case f.openings != "":
		info, err := bot.WhileBusy(env.Ctx, node.Info)
		if err != nil {
			return nil, err
		}
		return readBook(env, f.openings, f.terms.Rows, mode, info.Protocol)
	case !single && len(mode.Openings) > 0:
		return mode.Openings, nil
	case arg.Word(f.terms.Opening) == "":
		return []string{""}, nil
	}
	openings, err := series.ReadOpenings(mode, f.terms.Rows.Turn(mode, f.terms.Opening))
	if err != nil {
		return nil, fmt.Errorf("--opening: %w", f.terms.Rows.TurnError(mode, err))
	}
	return openings, nil
}

// readBook reads a file of openings, but for those that are too long under a protocol.
func readBook(env *command.Env, name string, rows notation.Rows, mode *game.BoardMode, protocol uint32) ([]string, error) {
	content, err := env.ReadInput(name, series.MaxOpeningsBytes)
	if err != nil {
		return nil, err
	}
	openings, err := series.ReadBook(mode, rows.Turn(mode, string(content)), rulebook.OpeningLimit(protocol), func(tooLong error) error {
		env.Warn("Note: %s: %s, so it is left out.", name, tooLong)
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, rows.TurnError(mode, err))
	}
	return openings, nil
}
