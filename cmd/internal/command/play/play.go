package play

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	"github.com/arcade/arcade/cmd/internal/engine"
	"github.com/arcade/arcade/cmd/internal/play"
	"github.com/arcade/arcade/cmd/internal/term"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
)

type playFlags struct {
	arg.TermsFlags
	vs, seed, out          string
	offline, bot, noSubmit bool
	tournament             uint64
	engine                 string
	engineFlags            *arg.EngineFlags
}

// The flags that make a challenge of a plain game, and those that only a run has.
var (
	challengeFlags = []string{"clock", "rated", "takebacks", "opening", "first", "expires", "draw-after"}
	runFlags       = []string{"seed", "bot", "engine", "no-submit"}
)

func playCommand(env *command.Env) *cobra.Command {
	f := playFlags{engineFlags: new(arg.EngineFlags)}
	cmd := &cobra.Command{
		Use:   "play [GAME]",
		Short: "Play in the terminal; without a GAME, from a menu",
		Long: "Play in the terminal; without a GAME, from a menu.\n\n" +
			"--vs NAME resumes your game with that account, else accepts their challenge, else opens a plain game.\n" +
			"With --clock, --rated or other terms it sends a challenge. Without a terminal, board games are played\n" +
			"by lines on standard input.",
		Example: `  arcade play
  arcade play snake --mode fast
  arcade play gomoku --vs bob --rated --clock 5m+3s
  arcade play gomoku --tournament 7
  arcade play snake --tournament 9 --engine "python3 snake.py"
  arcade play tictactoe --vs local
  arcade play tetromino --bot --offline --out run.json`,
	}
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		f.vs = cmp.Or(arg.Word(f.vs), "computer")
		if err := f.check(cmd, len(args) > 0); err != nil {
			return err
		}
		summary, err := playGame(env, cmd, f, args)
		return errors.Join(err, printSummary(env, summary, f.out))
	}
	f.AddTo(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.vs, "vs", "", "the opponent in a board game: an account's `NAME`, local or computer (default computer)")
	flags.Uint64Var(&f.tournament, "tournament", 0, "join the tournament with this `ID`, and play in it")
	flags.BoolVar(&f.offline, "offline", false, "play with no node and no key, unranked")
	flags.StringVar(&f.seed, "seed", "", "play on this seed, in `HEX`, unranked")
	flags.BoolVar(&f.bot, "bot", false, "let the game's bot play a run or a tournament, with no screen")
	flags.StringVar(&f.engine, "engine", "", "let the program that this `COMMAND` starts play a run or a tournament, with no screen")
	f.engineFlags.AddTo(cmd)
	flags.StringVar(&f.out, "out", "", "also write the last run or game to this `FILE`")
	flags.BoolVar(&f.noSubmit, "no-submit", false, `save runs for "arcade submit", and do not send them`)
	return cmd
}

func (f playFlags) byProgram() bool { return f.bot || f.engine != "" }

func (f playFlags) live() bool { return f.vs != "computer" && f.vs != "local" }

// given returns the first of the flags that the command line has, or "".
func given(cmd *cobra.Command, names ...string) string {
	if i := slices.IndexFunc(names, cmd.Flags().Changed); i >= 0 {
		return names[i]
	}
	return ""
}

// check refuses flags that would be without effect, before anything is played.
func (f playFlags) check(cmd *cobra.Command, named bool) error {
	if flag := given(cmd, append([]string{"vs", "seed", "offline", "no-submit"}, challengeFlags...)...); flag != "" && cmd.Flags().Changed("tournament") {
		return arg.Usage("--%s does not go with --tournament, whose terms are fixed", flag)
	}
	if flag := given(cmd, "vs", "mode", "bot", "engine"); flag != "" && !named && !cmd.Flags().Changed("tournament") {
		return arg.Usage("--%s needs a GAME", flag)
	}
	if flag := given(cmd, challengeFlags...); flag != "" && !f.live() {
		return arg.Usage("--%s is a term of a challenge: name the opponent with --vs NAME", flag)
	}
	if given(cmd, "rows") != "" && given(cmd, "opening") == "" {
		return arg.Usage("--rows says how --opening is written; the board is always drawn with row 1 at the top")
	}
	if flag := given(cmd, runFlags...); flag != "" && f.vs != "computer" {
		return arg.Usage(`--%s is for a run, and does not go with --vs %s`, flag, f.vs)
	}
	if err := f.checkEngine(cmd); err != nil {
		return err
	}
	if f.offline && f.live() {
		return arg.Usage("a game with %s needs the node: leave out --offline, or play --vs local", f.vs)
	}
	if f.out == "" {
		return nil
	}
	if f.out == "-" {
		return arg.Usage("--out takes the name of a file")
	}
	if folder, err := os.Stat(filepath.Dir(f.out)); err != nil || !folder.IsDir() {
		return fmt.Errorf("--out %s: there is no folder %s", f.out, filepath.Dir(f.out))
	}
	if file, err := os.Stat(f.out); err == nil && file.IsDir() {
		return fmt.Errorf("--out %s is a folder: name a file", f.out)
	}
	return checkNoKey(f.out)
}

