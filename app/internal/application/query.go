package application

import (
	"bytes"
	"context"
	"net/http"
	"strconv"
	"strings"

	abci "github.com/cometbft/cometbft/abci/types"
	cmtcrypto "github.com/cometbft/cometbft/proto/tendermint/crypto"

	"github.com/arcade/arcade/app/internal/query"
	"github.com/arcade/arcade/app/internal/wire"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// proofType is the ecosystem's name for a proof in the shape of ics23.SmtSpec.
const proofType = "ics23:smt"

// Query answers abci_query. The path "/row/…" gives one stored row, with a proof
// if asked. Any other path is an HTTP route that reads state, with the data as its
// body, and gives that route's JSON.
func (a *App) Query(ctx context.Context, request *abci.RequestQuery) (*abci.ResponseQuery, error) {
	answer := a.queryRoute
	if strings.HasPrefix(request.Path, "/row/") {
		answer = a.queryRow
	}
	var response *abci.ResponseQuery
	err := wire.Catch(func() (err error) {
		response, err = answer(ctx, request)
		return err
	})
	if err != nil {
		refusal := wire.Refusal(a.options.Logger, "abci_query "+request.Path, err)
		return &abci.ResponseQuery{Code: uint32(refusal.Code), Log: refusal.Message}, nil
	}
	return response, nil
}

func (a *App) queryRow(ctx context.Context, request *abci.RequestQuery) (*abci.ResponseQuery, error) {
	version, release, err := query.Version(a.store, request.Height)
	if err != nil {
		return nil, err
	}
	defer release()
	proved, err := query.Prove(ctx, version, strings.TrimPrefix(request.Path, "/row/"))
	if err != nil {
		return nil, err
	}
	response := &abci.ResponseQuery{Key: proved.Key, Value: proved.Value, Height: proved.Height}
	if request.Prove {
		response.ProofOps = &cmtcrypto.ProofOps{Ops: []cmtcrypto.ProofOp{{Type: proofType, Key: proved.Key, Data: proved.Proof}}}
	}
	return response, nil
}

func (a *App) queryRoute(ctx context.Context, request *abci.RequestQuery) (*abci.ResponseQuery, error) {
	method := http.MethodGet
	if len(request.Data) > 0 {
		method = http.MethodPost
	}
	call, err := http.NewRequestWithContext(ctx, method, request.Path, bytes.NewReader(request.Data))
	if err != nil || request.Prove {
		return nil, pb.Code_BAD_REQUEST.Errorf("the path is a route such as /v1/accounts/alice, or for a proof a row such as /row/account/alice")
	}
	if request.Height != 0 {
		call.URL.RawQuery += "&height=" + strconv.FormatInt(request.Height, 10)
	}
	reply := &recorder{header: http.Header{}}
	a.queries.ServeHTTP(reply, call)
	if reply.status != http.StatusOK {
		return nil, reply.refusal()
	}
	height, _ := strconv.ParseInt(reply.header.Get(wire.HeightHeader), 10, 64)
	return &abci.ResponseQuery{Value: reply.Bytes(), Height: height}, nil
}

// recorder keeps a route's answer in memory.
type recorder struct {
	bytes.Buffer
	header http.Header
	status int
}

func (r *recorder) Header() http.Header    { return r.header }
func (r *recorder) WriteHeader(status int) { r.status = status }

func (r *recorder) refusal() error {
	if refusal := wire.ReadRefusal(r.Bytes()); refusal != nil {
		return refusal
	}
	return pb.Code_NOT_FOUND.Errorf("no route has this path")
}
