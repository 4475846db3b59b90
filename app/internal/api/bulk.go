package api

import (
	"bytes"
	"context"
	"encoding/base64"
	"sync"
	"time"

	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// Nobody's share can be known until a request has been parsed and its signatures
// checked, and a flood of large ones can keep every core busy with that alone. So while a
// short clock runs, large requests get an allowance of processor time with each block.
// If blocks slow down, so does the flood. A lone move is small, and never waits here.
const (
	// bulkBytes is the size from which a request is large.
	bulkBytes = 1 << 10
	// The allowance is bulkPerBlock, and 1/bulkTimeShare of the time so that it also grows
	// on a chain at rest. Up to bulkBurst is saved up.
	bulkPerBlock  = 5 * time.Millisecond
	bulkTimeShare = 50
	bulkBurst     = 50 * time.Millisecond
	// maxBulkQueue is how much may wait for its allowance before the next is refused.
	maxBulkQueue = 800 * time.Millisecond
	// What a request costs on its way to the peers is estimated from its bytes, and from its
	// commas, of which each transaction has at least one.
	byteCost, commaCost = 80 * time.Nanosecond, 100 * time.Microsecond
)

// bulkQueue hands out an allowance in the order of arrival.
type bulkQueue struct {
	mutex sync.Mutex
	// spent is all the allowance that has been promised so far.
	spent time.Duration
}

// join takes the allowance so far, and returns what it must reach before the request's turn.
// It fails if that is more than patience ahead.
func (q *bulkQueue) join(body []byte, allowance, patience time.Duration) (turn time.Duration, ok bool) {
	cost := time.Duration(len(body))*byteCost + time.Duration(1+bytes.Count(body, []byte(",")))*commaCost
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if turn = max(q.spent, allowance-bulkBurst); turn > allowance+patience {
		return 0, false
	}
	q.spent = turn + cost
	return turn, true
}

// refund gives back what a move of so many bytes took. Sent alone it would have taken
// nothing, and cost the node more.
func (q *bulkQueue) refund(size int) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.spent -= time.Duration(base64.StdEncoding.EncodedLen(size))*byteCost + commaCost
}

func (s *Server) bulkAllowance() time.Duration {
	return time.Duration(s.height())*bulkPerBlock + time.Since(s.started)/bulkTimeShare
}

var errBulkWaits = pb.Code_BUSY.Errorf("clocks are running, and other large requests wait for their turn: try again")

func (s *Server) isBulk(body []byte) bool { return len(body) >= bulkBytes && s.App.ShortClockRuns() }

// takeTurn is awaitTurn for a request that cannot wait. It reports whether that took any allowance.
func (s *Server) takeTurn(body []byte) (charged bool, err error) {
	if !s.isBulk(body) {
		return false, nil
	}
	if _, ok := s.bulk.join(body, s.bulkAllowance(), 0); !ok {
		return false, errBulkWaits
	}
	return true, nil
}

// awaitTurn returns when a request that may carry transactions can be parsed.
func (s *Server) awaitTurn(ctx context.Context, body []byte) error {
	if !s.isBulk(body) {
		return nil
	}
	turn, ok := s.bulk.join(body, s.bulkAllowance(), maxBulkQueue)
	if !ok {
		return errBulkWaits
	}
	ctx, cancel := context.WithTimeout(ctx, commitTimeout)
	defer cancel()
	for {
		nextBlock := s.feed.Next()
		lacking := turn - s.bulkAllowance()
		if lacking <= 0 {
			return nil
		}
		select {
		case <-nextBlock:
		case <-time.After(lacking * bulkTimeShare):
		case <-ctx.Done():
			return errBulkWaits
		}
	}
}
