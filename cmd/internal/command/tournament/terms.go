package tournament

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	"github.com/arcade/arcade/cmd/internal/notation"
	"github.com/arcade/arcade/cmd/internal/series"
	"github.com/arcade/arcade/internal/rulebook"
	"github.com/arcade/arcade/internal/text"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/suggest"
)

const (
	defaultClock       = "5m+3s"
	defaultSwissRounds = 5
	// leastNotice keeps a start from being in the past by the time that it reaches the chain.
	leastNotice = 2 * time.Second
)

var formats = map[string]pb.TournamentFormat{
	"roundrobin": pb.TournamentFormat_ROUNDROBIN, "gauntlet": pb.TournamentFormat_GAUNTLET,
	"swiss": pb.TournamentFormat_SWISS, "score": pb.TournamentFormat_SCORE,
}

// The flags that only one kind of format has.
var (
	pairingFlags = []string{"rounds", "games", "clock", "first-move", "rated", "openings", "rows", "book", "draw-after", "concurrency"}
	scoreFlags   = []string{"ends", "attempts", "count", "length", "pauses"}
)

// termsFlags state a tournament's terms. The chain fills in what is left at zero.
type termsFlags struct {
	rows                             notation.Rows
	name, format, mode, only, starts string
	players                          []string

	rounds, games, drawAfter, concurrency uint32
	clock, firstMove, openings            string
	rated, book                           bool

	ends, length, pauses string
	attempts, count      uint32
}

func (f *termsFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.name, "name", "", "what the tournament is called, as `TEXT`")
	flags.StringVar(&f.format, "format", "", "roundrobin, gauntlet, swiss or score (default roundrobin for a board game, else score)")
	flags.StringVar(&f.mode, "mode", "", `the mode, as "arcade games" lists them`)
	flags.StringArrayVar(&f.players, "players", nil, "the `NAMES` of those who may join (default anyone); in a gauntlet the first meets all the others")
	flags.StringVar(&f.only, "only", "", "admit only people, or only bots")
	flags.StringVar(&f.starts, "starts", "", "`WHEN` it starts: 90s, 7d, 18:00 or \"2031-12-31 18:00\" (default when you start it)")

	flags.Uint32Var(&f.rounds, "rounds", 0, "a Swiss's `N` rounds (default 5), or else how often all meet (default 1)")
	flags.Uint32Var(&f.games, "games", 2, "`N` games in a pairing, with the sides changing")
	flags.StringVar(&f.clock, "clock", "", "5m+3s for a total and an increment, 30s/move, or both as 2m+0s,5s/move (default "+defaultClock+")")
	flags.StringVar(&f.firstMove, "first-move", "", "the `TIME` for a first move, after which a player has forfeited (default by the clock)")
	flags.BoolVar(&f.rated, "rated", false, "count the games for the ratings")
	flags.StringVar(&f.openings, "openings", "", "a `FILE` with an opening on each line, which the rounds go through")
	f.rows.AddTo(cmd, "an opening")
	flags.BoolVar(&f.book, "book", false, "go through the mode's own openings (default with --only bots)")
	flags.Uint32Var(&f.drawAfter, "draw-after", 0, "a game is drawn after `N` moves")
	flags.Uint32Var(&f.concurrency, "concurrency", 0, "at most `N` games at once (default no limit)")

	flags.StringVar(&f.ends, "ends", "", "score: `WHEN` the last attempt may begin")
	flags.Uint32Var(&f.attempts, "attempts", 3, "score: `N` attempts for each entrant")
	flags.Uint32Var(&f.count, "count", 1, "score: the best `N` of them are added up")
	flags.StringVar(&f.length, "length", "", "score: the longest `TIME` of an attempt (default 10m, or 2h in a turn-based game)")
	flags.StringVar(&f.pauses, "pauses", "1m", "score: the `TIME` that an attempt's pauses may take together")
	cmd.MarkFlagsMutuallyExclusive("openings", "book")
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(slices.Sorted(maps.Keys(formats)), cobra.ShellCompDirectiveNoFileComp))
	_ = cmd.RegisterFlagCompletionFunc("only", cobra.FixedCompletions([]string{"people", "bots"}, cobra.ShellCompDirectiveNoFileComp))
}

