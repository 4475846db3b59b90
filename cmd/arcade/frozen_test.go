package main

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/arcade/arcade/app/row"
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
	freezeWith  = flag.String("freeze-with", "", "the folder of another build of arcade that is to write them")
)

type frozenTip struct {
	Height  int64  `json:"height"`
	AppHash string `json:"app_hash"`
	// Command runs the home's node.
	Command string `json:"command"`
}

// unlocked runs a command as a player. Only a home that is meant to last needs the passphrase.
func unlocked(h home, player string, args ...string) []string {
	file := filepath.Join(h.t.TempDir(), "passphrase")
	if err := os.WriteFile(file, []byte(frozenPassphrase), 0o600); err != nil {
		h.t.Fatal(err)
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
			h := newHome(t)
			tip, err := thaw(archive, h.dir)
			if err != nil {
				t.Fatal(err)
			}
			node := h.serve(tip.Command, "--port", "0")

			h.run(unlocked(h, "alice", "move", "tictactoe", "bob", "a3")...)
			if plain := read[row.Match](h, "show", "tictactoe", "bob", "--as", "alice"); plain.Winner != "alice" {
				t.Errorf("the plain game did not go on: %+v", plain)
			}
			// However long the home lay still, that was an outage, and a short clock is not charged.
			h.run(unlocked(h, "bob", "move", "gomoku", "alice", "i9")...)
			h.run(unlocked(h, "alice", "resign", "gomoku", "bob")...)
			if records := read[struct{ Rows []row.Match }](h, "history", "--as", "alice").Rows; len(records) != 2 ||
				records[0].Winner != "bob" || records[0].Reason != "resignation" || records[1].Winner != "alice" {
				t.Errorf("alice's records are %+v", records)
			}
			if hash := signedAppHash(t, node.URL, tip.Height+1); hash != tip.AppHash {
				t.Errorf("block %d has the app hash %s, and had %s", tip.Height, hash, tip.AppHash)
			}
			h.run("audit")
			if err := node.stop(); err != nil {
				t.Error(err)
			}
		})
	}
}

func signedAppHash(t *testing.T, url string, height int64) string {
	t.Helper()
	response, err := http.Get(fmt.Sprintf("%s/header?height=%d", url, height))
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
//	go test ./cmd/arcade -run FreezeHomes -freeze v2 [-freeze-with DIR]
func TestFreezeHomes(t *testing.T) {
	if *freezeHomes == "" {
		t.Skip("it writes files, and runs only with -freeze")
	}
	if *freezeWith != "" {
		t.Setenv("PATH", *freezeWith)
	}
	for kind, command := range map[string]string{"dev": "dev", "lasting": "start"} {
		h := newHome(t)
		if command == "start" {
			h.run(unlocked(h, "alice", "init", "--accounts", "alice,bob", "--port", "0")...)
		}
		node := h.serve(command, "--port", "0")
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
			h.run(unlocked(h, step[0], step[1:]...)...)
		}
		tip := read[frozenTip](h, "get", "info")
		tip.Command = command
		if err := node.stop(); err != nil {
			t.Fatal(err)
		}
		if err := freezeHome(h.dir, tip, filepath.Join(frozenHomes, *freezeHomes+"-"+kind+".zip")); err != nil {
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
