package frozen

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/oasisprotocol/curve25519-voi/primitives/ed25519"

	"github.com/arcade/arcade/app/internal/store"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/gomoku"
	"github.com/arcade/arcade/x/machine"
	"github.com/arcade/arcade/x/snake"
	"github.com/arcade/arcade/x/tetromino"
	"github.com/arcade/arcade/x/tictactoe"
)

var games = game.Set{tictactoe.Game(), gomoku.Game(), gomoku.Swap2(), snake.Game(), tetromino.Game(), Heaps()}

// frozenProtocol is the newest that has been released.
const frozenProtocol = 2

// snapshotHashes pin format 1 of snapshots, which nodes of different releases give each other.
var snapshotHashes = map[string]string{
	"protocol-1-unknown-fields.json.gz": "6fae856eb0b1cea76ebcfeba683f743af63512a4c6bd78e63fe061c75d2d02d5",
	"protocol-1.json.gz":                "469a7da0e3041f859874192fe328eaddda022d62d812f7220382a775c8874d1e",
	"protocol-2.json.gz":                "da44f10ab795cbf73883dc3a34064f9396805ee3b95d7c2efcd34b3a46e94fd9",
}

// Package simulator replays the same files through the ABCI application.
func TestHistoriesReplayAndUseEveryActionAndField(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.json.gz")
	var seen Coverage
	use := schemaUse{}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) { replay(t, path, &seen, use) })
	}
	if missing := append(seen.Missing(games, frozenProtocol), use.unused()...); len(missing) > 0 && !t.Failed() {
		t.Errorf("no history comes to %q: freeze another beside them", missing)
	}
}

func replay(t *testing.T, path string, seen *Coverage, use schemaUse) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	history, err := Read(path)
	check(err)
	genesis, err := machine.ParseGenesis(history.AppState)
	check(err)
	db, err := store.Open(t.TempDir(), machine.Load, store.Options{Scratch: true})
	check(err)
	defer db.Close()
	m, writes := machine.New(games), db.Begin(0)
	check(m.Init(writes, history.ChainID, genesis))
	if !bytes.Equal(writes.Hash(), history.GenesisHash) {
		t.Fatalf("the genesis hashes to %X, and did to %X", writes.Hash(), history.GenesisHash)
	}
	check(writes.Commit())

	for _, block := range history.Blocks {
		writes = db.Begin(block.Height)
		header, txs := machine.Header{Height: block.Height, Time: block.Time, Hash: block.Hash, LostRounds: block.LostRounds}, decode(block.Txs)
		noted := notingWriter{writes, map[string][]byte{}}
		outcome, err := m.Execute(noted, header, len(txs), func(i int) *machine.Tx { return txs[i] })
		check(err)
		check(use.addRows(noted.rows))
		replayed := Block{AppHash: writes.Hash()}
		seen.Events(outcome.Events)
		for i, result := range outcome.Results {
			data, err := result.Receipt.Marshal()
			check(err)
			replayed.Txs = append(replayed.Txs, Tx{Code: pb.CodeOf(result.Refusal), Data: data})
			seen.Tx(block.Txs[i].Bytes, pb.CodeOf(result.Refusal), result.Spent)
			seen.Events(result.Events)
			if result.Refusal == nil {
				use.add(reflect.ValueOf(txs[i].Body))
			}
		}
		for _, v := range outcome.Validators {
			replayed.Validators = append(replayed.Validators, Update{v.PublicKey, v.Power})
		}
		seen.Updates(replayed.Validators)
		check(block.Differs(replayed))
		check(writes.Commit())
	}

	snapshot := sha256.New()
	check(db.Latest().Export(snapshot))
	if got, want := fmt.Sprintf("%x", snapshot.Sum(nil)), snapshotHashes[filepath.Base(path)]; got != want {
		t.Errorf("a snapshot of the last state hashes to %s, and did to %s", got, want)
	}
}

func decode(frozen []Tx) (txs []*machine.Tx) {
	zip215 := &ed25519.Options{Verify: ed25519.VerifyOptionsZIP_215}
	for _, f := range frozen {
		tx := machine.Decode(f.Bytes)
		tx.Verified = tx.Signed() && ed25519.VerifyWithOptions(tx.Body.PublicKey, tx.Envelope.SignBytes(), tx.Envelope.Signature, zip215)
		txs = append(txs, tx)
	}
	return txs
}
