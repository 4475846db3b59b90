package simulator

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"time"

	abci "github.com/cometbft/cometbft/abci/types"

	"github.com/arcade/arcade/app/internal/application"
	"github.com/arcade/arcade/app/internal/frozen"
	"github.com/arcade/arcade/app/internal/store"
)

// habit is what keeps happening to a replica.
type habit string

const (
	steady   habit = "steady"
	reopened habit = "reopened"
	crashing habit = "crashing"
	restored habit = "restored"
)

// replica is one node's application. It has its own chance, so that replicas can
// run side by side and a seed still means one thing.
type replica struct {
	habit  habit
	world  *world
	chance *rand.Rand
	dir    string
	app    *application.App
}

func (r *replica) open() error {
	opened, err := application.Open(r.dir, r.world.games, application.Options{
		Now: func() time.Time { return time.UnixMicro(r.world.clock.Load()) },
		// Waiting for the disk is most of the time, and one replica does.
		Scratch: r.habit != crashing,
	})
	if err == nil {
		r.app = opened
	}
	return err
}

func (r *replica) reopen() error {
	if err := r.app.Close(); err != nil {
		return err
	}
	return r.open()
}

func (r *replica) store() *store.Store { return r.app.Store() }

func (r *replica) keys() (keys []string) {
	r.store().Latest().Scan("", "\xff", false, func(key string) bool {
		keys = append(keys, key)
		return true
	})
	return keys
}

func (r *replica) begin() (*abci.ResponseInitChain, error) {
	request := &abci.RequestInitChain{ChainId: r.world.history.ChainID, AppStateBytes: r.world.history.AppState}
	if r.habit == crashing {
		r.store().Interrupt(1+r.chance.IntN(6), 2)
	}
	response, err := r.app.InitChain(r.world.Context(), request)
	if r.habit == steady || err != nil && !errors.Is(err, store.ErrInterrupted) {
		return response, err
	}
	if err := r.reopen(); err != nil {
		return nil, err
	}
	return r.app.InitChain(r.world.Context(), request)
}

// execute commits a block, and after a crash goes on as CometBFT would: it asks
// for the height, and replays the block if that was lost.
func (r *replica) execute(request *abci.RequestFinalizeBlock) (*abci.ResponseFinalizeBlock, error) {
	ctx := r.world.Context()
	before := r.store().Latest().Hash()
	var first *abci.ResponseFinalizeBlock
	for crashes := r.crashes(); ; crashes-- {
		response, err := r.app.FinalizeBlock(ctx, request)
		if err != nil {
			return nil, err
		}
		if first == nil {
			first = response
		}
		if !sameResponse(first, response) {
			return nil, errors.New("the block gave something else after a crash")
		}
		committed, err := r.commit(crashes > 0, len(request.Txs))
		if err == nil && (crashes > 0 || r.habit == reopened) {
			err = r.reopen()
		}
		if err != nil {
			return nil, err
		}
		info, err := r.app.Info(ctx, &abci.RequestInfo{})
		switch {
		case err != nil:
			return nil, err
		case info.LastBlockHeight == request.Height && bytes.Equal(info.LastBlockAppHash, response.AppHash):
			return response, nil
		case committed || info.LastBlockHeight != request.Height-1 || !bytes.Equal(r.store().Latest().Hash(), before):
			return nil, fmt.Errorf("it came back at height %d with the hash %X", info.LastBlockHeight, info.LastBlockAppHash)
		}
	}
}

func (r *replica) crashes() int {
	if r.habit != crashing || r.chance.IntN(4) != 0 {
		return 0
	}
	return 1 + r.chance.IntN(2)
}

// commit may crash before the first write, between any two, or after the last.
func (r *replica) commit(crash bool, txs int) (committed bool, err error) {
	if crash {
		if r.chance.IntN(6) == 0 {
			return false, nil
		}
		r.store().Interrupt(r.chance.IntN(7), 1+txs/2)
	}
	_, err = r.app.Commit(r.world.Context(), &abci.RequestCommit{})
	if crash && errors.Is(err, store.ErrInterrupted) {
		return false, nil
	}
	return err == nil, err
}

// restoreFrom throws the replica's disk away, and fills it as state sync would from
// another's latest snapshot. It must then catch up to the same hash.
func (r *replica) restoreFrom(source *replica) error {
	ctx, history := r.world.Context(), r.world.history.Blocks
	offered := must(source.app.ListSnapshots(ctx, &abci.RequestListSnapshots{})).Snapshots
	if len(offered) == 0 {
		return errors.New("no snapshot is on offer")
	}
	if err := errors.Join(r.app.Close(), os.RemoveAll(r.dir), r.open()); err != nil {
		return err
	}
	snapshot := offered[len(offered)-1]
	answer, err := r.app.OfferSnapshot(ctx, &abci.RequestOfferSnapshot{Snapshot: snapshot, AppHash: history[snapshot.Height-1].AppHash})
	if err != nil || answer.Result != abci.ResponseOfferSnapshot_ACCEPT {
		return errors.Join(fmt.Errorf("the offer of a snapshot gave %v", answer), err)
	}
	for i := range snapshot.Chunks {
		chunk := must(source.app.LoadSnapshotChunk(ctx, &abci.RequestLoadSnapshotChunk{Height: snapshot.Height, Format: snapshot.Format, Chunk: i}))
		answer, err := r.app.ApplySnapshotChunk(ctx, &abci.RequestApplySnapshotChunk{Index: i, Chunk: chunk.Chunk})
		if err != nil || answer.Result != abci.ResponseApplySnapshotChunk_ACCEPT {
			return errors.Join(fmt.Errorf("chunk %d gave %v", i, answer), err)
		}
	}
	return r.replay(history[snapshot.Height:])
}

func (r *replica) replay(blocks []frozen.Block) error {
	for _, block := range blocks {
		request := &abci.RequestFinalizeBlock{Height: block.Height, Time: time.UnixMicro(block.Time), Hash: block.Hash}
		request.DecidedLastCommit.Round = block.LostRounds
		for _, tx := range block.Txs {
			request.Txs = append(request.Txs, tx.Bytes)
		}
		response, err := r.execute(request)
		if err == nil {
			err = block.Differs(record(request, response))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
