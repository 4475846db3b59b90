package home

import "golang.org/x/sys/windows"

// FreeBytes returns the room that this user has on the disk of a folder.
func FreeBytes(dir string) (free uint64, err error) {
	path, err := windows.UTF16PtrFromString(dir)
	if err == nil {
		err = windows.GetDiskFreeSpaceEx(path, &free, nil, nil)
	}
	return free, err
}
