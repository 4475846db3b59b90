package transact_test

import (
	"crypto/ed25519"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/transact"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// send has a node at protocol 1 with a status refuse an action, and returns the error.
func send(t *testing.T, status row.Node, code pb.Code, action pb.ActionKind) error {
	answers := map[string]any{
		"/v1/info": row.Info{ChainID: "test", Protocol: 1},
		"/v1/node": status,
		"/v1/txs":  map[string][]row.Receipt{"results": {{Code: code, Error: "refused"}}},
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_ = json.NewEncoder(w).Encode(answers[r.URL.Path])
	}))
	defer server.Close()
	node, err := client.New(server.URL)
	if err != nil {
		t.Fatal(err)
	}
	_, err = transact.NewSigner(node, "ann", ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))).Send(t.Context(), action)
	if pb.CodeOf(err) != code {
		t.Fatalf("%v has lost the code %s", err, code)
	}
	return err
}

func TestARefusalGetsItsCause(t *testing.T) {
	const vote = `this needs protocol 2, and the chain runs protocol 1. Its validators raise it by a vote: "arcade council propose protocol 2"`
	var (
		old      = &pb.Action_Propose{Propose: &pb.Change{Kind: &pb.Change_RemoveValidator{RemoveValidator: "ben"}}}
		newField = &pb.Action_Propose{Propose: &pb.Change{Kind: &pb.Change_Suspend{Suspend: "ben"}}}
		newValue = &pb.Action_Propose{Propose: &pb.Change{Kind: &pb.Change_SetSignUp{SetSignUp: pb.SignUp_VALIDATORS}}}
		sound    = row.Node{Status: row.NodeOK, Warnings: []string{"ben signed twice"}}
		fast     = row.Node{Status: row.NodeWrongClock, Detail: "its clock is 10m ahead"}
	)
	for _, c := range []struct {
		status row.Node
		code   pb.Code
		action pb.ActionKind
		want   string
	}{
		{sound, pb.Code_BAD_ENCODING, newField, vote},
		{sound, pb.Code_BAD_CHANGE, newValue, vote},
		{sound, pb.Code_BAD_CHANGE, old, "refused"},
		{fast, pb.Code_EXPIRED, old, "refused. The node reports: its clock is 10m ahead"},
		{fast, pb.Code_NONCE_AHEAD, old, "refused. The node reports: its clock is 10m ahead"},
		{fast, pb.Code_NO_GAME, old, "refused"},
		{sound, pb.Code_EXPIRED, old, "refused"},
	} {
		if got := send(t, c.status, c.code, c.action).Error(); got != c.want {
			t.Errorf("%s: got %q, want %q", c.code, got, c.want)
		}
	}
}
