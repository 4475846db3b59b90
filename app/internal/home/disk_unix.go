//go:build !windows

package home

import "golang.org/x/sys/unix"

// FreeBytes returns the room that this user has on the disk of a folder.
func FreeBytes(dir string) (uint64, error) {
	var disk unix.Statfs_t
	err := unix.Statfs(dir, &disk)
	return uint64(disk.Bavail) * uint64(disk.Bsize), err //nolint:unconvert // The types differ by system.
}
