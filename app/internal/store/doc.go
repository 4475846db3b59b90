// Package store keeps the chain's state: durable, hashed, and readable at its last
// few heights.
//
// Badger holds the rows and nothing that can be computed from them. Each [Version]
// holds two immutable trees in memory, which share most of their nodes with the
// version before: an ordered tree of all entries, which answers every read but that
// of an Archived value, and a Merkle tree of the rows. [Open] rebuilds both and checks
// the root. A [Block] gathers writes and turns one version into the next.
//
// # On disk
//
// The file FORMAT names the layout. Badger's keys are
//
//	h              the head: height (8 bytes) and root (32)
//	r key          a row
//	t hash[:20]    where a transaction is: height (8) and index (4)
//
// A commit writes all its keys under one Badger timestamp, the head last, and reads
// use the timestamp of a head. What a crash leaves above the head is thus unseen, and
// Open writes the old values over it before a later head could uncover it. Commits
// take even timestamps. The odd one above a transaction's entry is for pruning it,
// which therefore needs no agreement with the commits that run meanwhile.
package store
