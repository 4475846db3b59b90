package node_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/arcade/arcade/app/node"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/internal/testkit"
	"github.com/arcade/arcade/x/machine"
)

func (s *subject) backup() []byte {
	// In the home, which must not swallow it.
	file := filepath.Join(string(s.home), "backup.tar.gz")
	must(s.home.Backup(s.t.Context(), file))
	return must(os.ReadFile(file))
}

func restored(t *testing.T, backup []byte, options node.RestoreOptions) *subject {
	s := newSubject(t, newGames)
	must(s.home.Restore(t.Context(), bytes.NewReader(backup), options))
	s.config = must(s.home.Config())
	return s
}

func TestARestoredFollowerRunsBesideItsOriginal(t *testing.T) {
	t.Parallel()
	original := newValidator(t).start()
	before := original.play()
	original.stop()
	twin := restored(t, original.backup(), node.RestoreOptions{Follower: true})
	original.start().play()

	own, theirs := must(twin.home.Card()), must(original.home.Card())
	if own.ValidatorKey == theirs.ValidatorKey || own.Peer == theirs.Peer {
		t.Fatalf("the follower has a key of the validator: %+v", own)
	}
	twin.config.P2P.Peers = []string{theirs.Peer}
	twin.start().catchesUpWith(original)
	must(twin.client.Tx(t.Context(), before.Hash))
}

func TestARestoredValidatorSignsNothingThatItsOriginalMayHave(t *testing.T) {
	t.Parallel()
	original := newValidator(t).start()
	original.play()
	original.stop()
	backup := original.backup()

	follower := newSubject(t, newGames)
	must(follower.join(original.start(), node.SyncBlocks))
	follower.start()
	original.playTo(12)
	follower.catchesUpWith(original)
	tip := original.Status().Height
	original.stop()

	heir := restored(t, backup, node.RestoreOptions{Validator: true, SignAbove: tip})
	heir.start()
	heir.catchesUpWith(follower)
	heir.play()
	follower.catchesUpWith(heir)
}

func TestASoleValidatorThatLacksItsOwnBlocksSaysSo(t *testing.T) {
	t.Parallel()
	original := newValidator(t).start()
	original.play()
	original.stop()
	heir := restored(t, original.backup(), node.RestoreOptions{Validator: true, SignAbove: 50})
	if status := heir.start().Status(); status.Status != row.NodeStalled || !strings.Contains(status.Detail, "may sign none up to 50") {
		t.Fatalf("its status is %+v", status)
	}
}

func TestAKeyThatHasNeverSignedIsNotCopiedUnasked(t *testing.T) {
	t.Parallel()
	_, err := node.Home(t.TempDir()).Restore(t.Context(), bytes.NewReader(newValidator(t).backup()), node.RestoreOptions{})
	testkit.WantError(t, err, "must never sign on two nodes")
}

func TestABadBackupRestoresNothing(t *testing.T) {
	t.Parallel()
	s := newValidator(t).start()
	s.stop()
	sound := s.backup()
	flipped := func(at int) []byte {
		spoiled := slices.Clone(sound)
		spoiled[at] ^= 1
		return spoiled
	}
	archive := func(namesAndTexts ...string) []byte {
		var file bytes.Buffer
		zipped := gzip.NewWriter(&file)
		files := tar.NewWriter(zipped)
		for pair := range slices.Chunk(namesAndTexts, 2) {
			must(0, files.WriteHeader(&tar.Header{Name: pair[0], Size: int64(len(pair[1]))}))
			must(files.Write([]byte(pair[1])))
		}
		must(0, files.Close())
		must(0, zipped.Close())
		return file.Bytes()
	}
	for _, c := range []struct {
		backup []byte
		saying string
	}{
		{nil, "not one that"},
		{sound[:len(sound)/2], "damaged or cut short"},
		{sound[:len(sound)-1], "damaged or cut short"},
		{flipped(len(sound) - 6), "damaged or cut short"},
		{flipped(len(sound) / 2), "nothing was restored"},
		{archive("photo.jpg", "…"), "not one that"},
		{archive("arcade-backup.json", `{"format":2}`), "install a newer release"},
		{archive("arcade-backup.json", `{"format":1}`), "nothing was restored"},
		{archive("arcade-backup.json", `{"format":1}`, "../outside", "…"), "no file of a home"},
	} {
		home := t.TempDir()
		_, err := node.Home(home).Restore(t.Context(), bytes.NewReader(c.backup), node.RestoreOptions{Validator: true})
		testkit.WantError(t, err, c.saying)
		if left := must(os.ReadDir(home)); len(left) > 0 {
			t.Fatalf("after %q, the home holds %v", err, left)
		}
	}
}

// FuzzBackup edits the archive inside the compression, whose checksum would stop any edit.
func FuzzBackup(f *testing.F) {
	source, file := node.Home(f.TempDir()), filepath.Join(f.TempDir(), "backup")
	must(0, source.Prepare(node.DefaultConfig()))
	genesis := machine.NewGenesis(oldGames)
	must(0, source.AddValidator(&genesis))
	must(0, source.SetGenesis(must(node.GenesisFile("chain", genesis))))
	must(source.Backup(f.Context(), file))
	f.Add(must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(must(os.ReadFile(file))))))))
	f.Fuzz(func(t *testing.T, archive []byte) {
		var backup bytes.Buffer
		zipped := gzip.NewWriter(&backup)
		must(zipped.Write(archive))
		must(0, zipped.Close())
		parent := t.TempDir()
		home := node.Home(filepath.Join(parent, "home"))
		_, err := home.Restore(t.Context(), &backup, node.RestoreOptions{Validator: true})
		if beside := must(os.ReadDir(parent)); len(beside) > 1 {
			t.Fatalf("it wrote outside the home: %v", beside)
		}
		if left, _ := os.ReadDir(string(home)); err != nil && len(left) > 0 || err == nil && !home.HasChain() {
			t.Fatalf("after the error %v, the home holds %v", err, left)
		}
	})
}
