package attempt

import (
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/internal/chain"
)

const (
	// lightWork is what a block sets aside for light replays, which is little enough not
	// to delay the moves and checkpoints in it. A replay of more work is heavy.
	lightWork = 25_000_000
	// byteWork is for reading, storing and hashing one byte of a run's inputs.
	byteWork = 12
	// A heavy replay is followed by a rest of restFactor times its work, and at least minRest.
	restFactor = 4
	minRest    = chain.Second
)

func replayWork(a *pb.Attempt) uint64 { return chain.ListWork + a.Work + byteWork*uint64(a.InputBytes) }

// resting reports whether heavy replays must wait, so as not to delay short clocks or light replays.
func resting(s chain.State) bool {
	known := s.Time()
	othersWait := known.BeatDue != 0 || s.Count(chain.Under(lightReplays)) > 0
	return othersWait && known.SettledAt < rests.Get(s, rests.Prefix).GetUntil()
}

func backlog(s chain.State) uint64 {
	if s.Count(chain.Under(heavyReplays)) > 0 && !resting(s) {
		return replayWork(attempts.List(s, chain.Under(heavyReplays), 1)[0])
	}
	if s.Count(chain.Under(lightReplays)) > 0 {
		return lightWork
	}
	return 0
}

func (mod Module) catchUp(ctx *chain.Context, now chain.Settlement, work uint64) {
	if work > lightWork {
		mod.score(ctx, attempts.List(ctx.State, chain.Under(heavyReplays), 1)[0])
		rests.Put(ctx, &pb.ReplayRest{Until: now.SettledAt + max(minRest, restFactor*int64(work)/1000)})
		return
	}
	for _, a := range attempts.List(ctx.State, chain.Under(lightReplays), lightWork/chain.ListWork) {
		if replayWork(a) > work {
			return
		}
		work -= replayWork(a)
		mod.score(ctx, a)
	}
}

// score replays an attempt, and puts its run in its place.
func (mod Module) score(ctx *chain.Context, a *pb.Attempt) {
	mode := modeOf(ctx, a)
	committed, chance := Read(ctx.State).Legs(a, mode, 0)
	log, score := longestPrefix(mode.Paced(a.MaxTicks, &chance), game.Seed(a.Seed), committed)
	paced := &pb.Pacing{Tournament: a.Tournament, Inputs: mode.Encode(log), Ending: a.Ending, StartedAt: a.StartedAt, Paused: a.Paused}
	for _, drawn := range chance[:(log.Ticks+a.LegTicks-1)/a.LegTicks] {
		paced.Chance = append(paced.Chance, uint64(drawn))
	}
	for number := range max(a.Received, a.Drawn) {
		legs.Delete(ctx, &pb.Leg{Attempt: a.Id, Number: number})
	}
	attempts.Delete(ctx, a)
	mod.Keep(ctx, &pb.Run{
		Id: a.Id, Player: a.Player, Game: a.Game, Mode: a.Mode, Rules: a.Rules, Seed: a.Seed, Ticks: log.Ticks, Score: score,
		Bot: a.Bot, Standing: pb.Standing_CONTEST, SubmittedAt: a.CheckpointAt, Paced: paced,
	})
	ctx.Emit(event(a, "judge", "contest"))
}

// longestPrefix plays a log for as long as it is a game. If the rules panic, the run
// counts up to the leg before, since no transaction is left to refuse.
func longestPrefix(mode *game.RunMode, seed game.Seed, log game.Log) (prefix game.Log, score uint64) {
	defer func() { _ = recover() }()
	played := mode.Record(seed)
	for ticks := uint32(0); ; ticks += min(mode.LegTicks(), log.Ticks-ticks) {
		refusal := played.Follow(game.Log{Ticks: ticks, Inputs: log.Inputs})
		score = played.Run().Score()
		if prefix = played.Log(); refusal != nil || prefix.Ticks < ticks || ticks == log.Ticks {
			return prefix, score
		}
	}
}