// terms reads the flags. Whether the terms are possible is for the chain to say.
func (f *termsFlags) terms(env *command.Env, cmd *cobra.Command, g game.Game) (*pb.TournamentTerms, error) {
	terms := &pb.TournamentTerms{
		Name: strings.TrimSpace(f.name), Game: g.Name, Mode: arg.Word(f.mode),
		Players: arg.Words(f.players),
	}
	var err error
	if terms.Format, err = f.formatOf(g); err != nil {
		return nil, err
	}
	if err := checkGiven(cmd, terms); err != nil {
		return nil, err
	}
	var known bool
	if terms.Only, known = map[string]pb.Eligible{"": pb.Eligible_EVERYONE, "people": pb.Eligible_PEOPLE, "bots": pb.Eligible_BOTS}[arg.Word(f.only)]; !known {
		return nil, arg.Usage("--only is people or bots, not %q", f.only)
	}
	now := time.Now()
	if f.starts != "" {
		starts, err := arg.When("--starts", f.starts, now, arg.Future)
		if err := cmp.Or(err, checkAhead("--starts", starts.Time, now)); err != nil {
			return nil, err
		}
		if starts.Equal(now) && terms.Format != pb.TournamentFormat_SCORE {
			return nil, arg.Usage("nobody could join a tournament that starts now: give it some time, or leave out --starts and start it yourself")
		}
		terms.Starts = max(starts.UnixMicro(), now.Add(leastNotice).UnixMicro())
	}
	if terms.Format == pb.TournamentFormat_SCORE {
		return terms, f.addScore(terms, g, now)
	}
	if !cmd.Flags().Changed("book") && terms.Only == pb.Eligible_BOTS {
		f.book = true // Engines would play the same game again and again.
	}
	return terms, f.addPairings(env, terms, g)
}

func (f *termsFlags) formatOf(g game.Game) (pb.TournamentFormat, error) {
	typed := strings.NewReplacer("-", "", "_", "", " ", "").Replace(arg.Word(f.format))
	if typed == "" && len(g.Boards) == 0 {
		typed = "score"
	}
	switch format, known := formats[cmp.Or(typed, "roundrobin")]; {
	case !known:
		return 0, arg.Usage("unknown format %q%s", f.format, suggest.Hint(typed, slices.Sorted(maps.Keys(formats))))
	case format != pb.TournamentFormat_SCORE && len(g.Boards) == 0:
		return 0, fmt.Errorf("%s is for one player, so its format is score", g.Name)
	case format == pb.TournamentFormat_SCORE && len(g.Runs) == 0:
		return 0, fmt.Errorf("%s is for two players, so its format is roundrobin, gauntlet or swiss", g.Name)
	default:
		return format, nil
	}
}

// checkGiven refuses a flag that would be without effect, or that the chain would take for one that was left out.
func checkGiven(cmd *cobra.Command, terms *pb.TournamentTerms) error {
	flags := cmd.Flags()
	foreign, belongs := scoreFlags, "--format score"
	if terms.Format == pb.TournamentFormat_SCORE {
		foreign, belongs = pairingFlags, "the formats for two players"
	}
	if i := slices.IndexFunc(foreign, flags.Changed); i >= 0 {
		return arg.Usage("--%s is only for %s", foreign[i], belongs)
	}
	for _, name := range []string{"rounds", "games", "attempts", "count"} {
		if flags.Changed(name) && flags.Lookup(name).Value.String() == "0" {
			return arg.Usage("--%s is at least 1", name)
		}
	}
	for _, name := range []string{"first-move", "length"} {
		if length, err := arg.Length("--"+name, flags.Lookup(name).Value.String()); flags.Changed(name) && err == nil && length == 0 {
			return arg.Usage("--%s must be longer than that", name)
		}
	}
	if flags.Changed("players") && len(terms.Players) == 0 {
		return arg.Usage("--players names nobody: leave it out to let anyone join")
	}
	if terms.Name == "" {
		return arg.Usage(`give the tournament a name, such as --name "Friday blitz"`)
	}
	return nil
}

