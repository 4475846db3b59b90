package machine

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/arcade/arcade/internal/rulebook"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/internal/chain"
)

func TestAnAttemptEndsAtItsLengthAndCountsOnlyInItsContest(t *testing.T) {
	c := newContest(t, "tetromino", "narrow", pb.Eligible_PEOPLE, pb.ScoreTerms{Length: 7 * chain.Second})
	p := c.enter("alice")
	p.play(3, leg)
	_, p.chance = p.view().Legs(p.row(), p.mode, 0)
	if err := p.Follow(game.Log{Ticks: 1000}); err != nil || p.send(p.checkpointOf(3, p.Log().Part(360, 120))) != nil {
		t.Fatal("the last leg was not played", err)
	}
	run := p.record()
	if run.Ticks != 420 || run.Score == 0 || run.Score != p.Run().Score() || run.Paced.Ending != pb.Ending_ENDING_FINISHED || c.entrant("alice").Score != run.Score {
		t.Errorf("the run is %v", run)
	}
	for i := range int(c.view().Params.Limits.SpareRuns) + 2 {
		c.must("alice", &pb.Action_Submit{Submit: &pb.Submit{Game: "snake", Seed: slices.Repeat([]byte{byte(i)}, 32), Inputs: []byte{0}}})
	}
	if c.untilSettled(); len(c.view().Bests("alice")) != 0 || c.view().Run(run.Id) == nil {
		t.Errorf("alice has the bests %v, and the run %v", c.view().Bests("alice"), c.view().Run(run.Id))
	}
	if _, running := c.view().HeldFrom(); running || c.wait(chain.Minute) > 0 {
		t.Error("the chain still beats")
	}
}

func TestABadCheckpointChangesNothing(t *testing.T) {
	p := snakeContest(t, pb.Eligible_EVERYONE).enter("alice")
	p.play(1, leg)
	whole := game.Log{Ticks: 20}
	rows := func() map[string]string {
		kept := map[string]string{}
		for key, value := range p.state {
			if !strings.HasPrefix(key, "key/") {
				kept[key] = string(value)
			}
		}
		return kept
	}
	refuses := func(what, by string, checkpoint *pb.Checkpoint, code pb.Code) {
		t.Helper()
		before := rows()
		if p.wantCode(what, p.try(by, &pb.Action_Checkpoint{Checkpoint: checkpoint}).Refusal, code); !maps.Equal(before, rows()) {
			t.Errorf("%s changed the state", what)
		}
	}
	refuses("a repeat", "alice", p.checkpointOf(0, whole), pb.Code_WRONG_LEG)
	refuses("a gap", "alice", p.checkpointOf(2, whole), pb.Code_WRONG_LEG)
	refuses("a leg past the end", "alice", p.checkpointOf(1<<32-1, whole), pb.Code_TOO_LARGE)
	refuses("too many ticks", "alice", p.checkpointOf(1, game.Log{Ticks: 21}), pb.Code_TOO_LARGE)
	refuses("too few ticks", "alice", p.checkpointOf(1, game.Log{Ticks: 19}), pb.Code_BAD_REPLAY)
	refuses("too many inputs", "alice", p.checkpointOf(1, game.Log{Ticks: 20, Inputs: make([]game.TimedInput, 17)}), pb.Code_BAD_REPLAY)
	refuses("too many bytes", "alice", &pb.Checkpoint{Attempt: p.attempt, Leg: 1, Inputs: make([]byte, rulebook.MaxCheckpointBytes+1)}, pb.Code_TOO_LARGE)
	refuses("no log", "alice", &pb.Checkpoint{Attempt: p.attempt, Leg: 1}, pb.Code_BAD_REPLAY)
	refuses("another player's", "bob", p.checkpointOf(1, whole), pb.Code_NOT_YOUR_GAME)
	refuses("no attempt", "alice", &pb.Checkpoint{Attempt: 999}, pb.Code_NO_ATTEMPT)
	p.finish()
	refuses("one after the end", "alice", p.checkpointOf(1, whole), pb.Code_ATTEMPT_ENDED)
}

func TestOnlyTheNextCheckpointIsUrgent(t *testing.T) {
	p := snakeContest(t, pb.Eligible_EVERYONE).enter("alice")
	for _, c := range []struct {
		by     string
		leg    uint32
		urgent bool
	}{{"alice", 0, true}, {"alice", 1, false}, {"bob", 0, false}} {
		needs := p.view().Needs(p.sign(c.by, c.by, 1, &pb.Action_Checkpoint{Checkpoint: p.checkpointOf(c.leg, game.Log{Ticks: 20})}))
		if needs.OnTurn != c.urgent {
			t.Errorf("leg %d of %s needs %+v", c.leg, c.by, needs)
		}
	}
}

func TestLatenessWithinTheSlackIsFreeAndAPauseSpendsFiveSecondsAtLeast(t *testing.T) {
	p := snakeContest(t, pb.Eligible_EVERYONE).enter("alice")
	p.play(1, leg+3900*ms)
	p.play(5, leg)
	p.about("a steady delay spends", p.row().Paused, 0)
	p.play(1, leg+300*ms)
	p.about("a little more spends", p.row().Paused, 5*chain.Second)
	p.play(5, leg+500*ms)
	p.about("with the slack whole again, later legs spend", p.row().Paused, 5*chain.Second)
}

