package remote

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/cometbft/cometbft/libs/log"
	coretypes "github.com/cometbft/cometbft/rpc/core/types"
	rpcserver "github.com/cometbft/cometbft/rpc/jsonrpc/server"
	rpctypes "github.com/cometbft/cometbft/rpc/jsonrpc/types"
)

// serveChunks answers with a genesis in base64 chunks, through CometBFT's server.
func serveChunks(t *testing.T, chunks ...string) string {
	chunked := func(_ *rpctypes.Context, n uint) (*coretypes.ResultGenesisChunk, error) {
		return &coretypes.ResultGenesisChunk{ChunkNumber: int(n), TotalChunks: len(chunks), Data: chunks[n]}, nil
	}
	mux := http.NewServeMux()
	rpcserver.RegisterRPCFuncs(mux, map[string]*rpcserver.RPCFunc{"genesis_chunked": rpcserver.NewRPCFunc(chunked, "chunk")}, log.NewNopLogger())
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL
}

func TestALargeGenesisComesInChunks(t *testing.T) {
	if text, err := Genesis(t.Context(), serveChunks(t, "eyJh", "Ijox", "fQ==")); string(text) != `{"a":1}` || err != nil {
		t.Errorf("three chunks give %q and %v", text, err)
	}
	if _, err := Genesis(t.Context(), serveChunks(t, "eyJh", "")); err == nil || !strings.Contains(err.Error(), "garbled") {
		t.Errorf("an empty chunk gives %v", err)
	}
}
