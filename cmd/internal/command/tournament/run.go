package tournament

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/bot"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	"github.com/arcade/arcade/cmd/internal/command/internal/ownnode"
	"github.com/arcade/arcade/cmd/internal/command/internal/playing"
	"github.com/arcade/arcade/cmd/internal/engine"
	"github.com/arcade/arcade/cmd/internal/play"
	"github.com/arcade/arcade/cmd/internal/transact"
	"github.com/arcade/arcade/internal/rulebook"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
)

const engineClock = "1m+1s"

type runFlags struct {
	termsFlags
	settings arg.EngineFlags
	engines  []string
	resume   string
}

func runCommand(env *command.Env) *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run GAME",
		Short: "Play a whole tournament between engines on this machine",
		Long: `Play a whole tournament between engines on this machine, and print its crosstable.

It makes an account for each engine, and runs the home's node if none is running.
After Ctrl-C or a crash, the same command with --resume goes on. The games that
were running are played again, so an interruption decides none.`,
		Example: `  arcade tournament run gomoku --mode standard --clock 2m+0s,5s/move --engine old=./pbrain-old --engine new=./pbrain-new --engine base=builtin
  arcade tournament run tictactoe --engine mine="python3 bot.py" --engine base=builtin --games 10 --engine-log logs`,
	}
	f.addFlags(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		g, err := arg.BoardGame(env.Games, args[0])
		if err != nil {
			return err
		}
		entrants, err := f.entrants(g)
		if err != nil {
			return err
		}
		if cmd.Flags().Changed("resume") {
			id, err := arg.ID(f.resume)
			if err != nil {
				return err
			}
			return withNode(env, func(node *client.Client) (uint64, error) { return id, resumeRun(env, node, g, entrants, id) })
		}
		terms, err := f.runTerms(env, cmd, g, entrants)
		if err != nil {
			return err
		}
		mode, _ := g.Board(terms.Mode) // The terms have found it.
		if err := checkEngines(env, entrants, mode); err != nil {
			return err
		}
		return withNode(env, func(node *client.Client) (uint64, error) { return startRun(env, node, entrants, terms) })
	}
	return cmd
}

// withNode plays a tournament to its end, and says how to get its files.
func withNode(env *command.Env, run func(*client.Client) (id uint64, err error)) error {
	var id uint64
	restart, err := ownnode.Borrow(env, func(node *client.Client) (err error) {
		id, err = run(node)
		return err
	})
	if err != nil {
		return err
	}
	advice := "To keep the standings, the games and the certificate:"
	if restart != "" {
		advice = fmt.Sprintf("The node has stopped, and the home keeps the tournament. To get its standings, games and certificate,\n"+
			"run \"arcade %s%s\", and in another terminal:", restart, env.HomeArgument())
	}
	env.Warn("\n%s\n  arcade export %[2]d --out standings.csv%[3]s\n  arcade export %[2]d --out games.json%[3]s\n"+
		"  arcade export %[2]d --format certificate --out certificate.json%[3]s", advice, id, env.HomeArgument())
	return nil
}

func (f *runFlags) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.engines, "engine", nil, "an entrant, as `NAME=CMD`; the CMD "+builtIn+" is the built-in bot")
	flags.StringVar(&f.resume, "resume", "", "go on with the tournament that has this `ID`, on the terms that it has")
	f.addTo(cmd)
	f.settings.AddTo(cmd)
	f.settings.AddForMatches()
	for _, name := range append([]string{"only"}, scoreFlags...) {
		flags.Lookup(name).Hidden = true
	}
	for name, usage := range map[string]string{
		"format":      "roundrobin, gauntlet or swiss (default roundrobin)",
		"players":     "the engines' `NAMES` in another order; in a gauntlet the first meets all the others",
		"starts":      "`WHEN` it starts (default at once)",
		"clock":       "1m+1s for a total and an increment, 5s/move, or both as 2m+0s,5s/move (default " + engineClock + ")",
		"first-move":  "the `TIME` for an engine to load and make its first move (default 30s more than a move)",
		"book":        "go through the mode's own openings (the default); --book=false starts from the empty board",
		"concurrency": "at most `N` games at once (default one for each core, or more if all bots are built in)",
	} {
		flags.Lookup(name).Usage = usage
	}
}

