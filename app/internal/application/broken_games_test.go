package application_test

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	abci "github.com/cometbft/cometbft/abci/types"

	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
)

// brokenGames has a tic-tac-toe with a bug for each of some moves, and a snake that panics.
func brokenGames(setup func(*game.Board)) game.Set {
	games := slices.Clone(testGames)
	board := games[0].Boards[0]
	play := board.Play
	board.Setup = setup
	board.Play = func(b *game.Board, move string) (string, error) {
		switch move {
		case "panic":
			b.Cells[0] = game.First
			panic("a bug in the rules\x1b[2J")
		case "index":
			return string(rune(b.Cells[len(move)*100])), nil
		case "two":
			return "two words", nil
		case "tab":
			return "a\tb", nil
		case "none":
			return "", nil
		case "long":
			return strings.Repeat("a", game.MaxMoveLength+1), nil
		case "outcome":
			b.Win(7, "nothing", nil)
			return move, nil
		case "once":
			return "never", nil
		case "never":
			return "", errors.New("not now")
		}
		return play(b, move)
	}
	games[0].Boards = []game.BoardMode{board}
	run := games[2].Runs[0]
	run.Start = func(game.Seed) game.Run { return nil }
	games[2].Runs = []game.RunMode{run}
	return games
}

func plainAct(by, move string) *pb.Act {
	return &pb.Act{Game: "tictactoe", Host: "alice", Challenger: "bob", By: by, Move: move}
}

func plainMove(by, move string) pb.ActionKind { return &pb.Action_Move{Move: plainAct(by, move)} }

func newBrokenChain(t *testing.T, protocol uint32) *testChain {
	e := newChainAt(t, protocol)
	e.games = brokenGames(nil)
	e.reopen()
	e.do("alice", createGame("alice", "bob"))
	return e
}

func (e *testChain) blamesTheRules(signer string, actions ...pb.ActionKind) {
	e.t.Helper()
	before, tx := e.entries(), e.sign(signer, actions...)
	results := e.block(tx, tx).TxResults
	if pb.Code(results[0].Code) != pb.Code_RULES_FAILED || pb.Code(results[1].Code) != pb.Code_NONCE_USED {
		e.t.Errorf("%v gives %v", actions, results)
	}
	if log := results[0].Log; strings.ContainsAny(log, "\x1b\n") || strings.Contains(log, ".go") {
		e.t.Errorf("the message is %q", log)
	}
	if !maps.Equal(before, e.entries()) {
		e.t.Errorf("%v changed the state", actions)
	}
}

func TestABugInAGameRefusesTheActionAndStopsNobody(t *testing.T) {
	e := newBrokenChain(t, 2)
	for _, move := range []string{"panic", "index", "two", "tab", "none", "long", "outcome"} {
		e.blamesTheRules("alice", createGame("alice", "carol"), plainMove("alice", move))
		e.blamesTheRules("alice", &pb.Action_Import{Import: &pb.Import{Game: "tictactoe", Moves: "a1 " + move}})
		e.blamesTheRules("alice", &pb.Action_Challenge{Challenge: &pb.Invite{Game: "tictactoe", Terms: &pb.Terms{Opening: move}}})
	}
	e.blamesTheRules("alice", &pb.Action_Submit{Submit: &pb.Submit{Game: "snake", Seed: make([]byte, 32), Inputs: []byte{1}, Work: 1e6}})

	// A move whose logged spelling is not legal shows only when the log is replayed.
	id := e.do("alice", &pb.Action_Challenge{Challenge: &pb.Invite{Game: "tictactoe", Terms: &pb.Terms{Opening: "once"}}})[0]
	e.blamesTheRules("bob", &pb.Action_Accept{Accept: &pb.Answer{Id: id}})
	e.do("alice", plainMove("alice", "once"))
	e.do("bob", plainMove("bob", "b2"))
	e.blamesTheRules("bob", &pb.Action_Undo{Undo: plainAct("bob", "")})
	e.do("bob", &pb.Action_Restart{Restart: plainAct("bob", "")})

	e.games = brokenGames(func(*game.Board) { panic("no board") })
	e.reopen()
	e.blamesTheRules("carol", createGame("carol", "bob"))
	e.blamesTheRules("bob", &pb.Action_Restart{Restart: plainAct("bob", "")})
}

func TestUnderProtocol1APanicInAGameIsAFault(t *testing.T) {
	e := newBrokenChain(t, 1)
	id := e.do("node0", &pb.Action_Propose{Propose: &pb.Change{Kind: &pb.Change_RaiseProtocol{RaiseProtocol: 2}}})[0]
	// The block of the vote still runs under the old protocol.
	txs := [][]byte{e.sign("node0", &pb.Action_Ready{Ready: &pb.Ready{Id: id}}), e.sign("alice", plainMove("alice", "panic"))}
	_, err := e.FinalizeBlock(t.Context(), &abci.RequestFinalizeBlock{Height: e.height + 1, Time: e.now, Txs: txs})
	if err == nil || e.fault == nil || !strings.Contains(e.fault.Error(), "a bug in the rules") || !strings.Contains(e.fault.Error(), "broken_games_test.go") {
		t.Fatalf("FinalizeBlock returns %v and reports %v", err, e.fault)
	}
}

func TestALogThatProtocol1SpoiledStopsNobodyAfterTheUpgrade(t *testing.T) {
	e := newBrokenChain(t, 1)
	e.do("alice", plainMove("alice", "none"))
	e.do("bob", plainMove("bob", "none"))
	e.voteOnUpgrade(true)
	e.blamesTheRules("bob", &pb.Action_Undo{Undo: plainAct("bob", "")})
	e.do("alice", &pb.Action_Close{Close: plainAct("alice", "")})
}
