package machine

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/arcade/arcade/internal/examples/draughts"
	"github.com/arcade/arcade/internal/examples/othello"
	"github.com/arcade/arcade/internal/rulebook"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/gomoku"
	"github.com/arcade/arcade/x/internal/chain"
)

func chainWith(t *testing.T, protocol uint32, games ...game.Game) *testChain {
	return newChainOf(t, games, protocol)
}

func (c *testChain) refuses(code pb.Code, words, account string, kind pb.ActionKind) {
	c.Helper()
	if refusal := c.try(account, kind).Refusal; pb.CodeOf(refusal) != code || !strings.Contains(fmt.Sprint(refusal), words) {
		c.Errorf("%v gives %v, want %s with %q", kind, refusal, code, words)
	}
}

func invite(name string, terms *pb.Terms) pb.ActionKind {
	return &pb.Action_Challenge{Challenge: &pb.Invite{Game: name, To: "bob", Terms: terms}}
}

// beginGame has bob accept alice's challenge, and returns what makes a player's action in the match.
func (c *testChain) beginGame(name string, terms *pb.Terms) (id uint64, by func(player, move string) *pb.Act) {
	c.Helper()
	id = c.must("alice", invite(name, terms)).Ids[0]
	c.must("bob", accept(id))
	return id, func(player, move string) *pb.Act {
		return &pb.Act{Game: name, Host: "alice", Challenger: "bob", Id: id, By: player, Move: move}
	}
}

func organise(name string, openings ...string) pb.ActionKind {
	return &pb.Action_Organise{Organise: &pb.TournamentTerms{
		Name: "Cup", Game: name, Pairings: &pb.PairingTerms{Match: &pb.Terms{Total: chain.Minute}, Openings: openings},
	}}
}

func TestInSwap2TheGameSaysWhoseTurnAndClockItIs(t *testing.T) {
	c := chainWith(t, 2, gomoku.Swap2())
	id, by := c.beginGame("swap2", &pb.Terms{Total: chain.Minute, Takebacks: true})
	for _, turn := range strings.Fields("alice:h8 alice:h9 alice:j8 bob:a1 bob:a2 alice:white alice:b1 bob:b2") {
		player, move, _ := strings.Cut(turn, ":")
		c.block()
		m := c.view().Match(id)
		if running := []string{"", m.Host, m.Challenger}[m.Contest.Clock.Running]; running != player {
			t.Fatalf("before %s the clock runs for %q", turn, running)
		}
		tx := c.sign(player, player, 1, &pb.Action_Move{Move: by(player, move)})
		if needs := c.view().Needs(tx); !needs.OnTurn {
			t.Errorf("%s is not urgent", turn)
		}
		c.refuses(pb.Code_NOT_YOUR_TURN, player+" is to move", m.Opponent(player), &pb.Action_Move{Move: by(m.Opponent(player), move)})
		c.must(player, &pb.Action_Move{Move: by(player, move)})
	}
	takeBack := func(asker, other, want string) {
		t.Helper()
		c.must(asker, &pb.Action_Undo{Undo: by(asker, "")})
		c.must(other, &pb.Action_Undo{Undo: by(other, "")})
		if p := c.view().Match(id).Position; fmt.Sprintf("%s%v %d %v", p.Moves, p.Movers, p.Turn, p.State) != want {
			t.Fatalf("the takeback of %s leaves %v", asker, p)
		}
	}
	takeBack("alice", "bob", "h8 h9 j8 a1 a2 white[1 1 1 2 2 1] 1 [2]")
	takeBack("bob", "alice", "h8 h9 j8 a1[1 1 1 2] 2 [0]")
	takeBack("bob", "alice", "h8 h9 j8[1 1 1] 2 [0]")
	c.refuses(pb.Code_NOTHING_TO_UNDO, "no move", "bob", &pb.Action_Undo{Undo: by("bob", "")})

	// A choice that comes too late is undone with all that it stored.
	c.block()
	for range 1000 {
		c.now += chain.Second / 4
		if left, _ := c.view().TimeLeft(c.view().Match(id), c.now); left == 0 {
			break
		}
		c.block(Decode(pb.WakeTx("test", c.header.Height+1)))
		c.block()
	}
	c.must("bob", &pb.Action_Move{Move: by("bob", "black")})
	c.block()
	if m := c.view().Match(id); m.Winner() != "alice" || m.Reason != "time" || m.Position.State[0] != 0 || len(m.Position.Movers) != 3 {
		t.Errorf("the match ends as %v", m)
	}
}

