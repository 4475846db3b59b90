package network

import (
	"context"
	"crypto/ed25519"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/arcade/internal/harness"
	"github.com/arcade/arcade/internal/testkit"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

func TestAStoppedNodeComesBackAsItWas(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	first := h.Serve("dev", "--port", "0")
	h.Run("create", "tictactoe", "bob", "--as", "alice")
	h.Run("move", "tictactoe", "bob", "b2", "--as", "alice")
	before := harness.Read[row.Info](h, "get", "info")
	if err := first.Stop(); err != nil {
		t.Fatal(err)
	}

	h.Serve("start", "--port", "0")
	if after := harness.Read[row.Info](h, "get", "info"); after.AppHash != before.AppHash || after.ChainID != before.ChainID {
		t.Errorf("before: %+v\nafter: %+v", before, after)
	}
	if m := harness.Read[row.Match](h, "move", "tictactoe", "alice", "a1", "--as", "bob"); !slices.Equal(m.Moves, []string{"b2", "a1"}) {
		t.Errorf("the moves are %v", m.Moves)
	}
}

func TestWhatWasReportedCommittedSurvivesKill(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	_, key, _ := ed25519.GenerateKey(nil)
	var mutex sync.Mutex
	var committed []string
	var names atomic.Int64
	count := func() int {
		mutex.Lock()
		defer mutex.Unlock()
		return len(committed)
	}
	for round := range 7 {
		node := h.Serve("dev", "--port", "0")
		chain, _ := client.New(node.URL)
		for _, name := range committed {
			if _, err := chain.Account(t.Context(), name); err != nil {
				t.Fatalf("after kill %d: %v", round, err)
			}
		}
		// With writers always at work, the kill falls at any step of a commit.
		ctx, cancel := context.WithCancel(t.Context())
		var writers sync.WaitGroup
		for range 6 {
			writers.Go(func() {
				for ctx.Err() == nil {
					name := fmt.Sprint("player", names.Add(1))
					if _, err := chain.Signer(name, key).SignUp(ctx); err == nil {
						mutex.Lock()
						committed = append(committed, name)
						mutex.Unlock()
					} else if code := pb.CodeOf(err); code != pb.Code_OK && code < pb.Code_BAD_REQUEST {
						t.Errorf("%s: %v", name, err)
					}
				}
			})
		}
		enough := count() + 10 + round
		testkit.Eventually(t, "some accounts are made", func() bool { return count() >= enough })
		node.Kill()
		cancel()
		writers.Wait()
	}
}

func TestManyProgramsSignForOneAccountAtOnce(t *testing.T) {
	h := harness.NewHome(t)
	h.Serve("dev", "--port", "0")
	h.Run("create", "tictactoe", "bob", "--as", "alice")
	const programs = 40
	var running sync.WaitGroup
	for range programs {
		running.Go(func() {
			if _, stderr, status := h.Try("push", "action", "tictactoe", "restart", `["bob","alice","alice"]`, "-p", "alice"); status != 0 {
				t.Error(stderr)
			}
		})
	}
	running.Wait()
	if m := harness.Read[row.Match](h, "show", "tictactoe", "bob", "--as", "alice"); m.Revision != 1+programs {
		t.Errorf("the game changed %d times, want %d", m.Revision, 1+programs)
	}
}
