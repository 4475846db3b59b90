package commands

import (
	"bytes"
	"crypto/ed25519"
	"encoding/hex"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/arcade/arcade/cmd/arcade/internal/harness"
	"github.com/arcade/arcade/internal/testkit"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

func TestTheTestVectorIsWhatTheProgramSigns(t *testing.T) {
	vector := map[string][]byte{}
	for _, entry := range regexp.MustCompile(`(?m)^(\w[a-z ]+?)  +((?:[0-9a-f]+\n *)+)`).FindAllStringSubmatch(codeBlocks(readDoc(t, "docs/clients.md"), "text")[0], -1) {
		vector[entry[1]], _ = hex.DecodeString(strings.Join(strings.Fields(entry[2]), ""))
	}
	key := ed25519.NewKeyFromSeed(vector["private key"])
	public := key.Public().(ed25519.PublicKey)
	signed := pb.Sign(&pb.TxBody{
		Format: pb.TxFormat, ChainId: "example", Account: "carol", PublicKey: public, Nonce: 1767225600000000, Expires: 1767225720000000,
		Actions: []*pb.Action{{Kind: &pb.Action_CreateAccount{CreateAccount: &pb.CreateAccount{Name: "carol", PublicKey: public}}}},
	}, key)
	tx, _, err := pb.DecodeTx(signed)
	if err != nil {
		t.Fatal(err)
	}
	hash, _ := hex.DecodeString(pb.TxHash(signed))
	for name, want := range map[string][]byte{"public key": public, "body": tx.Body, "signature": tx.Signature, "transaction": signed, "hash": hash} {
		if !bytes.Equal(vector[name], want) {
			t.Errorf("the %s is %x, and the docs say %x", name, want, vector[name])
		}
	}
}

func TestTheExampleClientSubmitsARankedRun(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("node"); err != nil {
		t.Skip("the example needs Node.js")
	}
	script := filepath.Join(t.TempDir(), "client.mjs")
	if err := os.WriteFile(script, []byte(codeBlocks(readDoc(t, "docs/clients.md"), "js")[0]), 0o600); err != nil {
		t.Fatal(err)
	}
	server := harness.NewHome(t).Serve("dev", "--port", "0")
	if output, err := exec.CommandContext(testkit.Context(t), "node", script, server.URL, "carol").CombinedOutput(); err != nil || !strings.Contains(string(output), "is ranked") {
		t.Errorf("%v\n%s", err, output)
	}
}
