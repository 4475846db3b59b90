// Package store keeps the chain's state: durable, hashed, and readable at its last
// few heights.
//
// Badger holds the rows, and the index entries under ondisk.History. Each [Version]
// holds two immutable trees in memory, which share most of their nodes with the
// version before: an ordered tree of all other entries, without the Archived
// values, and a Merkle tree of the rows. [Open] rebuilds both and checks
// the root. A [Block] gathers writes and turns one version into the next.
//
// # On disk
//
// The file FORMAT names the layout. Badger's keys are
//
//	h              the head: height (8 bytes), root (32) and the tally of all history (16)
//	r key          a row, marked if a start need not decode it
//	s key          the tally of the history from this key to the next: count (8) and sum (8)
//	t hash[:20]    where a transaction is: height (8) and index (4)
//	x key          an index entry under ondisk.History
//
// Format 1 had no marks, no tallies and no history, and Open adds them. They follow from
// the loader, so a change to what it says of an Archived row needs a new format too.
//
// A commit writes all its keys under one Badger timestamp, the head last, and reads
// use the timestamp of a head. What a crash leaves above the head is thus unseen, and
// Open writes the old values over it before a later head could uncover it. Commits
// take even timestamps. The odd one above a transaction's entry is for pruning it,
// which therefore needs no agreement with the commits that run meanwhile.
package store
