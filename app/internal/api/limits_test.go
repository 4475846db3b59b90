package api_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	rpchttp "github.com/cometbft/cometbft/rpc/client/http"
	coretypes "github.com/cometbft/cometbft/rpc/core/types"
	cmttypes "github.com/cometbft/cometbft/types"
	"github.com/gorilla/websocket"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/node/nodetest"
	"github.com/arcade/arcade/internal/testkit"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/tetromino"
	"github.com/arcade/arcade/x/tictactoe"
)

func create(host, challenger string) pb.ActionKind {
	return &pb.Action_Create{Create: &pb.Create{Game: "tictactoe", Host: host, Challenger: challenger}}
}

// sendRaw writes a request, or the start of one, and leaves the connection open.
func sendRaw(t *testing.T, chain *nodetest.Chain, text string) net.Conn {
	conn := must(net.Dial("tcp", strings.TrimPrefix(chain.URL(), "http://")))
	t.Cleanup(func() { _ = conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(time.Minute))
	_, _ = io.WriteString(conn, text) // The node may refuse it midway.
	return conn
}

func statusOn(conn net.Conn) (status int, closes bool) {
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		return 0, true
	}
	defer response.Body.Close()
	return response.StatusCode, response.Close
}

func postHead(path string, size int) string {
	return fmt.Sprintf("POST %s HTTP/1.1\r\nHost: x\r\nContent-Length: %d\r\n\r\n", path, size)
}

func TestLimitsApplyBeforeABodyHasArrived(t *testing.T) {
	t.Parallel()
	chain := nodetest.Start(t, game.Set{tictactoe.Game()})
	for name, c := range map[string]struct {
		start  string
		status int
	}{
		"too many bytes":        {postHead("/v1/txs", 5<<20), http.StatusRequestEntityTooLarge},
		"too many transactions": {postHead("/v1/txs", 4<<20) + `{"txs":[` + strings.Repeat(`"",`, 1000), http.StatusRequestEntityTooLarge},
		"too long a call":       {postHead("/", 2<<20), http.StatusBadRequest},
	} {
		if status, closes := statusOn(sendRaw(t, chain, c.start)); status != c.status || !closes {
			t.Errorf("%s: status %d, and the connection closes: %v", name, status, closes)
		}
	}
	// A proxy sends a whole body before it looks for an answer.
	proxy := sendRaw(t, chain, strings.Replace(postHead("/v1/txs", 12<<20), "Host", "Connection: close\r\nHost", 1))
	if _, err := proxy.Write(make([]byte, 12<<20)); err != nil {
		t.Errorf("a refusal resets the connection: %v", err)
	} else if status, _ := statusOn(proxy); status != http.StatusRequestEntityTooLarge {
		t.Errorf("a proxy gets the status %d", status)
	}
	if _, closes := statusOn(sendRaw(t, chain, postHead("/v1/txs", 2)+"{}")); closes {
		t.Error("the connection closes after a whole body")
	}
	if receipts, err := chain.SubmitAll(t.Context(), make([][]byte, 1000)); err != nil || len(receipts) != 1000 {
		t.Errorf("a thousand transactions get %d receipts and %v", len(receipts), err)
	}
}

func TestAPlayerGetsInPastIdleConnectionsAndUnfinishedPosts(t *testing.T) {
	t.Parallel()
	chain := nodetest.Start(t, game.Set{tictactoe.Game()}, "alice", "bob")
	chain.Config.HTTP.MaxConnections = 32
	chain.Restart()
	for range 32 {
		sendRaw(t, chain, "")
		sendRaw(t, chain, postHead("/v1/txs", 100)+`{"txs":`)
		sendRaw(t, chain, "GET /websocket HTTP/1.1\r\nHost: x\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"+
			"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n")
	}
	if status, body := get(t, chain.URL()+"/v1/health"); status != http.StatusOK {
		t.Errorf("health is %d: %s", status, body)
	}
	made := must(chain.Signer("alice").Send(t.Context(), create("alice", "bob")))
	for update, err := range chain.Watch(testkit.Context(t), client.Topic{Account: "bob"}, made.Height) {
		if err != nil {
			t.Fatal(err)
		}
		if len(update.Events) > 0 {
			break
		}
	}
}

