//go:build unix

package store

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/arcade/arcade/x/state"
)

const txsPerBlock = 3000

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func benchKey(n int) string {
	return string(binary.BigEndian.AppendUint64([]byte("m/gomoku/player"), uint64(n)*0x9e3779b97f4a7c15))
}

var benchValues = [2][]byte{bytes.Repeat([]byte("L"), 300), bytes.Repeat([]byte("I"), 300)}

// benchValue has 60 to 300 bytes. Every other row has an index entry.
func benchValue(n int) []byte { return benchValues[n%2][:60+rand.IntN(241)] }

// BenchmarkBlock reports a move's share of a block: 4 reads, 2 writes and an entry in
// the index of transactions. Give it -benchtime 200x or more, for Badger to compact.
func BenchmarkBlock(b *testing.B) {
	for _, rows := range []int{300_000, 3_000_000} {
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			s := open(b, b.TempDir())
			var height int64
			for n := 0; n < rows; height++ {
				block := s.Begin(height)
				for end := n + 100_000; n < end; n++ {
					must(b, testLoader(benchKey(n), benchValue(n), block.Set))
				}
				must(b, block.Commit())
			}
			must(b, s.Close())
			dir, start := s.disk.db.Opts().Dir, time.Now()
			s.kept.Store(new([]*Version)) // the cleanup keeps s alive
			s = open(b, dir)
			opening := time.Since(start)

			var execute, hash, commit time.Duration
			cpu := cpuTime(b)
			b.ReportAllocs()
			for ; b.Loop(); height++ {
				start, block := time.Now(), s.Begin(height)
				for i := range txsPerBlock {
					move(b, block, rows)
					var id [32]byte
					binary.BigEndian.PutUint64(id[:], rand.Uint64())
					block.IndexTx(id, uint32(i))
				}
				execute += lap(&start)
				block.Hash()
				hash += lap(&start)
				must(b, block.Commit())
				commit += lap(&start)
			}
			for name, d := range map[string]time.Duration{
				"wall": b.Elapsed(), "cpu": cpuTime(b) - cpu, "execute": execute, "hash": hash, "commit": commit,
			} {
				b.ReportMetric(float64(d.Microseconds())/float64(b.N*txsPerBlock), name+"-µs/tx")
			}
			runtime.GC()
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.HeapAlloc>>20), "heap-MiB")
			b.ReportMetric(opening.Seconds(), "open-s")
		})
	}
}

func move(b *testing.B, block *Block, rows int) {
	for i := range 4 {
		n := rand.IntN(rows)
		key := benchKey(n)
		if value, err := block.Get(key); value == nil {
			b.Fatalf("a row is missing: %v", err)
		}
		if i < 2 {
			block.Set(key, benchValue(n), state.Live)
		}
	}
}

func lap(start *time.Time) time.Duration {
	elapsed := time.Since(*start)
	*start = start.Add(elapsed)
	return elapsed
}

func BenchmarkOneRowBlock(b *testing.B) {
	s := open(b, b.TempDir())
	for height := int64(0); b.Loop(); height++ {
		block := s.Begin(height)
		block.Set("row", benchValue(0), state.Live)
		must(b, block.Commit())
	}
}

func BenchmarkOpenEmpty(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		s, err := Open(b.TempDir(), testLoader, Options{})
		must(b, err)
		must(b, s.Close())
	}
}
