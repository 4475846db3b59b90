package promises

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/arcade/internal/harness"
	"github.com/arcade/arcade/internal/testkit"
)

// The homes in testdata/homes were written by the program as it then was, and every
// release must open them. One that has been released is never made again: if its
// test fails, mend the program. Their keys guard nothing.
const (
	frozenHomes      = "testdata/homes"
	frozenPassphrase = "frozen"
	// frozenTipFile is added to a home, to say where its chain stood.
	frozenTipFile = "tip.json"
)

var (
	freezeHomes = flag.String("freeze", "", "write new frozen homes whose names start with this")
	freezeWith  = flag.String("freeze-with", "", "the path of another build of arcade that is to write them")
)

type frozenTip struct {
	Height  int64  `json:"height"`
	AppHash string `json:"app_hash"`
	// Command runs the home's node.
	Command string `json:"command"`
}

// unlocked runs a command as a player. A dev home ignores the passphrase.
func unlocked(h harness.Home, player string, args ...string) []string {
	file := filepath.Join(h.T.TempDir(), "passphrase")
	if err := os.WriteFile(file, []byte(frozenPassphrase), 0o600); err != nil {
		h.T.Fatal(err)
	}
	return append(args, "--as", player, "--passphrase-file", file)
}

func TestFrozenHomesOpenAndPlayOn(t *testing.T) {
	archives, _ := filepath.Glob(filepath.Join(frozenHomes, "*.zip"))
	if len(archives) == 0 {
		t.Fatal("there is no frozen home")
	}
	for _, archive := range archives {
		t.Run(filepath.Base(archive), func(t *testing.T) {
			t.Parallel()
			h := harness.NewHome(t)
			tip, err := thaw(archive, h.Dir)
			if err != nil {
				t.Fatal(err)
			}
			node := h.Serve(tip.Command, "--port", "0")

			h.Run(unlocked(h, "alice", "move", "tictactoe", "bob", "a3")...)
			if plain := harness.Read[row.Match](h, "show", "tictactoe", "bob", "--as", "alice"); plain.Winner != "alice" {
				t.Errorf("the plain game did not go on: %+v", plain)
			}
			// However long the home lay still, that was an outage, and a short clock is not charged.
			h.Run(unlocked(h, "bob", "move", "gomoku", "alice", "i9")...)
			h.Run(unlocked(h, "alice", "resign", "gomoku", "bob")...)
			if records := harness.Read[struct{ Rows []row.Match }](h, "history", "--as", "alice").Rows; len(records) != 2 ||
				records[0].Winner != "bob" || records[0].Reason != "resignation" || records[1].Winner != "alice" {
				t.Errorf("alice's records are %+v", records)
			}
			if hash := signedAppHash(t, node.URL, tip.Height+1); hash != tip.AppHash {
				t.Errorf("block %d has the app hash %s, and had %s", tip.Height, hash, tip.AppHash)
			}
			h.Run("audit")
			if err := node.Stop(); err != nil {
				t.Error(err)
			}
		})
	}
}

func signedAppHash(t *testing.T, url string, height int64) string {
	t.Helper()
	response, err := testkit.HTTP.Get(fmt.Sprintf("%s/header?height=%d", url, height))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	var answer struct {
		Result struct {
			Header struct {
				AppHash string `json:"app_hash"`
			}
		}
	}
	if err := json.NewDecoder(response.Body).Decode(&answer); err != nil {
		t.Fatal(err)
	}
	return answer.Result.Header.AppHash
}

func thaw(archive, dir string) (tip frozenTip, err error) {
	files, err := zip.OpenReader(archive)
	if err != nil {
		return tip, err
	}
	defer files.Close()
	if err := os.CopyFS(dir, files); err != nil {
		return tip, err
	}
	// CopyFS leaves key files open to others.
	err = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		return os.Chmod(path, 0o600)
	})
	text, unread := fs.ReadFile(files, frozenTipFile)
	return tip, errors.Join(err, unread, json.Unmarshal(text, &tip))
}

// TestFreezeHomes writes a home with keys in the clear and one with encrypted keys.
// A chain cannot go on under a clock that is behind its last block. So that they open
// on any machine, the first homes were written by a build whose time.Now was set back
// three years, with go build -overlay.
//
//	go test ./cmd/arcade/promises -run FreezeHomes -freeze v2 [-freeze-with PROGRAM]
func TestFreezeHomes(t *testing.T) {
	if *freezeHomes == "" {
		t.Skip("it writes files, and runs only with -freeze")
	}
	for kind, command := range map[string]string{"dev": "dev", "encrypted": "start"} {
		h := harness.NewHome(t)
		if *freezeWith != "" {
			h = h.With(*freezeWith)
		}
		if command == "start" {
			h.Run(unlocked(h, "alice", "init", "--accounts", "alice,bob", "--port", "0")...)
		}
		node := h.Serve(command, "--port", "0")
		for _, step := range [][]string{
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
		} {
			h.Run(unlocked(h, step[0], step[1:]...)...)
		}
		tip := harness.Read[frozenTip](h, "get", "info")
		tip.Command = command
		if err := node.Stop(); err != nil {
			t.Fatal(err)
		}
		if err := freezeHome(h.Dir, tip, filepath.Join(frozenHomes, *freezeHomes+"-"+kind+".zip")); err != nil {
			t.Fatal(err)
		}
	}
}

// freezeHome refuses to replace an archive.
func freezeHome(dir string, tip frozenTip, archive string) error {
	text, err := json.Marshal(tip)
	if err := errors.Join(err, os.WriteFile(filepath.Join(dir, frozenTipFile), text, 0o600)); err != nil {
		return err
	}
	file, err := os.OpenFile(archive, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	files := zip.NewWriter(file)
	return errors.Join(files.AddFS(os.DirFS(dir)), files.Close(), file.Close())
}
