package application

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"sync"

	abci "github.com/cometbft/cometbft/abci/types"

	"github.com/arcade/arcade/app/internal/snapshot"
	"github.com/arcade/arcade/app/internal/store"
	"github.com/arcade/arcade/x/machine"
)

// maxChunks leaves room for the lengths that an export puts between its rows.
const maxChunks = store.MaxSnapshotSize / snapshot.ChunkSize * 5 / 4

// download is a snapshot on its way in. Only its app hash is trusted: the hashes of
// its chunks came from a peer, and serve to find who sent a bad one.
type download struct {
	mutex   sync.Mutex
	of      snapshot.Snapshot
	appHash []byte
	file    *os.File
	chunks  int
}

func (d *download) drop() {
	if d.file != nil {
		_ = d.file.Close()
		_ = os.Remove(d.file.Name()) // Or else the next start does.
		d.file = nil
	}
}

func (d *download) close() {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.drop()
}

// OfferSnapshot begins to fill an empty application, in place of any earlier attempt.
func (a *App) OfferSnapshot(_ context.Context, request *abci.RequestOfferSnapshot) (*abci.ResponseOfferSnapshot, error) {
	d, offered := &a.download, request.Snapshot
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.drop()
	hash := sha256.Sum256(offered.GetMetadata())
	switch {
	case a.store.Latest() != nil:
		return &abci.ResponseOfferSnapshot{Result: abci.ResponseOfferSnapshot_ABORT}, nil
	case offered.GetFormat() != store.SnapshotFormat:
		return &abci.ResponseOfferSnapshot{Result: abci.ResponseOfferSnapshot_REJECT_FORMAT}, nil
	case offered.Height == 0 || offered.Height > math.MaxInt64 || offered.Chunks == 0 || offered.Chunks > maxChunks,
		len(offered.Metadata) != int(offered.Chunks)*sha256.Size || !bytes.Equal(hash[:], offered.Hash):
		return &abci.ResponseOfferSnapshot{Result: abci.ResponseOfferSnapshot_REJECT}, nil
	}
	file, err := a.snapshots.Scratch()
	if err != nil {
		return nil, a.fault(err)
	}
	d.of, d.appHash, d.file, d.chunks = snapshot.Snapshot{Height: int64(offered.Height), Hashes: offered.Metadata}, request.AppHash, file, 0
	return &abci.ResponseOfferSnapshot{Result: abci.ResponseOfferSnapshot_ACCEPT}, nil
}

// ApplySnapshotChunk takes the chunks in order. With the last it restores the state,
// if its rows have the app hash that was offered.
func (a *App) ApplySnapshotChunk(_ context.Context, request *abci.RequestApplySnapshotChunk) (*abci.ResponseApplySnapshotChunk, error) {
	d := &a.download
	d.mutex.Lock()
	defer d.mutex.Unlock()
	switch {
	case d.file == nil:
		return &abci.ResponseApplySnapshotChunk{Result: abci.ResponseApplySnapshotChunk_ABORT}, nil
	case int64(request.Index) != int64(d.chunks):
		return &abci.ResponseApplySnapshotChunk{Result: abci.ResponseApplySnapshotChunk_RETRY_SNAPSHOT}, nil
	case !d.of.Holds(d.chunks, request.Chunk):
		a.options.Logger.Warn("a peer sent a bad chunk, so another is asked", "peer", request.Sender, "height", d.of.Height, "chunk", request.Index)
		return &abci.ResponseApplySnapshotChunk{
			Result: abci.ResponseApplySnapshotChunk_RETRY, RefetchChunks: []uint32{request.Index}, RejectSenders: []string{request.Sender},
		}, nil
	}
	_, err := d.file.Write(request.Chunk)
	if d.chunks++; err == nil && d.chunks == d.of.Chunks() {
		err = a.store.Restore(d.of.Height, d.appHash, io.NewSectionReader(d.file, 0, math.MaxInt64))
		if d.drop(); err == nil {
			err = a.Read(func(v machine.View, _ int64) error { return a.machine.Supports(v.Params) })
		}
	}
	if errors.Is(err, store.ErrBadSnapshot) {
		a.options.Logger.Warn("a snapshot is false, so another is tried", "error", err)
		return &abci.ResponseApplySnapshotChunk{Result: abci.ResponseApplySnapshotChunk_REJECT_SNAPSHOT}, nil
	}
	if err != nil {
		return nil, a.fault(fmt.Errorf("the snapshot of block %d: %w", d.of.Height, err))
	}
	return &abci.ResponseApplySnapshotChunk{Result: abci.ResponseApplySnapshotChunk_ACCEPT}, nil
}
