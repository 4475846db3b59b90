package machine

import (
	"testing"
	"time"

	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/internal/attempt"
	"github.com/arcade/arcade/x/internal/chain"
	"github.com/arcade/arcade/x/snake"
	"github.com/arcade/arcade/x/tetromino"
	"github.com/arcade/arcade/x/tictactoe"
)

// leg is the length of one in the fast mode of snake, and in tetromino.
const leg = 2 * chain.Second

// counter is someone else's game, which takes no fresh chance. It scores its ticks, and input 1 meets a bug.
type counter struct{ ticks uint64 }

func (c *counter) Step(inputs []game.Input) error {
	if c.ticks++; len(inputs) > 0 && inputs[0] == 1 {
		panic("a bug")
	}
	return nil
}
func (c *counter) Over() bool      { return false }
func (c *counter) Score() uint64   { return c.ticks }
func (c *counter) View() game.View { return game.View{} }
func (c *counter) Clone() game.Run { return new(*c) }

var contestGames = game.Set{tictactoe.Game(), snake.Game(), tetromino.Game(), {Name: "counter", Rules: 1, Runs: []game.RunMode{{
	Name: "fast", Tick: time.Second, MaxTicks: 1000, Inputs: 2, TickWork: 10, InputWork: 15_000_000,
	Start: func(game.Seed) game.Run { return new(counter) },
}}}}

// contest is a running one that alice and bob have entered.
type contest struct {
	*testChain
	id uint64
}

func newContest(t *testing.T, name, mode string, only pb.Eligible, terms pb.ScoreTerms) contest {
	c := contest{testChain: newChainOf(t, contestGames, Protocol)}
	terms.Ends = c.now + chain.Hour
	c.id = c.must("alice", &pb.Action_Organise{Organise: &pb.TournamentTerms{Name: "Prize", Game: name, Mode: mode, Only: only, Score: &terms}}).Ids[0]
	for _, player := range []string{"alice", "bob"} {
		c.must(player, &pb.Action_Join{Join: &pb.Entry{Tournament: c.id}})
	}
	c.must("alice", &pb.Action_Direct{Direct: &pb.Direct{Tournament: c.id, Power: pb.Power_POWER_START}})
	c.untilSettled()
	return c
}

func snakeContest(t *testing.T, only pb.Eligible) contest {
	return newContest(t, "snake", "fast", only, pb.ScoreTerms{Attempts: 2, Pauses: chain.Minute})
}

func (c contest) untilSettled() {
	for c.view().Time().Unsettled {
		c.block()
	}
}

func (c contest) beginning() pb.ActionKind {
	return &pb.Action_Attempt{Attempt: &pb.BeginAttempt{Tournament: c.id}}
}

func (c contest) entrant(player string) *pb.Entrant {
	for _, e := range c.view().Tournament(c.id).Standings {
		if e.Player == player {
			return e
		}
	}
	return nil
}

// contestant plays an attempt with the chance that the chain has drawn.
type contestant struct {
	contest
	*game.Recorder
	name    string
	attempt uint64
	mode    *game.RunMode
	chance  []game.Chance
	bot     func(game.Run) []game.Input
	sent    uint32
}

// enter begins an attempt, and returns at the moment of its first tick.
func (c contest) enter(player string) *contestant {
	c.Helper()
	p := &contestant{contest: c, name: player, attempt: c.must(player, c.beginning()).Ids[0]}
	c.block()
	a := p.row()
	g, _ := contestGames.Version(a.Game, a.Rules)
	mode, _ := g.Run(a.Mode)
	p.mode = mode.Paced(a.MaxTicks, &p.chance)
	if p.Recorder = p.mode.Record(game.Seed(a.Seed)); mode.Bot != nil {
		p.bot = p.mode.Bot()
	}
	c.wait(3 * chain.Second)
	return p
}

func (p *contestant) row() *pb.Attempt { return p.view().Attempt(p.attempt) }

// playLeg lets the bot play the next leg, and returns its checkpoint.
func (p *contestant) playLeg() *pb.Checkpoint {
	p.Helper()
	_, p.chance = p.view().Legs(p.row(), p.mode, 0)
	for range p.mode.LegTicks() {
		if err := p.Step(p.bot(p.Run())); err != nil {
			p.Fatal(err)
		}
	}
	return p.checkpointOf(p.sent, p.Log().Part(p.sent*p.mode.LegTicks(), p.mode.LegTicks()))
}

func (p *contestant) checkpointOf(leg uint32, log game.Log) *pb.Checkpoint {
	return &pb.Checkpoint{Attempt: p.attempt, Leg: leg, Inputs: p.mode.Encode(log)}
}

// send commits a checkpoint, and the blocks that follow from it.
func (p *contestant) send(checkpoint *pb.Checkpoint) error {
	refusal := p.try(p.name, &pb.Action_Checkpoint{Checkpoint: checkpoint}).Refusal
	if refusal == nil {
		p.sent++
	}
	p.untilSettled()
	return refusal
}

// play takes a time over each of some legs, and stops early if the attempt does.
func (p *contestant) play(legs int, each int64) {
	p.Helper()
	for range legs {
		checkpoint := p.playLeg()
		if p.wait(each); p.row() == nil || p.row().Stopped() {
			return
		}
		if err := p.send(checkpoint); err != nil {
			p.Fatal(err)
		}
	}
}

// finish sends a last checkpoint without ticks, and returns the run.
func (p *contestant) finish() *pb.Run {
	p.Helper()
	last := p.checkpointOf(p.sent, game.Log{})
	last.Last = true
	if err := p.send(last); err != nil {
		p.Fatal(err)
	}
	return p.record()
}

// record returns the scored run, once it has replayed from the record alone.
func (p *contestant) record() *pb.Run {
	p.Helper()
	p.untilSettled()
	run := p.view().Run(p.attempt)
	if run == nil || p.row() != nil || p.state.Count("leg/", "leg0") > 0 && !attempt.AnyRuns(p.view().state) {
		p.Fatalf("the attempt is %v, and its run %v", p.row(), run)
	}
	p.chance = nil
	for _, drawn := range run.Paced.Chance {
		p.chance = append(p.chance, game.Chance(drawn))
	}
	log, err := p.mode.Decode(run.Paced.Inputs)
	if err != nil {
		p.Fatal(err)
	}
	if ended, err := p.mode.Replay(game.Seed(run.Seed), log); err != nil || ended.Score() != run.Score || log.Ticks != run.Ticks {
		p.Fatalf("the run %v does not replay: %v", run, err)
	}
	return run
}

func (c contest) wantCode(what string, err error, want pb.Code) {
	c.Helper()
	if pb.CodeOf(err) != want {
		c.Errorf("%s gave %v, want %s", what, err, want)
	}
}
