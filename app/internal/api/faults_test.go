package api_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	dbm "github.com/cometbft/cometbft-db"
	"github.com/gorilla/websocket"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/node"
	"github.com/arcade/arcade/app/node/nodetest"
	"github.com/arcade/arcade/internal/testkit"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/snake"
	"github.com/arcade/arcade/x/tictactoe"
)

// nodeLog is a node's log, which a test may read while the node runs.
type nodeLog struct {
	mutex sync.Mutex
	text  bytes.Buffer
}

func (l *nodeLog) Write(line []byte) (int, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.text.Write(line)
}

// take returns what was logged since the last call.
func (l *nodeLog) take() string {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	defer l.text.Reset()
	return l.text.String()
}

func get(t *testing.T, url string) (int, []byte) {
	t.Helper()
	response, err := testkit.HTTP.Get(url)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	return response.StatusCode, must(io.ReadAll(response.Body))
}

func dial(t *testing.T, url string) *websocket.Conn {
	t.Helper()
	conn, response, err := websocket.DefaultDialer.Dial("ws"+strings.TrimPrefix(url, "http"), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	t.Cleanup(func() { conn.Close() })
	_ = conn.SetReadDeadline(time.Now().Add(time.Minute))
	return conn
}

type blindRun struct{ game.Run }

func (blindRun) View() game.View   { panic("cannot draw /secret/file") }
func (r blindRun) Clone() game.Run { return blindRun{r.Run.Clone()} }

// undrawable returns games that panic when they are drawn.
func undrawable() game.Set {
	board, run := tictactoe.Game(), snake.Game()
	board.Boards[0].Play = func(*game.Board, string) (string, error) { panic("cannot draw /secret/file") }
	start := run.Runs[0].Start
	run.Runs[0].Start, run.Runs[0].Bot = func(seed game.Seed) game.Run { return blindRun{start(seed)} }, nil
	return game.Set{board, run}
}

func TestAFaultIsLoggedAndAnsweredAsInternal(t *testing.T) {
	chain := nodetest.Start(t, game.Set{tictactoe.Game(), snake.Game()}, "alice", "bob")
	made := must(chain.Signer("alice").Send(t.Context(), &pb.Action_Create{Create: &pb.Create{Game: "tictactoe", Host: "alice", Challenger: "bob"}}))
	must(chain.Signer("bob").Send(t.Context(), &pb.Action_Create{Create: &pb.Create{Game: "tictactoe", Host: "bob", Challenger: "alice"}}))
	chain.Stop()
	results := must(dbm.NewGoLevelDB("state", must(chain.Config.EngineConfig(chain.Home)).DBDir()))
	key := fmt.Appendf(nil, "abciResponsesKey:%d", made.Height)
	if !must(results.Has(key)) || results.Delete(key) != nil || results.Close() != nil {
		t.Fatal("cannot remove the results of a block")
	}
	log := new(nodeLog)
	running := must(node.Start(chain.Home, chain.Config, undrawable(), log))
	defer func() { _ = running.Stop() }()

	const panicked, damaged = "cannot draw", "damaged"
	expect := func(what string, told *pb.Error, cause string) {
		t.Helper()
		if told.Code != pb.Code_INTERNAL || strings.Contains(told.Message, "/") || strings.Contains(told.Message, "goroutine") {
			t.Errorf("%s: the caller is told %v: %s", what, told.Code, told.Message)
		}
		if logged := log.take(); !strings.Contains(logged, cause) || !strings.Contains(logged, "goroutine") {
			t.Errorf("%s: the log lacks the cause or its stack: %s", what, logged)
		}
	}
	height := fmt.Sprint(made.Height)
	for path, cause := range map[string]string{
		"previews/snake": panicked, "boards/tictactoe": panicked, "blocks/" + height: damaged, "txs/" + made.Hash: damaged, "stream?from=" + height: damaged,
	} {
		status, body := get(t, chain.URL()+"/v1/"+path)
		var told pb.Error
		if json.Unmarshal(body, &told) != nil || status != http.StatusInternalServerError {
			t.Errorf("%s: status %d: %s", path, status, body)
		}
		expect(path, &told, cause)
	}

	var rpc struct {
		Result struct {
			Response struct {
				Code pb.Code
				Log  string
			}
		}
	}
	_, body := get(t, chain.URL()+`/abci_query?path="/v1/boards/tictactoe"`)
	_ = json.Unmarshal(body, &rpc)
	expect("abci_query", &pb.Error{Code: rpc.Result.Response.Code, Message: rpc.Result.Response.Log}, panicked)

	// A stream that meets the damage on its way ends there, and does not connect again.
	var last error
	for _, last = range chain.Watch(testkit.Context(t), client.Topic{}, made.Height-1) {
		if last != nil && pb.CodeOf(last) != pb.Code_INTERNAL {
			t.Fatal(last)
		}
	}
	expect("Watch", &pb.Error{Code: pb.CodeOf(last), Message: last.Error()}, damaged)

	refusalOf := func(conn *websocket.Conn) *pb.Error {
		var told pb.Error
		for err := error(nil); err == nil && told.Code == pb.Code_OK; {
			err = conn.ReadJSON(&told)
		}
		return &told
	}
	expect("a stream's socket", refusalOf(dial(t, fmt.Sprint(chain.URL(), "/v1/stream?from=", made.Height-1))), damaged)
	play := dial(t, chain.URL()+"/v1/play")
	_ = play.WriteMessage(websocket.TextMessage, []byte(`{"game":"snake","rules":1,"seed":"1"}`))
	_ = play.WriteMessage(websocket.TextMessage, []byte(`{"tick":0}`))
	expect("the play socket", refusalOf(play), panicked)

	if status, body := get(t, chain.URL()+"/v1/health"); status != http.StatusOK {
		t.Errorf("after the faults, health is %d: %s", status, body)
	}
}
