package api

import (
	"bytes"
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
