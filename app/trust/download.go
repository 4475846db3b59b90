package trust

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"time"

	cmtproto "github.com/cometbft/cometbft/proto/tendermint/types"
	cmttypes "github.com/cometbft/cometbft/types"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/internal/evidence"
	"github.com/arcade/arcade/app/internal/remote"
	"github.com/arcade/arcade/app/internal/wait"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

const (
	// batchesAhead is how many answers wait, decoded, for the execution.
	batchesAhead = 2
	// A long audit outlasts a short outage: each batch is asked for this many times.
	downloadTries = 5
	downloadPause = time.Second
)

type signedBlock struct {
	block  *cmttypes.Block
	commit *cmttypes.Commit
}

// batch is the blocks that came before an error, if there was one.
type batch struct {
	blocks []signedBlock
	err    error
}

// download yields the blocks of a range in order, while it fetches the next.
func download(ctx context.Context, node *client.Client, from, to int64) iter.Seq2[signedBlock, error] {
	return func(yield func(signedBlock, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		batches := make(chan batch, batchesAhead)
		go func() {
			defer close(batches)
			for next := from; next <= to; {
				fetched := fetch(ctx, node, next, to)
				select {
				case batches <- fetched:
				case <-ctx.Done():
					return
				}
				if next += int64(len(fetched.blocks)); fetched.err != nil {
					return
				}
			}
		}()
		for fetched := range batches {
			for _, signed := range fetched.blocks {
				if err := ctx.Err(); !yield(signed, err) || err != nil {
					return
				}
			}
			if fetched.err != nil {
				yield(signedBlock{}, fetched.err)
				return
			}
		}
		if err := ctx.Err(); err != nil {
			yield(signedBlock{}, err)
		}
	}
}

func fetch(ctx context.Context, node *client.Client, from, to int64) (fetched batch) {
	history, err := remote.Blocks(ctx, node.URL(), from)
	for try := 1; try < downloadTries && (errors.Is(err, client.ErrUnreachable) || pb.CodeOf(err) == pb.Code_BUSY); try++ {
		if !wait.For(ctx, downloadPause) {
			return batch{err: ctx.Err()}
		}
		history, err = remote.Blocks(ctx, node.URL(), from)
	}
	switch {
	case err != nil:
		return batch{err: err}
	case len(history.Blocks) == 0 && (history.Oldest > from || history.Oldest == 0):
		return batch{err: fmt.Errorf("the node no longer holds block %d: it prunes old blocks or joined by state sync, and its oldest is %d. "+
			"An audit needs them all, so ask a node that keeps an archive", from, history.Oldest)}
	case len(history.Blocks) == 0:
		return batch{err: differs(from, "the node claims height %d, and does not give this block", to)}
	}
	for i, encoded := range history.Blocks[:min(int64(len(history.Blocks)), to-from+1)] {
		height := from + int64(i)
		signed, err := decodeBlock(encoded)
		if err == nil && signed.block.Height != height {
			err = fmt.Errorf("it has the height %d", signed.block.Height)
		}
		if err != nil {
			fetched.err = differs(height, "the block is damaged: %s", err)
			break
		}
		fetched.blocks = append(fetched.blocks, signed)
	}
	return fetched
}

// decodeBlock also checks that a block's transactions are those of its header.
func decodeBlock(encoded evidence.SignedBlock) (signed signedBlock, err error) {
	defer func() {
		// CometBFT's readers panic on some damaged evidence.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%.200v", cause)
		}
	}()
	var block cmtproto.Block
	var commit cmtproto.Commit
	if err := errors.Join(block.Unmarshal(encoded.Block), commit.Unmarshal(encoded.Commit)); err != nil {
		return signed, err
	}
	if signed.block, err = cmttypes.BlockFromProto(&block); err != nil {
		return signed, err
	}
	signed.commit, err = cmttypes.CommitFromProto(&commit)
	return signed, err
}
