package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"time"

	abci "github.com/cometbft/cometbft/abci/types"
)

// A shared machine's speed drifts by more than the ratios allow for. So the small
// and the large chain are two processes that take turns, with the reference between.
const movesInATurn = 7 * fullBlock

// turn is what an executor reports.
type turn struct{ Moves, Page time.Duration }

type executor struct {
	process *exec.Cmd
	orders  io.WriteCloser
	reports *json.Decoder
	total   turn
}

func (b *bench) execution() {
	// A full run is as many moves as lie between two of Badger's compactions, so that
	// each chain pays for one.
	turns := 28
	if b.quick {
		turns = 8
	}
	var executors []*executor
	for _, players := range []int{accounts, 10 * accounts} {
		process := exec.CommandContext(b.ctx, must(os.Executable()), b.dir, fmt.Sprint(players), fmt.Sprint(turns), b.profile)
		process.Env, process.Stderr = append(os.Environ(), roleVariable+"=executor"), os.Stderr
		executors = append(executors, &executor{process: process, orders: must(process.StdinPipe()), reports: json.NewDecoder(must(process.StdoutPipe()))})
		check(process.Start())
		defer func() {
			_ = process.Process.Kill()
			_ = process.Wait()
		}()
	}
	for _, e := range executors {
		e.await()
	}
	var verifyRates []float64
	for range turns {
		verifyRates = append(verifyRates, stdlibVerifyRate(3))
		for _, e := range executors {
			e.signal("-CONT")
			must(fmt.Fprintln(e.orders))
			e.await()
		}
	}
	slices.Sort(verifyRates)
	b.figures["stdlib_verify_per_s"] = verifyRates[turns/2]
	for i, size := range []string{"", "_10x"} {
		b.figures["execute"+size+"_per_s"] = float64(turns*movesInATurn) / executors[i].total.Moves.Seconds()
		b.figures["page"+size+"_us"] = microseconds(executors[i].total.Page) / float64(turns)
	}
}

// await ends a turn by suspending the process, so that its collecting and compacting
// are paid for in its own turns.
func (e *executor) await() {
	var report turn
	check(e.reports.Decode(&report))
	e.signal("-STOP")
	e.total = turn{e.total.Moves + report.Moves, e.total.Page + report.Page}
}

func (e *executor) signal(name string) {
	check(exec.Command("sh", "-c", fmt.Sprint("kill ", name, " ", e.process.Process.Pid)).Run())
}

// serveTurns builds a chain, and then executes a turn's moves for each line that it
// reads. Each move is in another game, for as long as there are players.
func (b *bench) serveTurns(args []string) {
	players, turns := must(strconv.Atoi(args[1])), must(strconv.Atoi(args[2]))
	if b.dir = args[0]; args[3] != "" {
		b.profile = fmt.Sprint(args[3], ".", players)
	}
	c := newCrowd(players, min(players/2, turns*movesInATurn))
	o := b.openOffline(c)
	o.inBlocksOf(2500)(c.open("tictactoe", ""))
	restarts, moves := make([][][]byte, turns), make([][][]byte, turns)
	for i := range turns {
		if c.played+movesInATurn > len(c.order)*len(drawnGame) {
			restarts[i] = c.restart("tictactoe")
		}
		moves[i] = c.moves("tictactoe", drawnGame, movesInATurn)
	}
	c.keys = nil

	orders, reports, report := bufio.NewScanner(os.Stdin), json.NewEncoder(os.Stdout), turn{}
	b.profiled(func() {
		for i := range turns {
			if check(reports.Encode(report)); !orders.Scan() {
				return
			}
			o.inBlocksOf(500)(restarts[i])
			report = turn{timed(func() { o.inBlocksOf(fullBlock)(moves[i]) }), o.pageTime(players)}
		}
	})
	check(reports.Encode(report))
	orders.Scan()
}

func (o *offline) pageTime(players int) time.Duration {
	return median(21, func(int) time.Duration {
		page := &abci.RequestQuery{Path: "/v1/accounts?limit=100&from=" + name(rand.IntN(players))}
		return timed(func() {
			if answer := must(o.app.Query(o.ctx, page)); answer.Code != abci.CodeTypeOK {
				panic(answer.Log)
			}
		})
	})
}
