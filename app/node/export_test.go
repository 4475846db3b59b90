package node

import "sync"

var fullDisks sync.Map

func init() {
	freeBytes = func(dir string) (uint64, error) {
		if full, _ := fullDisks.Load(dir); full == true {
			return 1 << 20, nil
		}
		return systemFreeBytes(dir)
	}
}

// FillDisk makes a home's disk seem to have one megabyte free, or ends that.
func FillDisk(home Home, full bool) { fullDisks.Store(home.path(dataDir), full) }

// PeerOf is peerOf.
var PeerOf = peerOf
