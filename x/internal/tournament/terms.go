package tournament

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/arcade/arcade/internal/rulebook"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/internal/chain"
)

const (
	defaultGames       = 2
	defaultSwissRounds = 5
	// latestTime is in the year 2223. It keeps every time printable, and sums of times from overflowing.
	latestTime = 8_000_000_000 * chain.Second
)

// The work of creating a tournament, beside that of storing it.
const (
	playerWork      = 10_000
	openingWork     = 20_000
	openingMoveWork = 8_000
)

func organiseWork(terms *pb.TournamentTerms) uint64 {
	work := chain.ReplayWork + playerWork*uint64(len(terms.Players))
	for _, opening := range terms.Pairings.GetOpenings() {
		work += openingWork + openingMoveWork*uint64(strings.Count(opening, " ")+1)
	}
	return work
}

// organisePlays counts each opening twice: as it was sent, and as the rules spell it.
func organisePlays(terms *pb.TournamentTerms) (string, int) {
	calls := 1
	for _, opening := range terms.Pairings.GetOpenings() {
		calls += 2 * chain.ReplayCalls(opening)
	}
	return terms.Game, calls
}

// organise creates a tournament.
func (mod Module) organise(ctx *chain.Context, asked *pb.TournamentTerms) error {
	t := &pb.Tournament{Organiser: ctx.Signer, Terms: new(*asked)}
	if err := mod.complete(ctx, t); err != nil {
		return err
	}
	if ctx.Count(chain.Under(liveByOrganiser.Name(ctx.Signer))) >= rulebook.MaxOrganised {
		return pb.Code_LIMIT_REACHED.Errorf("%s organises %d tournaments, which is the limit: cancel one first", ctx.Signer, rulebook.MaxOrganised)
	}
	t.Id = ctx.NewID()
	tournaments.Put(ctx, t)
	capacity := rulebook.Capacity(t.Terms)
	progress := &pb.Progress{Id: t.Id, Organiser: t.Organiser, Status: pb.TournamentStatus_OPEN, MatchesEach: uint32((rulebook.MatchesFor(t.Terms, capacity) + capacity - 1) / capacity)}
	askForStep(ctx, progress)
	ctx.Emit(event(t, "organise", ctx.Signer, ""))
	return nil
}

func badTerms(format string, args ...any) error { return pb.Code_BAD_TERMS.Errorf(format, args...) }

// complete fills in a new tournament's rules and the defaults of its terms, or says why it could not be held.
func (mod Module) complete(ctx *chain.Context, t *pb.Tournament) error {
	terms := t.Terms
	if err := checkSizes(ctx, terms); err != nil {
		return err
	}
	g, err := ctx.Game(terms.Game, 0)
	if err != nil {
		return err
	}
	t.Rules, terms.Name = g.Rules, strings.Trim(terms.Name, " ")
	if terms.Format == pb.TournamentFormat_FORMAT_UNSET {
		if terms.Format = pb.TournamentFormat_ROUNDROBIN; len(g.Boards) == 0 || terms.Score != nil {
			terms.Format = pb.TournamentFormat_SCORE
		}
	}
	switch {
	case !chain.IsLine(terms.Name, rulebook.MaxTournamentName):
		return badTerms("a tournament's name is one line of 1 to %d characters", rulebook.MaxTournamentName)
	case terms.Format < pb.TournamentFormat_ROUNDROBIN || terms.Format > pb.TournamentFormat_SCORE:
		return badTerms("the format is roundrobin, gauntlet, swiss or score")
	case terms.Only < pb.Eligible_EVERYONE || terms.Only > pb.Eligible_BOTS:
		return badTerms("a tournament admits everyone, only people, or only bots")
	case terms.Starts != 0 && terms.Starts <= ctx.Header.Time:
		return badTerms("the start is in the past")
	case terms.Starts > latestTime:
		return badTerms("the start is too far in the future")
	case terms.Format == pb.TournamentFormat_SCORE:
		err = completeScoreTerms(ctx, terms)
	default:
		err = mod.completePairingTerms(ctx, terms)
	}
	if err != nil {
		return err
	}
	return mod.checkPlayers(ctx, terms)
}

// checkSizes refuses what is too large, whatever the state.
func checkSizes(_ *chain.Context, terms *pb.TournamentTerms) error {
	book, bytes := terms.Pairings.GetOpenings(), 0
	for _, opening := range book {
		bytes += len(opening)
	}
	switch {
	case len(book) > rulebook.MaxOpenings || bytes > rulebook.MaxBookBytes:
		return badTerms("a book has at most %d openings and %d bytes, and this has %d and %d", rulebook.MaxOpenings, rulebook.MaxBookBytes, len(book), bytes)
	case len(terms.Players) > rulebook.MaxScoreEntrants:
		return badTerms("the terms name %d players, and no tournament has room for more than %d", len(terms.Players), rulebook.MaxScoreEntrants)
	case terms.Size() > 2*rulebook.MaxBookBytes:
		return badTerms("the terms take %d bytes, which is more than any tournament needs", terms.Size())
	}
	return nil
}

