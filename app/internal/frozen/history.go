// Package frozen holds a chain history that every release must replay to the same
// hashes, and what the tests need to read it. It does not import CometBFT, so
// that it builds quickly for another architecture:
//
//	GOARCH=386 go test ./app/internal/frozen
//
// A history that has been released is never made again. If its test fails, the
// program has changed the rules of chains that exist: mend the program. A new
// protocol version gets a new file beside the old ones.
//
// protocol-1 is a simulated chain on which everything happens. protocol-1-unknown-fields
// holds the first release's answers to fields that it lacked, inside every message.
// protocol-2 crosses the vote, goes through all that version 2 adds, and ends in random traffic.
package frozen

import (
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	pb "github.com/arcade/arcade/proto/arcade/v1"
)

const format = 1

// History is a chain from its genesis, with what each block gave.
type History struct {
	Format      int             `json:"format"`
	ChainID     string          `json:"chain_id"`
	AppState    json.RawMessage `json:"app_state"`
	GenesisHash []byte          `json:"genesis_hash"`
	Blocks      []Block         `json:"blocks"`
}

// Block is one block, and all of its outcome that consensus depends on.
type Block struct {
	Height int64 `json:"height"`
	// Time is in microseconds since 1970.
	Time int64  `json:"time"`
	Hash []byte `json:"hash"`
	// LostRounds is the round in which the block before was committed.
	LostRounds int32 `json:"lost_rounds,omitempty"`
	Txs        []Tx  `json:"txs,omitempty"`

	AppHash    []byte   `json:"app_hash"`
	Validators []Update `json:"validators,omitempty"`
}

// Tx is a transaction and its result.
type Tx struct {
	Bytes []byte  `json:"bytes"`
	Code  pb.Code `json:"code,omitempty"`
	Data  []byte  `json:"data,omitempty"`
}

// Update is a change of the validators.
type Update struct {
	Key   []byte `json:"key"`
	Power int64  `json:"power"`
}

// Read reads a history, which is gzipped JSON.
func Read(path string) (*History, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	history := new(History)
	if err := json.NewDecoder(text).Decode(history); err != nil {
		return nil, err
	}
	if history.Format != format {
		return nil, fmt.Errorf("%s has format %d, not %d", path, history.Format, format)
	}
	return history, nil
}

// Write writes a history, and refuses to replace one.
func (h History) Write(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	h.Format = format
	text := gzip.NewWriter(file)
	return errors.Join(json.NewEncoder(text).Encode(h), text.Close(), file.Close())
}

// Differs says how the outcome of a replayed block is not this one's, if it is not.
func (b Block) Differs(replayed Block) error {
	for i, tx := range b.Txs {
		if got := replayed.Txs[i]; got.Code != tx.Code || string(got.Data) != string(tx.Data) {
			return fmt.Errorf("block %d, transaction %d: the result is %s %x, and was %s %x", b.Height, i, got.Code, got.Data, tx.Code, tx.Data)
		}
	}
	if got, want := fmt.Sprintf("%x", replayed.Validators), fmt.Sprintf("%x", b.Validators); got != want {
		return fmt.Errorf("block %d: the validators' changes are %s, and were %s", b.Height, got, want)
	}
	if string(replayed.AppHash) != string(b.AppHash) {
		return fmt.Errorf("block %d: the app hash is %X, and was %X", b.Height, replayed.AppHash, b.AppHash)
	}
	return nil
}
