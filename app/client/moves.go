package client

import (
	"context"
	"sync"
	"time"

	"github.com/arcade/arcade/app/internal/remote"
	"github.com/arcade/arcade/app/row"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

const (
	// moveGap is the least time between two requests of one signer's moves, and so the most that a move waits for company.
	moveGap = 8 * time.Millisecond
	// maxSharedMoves is the most moves in one request.
	maxSharedMoves = 100
)

// SendMove is Send for a program that plays many matches at once. Moves that follow each
// other within a few milliseconds share a request, which costs both ends far less.
func (s *Signer) SendMove(ctx context.Context, move pb.ActionKind) (row.Receipt, error) {
	return s.send(ctx, []pb.ActionKind{move}, s.postShared)
}

// moveQueue gathers a signer's moves.
type moveQueue struct {
	mutex sync.Mutex
	// filling is the request that moves can still join, and sentAt when the one before it left.
	filling *sharedRequest
	sentAt  time.Time
}

type sharedRequest struct {
	txs [][]byte
	// answered is closed once receipts or err is set.
	answered chan struct{}
	receipts []row.Receipt
	err      error
}

// join adds a move to the next request. It returns nil if the move should go alone, and at once.
func (q *moveQueue) join(tx []byte, post func(*sharedRequest)) (request *sharedRequest, index int) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if q.filling == nil || len(q.filling.txs) == maxSharedMoves {
		wait := moveGap - time.Since(q.sentAt)
		if wait <= 0 {
			q.sentAt = time.Now()
			return nil, 0
		}
		next := &sharedRequest{answered: make(chan struct{})}
		q.filling = next
		time.AfterFunc(wait, func() {
			q.mutex.Lock()
			if q.sentAt = time.Now(); q.filling == next {
				q.filling = nil
			}
			q.mutex.Unlock()
			post(next)
			close(next.answered)
		})
	}
	q.filling.txs = append(q.filling.txs, tx)
	return q.filling, len(q.filling.txs) - 1
}

func (s *Signer) postShared(ctx context.Context, tx []byte) (row.Receipt, error) {
	request, index := s.moves.join(tx, func(r *sharedRequest) {
		// The request serves other moves too, so it must outlive the one that began it.
		r.receipts, r.err = s.client.postAll(context.WithoutCancel(ctx), r.txs, remote.Params("urgent", true))
	})
	if request == nil {
		return s.client.post(ctx, tx)
	}
	select {
	case <-request.answered:
	case <-ctx.Done():
		return row.Receipt{}, remote.Unreachable(s.client.url, ctx.Err())
	}
	switch {
	case pb.CodeOf(request.err) == pb.Code_BUSY:
		// A node under a flood holds large requests back, but never a lone move.
		return s.client.post(ctx, tx)
	case request.err != nil:
		return row.Receipt{}, request.err
	}
	return request.receipts[index], nil
}
