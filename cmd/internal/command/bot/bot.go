package bot

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/bot"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	"github.com/arcade/arcade/cmd/internal/command/internal/playing"
	"github.com/arcade/arcade/cmd/internal/command/internal/signing"
	"github.com/arcade/arcade/cmd/internal/engine"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/machine"
)

type botFlags struct {
	playerFlags
	terms                             arg.TermsFlags
	modes, from, targets              []string
	only, minClock, maxClock          string
	tournament, openings              string
	lobby, postInLobby, noPlain, loud bool
}

func botCommand(env *command.Env) *cobra.Command {
	var f botFlags
	cmd := &cobra.Command{
		Use:   "bot GAME",
		Short: "Accept challenges and play them, with the built-in bot or an engine",
		Long: `Accept challenges and play them, with the built-in bot or an engine.

The bot plays every running match of its account in the game, so it goes on where
it stopped. --clock, --opening, --first, --takebacks and --expires are the terms of
its own challenges. --mode and --rated are too, and are also the defaults of
--modes and --only.

With --tournament it joins one, plays nothing else, and exits when that is over.`,
		Example: `  arcade bot gomoku --as bob
  arcade bot gomoku --engine ./pbrain-mine --modes renju --only rated --max-clock 10m
  arcade bot gomoku --challenge alice,carol --rated --clock 1m+1s --games 50
  arcade bot gomoku --engine ./pbrain-mine --tournament 7`,
	}
	cmd.RunE = env.Online(func(node *client.Client, args []string) error {
		if cmd.Flags().Changed("tournament") {
			return playTournament(env, node, cmd, &f, args[0])
		}
		b, err := newBot(env, node, cmd, &f, args[0])
		if err != nil {
			return err
		}
		release, err := playing.Claim(env, node, b.Name(), b.Game.Name, true)
		if release == nil {
			return cmp.Or(err, fmt.Errorf("a bot or a series of this home plays %s as %s already: stop it first", b.Game.Name, b.Name()))
		}
		defer release()
		return b.Run(env.Ctx)
	})
	f.addFlags(cmd, "stop after `N` matches")
	f.terms.AddTo(cmd)
	flags := cmd.Flags()
	f.terms.First, flags.Lookup("first").DefValue = "random", "random"
	flags.StringArrayVar(&f.modes, "modes", nil, "accept only these `MODES`, with commas between")
	flags.StringArrayVar(&f.from, "from", nil, "accept only from these `NAMES`")
	flags.StringVar(&f.only, "only", "", "accept only rated or only unrated matches")
	flags.StringVar(&f.minClock, "min-clock", "", "accept no total, or limit for a move, under this `TIME`")
	flags.StringVar(&f.maxClock, "max-clock", "", "accept none over this `TIME`, and no match without a clock")
	flags.StringVar(&f.openings, "openings", "", "also accept rated challenges with the openings in this `FILE`, besides the mode's own")
	flags.StringVar(&f.tournament, "tournament", "", "join the tournament with this `ID`, play it, and exit when it is over")
	flags.BoolVar(&f.lobby, "lobby", false, "also accept challenges to anyone")
	flags.BoolVar(&f.noPlain, "no-plain", false, "do not answer in plain games")
	flags.StringArrayVar(&f.targets, "challenge", nil, "keep challenging these `NAMES`")
	flags.BoolVar(&f.postInLobby, "challenge-lobby", false, "keep challenging anyone")
	flags.BoolVar(&f.loud, "moves", false, "also print each move in a match")
	return cmd
}

