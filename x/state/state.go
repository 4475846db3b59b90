// Package state is the contract between the state machine, which knows what rows
// mean, and the store, which keeps and hashes them.
//
// A state is entries in the order of their keys. The machine asks through a [Reader],
// changes one block's worth through a [Writer], and tells the store with each entry
// what [Kind] it is. At a start the store hands every row to a [Loader], which makes
// the indexes again. Only a program that gives package machine a store of its own
// needs this package: a game never sees it.
package state

// Kind says how an entry is kept. It never affects what a read returns.
type Kind uint8

// The kinds of entry.
const (
	// Live is a row that play depends on. It is hashed, written to disk and held
	// in memory.
	Live Kind = iota
	// Archived is a row that is seldom read again. It is hashed and written to
	// disk, and only its key stays in memory.
	Archived
	// Derived is an index entry. It is not hashed, and a store can make it again
	// from the rows.
	Derived
)

// Reader is one version of the state: entries in the byte order of their keys.
// Values are never empty, and nobody changes one that was stored or returned.
// A range includes from and excludes to.
type Reader interface {
	// Get returns nil if there is no such entry. An error is a fault of the disk.
	Get(key string) ([]byte, error)
	// Scan visits the keys of a range until visit returns false. The state must
	// not be changed meanwhile.
	Scan(from, to string, reverse bool, visit func(key string) bool)
	// Count returns the size of a range without walking it.
	Count(from, to string) int
	// Nth returns the key that has n keys between from and itself, without walking them.
	Nth(from string, n int) (key string, ok bool)
}

// Writer is the state that a block is changing. Reads see earlier writes.
type Writer interface {
	Reader
	// Set stores an entry, or deletes it if value is nil. A key is Derived always
	// or never.
	Set(key string, value []byte, kind Kind)
	// Prefetch says that some keys will soon be read. It may do nothing.
	Prefetch(keys []string)
}

// Loader is given each stored row at start-up or on a restore, and calls set for
// that row, with its kind, and for the index entries that derive from it. It is
// safe for concurrent use.
type Loader func(key string, value []byte, set func(key string, value []byte, kind Kind)) error
