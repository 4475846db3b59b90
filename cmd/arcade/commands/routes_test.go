package commands

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/arcade/arcade/cmd/arcade/internal/harness"
	"github.com/arcade/arcade/internal/testkit"
)

func TestTheRoutesAsCurlAndCometBFTClientsUseThem(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	node := h.Serve("dev", "--port", "0")
	ask := func(path, body string, status int, want string) {
		t.Helper()
		request, _ := http.NewRequest(http.MethodGet, node.URL+path, nil)
		if body != "" {
			request, _ = http.NewRequest(http.MethodPost, node.URL+path, strings.NewReader(body))
			request.Header.Set("Content-Type", "text/plain")
		}
		response, err := testkit.HTTP.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		if text, _ := io.ReadAll(response.Body); response.StatusCode != status || !strings.Contains(string(text), want) {
			t.Errorf("%s %.100s: %s %.600s\nwant %d and %s", path, body, response.Status, text, status, want)
		}
	}
	signed := harness.Read[struct{ Hash, Tx string }](h, "push", "action", "tictactoe", "create", `["bob","alice"]`, "-p", "alice", "--no-broadcast")
	table := `{"code":"tictactoe","scope":"alice","table":"games","json":true}`
	ask("/v1/chain/get_table_rows", table, 200, `"rows":[]`)
	ask("/", `{"jsonrpc":"2.0","id":1,"method":"broadcast_tx_commit","params":{"tx":"`+signed.Tx+`"}}`, 200, `"events":[{"type":"create"`)
	ask("/v1/chain/get_table_rows", table, 200, `"rows":[{"challenger":"bob","host":"alice","turn":"alice","winner":"none","board":[0,0,0,0,0,0,0,0,0]}]`)
	ask("/v1/chain/get_info", "", 200, fmt.Sprintf(`"chain_id":"%x"`, sha256.Sum256([]byte(node.ChainID))))
	ask("/v1/chain/get_info", "{}", 200, `"head_block_producer":"validator"`)
	ask("/tx?hash=0x"+signed.Hash, "", 200, signed.Tx)
	ask("/abci_query?prove=true&path="+url.QueryEscape(`"/row/match/tictactoe/alice/bob/0"`), "", 200, `"type":"ics23:smt"`)

	ask("/v1/txs", `{"txs":["`+signed.Tx+`"]}`, 200, `"code":6,`)
	ask("/v1/txs", `{"tx":[]}`, 400, `did you mean \"txs\"?`)
	ask("/v1/txs", `{"txs":["*"]}`, 400, "base64")
	ask("/v1/txs", `{"txs":`, 400, "JSON is broken")
	ask("/v1/txs", `{"txs":[`+strings.Repeat(`"",`, 1000)+`""]}`, 413, "the limit is 1000")
	ask("/v1/chain/get_table_rows", strings.Repeat(" ", 10_000), 413, "over the limit")
	ask("/v1/chain/get_table_rows", `{"code":"tictacto","scope":"a","table":"games"}`, 404, `"details":[{"message":"unknown game \"tictacto\"; did you mean`)
	ask("/v1/txs/xyz", "", 400, "64 hexadecimal digits")
	ask("/v1/blocks/999", "", 404, "holds the blocks from 1")
	ask("/v1/stream?account=alcie", "", 404, `did you mean \"alice\"?`)
	ask("/v1/txs", "", 404, "did you mean POST /v1/txs?")
}
