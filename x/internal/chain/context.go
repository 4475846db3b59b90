package chain

import (
	"crypto/sha256"
	"slices"

	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/state"
)

// Header is what the state machine knows of a block.
type Header struct {
	Height int64
	// Time is when the previous block was committed, which may be long ago.
	Time int64
	Hash []byte
	// LostRounds is the round, from 0, in which the previous block was committed.
	LostRounds int32
}

// Context is a block in execution.
type Context struct {
	State
	Header Header
	// Protocol is the version that the block began with. It holds to the block's end,
	// even if a vote in it raises the version in Params.
	Protocol uint32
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

// NewContext begins a block, or the genesis if the state is empty.
func NewContext(writer state.Writer, games Games, header Header) *Context {
	ctx := &Context{State: Read(writer), Header: header, writer: writer}
	ctx.params = ctx.State.Params()
	ctx.Protocol = ctx.params.GetProtocol()
	ctx.games = games.Under(ctx.Protocol)
	return ctx
}

// Preview returns a context that can only be read, for looking at an action outside any block.
func Preview(s State, params *pb.Params, games Games) *Context {
	return &Context{State: s, Protocol: params.Protocol, params: params, games: games.Under(params.Protocol)}
}

// Atomically runs step, and leaves no trace of it if it fails.
func (ctx *Context) Atomically(step func() error) (Effects, error) {
	ctx.journal, ctx.effects, ctx.tossed = ctx.journal[:0], Effects{}, nil
	params := ctx.params
	if err := ctx.surviveRules(step); err != nil {
		for _, old := range slices.Backward(ctx.journal) {
			ctx.writer.Set(string(old.key), old.value, old.kind)
		}
		ctx.params = params
		return Effects{}, err
	}
	return ctx.effects, nil
}

func (ctx *Context) surviveRules(step func() error) (err error) {
	if ctx.Protocol >= 2 {
		defer func() {
			switch cause := recover().(type) {
			case nil:
			case RulesFailure:
				err = cause.refusal()
			default:
				panic(cause)
			}
		}()
	}
	return step()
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