func checkAhead(flag string, at, now time.Time) error {
	if at.Before(now) {
		return fmt.Errorf("%s means %s, which is in the past", flag, at.Local().Format(time.DateTime+" MST"))
	}
	return nil
}

func (f *termsFlags) addScore(terms *pb.TournamentTerms, g game.Game, now time.Time) error {
	mode, err := g.Run(terms.Mode)
	if err != nil {
		return err
	}
	if f.ends == "" {
		return arg.Usage("a score contest needs --ends, such as --ends 7d")
	}
	ends, err := arg.When("--ends", f.ends, now, arg.Future)
	length, lengthErr := arg.Length("--length", f.length)
	pauses, pausesErr := arg.Length("--pauses", f.pauses)
	terms.Mode, terms.Score = mode.Name, &pb.ScoreTerms{Ends: ends.End().UnixMicro(), Attempts: f.attempts, Count: f.count, Length: length, Pauses: pauses}
	return cmp.Or(err, lengthErr, pausesErr, checkAhead("--ends", ends.End(), now))
}

func (f *termsFlags) addPairings(env *command.Env, terms *pb.TournamentTerms, g game.Game) error {
	mode, err := g.Board(terms.Mode)
	if err != nil {
		return err
	}
	match, err := row.ParseClock(cmp.Or(f.clock, defaultClock))
	if err != nil {
		return arg.Usage("%w", err)
	}
	match.Rated, match.DrawAfter = f.rated, f.drawAfter
	p := &pb.PairingTerms{Match: match, Rounds: cmp.Or(f.rounds, 1), Games: f.games, Concurrency: f.concurrency}
	if terms.Format == pb.TournamentFormat_SWISS {
		p.Rounds = cmp.Or(f.rounds, defaultSwissRounds)
	}
	terms.Mode, terms.Pairings = mode.Name, p
	if p.FirstMove, err = arg.Length("--first-move", f.firstMove); err != nil {
		return err
	}
	p.Openings, err = f.readBook(env, mode)
	return err
}

func (f *termsFlags) readBook(env *command.Env, mode *game.BoardMode) ([]string, error) {
	if f.openings == "" && f.book {
		return mode.Openings, nil
	}
	if f.openings == "" {
		return nil, nil
	}
	content, err := env.ReadInput(f.openings, series.MaxOpeningsBytes)
	if err != nil {
		return nil, err
	}
	book, err := series.ReadOpenings(mode, f.rows.Turn(mode, string(content)))
	if size := len(strings.Join(book, "")); err == nil && (len(book) > rulebook.MaxOpenings || size > rulebook.MaxBookBytes) {
		err = fmt.Errorf("it has %d openings in %d bytes, and a tournament takes up to %d in %d: keep only the first lines, since a round uses only one for two games",
			len(book), size, rulebook.MaxOpenings, rulebook.MaxBookBytes)
	}
	if err == nil && f.drawAfter > 0 {
		err = checkShorter(mode, f.rows.Turn(mode, string(content)), int(f.drawAfter))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.openings, f.rows.TurnError(mode, err))
	}
	return book, nil
}

// checkShorter names the line of an opening that leaves no move before the draw. The chain could name only its number.
func checkShorter(mode *game.BoardMode, content string, drawAfter int) error {
	for i, line := range strings.Split(text.Tidy(content), "\n") {
		if read, _ := series.ReadOpenings(mode, line); len(read) == 1 && len(strings.Fields(read[0])) >= drawAfter {
			return fmt.Errorf("line %d: the opening has %d moves, so --draw-after must be more than that", i+1, len(strings.Fields(read[0])))
		}
	}
	return nil
}
