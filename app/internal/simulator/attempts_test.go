package simulator

import (
	"bytes"
	"slices"

	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/machine"
)

// slack is written out again, so that a change to it is noticed.
const slack = 4 * second

// contend opens a contest, begins an attempt in one, or plays on.
func (w *world) contend() []action {
	if a := pick(w, w.rows.attempts...); a != nil && a.Seed != nil && w.chance(80) {
		return w.checkpoints(a)
	}
	contests := slices.DeleteFunc(slices.Clone(w.rows.tournaments), func(t *pb.Tournament) bool { return t.Terms.Score == nil || t.Ended() })
	contest, player := pick(w, contests...), w.someone()
	if contest == nil {
		g := pick(w, realGames...)
		terms := &pb.TournamentTerms{
			Name: "Prize", Game: g.Name, Mode: g.Runs[w.IntN(len(g.Runs))].Name, Format: pb.TournamentFormat_SCORE, Only: pick[pb.Eligible](w, 0, 1),
			Score: &pb.ScoreTerms{Ends: w.now + pick(w, minute, 9*day), Length: pick(w, 0, 9*second), Pauses: pick(w, 0, 7*second, minute)},
		}
		return []action{{player, &pb.Action_Organise{Organise: terms}}}
	}
	return []action{
		{player, &pb.Action_Join{Join: &pb.Entry{Tournament: contest.Id}}},
		{contest.Organiser, &pb.Action_Direct{Direct: &pb.Direct{Tournament: contest.Id, Power: pb.Power_POWER_START}}},
		{player, &pb.Action_Attempt{Attempt: &pb.BeginAttempt{Tournament: contest.Id, Bot: w.chance(15)}}},
	}[w.IntN(3):]
}

// checkpoints lets the bot play an attempt's next leg or two, and at times spoils them.
func (w *world) checkpoints(a *pb.Attempt) (actions []action) {
	var log game.Log
	var chance []game.Chance
	mode := w.runMode(a.Game, a.Rules, a.Mode).Paced(a.MaxTicks, &chance)
	w.view(func(v machine.View) { log, chance = v.Legs(a, mode, 0) })
	// A guess at what is not drawn yet, as a player who runs ahead must make.
	chance = append(chance, 0, 0, 0)
	played, bot := mode.Record(game.Seed(a.Seed)), mode.Bot()
	_ = played.Follow(log) // A spoilt leg may have ended the game.
	for leg := a.Received; leg < a.Received+pick[uint32](w, 1, 1, 2); leg++ {
		for range (leg+1)*a.LegTicks - played.Log().Ticks {
			if !played.Over() {
				_ = played.Step(bot(played.Run())) // The leg is then short.
			}
		}
		checkpoint := &pb.Checkpoint{Attempt: a.Id, Leg: leg, Inputs: mode.Encode(played.Log().Part(leg*a.LegTicks, a.LegTicks)), Last: played.Over() || w.chance(8)}
		switch w.IntN(20) {
		case 0:
			checkpoint.Leg = pick(w, 0, leg+1, 1<<32-1)
		case 1:
			checkpoint.Inputs = append(checkpoint.Inputs, w.someBytes(2)...)
		case 2:
			checkpoint.Inputs = mode.Encode(game.Log{Ticks: a.LegTicks, Inputs: []game.TimedInput{{Input: game.Input(w.IntN(mode.Inputs))}}})
		}
		actions = append(actions, action{a.Player, &pb.Action_Checkpoint{Checkpoint: checkpoint}})
	}
	return actions
}

func (w *world) runMode(name string, rules uint32, mode string) *game.RunMode {
	return must(must(w.games.Version(name, rules)).Run(mode))
}

// attemptDeadlines returns when attempts need a settlement, and whether one needs the next block.
func (w *world) attemptDeadlines(beat int64) (deadlines []int64, waiting bool) {
	for _, a := range w.rows.attempts {
		heavy := 500_000+a.Work+12*uint64(a.InputBytes) > 25_000_000
		if a.Stopped() && heavy && w.rows.time.BeatDue != 0 && w.rows.time.SettledAt < w.rows.restUntil {
			deadlines = append(deadlines, w.rows.restUntil)
			continue
		}
		if a.Stopped() || a.Seed == nil || a.Received > a.Legs || a.Closing {
			waiting = true
			continue
		}
		due := a.Due
		if withheld := int64(a.Legs) + 2 - int64(a.Drawn); a.LegLength != 0 && withheld > 0 && a.Drawn*a.LegTicks < a.MaxTicks {
			w.require(a.Withholds, "%v waits for chance that it has earned", a)
			due -= withheld * a.LegLength
		} else if a.LegLength != 0 {
			due += slack + a.PauseLeft
		}
		w.require(a.LegLength == 0 || beat+1_100_000-w.rows.time.SettledAt <= 2*second, "a stop could cost %v more than a leg", a)
		deadlines = append(deadlines, due+w.rows.time.Outages, beat)
	}
	return deadlines, waiting
}

// auditAttempts checks that what is committed or drawn never changes, and that chance follows the inputs that earn it.
func (w *world) auditAttempts(before *rows) {
	for _, key := range w.rows.changed {
		if old, leg := at[pb.Leg](before, key), at[pb.Leg](w.rows, key); old != nil && leg != nil {
			w.require((old.Inputs == nil || bytes.Equal(old.Inputs, leg.Inputs)) && (old.Chance == 0 || old.Chance == leg.Chance), "%v became %v", old, leg)
		}
		old, a := at[pb.Attempt](before, key), at[pb.Attempt](w.rows, key)
		if old != nil && a == nil {
			// A block that has work set aside for one replay may also replay an attempt that it has just stopped.
			w.require(slices.ContainsFunc(w.rows.results, func(r *pb.Result) bool { return r.Id == old.Id }), "%v is gone without a result", old)
		}
		if old == nil || a == nil {
			continue
		}
		ahead := uint32(min(a.LegLength, 2))
		w.require(!old.Stopped() && a.Drawn <= old.Received+ahead && a.Paused+a.PauseLeft == old.Paused+old.PauseLeft, "%v became %v", old, a)
		w.require(a.Legs <= old.Received && a.PauseLeft >= 0, "%v became %v", old, a)
	}
	legs := 0
	for _, a := range w.rows.attempts {
		legs += int(max(a.Received, a.Drawn))
	}
	w.require(legs == w.rows.legs, "the attempts have %d legs, and the state %d", legs, w.rows.legs)
}

func (w *world) auditPacedRun(run *pb.Run) {
	var chance []game.Chance
	for _, drawn := range run.Paced.Chance {
		chance = append(chance, game.Chance(drawn))
	}
	mode := w.runMode(run.Game, run.Rules, run.Mode).Paced(run.Ticks+1, &chance)
	ended, err := mode.Replay(game.Seed(run.Seed), must(mode.Decode(run.Paced.Inputs)))
	w.require(err == nil && ended.Score() == run.Score, "the run %v does not replay: %v", run, err)
	w.require(run.Standing == pb.Standing_CONTEST && !run.WasBest && run.Inputs == nil, "%v counts outside its contest", run)
}
