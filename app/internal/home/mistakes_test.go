package home

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/arcade/arcade/x/machine"
)

var goWords = regexp.MustCompile(`\b(u?int\d+|float64|struct|interface|unmarshal|Go value)\b|\[\]\w|encoding/|map\[`)

func refuseGoWords(t *testing.T, file []byte, err error) {
	t.Helper()
	if word := goWords.FindString(err.Error()); word != "" && !strings.Contains(string(file), word) {
		t.Errorf("%q is refused in the words of Go: %v", file, err)
	}
}

func TestAMistakeInTheConfigNamesItsSettingAndLine(t *testing.T) {
	peer := strings.Repeat("ab", 20) + "@host:1"
	for lines, want := range map[string]string{
		"[p2p]\npeers = '" + peer + "'":                 "line 3: p2p.peers must be a list in square brackets",
		"[p2p]\npeers = [7]":                            "line 3: p2p.peers[0] must be text in quotes",
		"[p2p]\n\npeers = ['O" + peer[1:] + "']":        "line 4: p2p.peers: ",
		"[http]\nlisten = 8888":                         "line 3: http.listen must be text in quotes",
		"[http]\nlisten = '8888'":                       `line 3: http.listen: "8888" is not an address`,
		"[http]\nlisten = 127.0.0.1:8888":               "line 3: listen cannot be read: text goes in quotes",
		"[log]\nlevel = “info”":                         "line 3: level cannot be read: use straight quotes",
		"[log]\nlevel = 'loud'":                         "line 3: log.level is debug",
		"http = { metrics = 'yes' }":                    "line 2: http.metrics must be true or false",
		"http.max_runs = 1.5":                           "line 2: http.max_runs must be a whole number",
		"http = 'on'":                                   "line 2: http must be a section",
		"[[http]]":                                      "line 2: http must be a section",
		"peers = []":                                    `line 2: unknown setting "peers"; did you mean "p2p.peers"?`,
		"[strage]\narchive = true":                      `line 2: unknown setting "strage"; did you mean "storage"?`,
		"[rates]\naccount_burst = 5\nsign_up_burst = 0": "line 4: rates.sign_up_burst is at least 1",
		"[rates]\naccount_per_second = nan":             "line 3: rates.account_per_second is at least 0",
		"name = 'two words'":                            "line 2: name: ",

		"[cometbft.consensus]\ntimeout_propose = 'soon'":        "line 3: cometbft.consensus.timeout_propose must be a length of time",
		"[cometbft.p2p]\npex = true\nsend_rate = -1":            "line 4: cometbft.p2p.send_rate: ",
		"[cometbft.p2p]\nseeds = ['" + peer + "']":              "line 3: cometbft.p2p.seeds must be text in quotes",
		"[cometbft.p2p]\nseds = ''":                             `line 3: unknown setting "cometbft.p2p.seds"; did you mean "cometbft.p2p.seeds"?`,
		"[cometbft.p2p]\nprivate_peer_ids = '" + peer[1:] + "'": "line 3: cometbft.p2p.private_peer_ids: ",
	} {
		h, file := Home(t.TempDir()), []byte("format = 1\n"+lines+"\n")
		if err := h.write(configFile, file); err != nil {
			t.Fatal(err)
		}
		config, err := h.Config()
		if err == nil {
			_, err = config.EngineConfig(h)
		}
		if !strings.Contains(fmt.Sprint(err), "config.toml: "+want) {
			t.Errorf("%q gives %v, want %s", lines, err, want)
			continue
		}
		refuseGoWords(t, file, err)
	}
}

func TestAConfigMayBePastedFromAWebPage(t *testing.T) {
	config, err := parseConfig([]byte("```toml\rformat\u00a0= 1\r[http]\r\u00a0\u00a0max_runs = 7\u200b\r```\r"))
	if err != nil || config.HTTP.MaxRuns != 7 {
		t.Errorf("max_runs is %d: %v", config.HTTP.MaxRuns, err)
	}
}

func TestPeerIDsMayBeInCapitals(t *testing.T) {
	id := strings.Repeat("aB", 20)
	config, err := parseConfig(fmt.Appendf(nil, "format = 1\n[cometbft.p2p]\nseeds = '%s@a:1'\npersistent_peers = '%[1]s@a:1'\n"+
		"unconditional_peer_ids = '%[1]s'\nprivate_peer_ids = '%[1]s, %[1]s'", id))
	if err != nil {
		t.Fatal(err)
	}
	settings, err := config.EngineConfig("home")
	if err != nil {
		t.Fatal(err)
	}
	p2p := settings.P2P
	if all := fmt.Sprint(p2p.Seeds, p2p.PersistentPeers, p2p.UnconditionalPeerIDs, p2p.PrivatePeerIDs); strings.Count(all, strings.ToLower(id)) != 5 {
		t.Errorf("CometBFT is given %s", all)
	}
}

func TestAMistakeInAGenesisNamesItsFieldAndLine(t *testing.T) {
	accountKey, validatorKey := strings.Repeat("50", 32), strings.Repeat("10", 32)
	genesis := machine.NewGenesis(nil)
	genesis.Accounts = []machine.GenesisAccount{{Name: "ben", Key: accountKey}}
	sound, err := Found("chain", genesis, []Card{{cardFormat, "ann", validatorKey, strings.Repeat("ab", 20) + "@host:1"}})
	if err != nil {
		t.Fatal(err)
	}
	// Each edit is made at the last place that has its text.
	for _, c := range []struct{ from, to, want string }{
		{`"` + accountKey, `"5O` + accountKey[2:], `app_state.accounts[0].key: "5O`},
		{`"` + validatorKey, `"1O` + validatorKey[2:], `app_state.validators[0].key: "1O`},
		{`"address": "`, `"address": "OO`, "validators[0].address must be pairs of hexadecimal digits"},
		{`"address": "`, `"address": "00`, "validators[0].address must be "},
		{`"power": "10"`, `"power": 10`, "validators[0].power must be a whole number in quotes"},
		{`"power": "10"`, `"power": "9"`, "validators[0].power differs from app_state.validators[0].power"},
		{`"power": 10`, `"power": "10"`, "app_state.validators[0].power must be a whole number, without quotes"},
		{`"pub_key": {`, `"pub_key": null, "was": {`, "validators[0].pub_key is missing"},
		{`"pub_key": {`, `"pub_key": "EBAQ", "was": {`, "validators[0].pub_key must be a whole key"},
		{`"genesis_time": "`, `"genesis_time": "at `, "genesis_time must be a time in UTC"},
		{`"chain_id": "chain"`, `"chain_id": ""`, "chain_id is missing"},
		{`"max_age_num_blocks": "`, `"max_age_num_blocks": "-`, "consensus_params.evidence.max_age_num_blocks must be"},
		{`"protocol": `, `"protocol": -`, "app_state.protocol must be a whole number from 0"},
		{`"sign_up"`, `"signup"`, `unknown field "app_state.signup"; did you mean "app_state.sign_up"?`},
		{`"anyone"`, `"anyone."`, "app_state.sign_up is "},
		{`"abab`, `"Obab`, "peers[0]: "},
	} {
		at := strings.LastIndex(string(sound), c.from)
		before, after := string(sound[:at]), string(sound[at+len(c.from):])
		_, err := ReadFounding([]byte(before + c.to + after))
		if want := fmt.Sprintf("line %d: %s", 1+strings.Count(before, "\n"), c.want); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s gives %v, want %s", c.to, err, want)
			continue
		}
		refuseGoWords(t, sound, err)
	}
}
