package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/cometbft/cometbft/p2p"

	"github.com/arcade/arcade/app/node"
	"github.com/arcade/arcade/internal/hostport"
	"github.com/arcade/arcade/x/machine"
)

// cluster is the validators of one chain, each a process.
type cluster struct {
	*bench
	role      string
	homes     []node.Home
	urls      []string
	processes []*exec.Cmd
}

// newCluster writes the homes that users get, but without rate limits.
func (b *bench) newCluster(role string, validators int, c *crowd) *cluster {
	return b.newClusterWith(role, validators, c.genesis(), (*node.Config).TurnRatesOff)
}

func (b *bench) newClusterWith(role string, validators int, genesis machine.Genesis, adjust func(*node.Config)) *cluster {
	cl := &cluster{bench: b, role: role}
	var configs []node.Config
	var peers []string
	for i := range validators {
		home, config := node.Home(must(os.MkdirTemp(b.dir, role))), node.DefaultConfig()
		config.Name, config.Log.Level = fmt.Sprint("node", i), "error"
		adjust(&config)
		config.SetPort(freePort())
		config.SetPeerPort(freePort())
		check(home.Prepare(config))
		check(home.AddValidator(&genesis))
		id := must(p2p.LoadNodeKey(must(config.EngineConfig(home)).NodeKeyFile())).ID()
		config.P2P.Peers = peers
		peers = append(peers, fmt.Sprint(id, "@", config.P2P.Listen))
		cl.homes, configs = append(cl.homes, home), append(configs, config)
	}
	file := must(node.GenesisFile(chainID, genesis))
	for i, home := range cl.homes {
		check(home.Prepare(configs[i]))
		check(home.SetGenesis(file))
	}
	return cl
}

func freePort() int { return must(strconv.Atoi(hostport.Port(must(hostport.Free("127.0.0.1:0"))))) }

// start returns how long the last node took to serve.
func (cl *cluster) start() (took time.Duration) {
	cl.urls = nil
	for _, home := range cl.homes {
		process := exec.CommandContext(cl.ctx, must(os.Executable()), "start", "--json")
		process.Env = append(os.Environ(), roleVariable+"="+cl.role, "ARCADE_HOME="+string(home))
		process.Stderr = os.Stderr
		stdout := must(process.StdoutPipe())
		var line struct{ Node string }
		took = timed(func() {
			check(process.Start())
			cl.processes = append(cl.processes, process)
			check(json.Unmarshal(must(bufio.NewReader(stdout).ReadBytes('\n')), &line))
		})
		cl.urls = append(cl.urls, line.Node)
	}
	for _, url := range cl.urls {
		for deadline := time.Now().Add(time.Minute); !caughtUp(url); time.Sleep(50 * time.Millisecond) {
			if time.Now().After(deadline) {
				panic("the validators do not find one another")
			}
		}
	}
	return took
}

func caughtUp(url string) bool {
	answer, _ := post(url, must(json.Marshal(rpcCall{"2.0", 0, "status", map[string]any{}})))
	return bytes.Contains(answer, []byte(`"catching_up":false`)) && !bytes.Contains(answer, []byte(`"latest_block_height":"0"`))
}

func (cl *cluster) stop() {
	for _, process := range cl.processes {
		if process.Process.Signal(os.Interrupt) != nil {
			_ = process.Process.Kill()
		}
	}
	for _, process := range cl.processes {
		_ = process.Wait() // The ceiling's nodes die of the signal.
	}
	cl.processes = nil
}

func (cl *cluster) remove() {
	cl.stop()
	for _, home := range cl.homes {
		check(os.RemoveAll(string(home)))
	}
}

// recordMemory notes the most memory that the first node has held, in MiB.
func (cl *cluster) recordMemory(field string) { cl.recordStatus(field, "VmHWM", 1<<20) }

// recordStatus notes an amount of the first node's memory in units of so many bytes, where the system tells.
func (cl *cluster) recordStatus(field, amount string, unit int) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cl.processes[0].Process.Pid))
	if found := regexp.MustCompile(amount + `:\s*(\d+) kB`).FindSubmatch(status); found != nil {
		cl.figures[field] = must(strconv.ParseFloat(string(found[1]), 64)) * 1024 / float64(unit)
	}
}

// diskBytes is what the first node keeps, once it has stopped. It leaves out
// CometBFT's write-ahead log, which has a fixed most size.
func (cl *cluster) diskBytes() (size int64) {
	check(filepath.Walk(filepath.Join(string(cl.homes[0]), "data"), func(path string, info os.FileInfo, err error) error {
		if err == nil && !info.IsDir() && !strings.Contains(path, "cs.wal") {
			size += info.Size()
		}
		return err
	}))
	return size
}
