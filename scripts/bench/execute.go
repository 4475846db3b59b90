package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	abci "github.com/cometbft/cometbft/abci/types"

	"github.com/arcade/arcade/app"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/machine"
)

// offline is the application and its Badger, with no engine around them.
type offline struct {
	*bench
	app    *app.App
	dir    string
	height int64
}

func (b *bench) openOffline(c *crowd) *offline {
	o := &offline{bench: b, dir: must(os.MkdirTemp(b.dir, "state"))}
	o.app = must(app.Open(o.dir, games, app.Options{}))
	genesis := c.genesis()
	genesis.Validators = []machine.GenesisValidator{{Account: name(0), Key: genesis.Accounts[0].Key, Power: 1}}
	must(o.app.InitChain(b.ctx, &abci.RequestInitChain{ChainId: chainID, AppStateBytes: must(json.Marshal(genesis))}))
	c.join(o.inBlocksOf(64))
	return o
}

func (o *offline) close() {
	check(o.app.Close())
	check(os.RemoveAll(o.dir))
}

func (o *offline) block(txs [][]byte) []*abci.ExecTxResult {
	check(o.ctx.Err())
	o.height++
	response := must(o.app.FinalizeBlock(o.ctx, &abci.RequestFinalizeBlock{Height: o.height, Time: time.Now(), Txs: txs}))
	must(o.app.Commit(o.ctx, &abci.RequestCommit{}))
	return response.TxResults
}

func (o *offline) inBlocksOf(size int) commit {
	return func(txs [][]byte) {
		for block := range slices.Chunk(txs, size) {
			for _, result := range o.block(block) {
				if result.Code != abci.CodeTypeOK {
					panic(result.Log)
				}
			}
		}
	}
}

// fullBlock is about as many moves as the work of a block allows.
const fullBlock = 3500

func (b *bench) gameCosts() {
	for _, mode := range []string{"freestyle", "renju"} {
		b.figures[mode+"_first_us"], b.figures[mode+"_late_us"] = b.firstAndLateMove(mode)
	}

	mode := must(must(games.Find("tetromino")).Run(""))
	ticks := int(time.Hour / mode.Tick)
	played, bot := mode.Record(game.Seed{}), mode.Bot()
	for range ticks {
		if played.Over() {
			panic("the bot did not last an hour of tetromino")
		}
		check(played.Step(bot(played.Run())))
	}
	inputs := mode.Encode(played.Log())
	replay := median(21, func(int) time.Duration {
		return timed(func() { must(mode.Replay(game.Seed{}, must(mode.Decode(inputs)))) })
	})
	b.figures["tetromino_hour_checks"] = replay.Seconds() * stdlibVerifyRate(21)

	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	must(mode.Replay(game.Seed{}, played.Log()))
	runtime.ReadMemStats(&after)
	b.figures["tetromino_tick_allocations"] = float64(after.Mallocs-before.Mallocs) / float64(ticks)
}

// firstAndLateMove times whole transactions, but without their signatures, whose
// fixed cost would hide the difference.
func (b *bench) firstAndLateMove(mode string) (first, late float64) {
	const pairs, samples = 100, 9
	script := longGame(must(must(games.Find("gomoku")).Board(mode)))
	c := newCrowd(2*pairs, pairs)
	o := b.openOffline(c)
	defer o.close()
	commit := o.inBlocksOf(fullBlock)
	commit(c.open("gomoku", mode))
	nextPlies := func() float64 {
		return microseconds(median(samples, func(int) time.Duration {
			moves := c.moves("gomoku", script, pairs)
			o.app.Precheck(moves)
			return timed(func() { commit(moves) })
		})) / pairs
	}
	first = nextPlies()
	commit(c.moves("gomoku", script, pairs*(len(script)-2*samples)))
	return first, nextPlies()
}

// longGame fills as much of a board as it can without ending the game.
func longGame(mode *game.BoardMode) []string {
	board, chance := mode.Start(), rand.New(rand.NewPCG(3, 4))
	for grew := true; grew; {
		grew = false
		for _, cell := range chance.Perm(len(board.Cells)) {
			if next := board.Clone(); next.Play(board.PointAt(cell).String()) == nil && next.Outcome == game.Open {
				board, grew = next, true
			}
		}
	}
	if board.Plies < len(board.Cells)*3/4 {
		panic(fmt.Sprint("the long game of ", mode.Name, " has only ", board.Plies, " moves"))
	}
	return board.Moves()
}

var worstLine = regexp.MustCompile(`(?m)^BenchmarkWorstBlocks/(\S+)\s+1\s+(\d+)\S* block\s+(\d+)\S* settlement`)

// costliestBlock adds up what one block can hold at once: the worst transactions,
// the settlement of the worst block before it, and a full share of deadlines.
func (b *bench) costliestBlock() {
	command := exec.CommandContext(b.ctx, "go", "test", "./app/internal/simulator", "-run", "^$", "-bench", "WorstBlocks", "-benchtime", "1x")
	command.Stderr = os.Stderr
	var block, settlement, deadlines float64
	for _, kind := range worstLine.FindAllStringSubmatch(string(must(command.Output())), -1) {
		own, next := must(strconv.ParseFloat(kind[2], 64)), must(strconv.ParseFloat(kind[3], 64))
		block, settlement = max(block, own), max(settlement, next)
		if strings.HasPrefix(kind[1], "lapses") {
			deadlines = max(deadlines, next)
		}
	}
	if block == 0 || deadlines == 0 {
		panic("BenchmarkWorstBlocks printed no figures")
	}
	b.figures["costliest_block_checks"] = block + settlement + deadlines
}
