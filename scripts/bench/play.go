package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/node"
	"github.com/arcade/arcade/x/machine"
)

// playMatchesAtOnce is the concurrency at which the rate of real play is taken.
const playMatchesAtOnce = 128

// realPlay times the product's own series between two accounts, whose engines are processes.
func (b *bench) realPlay() {
	engine := filepath.Join(b.dir, "engine.exe") // Windows needs the ending, and no other system minds.
	run(exec.CommandContext(b.ctx, "go", "build", "-o", engine, "github.com/arcade/arcade/scripts/bench/engine"))
	p := &players{bench: b, home: must(os.MkdirTemp(b.dir, "players")), engine: engine}
	genesis := machine.NewGenesis(games)
	for _, name := range []string{"ann", "ben"} {
		var key struct {
			PublicKey string `json:"public_key"`
		}
		check(json.Unmarshal(p.arcade("key", "new", name, "--play", "--json"), &key))
		genesis.Accounts = append(genesis.Accounts, machine.GenesisAccount{Name: name, Key: key.PublicKey})
	}
	cl := b.newClusterWith("arcade", 1, genesis, (*node.Config).TurnRatesOff)
	defer cl.remove()
	cl.start()
	p.url = cl.urls[0]

	ceilingCount := b.scaled(200_000)
	b.measureHalfOfCeiling("play_", 1, ceilingCount)
	b.figures["play_moves_per_s"] = p.series(b.scaled(10*playMatchesAtOnce), playMatchesAtOnce)
	b.measureHalfOfCeiling("play_", 1, ceilingCount)

	ceiling := b.newCluster("ceiling", 1, newCrowd(2, 1))
	defer ceiling.remove()
	ceiling.start()
	for range 2 {
		b.figures["play_ceiling_latency_ms"] += b.idleLatencies(sendingFiller(ceiling.urls[0]))[0] / 2
		b.figures["play_move_ms"] += 1000 / p.series(b.scaled(8), 1) / 2
	}
}

// players is a home with the keys of two accounts.
type players struct {
	*bench
	home, engine, url string
	// counted is how many moves their earlier series had.
	counted int
}

func (p *players) arcade(args ...string) (output []byte) {
	process := exec.CommandContext(p.ctx, must(os.Executable()), args...)
	process.Env = append(os.Environ(), roleVariable+"=arcade", "ARCADE_HOME="+p.home, "ARCADE_NODE="+p.url)
	return run(process)
}

func run(process *exec.Cmd) (output []byte) {
	var complaints bytes.Buffer
	process.Stderr = &complaints
	output, err := process.Output()
	if err != nil {
		panic(fmt.Sprintf("%s: %s\n%s", process, err, complaints.Bytes()[max(0, complaints.Len()-2000):]))
	}
	return output
}

// series returns the moves a second over the whole command, with the start of its engines
// and the last few matches, which run alone.
func (p *players) series(matches, atOnce int) float64 {
	took := timed(func() {
		p.arcade("series", "gomoku", "ben", "--as", "ann", "--mode", "freestyle15", "--clock", "1m+1s", "--rated",
			"--engine", p.engine, "--opponent-engine", p.engine, "--games", strconv.Itoa(matches), "--concurrency", strconv.Itoa(atOnce))
	})
	before := p.counted
	p.counted = p.movesOnChain()
	return float64(p.counted-before) / took.Seconds()
}

// movesOnChain counts the moves of all records, without their openings. Each must have been played out.
func (p *players) movesOnChain() (moves int) {
	chain := must(client.New(p.url))
	for query := (client.RecordQuery{Paging: client.Paging{Limit: 1000}}); ; {
		page := must(chain.Records(p.ctx, query))
		for _, m := range page.Rows {
			if !strings.HasSuffix(m.Reason, "in a row") && m.Winner != "draw" || len(m.Ratings) == 0 {
				panic(fmt.Sprintf("match %d was not played out and rated: it ended by %s", m.ID, m.Reason))
			}
			moves += len(m.Moves) - len(m.Terms.Opening)
		}
		if !page.More {
			return moves
		}
		query.Before = page.NextKey
	}
}
