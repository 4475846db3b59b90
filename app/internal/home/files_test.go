package home

import (
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"github.com/arcade/arcade/x/machine"
)

func TestOriginsAreAsBrowsersWriteThem(t *testing.T) {
	for typed, want := range map[string]string{"*": "*", "HTTP://B.example:80/": "http://b.example:80", "games.example": "", "https://b.example/play": ""} {
		config, err := parseConfig([]byte("format = 1\nhttp.origins = ['" + typed + "']"))
		if (err != nil) != (want == "") || err == nil && config.HTTP.Origins[0] != want {
			t.Errorf("%q is read as %q, %v", typed, config.HTTP.Origins, err)
		}
	}
}

func FuzzConfig(f *testing.F) {
	text, _ := toml.Marshal(DefaultConfig())
	f.Add(text)
	f.Add([]byte("format = 1\n[cometbft.consensus]\ntimeout_propose = '2s'\n"))
	f.Fuzz(func(t *testing.T, text []byte) {
		config, err := parseConfig(text)
		if err != nil {
			refuseGoWords(t, text, err)
			return
		}
		if settings, err := config.EngineConfig("home"); err == nil && settings.RootDir != "home" {
			t.Fatalf("CometBFT would run in %s", settings.RootDir)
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
			refuseGoWords(t, text, err)
			return
		}
		// Every node must start the same chain from it, whenever it reads the file.
		if second, err := ParseGenesis(text); err != nil || !SameGenesis(first, second) {
			t.Fatalf("a second reading differs: %v", err)
		}
	})
}

func FuzzCard(f *testing.F) {
	card, _ := json.Marshal(Card{cardFormat, "Ann", strings.Repeat("1F", 32), strings.Repeat("ab", 20) + "@127.0.0.1:26656"})
	f.Add(card)
	f.Add([]byte("```json\r\n" + string(card) + "\r\n```"))
	f.Fuzz(func(t *testing.T, text []byte) {
		card, err := ParseCard(text)
		if err != nil {
			return
		}
		file, err := Found("chain", machine.NewGenesis(nil), []Card{card})
		if err != nil {
			t.Fatalf("%+v founds no chain: %v", card, err)
		}
		founding, err := ReadFounding(file)
		if err != nil || !slices.Equal(founding.Validators, []string{card.Name}) || !slices.Equal(founding.Peers, []string{card.Peer}) {
			t.Fatalf("%+v founds %+v, %v", card, founding, err)
		}
	})
}
