package attempt

import (
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/internal/chain"
)

const (
	attemptPrefix chain.Key = "attempt/"
	legPrefix     chain.Key = "leg/"
	unsettled     chain.Key = "~eu/" // ID
	legDeadlines  chain.Key = "~el/" // next look, ID
	turnDeadlines chain.Key = "~et/" // next look, ID
	lightReplays  chain.Key = "~eq/" // time of stopping, ID
	heavyReplays  chain.Key = "~eh/" // time of stopping, ID
)

var attempts = chain.Table[pb.Attempt, *pb.Attempt]{
	Prefix: attemptPrefix,
	Key:    func(a *pb.Attempt) chain.Key { return attemptPrefix.Number(a.Id) },
	Indexes: func(a *pb.Attempt) []chain.Key {
		switch {
		case a.Stopped() && replayWork(a) > lightWork:
			return []chain.Key{heavyReplays.Number(uint64(a.StoppedAt)).Number(a.Id)}
		case a.Stopped():
			return []chain.Key{lightReplays.Number(uint64(a.StoppedAt)).Number(a.Id)}
		case a.StartedAt == 0 || a.Received > a.Legs || a.Closing:
			return []chain.Key{unsettled.Number(a.Id)}
		case a.LegLength == 0:
			return []chain.Key{turnDeadlines.Number(uint64(nextLook(a))).Number(a.Id)}
		}
		return []chain.Key{legDeadlines.Number(uint64(nextLook(a))).Number(a.Id)}
	},
	Paths: []chain.Path{{Pattern: "attempt/ID", Key: func(p chain.PathParts) chain.Key { return attemptPrefix.Number(p.ID) }}},
}

// Each leg is a row of its own, so that a checkpoint costs the same however long the run is.
var legs = chain.Table[pb.Leg, *pb.Leg]{
	Prefix: legPrefix,
	Key:    func(l *pb.Leg) chain.Key { return legKey(l.Attempt, l.Number) },
}

var rests = chain.Table[pb.ReplayRest, *pb.ReplayRest]{Prefix: "replayrest"}

func legKey(attempt uint64, number uint32) chain.Key {
	return legPrefix.Number(attempt).Number(uint64(number))
}

func legOf(s chain.State, a *pb.Attempt, number uint32) *pb.Leg {
	if leg := legs.Get(s, legKey(a.Id, number)); leg != nil {
		return leg
	}
	return &pb.Leg{Attempt: a.Id, Number: number}
}

// Reader answers questions about attempts.
type Reader struct{ state chain.State }

// Read returns the Reader of a state.
func Read(s chain.State) Reader { return Reader{s} }

// Attempt returns the attempt with an ID until it is scored, or nil.
func (r Reader) Attempt(id uint64) *pb.Attempt {
	return attempts.Get(r.state, attemptPrefix.Number(id))
}

// Legs returns what an attempt has from a leg on: the inputs that were in time, with
// their ticks counted from the start of that leg, and the chance that has been drawn.
func (r Reader) Legs(a *pb.Attempt, mode *game.RunMode, from uint32) (log game.Log, chance []game.Chance) {
	for _, leg := range legs.All(r.state, chain.Range{From: legKey(a.Id, from), To: legPrefix.Number(a.Id).End()}) {
		if leg.Number < a.Legs {
			part, err := mode.Decode(leg.Inputs)
			chain.Must(err)
			log.Append(part)
		}
		if leg.Number < a.Drawn {
			chance = append(chance, game.Chance(leg.Chance))
		}
	}
	return log, chance
}

// AttemptDue returns how long it is from a moment until an attempt's next leg should end,
// or in a game of turns the whole attempt. That is held during an outage, as a short clock is.
func (r Reader) AttemptDue(a *pb.Attempt, now int64) (left int64, held bool) {
	known := r.state.Time()
	left = a.Due - clockTime(known)
	if held = now > chain.OutageAfter(known); !held {
		left -= max(0, now-known.SettledAt)
	}
	return left, held
}

// AnyRuns reports whether any attempt is being played.
func AnyRuns(s chain.State) bool {
	return s.Count(chain.Under(legDeadlines))+s.Count(chain.Under(turnDeadlines))+s.Count(chain.Under(unsettled)) > 0
}
