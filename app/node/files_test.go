package node

import (
	"encoding/hex"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"github.com/arcade/arcade/x/machine"
)

func FuzzConfig(f *testing.F) {
	text, _ := toml.Marshal(DefaultConfig())
	f.Add(text)
	f.Add([]byte("format = 1\n[cometbft.consensus]\ntimeout_propose = '2s'\n"))
	f.Fuzz(func(t *testing.T, text []byte) {
		config, err := parseConfig(text)
		if err != nil {
			return
		}
		if engine, err := config.EngineConfig("home"); err == nil && engine.RootDir != "home" {
			t.Fatalf("the engine would run in %s", engine.RootDir)
		}
	})
}

func FuzzGenesis(f *testing.F) {
	genesis, key := machine.NewGenesis(nil), hex.EncodeToString(make([]byte, 32))
	genesis.Accounts = []machine.GenesisAccount{{Name: "ann", Key: key}}
	genesis.Validators = []machine.GenesisValidator{{Account: "ann", Key: key, Power: 1}}
	file, err := GenesisFile("chain", genesis)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(file)
	f.Fuzz(func(t *testing.T, text []byte) {
		first, err := ParseGenesis(text)
		if err != nil {
			return
		}
		// Every node must start the same chain from it, whenever it reads the file.
		if second, err := ParseGenesis(text); err != nil || !sameGenesis(first, second) {
			t.Fatalf("a second reading differs: %v", err)
		}
	})
}
