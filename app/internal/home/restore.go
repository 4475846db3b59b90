package home

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/arcade/arcade/app/internal/comet"
)

const (
	maxManifestBytes = 4 << 10
	maxBackupFiles   = 1 << 20
)

// RestoreOptions say who a restored node is. Any backup but a dev chain's needs one of
// Validator and Follower, since two nodes with one key sign conflicting blocks.
type RestoreOptions struct {
	// Validator keeps the keys, in place of a node that will never run again.
	Validator bool
	// SignAbove, if set, keeps it from signing anything up to that height.
	SignAbove int64
	// Follower gives the node new keys, so that it can run beside the old one.
	Follower bool
}

// Restore makes the home from a backup, whole or not at all. The home must not exist,
// or be empty.
func (h Home) Restore(ctx context.Context, from io.Reader, options RestoreOptions) (Backup, error) {
	if err := h.checkVacant(); err != nil {
		return Backup{}, err
	}
	zipped, err := gzip.NewReader(interruptible{ctx, from})
	if err != nil {
		return Backup{}, cmp.Or(ctx.Err(), errNoBackup)
	}
	archive := tar.NewReader(zipped)
	backup, err := readManifest(archive)
	if err != nil {
		return backup, err
	}
	// The backup of a follower needs the choice too, since it may have become a validator.
	if backup.Kind != Dev && !options.Validator && !options.Follower {
		return backup, errors.New("the backup holds a node's key, which must never sign on two nodes: " +
			"add --validator if the old node will never run again, or --follower for a copy with new keys")
	}
	// The files are unpacked inside the home, which may be on the only disk with room.
	if err := os.MkdirAll(string(h), 0o700); err != nil {
		return backup, err
	}
	scratch, err := os.MkdirTemp(string(h), "restoring-")
	if err != nil {
		return backup, err
	}
	defer os.RemoveAll(scratch)
	if err := Home(scratch).unpack(archive, zipped); err != nil {
		return backup, cmp.Or(ctx.Err(), fmt.Errorf("nothing was restored: %w", err))
	}
	if err := Home(scratch).becomeNode(options); err != nil {
		return backup, fmt.Errorf("nothing was restored: %w", err)
	}
	return backup, Home(scratch).moveInto(h)
}

var errNoBackup = errors.New(`the file is not one that "arcade backup" made, or its start is damaged`)

func (h Home) checkVacant() error {
	entries, err := os.ReadDir(string(h))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		if entry.Name() != lostAndFound {
			return fmt.Errorf("%s is not empty, and a restore overwrites nothing: choose another home, or move that one away", h)
		}
	}
	return nil
}

func readManifest(archive *tar.Reader) (backup Backup, err error) {
	header, err := archive.Next()
	if err != nil || header.Name != backupManifest {
		return backup, errNoBackup
	}
	err = json.NewDecoder(io.LimitReader(archive, maxManifestBytes)).Decode(&backup)
	if backup.Format > backupFormat {
		return backup, fmt.Errorf("the backup has format %d, and this program reads up to %d: install a newer release", backup.Format, backupFormat)
	}
	if err != nil || backup.Format != backupFormat {
		return backup, errNoBackup
	}
	return backup, nil
}

func (h Home) unpack(archive *tar.Reader, zipped io.Reader) error {
	for range maxBackupFiles {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			// gzip checks its checksum only once the stream has been read to its end.
			_, err = io.Copy(io.Discard, zipped)
			return damagedBackup(err)
		}
		if err != nil {
			return damagedBackup(err)
		}
		if header.Typeflag != tar.TypeReg || !filepath.IsLocal(filepath.FromSlash(header.Name)) {
			return fmt.Errorf("the backup holds %.100q, which is no file of a home", header.Name)
		}
		if free, err := FreeBytes(string(h)); err == nil && uint64(header.Size) > free {
			return fmt.Errorf("the disk has no room for %.100q, of %d bytes", header.Name, header.Size)
		}
		if err := h.create(header.Name, archive); err != nil {
			return err
		}
	}
	return fmt.Errorf("the backup holds more than %d files", maxBackupFiles)
}

// damagedBackup blames the backup for any error but one of this machine's files.
func damagedBackup(err error) error {
	if _, local := errors.AsType[*fs.PathError](err); err == nil || local {
		return err
	}
	return fmt.Errorf("the backup is damaged or cut short (%w)", err)
}

func (h Home) create(file string, content io.Reader) error {
	if err := os.MkdirAll(filepath.Dir(h.path(file)), 0o700); err != nil {
		return err
	}
	out, err := os.OpenFile(h.path(file), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, content)
	return cmp.Or(damagedBackup(err), out.Sync(), out.Close())
}

func (h Home) becomeNode(options RestoreOptions) error {
	described, err := h.describe()
	if err != nil {
		return err
	}
	if options.Follower {
		if err := cmp.Or(os.Remove(h.path(validatorKeyFile)), os.Remove(h.path(nodeKeyFile))); err != nil {
			return err
		}
		return h.makeKeys()
	}
	if options.SignAbove > 0 && options.SignAbove >= described.SignedTo {
		return h.writeJSON(validatorStateFile, comet.SignedUpTo(options.SignAbove))
	}
	return nil
}

// moveInto moves the config last, so that no node starts on a part of a home.
func (h Home) moveInto(target Home) error {
	entries, err := os.ReadDir(string(h))
	if err != nil {
		return err
	}
	config := filepath.Dir(configFile)
	for _, entry := range entries {
		if name := entry.Name(); name != config {
			if err := os.Rename(h.path(name), target.path(name)); err != nil {
				return err
			}
		}
	}
	return os.Rename(h.path(config), target.path(config))
}
