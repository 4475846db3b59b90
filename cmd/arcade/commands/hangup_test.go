//go:build unix

package commands

import (
	"net"
	"syscall"
	"testing"

	"github.com/arcade/arcade/cmd/arcade/internal/harness"
	"github.com/arcade/arcade/internal/testkit"
)

func TestUnderNohupANodeAndABotOutliveTheirTerminal(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	nohup, program := h.With("nohup"), harness.Program(t)
	node := nohup.Serve(program, "dev", "--port", "0")
	bot := nohup.Background(program, "bot", "tictactoe", "--as", "bob")
	bot.Says("bob plays tictactoe")
	for _, process := range []*harness.Process{node.Process, bot.Process} {
		if err := process.Command.Process.Signal(syscall.SIGHUP); err != nil {
			t.Fatal(err)
		}
	}
	h.Run("series", "tictactoe", "bob", "--as", "alice", "--remote", "--games", "1", "--wait", "20s")
	bot.Says("against alice: ")
	if err := bot.Stop(); err != nil {
		t.Error(err)
	}
}

func TestAScriptStopsANodeInTheBackgroundWithCtrlC(t *testing.T) {
	t.Parallel()
	node := harness.NewHome(t).With("sh").Serve("-c", `trap "" INT; exec "$0" "$@"`, harness.Program(t), "dev", "--port", "0")
	if err := node.Stop(); err != nil {
		t.Error(err)
	}
}

func TestDevTakesAPeerPortAndStopsWhenItsTerminalCloses(t *testing.T) {
	t.Parallel()
	port := portToKeep(t)
	node := harness.NewHome(t).Background("dev", "--port", "0", "--peer-port", port)
	node.Says("serves at")
	peer, err := net.Dial("tcp", "127.0.0.1:"+port)
	if err != nil {
		t.Fatal(err)
	}
	peer.Close()
	_ = node.Command.Process.Signal(syscall.SIGHUP)
	node.ExpectExit(0, testkit.Patience)
}
