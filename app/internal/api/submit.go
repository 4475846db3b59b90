package api

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"sync"
	"time"

	abci "github.com/cometbft/cometbft/abci/types"

	"github.com/arcade/arcade/app/internal/budget"
	"github.com/arcade/arcade/app/internal/feed"
	"github.com/arcade/arcade/app/internal/route"
	"github.com/arcade/arcade/app/internal/wire"
	"github.com/arcade/arcade/app/row"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

const (
	maxSubmitBytes = 4 << 20
	maxSubmitTxs   = 1000
	// commitTimeout is how long one request waits for its transactions.
	commitTimeout = 10 * time.Second
	// waiterBytes is the memory of one transaction that waits, and of its receipt.
	waiterBytes = 1 << 10
)

// txs is the body of a submission.
type txs struct {
	// Txs are each an encoded arcade.v1.Tx.
	Txs [][]byte `json:"txs"`
}

// results holds a receipt for each transaction, in order.
type results struct {
	Results []row.Receipt `json:"results"`
}

func (s *Server) submitRoute() route.Route {
	return route.JSON(s.submit, route.Route{
		Pattern: "POST /v1/txs", ID: "sendTxs", Summary: "Send signed transactions, and wait until their outcome is final",
		Details: "Up to 1,000 transactions and 4 MiB. The refusal of one is in its receipt. After ten seconds a receipt has the code 104 " +
			"(OUTCOME_UNKNOWN): send the same bytes again, which cannot act twice.",
		Params: []route.Param{route.Flag("urgent", "For several moves against clocks. Whatever the node has no room for at once is refused as BUSY, "+
			"and does not wait. If that is the whole request, send each move alone: a lone move never waits behind large requests.")},
		Body: reflect.TypeFor[txs](),
	})
}

// submit takes transactions and answers, for each in order, once its outcome is final.
func (s *Server) submit(r *route.Request) (results, error) {
	// The body's memory is given back before the wait for a block.
	reading, release := budget.Scope(r.Context())
	defer release()
	urgent := r.Flag("urgent")
	if r.Err() != nil {
		return results{}, r.Err()
	}
	raws, charged, err := s.readTxs(r.WithContext(reading), urgent)
	if err == nil {
		err = budget.Reserve(r.Context(), waiterBytes*len(raws))
	}
	if err != nil {
		return results{}, err
	}
	if s.Comet.MempoolReactor.WaitSync() {
		return results{}, pb.Code_BUSY.Errorf("this node is catching up with the chain, or has no peer yet: %s", s.Status().Detail)
	}
	ctx, cancel := context.WithTimeout(r.Context(), commitTimeout)
	defer cancel()

	// Signatures are cheaper in a batch. A lone one is left to the mempool, which may refuse without it.
	hashes := [][sha256.Size]byte{sha256.Sum256(raws[0])}
	if len(raws) > 1 {
		hashes = s.App.Precheck(raws)
	}
	// From here on the request only waits. If it must give way, its client sends the same bytes again.
	defer budget.Idle(ctx)()
	verdicts, waiters := make([]feed.Verdict, len(raws)), make([]<-chan feed.Verdict, len(raws))
	for i, raw := range raws {
		waiter, forget := s.feed.Await(hashes[i])
		defer forget()
		if urgent {
			verdicts[i].Result = s.offer(raw)
		} else {
			verdicts[i].Result = s.enqueue(ctx, raw, waiters[:i])
		}
		if verdicts[i].Result == nil {
			waiters[i] = waiter
		}
		if charged && s.App.ClaimUrgent(hashes[i]) {
			s.bulk.refund(len(raw))
		}
	}
	release()
	pending := sync.OnceValue(s.pending)
	receipts := make([]row.Receipt, len(waiters))
	for i, waiter := range waiters {
		if waiter != nil {
			verdicts[i] = await(ctx, waiter, pending)
		}
		var settles bool
		receipts[i], settles = receiptOf(hashes[i][:], verdicts[i])
		if settles && s.feed.Until(ctx, func() bool { return s.height() > verdicts[i].Height }) != nil {
			receipts[i].Code, receipts[i].Error = pb.Code_OUTCOME_UNKNOWN, "the transaction is committed, but the block that settles its time is not"
		}
	}
	return results{receipts}, nil
}

func (s *Server) readTxs(r *http.Request, urgent bool) (raws [][]byte, charged bool, err error) {
	r.Body = &txCounter{ReadCloser: r.Body}
	body, err := wire.ReadBody(r, maxSubmitBytes)
	if err == nil && urgent {
		charged, err = s.takeTurn(body)
	} else if err == nil {
		err = s.awaitTurn(r.Context(), body)
	}
	if err != nil {
		return nil, false, err
	}
	var request txs
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	if decoder.Decode(&request) != nil || len(request.Txs) == 0 || decoder.More() {
		if _, err := wire.Fields(body, "txs"); err != nil {
			return nil, false, err
		}
		return nil, false, pb.Code_BAD_REQUEST.Errorf(`the body is {"txs": ["…"]}, with each transaction in base64`)
	}
	return request.Txs, charged, nil
}

// txCounter refuses a body with too many transactions as it arrives, before any is
// decoded. Base64 has no commas, so each comma stands between two transactions.
type txCounter struct {
	io.ReadCloser
	commas int
}

func (c *txCounter) Read(p []byte) (int, error) {
	n, err := c.ReadCloser.Read(p)
	if c.commas += bytes.Count(p[:n], []byte(",")); c.commas >= maxSubmitTxs {
		return 0, pb.Code_TOO_LARGE.Errorf("the request has too many transactions: the limit is %d", maxSubmitTxs)
	}
	return n, err
}

func await(ctx context.Context, waiter <-chan feed.Verdict, pending func() *abci.ExecTxResult) feed.Verdict {
	select {
	case verdict := <-waiter:
		return verdict
	case <-ctx.Done():
	}
	select {
	case verdict := <-waiter:
		return verdict
	default:
		return feed.Verdict{Result: pending()}
	}
}

// pending is the answer for a transaction that no block has taken in time.
func (s *Server) pending() *abci.ExecTxResult {
	why := "the transaction is not committed yet, and may still be: send the same bytes again"
	if status := s.Status(); status.Status != row.NodeOK {
		why = fmt.Sprintf("the node is %s (%s), so %s", status.Status, status.Detail, why)
	}
	return refused(pb.Code_OUTCOME_UNKNOWN, why)
}

func refused(code pb.Code, why string) *abci.ExecTxResult {
	return &abci.ExecTxResult{Code: uint32(code), Log: why}
}

func receiptOf(hash []byte, verdict feed.Verdict) (receipt row.Receipt, settles bool) {
	var made pb.Receipt
	_ = made.Unmarshal(verdict.Result.Data) // The application encoded it.
	return row.Receipt{Hash: wire.Hex(hash), Height: verdict.Height, Code: pb.Code(verdict.Result.Code), Error: verdict.Result.Log, IDs: made.Ids}, made.Settles
}
