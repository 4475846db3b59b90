package play

import (
	"context"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/node/nodetest"
	"github.com/arcade/arcade/cmd/internal/transact"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/snake"
)

// The snake starts in the top row, so it dies of going up.
const up, down = 0, 2

// contest is one of fast snake that alice has entered, with pauses enough for a slow machine.
type contest struct {
	*testing.T
	ctx   context.Context
	chain *nodetest.Chain
	id    uint64
}

func newContest(t *testing.T) contest {
	t.Parallel()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	t.Cleanup(cancel)
	c := contest{T: t, ctx: ctx, chain: nodetest.Start(t, game.Set{snake.Game()}, "alice"), id: 1}
	score := &pb.ScoreTerms{Ends: time.Now().Add(time.Hour).UnixMicro(), Length: (10 * time.Second).Microseconds(), Pauses: (10 * time.Minute).Microseconds()}
	_, err := c.chain.Signer("alice").Send(ctx,
		&pb.Action_Organise{Organise: &pb.TournamentTerms{Name: "Prize", Game: "snake", Mode: "fast", Score: score}},
		&pb.Action_Join{Join: &pb.Entry{Tournament: c.id}},
		&pb.Action_Direct{Direct: &pb.Direct{Tournament: c.id, Power: pb.Power_POWER_START}})
	c.check(err)
	return c
}

func (c contest) check(err error) {
	if c.Helper(); err != nil {
		c.Fatal(err)
	}
}

// device is alice with a home of her own.
func (c contest) device() Player {
	p := player(c.T, c.chain, "alice")
	p.Box.Games = game.Set{snake.Game()}
	return p
}

func (c contest) open(ctx context.Context, p Player) *Attempt {
	c.Helper()
	a, err := p.Attempt(ctx, c.id, 0, true)
	c.check(err)
	return a
}

func (c contest) step(a *Attempt, ticks int, first ...game.Input) {
	c.Helper()
	for range ticks {
		c.check(a.Step(first))
		first = nil
	}
}

func (c contest) result(a *Attempt) *AttemptResult {
	c.Helper()
	defer a.Close()
	result, err := a.Result(c.ctx)
	c.check(err)
	return result
}

func TestARestartIsNoExtraLife(t *testing.T) {
	c := newContest(t)
	p := c.device()
	doomed, kill := context.WithCancel(c.ctx)
	a := c.open(doomed, p)
	if _, err := p.Attempt(c.ctx, c.id, 0, true); err == nil || !strings.Contains(err.Error(), "another window") {
		t.Errorf("a second window got %v", err)
	}
	// The program is cut off from the node, and dies before it has sent any leg.
	kill()
	c.step(a, 23)
	c.step(a, 1, up)
	a.Close()

	a = c.open(c.ctx, p)
	if result := c.result(a); !a.Stopped || result.Ticks != 24 || result.AttemptsLeft != 2 {
		t.Errorf("the attempt came to %+v", result)
	}
}

func TestPlayGoesOnThroughARestartOfTheNode(t *testing.T) {
	c := newContest(t)
	a := c.open(c.ctx, c.device())
	bot := a.Mode.Bot()
	c.check(a.PlayBy(c.ctx, func(tick uint32, run game.Run) ([]game.Input, error) {
		switch tick {
		case 45:
			c.chain.Stop()
		case 59:
			c.chain.Restart()
		}
		return bot(run), nil
	}))
	if result := c.result(a); result.Ticks != 100 || result.Score != a.Played.Run().Score() || result.Paced.Ending != "finished" {
		t.Errorf("%d points were played, and came to %+v", a.Played.Run().Score(), result)
	}
}

func TestTheSecondDeviceToCommitALegIsStopped(t *testing.T) {
	c := newContest(t)
	first, second := c.open(c.ctx, c.device()), c.open(c.ctx, c.device())
	c.step(first, 20)
	for changed := first.Update(); len(first.State.Chance) < 3; changed = first.Update() {
		select {
		case <-changed:
		case <-c.ctx.Done():
			t.Fatal("the leg brought no chance")
		}
	}
	c.step(second, 5)
	c.step(second, 15, down)
	if _, err := second.Result(c.ctx); err == nil || !strings.Contains(err.Error(), "another device") {
		t.Errorf("the second device got %v", err)
	}
	second.Close()
	first.Stop()
	if result := c.result(first); result.Ticks != 20 || len(result.Record.Run.Inputs) != 1 || result.AttemptsLeft != 2 {
		t.Errorf("the attempt came to %+v", result)
	}
}

func TestALostAnswerCostsNoAttemptAndNoLeg(t *testing.T) {
	c := newContest(t)
	target, _ := url.Parse(c.chain.URL())
	forward := httputil.NewSingleHostReverseProxy(target)
	forward.ErrorHandler = func(http.ResponseWriter, *http.Request, error) {}
	var sent atomic.Int32
	lossy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost && sent.Add(1)%2 == 1 {
			forward.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		}
		forward.ServeHTTP(w, r)
	}))
	defer lossy.Close()
	p := c.device()
	p.Node, _ = client.New(lossy.URL)
	p.Signer = transact.NewSigner(p.Node, "alice", nodetest.Key("alice"))
	a := c.open(c.ctx, p)
	bot := a.Mode.Bot()
	c.check(a.PlayBy(c.ctx, func(_ uint32, run game.Run) ([]game.Input, error) { return bot(run), nil }))
	if result := c.result(a); result.Ticks != 100 || result.AttemptsLeft != 2 || sent.Load() < 10 {
		t.Errorf("after %d requests the attempt came to %+v", sent.Load(), result)
	}
}
