package machine

import (
	"slices"
	"testing"

	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/internal/chain"
)

func TestALegCannotBePlayedAgainAfterLaterChance(t *testing.T) {
	p := snakeContest(t, pb.Eligible_EVERYONE).enter("alice")
	p.play(3, leg)
	honest := p.Log()
	for number := range uint32(3) {
		p.wantCode("another try at a leg", p.send(p.checkpointOf(number, game.Log{Ticks: 20})), pb.Code_WRONG_LEG)
	}
	if run := p.finish(); !slices.Equal(run.Paced.Inputs, p.mode.Encode(honest)) {
		t.Errorf("the run is %v", run)
	}
}

func TestACommittedDeathStands(t *testing.T) {
	p := snakeContest(t, pb.Eligible_EVERYONE).enter("alice")
	// The snake starts in the top row, so it dies of going up. Its player carries on as if it had not.
	const up = 0
	p.wantCode("the death", p.send(p.checkpointOf(0, game.Log{Ticks: 20, Inputs: []game.TimedInput{{Tick: 4, Input: up}}})), pb.Code_OK)
	p.wantCode("a life without it", p.send(p.checkpointOf(0, game.Log{Ticks: 20})), pb.Code_WRONG_LEG)
	p.wantCode("a life after it", p.send(p.checkpointOf(1, game.Log{Ticks: 20})), pb.Code_OK)
	if run := p.finish(); run.Ticks != 5 || len(run.Paced.Chance) != 1 {
		t.Errorf("the run is %v", run)
	}
}

func TestChanceCannotBeLearntEarly(t *testing.T) {
	// Two chains differ only in the block that follows the first checkpoint.
	var drawn [2][]game.Chance
	for i := range drawn {
		p := snakeContest(t, pb.Eligible_EVERYONE).enter("alice")
		if a := p.row(); a.Drawn != 2 || p.state.Count("leg/", "leg0") != 2 {
			t.Fatalf("at the start the attempt is %v", a)
		}
		blind := func(number uint32) pb.ActionKind {
			return &pb.Action_Checkpoint{Checkpoint: p.checkpointOf(number, game.Log{Ticks: 20})}
		}
		p.wantCode("three legs at once", p.try("alice", blind(0), blind(1), blind(2)).Refusal, pb.Code_WRONG_LEG)
		if p.must("alice", blind(0)); p.row().Drawn != 2 {
			t.Fatal("the block of a checkpoint drew its chance")
		}
		p.header.Height += int64(i)
		p.block()
		_, drawn[i] = p.view().Legs(p.row(), p.mode, 0)
	}
	if len(drawn[0]) != 3 || !slices.Equal(drawn[0][:2], drawn[1][:2]) || drawn[0][2] == drawn[1][2] {
		t.Errorf("the chains drew %v", drawn)
	}
}

func TestHalfSpeedUsesUpThePausesAndEndsTheRun(t *testing.T) {
	p := snakeContest(t, pb.Eligible_EVERYONE).enter("alice")
	p.play(100, 2*leg)
	// Each leg falls behind by its own length, until the pauses and the slack are gone.
	if run := p.record(); run.Paced.Ending != pb.Ending_ENDING_LATE || run.Ticks != 31*20 || run.Paced.Paused != chain.Minute {
		t.Errorf("the run is %v", run)
	}
}

func TestAPausePastTheAllowanceEndsTheRunAtItsLastLegInTime(t *testing.T) {
	for name, wait := range map[string]func(p *contestant, next *pb.Checkpoint){
		"silence": func(p *contestant, next *pb.Checkpoint) {
			p.wait(leg + 24*chain.Second + 100*ms)
			p.wantCode("the checkpoint", p.send(next), pb.Code_ATTEMPT_ENDED)
		},
		"a block with stale time": func(p *contestant, next *pb.Checkpoint) {
			p.wait(leg + 24*chain.Second - 300*ms)
			p.now += 400 * ms
			p.wantCode("the checkpoint", p.send(next), pb.Code_OK)
		},
	} {
		p := snakeContest(t, pb.Eligible_EVERYONE).enter("alice")
		p.play(2, leg)
		p.play(1, leg+40*chain.Second)
		p.about("the pause left", p.row().PauseLeft, 20*chain.Second-5*ms)
		wait(p, p.playLeg())
		if run := p.record(); run.Paced.Ending != pb.Ending_ENDING_LATE || run.Ticks != 60 {
			t.Errorf("after %s the run is %v", name, run)
		}
	}
}

func TestRunningAheadAmongPeopleBringsNoChanceSooner(t *testing.T) {
	c := snakeContest(t, pb.Eligible_PEOPLE)
	c.wantCode("a declared bot", c.try("alice", &pb.Action_Attempt{Attempt: &pb.BeginAttempt{Tournament: c.id, Bot: true}}).Refusal, pb.Code_NOT_ELIGIBLE)
	p := c.enter("alice")
	p.play(2, 0)
	p.wantCode("a third leg", p.send(p.checkpointOf(2, game.Log{Ticks: 20})), pb.Code_WRONG_LEG)
	for _, step := range []struct {
		wait  int64
		drawn uint32
	}{{leg - 100*ms, 2}, {200 * ms, 3}, {leg - 200*ms, 3}, {200 * ms, 4}, {leg, 4}} {
		if p.wait(step.wait); p.row().Legs != 2 || p.row().Drawn != step.drawn {
			t.Fatalf("the attempt is %v, want %d legs drawn", p.row(), step.drawn)
		}
	}

	p = snakeContest(t, pb.Eligible_EVERYONE).enter("alice")
	if p.play(10, 0); p.row().Drawn != 12 {
		t.Errorf("where bots may enter, the attempt is %v", p.row())
	}
}