func TestStateIsKeptBetweenMovesAndAScoreAtTheEnd(t *testing.T) {
	c := chainWith(t, 2, draughts.Game(), othello.Game())
	for name, mode := range map[string]game.BoardMode{"draughts": draughts.Game().Boards[0], "othello": othello.Game().Boards[0]} {
		id, by := c.beginGame(name, nil)
		board, chance := mode.Start(), game.NewRand(game.Seed{})
		for board.Outcome == game.Open {
			player, move := []string{"", "alice", "bob"}[board.Turn()], board.Suggest(&chance)
			c.must(player, &pb.Action_Move{Move: by(player, move)})
			if err := board.Play(move); err != nil || !slices.Equal(c.view().Match(id).Position.State, board.State) {
				t.Fatalf("after %s the chain has %v: %v", board.Log, c.view().Match(id).Position, err)
			}
		}
		m := c.view().Match(id)
		if m.Reason != board.Reason || !slices.Equal(m.Position.Score, board.Score) || (name == "othello") != (len(board.Score) == 2) {
			t.Errorf("%s ends as %v", name, m)
		}
	}
}

func TestProtocol1RefusesWhatItCannotReferee(t *testing.T) {
	c := chainWith(t, 1, gomoku.Swap2(), othello.Game())
	for _, kind := range []pb.ActionKind{
		invite("swap2", nil),
		&pb.Action_Create{Create: &pb.Create{Game: "swap2", Host: "alice", Challenger: "bob"}},
		&pb.Action_Import{Import: &pb.Import{Game: "swap2", Moves: "h8"}},
		&pb.Action_Start{Start: &pb.Start{Game: "swap2"}},
	} {
		c.refuses(pb.Code_UNKNOWN_GAME, "swap2 needs protocol 2, and this chain runs protocol 1", "alice", kind)
	}

	// The first release refuses a run in which the player passes, and takes any other.
	mode, newer := &othello.Game().Runs[0], chainWith(t, 2, othello.Game())
	var seen [2]int
	for n := range 12 {
		seed := game.Seed{byte(n)}
		played, _ := mode.PlayBot(seed)
		submit := &pb.Action_Submit{Submit: &pb.Submit{
			Game: "othello", Seed: seed[:], Inputs: mode.Encode(played.Log()), Score: played.Run().Score(), Work: mode.Work(played.Log()),
		}}
		newer.must("alice", submit)
		passed := false
		for i, move := range game.BoardOf(played.Run()).Moves() {
			passed = passed || move == "pass" && i%2 == 0
		}
		if passed {
			seen[1]++
			c.refuses(pb.Code_BAD_REPLAY, "needs protocol 2", "alice", submit)
		} else {
			seen[0]++
			c.must("alice", submit)
		}
	}
	if seen[0] == 0 || seen[1] == 0 {
		t.Errorf("%d runs had no pass, and %d had one", seen[0], seen[1])
	}
}

func TestAGameThatIsKnownButNotEnabledSaysHowToEnableIt(t *testing.T) {
	c := newTestChain(t)
	c.machine = New(append(slices.Clone(c.machine.games.Under(1)), gomoku.Swap2()))
	c.refuses(pb.Code_UNKNOWN_GAME, "arcade council propose enable-game swap2", "alice", invite("swap2", nil))
}

// dearGame counts its calls. Every move is legal, and it ends only at the limit.
func dearGame(calls *uint64) game.Game {
	return game.Game{Name: "dear", Rules: 1, Boards: []game.BoardMode{{
		Name: "only", Rows: 1, Columns: 1, Work: game.MaxMoveWork,
		Setup: func(*game.Board) { *calls++ },
		Play: func(*game.Board, string) (string, error) {
			*calls++
			return "m", nil
		},
	}}}
}

func moves(n int) string { return strings.TrimSpace(strings.Repeat("M ", n)) }

