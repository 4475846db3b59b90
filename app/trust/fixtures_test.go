package trust_test

import (
	"bytes"
	"crypto/ed25519"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"
	"time"

	cmted25519 "github.com/cometbft/cometbft/crypto/ed25519"
	cmttypes "github.com/cometbft/cometbft/types"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/internal/handover"
	"github.com/arcade/arcade/app/node/nodetest"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/app/trust"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/tictactoe"
)

var games = game.Set{tictactoe.Game()}

// must fails by a panic, which lets it wrap a call.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// chain is a real node with one validator, and the root of its genesis.
type chain struct {
	*nodetest.Chain
	t       testing.TB
	genesis *cmttypes.GenesisDoc
	root    trust.Root
	key     ed25519.PrivateKey
}

func start(t testing.TB) *chain {
	c := &chain{Chain: nodetest.Start(t, games, "alice", "bob"), t: t}
	c.genesis, c.key = must(c.Home.Genesis()), must(c.Home.ValidatorKey())
	c.root = trust.FromGenesis(c.genesis)
	return c
}

func (c *chain) send(account string, action pb.ActionKind) row.Receipt {
	signer := c.Signer(account)
	if account == "validator" {
		signer = c.Client.Signer(account, c.key)
	}
	return must(signer.Send(c.t.Context(), action))
}

func (c *chain) create() row.Receipt {
	return c.send("alice", &pb.Action_Create{Create: &pb.Create{Game: "tictactoe", Host: "alice", Challenger: "bob"}})
}

// match starts a match that alice hosts, and plays moves in it.
func (c *chain) match(moves ...string) uint64 {
	id := c.send("alice", &pb.Action_Challenge{Challenge: &pb.Invite{Game: "tictactoe", To: "bob"}}).IDs[0]
	c.send("bob", &pb.Action_Accept{Accept: &pb.Answer{Id: id}})
	for _, move := range moves {
		m := must(c.Match(c.t.Context(), id))
		c.send(m.Turn, m.Move(m.Turn, move))
	}
	return id
}

func (c *chain) wonMatch() uint64 { return c.match("a1", "a2", "b1", "b2", "c1") }

func (c *chain) addValidator(account string, key ed25519.PrivateKey, power int64) {
	v := &pb.Validator{Account: account, PublicKey: key.Public().(ed25519.PublicKey), Power: power}
	id := c.send("validator", &pb.Action_Propose{Propose: &pb.Change{Kind: &pb.Change_AddValidator{AddValidator: v}}}).IDs[0]
	c.send(account, &pb.Action_Ready{Ready: &pb.Ready{Id: id}})
}

// admitBob changes the validators. Bob has no node, and too little power to be missed.
func (c *chain) admitBob() { c.addValidator("bob", nodetest.Key("bob"), 1) }

func (c *chain) dismissBob() {
	c.send("validator", &pb.Action_Propose{Propose: &pb.Change{Kind: &pb.Change_RemoveValidator{RemoveValidator: "bob"}}})
}

// advance makes at least two blocks, after which a change of validators is in force.
func (c *chain) advance() {
	for _, bot := range []bool{true, false} {
		c.send("bob", &pb.Action_DeclareBot{DeclareBot: &pb.DeclareBot{Bot: bot}})
	}
}

// liar returns a client of a proxy that alters the node's answers under one route.
func liar[T any](t *testing.T, node *client.Client, route string, alter func(*T)) *client.Client {
	proxy := httputil.NewSingleHostReverseProxy(must(url.Parse(node.URL())))
	proxy.ModifyResponse = func(response *http.Response) error {
		if !strings.HasPrefix(response.Request.URL.Path, route) {
			return nil
		}
		defer response.Body.Close()
		var answer T
		if err := json.NewDecoder(response.Body).Decode(&answer); err != nil {
			return err
		}
		alter(&answer)
		response.Header.Del("Content-Length")
		response.Body, response.ContentLength = io.NopCloser(bytes.NewReader(must(json.Marshal(answer)))), -1
		return nil
	}
	server := httptest.NewServer(proxy)
	t.Cleanup(server.Close)
	return must(client.New(server.URL))
}

// altered returns an encoded header after a change.
func altered(encoded []byte, change func(*cmttypes.LightBlock)) []byte {
	header := must(handover.Decode(encoded))
	change(header)
	return must(handover.Encode(header))
}

func setOf(key ed25519.PrivateKey) *cmttypes.ValidatorSet {
	return cmttypes.NewValidatorSet([]*cmttypes.Validator{cmttypes.NewValidator(cmted25519.PrivKey(key).PubKey(), 10)})
}

