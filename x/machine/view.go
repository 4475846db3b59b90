package machine

import (
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/internal/account"
	"github.com/arcade/arcade/x/internal/attempt"
	"github.com/arcade/arcade/x/internal/chain"
	"github.com/arcade/arcade/x/internal/council"
	"github.com/arcade/arcade/x/internal/ladder"
	"github.com/arcade/arcade/x/internal/match"
	"github.com/arcade/arcade/x/internal/run"
	"github.com/arcade/arcade/x/internal/tournament"
	"github.com/arcade/arcade/x/state"
)

// View answers questions about one version of the state, inside Read.
type View struct {
	Params *pb.Params
	matchReader
	runReader
	ladderReader
	councilReader
	tournamentReader
	attemptReader
	state chain.State
}

type (
	matchReader      = match.Reader
	runReader        = run.Reader
	ladderReader     = ladder.Reader
	councilReader    = council.Reader
	tournamentReader = tournament.Reader
	attemptReader    = attempt.Reader

	// Page selects rows for View.Matches.
	Page = match.Page
	// Bound is one end of a Page.
	Bound = match.Bound
	// Field is the players that a ranking compares: "all", "bots" or "people".
	Field = ladder.Field
	// RecordFilter selects rows for View.FindRecords.
	RecordFilter = match.RecordFilter
	// TournamentFilter selects rows for View.Tournaments.
	TournamentFilter = tournament.Filter
	// Recount works out a tournament's standings again from its results, with no state.
	Recount = tournament.Recount
)

// Read calls ask with a view of a state, and returns its error or any fault.
func Read(r state.Reader, ask func(View) error) (err error) {
	defer catch(&err)
	s := chain.Read(r)
	return ask(View{s.Params(), match.Read(s), run.Read(s), ladder.Read(s), council.Read(s), tournament.Read(s), attempt.Read(s), s})
}

// Account returns an account, or a refusal that suggests the name that was meant.
func (v View) Account(name string) (*pb.Account, error) { return account.Get(v.state, name) }

// Accounts returns accounts in the order of their names, starting at from.
func (v View) Accounts(from string, limit int) []*pb.Account {
	return account.List(v.state, from, limit)
}

// Keys returns an account's keys.
func (v View) Keys(name string) []*pb.Key { return account.Keys(v.state, name) }

// KeyOwners returns up to limit accounts with a public key that starts with the lower-case
// hexadecimal digits. It looks at no more than most keys, and reports whether there are others.
func (v View) KeyOwners(digits string, limit, most int) (names []string, partial bool) {
	return account.KeyOwners(v.state, digits, limit, most)
}

// Time returns what the chain knows of the time.
func (v View) Time() *pb.Time { return v.state.Time() }

// HeldFrom returns the moment after which short clocks and attempts stand still, unless
// a block settles the time before then. It reports false if none of them runs.
func (v View) HeldFrom() (at int64, ok bool) {
	at, ok = v.matchReader.HeldFrom()
	return at, ok || attempt.AnyRuns(v.state)
}

// NextDue returns when the chain must next look at the time, if it must.
func (v View) NextDue() (due int64, ok bool) { return nextDue(v.state) }

// TxBudget returns the work that the next block has for transactions, after what it
// sets aside for the chain's own.
func (v View) TxBudget() uint64 { return txBudget(v.state, v.Params) }

// Load is the state.Loader of the machine's tables.
func Load(key string, value []byte, set func(key string, value []byte, kind state.Kind)) (err error) {
	defer catch(&err)
	table, err := tableOf(key)
	if err != nil {
		return err
	}
	return table.Load(key, value, set)
}

// DecodeRow returns a stored row as a pointer to its type in package arcadev1.
func DecodeRow(key string, value []byte) (any, error) {
	table, err := tableOf(key)
	if err != nil {
		return nil, err
	}
	return table.Decode(value)
}
