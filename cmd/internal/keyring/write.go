package keyring

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

// writeNew makes a private file, whole and durable, or returns fs.ErrExist.
func writeNew(path string, data []byte) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		// Flattened, because MkdirAll can report fs.ErrExist of something that is no folder.
		return errors.New(err.Error())
	}
	// A file system without modes refuses this, and is no worse for it.
	_ = os.Chmod(dir, 0o700)
	draft, err := os.CreateTemp(dir, ".draft-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if err := fill(draft, data); err != nil {
		return err
	}
	// Unlike a rename, a link never replaces a file.
	if err = os.Link(draft.Name(), path); err != nil && !errors.Is(err, fs.ErrExist) {
		err = claimAndRename(draft.Name(), path)
	}
	if err != nil {
		return err
	}
	// The folder may be new. Its parent need not be readable.
	_ = syncDir(filepath.Dir(dir))
	return syncDir(dir)
}

// claimAndRename serves file systems without links, such as FAT on a USB stick.
func claimAndRename(draft, path string) error {
	claim, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(claim.Close(), os.Rename(draft, path))
}

func fill(file *os.File, data []byte) error {
	_, err := file.Write(data)
	return errors.Join(err, file.Sync(), file.Close())
}

func syncDir(dir string) error {
	if runtime.GOOS == "windows" {
		return nil // it cannot sync a folder
	}
	file, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
