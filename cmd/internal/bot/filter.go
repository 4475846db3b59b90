package bot

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/arcade/arcade/app/row"
)

// Filter says which games a bot plays. The zero Filter takes all but rated openings.
type Filter struct {
	Modes, From            []string
	OnlyRated, OnlyUnrated bool
	// MinClock and MaxClock bound a clock's total, or without one its limit for each move. No
	// clock is longer than any.
	MinClock, MaxClock time.Duration
	// Books holds each mode's openings that may be rated. Anyone could otherwise win
	// rating by sending an opening that is already won.
	Books map[string][]string
	// trusted are the accounts that the bot's owner has named, whose openings are taken as they come.
	trusted []string
}

// whyNot returns why a game is not played, or "". A plain game has no terms.
func (f Filter) whyNot(opponent, mode string, terms *row.Terms) string {
	clock, rated := clockOf(terms), terms != nil && terms.Rated
	length := cmp.Or(clock.Total, clock.PerMove)
	switch {
	case len(f.From) > 0 && !slices.Contains(f.From, opponent):
		return "the bot plays only " + strings.Join(f.From, ", ")
	case len(f.Modes) > 0 && !slices.Contains(f.Modes, mode):
		return "the bot plays only " + strings.Join(f.Modes, ", ")
	case f.OnlyRated && !rated:
		return "it is not rated"
	case f.OnlyUnrated && rated:
		return "it is rated"
	case rated && len(terms.Opening) > 0 && !slices.Contains(f.trusted, opponent) && !slices.Contains(f.Books[mode], strings.Join(terms.Opening, " ")):
		return "it is rated, and its opening is not in the bot's book"
	case f.MaxClock != 0 && length == 0:
		return "it has no clock"
	case f.MaxClock != 0 && length > f.MaxClock:
		return "its clock is over " + f.MaxClock.String()
	case length != 0 && length < f.MinClock:
		return "its clock is under " + f.MinClock.String()
	}
	return ""
}

// agreesToAbort returns the test for an opponent's offers. A stranger could abort whatever
// they are losing, so theirs pass only where nothing is at stake.
func (f Filter) agreesToAbort(opponent string) func(row.Match) bool {
	return func(m row.Match) bool {
		return slices.Contains(f.trusted, opponent) || !m.Terms.Rated && m.Tournament == 0
	}
}
