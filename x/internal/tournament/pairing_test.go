package tournament

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/arcade/arcade/internal/rulebook"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/internal/chain"
)

func TestBergerTablesForSix(t *testing.T) {
	want := "[[[1 6] [2 5] [3 4]] [[6 4] [5 3] [1 2]] [[2 6] [3 1] [4 5]] [[6 5] [1 4] [2 3]] [[3 6] [4 2] [5 1]]]"
	if got := fmt.Sprint(cycle(pb.TournamentFormat_ROUNDROBIN, 6)); got != want {
		t.Errorf("got %s", got)
	}
}

func TestEveryRoundRobinPairsEveryTwoOnce(t *testing.T) {
	for n := 2; n <= rulebook.MaxEntrants; n++ {
		met, balance, pairs := make([]bool, (n+1)*(n+1)), make([]int, n+1), 0
		for round, pairings := range cycle(pb.TournamentFormat_ROUNDROBIN, n) {
			playing := make([]bool, n+1)
			for _, pair := range pairings {
				a, b := pair[0], pair[1]
				if playing[a] || playing[b] || a == b || met[a*(n+1)+b] {
					t.Fatalf("%d players, round %d: %v plays twice, or has met", n, round, pair)
				}
				playing[a], playing[b], met[a*(n+1)+b], met[b*(n+1)+a] = true, true, true, true
				balance[a]++
				balance[b]--
				pairs++
			}
		}
		if pairs != n*(n-1)/2 || slices.Max(balance) > 1 || slices.Min(balance) < -1 {
			t.Fatalf("%d players have %d pairs, and the colours %v", n, pairs, balance)
		}
	}
}

func TestEverySwissRoundPairsEveryone(t *testing.T) {
	for n := 2; n <= rulebook.MaxEntrants; n++ {
		chance, terms := rand.New(rand.NewPCG(uint64(n), 0)), &pb.TournamentTerms{Pairings: &pb.PairingTerms{Games: 1}}
		var field []*pb.Entrant
		for seed := range n {
			field = append(field, &pb.Entrant{Seed: uint32(seed + 1)})
		}
		// Small fields go on long after everyone has met, and a few large ones to the end of the promise.
		rounds := 12
		if n <= 24 {
			rounds = 3 * n
		} else if n%51 == 1 {
			rounds = n / 2
		}
		for round := 1; round <= rounds && len(field) >= 2; round++ {
			field = (&step{Tournament: &pb.Tournament{Terms: terms}}).byPoints(field)
			pairs, bye := pairSwiss(field)
			promised, paired := round <= (len(field)+1)/2, map[*pb.Entrant]bool{bye: true}
			for _, pair := range pairs {
				if met, _ := rulebook.Against(pair[0], pair[1].Seed); met > 0 && promised {
					t.Fatalf("%d players: a rematch in round %d among %d", n, round, len(field))
				}
				paired[pair[0]], paired[pair[1]] = true, true
				tally(terms, &pb.Result{Kind: pb.ResultKind_RESULT_PLAYED, Outcome: 1 + chance.Uint32N(3)}, pair[0], pair[1])
			}
			if delete(paired, nil); len(paired) != len(field) || len(pairs) != len(field)/2 {
				t.Fatalf("%d players: round %d places %d of %d", n, round, len(paired), len(field))
			}
			if bye != nil && slices.ContainsFunc(field, func(e *pb.Entrant) bool { return e.Byes < bye.Byes }) {
				t.Fatalf("%d players: round %d gives a bye to one who has had more than another", n, round)
			} else if bye != nil {
				bye.Byes++
			}
			if leaver := chance.IntN(len(field)); n%2 == 0 && chance.IntN(4) == 0 {
				field = slices.Delete(field, leaver, leaver+1)
			}
		}
	}
}

func TestASwissPairsByPointsAndExchangesWithTheLowestPair(t *testing.T) {
	met := func(pairs string) func(a, b int) bool {
		return func(a, b int) bool { return strings.Contains(pairs, fmt.Sprint(min(a, b), "-", max(a, b))) }
	}
	for have, want := range map[string]string{
		"":                    "[[0 1] [2 3] [4 5]]",
		"0-1":                 "[[0 2] [1 3] [4 5]]",
		"4-5":                 "[[0 1] [4 2] [5 3]]",
		"4-5 2-4":             "[[0 1] [4 3] [5 2]]",
		"4-5 2-4 3-4":         "[[4 0] [2 3] [5 1]]",
		"0-5 1-5 2-5 3-5 4-5": "[[0 1] [2 3] [4 5]]",
	} {
		if got := fmt.Sprint(pairPlaces(6, met(have))); got != want {
			t.Errorf("after %q: got %s, want %s", have, got, want)
		}
	}
}

// TestRandomTournaments plays whole tournaments with forfeits, withdrawals, pauses and aborts.
func TestRandomTournaments(t *testing.T) {
	for _, format := range []pb.TournamentFormat{pb.TournamentFormat_ROUNDROBIN, pb.TournamentFormat_GAUNTLET, pb.TournamentFormat_SWISS} {
		sizes := []int{2, 2, 3, 3, 4, 4, 5, 6, 7, 8, 9, 12, 17, 33}
		if format != pb.TournamentFormat_ROUNDROBIN {
			sizes = append(sizes, 64, 255, 256)
		}
		for seed, players := range sizes {
			t.Run(fmt.Sprint(format, "/", players), func(t *testing.T) {
				t.Parallel()
				chance := rand.New(rand.NewPCG(uint64(seed), uint64(format)))
				terms := pb.PairingTerms{Rounds: 1 + chance.Uint32N(3), Games: 1 + chance.Uint32N(3), Concurrency: chance.Uint32N(2) * uint32(1+players/4)}
				if format == pb.TournamentFormat_SWISS {
					terms.Rounds = 1 + chance.Uint32N(9)
				} else if players > 20 {
					terms.Rounds, terms.Games = 1, 1
				}
				e := newEvent(t, format, players, terms)
				e.playAtRandom(chance, players)
				e.checkRecord()
			})
		}
	}
}

