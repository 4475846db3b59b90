package web_test

import (
	"io"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/arcade/arcade/app/node/nodetest"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/internal/testkit"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/snake"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fetch(t *testing.T, url, header, value string) (int, http.Header, string) {
	t.Helper()
	request, err := http.NewRequest(http.MethodGet, url, nil)
	check(t, err)
	request.Header.Set(header, value)
	response, err := testkit.HTTP.Do(request)
	check(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	check(t, err)
	return response.StatusCode, response.Header, string(body)
}

// dial returns nil if the node refuses the origin.
func dial(t *testing.T, chain *nodetest.Chain, path, origin string) *websocket.Conn {
	t.Helper()
	conn, response, err := websocket.DefaultDialer.Dial("ws"+strings.TrimPrefix(chain.URL(), "http")+path, http.Header{"Origin": {origin}})
	if response != nil {
		defer response.Body.Close()
		if response.StatusCode == http.StatusForbidden {
			return nil
		}
	}
	check(t, err)
	t.Cleanup(func() { conn.Close() })
	check(t, conn.SetReadDeadline(time.Now().Add(testkit.Patience)))
	return conn
}

func TestThePageIsServedUnderAStrictPolicy(t *testing.T) {
	chain := nodetest.Start(t, game.Set{snake.Game()})
	for path, kind := range map[string]string{"/": "text/html", "/page/page.js": "text/javascript", "/page/page.css": "text/css"} {
		status, header, body := fetch(t, chain.URL()+path, "Accept-Encoding", "identity")
		policy := header.Get("Content-Security-Policy")
		if status != http.StatusOK || body == "" || !strings.HasPrefix(header.Get("Content-Type"), kind) ||
			!strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "'unsafe") || strings.Contains(policy, "*") {
			t.Errorf("%s: status %d with %v", path, status, header)
		}
		_, header, _ = fetch(t, chain.URL()+path, "Accept", "*/*")
		if status, _, _ := fetch(t, chain.URL()+path, "If-None-Match", header.Get("ETag")); status != http.StatusNotModified {
			t.Errorf("%s: status %d for a copy that is current", path, status)
		}
	}
}

func TestOtherSitesFollowTheSetting(t *testing.T) {
	chain := nodetest.Start(t, game.Set{snake.Game()})
	const friend, stranger = "https://friend.example", "https://stranger.example"
	for _, origins := range [][]string{nil, {friend}, {"*"}} {
		chain.Config.HTTP.Origins = origins
		chain.Restart()
		for origin, want := range map[string]bool{chain.URL(): true, friend: origins != nil, stranger: len(origins) > 0 && origins[0] == "*"} {
			for _, path := range []string{"/v1/play", "/v1/stream", "/websocket"} {
				if got := dial(t, chain, path, origin) != nil; got != want {
					t.Errorf("with the origins %v, %s from %s connects: %v", origins, path, origin, got)
				}
			}
			_, header, _ := fetch(t, chain.URL()+"/v1/info", "Origin", origin)
			if got := header.Get("Access-Control-Allow-Origin") != ""; got != want && origin != chain.URL() {
				t.Errorf("with the origins %v, %s may read: %v", origins, origin, got)
			}
		}
	}
}

func TestRunsAreCapped(t *testing.T) {
	chain := nodetest.Start(t, game.Set{snake.Game()})
	chain.Config.HTTP.MaxRuns = 2
	chain.Restart()
	open := func(message string) (*websocket.Conn, pb.Code) {
		conn := dial(t, chain, "/v1/play", chain.URL())
		check(t, conn.WriteMessage(websocket.TextMessage, []byte(message)))
		var refusal pb.Error
		check(t, conn.ReadJSON(&refusal))
		return conn, refusal.Code
	}
	const opening = `{"game":"snake","rules":1,"seed":"1"}`
	if _, code := open("{"); code != pb.Code_BAD_REQUEST {
		t.Fatalf("broken JSON got the code %v", code)
	}
	const watching = `{"game":"snake","rules":1,"seed":"1","watch":true}`
	_, code := open(watching)
	if _, second := open(watching); code != pb.Code_OK || second != pb.Code_BUSY {
		t.Fatalf("two watchers got the codes %v and %v", code, second)
	}
	first, code := open(opening)
	if _, second := open(opening); code != pb.Code_OK || second != pb.Code_BUSY {
		t.Fatalf("two runs got the codes %v and %v", code, second)
	}
	first.Close()
	testkit.Eventually(t, "the place of the run that has left is given out again", func() bool {
		_, code := open(opening)
		return code == pb.Code_OK
	})
}

func TestAStreamOverAWebSocketResumesAndEndsWithTheNode(t *testing.T) {
	chain := nodetest.Start(t, game.Set{snake.Game()}, "alice")
	receipt, err := chain.Signer("alice").Send(t.Context(), &pb.Action_Start{Start: &pb.Start{Game: "snake"}})
	check(t, err)
	conn := dial(t, chain, "/v1/stream?account=alice&from=1", chain.URL())
	var first, second row.Update
	check(t, conn.ReadJSON(&first))
	check(t, conn.ReadJSON(&second))
	if len(first.Events) != 0 || second.Height != receipt.Height || second.Events[0].Type != "start" {
		t.Fatalf("got %+v and %+v", first, second)
	}
	chain.Stop()
	for err == nil {
		err = conn.ReadJSON(&first)
	}
	if os.IsTimeout(err) {
		t.Fatal("the stream outlives the node")
	}
}
