package client_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/node/nodetest"
	"github.com/arcade/arcade/internal/testkit"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/gomoku"
	"github.com/arcade/arcade/x/tictactoe"
)

var games = game.Set{tictactoe.Game(), gomoku.Game()}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func create() pb.ActionKind {
	return &pb.Action_Create{Create: &pb.Create{Game: "tictactoe", Host: "alice", Challenger: "bob"}}
}

func restart(by string) pb.ActionKind {
	return &pb.Action_Restart{Restart: &pb.Act{Game: "tictactoe", Host: "alice", Challenger: "bob", By: by}}
}

func TestTwoHundredCallersOfOneAccountNeedNoOrder(t *testing.T) {
	chain := nodetest.Start(t, games, "alice", "bob")
	alice := chain.Signer("alice")
	must(alice.Send(t.Context(), create()))
	var callers sync.WaitGroup
	for range 200 {
		// Submit, unlike Send, would not hide a nonce error by signing again.
		callers.Go(func() {
			if _, err := chain.Submit(t.Context(), must(alice.Sign(t.Context(), restart("alice")))); err != nil {
				t.Error(err)
			}
		})
	}
	callers.Wait()
	if m := must(chain.Between(t.Context(), "tictactoe", "alice", "bob"))[0]; m.Revision != 201 {
		t.Errorf("the game changed %d times, want 201", m.Revision)
	}
}

func TestAClientCatchesUpWithAFasterClock(t *testing.T) {
	chain := nodetest.Start(t, games, "alice", "bob")
	alice, ahead := chain.Signer("alice"), time.Now().Add(4*time.Minute).UnixMicro()
	authorize := &pb.Action_Authorize{Authorize: &pb.Authorize{PublicKey: chain.Signer("phone").PublicKey(), Expires: ahead}}
	body := &pb.TxBody{
		Format: pb.TxFormat, ChainId: must(chain.ChainID(t.Context())), Account: "alice", PublicKey: alice.PublicKey(),
		Nonce: uint64(ahead), Expires: ahead, Actions: []*pb.Action{{Kind: authorize}},
	}
	must(chain.Submit(t.Context(), pb.Sign(body, nodetest.Key("alice"))))
	if _, err := chain.Client.Signer("alice", nodetest.Key("phone")).Send(t.Context(), create()); err != nil {
		t.Fatal(err)
	}
}

// losing returns a client whose first answers to transactions are lost on the way
// back, and the bodies that it has sent.
func losing(t *testing.T, chain *nodetest.Chain, answers int64) (*client.Client, func() []string) {
	proxy := httputil.NewSingleHostReverseProxy(must(url.Parse(chain.URL())))
	proxy.ErrorLog = log.New(io.Discard, "", 0)
	var mutex sync.Mutex
	var sent []string
	var lost atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			body := string(must(io.ReadAll(r.Body)))
			r.Body = io.NopCloser(strings.NewReader(body))
			mutex.Lock()
			sent = append(sent, body)
			mutex.Unlock()
			if lost.Add(1) <= answers {
				proxy.ServeHTTP(httptest.NewRecorder(), r)
				panic(http.ErrAbortHandler)
			}
		}
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return must(client.New(server.URL)), func() []string {
		mutex.Lock()
		defer mutex.Unlock()
		return slices.Clone(sent)
	}
}

func TestALostAnswerSendsTheSameBytesAndActsOnce(t *testing.T) {
	chain := nodetest.Start(t, games, "alice", "bob")
	for _, want := range []pb.Code{pb.Code_OK, pb.Code_GAME_EXISTS} {
		node, sent := losing(t, chain, 2)
		receipt, err := node.Signer("alice", nodetest.Key("alice")).Send(t.Context(), create())
		if pb.CodeOf(err) != want || receipt.Height == 0 {
			t.Errorf("got %+v and %v, want the first copy's result %s", receipt, err, want)
		}
		if bodies := sent(); len(bodies) != 3 || len(slices.Compact(bodies)) != 1 {
			t.Errorf("sent %q, want the same bytes three times", bodies)
		}
	}
}

func TestAnOutcomeThatIsNeverLearnedNamesTheHash(t *testing.T) {
	chain := nodetest.Start(t, games, "alice", "bob")
	node, sent := losing(t, chain, 1<<30)
	ctx, giveUp := context.WithCancel(t.Context())
	go func() {
		testkit.ComesTrue(func() bool { return len(sent()) >= 2 })
		giveUp()
	}()
	receipt, err := node.Signer("alice", nodetest.Key("alice")).Send(ctx, create())
	if pb.CodeOf(err) != pb.Code_OUTCOME_UNKNOWN || !strings.Contains(err.Error(), receipt.Hash) {
		t.Fatalf("got %+v and %v", receipt, err)
	}
	if tx := must(chain.Tx(t.Context(), receipt.Hash)); tx.Code != pb.Code_OK || tx.Actions[0].Name != "create" {
		t.Fatalf("the hash leads to %+v", tx)
	}
}

