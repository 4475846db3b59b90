package node_test

import (
	"encoding/hex"
	"path/filepath"
	"strings"
	"testing"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/node"
	"github.com/arcade/arcade/app/node/nodetest"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/app/trust"
	"github.com/arcade/arcade/internal/testkit"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/gomoku"
	"github.com/arcade/arcade/x/machine"
	"github.com/arcade/arcade/x/tictactoe"
)

var (
	oldGames = game.Set{tictactoe.Game()}
	newGames = game.Set{tictactoe.Game(), gomoku.Game()}
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// subject is a home, and its node while that runs.
type subject struct {
	*node.Node
	t      *testing.T
	home   node.Home
	config node.Config
	games  game.Set
	client *client.Client
	log    testkit.Buffer
}

func newSubject(t *testing.T, games game.Set) *subject {
	s := &subject{t: t, home: node.Home(t.TempDir()), config: node.DefaultConfig(), games: games}
	s.config.SetPort(0)
	t.Cleanup(func() {
		if s.Node != nil {
			_ = s.Stop()
		}
		if t.Failed() {
			t.Logf("the log of %s:\n%s", s.home, s.logged())
		}
	})
	return s
}

// newValidator makes the home of a chain's only validator. Its program knows more
// games than the chain has enabled.
func newValidator(t *testing.T) *subject {
	s := newSubject(t, newGames)
	must(0, s.home.Prepare(s.config))
	genesis := machine.NewGenesis(oldGames)
	genesis.Accounts = []machine.GenesisAccount{{Name: "alice", Key: hex.EncodeToString(nodetest.Key("alice")[32:])}}
	must(0, s.home.AddValidator(&genesis))
	must(0, s.home.SetGenesis(must(node.GenesisFile(node.NewChainID(node.Lasting), genesis))))
	s.config = must(s.home.Config())
	return s
}

func (s *subject) logged() string { return s.log.String() }

func (s *subject) tryStart() (err error) {
	if s.Node, err = node.Start(s.home, s.config, s.games, &s.log); err == nil {
		s.client, err = client.New(s.URL())
	}
	return err
}

func (s *subject) start() *subject {
	s.t.Helper()
	if err := s.tryStart(); err != nil {
		s.t.Fatal(err)
	}
	return s
}

func (s *subject) stop() {
	s.t.Helper()
	if err := s.Stop(); err != nil {
		s.t.Fatal(err)
	}
}

// fault waits for the node to halt by itself, and returns why it did.
func (s *subject) fault() error {
	s.t.Helper()
	testkit.Receive(s.t, "the node halts", s.Halted())
	return s.Stop()
}

func (s *subject) join(source *subject, sync node.Sync) (node.Joined, error) {
	joined, err := s.home.Join(s.t.Context(), source.client, s.config, s.games, node.JoinOptions{Sync: sync})
	if err == nil {
		s.config = must(s.home.Config())
	}
	return joined, err
}

// play commits one of alice's transactions, which makes two blocks.
func (s *subject) play() row.Receipt {
	s.t.Helper()
	receipt, err := s.client.Signer("alice", nodetest.Key("alice")).Send(s.t.Context(), &pb.Action_DeclareBot{DeclareBot: &pb.DeclareBot{Bot: true}})
	if err != nil {
		s.t.Fatal(err)
	}
	testkit.Eventually(s.t, "the next block has signed the hash", func() bool { return s.Status().Height > receipt.Height })
	return receipt
}

func (s *subject) playTo(height int64) {
	s.t.Helper()
	for s.Status().Height < height {
		s.play()
	}
}

func (s *subject) catchesUpWith(other *subject) {
	s.t.Helper()
	testkit.Eventually(s.t, "the node has caught up", func() bool {
		status := s.Status()
		return status.Status == row.NodeOK && status.Height == other.Status().Height
	})
	if own, theirs := must(s.client.Info(s.t.Context())), must(other.client.Info(s.t.Context())); own.AppHash != theirs.AppHash {
		s.t.Fatalf("the nodes have %+v and %+v", own, theirs)
	}
}

// send submits one of alice's transactions once, where play would try again.
func (s *subject) send() error {
	tx := must(s.client.Signer("alice", nodetest.Key("alice")).Sign(s.t.Context(), &pb.Action_DeclareBot{DeclareBot: &pb.DeclareBot{}}))
	return must(s.client.SubmitAll(s.t.Context(), [][]byte{tx}))[0].Err()
}

// reports waits until the node has a status, and both that and its log hold a text.
func (s *subject) reports(want, saying string) (status row.Node) {
	s.t.Helper()
	testkit.Eventually(s.t, "the node is "+want+" and says "+saying, func() bool {
		status = must(s.client.Node(s.t.Context()))
		return status.Status == want && strings.Contains(status.Detail+strings.Join(status.Warnings, " "), saying) && strings.Contains(s.logged(), saying)
	})
	return status
}

func (s *subject) path(file string) string {
	return filepath.Join(string(s.home), filepath.FromSlash(file))
}

func (s *subject) passesAudit() {
	s.t.Helper()
	if _, err := (trust.Audit{Node: s.client, Genesis: must(s.home.Genesis()), Games: s.games}).Run(s.t.Context()); err != nil {
		s.t.Fatal(err)
	}
}
