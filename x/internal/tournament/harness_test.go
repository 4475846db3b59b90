package tournament

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/arcade/arcade/internal/rulebook"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/internal/chain"
	"github.com/arcade/arcade/x/state"
	"github.com/arcade/arcade/x/tictactoe"
)

// memory is a state.Writer over a sorted list.
type memory struct {
	keys   []string
	values map[string][]byte
}

func (m *memory) index(key string) int {
	i, _ := slices.BinarySearch(m.keys, key)
	return i
}

func (m *memory) Get(key string) ([]byte, error) { return m.values[key], nil }
func (m *memory) Count(from, to string) int      { return m.index(to) - m.index(from) }
func (m *memory) Nth(string, int) (string, bool) { panic("tournaments skip nothing") }
func (m *memory) Prefetch([]string)              {}

func (m *memory) Scan(from, to string, _ bool, visit func(string) bool) {
	slices.Values(m.keys[m.index(from):m.index(to)])(visit)
}

func (m *memory) Set(key string, value []byte, _ state.Kind) {
	if i, had := slices.BinarySearch(m.keys, key); had && value == nil {
		m.keys = slices.Delete(m.keys, i, i+1)
	} else if !had && value != nil {
		m.keys = slices.Insert(m.keys, i, key)
	}
	m.values[key] = value
}

// testEvent is one tournament, whose matches a test decides.
type testEvent struct {
	*testing.T
	mod   Module
	state *memory
	now   int64
	id    uint64
	bots  map[string]bool
	// begun is every match in the order of its start, and running those that have no result.
	begun   []*pb.Match
	running map[uint64]*pb.Match
}

var testGames = chain.NewGames(game.Set{tictactoe.Game()})

func playerName(n int) string { return fmt.Sprintf("p%03d", n) }

// newEvent starts a tournament of the players p001 and up.
func newEvent(t *testing.T, format pb.TournamentFormat, players int, pairings pb.PairingTerms) *testEvent {
	e := &testEvent{T: t, state: &memory{values: map[string][]byte{}}, now: chain.Day, bots: map[string]bool{}, running: map[uint64]*pb.Match{}}
	e.mod = Module{
		Account: func(_ chain.State, name string) (*pb.Account, error) {
			return &pb.Account{Name: name, Bot: e.bots[name]}, nil
		},
		CompleteTerms: func(_ *chain.Context, _ *game.BoardMode, asked *pb.Terms) (*pb.Terms, error) { return asked, nil },
		BeginMatch:    func(_ *chain.Context, m *pb.Match) { e.begun, e.running[m.Id] = append(e.begun, m), m },
	}
	e.context("").SetParams(&pb.Params{Protocol: 2, Games: []*pb.GameVersion{{Name: "tictactoe", Rules: 1}}})
	pairings.Match = &pb.Terms{PerMove: chain.Minute}
	terms := &pb.TournamentTerms{Name: "Test", Game: "tictactoe", Format: format, Only: pb.Eligible_PEOPLE, Pairings: &pairings}
	for n := 1; n <= players && format == pb.TournamentFormat_GAUNTLET; n++ {
		terms.Players = append(terms.Players, playerName(n))
	}
	e.must(e.mod.organise(e.context("organiser"), terms))
	e.id = 1
	for n := 1; n <= players; n++ {
		e.must(e.join(playerName(n)))
	}
	e.direct(pb.Power_POWER_START)
	return e
}

func (e *testEvent) must(err error) {
	if e.Helper(); err != nil {
		e.Fatal(err)
	}
}

func (e *testEvent) context(signer string) *chain.Context {
	ctx := chain.NewContext(e.state, testGames, chain.Header{Time: e.now, Hash: []byte(e.Name())})
	ctx.Signer = signer
	return ctx
}

func (e *testEvent) join(player string) error {
	return e.mod.join(e.context(player), &pb.Entry{Tournament: e.id})
}

func (e *testEvent) leave(player string) error {
	return leave(e.context(player), &pb.Entry{Tournament: e.id})
}

func (e *testEvent) direct(power pb.Power) {
	e.Helper()
	e.must(direct(e.context("organiser"), &pb.Direct{Tournament: e.id, Power: power}))
	e.settle()
}

// settle makes blocks until the tournament waits for something.
func (e *testEvent) settle() {
	for blocks := 0; ; blocks++ {
		ctx := e.context("")
		work := backlog(ctx.State)
		now := ctx.BeginSettlement()
		if e.now++; work > 0 {
			e.mod.catchUp(ctx, now, work)
		}
		if backlog(ctx.State) == 0 {
			return
		}
		if blocks > 1000 {
			e.Fatal("the tournament asks for blocks without end")
		}
	}
}

// awaitRound lets the break between two rounds of a Swiss pass.
func (e *testEvent) awaitRound() {
	e.now += roundBreak
	e.settle()
}

func (e *testEvent) read() *pb.Tournament { return Read(chain.Read(e.state)).Tournament(e.id) }

func (e *testEvent) entrant(player string) *pb.Entrant {
	standings := e.read().Standings
	return standings[slices.IndexFunc(standings, func(entrant *pb.Entrant) bool { return entrant.Player == player })]
}

// inPlay returns the running matches, oldest first.
func (e *testEvent) inPlay() (matches []*pb.Match) {
	for _, id := range slices.Sorted(maps.Keys(e.running)) {
		matches = append(matches, e.running[id])
	}
	return matches
}

// end gives a match its result. A forfeit's loser has not moved, and in any other match both have.
func (e *testEvent) end(m *pb.Match, outcome game.Outcome, reason string) {
	m.Outcome, m.Reason, m.Contest.Aborted, m.Contest.Fixture.Moved = uint32(outcome), reason, outcome == game.Open, []uint32{1, 2}
	if reason == rulebook.ReasonForfeit {
		m.Contest.Fixture.Moved = []uint32{1}[:2-outcome]
	}
	e.report(m)
}

func (e *testEvent) report(m *pb.Match) {
	delete(e.running, m.Id)
	EndMatch(e.context(""), m)
}

// playOut ends every match as decide says, until the tournament is over.
func (e *testEvent) playOut(decide func(m *pb.Match) game.Outcome) *pb.Tournament {
	e.Helper()
	for idle := 0; !e.read().Ended(); e.awaitRound() {
		if idle++; len(e.running) > 0 {
			idle = 0
		} else if idle > 3 {
			e.Fatalf("the tournament is stuck: %v", e.read().Progress)
		}
		for _, m := range e.inPlay() {
			e.end(m, decide(m), "")
		}
	}
	return e.read()
}

// lowerNameWins makes p001 the strongest.
func lowerNameWins(m *pb.Match) game.Outcome {
	if m.Host < m.Challenger {
		return game.FirstWins
	}
	return game.SecondWins
}
