// Bench measures Arcade beside a ceiling: the same CometBFT, with the
// same settings, around an application that does nothing.
//
//	go run ./scripts/bench [--quick] [--json] [--only NAME,…]
//
// It runs its nodes as processes of its own on loopback, in a temporary folder.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"runtime/pprof"
	"slices"
	"strings"
	"time"

	"github.com/arcade/arcade/cmd/cli"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/gomoku"
	"github.com/arcade/arcade/x/snake"
	"github.com/arcade/arcade/x/tetromino"
	"github.com/arcade/arcade/x/tictactoe"
)

const (
	// accounts is the size of the chain that most figures are taken on.
	accounts = 100_000
	// roleVariable makes this program one of the processes that it measures.
	roleVariable = "ARCADE_BENCH_ROLE"
)

var games = game.Set{tictactoe.Game(), gomoku.Game(), snake.Game(), tetromino.Game()}

// bench is one run. A step that fails panics: there is no figure to report then.
type bench struct {
	ctx     context.Context
	dir     string
	quick   bool
	figures figures
	// profile is the file for a CPU profile of the measured blocks, if any.
	profile string
}

var steps = []struct {
	name  string
	quick bool
	run   func(*bench)
}{
	{"one", true, (*bench).oneValidator},
	{"play", true, (*bench).realPlay},
	{"execute", true, (*bench).execution},
	{"games", true, (*bench).gameCosts},
	{"blocks", false, (*bench).costliestBlock},
	{"four", false, (*bench).fourValidators},
	{"flood", false, func(b *bench) { b.underFloods("", 1) }},
	{"four-flood", false, func(b *bench) { b.underFloods("four_", 4) }},
	{"contest", false, (*bench).contest},
	{"memory", false, (*bench).memoryUnderLoad},
	{"records", false, (*bench).records},
}

func main() {
	switch os.Getenv(roleVariable) {
	case "arcade":
		cli.Main(games...)
	case "ceiling":
		serveCeiling()
		return
	case "executor":
		(&bench{ctx: context.Background()}).serveTurns(os.Args[1:])
		return
	}
	b := &bench{figures: figures{}}
	flag.BoolVar(&b.quick, "quick", false, "the main figures alone, from shorter runs")
	flag.StringVar(&b.profile, "cpuprofile", "", "write profiles of executing moves to `file`.100000 and file.1000000")
	asJSON := flag.Bool("json", false, "print one line of JSON, and the table on standard error")
	only := flag.String("only", "", "the `steps` to run: one, play, execute, games, blocks, four, flood, four-flood, contest, memory, records")
	flag.Parse()

	var release context.CancelFunc
	b.ctx, release = signal.NotifyContext(context.Background(), os.Interrupt)
	err := b.run(*only)
	release()
	if err != nil {
		b.figures.printTable(os.Stderr) // What the earlier steps measured still holds.
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
	if *asJSON {
		b.figures.printTable(os.Stderr)
		b.figures.printJSON(os.Stdout)
	} else {
		b.figures.printTable(os.Stdout)
	}
}

func (b *bench) run(only string) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	b.dir = must(os.MkdirTemp("", "arcade-bench"))
	defer os.RemoveAll(b.dir)
	b.figures["stdlib_verify_per_s"] = stdlibVerifyRate(21)
	for _, step := range steps {
		if only == "" && (step.quick || !b.quick) || slices.Contains(strings.Split(only, ","), step.name) {
			began := time.Now()
			step.run(b)
			fmt.Fprintf(os.Stderr, "%s took %s\n", step.name, time.Since(began).Round(time.Second))
		}
	}
	return nil
}

// scaled returns how many of something a measurement uses.
func (b *bench) scaled(full int) int {
	if b.quick {
		return full / 2
	}
	return full
}

func (b *bench) profiled(work func()) {
	if b.profile != "" {
		file := must(os.Create(b.profile))
		defer file.Close()
		check(pprof.StartCPUProfile(file))
		defer pprof.StopCPUProfile()
	}
	work()
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func timed(work func()) time.Duration {
	began := time.Now()
	work()
	return time.Since(began)
}

// median takes the middle of several timings.
func median(samples int, measure func(i int) time.Duration) time.Duration {
	times := make([]time.Duration, samples)
	for i := range times {
		times[i] = measure(i)
	}
	slices.Sort(times)
	return times[samples/2]
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

func microseconds(d time.Duration) float64 { return float64(d) / float64(time.Microsecond) }