func TestEveryCallOfDearRulesIsPaidFor(t *testing.T) {
	var calls uint64
	c := chainWith(t, 2, dearGame(&calls))
	paid := func(account string, kind pb.ActionKind) pb.Receipt {
		t.Helper()
		c.block()
		tx := c.sign(account, account, uint64(c.now), kind)
		added := c.machine.Priced(tx, c.view().Params).Work - tx.Work
		calls = 0
		result := c.block(tx).Results[0]
		if result.Refusal != nil || added < calls*game.MaxMoveWork {
			t.Fatalf("%.80v calls the rules %d times, and pays for %d: %v", kind, calls, added/game.MaxMoveWork, result.Refusal)
		}
		return result.Receipt
	}
	longest := rulebook.OpeningLimit(2)
	paid("alice", &pb.Action_Create{Create: &pb.Create{Game: "dear", Host: "alice", Challenger: "bob"}})
	paid("alice", &pb.Action_Import{Import: &pb.Import{Game: "dear", Moves: moves(game.MaxMoves)}})
	id := paid("alice", invite("dear", &pb.Terms{Opening: moves(longest), Takebacks: true})).Ids[0]
	paid("bob", accept(id))
	by := func(ply int) *pb.Act {
		return &pb.Act{Game: "dear", Host: "alice", Challenger: "bob", Id: id, By: []string{"alice", "bob"}[ply%2], Move: "m"}
	}
	for ply := longest; ply < game.MaxMoves-1; ply++ {
		paid(by(ply).By, &pb.Action_Move{Move: by(ply)})
	}
	for ply := range 2 {
		paid(by(ply).By, &pb.Action_Undo{Undo: by(ply)})
	}
	for ply := range 2 {
		paid(by(ply).By, &pb.Action_Restart{Restart: by(ply)})
	}
	paid("alice", organise("dear", moves(longest), moves(longest)))
	c.refuses(pb.Code_TOO_MUCH_WORK, "send fewer actions or openings", "alice", organise("dear", slices.Repeat([]string{moves(longest)}, 12)...))

	tx := c.sign("alice", "alice", 1, &pb.Action_Move{Move: act("alice", "bob", 0, "alice", "a1")})
	if c.machine.Priced(tx, c.view().Params).Work != tx.Work {
		t.Error("a move of another game has become dearer")
	}
}

func TestABlockOfDearMovesKeepsToItsBudget(t *testing.T) {
	var calls uint64
	c := chainWith(t, 2, dearGame(&calls))
	budget := c.view().Params.Limits.BlockWork
	var txs []*Tx
	for n := range 10 {
		txs = append(txs, c.sign("alice", "alice", uint64(c.now)+uint64(n), &pb.Action_Import{Import: &pb.Import{Game: "dear", Moves: moves(600 + n)}}))
	}
	if last := c.block(txs...).Results[9].Refusal; calls == 0 || calls*game.MaxMoveWork > budget || pb.CodeOf(last) != pb.Code_BLOCK_FULL {
		t.Errorf("the block called the rules %d times, and its last transaction gives %v", calls, last)
	}

	// The openings of tournaments' matches are played in settlements.
	var ids []uint64
	for range 6 {
		id := c.must("alice", organise("dear", moves(rulebook.OpeningLimit(2)))).Ids[0]
		c.must("alice", &pb.Action_Join{Join: &pb.Entry{Tournament: id}})
		c.must("bob", &pb.Action_Join{Join: &pb.Entry{Tournament: id}})
		ids = append(ids, id)
	}
	var starts []pb.ActionKind
	for _, id := range ids {
		starts = append(starts, &pb.Action_Direct{Direct: &pb.Direct{Tournament: id, Power: pb.Power_POWER_START}})
	}
	c.must("alice", starts...)
	for range 10 {
		setAside := budget - c.view().TxBudget()
		calls = 0
		if c.block(); calls*game.MaxMoveWork > setAside {
			t.Fatalf("a settlement with %d of work called the rules %d times", setAside, calls)
		}
	}
	if running := len(c.view().Running("", 0, 100)); running != len(ids) {
		t.Errorf("%d matches have begun", running)
	}
}

func TestRulesThatWouldFailInASettlementFailBefore(t *testing.T) {
	misspells, noTurn := dearGame(new(uint64)), othello.Game()
	misspells.Boards[0].Play = func(_ *game.Board, move string) (string, error) {
		if move != "M" {
			return "", fmt.Errorf("%s is not legal", move)
		}
		return "m", nil
	}
	noTurn.Boards[0].Turn = func(*game.Board) game.Side { return game.Empty }
	c := chainWith(t, 2, misspells, noTurn)
	c.refuses(pb.Code_BAD_TERMS, "opening 1 of the book", "alice", organise("dear", "M"))
	c.refuses(pb.Code_RULES_FAILED, "player 0", "alice", organise("othello"))
	c.refuses(pb.Code_RULES_FAILED, "player 0", "alice", &pb.Action_Create{Create: &pb.Create{Game: "othello", Host: "alice", Challenger: "bob"}})
}
