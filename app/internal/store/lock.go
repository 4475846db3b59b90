package store

import (
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// Lock keeps others out of the database in dir without opening it, so that its files
// can be copied or removed. It fails with ErrLocked if the database is open.
func Lock(dir string) (release func(), err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, lockFile))
	switch locked, err := lock.TryLock(); {
	case err != nil:
		return nil, err
	case !locked:
		return nil, ErrLocked
	}
	return func() { _ = lock.Unlock() }, nil
}

// IsLockFile reports whether a file of the database holds nothing but its lock.
func IsLockFile(name string) bool { return name == lockFile }
