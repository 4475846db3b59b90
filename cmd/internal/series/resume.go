package series

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/bot"
	"github.com/arcade/arcade/cmd/internal/draw"
)

const recordsPage = 100

// FindEarlier returns the matches of a series that began with a match, in the order of
// their IDs: those from then on between its players, on its terms and from its book. The
// chain is thus all that a series needs in order to go on.
func (s Series) FindEarlier(ctx context.Context, firstID uint64) ([]row.Match, error) {
	node, me := s.Player.Node, s.Player.Name()
	first, err := bot.WhileBusy(ctx, func(ctx context.Context) (row.Match, error) { return node.Match(ctx, firstID) })
	if err != nil {
		return nil, err
	}
	if !s.includes(first) {
		return nil, fmt.Errorf("match %d is %s against %s in %s %s (%s): resume a series with the accounts, terms and book that it began with",
			first.ID, first.Host, first.Challenger, first.GameName, first.Mode, draw.Terms(first.Terms))
	}
	// The inbox comes first, so a match that ends meanwhile is read twice and not missed.
	inbox, err := bot.Read(ctx, func() (row.Inbox, error) { return node.Inbox(ctx, me) })
	if err != nil {
		return nil, err
	}
	var found []row.Match
	query := client.RecordQuery{Player: me, Opponent: s.Invite.To, Game: s.Invite.Game, Paging: client.Paging{Limit: recordsPage}}
	for {
		page, err := bot.Read(ctx, func() (row.Page[row.Match], error) { return node.Records(ctx, query) })
		if err != nil {
			return nil, err
		}
		found = append(found, page.Rows...)
		if query.Before = page.NextKey; !page.More || found[len(found)-1].EndedAt.Before(first.StartedAt) {
			break
		}
	}
	found = slices.DeleteFunc(append(found, inbox.Matches...), func(m row.Match) bool { return m.ID < firstID || m.Aborted || !s.includes(m) })
	slices.SortStableFunc(found, func(a, b row.Match) int { return cmp.Compare(a.ID, b.ID) })
	return slices.CompactFunc(found, func(a, b row.Match) bool { return a.ID == b.ID }), nil
}

func (s Series) includes(m row.Match) bool {
	me, terms := s.Player.Name(), s.Invite.Terms
	// The chain gives a rated match a limit if it has no clock, and an aborted one reads as unrated.
	sameLimit := m.Terms.PerMoveMS == terms.PerMove/1000 || terms.Rated && terms.TimeForMove() == 0
	return m.Tournament == 0 && m.GameName == s.Invite.Game && m.Mode == s.Invite.Mode &&
		(m.Host == me || m.Challenger == me) && m.Opponent(me) == s.Invite.To &&
		(m.Terms.Rated == terms.Rated || m.Aborted) && m.Terms.DrawAfter == int(terms.DrawAfter) &&
		m.Terms.TotalMS == terms.Total/1000 && m.Terms.IncrementMS == terms.Increment/1000 && sameLimit &&
		slices.Contains(s.Openings, openingOf(m))
}

func openingOf(m row.Match) string { return strings.Join(m.Terms.Opening, " ") }

// Shuffle puts the book in a random order, but for the openings of the earlier matches,
// which come first as they did then.
func (s *Series) Shuffle() {
	firstPlayed := map[string]int{}
	for i, m := range slices.Backward(s.Earlier) {
		firstPlayed[openingOf(m)] = i - len(s.Earlier)
	}
	book := slices.Clone(s.Openings)
	rand.Shuffle(len(book), func(i, j int) { book[i], book[j] = book[j], book[i] })
	slices.SortStableFunc(book, func(a, b string) int { return cmp.Compare(firstPlayed[a], firstPlayed[b]) })
	s.Openings = book
}

// fixture is what tells the matches of a series apart, until the book repeats.
type fixture struct {
	opening     string
	playerFirst bool
}

func (s Series) fixture(number int) fixture {
	return fixture{s.Openings[number/2%len(s.Openings)], number%2 == 0}
}

// numberEarlier gives each earlier match the first number that has its opening and sides.
func (s Series) numberEarlier() map[int]row.Match {
	waiting := map[fixture][]row.Match{}
	for _, m := range s.Earlier {
		f := fixture{openingOf(m), m.Host == s.Player.Name()}
		waiting[f] = append(waiting[f], m)
	}
	numbered := map[int]row.Match{}
	for number := 0; number < s.Games && len(numbered) < len(s.Earlier); number++ {
		if f := s.fixture(number); len(waiting[f]) > 0 {
			numbered[number], waiting[f] = waiting[f][0], waiting[f][1:]
		}
	}
	return numbered
}
