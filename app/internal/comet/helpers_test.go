package comet

import (
	"encoding/hex"
	"encoding/json"
	"log/slog"
	"os"
	"path/filepath"
	"testing"
	"time"

	abci "github.com/cometbft/cometbft/abci/types"
	cmted25519 "github.com/cometbft/cometbft/crypto/ed25519"
	"github.com/cometbft/cometbft/p2p"
	"github.com/cometbft/cometbft/privval"
	cmttypes "github.com/cometbft/cometbft/types"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/arcade/arcade/app/internal/application"
	"github.com/arcade/arcade/internal/hostport"
	"github.com/arcade/arcade/x/machine"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// appState is that of a chain whose only validator is ann.
func appState(publicKey []byte) []byte {
	genesis, key := machine.NewGenesis(nil), hex.EncodeToString(publicKey)
	genesis.Accounts = []machine.GenesisAccount{{Name: "ann", Key: key}}
	genesis.Validators = []machine.GenesisValidator{{Account: "ann", Key: key, Power: 10}}
	return must(json.Marshal(genesis))
}

// soleValidator returns the options of a new chain's node, and the faults that it reports.
func soleValidator(t *testing.T) (Options, <-chan error) {
	dir, key := t.TempDir(), cmted25519.GenPrivKey()
	must(0, os.Mkdir(filepath.Join(dir, "config"), 0o700))
	app := must(application.Open(filepath.Join(dir, "state"), nil, application.Options{Scratch: true}))
	t.Cleanup(func() { _ = app.Close() })
	genesis := &cmttypes.GenesisDoc{
		ChainID: "chain", AppState: appState(key.PubKey().Bytes()),
		Validators: []cmttypes.GenesisValidator{{PubKey: key.PubKey(), Power: 10}},
	}
	must(0, genesis.ValidateAndComplete())
	faults := make(chan error, 100)
	return Options{
		Settings: Settings("ann", must(hostport.Free("127.0.0.1:0")), "", nil).SetRoot(dir), Genesis: genesis, App: app,
		Signer:  NewSigner(key.Bytes(), filepath.Join(dir, "signed.json"), privval.FilePVLastSignState{}),
		NodeKey: &p2p.NodeKey{PrivKey: cmted25519.GenPrivKey()},
		Wrap:    func(app abci.Application) abci.Application { return app },
		Metrics: prometheus.NewRegistry(), Logger: slog.New(slog.DiscardHandler), Now: time.Now,
		OnFault: func(err error) { faults <- err },
	}, faults
}
