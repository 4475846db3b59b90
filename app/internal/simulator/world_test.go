package simulator

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	abci "github.com/cometbft/cometbft/abci/types"
	cmttypes "github.com/cometbft/cometbft/types"

	"github.com/arcade/arcade/app/internal/frozen"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/machine"
)

const (
	chainID       = "simulated"
	snapshotEvery = 11

	second int64 = 1_000_000
	minute       = 60 * second
	hour         = 60 * minute
	day          = 24 * hour
)

// world stands in for CometBFT, the network and the players.
type world struct {
	*testing.T
	*rand.Rand
	seed  uint64
	games game.Set
	seen  *frozen.Coverage

	// steady never stops, and is the one with a mempool.
	steady     *replica
	replicas   []*replica
	mempool    [][]byte
	validators *cmttypes.ValidatorSet
	history    frozen.History

	height int64
	// now is the true time, and committedAt what the next block will be stamped with.
	now, committedAt int64
	clock            atomic.Int64
	// lostRounds are those of the last block, which the next one tells of.
	lostRounds int32
	// rows is the state after the last block.
	rows *rows

	players
	// spent holds the transactions that have run.
	spent map[[32]byte]bool
}

func newWorld(t *testing.T, seed uint64, games game.Set, seen *frozen.Coverage) *world {
	w := &world{T: t, Rand: rand.New(rand.NewPCG(seed, 0)), seed: seed, games: games, seen: seen, spent: map[[32]byte]bool{}}
	w.now = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC).UnixMicro()
	w.committedAt = w.now
	w.history = frozen.History{ChainID: chainID, AppState: must(json.Marshal(w.genesis()))}
	for i, habit := range []habit{steady, reopened, crashing, restored} {
		r := &replica{habit: habit, world: w, chance: rand.New(rand.NewPCG(seed, uint64(i+1))), dir: t.TempDir()}
		w.check(r.open())
		t.Cleanup(func() { _ = r.app.Close() })
		started, err := r.begin()
		w.check(err)
		if w.replicas = append(w.replicas, r); habit == steady {
			w.steady, w.history.GenesisHash = r, started.AppHash
			w.validators = cmttypes.NewValidatorSet(must(cmttypes.PB2TM.ValidatorUpdates(started.Validators)))
		}
		w.require(bytes.Equal(started.AppHash, w.history.GenesisHash), "the %s replica has another genesis hash", habit)
	}
	w.rows = w.readRows(nil)
	return w
}

func (w *world) genesis() machine.Genesis {
	genesis := machine.NewGenesis(realGames)
	genesis.Protocol, _ = w.protocols()
	genesis.Games = genesis.Games[:len(genesis.Games)-1] // The council enables the last.
	genesis.Limits = pb.Limits{PlainGames: 3, Challenges: 4, RunningMatches: 5, SpareRuns: 2}
	if w.flooded() {
		genesis.Limits.Challenges, genesis.Limits.RunningMatches = floodSize, floodSize
	}
	for i, name := range names[:4] {
		key := hex.EncodeToString(w.publicKey(name, 0))
		genesis.Accounts = append(genesis.Accounts, machine.GenesisAccount{Name: name, Key: key})
		if i < 2 {
			genesis.Validators = append(genesis.Validators, machine.GenesisValidator{Account: name, Key: key, Power: 10})
		}
	}
	return genesis
}

// protocols returns the versions at which the chain begins and ends.
func (w *world) protocols() (first, last uint32) {
	return [3]uint32{1, 1, machine.Protocol}[w.seed%3], [3]uint32{1, machine.Protocol, machine.Protocol}[w.seed%3]
}

func (w *world) run(blocks int64) {
	_, last := w.protocols()
	for w.height < blocks {
		w.passTime()
		if w.height >= blocks/3 && w.rows.params.Protocol < last && w.chance(50) {
			w.commit(slices.Concat(w.traffic(), w.upgrade(), w.traffic()))
			continue
		}
		if w.flooded() && w.height < floodBlocks {
			w.commit(w.flood())
			continue
		}
		switch roll := w.IntN(100); {
		case roll < 12:
			w.commit(nil)
		case roll < 17:
			w.commit(w.propose(w.doomedTxs()))
		case roll < 40:
			w.commit(w.proposeDishonestly())
		default:
			w.commit(w.propose(w.traffic()))
		}
	}
	w.require(w.rows.params.Protocol == last, "the chain ends at protocol %d", w.rows.params.Protocol)
}

func (w *world) passTime() {
	switch roll := w.IntN(100); {
	case w.flooded() && w.height == floodBlocks:
		w.now += 2 * second
	case w.flooded() && w.height < floodBlocks, roll < 45:
		w.now += w.Int64N(second / 20)
	case roll < 82:
		w.now += w.Int64N(4 * second)
	case roll < 90:
		// To a deadline, or a microsecond to either side of it.
		if w.rows.due != 0 && w.rows.due < w.now+hour {
			w.now = max(w.now, w.rows.due+w.Int64N(3)-1)
		}
	case roll < 93 && len(w.rows.pending) > 0:
		w.now = max(w.now, pick(w, w.rows.pending...).Expires+w.Int64N(3)-1)
	default:
		w.now += pick(w, 14*second, 16*second, minute, 11*minute, 40*minute, 3*hour, 4*day, 500*day)
	}
	w.clock.Store(w.now)
}