func (e *testEvent) playAtRandom(chance *rand.Rand, players int) {
	for idle := 0; !e.read().Ended(); e.awaitRound() {
		terms, playing := e.read().Terms.Pairings, map[string]bool{}
		for _, m := range e.running {
			playing[m.Host], playing[m.Challenger] = true, true
		}
		if len(playing) != 2*len(e.running) || terms.Concurrency != 0 && len(e.running) > int(terms.Concurrency) {
			e.Fatalf("%d players have %d matches at once", len(playing), len(e.running))
		}
		if idle++; len(e.running) > 0 {
			idle = 0
		} else if idle > 3 {
			e.Fatalf("the tournament is stuck: %v", e.read().Progress)
		}
		switch someone := playerName(2 + chance.IntN(players)); chance.IntN(30) {
		case 0, 1:
			_ = e.leave(someone) // They may be out already.
		case 2:
			e.bots[someone] = true
		case 3:
			_ = e.join(playerName(players + 1 + chance.IntN(3))) // Only a Swiss takes them, and not for long.
		case 4:
			begun := len(e.begun)
			e.direct(pb.Power_POWER_PAUSE)
			for _, m := range e.inPlay() {
				e.end(m, game.Open, rulebook.ReasonAbort)
			}
			if e.awaitRound(); len(e.begun) != begun {
				e.Fatal("a match began during a pause")
			}
			if !e.read().Ended() {
				e.direct(pb.Power_POWER_RESUME)
			}
		}
		for _, m := range e.inPlay() {
			if roll := chance.IntN(20); roll == 0 {
				e.end(m, game.Outcome(1+chance.IntN(2)), rulebook.ReasonForfeit)
			} else if roll < 14 {
				e.end(m, game.Outcome(1+chance.IntN(3)), "")
			}
		}
	}
}

// checkRecord works the standings out again in the plainest way, match by match.
func (e *testEvent) checkRecord() {
	record := e.read()
	terms, isSwiss := record.Terms.Pairings, record.Terms.Format == swiss
	type side struct {
		player, opponent string
		score            float64
	}
	var sides []side
	var recount Recount
	for _, r := range Read(chain.Read(e.state)).Results(e.id, 0, 1<<20) {
		var row []byte
		if i := slices.IndexFunc(e.begun, func(m *pb.Match) bool { return m.Id == r.Id }); i >= 0 {
			row, _ = e.begun[i].Marshal()
		}
		_, err := recount.Add(r, row)
		e.must(err)
		scores := [][2]float64{{0, 0}, {1, 0}, {0, 1}, {.5, .5}}[r.Outcome]
		sides = append(sides, slices.Repeat([]side{{r.Host, r.Challenger, scores[0]}, {r.Challenger, r.Host, scores[1]}}, int(rulebook.MatchesScored(r)))...)
		if r.Kind == pb.ResultKind_RESULT_BYE {
			sides = append(sides, slices.Repeat([]side{{r.Host, "", 1}}, int(terms.Games))...)
		}
	}
	e.must(recount.Finish(record))
	points, buchholz, sonnebornBerger, matches := map[string]float64{}, map[string]float64{}, map[string]float64{}, map[[2]string]uint32{}
	for _, s := range sides {
		points[s.player] += s.score
		matches[[2]string{s.player, s.opponent}]++
	}
	for _, s := range sides {
		theirs := points[s.opponent]
		if s.opponent == "" {
			theirs = min(points[s.player], float64(terms.Rounds*terms.Games)/2)
		}
		if isSwiss {
			buchholz[s.player] += theirs
		}
		if record.Terms.Format != pb.TournamentFormat_GAUNTLET {
			sonnebornBerger[s.player] += s.score * theirs
		}
	}
	stayed := 0
	for i, entrant := range record.Standings {
		got := []float64{float64(entrant.Halves) / 2, float64(entrant.Buchholz) / 2, float64(entrant.SonnebornBerger) / 4, float64(entrant.Wins)}
		if want := []float64{points[entrant.Player], buchholz[entrant.Player], sonnebornBerger[entrant.Player]}; !slices.Equal(got[:3], want) {
			e.Errorf("%s has %v, want %v", entrant.Player, got, want)
		}
		if i > 0 {
			above := record.Standings[i-1]
			order := slices.Compare([]float64{float64(above.Halves) / 2, float64(above.Buchholz) / 2, float64(above.SonnebornBerger) / 4, float64(above.Wins)}, got)
			if order < 0 || entrant.Rank != map[bool]uint32{true: above.Rank, false: uint32(i + 1)}[order == 0] {
				e.Errorf("%v stands below %v", entrant, above)
			}
		}
		if present(entrant) {
			stayed++
		}
	}
	for pair, count := range matches {
		if !isSwiss && count != terms.Rounds*terms.Games || count%terms.Games != 0 {
			e.Errorf("%v have had %d matches", pair, count)
		}
	}
	if isSwiss && stayed >= 2 && record.Progress.Round != terms.Rounds || !isSwiss && len(sides) != 2*rulebook.MatchesFor(record.Terms, len(record.Standings)) {
		e.Errorf("it ended early: %v", record.Progress)
	}
	if len(e.running) > 0 || record.Progress.Status != pb.TournamentStatus_FINISHED {
		e.Errorf("it ended as %s with %d matches running", record.Progress.Status, len(e.running))
	}
}
