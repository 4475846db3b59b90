// Package ondisk is what the state machine and the node's store agree on beyond package
// state, so that some indexes can stay on disk. Another store need not know of it.
package ondisk

// History starts the keys of the index entries whose rows never change or go. They are
// state.Derived, and sort after all other keys. Each is set once, and deleted only by the block
// that set it, so a store may keep them on disk. The machine never counts them, and never
// scans them through a Writer.
const History = "~~"

// Fault is what Scan panics with if it cannot read its range. The machine recovers it.
type Fault struct{ Err error }
