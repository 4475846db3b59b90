// Package evidence holds what a node gives to those who check it: proved rows, signed
// blocks and certificates. Package trust does the checking. These shapes are internal,
// so that no other Go program comes to depend on them.
package evidence

import "github.com/arcade/arcade/app/row"

// Evidence is rows of one state, with all that it takes to check them. Each header
// is an encoded tendermint.types.LightBlock.
type Evidence struct {
	Rows []row.Proof `json:"rows"`
	// Header signs the root that the rows are proved under.
	Header []byte `json:"header"`
	// Handovers are the last headers of the earlier sets of validators, oldest first.
	Handovers [][]byte `json:"handovers"`
}

// History is consecutive blocks, as they were signed.
type History struct {
	// Oldest is the first block that the node still holds.
	Oldest int64         `json:"oldest"`
	Blocks []SignedBlock `json:"blocks"`
}

// SignedBlock is a block with the validators' signatures.
type SignedBlock struct {
	// Block is an encoded tendermint.types.Block.
	Block []byte `json:"block"`
	// Commit is an encoded tendermint.types.Commit.
	Commit []byte `json:"commit"`
}

// Header is one signed header.
type Header struct {
	// Header is an encoded tendermint.types.LightBlock, which includes the validators.
	Header []byte `json:"header"`
}
