package node

import (
	"sync"

	"github.com/arcade/arcade/app/internal/home"
)

var fullDisks sync.Map

func init() {
	freeBytes = func(dir string) (uint64, error) {
		if full, _ := fullDisks.Load(dir); full == true {
			return 1 << 20, nil
		}
		return home.FreeBytes(dir)
	}
}

// FillDisk makes a home's disk seem to have one megabyte free, or ends that.
func FillDisk(folder Home, full bool) { fullDisks.Store(home.DataDir(folder), full) }
