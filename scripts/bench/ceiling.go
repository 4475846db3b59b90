package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	abci "github.com/cometbft/cometbft/abci/types"
	cmtconfig "github.com/cometbft/cometbft/config"
	cmtlog "github.com/cometbft/cometbft/libs/log"
	cmtnode "github.com/cometbft/cometbft/node"
	"github.com/cometbft/cometbft/p2p"
	"github.com/cometbft/cometbft/privval"
	"github.com/cometbft/cometbft/proxy"

	"github.com/arcade/arcade/app/node"
)

// idleApp only counts what it is given.
type idleApp struct {
	abci.BaseApplication
	executed  int64
	committed atomic.Int64
}

func (a *idleApp) FinalizeBlock(ctx context.Context, request *abci.RequestFinalizeBlock) (*abci.ResponseFinalizeBlock, error) {
	a.executed += int64(len(request.Txs))
	return a.BaseApplication.FinalizeBlock(ctx, request)
}

func (a *idleApp) Commit(context.Context, *abci.RequestCommit) (*abci.ResponseCommit, error) {
	a.committed.Store(a.executed)
	return &abci.ResponseCommit{}, nil
}

func (a *idleApp) Query(context.Context, *abci.RequestQuery) (*abci.ResponseQuery, error) {
	return &abci.ResponseQuery{Log: strconv.FormatInt(a.committed.Load(), 10)}, nil
}

// serveCeiling runs CometBFT of an Arcade home around idleApp, until it is killed.
func serveCeiling() {
	home := node.Home(os.Getenv("ARCADE_HOME"))
	config := must(home.Config())
	settings := must(config.EngineConfig(home))
	// These two jobs an Arcade node does itself.
	settings.RPC.ListenAddress = "tcp://" + config.HTTP.Listen
	settings.P2P.PersistentPeers = strings.Join(config.P2P.Peers, ",")
	engine := must(cmtnode.NewNode(settings,
		privval.LoadFilePV(settings.PrivValidatorKeyFile(), settings.PrivValidatorStateFile()), must(p2p.LoadNodeKey(settings.NodeKeyFile())),
		proxy.NewConnSyncLocalClientCreator(new(idleApp)), cmtnode.DefaultGenesisDocProviderFunc(settings), cmtconfig.DefaultDBProvider,
		cmtnode.DefaultMetricsProvider(settings.Instrumentation), cmtlog.NewNopLogger()))
	check(engine.Start())
	fmt.Printf(`{"node":"http://%s"}`+"\n", config.HTTP.Listen)
	engine.Wait()
}

type rpcCall struct {
	Version string         `json:"jsonrpc"`
	ID      int            `json:"id"`
	Method  string         `json:"method"`
	Params  map[string]any `json:"params"`
}

var rpcClient = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}, Timeout: time.Minute}

// post returns false if CometBFT refuses any of the calls.
func post(url string, body []byte) (answer []byte, ok bool) {
	response, err := rpcClient.Post(url, "application/json", bytes.NewReader(body))
	check(err)
	defer response.Body.Close()
	answer = must(io.ReadAll(response.Body))
	return answer, !bytes.Contains(answer, []byte(`"error"`))
}

// fillerBatch returns a JSON-RPC batch of random transactions of 200 bytes.
func fillerBatch(method string, size int) []byte {
	calls := make([]rpcCall, size)
	for i := range calls {
		tx := make([]byte, 200)
		must(rand.Read(tx))
		calls[i] = rpcCall{"2.0", i, method, map[string]any{"tx": tx}}
	}
	return must(json.Marshal(calls))
}

func ceilingCommitted(url string) int {
	answer, _ := post(url, must(json.Marshal(rpcCall{"2.0", 0, "abci_query", map[string]any{}})))
	var reply struct {
		Result struct{ Response struct{ Log string } }
	}
	check(json.Unmarshal(answer, &reply))
	return must(strconv.Atoi(reply.Result.Response.Log))
}

// ceilingRate counts what is committed, since a mempool on the brim may drop a few.
func (b *bench) ceilingRate(urls []string, count int) float64 {
	const batchSize, senders = 100, 4
	batches := parallel(count/batchSize, func(int) []byte { return fillerBatch("broadcast_tx_sync", batchSize) })
	before, began := ceilingCommitted(urls[0]), time.Now()
	b.inTurn(senders, len(batches), func(i int) {
		// Sent again, the part of a batch that got in is merely refused as known.
		for answer, _ := post(urls[i%len(urls)], batches[i]); bytes.Contains(answer, []byte("full")); answer, _ = post(urls[i%len(urls)], batches[i]) {
			time.Sleep(50 * time.Millisecond)
		}
	})
	committed, ended := before, began
	for progress := time.Now(); committed < before+count && time.Since(progress) < 3*time.Second; time.Sleep(5 * time.Millisecond) {
		if now := ceilingCommitted(urls[0]); now > committed {
			committed, ended, progress = now, time.Now(), time.Now()
		}
	}
	return float64(committed-before) / ended.Sub(began).Seconds()
}

func sendingFiller(url string) sending {
	return func() func() {
		call := fillerBatch("broadcast_tx_commit", 1)
		return func() {
			if answer, ok := post(url, call); !ok {
				panic(string(answer))
			}
		}
	}
}
