package pins

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/arcade/arcade/app/node"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/app/trust"
	"github.com/arcade/arcade/x/machine"
)

func rootAt(height int64, key int) trust.Root {
	return trust.Root{ChainID: "../a:chain", Height: height, Validators: []row.Validator{{PublicKey: fmt.Sprintf("%064x", key), Power: 1}}}
}

func TestWhatWasSeenOnlyRises(t *testing.T) {
	folder, genesis := Folder(t.TempDir()), rootAt(1, 1)
	var commands sync.WaitGroup
	for height := range int64(20) {
		commands.Go(func() {
			if err := folder.SawHeader(genesis, rootAt(30-height, 2)); err != nil {
				t.Error(err)
			}
		})
	}
	commands.Wait()
	if err := folder.SawBlock(genesis.ChainID, 7); err != nil {
		t.Fatal(err)
	}
	if reader, err := folder.Reader(genesis); err != nil || reader.Root.Height != 30 || reader.Floor != 29 {
		t.Fatalf("got %+v, %v", reader, err)
	}
	// What one root led to must not be trusted by whoever starts from another.
	if reader, err := folder.Reader(rootAt(1, 3)); err != nil || reader.Root.Height != 1 || reader.Floor != 29 {
		t.Fatalf("from another root: %+v, %v", reader, err)
	}
}

func TestAFileThatCannotBeReadIsNeverTakenForNone(t *testing.T) {
	folder, root := Folder(t.TempDir()), rootAt(1, 1)
	if err := folder.SawBlock(root.ChainID, 7); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ text, ofSeen, ofPin string }{
		{``, "--forget", "JSON is broken"},
		{`{}`, "--forget", "neither a genesis"},
		{`{"format":1,"height":"x"}`, "--forget", "line 1: height must be a whole number"},
		{`{"format":2,"height":[]}`, "newer release", "newer release"},
	} {
		for _, path := range []string{folder.seenPath(root.ChainID), folder.pinPath()} {
			if err := os.WriteFile(path, []byte(c.text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		_, seenErr := folder.Reader(root)
		_, pinErr := folder.Pinned()
		if !strings.Contains(fmt.Sprint(seenErr), c.ofSeen) || !strings.Contains(fmt.Sprint(pinErr), c.ofPin) || folder.SawBlock(root.ChainID, 9) == nil {
			t.Errorf("%s: got %v and %v", c.text, seenErr, pinErr)
		}
	}
}

func FuzzPin(f *testing.F) {
	list, _ := json.Marshal(pinFile{Format: Format, Root: new(rootAt(5, 1))})
	f.Add(list)
	card := node.Card{Name: "ann", ValidatorKey: strings.Repeat("1f", 32)}
	genesis, err := node.Found("chain", machine.NewGenesis(nil), []node.Card{card})
	if err != nil {
		f.Fatal(err)
	}
	f.Add(genesis)
	f.Fuzz(func(t *testing.T, text []byte) {
		pin, err := Parse(text)
		if err != nil {
			return
		}
		folder := Folder(t.TempDir())
		if err := folder.Pin(pin); err != nil {
			t.Fatal(err)
		}
		if kept, err := folder.Pinned(); err != nil || kept.ChainID != pin.ChainID || nameOf(kept.Root) != nameOf(pin.Root) {
			t.Fatalf("%+v was pinned, and reads back as %+v, %v", pin.Root, kept.Root, err)
		}
	})
}
