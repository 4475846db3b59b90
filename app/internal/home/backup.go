package home

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path"
	"strings"
	"time"

	"github.com/cometbft/cometbft/privval"

	"github.com/arcade/arcade/app/internal/store"
)

// A backup is a gzipped tar file: backupManifest, and then the files of the home.
// The checksum of gzip covers them all.
const (
	backupFormat   = 1
	backupManifest = "arcade-backup.json"
	// lostAndFound is at the root of a disk, and belongs to the system.
	lostAndFound = "lost+found"
	// maxBackupDepth keeps symbolic links that form a loop from being followed for ever.
	maxBackupDepth = 16
)

// Backup describes a copy of a home.
type Backup struct {
	Format  int       `json:"format"`
	ChainID string    `json:"chain_id"`
	Kind    Kind      `json:"kind"`
	Made    time.Time `json:"made"`
	// SignedTo is the last height that the node had signed, and zero if it never has.
	SignedTo int64 `json:"signed_to"`
}

// Backup copies the whole home, private keys included, to a new file. The node must
// not be running, and cannot start meanwhile.
func (h Home) Backup(ctx context.Context, file string) (backup Backup, err error) {
	if backup, err = h.describe(); err != nil {
		return backup, err
	}
	// Taking the lock would create the folder, and the home would then seem to have data.
	if h.has(stateDir) {
		release, err := store.Lock(h.path(stateDir))
		if err != nil {
			return backup, fmt.Errorf("cannot back up %s, because %w: stop its node first", h, err)
		}
		defer release()
	}
	out, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if os.IsExist(err) {
		return backup, fmt.Errorf("%s exists already, and is never overwritten: choose another name", file)
	} else if err != nil {
		return backup, err
	}
	defer func() {
		if closeErr := out.Close(); err != nil || closeErr != nil {
			_ = os.Remove(file)
			err = fmt.Errorf("no backup was made: %w", cmp.Or(err, closeErr))
		}
	}()
	return backup, h.pack(ctx, out, backup)
}

func (h Home) describe() (Backup, error) {
	if !h.HasChain() {
		return Backup{}, fmt.Errorf(`%s has no chain to back up: for a player's keys alone, see "arcade key export"`, h)
	}
	genesis, err := h.Genesis()
	if err != nil {
		return Backup{}, err
	}
	config, err := h.Config()
	if err != nil {
		return Backup{}, err
	}
	var signed privval.FilePVLastSignState
	if h.has(validatorStateFile) {
		err = h.readJSON(validatorStateFile, &signed)
	}
	return Backup{backupFormat, genesis.ChainID, config.Kind, time.Now().UTC().Truncate(time.Second), signed.Height}, err
}

type packer struct {
	ctx     context.Context
	home    Home
	archive *tar.Writer
	// itself is the file being written. It may lie in the home, and must not be copied into itself.
	itself os.FileInfo
}

func (h Home) pack(ctx context.Context, out *os.File, backup Backup) error {
	itself, err := out.Stat()
	if err != nil {
		return err
	}
	manifest, err := json.Marshal(backup)
	if err != nil {
		return err
	}
	zipped, _ := gzip.NewWriterLevel(out, gzip.BestSpeed) // The level is valid.
	p := packer{ctx, h, tar.NewWriter(zipped), itself}
	if err := p.add(backupManifest, int64(len(manifest)), backup.Made, strings.NewReader(string(manifest))); err != nil {
		return err
	}
	return cmp.Or(p.addFolder("."), p.archive.Close(), zipped.Close(), out.Sync())
}

// addFolder follows links, since data often lies on another disk.
func (p packer) addFolder(folder string) error {
	if strings.Count(folder, "/") > maxBackupDepth {
		return fmt.Errorf("%s is more than %d folders deep", p.home.path(folder), maxBackupDepth)
	}
	entries, err := os.ReadDir(p.home.path(folder))
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		info, err := os.Stat(p.home.path(name))
		switch {
		case name == lostAndFound:
			continue
		case err != nil:
		case info.IsDir():
			err = p.addFolder(name)
		case name == addressFile || folder == stateDir && store.IsLockFile(entry.Name()) || os.SameFile(info, p.itself):
		case info.Mode().IsRegular():
			err = p.addFile(name, info)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p packer) addFile(name string, info os.FileInfo) error {
	file, err := os.Open(p.home.path(name))
	if err != nil {
		return err
	}
	defer file.Close()
	return p.add(name, info.Size(), info.ModTime(), file)
}

func (p packer) add(name string, size int64, changed time.Time, content io.Reader) error {
	if err := p.archive.WriteHeader(&tar.Header{Name: name, Size: size, Mode: 0o600, ModTime: changed}); err != nil {
		return err
	}
	_, err := io.CopyN(p.archive, interruptible{p.ctx, content}, size)
	return err
}

// interruptible ends a long copy on Ctrl-C.
type interruptible struct {
	ctx context.Context
	io.Reader
}

func (r interruptible) Read(data []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.Reader.Read(data)
}
