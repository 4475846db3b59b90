//go:build unix

package simulator

import (
	"crypto/ed25519"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math"
	"runtime"
	"slices"
	"syscall"
	"testing"
	"time"

	abci "github.com/cometbft/cometbft/abci/types"

	"github.com/arcade/arcade/app/internal/application"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/machine"
)

// maxBlockBytes is what a genesis allows.
const maxBlockBytes = 4 << 20

// BenchmarkWorstBlocks fills a block with the costliest use of each action, and
// gives the processor time of a node that has seen none of it, in verifications by
// crypto/ed25519. "block" is ProcessProposal, FinalizeBlock and Commit, and
// "settlement" the same for the empty block after it. One block can carry both: the
// settlement of one kind and the transactions of another.
func BenchmarkWorstBlocks(b *testing.B) {
	for _, kind := range worstKinds() {
		b.Run(kind.name, func(b *testing.B) {
			var block, settlement float64
			for range b.N {
				s := newStage(b)
				txs := s.fill(kind.prepare(s))
				unit := verification()
				block += cost(func() { s.commit(txs, kind.want) }) / unit
				settlement += cost(func() { s.commit(nil, pb.Code_OK) }) / unit
				if err := s.app.Close(); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(math.Round(block/float64(b.N)), "block")
			b.ReportMetric(math.Round(settlement/float64(b.N)), "settlement")
		})
	}
}

// cost is the processor time of all threads, which other programs hardly disturb.
func cost(job func()) float64 {
	used := func() int64 {
		var usage syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // It fails only for a bad argument.
		return usage.Utime.Nano() + usage.Stime.Nano()
	}
	runtime.GC()
	start := used()
	job()
	return float64(used() - start)
}

func verification() float64 {
	const count = 2000
	message := make([]byte, 200)
	signature := ed25519.Sign(stageKey, message)
	return cost(func() {
		for range count {
			ed25519.Verify(stagePublic, message, signature)
		}
	}) / count
}

var (
	stageKey    = ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	stagePublic = stageKey.Public().(ed25519.PublicKey)
)

// stage is a chain under the first limits, whose rows are planted rather than
// played for: reaching the worst state by transactions would take millions.
type stage struct {
	*testing.B
	app     *application.App
	limits  pb.Limits
	height  int64
	now     int64
	id      uint64
	planted map[string][]byte
	// fixtures makes each match that is planted a tournament's.
	fixtures bool
}

func newStage(b *testing.B) *stage {
	s := &stage{B: b, app: must(application.Open(b.TempDir(), realGames, application.Options{})), now: 20_000 * day, id: 1 << 20, planted: map[string][]byte{}}
	genesis := machine.NewGenesis(realGames)
	for i := range 100 {
		name, key := longName(i), hex.EncodeToString(numberedKey(i))
		genesis.Accounts = append(genesis.Accounts, machine.GenesisAccount{Name: name, Key: hex.EncodeToString(stagePublic)})
		genesis.Validators = append(genesis.Validators, machine.GenesisValidator{Account: name, Key: key, Power: 1})
	}
	s.limits = genesis.Limits
	must(s.app.InitChain(b.Context(), &abci.RequestInitChain{ChainId: chainID, AppStateBytes: must(json.Marshal(genesis))}))
	s.planted["time"] = must((&pb.Time{SettledAt: s.now}).Marshal())
	return s
}

func longName(n int) string { return fmt.Sprintf("v%031d", n) }

func numberedKey(n int) []byte { return fmt.Appendf(nil, "%032d", n) }

func (s *stage) nextID() uint64 {
	s.id++
	return s.id
}

func (s *stage) plant(row interface{ Marshal() ([]byte, error) }, path string, args ...any) {
	s.planted[must(machine.RowKey(fmt.Sprintf(path, args...)))] = must(row.Marshal())
}

// player plants an account. Short names let the most actions into a block.
func (s *stage) player() string {
	name := fmt.Sprintf("p%x", s.nextID())
	s.plant(&pb.Account{Name: name}, "account/%s", name)
	s.plant(&pb.Key{Account: name, PublicKey: stagePublic, Active: true}, "key/%s/%x", name, stagePublic)
	return name
}

func (s *stage) sign(account string, kinds ...pb.ActionKind) []byte {
	body := &pb.TxBody{Format: pb.TxFormat, ChainId: chainID, Account: account, PublicKey: stagePublic, Nonce: uint64(s.now) + s.nextID(), Expires: math.MaxInt64}
	for _, kind := range kinds {
		body.Actions = append(body.Actions, &pb.Action{Kind: kind})
	}
	return pb.Sign(body, stageKey)
}

// fill makes transactions until the block is full, and commits what they planted.
func (s *stage) fill(next func() []byte) (txs [][]byte) {
	for work, room := s.limits.BlockWork, maxBlockBytes; ; {
		raw := next()
		needs := machine.Decode(raw).Work
		if needs > work || len(raw) > room {
			break
		}
		txs, work, room = append(txs, raw), work-needs, room-len(raw)
	}
	s.height++
	db := s.app.Store()
	writes := db.Begin(s.height)
	for key, value := range s.planted {
		if err := machine.Load(key, value, writes.Set); err != nil {
			s.Fatal(err)
		}
	}
	if err := writes.Commit(); err != nil {
		s.Fatal(err)
	}
	s.planted = nil
	return txs
}

func (s *stage) commit(txs [][]byte, want pb.Code) {
	s.height++
	s.now += second
	verdict := must(s.app.ProcessProposal(s.Context(), &abci.RequestProcessProposal{Height: s.height, Txs: txs}))
	response := must(s.app.FinalizeBlock(s.Context(), &abci.RequestFinalizeBlock{Height: s.height, Time: time.UnixMicro(s.now), Txs: txs}))
	must(s.app.Commit(s.Context(), &abci.RequestCommit{}))
	if !verdict.IsAccepted() {
		s.Fatal("the block is rejected")
	}
	if i := slices.IndexFunc(response.TxResults, func(r *abci.ExecTxResult) bool { return pb.Code(r.Code) != want }); i >= 0 {
		s.Fatalf("transaction %d is not %s: %.300v", i, want, response.TxResults[i])
	}
}