func (mod Module) checkPlayers(ctx *chain.Context, terms *pb.TournamentTerms) error {
	named := map[string]bool{}
	for _, player := range terms.Players {
		if _, err := mod.Account(ctx.State, player); err != nil {
			return err
		}
		if named[player] {
			return badTerms("%s is named twice", player)
		}
		named[player] = true
	}
	if capacity := rulebook.Capacity(terms); capacity < len(terms.Players) {
		return badTerms("these terms have room for %d players, and %d are named: %s", capacity, len(terms.Players), sizeLimit(terms))
	}
	return nil
}

func sizeLimit(terms *pb.TournamentTerms) string {
	if terms.Score != nil {
		return fmt.Sprintf("a contest has at most %d entrants and %d attempts", rulebook.MaxScoreEntrants, rulebook.MaxAttempts)
	}
	return fmt.Sprintf("a tournament has at most %d entrants and %d matches", rulebook.MaxEntrants, rulebook.MaxMatches)
}

func (mod Module) completePairingTerms(ctx *chain.Context, terms *pb.TournamentTerms) error {
	mode, _, err := ctx.BoardMode(terms.Game, 0, terms.Mode)
	if err != nil {
		return err
	}
	asked := cmp.Or(terms.Pairings, new(pb.PairingTerms))
	pairings := &pb.PairingTerms{Rounds: cmp.Or(asked.Rounds, 1), Games: cmp.Or(asked.Games, defaultGames), Concurrency: asked.Concurrency, Claims: asked.Claims}
	if terms.Format == pb.TournamentFormat_SWISS {
		pairings.Rounds = cmp.Or(asked.Rounds, defaultSwissRounds)
	}
	terms.Mode, terms.Pairings = mode.Name, pairings
	switch {
	case terms.Score != nil:
		return badTerms("an end, attempts, a length and pauses are for the format score alone")
	case asked.Match == nil || asked.Match.TimeForMove() == 0:
		return badTerms("a tournament needs a clock, or one absent player could hold it up for ever")
	case asked.Match.Takebacks || asked.Match.Opening != "":
		return badTerms("a tournament's matches have no takebacks, and take their openings from its book")
	case len(terms.Players) == 1:
		return badTerms("name at least two players, or none to let anyone join")
	case terms.Format == pb.TournamentFormat_GAUNTLET && len(terms.Players) == 0:
		return badTerms("a gauntlet must name its players, of whom the first meets all the others")
	case asked.Claims && (len(terms.Players) == 0 || slices.Contains(terms.Players, ctx.Signer)):
		return badTerms("an unclaimed flag pauses the tournament, so claims need named players, and an organiser who is not among them")
	case rulebook.MatchesFor(terms, 2) > rulebook.MaxMatches:
		return badTerms("even two players would have too many matches: %s", sizeLimit(terms))
	case asked.Concurrency > rulebook.MaxEntrants:
		return badTerms("concurrency is at most %d, or 0 for no limit", rulebook.MaxEntrants)
	}
	if pairings.Match, err = mod.CompleteTerms(ctx, mode, asked.Match); err != nil {
		return err
	}
	if pairings.FirstMove, err = completeFirstMove(pairings.Match, asked.FirstMove); err != nil {
		return err
	}
	for i, opening := range asked.Openings {
		match := *pairings.Match
		match.Opening = opening
		completed, err := mod.CompleteTerms(ctx, mode, &match)
		if err == nil && completed.Opening != opening {
			// A settlement will play this spelling, and cannot refuse it then.
			_, err = mod.CompleteTerms(ctx, mode, completed)
		}
		if err != nil {
			return badTerms("opening %d of the book: %s", i+1, err)
		}
		pairings.Openings = append(pairings.Openings, completed.Opening)
	}
	// The rules may spell a move at greater length than it was sent.
	return checkSizes(ctx, terms)
}

// completeFirstMove gives a player time to reach the board, and no more than a no-show should cost a round.
func completeFirstMove(match *pb.Terms, asked int64) (int64, error) {
	usual, most := match.TimeForMove()/4, match.TimeForMove()
	if match.ShortClock() {
		usual, most = min(max(match.TimeForMove(), 10*chain.Second), chain.Minute), chain.Hour
	}
	if asked != 0 && (asked < chain.Second || asked > most) {
		return 0, badTerms("on this clock the time for a first move is from 1 second to %d minutes", most/chain.Minute)
	}
	return cmp.Or(asked, usual), nil
}