func TestAStopOfTheChainCostsAnAttemptAtMostALeg(t *testing.T) {
	chance := rand.New(rand.NewPCG(2, 2))
	for _, stop := range []int64{900 * ms, 1900 * ms, 2800 * ms, 3100 * ms, 12 * chain.Second, chain.Day} {
		p := newContest(t, "snake", "fast", pb.Eligible_PEOPLE, pb.ScoreTerms{}).enter("alice")
		p.play(2, leg)
		p.wait(chance.Int64N(leg))
		before, _ := p.view().AttemptDue(p.row(), p.now)
		p.now += stop
		if _, held := p.view().AttemptDue(p.row(), p.now); stop > 3*chain.Second && !held {
			t.Errorf("%d ms into a stop, the attempt is not held", stop/ms)
		}
		p.block(p.wake())
		p.block()
		if after, _ := p.view().AttemptDue(p.row(), p.now); before-after > leg+2*ms {
			t.Errorf("a stop of %d ms cost %d ms", stop/ms, (before-after)/ms)
		}
		if p.play(1, 0); p.row().Legs != 3 {
			t.Errorf("after a stop of %d ms the attempt is %v", stop/ms, p.row())
		}
	}
}

func TestATurnIsCommittedBeforeItsChanceAndCannotBeUndone(t *testing.T) {
	const centre, undo = 4, 9
	c := newContest(t, "tictactoe", "", pb.Eligible_PEOPLE, pb.ScoreTerms{Length: chain.Minute})
	p := c.enter("alice")
	turn := func(number uint32, input game.Input) *pb.Checkpoint {
		return p.checkpointOf(number, game.Log{Ticks: 1, Inputs: []game.TimedInput{{Input: input}}})
	}
	both := p.try("alice", &pb.Action_Checkpoint{Checkpoint: turn(0, centre)}, &pb.Action_Checkpoint{Checkpoint: turn(1, 0)})
	if p.wantCode("two turns at once", both.Refusal, pb.Code_WRONG_LEG); p.row().Drawn != 0 {
		t.Fatalf("before any turn the attempt is %v", p.row())
	}
	p.wait(30 * chain.Second)
	if err := p.send(turn(0, centre)); err != nil || p.row().Drawn != 1 {
		t.Fatalf("after a turn the attempt is %v: %v", p.row(), err)
	}
	p.wantCode("an undo", p.send(turn(1, undo)), pb.Code_OK)
	p.wantCode("another first move", p.send(turn(2, 0)), pb.Code_OK)
	p.wait(30 * chain.Second)
	if run := p.record(); run.Ticks != 1 || run.Paced.Ending != pb.Ending_ENDING_LATE {
		t.Errorf("the run is %v", run)
	}
}

func TestAGameWithoutFreshChanceIsPacedInTimeAndItsBugStopsNobody(t *testing.T) {
	c := newContest(t, "counter", "", pb.Eligible_EVERYONE, pb.ScoreTerms{FreshChance: true})
	if snake := snakeContest(t, pb.Eligible_EVERYONE); c.view().Tournament(c.id).Terms.Score.FreshChance || !snake.view().Tournament(snake.id).Terms.Score.FreshChance {
		t.Error("the terms do not say which game takes fresh chance")
	}
	p := c.enter("alice")
	for number, inputs := range [][]game.TimedInput{nil, {{Tick: 1, Input: 1}}, nil} {
		p.wantCode("a leg", p.send(p.checkpointOf(uint32(number), game.Log{Ticks: 2, Inputs: inputs})), pb.Code_OK)
	}
	if run := p.finish(); run.Score != 2 {
		t.Errorf("the run is %v", run)
	}
}

func TestHeavyReplaysComeOutOfTheBudgetAndRestWhileAClockRuns(t *testing.T) {
	for _, clockRuns := range []bool{false, true} {
		c := newContest(t, "counter", "", pb.Eligible_EVERYONE, pb.ScoreTerms{})
		players := []*contestant{c.enter("alice"), c.enter("bob")}
		heaviest := game.Log{Ticks: 2, Inputs: make([]game.TimedInput, 16)}
		var lasts []*Tx
		for _, p := range players {
			p.wantCode("the heaviest leg", p.send(p.checkpointOf(0, heaviest)), pb.Code_OK)
			p.wantCode("one more", p.send(p.checkpointOf(1, heaviest)), pb.Code_TOO_LARGE)
			last := &pb.Checkpoint{Attempt: p.attempt, Leg: 1, Inputs: []byte{0}, Last: true}
			lasts = append(lasts, c.sign(p.name, p.name, uint64(c.now)+1, &pb.Action_Checkpoint{Checkpoint: last}))
		}
		if clockRuns {
			c.begin(&pb.Terms{Total: chain.Hour})
		}
		c.block(lasts...)
		c.block()
		if setAside := c.view().Params.Limits.BlockWork - c.view().TxBudget(); setAside < 240_000_000 || setAside > chain.MaxTxWork {
			t.Errorf("the block sets aside %d", setAside)
		}
		if c.block(); players[0].row() != nil || players[1].row() == nil {
			t.Fatal("one block did not replay exactly one run")
		}
		if c.untilSettled(); (players[1].row() != nil) != clockRuns {
			t.Errorf("with a clock running: %v, the second attempt is %v", clockRuns, players[1].row())
		}
		c.wait(1100 * ms)
		players[1].record()
	}
}