func TestADroppedAttemptIsSpentAndCounts(t *testing.T) {
	c := snakeContest(t, pb.Eligible_EVERYONE)
	p := c.enter("alice")
	p.play(10, leg)
	c.wantCode("a second at once", c.try("alice", c.beginning()).Refusal, pb.Code_LIMIT_REACHED)
	c.wait(2 * chain.Minute)
	if run, e := p.record(), c.entrant("alice"); run.Score == 0 || run.Score != p.Run().Score() || e.Score != run.Score || e.Attempts != 1 {
		t.Fatalf("the run is %v, and the entrant %v", run, e)
	}

	c.enter("alice")
	c.wait(2 * chain.Minute)
	c.untilSettled()
	c.wantCode("one attempt too many", c.try("alice", c.beginning()).Refusal, pb.Code_LIMIT_REACHED)
	c.must("alice", &pb.Action_Leave{Leave: &pb.Entry{Tournament: c.id}})
	c.wantCode("joining again", c.try("alice", &pb.Action_Join{Join: &pb.Entry{Tournament: c.id}}).Refusal, pb.Code_NOT_ELIGIBLE)
}

func TestNoAttemptStartsAfterTheEndButOneMayFinish(t *testing.T) {
	c := snakeContest(t, pb.Eligible_EVERYONE)
	c.wait(chain.Hour - 5*chain.Second)
	alice := c.enter("alice")
	alice.play(5, leg)
	c.wantCode("a start after the end", c.try("bob", c.beginning()).Refusal, pb.Code_WRONG_STAGE)
	if c.view().Tournament(c.id).Ended() {
		t.Fatal("the contest ended while an attempt ran")
	}
	if run := alice.finish(); run.Ticks != 100 || !c.view().Tournament(c.id).Ended() {
		t.Errorf("the run is %v, and the contest %v", run, c.view().Tournament(c.id))
	}

	// An idle chain still has the time of its last block.
	c = snakeContest(t, pb.Eligible_EVERYONE)
	c.now += 2 * chain.Hour
	id := c.must("bob", c.beginning()).Ids[0]
	c.untilSettled()
	if run := c.view().Run(id); run.Paced.Ending != pb.Ending_ENDING_CLOSED || run.Ticks != 0 {
		t.Errorf("an attempt that began an hour late is %v", run)
	}
}

func TestCopyingAnotherEntrantsInputsScoresLess(t *testing.T) {
	for name, mode := range map[string]string{"snake": "fast", "tetromino": "classic"} {
		c := newContest(t, name, mode, pb.Eligible_EVERYONE, pb.ScoreTerms{})
		alice := c.enter("alice")
		alice.play(60, 0)
		original := alice.finish()
		bob := c.enter("bob")
		for ticks := bob.mode.LegTicks(); bob.sent < 60; {
			if err := bob.send(bob.checkpointOf(bob.sent, alice.Log().Part(bob.sent*ticks, ticks))); err != nil {
				t.Fatal(err)
			}
		}
		if copied := bob.finish(); copied.Score > original.Score/2 {
			t.Errorf("a copy of %d points in %s scores %d", original.Score, name, copied.Score)
		}
	}
}

func TestARunThatComesTooSoonIsRankedAmongBots(t *testing.T) {
	for _, c := range []struct {
		protocol uint32
		takes    int64
		soon     bool
	}{{2, 2 * chain.Second, true}, {2, 50 * chain.Second, true}, {2, 58 * chain.Second, false}, {1, 2 * chain.Second, false}} {
		chain := newChainOf(t, contestGames, c.protocol)
		chain.must("alice", &pb.Action_Start{Start: &pb.Start{Game: "snake", Mode: "fast"}})
		chain.block()
		mode, seed := contestGames[1].Runs[1], chain.view().Ticket("alice", "snake", "fast").Seed
		mode.MaxTicks = 600
		played, _ := mode.PlayBot(game.Seed(seed))
		chain.now += c.takes
		id := chain.must("alice", &pb.Action_Submit{Submit: &pb.Submit{
			Game: "snake", Mode: "fast", Seed: seed, Inputs: mode.Encode(played.Log()), Score: played.Run().Score(), Work: mode.Work(played.Log()),
		}}).Ids[0]
		chain.block()
		_, amongBots := chain.view().TopScores("snake", "fast", true, 0, 1)
		if run := chain.view().Run(id); !run.WasBest || run.TooSoon != c.soon || (amongBots == 1) != c.soon {
			t.Errorf("a minute's run after %d ms under protocol %d is %v", c.takes/ms, c.protocol, run)
		}
	}
}
