package play

import (
	"reflect"
	"sync"
	"testing"

	"github.com/arcade/arcade/app/node/nodetest"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/outbox"
	"github.com/arcade/arcade/cmd/internal/transact"
	"github.com/arcade/arcade/internal/testkit"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/tictactoe"
)

var games = game.Set{tictactoe.Game()}

func player(t *testing.T, chain *nodetest.Chain, name string) Player {
	return Player{Sender: outbox.Sender{Box: outbox.Box{Dir: t.TempDir(), Games: games}, Node: chain.Client, Signer: transact.NewSigner(chain.Client, name, nodetest.Key(name))}}
}

func TestTwoWhoAskAtOnceMeetInOneGame(t *testing.T) {
	chain := nodetest.Start(t, games, "alice", "bob")
	players := []Player{player(t, chain, "alice"), player(t, chain, "bob")}
	for round, rated := range []bool{false, true} {
		var refs [2]MatchRef
		var both sync.WaitGroup
		for i, p := range players {
			request := Request{Game: "tictactoe", Opponent: players[1-i].Name()}
			if rated {
				request.Invite = &pb.Invite{Game: request.Game, To: request.Opponent, Terms: &pb.Terms{Rated: true}}
			}
			both.Go(func() {
				var err error
				if refs[i], err = p.Meet(testkit.Context(t), request); err != nil {
					t.Error(err)
				}
				refs[i].Sent = false
			})
		}
		both.Wait()
		inbox, err := chain.Inbox(t.Context(), "alice")
		if err != nil || refs[0] != refs[1] || rated != (refs[0].ID != 0) || len(inbox.Matches) != round+1 || len(inbox.Sent)+len(inbox.Received.Rows) > 0 {
			t.Fatalf("they play in %+v, and alice has %+v (%v)", refs, inbox, err)
		}
	}
}

func TestTheScoreToBeatIsTheNextAboveYourBest(t *testing.T) {
	chain := nodetest.Start(t, games, "alice", "bob")
	alice, bob, g := player(t, chain, "alice"), player(t, chain, "bob"), games[0]
	// The computer that never loses holds the bot to a draw, which scores 100.
	mode := &g.Runs[1]
	run := func(p Player, turns int) (toBeat string) {
		r, err := p.Begin(t.Context(), g, mode)
		if err != nil {
			t.Fatal(err)
		}
		r.FindRivals(t.Context())
		for bot := mode.Bot(); turns > 0 && !r.Over(); turns-- {
			if err := r.Step(bot(r.Run())); err != nil {
				t.Fatal(err)
			}
		}
		result := r.Finish()
		if r.Send(t.Context(), result); result.Unsent != nil {
			t.Fatal(result.Unsent)
		}
		rival, _ := r.ToBeat()
		return rival.Player
	}
	got := []string{run(alice, 9), run(bob, 1), run(bob, 1), run(alice, 1), run(bob, 9)}
	if want := []string{"", "alice", "bob", "alice", "alice"}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestALateCheckpointDoesNotShortenARun(t *testing.T) {
	p := Player{Sender: outbox.Sender{Box: outbox.Box{Dir: t.TempDir(), Games: games}}}
	r, err := p.Begin(t.Context(), games[0], &games[0].Runs[0])
	if err != nil {
		t.Fatal(err)
	}
	_ = r.Step([]game.Input{4})
	late := r.Saver()
	_ = r.Step([]game.Input{9})
	r.Finish()
	if err := late(); err != nil {
		t.Fatal(err)
	}
	if unsent, err := p.Box.Unsent(); err != nil || len(unsent) != 1 || unsent[0].Run.Ticks != 2 {
		t.Errorf("got %+v (%v)", unsent, err)
	}
}

func TestChangesTellEachMoveByItself(t *testing.T) {
	match := func(revision uint64, winner string, moves ...string) row.Match {
		return row.Match{
			Game: row.Game{Host: "alice", Challenger: "bob", Winner: winner}, GameName: "tictactoe", Rules: 1,
			Moves: moves, Revision: revision, Ended: winner != "none", Reason: "three in a row",
		}
	}
	changes, err := Changes(match(1, "none", "a1", "a2", "c3"), match(2, "alice", "a1", "a2", "b1", "b2", "c1"), games)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, change := range changes {
		got = append(got, change.Text+": "+change.Winner)
	}
	want := []string{
		"1 move taken back: none", "3. alice plays b1: none", "4. bob plays b2: none", "5. alice plays c1: alice", "alice wins by three in a row: alice",
	}
	if !reflect.DeepEqual(got, want) || !reflect.DeepEqual(changes[1].Board, []int{1, 1, 0, 2, 0, 0, 0, 0, 0}) || changes[1].Turn != "bob" {
		t.Errorf("got %q, the second of them %+v", got, changes[1])
	}
}
