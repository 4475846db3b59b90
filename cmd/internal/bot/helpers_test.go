package bot

import (
	"context"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/arcade/arcade/app/node/nodetest"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/engine"
	"github.com/arcade/arcade/cmd/internal/engine/enginetest"
	"github.com/arcade/arcade/cmd/internal/transact"
	"github.com/arcade/arcade/internal/testkit"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/gomoku"
	"github.com/arcade/arcade/x/tictactoe"
)

func TestMain(m *testing.M) {
	enginetest.Main()
	tournamentCheck = 100 * time.Millisecond
	os.Exit(m.Run())
}

var (
	games   = game.Set{gomoku.Game(), tictactoe.Game()}
	tenMins = (10 * time.Minute).Microseconds()
)

// club is a real chain, on which the test plays people by hand.
type club struct {
	*nodetest.Chain
	t *testing.T

	mutex  sync.Mutex
	events []Event
}

func newClub(t *testing.T) *club {
	t.Parallel()
	return &club{Chain: nodetest.Start(t, games, "alice", "bob", "carol"), t: t}
}

func (c *club) bot(name string, slots int) Bot {
	return Bot{Game: gomoku.Game(), Slots: slots, Plain: true, Player: &Player{Node: c.Client, Signer: transact.NewSigner(c.Client, name, nodetest.Key(name)), Games: games, Report: func(e Event) {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		c.events = append(c.events, e)
	}}}
}

func (c *club) engine(b Bot, habits ...string) enginetest.Engine {
	fake := enginetest.New(c.t, habits...)
	b.Engine = &engine.Command{Args: fake.Args, Margin: time.Second, MoveTime: time.Minute}
	return fake
}

// run starts a bot. Both of the functions that it returns wait until it has ended.
func (c *club) run(b Bot) (wait, stop func()) {
	ctx, cancel := context.WithCancel(c.t.Context())
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		if err := b.Run(ctx); err != nil && ctx.Err() == nil {
			c.t.Errorf("%s stopped: %v", b.Name(), err)
		}
	}()
	wait = func() {
		c.t.Helper()
		testkit.Receive(c.t, b.Name()+" ends", ended)
	}
	stop = func() { cancel(); wait() }
	c.t.Cleanup(stop)
	return wait, stop
}

func (c *club) send(by string, actions ...pb.ActionKind) row.Receipt {
	c.t.Helper()
	receipt, err := c.Signer(by).Send(c.t.Context(), actions...)
	if err != nil {
		c.t.Fatal(err)
	}
	return receipt
}

func (c *club) challenge(from, to, mode string, terms pb.Terms) uint64 {
	c.t.Helper()
	return c.send(from, &pb.Action_Challenge{Challenge: &pb.Invite{Game: "gomoku", To: to, Mode: mode, Terms: &terms}}).IDs[0]
}

func (c *club) eventually(what string, holds func() bool) {
	c.t.Helper()
	if !testkit.ComesTrue(holds) {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		c.t.Fatalf("gave up waiting until %s: %+v", what, c.events)
	}
}

// match waits until a match has a number of moves.
func (c *club) match(id uint64, moves int) (m row.Match) {
	c.t.Helper()
	c.eventually("the match has its moves", func() bool {
		m, _ = c.Match(c.t.Context(), id)
		return m.ID == id && len(m.Moves) == moves
	})
	return m
}

func (c *club) said(text string) {
	c.t.Helper()
	c.eventually("a bot says "+text, func() bool {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		return slices.ContainsFunc(c.events, func(e Event) bool { return strings.Contains(e.Message, text) })
	})
}

func (c *club) expectStanding(id uint64) {
	c.t.Helper()
	if _, err := c.Challenge(c.t.Context(), id); err != nil {
		c.t.Fatal(err)
	}
}

// sync returns once bob's bot has seen all earlier challenges, by having it decline one in renju.
func (c *club) sync() {
	c.t.Helper()
	id := c.challenge("carol", "bob", "renju", pb.Terms{})
	c.eventually("it is declined", func() bool {
		_, err := c.Challenge(c.t.Context(), id)
		return pb.CodeOf(err) == pb.Code_NO_CHALLENGE
	})
}

func (c *club) expectNoFailure() {
	c.t.Helper()
	info, err := c.Info(c.t.Context())
	for height := int64(1); err == nil && height <= info.Height; height++ {
		var block row.Block
		block, err = c.Block(c.t.Context(), height)
		for _, tx := range block.Txs {
			if tx.Code != pb.Code_OK {
				c.t.Errorf("%s sent %+v: %s", tx.Account, tx.Actions, tx.Error)
			}
		}
	}
	if err != nil {
		c.t.Fatal(err)
	}
}