// propose does what an honest node does with the transactions that it is sent.
func (w *world) propose(sent [][]byte) [][]byte {
	admits := func(raw []byte, kind abci.CheckTxType) bool {
		return must(w.steady.app.CheckTx(w.Context(), &abci.RequestCheckTx{Tx: raw, Type: kind})).IsOK()
	}
	w.mempool = slices.DeleteFunc(w.mempool, func(raw []byte) bool { return !admits(raw, abci.CheckTxType_Recheck) })
	if w.chance(70) {
		sent = append(sent, pb.WakeTx(chainID, w.height+1))
	}
	for _, raw := range sent {
		if admits(raw, abci.CheckTxType_New) {
			w.mempool = append(w.mempool, raw)
		}
	}
	room := pick[int64](w, 1<<20, 1<<20, 1<<20, 2000)
	proposal := must(pick(w, w.replicas...).app.PrepareProposal(w.Context(),
		&abci.RequestPrepareProposal{Txs: w.mempool, MaxTxBytes: room, Height: w.height + 1})).Txs
	w.check(cmttypes.ToTxs(proposal).Validate(room))
	w.require(w.accepts(proposal), "an honest proposal is rejected")
	return proposal
}

// proposeDishonestly returns its block even if validators reject it, since a node
// that syncs executes whatever two thirds have signed.
func (w *world) proposeDishonestly() [][]byte {
	proposal := append(w.traffic(), w.mischief()...)
	w.Shuffle(len(proposal), func(i, j int) { proposal[i], proposal[j] = proposal[j], proposal[i] })
	var work uint64
	for _, raw := range proposal {
		work += machine.New(w.games).Priced(machine.Decode(raw).Under(w.rows.params.Protocol), w.rows.params).Work
	}
	var fits bool
	w.view(func(v machine.View) { fits = work <= v.TxBudget() })
	w.require(w.accepts(proposal) == fits, "the verdict on a proposal of %d work is wrong", work)
	return proposal
}

func (w *world) accepts(proposal [][]byte) bool {
	request := &abci.RequestProcessProposal{Txs: proposal, Height: w.height + 1}
	verdict := must(w.steady.app.ProcessProposal(w.Context(), request)).Status
	other := pick(w, w.replicas...)
	w.require(must(other.app.ProcessProposal(w.Context(), request)).Status == verdict, "the %s replica judges a proposal otherwise", other.habit)
	return verdict == abci.ResponseProcessProposal_ACCEPT
}

// commit has every replica execute a block, and then looks for what is wrong.
func (w *world) commit(txs [][]byte) {
	w.height++
	hash := sha256.Sum256(fmt.Appendf(nil, "%d %d", w.seed, w.height))
	request := &abci.RequestFinalizeBlock{Height: w.height, Time: time.UnixMicro(w.committedAt), Hash: hash[:], Txs: txs}
	request.DecidedLastCommit.Round = w.lostRounds
	w.auditRollback(request)
	responses, errs := make([]*abci.ResponseFinalizeBlock, len(w.replicas)), make([]error, len(w.replicas))
	var group sync.WaitGroup
	for i, r := range w.replicas {
		group.Go(func() { responses[i], errs[i] = r.execute(request) })
	}
	group.Wait()
	w.committedAt, w.lostRounds = w.now, 0
	if w.chance(20) {
		w.lostRounds = pick[int32](w, 1, 1, 2, 5)
	}

	for i, r := range w.replicas {
		w.require(errs[i] == nil, "the %s replica: %v", r.habit, errs[i])
		w.require(sameResponse(responses[i], responses[0]), "the %s replica answers\n%v\nand the steady one\n%v", r.habit, responses[i], responses[0])
		w.require(slices.Equal(r.keys(), w.steady.keys()), "the %s replica has other rows or index entries", r.habit)
	}
	before := w.rows
	w.rows = w.readRows(before)
	w.auditResults(request, responses[0], before)
	w.auditState(request, before)
	w.history.Blocks = append(w.history.Blocks, record(request, responses[0]))

	// A snapshot is on offer two blocks after it was taken.
	source := w.replicas[w.height/snapshotEvery%3]
	switch w.height % snapshotEvery {
	case 1:
		w.check(source.app.TakeSnapshot())
	case 3:
		w.check(w.replicas[3].restoreFrom(source))
	}
}

func record(request *abci.RequestFinalizeBlock, response *abci.ResponseFinalizeBlock) frozen.Block {
	block := frozen.Block{Height: request.Height, Time: request.Time.UnixMicro(), Hash: request.Hash, LostRounds: request.DecidedLastCommit.Round, AppHash: response.AppHash}
	for i, result := range response.TxResults {
		block.Txs = append(block.Txs, frozen.Tx{Bytes: request.Txs[i], Code: pb.Code(result.Code), Data: result.Data})
	}
	for _, update := range response.ValidatorUpdates {
		block.Validators = append(block.Validators, frozen.Update{Key: update.PubKey.GetEd25519(), Power: update.Power})
	}
	return block
}

func sameResponse(a, b *abci.ResponseFinalizeBlock) bool {
	return bytes.Equal(must(a.Marshal()), must(b.Marshal()))
}

func (w *world) require(holds bool, format string, args ...any) {
	if !holds {
		w.Helper()
		w.Fatalf("seed %d, block %d: %s", w.seed, w.height, fmt.Sprintf(format, args...))
	}
}

func (w *world) check(err error) {
	w.Helper()
	w.require(err == nil, "%v", err)
}

func (w *world) chance(percent int) bool { return w.IntN(100) < percent }

// pick returns one of the choices, or the zero value if there is none.
func pick[T any](w *world, choices ...T) (choice T) {
	if len(choices) > 0 {
		choice = choices[w.IntN(len(choices))]
	}
	return choice
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