// runTerms is terms with the defaults that suit engines.
func (f *runFlags) runTerms(env *command.Env, cmd *cobra.Command, g game.Game, entrants []entrant) (*pb.TournamentTerms, error) {
	given, names := cmd.Flags().Changed, namesOf(entrants)
	f.name, f.clock, f.book = cmp.Or(f.name, g.Title+" engines"), cmp.Or(f.clock, engineClock), f.book || !given("book")
	if arg.Word(f.starts) == "now" {
		f.starts = "" // The command starts it as soon as all have joined.
	}
	if !given("players") {
		f.players = names
	}
	if !given("concurrency") {
		thinks := slices.ContainsFunc(entrants, func(e entrant) bool { return e.command != nil })
		f.concurrency = uint32(min(playing.Slots(thinks), rulebook.MaxEntrants))
	}
	if arg.Word(f.format) == "score" || arg.Word(f.only) == "people" {
		return nil, arg.Usage("tournament run pairs engines, so it has no --format score and no --only people")
	}
	terms, err := f.terms(env, cmd, g)
	if err != nil {
		return nil, err
	}
	if !sameNames(terms.Players, names) {
		return nil, arg.Usage("--players must name exactly the engines, which are %s", strings.Join(names, ", "))
	}
	p := terms.Pairings
	if p.Claims = true; p.FirstMove == 0 && p.Match.ShortClock() {
		// An engine starts with its match, and a first move is not taken from the clock.
		p.FirstMove = engine.StartLimit.Microseconds() + min(p.Match.TimeForMove(), time.Minute.Microseconds())
	}
	return terms, nil
}

func startRun(env *command.Env, node *client.Client, entrants []entrant, terms *pb.TournamentTerms) (id uint64, err error) {
	// Before any account is made.
	if _, err := bot.WhileBusy(env.Ctx, func(ctx context.Context) (any, error) {
		return nil, transact.RequireProtocol(ctx, node, play.TournamentProtocol)
	}); err != nil {
		return 0, err
	}
	organiser := organiserFor(env, entrants)
	if err := makeAccounts(env, node, organiser, namesOf(entrants)); err != nil {
		return 0, err
	}
	d, err := newDirector(env, node, organiser, entrants)
	if err != nil {
		return 0, err
	}
	receipt, err := bot.WhileBusy(env.Ctx, func(ctx context.Context) (row.Receipt, error) {
		return d.Organiser.Signer.Send(ctx, &pb.Action_Organise{Organise: terms})
	})
	if err != nil {
		return 0, err
	}
	t, err := readPatiently(env.Ctx, node, receipt.IDs[0])
	if err != nil {
		return 0, err
	}
	return t.ID, playOut(env, node, d, t)
}

func resumeRun(env *command.Env, node *client.Client, g game.Game, entrants []entrant, id uint64) error {
	t, err := readPatiently(env.Ctx, node, id)
	switch {
	case err != nil:
		return err
	case t.Game != g.Name:
		return fmt.Errorf("tournament %d is in %s, not %s", id, t.Game, g.Name)
	case t.Pairings == nil || !t.Pairings.Claims:
		return fmt.Errorf(`tournament %d was not made by "tournament run": a bot enters it with "arcade bot %s --tournament %[1]d"`, id, t.Game)
	case !sameNames(t.Players, namesOf(entrants)):
		return fmt.Errorf("tournament %d is between %s: give each its --engine, as at the start", id, strings.Join(t.Players, ", "))
	}
	_, mode, err := playing.ModeOf(env, t)
	if err == nil {
		err = checkEngines(env, entrants, mode)
	}
	if err != nil {
		return err
	}
	d, err := newDirector(env, node, t.Organiser, entrants)
	if err != nil {
		return err
	}
	return playOut(env, node, d, t)
}

func readPatiently(ctx context.Context, node *client.Client, id uint64) (row.Tournament, error) {
	return bot.WhileBusy(ctx, func(ctx context.Context) (row.Tournament, error) { return play.FindTournament(ctx, node, id) })
}
