package promises

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/arcade/internal/harness"
	"github.com/arcade/arcade/internal/testkit"
)

var (
	freezeHomes = flag.String("freeze", "", "write new frozen homes whose names start with this")
	freezeWith  = flag.String("freeze-with", "", "the path of another build of arcade that is to write them")
)

// TestFreezeHomes writes a home with keys in the clear, with its certificates, and a backup
// of one with encrypted keys. A chain cannot go on under a clock that is behind its last
// block. So that they open on any machine, the homes are written by a build whose time.Now
// is set back three years, with go build -overlay.
//
//	go test ./cmd/arcade/promises -run FreezeHomes -freeze v3 -freeze-with PROGRAM
func TestFreezeHomes(t *testing.T) {
	if *freezeHomes == "" {
		t.Skip("it writes files, and runs only with -freeze")
	}
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	const accounts = "alice,bob,carol,dave"
	for _, command := range []string{"dev", "start"} {
		h := harness.NewHome(t)
		if *freezeWith != "" {
			h = h.With(*freezeWith)
		}
		serve := []string{command, "--port", "0", "--accounts", accounts}
		if command == "start" {
			h.Run(unlocked(h, "alice", append([]string{"init"}, serve[1:]...)...)...)
			serve = serve[:3]
		}
		node := h.Serve(serve...)
		playGames(h)
		playTournaments(h)
		if command == "dev" {
			check(freezeCertificates(h, filepath.Join(frozenCertificates, *freezeHomes)))
		}
		tip := harness.Read[frozenTip](h, "get", "info")
		tip.Command = command
		text, err := json.Marshal(tip)
		check(errors.Join(err, node.Stop(), os.WriteFile(filepath.Join(h.Dir, frozenTipFile), text, 0o600)))
		if name := filepath.Join(frozenHomes, *freezeHomes); command == "dev" {
			check(zipHome(h.Dir, name+"-dev.zip"))
		} else {
			h.Run("backup", name+"-lasting.tar.gz")
		}
	}
}

// steps runs commands, each of which starts with its player.
func steps(h harness.Home, commands ...[]string) {
	for _, step := range commands {
		h.Run(unlocked(h, step[0], step[1:]...)...)
	}
}

func playGames(h harness.Home) {
	steps(h, [][]string{
		{"alice", "create", "tictactoe", "bob"},
		{"alice", "move", "tictactoe", "bob", "a1"},
		{"bob", "move", "tictactoe", "alice", "b1"},
		{"alice", "move", "tictactoe", "bob", "a2"},
		{"bob", "move", "tictactoe", "alice", "b2"},
		{"alice", "play", "tictactoe", "--bot"},
		{"alice", "challenge", "gomoku", "bob", "--rated"},
		{"bob", "accept", "gomoku", "alice"},
		{"bob", "resign", "gomoku", "alice"},
		{"alice", "challenge", "gomoku", "bob", "--rated", "--clock", "1h"},
		{"bob", "accept", "gomoku", "alice"},
		{"alice", "move", "gomoku", "bob", "h8"},
		{"alice", "show", "gomoku", "bob", "--verify"},
	}...)
}

// playTournaments leaves a cup and a contest that have ended, and a cup that runs.
func playTournaments(h harness.Home) {
	await := func(id string, holds func(row.Tournament) bool) {
		testkit.Eventually(h.T, "tournament "+id+" gets there", func() bool { return holds(harness.Read[row.Tournament](h, "tournament", "show", id)) })
	}
	running := func(results int) func(row.Tournament) bool {
		return func(t row.Tournament) bool { return t.Results == results && t.Running == 1 }
	}
	begin := func(id, name string) {
		steps(h, [][]string{
			{"bob", "tournament", "create", "tictactoe", "--name", name, "--clock", "1h+0s", "--first-move", "1h", "--games", "3", "--rated"},
			{"carol", "tournament", "join", id}, {"dave", "tournament", "join", id}, {"bob", "tournament", "start", id},
		}...)
		await(id, running(0))
	}
	begin(frozenCup, "Coupe d'été")
	steps(h, [][]string{
		{"bob", "tournament", "pause", frozenCup},
		{"carol", "abort", "--match", frozenAbort}, {"dave", "abort", "--match", frozenAbort},
		{"bob", "tournament", "resume", frozenCup},
	}...)
	await(frozenCup, running(1))
	m := harness.Read[row.Match](h, "show", "tictactoe", "dave", "--as", "carol")
	steps(h, [][]string{
		{m.Host, "move", "tictactoe", m.Challenger, "b2"}, {m.Challenger, "move", "tictactoe", m.Host, "a1"},
		{"dave", "tournament", "leave", frozenCup}, {"dave", "resign", "tictactoe", "carol"},
	}...)
	await(frozenCup, func(t row.Tournament) bool { return t.Final })

	steps(h, [][]string{
		{"bob", "tournament", "create", "tetromino", "--name", "Prize", "--starts", "now", "--ends", "1h", "--length", "5s"},
		{"carol", "play", "--tournament", frozenContest, "--bot"},
		{"bob", "tournament", "cancel", frozenContest},
	}...)
	begin(frozenRunningCup, "Winter cup")
}

// freezeCertificates refuses to replace a folder.
func freezeCertificates(h harness.Home, dir string) error {
	if err := errors.Join(os.MkdirAll(filepath.Dir(dir), 0o755), os.Mkdir(dir, 0o755)); err != nil {
		return err
	}
	for name, id := range map[string]string{"cup": frozenCup, "aborted": frozenAbort, "contest": frozenContest, "attempt": frozenAttempt} {
		h.Run("export", id, "--format", "certificate", "--out", filepath.Join(dir, name+".json"))
	}
	genesis, err := os.ReadFile(filepath.Join(h.Dir, "config", "genesis.json"))
	return errors.Join(err, os.WriteFile(filepath.Join(dir, "genesis.json"), genesis, 0o644))
}

// zipHome refuses to replace an archive.
func zipHome(dir, archive string) error {
	file, err := os.OpenFile(archive, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	files := zip.NewWriter(file)
	return errors.Join(files.AddFS(os.DirFS(dir)), files.Close(), file.Close())
}
