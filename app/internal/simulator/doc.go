// Package simulator holds tests that run the application as a database is tested.
//
// From one seed it invents a chain: players who send valid and invalid transactions
// of every action, proposers who are not always honest, and a clock that jumps.
// Several replicas on real Badger execute it while they are reopened, crashed and
// restored from snapshots. After every block they must agree, and the state must
// pass an audit that recomputes what it can from the rows.
//
// Of three seeds in a row, one stays at protocol 1, one votes for each later protocol
// on its way, and one begins at the newest. An even seed begins with a flood.
//
//	go test ./app/internal/simulator                         # the fixed seeds
//	go test ./app/internal/simulator -run Seeds -for 10m     # new seeds; mind -timeout
//	go test ./app/internal/simulator -run Seeds -seed 123    # one seed again
//	go test ./app/internal/simulator -run '^$' -bench Worst  # the costliest blocks
package simulator