func (f playFlags) checkEngine(cmd *cobra.Command) error {
	switch flag := given(cmd, "protocol", "engine-option", "engine-log", "move-time"); {
	case cmd.Flags().Changed("engine") && strings.TrimSpace(f.engine) == "":
		return arg.Usage("--engine needs the command that starts the program")
	case f.engine == "" && flag != "":
		return arg.Usage("--%s needs --engine", flag)
	case f.engine == "":
		return nil
	case f.bot:
		return arg.Usage("--bot and --engine each name the player: give one")
	case cmd.Flags().Changed("tournament"):
		// Only the tournament can say whether a run is played.
		return f.engineFlags.Check("")
	}
	return cmp.Or(checkRunProtocol(cmd), f.engineFlags.Check(""))
}

func checkRunProtocol(cmd *cobra.Command) error {
	protocols, _ := cmd.Flags().GetStringArray("protocol") // The flag is declared as that.
	if slices.ContainsFunc(protocols, func(typed string) bool { return arg.Word(typed) != engine.JSON }) {
		return arg.Usage("--protocol for a run is %s", engine.JSON)
	}
	return nil
}

func playGame(env *command.Env, cmd *cobra.Command, f playFlags, args []string) (none term.Summary, err error) {
	s := newSession(env)
	s.Player.Hold = f.noSubmit
	if cmd.Flags().Changed("tournament") {
		return playTournament(env, cmd, s, f, args)
	}
	if cmd.Flags().Changed("seed") {
		seed, err := game.ParseSeed(f.seed)
		if err != nil {
			return none, arg.Usage("%w", err)
		}
		s.Player.Seed = &seed
	}
	if len(args) == 0 {
		if err := signIn(env, &s, f, true); err != nil {
			return none, err
		}
		return s.Menu(env.Ctx)
	}
	if f.vs == "computer" {
		return playRuns(env, s, f, args[0])
	}
	g, err := arg.BoardGame(env.Games, args[0])
	if err != nil {
		return none, err
	}
	mode, err := g.Board(arg.Word(f.Mode))
	if err != nil {
		return none, err
	}
	if f.vs == "local" {
		return s.Local(env.Ctx, g, mode)
	}
	if err := pb.CheckName(f.vs); err != nil {
		return none, err
	}
	request := play.Request{Game: g.Name, Mode: arg.Word(f.Mode), Opponent: f.vs}
	if given(cmd, challengeFlags...) != "" {
		if request.Invite, err = f.Invite(cmd, g, f.vs); err != nil {
			return none, err
		}
	}
	if err := signIn(env, &s, f, false); err != nil {
		return none, err
	}
	return s.Meet(env.Ctx, request)
}

func playRuns(env *command.Env, s term.Session, f playFlags, typed string) (none term.Summary, err error) {
	g, err := env.Games.Find(typed)
	if err != nil {
		return none, err
	}
	if len(g.Runs) == 0 {
		return none, arg.Usage("%s is for two players: add --vs NAME or --vs local", g.Name)
	}
	mode, err := g.Run(arg.Word(f.Mode))
	if err != nil {
		return none, err
	}
	if s.Lines = s.Lines || f.byProgram(); s.Lines && !f.byProgram() && mode.Tick != 0 {
		return none, term.ErrNoTerminal
	}
	// A run that stays here needs a key only for its ticket.
	f.offline = f.offline || f.noSubmit && (s.Player.Seed != nil || keyless(env))
	summary := none
	if err = signIn(env, &s, f, !s.Lines); err == nil && f.byProgram() {
		summary, err = playRunBy(env, f, s.Player, g, mode)
	} else if err == nil {
		summary, err = s.Run(env.Ctx, g, mode)
	}
	if errors.Is(err, client.ErrUnreachable) || err != nil && keyless(env) && !f.offline {
		err = fmt.Errorf("%w (--offline plays without, unranked)", err)
	}
	return summary, err
}
