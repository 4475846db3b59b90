package chain

import (
	"crypto/sha256"
	"slices"

	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/state"
	"github.com/arcade/arcade/x/suggest"
)

// Header is what the state machine knows of a block.
type Header struct {
	Height int64
	// Time is when the previous block was committed, which may be long ago.
	Time int64
	Hash []byte
}

// Context is a block in execution.
type Context struct {
	State
	Header Header
	// Signer is the account whose transaction is running, and Nonce that transaction's.
	Signer string
	Nonce  uint64

	games   game.Set
	writer  state.Writer
	params  *pb.Params
	journal []entry
	effects Effects
	tossed  []uint64
}

// Effects is what a step of a block did, besides changing the state.
type Effects struct {
	Events  []*pb.Event
	Receipt pb.Receipt
}

type entry struct {
	key   Key
	value []byte
	kind  state.Kind
}

// NewContext begins a block.
func NewContext(writer state.Writer, games game.Set, header Header) *Context {
	ctx := &Context{State: Read(writer), Header: header, games: games, writer: writer}
	ctx.params = ctx.State.Params()
	return ctx
}

// Atomically runs step, and leaves no trace of it if it fails.
func (ctx *Context) Atomically(step func() error) (Effects, error) {
	ctx.journal, ctx.effects, ctx.tossed = ctx.journal[:0], Effects{}, nil
	params := ctx.params
	if err := step(); err != nil {
		for _, old := range slices.Backward(ctx.journal) {
			ctx.writer.Set(string(old.key), old.value, old.kind)
		}
		ctx.params = params
		return Effects{}, err
	}
	return ctx.effects, nil
}

func (ctx *Context) write(old entry, value []byte, kind state.Kind) {
	ctx.journal = append(ctx.journal, old)
	ctx.writer.Set(string(old.key), value, kind)
}

// Params returns the rules in force. To change them, pass a copy to SetParams.
func (ctx *Context) Params() *pb.Params { return ctx.params }

// SetParams replaces the rules in force.
func (ctx *Context) SetParams(params *pb.Params) {
	ctx.params = params
	paramsTable.Put(ctx, params)
}

// SetTime records what the chain knows of the time.
func (ctx *Context) SetTime(t *pb.Time) { timeTable.Put(ctx, t) }

// NeedTime has the next block follow at once and bring the true time of this one.
func (ctx *Context) NeedTime() {
	ctx.effects.Receipt.Settles = true
	if t := ctx.Time(); !t.Unsettled {
		t.Unsettled = true
		ctx.SetTime(t)
	}
}

// Emit tells watchers what happened.
func (ctx *Context) Emit(event *pb.Event) { ctx.effects.Events = append(ctx.effects.Events, event) }

// Report puts an ID in the transaction's receipt.
func (ctx *Context) Report(id uint64) { ctx.effects.Receipt.Ids = append(ctx.effects.Receipt.Ids, id) }

// Toss flips a coin for an ID. The rest of the transaction must not depend on the
// side, or it could be sent until it succeeds with the side that it likes.
func (ctx *Context) Toss(id uint64) bool {
	ctx.tossed = append(ctx.tossed, id)
	return sha256.Sum256([]byte(Key(ctx.Header.Hash).Number(id)))[0]&1 == 1
}

// Tossed reports whether this transaction has flipped a coin for an ID.
func (ctx *Context) Tossed(id uint64) bool { return slices.Contains(ctx.tossed, id) }

// NewID gives out an ID and reports it.
func (ctx *Context) NewID() uint64 {
	id := ctx.count(func(c *pb.Counters) { c.Id++ }).Id
	ctx.Report(id)
	return id
}

// NewRevision gives out a number that no match has had.
func (ctx *Context) NewRevision() uint64 {
	return ctx.count(func(c *pb.Counters) { c.Revision++ }).Revision
}

func (ctx *Context) count(step func(*pb.Counters)) *pb.Counters {
	counters := countersTable.Get(ctx.State, countersTable.Prefix)
	if counters == nil {
		counters = new(pb.Counters)
	}
	step(counters)
	countersTable.Put(ctx, counters)
	return counters
}

// Authority refuses unless the transaction was signed for the named account.
func (ctx *Context) Authority(name string) error {
	if name != ctx.Signer {
		return pb.Code_MISSING_AUTHORITY.Errorf("missing authority of %.40s: the transaction is signed by %s", Printable(name), ctx.Signer)
	}
	return nil
}

// Game returns an enabled version of a game, or the highest if rules is zero.
func (ctx *Context) Game(name string, rules uint32) (game.Game, error) {
	var found uint32
	for _, enabled := range ctx.params.Games {
		if enabled.Name == name && (rules == 0 || enabled.Rules == rules) {
			found = max(found, enabled.Rules)
		}
	}
	if found == 0 {
		return game.Game{}, ctx.unknownGame(name, rules)
	}
	g, err := ctx.games.Version(name, found)
	Must(err)
	return g, nil
}

func (ctx *Context) unknownGame(name string, rules uint32) error {
	var names []string
	for _, enabled := range ctx.params.Games {
		if !slices.Contains(names, enabled.Name) {
			names = append(names, enabled.Name)
		}
	}
	if slices.Contains(names, name) {
		return pb.Code_UNKNOWN_GAME.Errorf("version %d of the rules of %s is not enabled on this chain", rules, name)
	}
	return pb.Code_UNKNOWN_GAME.Errorf("the game %.40q is not enabled on this chain%s", name, suggest.Hint(name, names))
}

// BoardMode returns a two-player mode of a game, found as by Game, and its version.
func (ctx *Context) BoardMode(name string, rules uint32, mode string) (*game.BoardMode, uint32, error) {
	return findMode(ctx, name, rules, mode, game.Game.Board)
}

// RunMode returns a one-player mode of a game, found as by Game, and its version.
func (ctx *Context) RunMode(name string, rules uint32, mode string) (*game.RunMode, uint32, error) {
	return findMode(ctx, name, rules, mode, game.Game.Run)
}

func findMode[M any](ctx *Context, name string, rules uint32, mode string, find func(game.Game, string) (*M, error)) (*M, uint32, error) {
	g, err := ctx.Game(name, rules)
	if err != nil {
		return nil, 0, err
	}
	found, err := find(g, mode)
	if err != nil {
		return nil, 0, pb.Code_UNKNOWN_MODE.Errorf("%.200s", err)
	}
	return found, g.Rules, nil
}

// Printable replaces what a stranger's text could use to confuse a terminal.
func Printable(text string) string {
	clean := []byte(text)
	for i, c := range clean {
		if c < ' ' || c > '~' {
			clean[i] = '?'
		}
	}
	return string(clean)
}