func newBot(env *command.Env, node *client.Client, cmd *cobra.Command, f *botFlags, typed string) (b bot.Bot, err error) {
	if err := f.check(cmd); err != nil {
		return b, err
	}
	b = bot.Bot{Lobby: f.lobby, Plain: !f.noPlain, Targets: arg.Words(f.targets), Slots: f.slots(f.engine != ""), Quota: f.games}
	if f.postInLobby {
		b.Targets = append(b.Targets, "")
	}
	for _, term := range []string{"clock", "opening", "first", "takebacks", "expires", "draw-after"} {
		if len(b.Targets) == 0 && cmd.Flags().Changed(term) {
			return b, arg.Usage("--%s is a term of the bot's own challenges, so it needs --challenge or --challenge-lobby", term)
		}
	}
	if b.Game, err = playing.ChainGame(env, node, typed); err != nil {
		return b, err
	}
	if b.Invite, err = f.terms.Invite(cmd, b.Game, ""); err != nil {
		return b, err
	}
	if b.Filter, err = f.filter(b.Game); err != nil {
		return b, err
	}
	me, err := signing.Me(env)
	if err != nil {
		return b, err
	}
	if slices.Contains(b.Targets, me) {
		return b, arg.Usage("%s cannot challenge %[1]s", me)
	}
	for _, name := range arg.Words(slices.Concat(f.targets, f.from)) {
		if err := playing.CheckAccount(env, node, name); err != nil {
			return b, err
		}
	}
	if err := f.engines.Check(withEngines(map[string]string{me: f.engine})...); err != nil {
		return b, err
	}
	program, err := f.engines.Command(f.engine, b.Game, me)
	if err != nil {
		return b, err
	}
	if program != nil {
		if b.Filter.Modes, err = playableModes(env, program, b.Game, b.Filter.Modes); err != nil {
			return b, err
		}
	}
	if b.Invite.Mode == "" && len(b.Filter.Modes) > 0 {
		b.Invite.Mode = b.Filter.Modes[0]
	}
	mode, err := b.Game.Board(b.Invite.Mode)
	if err == nil && program != nil && !slices.Contains(b.Filter.Modes, mode.Name) {
		err = program.Check(env.Ctx, mode)
	}
	if err != nil {
		return b, err
	}
	if b.Filter.Books, err = f.books(env, b.Game, mode); err != nil {
		return b, err
	}
	b.Player, err = playing.NewPlayer(env, node, me, program, playing.PrintEvents(env, f.loud))
	return b, err
}

// books returns each mode's own openings, and adds the file's to those of the bot's main mode.
func (f *botFlags) books(env *command.Env, g game.Game, main *game.BoardMode) (map[string][]string, error) {
	books := map[string][]string{}
	for _, mode := range g.Boards {
		books[mode.Name] = mode.Openings
	}
	if f.openings == "" {
		return books, nil
	}
	added, err := readBook(env, f.openings, f.terms.Rows, main, machine.Protocol)
	books[main.Name] = slices.Concat(main.Openings, added)
	return books, err
}

func (f *botFlags) filter(g game.Game) (filter bot.Filter, err error) {
	filter.From, filter.Modes = arg.Words(f.from), arg.Words(f.modes)
	if filter.Modes == nil {
		filter.Modes = arg.Words([]string{f.terms.Mode})
	}
	for _, name := range filter.Modes {
		if _, err := g.Board(name); err != nil {
			return filter, err
		}
	}
	switch only := arg.Word(f.only); only {
	case "", "rated", "unrated", "any":
		filter.OnlyRated, filter.OnlyUnrated = only == "rated" || only == "" && f.terms.Rated, only == "unrated"
	default:
		return filter, arg.Usage("--only is rated, unrated or any, not %q", f.only)
	}
	var minErr, maxErr error
	filter.MinClock, minErr = row.ParseDuration(cmp.Or(f.minClock, "0"))
	filter.MaxClock, maxErr = row.ParseDuration(cmp.Or(f.maxClock, "0"))
	if err := cmp.Or(minErr, maxErr); err != nil {
		return filter, arg.Usage("--min-clock and --max-clock bound the total, without the increment: %s", err)
	}
	if filter.MaxClock != 0 && filter.MinClock > filter.MaxClock {
		return filter, arg.Usage("--min-clock is over --max-clock")
	}
	return filter, nil
}

// playableModes tries an engine in the modes that were asked for, which must all
// work. If none were, it finds those that do: many engines know one size of board.
func playableModes(env *command.Env, program *engine.Command, g game.Game, asked []string) (playable []string, err error) {
	verdicts := map[string]error{}
	var refusals []error
	for i, mode := range g.Boards {
		if asked != nil && !slices.Contains(asked, mode.Name) {
			continue
		}
		start := fmt.Sprint(program.Protocol(&g.Boards[i]).Start)
		if _, tried := verdicts[start]; !tried {
			if verdicts[start] = program.Check(env.Ctx, &g.Boards[i]); verdicts[start] != nil {
				refusals = append(refusals, verdicts[start])
			}
		}
		if verdicts[start] == nil {
			playable = append(playable, mode.Name)
		}
	}
	if refusals != nil && (asked != nil || playable == nil) {
		return nil, refusals[0]
	}
	for _, refusal := range refusals {
		env.Warn("Note: %s", refusal)
	}
	return playable, nil
}
