package api

import (
	"bytes"
	"encoding/json"
	"slices"
	"testing"
	"time"
)

func TestLargeRequestsKeepToTheAllowanceOfEachBlock(t *testing.T) {
	var queue bulkQueue
	body := bytes.Repeat([]byte("a"), int((bulkPerBlock-commaCost)/byteCost))
	// However long the chain has been quiet, no more than the burst has been saved up.
	allowance := time.Hour
	flood := func() (atOnce, queued int) {
		for range 1000 {
			if turn, ok := queue.join(body, allowance, maxBulkQueue); ok && turn <= allowance {
				atOnce++
			} else if ok {
				queued++
			}
		}
		return atOnce, queued
	}
	if atOnce, queued := flood(); atOnce != 11 || queued != 160 {
		t.Errorf("%d go at once and %d wait", atOnce, queued)
	}
	allowance += 3 * bulkPerBlock
	if _, ok := queue.join(body, allowance, 0); ok {
		t.Error("an urgent request waits behind the flood, or passes it")
	}
	if atOnce, queued := flood(); atOnce != 0 || queued != 3 {
		t.Errorf("after three blocks %d go at once and %d more wait", atOnce, queued)
	}
}

func TestMovesThatShareARequestTakeNoAllowanceInTheEnd(t *testing.T) {
	var queue bulkQueue
	moves := slices.Repeat([][]byte{make([]byte, 210)}, 50)
	body, _ := json.Marshal(txs{moves})
	// Without the refunds, the burst would be spent by the ninth.
	for request := range 100 {
		if _, ok := queue.join(body, time.Hour, 0); !ok {
			t.Fatalf("request %d is refused", request)
		}
		for _, move := range moves {
			queue.refund(len(move))
		}
	}
}
