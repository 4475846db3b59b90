package promises

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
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
	archives, _ := filepath.Glob(filepath.Join(frozenHomes, "*"))
	if len(archives) == 0 {
		t.Fatal("there is no frozen home")
	}
	for _, archive := range archives {
		t.Run(filepath.Base(archive), func(t *testing.T) {
			t.Parallel()
			h := harness.NewHome(t)
			tip := thawOrRestore(h, archive)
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
			if !strings.HasPrefix(filepath.Base(archive), "v1-") {
				playOnInTournaments(h)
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

// thawOrRestore takes a zip for a copy of a home, and any other file for one that "arcade backup" made.
func thawOrRestore(h harness.Home, archive string) (tip frozenTip) {
	var err error
	if filepath.Ext(archive) == ".zip" {
		tip, err = thaw(archive, h.Dir)
	} else {
		h.Run("restore", archive, "--validator")
		tip, err = readTip(os.DirFS(h.Dir))
	}
	if err != nil {
		h.T.Fatal(err)
	}
	return tip
}

func readTip(home fs.FS) (tip frozenTip, err error) {
	text, err := fs.ReadFile(home, frozenTipFile)
	return tip, errors.Join(err, json.Unmarshal(text, &tip))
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
	tip, unread := readTip(files)
	return tip, errors.Join(err, unread)
}
