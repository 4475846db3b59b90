package network

import (
	"context"
	"crypto/ed25519"
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/cmd/arcade/internal/harness"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/snake"
)

var (
	measureMemory = flag.Bool("memory", false, "measure what greedy requests add to a node's memory (Linux, some minutes, 20,000 open files)")
	otherProgram  = flag.String("memory.program", "", "measure this build of arcade instead")
)

const (
	promisedMiB  = 400
	roundTimeout = 10 * time.Second
	abuseLength  = 6 * time.Second
)

// abuse is one request, sent on count connections that then read nothing, unless drain is set.
type abuse struct {
	name    string
	count   int
	request string
	drain   bool
}

func abuses(fullBlock int64) []abuse {
	get := func(path string) string { return "GET " + path + " HTTP/1.1\r\nHost: x\r\n\r\n" }
	post := func(path, body string, missing int) string {
		return fmt.Sprintf("POST %s HTTP/1.1\r\nHost: x\r\nContent-Length: %d\r\n\r\n%s", path, len(body)+missing, body)
	}
	socket := func(path, message string, times int) string {
		frame := "\x81" + string([]byte{0x80 | byte(len(message))}) + "\x00\x00\x00\x00" + message
		return "GET " + path + " HTTP/1.1\r\nHost: x\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n" +
			"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n" + upgraded + strings.Repeat(frame, times)
	}
	call := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"block","params":{"height":"%d"}}`, fullBlock)
	return []abuse{
		{"a batch of 100 blocks", 1, post("/", "["+strings.Repeat(call+",", 99)+call+"]", 0), true},
		{"unread history", 100, get(fmt.Sprint("/v1/history?from=", fullBlock)), false},
		{"unread blocks", 100, get(fmt.Sprint("/v1/blocks/", fullBlock)), false},
		{"blocks over WebSockets", 20, socket("/websocket", call, 10), false},
		{"unfinished posts", 300, post("/v1/txs", `{"txs":["`+strings.Repeat("A", 4<<20-20), 10), false},
		{"empty transactions", 12, post("/v1/txs", `{"txs":[`+strings.Repeat(`"",`, 1_398_000)+`""]}`, 0), true},
		{"calls of half a million numbers", 50, post("/", `{"id":1,"method":"block","params":[`+strings.Repeat("0,", 490_000)+"0]}", 0), true},
		{"unfinished headers", 2000, "GET / HTTP/1.1\r\n" + numberedHeaders(7000), false},
		{"idle connections", 8300, get("/v1/info"), false},
		{"idle WebSockets", 8300, socket("/websocket", "", 0), false},
		{"streams", 4200, get("/v1/stream"), false},
		{"streams over WebSockets", 4200, socket("/v1/stream", "", 0), false},
	}
}

// upgraded marks where a request waits for the answer to its handshake.
const upgraded = "<upgraded>"

func numberedHeaders(count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "h%d:\r\n", i)
	}
	return text.String()
}

// start sends the request on each connection, and keeps those open until ctx ends. It
// tries again after a second if the node closes one while it is sending or draining.
func (a abuse) start(ctx context.Context, address string, callers, connecting *sync.WaitGroup) {
	first, rest, _ := strings.Cut(a.request, upgraded)
	head := []byte(first)
	for range a.count {
		connecting.Add(1)
		connected := sync.OnceFunc(connecting.Done)
		callers.Go(func() {
			defer connected()
			for ctx.Err() == nil {
				conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
				if connected(); err != nil {
					return
				}
				context.AfterFunc(ctx, func() { _ = conn.Close() })
				if _, err = conn.Write(head); err == nil && rest != "" {
					_, _ = conn.Read(make([]byte, 1))
					_, err = io.WriteString(conn, rest)
				}
				if a.drain {
					_, _ = io.Copy(io.Discard, conn)
				} else if err == nil {
					<-ctx.Done()
				}
				_ = conn.Close()
				time.Sleep(time.Second)
			}
		})
	}
}

