package home

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/arcade/arcade/internal/testkit"
)

// People write this hash down, so no release may change it.
func TestAGenesisKeepsItsHashHoweverItIsLaidOut(t *testing.T) {
	const hash = "330C583737ADE6810C9A9086694967EE9D6D11655D29378C0DF3279D67B8107A"
	file := must(os.ReadFile("testdata/genesis.json"))
	var fields map[string]any
	must(0, json.Unmarshal(file, &fields))
	delete(fields, "peers")
	for _, text := range [][]byte{file, must(json.Marshal(fields))} {
		if got := must(ReadFounding(text)).GenesisHash; got != hash {
			t.Errorf("the hash is %s of\n%s", got, text)
		}
	}
	if must(ReadFounding(bytes.Replace(file, []byte("anyone"), []byte("invited"), 1))).GenesisHash == hash {
		t.Error("another genesis has the same hash")
	}
}

func TestACardIsReadAsPeopleSendIt(t *testing.T) {
	want := Card{Format: 1, Name: "ann", ValidatorKey: strings.Repeat("ab", 32), Peer: strings.Repeat("c", 40) + "@ann.example:26656"}
	text := string(must(json.MarshalIndent(want, "", "\u00a0")))
	for _, sent := range []string{text, "My card:\r\n```json\r\n" + text + "\r\n```\r\n", strings.ToUpper(text)} {
		if card, err := ParseCard([]byte(sent)); err != nil || card != want {
			t.Errorf("%s\ngives %+v and %v", sent, card, err)
		}
	}
	for sent, saying := range map[string]string{
		text[:40]:                              "cut short",
		text + text:                            "not one whole card",
		strings.Replace(text, "1", "2", 1):     "format 2",
		strings.Replace(text, "abab", "", 1):   "not a public key",
		strings.Replace(text, ":26656", "", 1): "is not a peer",
	} {
		_, err := ParseCard([]byte(sent))
		testkit.WantError(t, err, saying)
	}
}