func TestAReplayIsRefusedAndKeepsTheFirstResult(t *testing.T) {
	chain := nodetest.Start(t, games, "alice", "bob")
	for _, first := range []pb.Code{pb.Code_OK, pb.Code_GAME_EXISTS} {
		tx := must(chain.Signer("alice").Sign(t.Context(), create()))
		if _, err := chain.Submit(t.Context(), tx); pb.CodeOf(err) != first {
			t.Fatalf("got %v, want %s", err, first)
		}
		if _, err := chain.Submit(t.Context(), tx); pb.CodeOf(err) != pb.Code_NONCE_USED {
			t.Errorf("sent again: %v", err)
		}
		if found := must(chain.Tx(t.Context(), pb.TxHash(tx))); found.Code != first {
			t.Errorf("the hash now has the result %s, want %s", found.Code, first)
		}
	}
}

func TestEachTransactionOfABatchHasItsOwnResult(t *testing.T) {
	chain := nodetest.Start(t, games, "alice", "bob")
	alice := chain.Signer("alice")
	good := must(alice.Sign(t.Context(), create()))
	forged := slices.Clone(good)
	forged[len(forged)-40]++
	txs := [][]byte{good, forged, {}, make([]byte, pb.MaxTxBytes+1), make([]byte, 3*pb.MaxTxBytes), must(alice.Sign(t.Context(), restart("bob")))}
	var got []pb.Code
	for _, receipt := range must(chain.SubmitAll(t.Context(), txs)) {
		got = append(got, receipt.Code)
	}
	want := []pb.Code{pb.Code_OK, pb.Code_BAD_SIGNATURE, pb.Code_BAD_ENCODING, pb.Code_TOO_LARGE, pb.Code_TOO_LARGE, pb.Code_MISSING_AUTHORITY}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAWatcherMissesNothingInABurstOrARestart(t *testing.T) {
	chain := nodetest.Start(t, games, "alice", "bob")
	alice, ctx := chain.Signer("alice"), t.Context()
	from := must(alice.Send(ctx, create())).Height + 1

	var want []string
	burst := func() {
		var txs [][]byte
		for range 20 {
			// One transaction's 25 moves are certain to share a block.
			var actions []pb.ActionKind
			for range 25 {
				cell := game.Point{Row: len(want) % 3, Column: len(want) / 3 % 3}.String()
				move := &pb.Act{Game: "tictactoe", Host: "alice", Challenger: "bob", By: "alice", Move: cell}
				actions, want = append(actions, &pb.Action_Move{Move: move}, restart("alice")), append(want, cell)
			}
			txs = append(txs, must(alice.Sign(ctx, actions...)))
		}
		for _, receipt := range must(chain.SubmitAll(ctx, txs)) {
			must(0, receipt.Err())
		}
	}
	burst()
	var got []string
	disconnected := false
	for update, err := range chain.Watch(testkit.Context(t), client.Topic{Account: "bob"}, from) {
		if err != nil && !errors.Is(err, client.ErrUnreachable) {
			t.Fatal(err)
		}
		disconnected = disconnected || err != nil
		for _, event := range update.Events {
			if event.Type == "move" {
				got = append(got, event.Detail)
			}
		}
		if len(got) > 0 && len(want) == 500 {
			// The second burst is older than the node's memory when the watcher returns.
			chain.Restart()
			burst()
			chain.Restart()
		}
		if len(got) >= 1000 {
			break
		}
	}
	if !slices.Equal(got, want) || !disconnected {
		t.Errorf("saw %d moves of %d, in order: %v; was told of the lost node: %v", len(got), len(want), slices.Equal(got, want), disconnected)
	}
}

func TestAddressesAndServersThatAreNoNode(t *testing.T) {
	for typed, want := range map[string]string{"9000": "http://127.0.0.1:9000", ":9000": "http://127.0.0.1:9000", "localhost:1": "http://localhost:1", "https://a.example/x/#/lobby": "https://a.example/x", "ftp://a": "", "": ""} {
		if node, err := client.New(typed); (err != nil) != (want == "") || err == nil && node.URL() != want {
			t.Errorf("New(%q) gives %v, %v", typed, node, err)
		}
	}
	page := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>") }))
	node := must(client.New(page.URL))
	if _, err := node.Info(t.Context()); err == nil || !strings.Contains(err.Error(), "Arcade node") {
		t.Errorf("a web page gives %v", err)
	}
	page.Close()

	down := httptest.NewServer(nil)
	down.Close()
	node = must(client.New(down.URL))
	node.PinChain("any")
	if _, err := node.Signer("alice", nodetest.Key("alice")).Send(t.Context(), restart("alice")); !errors.Is(err, client.ErrUnreachable) || pb.CodeOf(err) != pb.Code_OK {
		t.Errorf("a node that is down gives %v", err)
	}
}
