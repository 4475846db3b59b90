package tournament

import (
	"cmp"
	"slices"

	"github.com/arcade/arcade/internal/rulebook"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/internal/chain"
)

// pairing is two entrants who have matches to play.
type pairing struct {
	// first moves first in the pairing's first match.
	first, second *pb.Entrant
	// round counts from 1, and played the pairing's matches so far.
	round, played uint32
	// later counts the two's matches in the rounds after this one, where the format fixes them.
	later uint32
}

// berger returns the pairs of seeds in one round, from 0, of a round robin of an even number.
func berger(seeds, round int) [][2]int {
	k := seeds - 1
	pivot := round * seeds / 2 % k
	pairs := [][2]int{{pivot + 1, seeds}}
	if round%2 == 1 {
		pairs[0] = [2]int{seeds, pivot + 1}
	}
	for i := 1; i < seeds/2; i++ {
		pairs = append(pairs, [2]int{(pivot+i)%k + 1, (pivot-i+k)%k + 1})
	}
	return pairs
}

// cycle returns the rounds in which everyone who is to meet does so once.
func cycle(format pb.TournamentFormat, seeds int) (rounds [][][2]int) {
	if format == pb.TournamentFormat_GAUNTLET {
		var pairs [][2]int
		for seed := 2; seed <= seeds; seed++ {
			pairs = append(pairs, [][2]int{{1, seed}, {seed, 1}}[seed%2])
		}
		return [][][2]int{pairs}
	}
	even := seeds + seeds%2
	for round := range even - 1 {
		// Whoever meets the seed that was added sits out.
		rounds = append(rounds, slices.DeleteFunc(berger(even, round), func(pair [2]int) bool { return max(pair[0], pair[1]) > seeds }))
	}
	return rounds
}

// bySeed returns the entrants who have a seed, at that index.
func (s *step) bySeed() []*pb.Entrant {
	seeded := make([]*pb.Entrant, s.progress.Places+1)
	for _, e := range s.field {
		seeded[e.Seed] = e
	}
	return seeded
}

// fixedPairings returns the next pairing of every two who have yet to finish with each other
// in a round robin or a gauntlet. How often they have met says where they are, so no
// schedule is stored.
func (s *step) fixedPairings() (pairings []pairing) {
	terms, seeded := s.Terms.Pairings, s.bySeed()
	rounds := cycle(s.Terms.Format, int(s.progress.Places))
	for round, pairs := range rounds {
		for _, pair := range pairs {
			first, second := seeded[pair[0]], seeded[pair[1]]
			met, _ := rulebook.Against(first, second.Seed)
			cycles := met / terms.Games
			if cycles%2 == 1 {
				first, second = second, first
			}
			if cycles < terms.Rounds {
				pairings = append(pairings, pairing{first, second, cycles*uint32(len(rounds)) + uint32(round+1), met % terms.Games, (terms.Rounds - cycles - 1) * terms.Games})
			}
		}
	}
	return pairings
}

// play begins every match that it can. Pairings that have begun go first, and then the lowest round.
func (s *step) play(pairings []pairing) {
	if s.progress.Status != pb.TournamentStatus_RUNNING {
		return
	}
	slices.SortStableFunc(pairings, func(a, b pairing) int {
		return cmp.Or(cmp.Compare(min(b.played, 1), min(a.played, 1)), cmp.Compare(a.round, b.round))
	})
	// A player is given a forfeit only on reaching its round, since they may yet withdraw too.
	behind := make([]bool, s.progress.Places+1)
	waits := func(e *pb.Entrant) bool { return present(e) && behind[e.Seed] }
	matchesOver := !slices.ContainsFunc(pairings, func(p pairing) bool { return present(p.first) && present(p.second) })
	for _, p := range pairings {
		concurrency := s.Terms.Pairings.Concurrency
		switch {
		case p.first.Playing != 0 || p.second.Playing != 0:
		case present(p.first) && present(p.second):
			if (concurrency == 0 || s.progress.Running < concurrency) && s.afford(matchWork+s.openingWork(p)) {
				s.beginMatch(p)
			}
		case !waits(p.first) && !waits(p.second) && s.afford(resultWork):
			s.forfeit(p, matchesOver)
			continue
		}
		behind[p.first.Seed], behind[p.second.Seed] = true, true
	}
}

// opening returns that of a pairing's next match. Each is played with both colours.
func (s *step) opening(p pairing) string {
	book, perRound := s.Terms.Pairings.Openings, (s.Terms.Pairings.Games+1)/2
	if len(book) == 0 {
		return ""
	}
	return book[((p.round-1)*perRound+p.played/2)%uint32(len(book))]
}

// openingWork is what a game with dear moves adds to beginning a pairing's next match.
func (s *step) openingWork(p pairing) uint64 {
	mode, _, err := s.ctx.BoardMode(s.Terms.Game, s.Rules, s.Terms.Mode)
	chain.Must(err)
	return mode.Work * uint64(chain.ReplayCalls(s.opening(p)))
}

func (s *step) beginMatch(p pairing) {
	for _, e := range []*pb.Entrant{p.first, p.second} {
		if s.changed[e] = true; s.checkEligible(s.ctx.State, s.Tournament, e.Player) != nil {
			e.Withdrawal = pb.Withdrawal_WITHDRAWAL_INELIGIBLE
			s.again()
			return
		}
	}
	host, challenger := p.first, p.second
	if p.played%2 == 1 {
		host, challenger = challenger, host
	}
	pairings := s.Terms.Pairings
	terms := *pairings.Match
	terms.Opening = s.opening(p)
	m := &pb.Match{
		Game: s.Terms.Game, Mode: s.Terms.Mode, Rules: s.Rules, Host: host.Player, Challenger: challenger.Player, Id: s.ctx.NewID(),
		Contest: &pb.Contest{Terms: &terms, Fixture: &pb.Fixture{Tournament: s.Id, Round: p.round, FirstMove: pairings.FirstMove, Claims: pairings.Claims}},
	}
	// The first release's bot looks for a new match only after this event.
	s.ctx.Emit(&pb.Event{Type: "accept", Game: m.Game, Host: m.Host, Challenger: m.Challenger, Id: m.Id})
	s.BeginMatch(s.ctx, m)
	host.Playing, challenger.Playing = m.Id, m.Id
	s.progress.Running++
	s.progress.Round = max(s.progress.Round, p.round)
}

// forfeit scores the rest of a pairing that has lost a player. When no match can be played
// any more, the two's later rounds go with it, so that a long event ends at once.
func (s *step) forfeit(p pairing, matchesOver bool) {
	result := &pb.Result{Kind: pb.ResultKind_RESULT_UNPLAYED, Round: p.round, Host: p.first.Player, Challenger: p.second.Player, Unplayed: s.Terms.Pairings.Games - p.played}
	switch {
	case present(p.first):
		result.Outcome = uint32(game.FirstWins)
	case present(p.second):
		result.Outcome = uint32(game.SecondWins)
	}
	if matchesOver || result.Outcome == 0 {
		result.Unplayed += p.later
	} else if p.later > 0 {
		s.again()
	}
	s.award(result)
}
