package node

import (
	"sync"
	"time"

	"github.com/arcade/arcade/app/internal/home"
)

var fullDisks, clockErrors sync.Map

func init() {
	systemClock = func(folder Home) func() time.Time {
		return func() time.Time {
			stored, _ := clockErrors.Load(folder)
			ahead, _ := stored.(time.Duration)
			return time.Now().Add(ahead)
		}
	}
	freeBytes = func(dir string) (uint64, error) {
		if full, _ := fullDisks.Load(dir); full == true {
			return 1 << 20, nil
		}
		return home.FreeBytes(dir)
	}
}

// FillDisk makes a home's disk seem to have one megabyte free, or ends that.
func FillDisk(folder Home, full bool) { fullDisks.Store(home.DataDir(folder), full) }

// SetClock makes the machine's clock seem to be ahead for a home's node, whether it runs or not.
func SetClock(folder Home, ahead time.Duration) { clockErrors.Store(folder, ahead) }
