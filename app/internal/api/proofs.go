package api

import (
	"bytes"
	"context"
	"math"
	"strings"
	"time"

	cmttypes "github.com/cometbft/cometbft/types"

	"github.com/arcade/arcade/app/internal/budget"
	"github.com/arcade/arcade/app/internal/evidence"
	"github.com/arcade/arcade/app/internal/handover"
	"github.com/arcade/arcade/app/internal/query"
	"github.com/arcade/arcade/app/internal/route"
	"github.com/arcade/arcade/app/internal/store"
	"github.com/arcade/arcade/app/row"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

const (
	// maxProvedRows is more than an account with all its keys.
	maxProvedRows = 64
	// lagTimeout is how long a node waits for the header above a height that the caller has seen.
	lagTimeout = 3 * time.Second
	// An answer of history ends with the block that reaches either limit.
	maxHistoryBlocks = 1000
	maxHistoryBytes  = 4 << 20
	// jsonCopies is the memory for each byte of such an answer: itself, and twice its base64.
	jsonCopies     = 5
	metaBytes      = 1 << 10
	maxCommitBytes = 16 << 10
)

func (s *Server) proofRoutes() []route.Route {
	return []route.Route{
		route.JSON(s.proofs, route.Route{
			Pattern: "GET /v1/proofs", ID: "getProofs", Summary: "Rows of the latest state, with the signed headers that vouch for them",
			Params: []route.Param{
				route.List("path", "Up to 64 rows, as in /v1/row."),
				route.Number("from", "Leave out the handovers before this height."),
				route.Number("seen", "Wait up to three seconds to reach this height."),
			},
		}),
		s.certificateRoute(),
		route.JSON(s.handovers, route.Route{Pattern: "GET /v1/handovers", ID: "listHandovers", Summary: "The last header of each earlier set of validators"}),
		route.JSON(s.header, route.Route{
			Pattern: "GET /v1/headers/{height}", ID: "getHeader", Summary: "A signed header with its validators",
			Params: []route.Param{route.Number("height", "")},
		}),
		route.JSON(s.history, route.Route{
			Pattern: "GET /v1/history", ID: "getHistory", Summary: "Up to 1,000 blocks or about 4 MiB, as they were signed",
			Params: []route.Param{route.Number("from", "The first height.")},
		}),
	}
}

func (s *Server) chain() handover.Chain {
	return handover.Chain{Blocks: s.Comet.BlockStore, States: s.Comet.StateStore}
}

// proofs answers with rows of the latest state, and the handovers from a height on.
func (s *Server) proofs(r *route.Request) (evidence.Evidence, error) {
	from, seen, paths := int64(r.Number("from")), int64(r.Number("seen")), r.All("path")
	if len(paths) > maxProvedRows {
		return evidence.Evidence{}, pb.Code_TOO_LARGE.Errorf("ask for at most %d rows at once", maxProvedRows)
	}
	ctx, cancel := context.WithTimeout(r.Context(), lagTimeout)
	defer cancel()
	_ = s.waitAbove(ctx, seen) // The caller can tell an answer that is too old.
	version, release, err := query.Version(s.store, 0)
	if err != nil {
		return evidence.Evidence{}, err
	}
	defer release()
	return s.prove(r.Context(), version, from, paths...)
}

func (s *Server) prove(ctx context.Context, version *store.Version, from int64, paths ...string) (evidence.Evidence, error) {
	proved := evidence.Evidence{Rows: make([]row.Proof, len(paths))}
	for i, path := range paths {
		var err error
		if proved.Rows[i], err = query.Prove(ctx, version, strings.ToLower(path)); err != nil {
			return proved, err
		}
	}
	height, err := s.signedAt(ctx, version)
	if err != nil {
		return proved, err
	}
	for i := range proved.Rows {
		proved.Rows[i].Height = height - 1
	}
	if proved.Header, err = s.chain().Header(height); err != nil {
		return proved, err
	}
	if err := s.Handovers.CatchUp(ctx, s.chain(), height); err != nil {
		return proved, err
	}
	proved.Handovers, err = s.handoversBetween(ctx, from, height)
	return proved, err
}

// handoversBetween reserves the memory to encode them. The archive's own bytes are shared.
func (s *Server) handoversBetween(ctx context.Context, from, to int64) ([][]byte, error) {
	headers, size := s.Handovers.Between(from, to), 0
	for _, header := range headers {
		size += len(header)
	}
	return headers, budget.Reserve(ctx, jsonCopies*size)
}

// signedAt returns the height of a header that holds a version's root. A header holds
// the root from before its block. So a block that changed nothing holds the root
// itself, and after any other CometBFT makes the next block at once.
func (s *Server) signedAt(ctx context.Context, version *store.Version) (int64, error) {
	height := version.Height()
	if meta := s.Comet.BlockStore.LoadBlockMeta(height); meta != nil && bytes.Equal(meta.Header.AppHash, version.Hash()) {
		return height, nil
	}
	ctx, cancel := context.WithTimeout(ctx, commitTimeout)
	defer cancel()
	if s.waitAbove(ctx, height) != nil {
		return 0, pb.Code_BUSY.Errorf("the validators have not signed the state after block %d yet: the chain may have halted", height)
	}
	return height + 1, nil
}

func (s *Server) handovers(r *route.Request) (row.Page[[]byte], error) {
	if err := s.Handovers.CatchUp(r.Context(), s.chain(), s.height()); err != nil {
		return row.Page[[]byte]{}, err
	}
	headers, err := s.handoversBetween(r.Context(), 0, math.MaxInt64)
	return row.Page[[]byte]{Rows: headers}, err
}

func (s *Server) header(r *route.Request) (evidence.Header, error) {
	height := int64(r.Number("height"))
	if !s.holds(height) {
		return evidence.Header{}, s.notHeld(height)
	}
	header, err := s.chain().Header(height)
	if err != nil {
		return evidence.Header{}, s.missing(height, err)
	}
	return evidence.Header{Header: header}, nil
}

// history answers with the blocks from a height on, or none if that one is not held.
func (s *Server) history(r *route.Request) (evidence.History, error) {
	var metas []*cmttypes.BlockMeta
	size := 0
	for height := max(int64(r.Number("from")), 1); s.holds(height) && len(metas) < maxHistoryBlocks && size < maxHistoryBytes; height++ {
		if err := budget.Reserve(r.Context(), metaBytes); err != nil {
			return evidence.History{}, err
		}
		meta := s.Comet.BlockStore.LoadBlockMeta(height)
		if meta == nil {
			return s.historyWithout(height)
		}
		metas, size = append(metas, meta), size+meta.BlockSize
	}
	// All at once, so that many callers do not each wait with a part. A commit is about
	// as large as the one inside the next block.
	if err := budget.Reserve(r.Context(), jsonCopies*(size+min(size, len(metas)*maxCommitBytes))); err != nil {
		return evidence.History{}, err
	}
	history := evidence.History{Blocks: []evidence.SignedBlock{}}
	for _, meta := range metas {
		block, commit := s.encodedBlock(meta), s.chain().Commit(meta.Header.Height)
		if block == nil || commit == nil {
			return s.historyWithout(meta.Header.Height)
		}
		signatures, err := commit.ToProto().Marshal()
		if err != nil {
			return evidence.History{}, err
		}
		history.Blocks = append(history.Blocks, evidence.SignedBlock{Block: block, Commit: signatures})
	}
	history.Oldest = s.Comet.BlockStore.Base()
	return history, nil
}

// historyWithout answers when a block could not be read: it is damaged, or was pruned just now.
func (s *Server) historyWithout(height int64) (evidence.History, error) {
	if s.holds(height) {
		return evidence.History{}, s.missing(height, nil)
	}
	return evidence.History{Oldest: s.Comet.BlockStore.Base(), Blocks: []evidence.SignedBlock{}}, nil
}

// encodedBlock joins a block's stored parts, which spares decoding it. It returns nil if one is missing.
func (s *Server) encodedBlock(meta *cmttypes.BlockMeta) []byte {
	block := make([]byte, 0, meta.BlockSize)
	for i := range int(meta.BlockID.PartSetHeader.Total) {
		part := s.Comet.BlockStore.LoadBlockPart(meta.Header.Height, i)
		if part == nil {
			return nil
		}
		block = append(block, part.Bytes...)
	}
	return block
}