func TestGreedyRequestsAddLittleMemory(t *testing.T) {
	if !*measureMemory {
		t.Skip("run it with -memory")
	}
	h := harness.Home{T: t, Dir: filepath.Join(t.TempDir(), "home")}.With(*otherProgram)
	if *otherProgram == "" {
		h = harness.NewHome(t)
	}
	fullBlock := fillABlock(t, h)
	all := abuses(fullBlock)
	// Two are left out of the mix, to stay within the limit on open files.
	mixes := [][]abuse{slices.DeleteFunc(slices.Clone(all), func(a abuse) bool { return strings.HasPrefix(a.name, "idle W") || a.name == "streams" })}
	for i := range all {
		mixes = slices.Insert(mixes, i, all[i:i+1])
	}
	for _, mix := range mixes {
		t.Run(map[bool]string{true: mix[0].name, false: "all at once"}[len(mix) == 1], func(t *testing.T) {
			server := h.Serve("dev", "--port", "0")
			defer server.Kill()
			before := residentMiB(t, server, "VmRSS")
			ctx, stop := context.WithTimeout(t.Context(), time.Minute)
			var callers, connecting sync.WaitGroup
			for _, a := range mix {
				a.start(ctx, strings.TrimPrefix(server.URL, "http://"), &callers, &connecting)
			}
			connecting.Wait()
			rounds := play(t, server.URL, abuseLength*time.Duration(min(len(mix), 4)))
			added := residentMiB(t, server, "VmHWM") - before
			stop()
			callers.Wait()
			slices.Sort(rounds)
			t.Logf("added %d MiB; a player's %d rounds took %s at the median, and up to %s", added, len(rounds), rounds[len(rounds)/2], rounds[len(rounds)-1])
			if added > promisedMiB {
				t.Errorf("the promise is %d MiB", promisedMiB)
			}
		})
	}
}

// play asks for health on a new connection and commits a transaction, over and over, from the address of
// the greedy callers. It returns how long each such round took.
func play(t *testing.T, url string, length time.Duration) (rounds []time.Duration) {
	caller := http.Client{Timeout: roundTimeout, Transport: &http.Transport{DisableKeepAlives: true}}
	node, _ := client.New(url)
	for end := time.Now().Add(length); time.Now().Before(end); time.Sleep(200 * time.Millisecond) {
		began := time.Now()
		ctx, cancel := context.WithTimeout(t.Context(), roundTimeout)
		response, err := caller.Get(url + "/v1/health")
		if err == nil && (response.Body.Close() != nil || response.StatusCode != http.StatusOK) {
			err = errors.New(response.Status)
		}
		if err == nil {
			_, key, _ := ed25519.GenerateKey(nil)
			_, err = node.Signer(fmt.Sprint("player", began.UnixNano()), key).SignUp(ctx)
		}
		if cancel(); err != nil {
			t.Errorf("a player is shut out: %v", err)
		}
		rounds = append(rounds, time.Since(began).Round(time.Millisecond))
	}
	return rounds
}

// fillABlock gives a home a block as large as the node will make, and returns its height.
func fillABlock(t *testing.T, h harness.Home) (height int64) {
	h.Serve("dev", "--port", "0").Kill()
	path := filepath.Join(h.Dir, "config", "config.toml")
	config, err := os.ReadFile(path)
	if err != nil || os.WriteFile(path, regexp.MustCompile(`(_per_second|_per_day) = .*`).ReplaceAll(config, []byte("$1 = 0")), 0o600) != nil {
		t.Fatal("cannot turn the rates off: ", err)
	}
	server := h.Serve("dev", "--port", "0")
	defer func() { _ = server.Stop() }()
	node, _ := client.New(server.URL)
	// The log outlasts its game, but only the replay in a block can tell.
	mode, log := &snake.Game().Runs[0], game.Log{Ticks: 300_000 / game.MaxInputsPerTick}
	for i := range uint32(300_000) {
		log.Inputs = append(log.Inputs, game.TimedInput{Tick: i / game.MaxInputsPerTick})
	}
	run := &pb.Submit{Game: "snake", Mode: mode.Name, Seed: make([]byte, len(game.Seed{})), Inputs: mode.Encode(log), Work: mode.Work(log)}
	var mutex sync.Mutex
	var senders sync.WaitGroup
	perBlock := map[int64]int{}
	for i := range 40 {
		senders.Go(func() {
			_, key, _ := ed25519.GenerateKey(nil)
			signer := node.Signer(fmt.Sprint("filler", i), key)
			_, _ = signer.SignUp(t.Context())
			for range 3 {
				receipt, _ := signer.Send(t.Context(), &pb.Action_Submit{Submit: run})
				mutex.Lock()
				if perBlock[receipt.Height]++; receipt.Height != 0 && (height == 0 || perBlock[receipt.Height] > perBlock[height]) {
					height = receipt.Height
				}
				mutex.Unlock()
			}
		})
	}
	if senders.Wait(); height == 0 {
		t.Fatal("no large transaction reached a block")
	}
	t.Logf("block %d holds %d transactions of 300 KB", height, perBlock[height])
	return height
}

func residentMiB(t *testing.T, server *harness.Server, field string) int {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", server.Command.Process.Pid))
	found := regexp.MustCompile(field + `:\s*(\d+) kB`).FindSubmatch(status)
	if found == nil {
		t.Fatalf("cannot read the node's memory: %v\n%s", err, server.Output())
	}
	kB, _ := strconv.Atoi(string(found[1]))
	return kB >> 10
}
