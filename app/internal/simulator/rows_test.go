package simulator

import (
	"bytes"
	"strings"

	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/machine"
	"github.com/arcade/arcade/x/state"
)

// rows is a whole state, read from its rows without the help of any index. The
// lists are in the order of the keys.
type rows struct {
	hash   []byte
	stored map[string]*row
	// changed holds the keys of the rows that the last block wrote or removed.
	changed []string
	// due is when the machine wants a wake, or zero.
	due int64

	params                *pb.Params
	counters              pb.Counters
	time                  pb.Time
	accounts              []*pb.Account
	keys                  map[string][]*pb.Key
	plain, running, ended []*pb.Match
	challenges            []*pb.Challenge
	tickets               []*pb.Ticket
	runs                  []*pb.Run
	bests                 []*pb.Best
	ratings               []*pb.Rating
	rivalries             []*pb.Rivalry
	validators            []*pb.Validator
	pending               []*pb.Proposal
	tournaments           []*pb.Tournament
	progresses            []*pb.Progress
	results               []*pb.Result
	attempts              []*pb.Attempt
	legs                  int
	restUntil             int64
}

type row struct {
	value   []byte
	decoded any
	indexes []string
}

// readRows also checks that the index entries are just those that the rows give.
func (w *world) readRows(before *rows) *rows {
	if before == nil {
		before = new(rows)
	}
	latest := w.steady.store().Latest()
	r := &rows{hash: latest.Hash(), stored: map[string]*row{}, keys: map[string][]*pb.Key{}}
	entries, derived := w.steady.keys(), 0
	for _, key := range entries {
		if strings.HasPrefix(key, "~") {
			continue
		}
		value, stored := must(latest.Get(key)), before.stored[key]
		if stored == nil || !bytes.Equal(stored.value, value) {
			stored = &row{value: bytes.Clone(value), decoded: must(machine.DecodeRow(key, value))}
			w.check(machine.Load(key, value, func(index string, _ []byte, kind state.Kind) {
				if kind == state.Derived {
					stored.indexes = append(stored.indexes, index)
				}
			}))
			r.changed = append(r.changed, key)
		}
		for _, index := range stored.indexes {
			w.require(string(must(latest.Get(index))) == key, "the index entry %q does not lead to %q", index, key)
		}
		derived += len(stored.indexes)
		r.stored[key] = stored
		r.add(stored.decoded)
	}
	w.require(len(entries) == len(r.stored)+derived, "%d index entries lead nowhere", len(entries)-len(r.stored)-derived)
	for key := range before.stored {
		if r.stored[key] == nil {
			r.changed = append(r.changed, key)
		}
	}
	w.view(func(v machine.View) { r.due, _ = v.NextDue() })
	return r
}

func (r *rows) add(decoded any) {
	switch row := decoded.(type) {
	case *pb.Params:
		r.params = row
	case *pb.ReplayRest:
		r.restUntil = row.Until
	case *pb.Counters:
		r.counters = *row
	case *pb.Time:
		r.time = *row
	case *pb.Account:
		r.accounts = append(r.accounts, row)
	case *pb.Key:
		r.keys[row.Account] = append(r.keys[row.Account], row)
	case *pb.Match:
		switch {
		case row.Contest == nil:
			r.plain = append(r.plain, row)
		case row.Ended():
			r.ended = append(r.ended, row)
		default:
			r.running = append(r.running, row)
		}
	case *pb.Challenge:
		r.challenges = append(r.challenges, row)
	case *pb.Ticket:
		r.tickets = append(r.tickets, row)
	case *pb.Run:
		r.runs = append(r.runs, row)
	case *pb.Best:
		r.bests = append(r.bests, row)
	case *pb.Rating:
		r.ratings = append(r.ratings, row)
	case *pb.Rivalry:
		r.rivalries = append(r.rivalries, row)
	case *pb.Tournament:
		r.tournaments = append(r.tournaments, row)
	case *pb.Progress:
		r.progresses = append(r.progresses, row)
	case *pb.Result:
		r.results = append(r.results, row)
	case *pb.Attempt:
		r.attempts = append(r.attempts, row)
	case *pb.Leg:
		r.legs++
	case *pb.Validator:
		r.validators = append(r.validators, row)
	case *pb.Proposal:
		if row.Verdict == pb.Verdict_PENDING {
			r.pending = append(r.pending, row)
		}
	}
}

// at returns the row under a key if it is of that type.
func at[T any](r *rows, key string) *T {
	if stored := r.stored[key]; stored != nil {
		row, _ := stored.decoded.(*T)
		return row
	}
	return nil
}

func (w *world) view(ask func(machine.View)) {
	w.check(w.steady.app.Read(func(v machine.View, _ int64) error {
		ask(v)
		return nil
	}))
}

func (w *world) modeOf(name string, rules uint32, mode string) *game.BoardMode {
	return must(must(w.games.Version(name, rules)).Board(mode))
}