// signAlone has one key sign a header, as the only validator.
func signAlone(header *cmttypes.Header, key ed25519.PrivateKey) *cmttypes.Commit {
	id := cmttypes.BlockID{Hash: header.Hash(), PartSetHeader: cmttypes.PartSetHeader{Total: 1, Hash: header.Hash()}}
	commit := &cmttypes.Commit{Height: header.Height, BlockID: id, Signatures: []cmttypes.CommitSig{{
		BlockIDFlag: cmttypes.BlockIDFlagCommit, ValidatorAddress: cmted25519.PrivKey(key).PubKey().Address(), Timestamp: header.Time,
	}}}
	commit.Signatures[0].Signature = ed25519.Sign(key, commit.VoteSignBytes(header.ChainID, 0))
	return commit
}

// takeOver makes a header one that is sound in itself, signed by a key alone.
func takeOver(key ed25519.PrivateKey) func(*cmttypes.LightBlock) {
	return func(header *cmttypes.LightBlock) {
		header.ValidatorSet = setOf(key)
		header.ValidatorsHash = header.ValidatorSet.Hash()
		header.Commit = signAlone(header.Header, key)
	}
}

var stranger = nodetest.Key("mallory")

// signedLie alters what both a read and a certificate carry.
type signedLie struct {
	name, want string
	tell       func(value, proof, header *[]byte, handovers *[][]byte)
}

func headerLie(name, want string, change func(*cmttypes.LightBlock)) signedLie {
	return signedLie{name, want, func(_, _, header *[]byte, _ *[][]byte) { *header = altered(*header, change) }}
}

// signedLies are for a row that names alice, on a chain whose validators have changed.
var signedLies = []signedLie{
	{"a row", "do not lead to the signed app hash", func(value, _, _ *[]byte, _ *[][]byte) {
		*value = bytes.ReplaceAll(*value, []byte("alice"), []byte("alize"))
	}},
	{"a row, in its proof too", "do not lead to the signed app hash", func(value, proof, _ *[]byte, _ *[][]byte) {
		forged := bytes.ReplaceAll(*value, []byte("alice"), []byte("alize"))
		*value, *proof = forged, bytes.ReplaceAll(*proof, *value, forged)
	}},
	{"a proof", "do not lead to the signed app hash", func(_, proof, _ *[]byte, _ *[][]byte) { (*proof)[len(*proof)-1] ^= 1 }},
	{"no proof", "do not lead to the signed app hash", func(_, proof, _ *[]byte, _ *[][]byte) { *proof = []byte{} }},
	{"no header", "header is damaged", func(_, _, header *[]byte, _ *[][]byte) { *header = []byte{} }},
	headerLie("the app hash", "header is damaged", func(h *cmttypes.LightBlock) { h.AppHash[0] ^= 1 }),
	headerLie("the time, in the commit too", "is not signed", func(h *cmttypes.LightBlock) {
		h.Time = h.Time.Add(time.Hour)
		h.Commit.BlockID.Hash = h.Hash()
	}),
	headerLie("the height, in the commit too", "is not signed", func(h *cmttypes.LightBlock) {
		h.Height++
		h.Commit.Height, h.Commit.BlockID.Hash = h.Height, h.Hash()
	}),
	headerLie("a signature", "is not signed", func(h *cmttypes.LightBlock) { h.Commit.Signatures[0].Signature[0] ^= 1 }),
	headerLie("a signature beyond the quorum", "is not signed", func(h *cmttypes.LightBlock) {
		h.Commit.Signatures[1] = h.Commit.Signatures[0]
		h.Commit.Signatures[1].ValidatorAddress = h.ValidatorSet.Validators[1].Address
	}),
	headerLie("a minority's signature", "is not signed", func(h *cmttypes.LightBlock) {
		h.Commit = signAlone(h.Header, nodetest.Key("bob"))
		h.Commit.Signatures = []cmttypes.CommitSig{cmttypes.NewCommitSigAbsent(), h.Commit.Signatures[0]}
	}),
	headerLie("a validator's power", "header is damaged", func(h *cmttypes.LightBlock) { h.ValidatorSet.Validators[1].VotingPower = 1000 }),
	headerLie("the validators", "no handover leads", takeOver(stranger)),
	{"no handovers", "no handover leads", func(_, _, _ *[]byte, handovers *[][]byte) { *handovers = [][]byte{} }},
	{"a handover twice", "out of order", func(_, _, _ *[]byte, handovers *[][]byte) { *handovers = append(*handovers, (*handovers)[0]) }},
	{"a handover to a stranger", "is not signed", func(_, _, header *[]byte, handovers *[][]byte) {
		*header = altered(*header, takeOver(stranger))
		(*handovers)[0] = altered((*handovers)[0], func(h *cmttypes.LightBlock) {
			h.NextValidatorsHash = setOf(stranger).Hash()
			h.Commit.BlockID.Hash = h.Hash()
		})
	}},
}