func TestLargeAnswersWaitForMemoryAndSmallOnesDoNot(t *testing.T) {
	t.Parallel()
	rules := tetromino.Game()
	chain := nodetest.Start(t, game.Set{tictactoe.Game(), rules}, "alice", "bob")
	chain.Config.Requests.MaxMemoryMB = 100
	chain.Restart()
	// The log outlasts its game, so the run is refused, but only in its block.
	log := game.Log{Ticks: 20_000}
	for i := range 4 * log.Ticks {
		log.Inputs = append(log.Inputs, game.TimedInput{Tick: i / 4})
	}
	run := &pb.Submit{Game: rules.Name, Seed: make([]byte, 32), Inputs: rules.Runs[0].Encode(log), Work: rules.Runs[0].Work(log)}
	large, err := chain.Signer("alice").Send(t.Context(), &pb.Action_Submit{Submit: run})
	if large.Height == 0 {
		t.Fatal(err)
	}
	paths := strings.Fields(fmt.Sprintf(`/v1/history?from=%[1]d /v1/blocks/%[1]d /v1/txs/%[2]s
		/block?height=%[1]d /block_results?height=%[1]d /tx?hash=0x%[2]s /dump_consensus_state`, large.Height, large.Hash))
	for _, path := range paths {
		if status, body := get(t, chain.URL()+path); status != http.StatusOK {
			t.Fatalf("%s: status %d: %s", path, status, body)
		}
	}

	// Replays hold their memory without being idle, so they do not give way.
	for refusal := new(pb.Error); refusal.Code != pb.Code_BUSY; {
		replay := dial(t, chain.URL()+"/v1/play")
		_ = replay.WriteMessage(websocket.TextMessage, []byte(`{"game":"tetromino","rules":1,"seed":"1","log":"Aw==","replay":true}`))
		if err := replay.ReadJSON(refusal); err != nil {
			t.Fatal(err)
		}
	}
	var callers sync.WaitGroup
	for _, path := range paths {
		callers.Go(func() {
			if _, body := get(t, chain.URL()+path); !bytes.Contains(body, []byte("hold the memory")) {
				t.Errorf("%s: %.200s", path, body)
			}
		})
	}
	must(chain.Signer("bob").Send(t.Context(), create("bob", "alice")))
	must(chain.Between(t.Context(), "tictactoe", "alice", "bob"))
	if err := dial(t, chain.URL()+"/v1/stream?account=bob").ReadJSON(new(pb.Error)); err != nil {
		t.Error(err)
	}
	callers.Wait()
}

func TestABatchIsAnsweredCallByCall(t *testing.T) {
	t.Parallel()
	chain := nodetest.Start(t, game.Set{tictactoe.Game()}, "alice", "bob")
	post := func(body string) []byte {
		response, err := testkit.HTTP.Post(chain.URL(), "application/json", strings.NewReader(body))
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		return must(io.ReadAll(response.Body))
	}
	calls := []string{
		`{"jsonrpc":"2.0","id":1,"method":"block","params":{"height":"1"}}`,
		`{"jsonrpc":"2.0","id":"two","method":"no_such_method"}`,
		`{"jsonrpc":"2.0","id":3,"method":"block_results","params":["1"]}`,
		`{"jsonrpc":"2.0","id":4,"method":"subscribe","params":{"query":"tm.event='Tx'"}}`,
	}
	var alone [][]byte
	for _, call := range calls {
		alone = append(alone, post(call))
	}
	notification := `{"jsonrpc":"2.0","method":"health"}`
	if got, want := post(" ["+notification+","+strings.Join(calls, ",")+"]"), fmt.Sprintf("[%s]", bytes.Join(alone, []byte(","))); string(got) != want {
		t.Errorf("the batch gives\n%s\nand its calls alone\n%s", got, want)
	}
	if got := post("[" + strings.Repeat(calls[0]+",", 100) + calls[0] + "]"); !json.Valid(got) || !bytes.Contains(got, []byte("exceeds maximum (100)")) {
		t.Errorf("101 calls give %.200s", got)
	}
}

func TestCometBFTsOwnClientSubscribes(t *testing.T) {
	t.Parallel()
	chain := nodetest.Start(t, game.Set{tictactoe.Game()}, "alice", "bob")
	const query = "tm.event='Tx'"
	socket := dial(t, chain.URL()+"/websocket")
	call := func(message string) string {
		_ = socket.WriteMessage(websocket.TextMessage, []byte(message))
		_, answer, err := socket.ReadMessage()
		return fmt.Sprint(string(answer), err)
	}
	subscribe := `{"jsonrpc":"2.0","id":7,"method":"subscribe","params":["` + query + `"]}`
	for _, step := range [][2]string{
		{`{`, `"code":-32700`}, {subscribe, `"id":7,"result":{}`}, {subscribe, "already subscribed"},
		{`{"jsonrpc":"2.0","id":8,"method":"subscribe","params":["="]}`, "failed to parse query"},
		{`{"jsonrpc":"2.0","id":9,"method":"unsubscribe_all"}`, `"id":9,"result":{}`},
	} {
		if got := call(step[0]); !strings.Contains(got, step[1]) {
			t.Errorf("%s gives %s", step[0], got)
		}
	}

	comet := must(rpchttp.New(chain.URL(), "/websocket"))
	if err := comet.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = comet.Stop() }()
	events := must(comet.Subscribe(testkit.Context(t), "", query, 100))
	// The client does not wait for its subscription, so send until an event comes.
	sent := map[string]bool{}
	var event coretypes.ResultEvent
	for deadline := time.Now().Add(time.Minute); event.Data == nil && time.Now().Before(deadline); {
		receipt, _ := chain.Signer("alice").Send(t.Context(), create("alice", "bob"))
		sent[receipt.Hash] = true
		select {
		case event = <-events:
		default:
		}
	}
	if tx, ok := event.Data.(cmttypes.EventDataTx); !ok || !sent[pb.TxHash(tx.Tx)] {
		t.Errorf("the event is %+v", event)
	}
	if got := call(`{"jsonrpc":"2.0","id":10,"method":"health"}`); !strings.Contains(got, `"id":10,"result":{}`) {
		t.Errorf("a socket without subscriptions hears %.200s", got)
	}
}
