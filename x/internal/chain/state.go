// Package chain is what the modules of the state machine share: the [Module] that
// describes each, typed tables over ordered keys, the time, and the Context in which
// an action runs.
//
// A handler returns an error only to refuse, and then always a coded one. A fault
// (a failing disk, a row that does not decode) panics through [Must] instead, so
// that no handler can turn it into a transaction's result. The machine recovers
// it at its border, and the node stops.
package chain

import (
	"github.com/arcade/arcade/internal/ondisk"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/state"
)

// Fault is the value that Must panics with.
type Fault = ondisk.Fault

// Must raises a fault if err is not nil.
func Must(err error) {
	if err != nil {
		panic(Fault{Err: err})
	}
}

// State reads one version of the state.
type State struct{ entries state.Reader }

// Read wraps a version of the state.
func Read(entries state.Reader) State { return State{entries} }

func (s State) get(key Key) []byte {
	value, err := s.entries.Get(string(key))
	Must(err)
	return value
}

// Has reports whether there is an entry under key.
func (s State) Has(key Key) bool { return s.get(key) != nil }

// Count returns the number of entries in a range.
func (s State) Count(r Range) int { return s.entries.Count(string(r.From), string(r.To)) }

// Keys returns the first keys of a range.
func (s State) Keys(r Range, limit int) []Key {
	var keys []Key
	if limit > 0 && r.From < r.To {
		s.entries.Scan(string(r.From), string(r.To), r.Reverse, func(key string) bool {
			keys = append(keys, Key(key))
			return len(keys) < limit
		})
	}
	return keys
}

// Skip returns a forward range without its first n entries.
func (s State) Skip(r Range, n int) Range {
	if key, ok := s.entries.Nth(string(r.From), n); ok {
		r.From = Key(key)
	} else {
		r.From = r.To
	}
	return r
}

// The tables of one row each.
var (
	paramsTable   = Table[pb.Params, *pb.Params]{Prefix: "params", Paths: []Path{{"params", func(PathParts) Key { return "params" }}}}
	countersTable = Table[pb.Counters, *pb.Counters]{Prefix: "counters"}
	timeTable     = Table[pb.Time, *pb.Time]{Prefix: "time"}
)

// Params returns the rules that the chain runs under.
func (s State) Params() *pb.Params { return paramsTable.Get(s, paramsTable.Prefix) }

// Time returns what the chain knows of the time.
func (s State) Time() *pb.Time {
	if t := timeTable.Get(s, timeTable.Prefix); t != nil {
		return t
	}
	return new(pb.Time)
}
