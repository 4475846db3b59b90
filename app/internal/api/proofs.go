package api

import (
	"bytes"
	"cmp"
	"context"
	"math"
	"net/http"
	"strings"
	"time"

	"github.com/arcade/arcade/app/internal/handover"
	"github.com/arcade/arcade/app/internal/query"
	"github.com/arcade/arcade/app/internal/remote"
	"github.com/arcade/arcade/app/internal/store"
	"github.com/arcade/arcade/app/row"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/machine"
)

const (
	// maxProvedRows is more than an account with all its keys.
	maxProvedRows = 64
	// lagTimeout is how long a node waits for the header above a height that the caller has seen.
	lagTimeout = 3 * time.Second
	// An answer of history ends with the block that reaches either limit.
	maxHistoryBlocks = 1000
	maxHistoryBytes  = 4 << 20
)

func (s *Server) chain() handover.Chain {
	return handover.Chain{Blocks: s.Comet.BlockStore, States: s.Comet.StateStore}
}

// proofs answers with rows of the latest state, and the handovers from a height on.
func (s *Server) proofs(r *http.Request) (any, error) {
	from, fromErr := number("from", r.FormValue("from"))
	seen, seenErr := number("seen", r.FormValue("seen"))
	if err := cmp.Or(fromErr, seenErr); err != nil {
		return nil, err
	}
	paths := r.Form["path"]
	if len(paths) > maxProvedRows {
		return nil, pb.Code_TOO_LARGE.Errorf("ask for at most %d rows at once", maxProvedRows)
	}
	ctx, cancel := context.WithTimeout(r.Context(), lagTimeout)
	defer cancel()
	_ = s.feed.Until(ctx, func() bool { return s.height() > seen }) // The caller can tell an answer that is too old.
	version, release, err := query.Version(s.store, 0)
	if err != nil {
		return nil, err
	}
	defer release()
	return s.evidence(r.Context(), version, from, paths...)
}

func (s *Server) evidence(ctx context.Context, version *store.Version, from int64, paths ...string) (remote.Evidence, error) {
	evidence := remote.Evidence{Rows: make([]row.Proof, len(paths))}
	for i, path := range paths {
		var err error
		if evidence.Rows[i], err = query.Prove(version, strings.ToLower(path)); err != nil {
			return evidence, err
		}
	}
	height, err := s.signedAt(ctx, version)
	if err != nil {
		return evidence, err
	}
	for i := range evidence.Rows {
		evidence.Rows[i].Height = height - 1
	}
	if evidence.Header, err = s.chain().Header(height); err != nil {
		return evidence, err
	}
	if err := s.Handovers.CatchUp(ctx, s.chain(), height); err != nil {
		return evidence, err
	}
	evidence.Handovers = s.Handovers.Between(from, height)
	return evidence, nil
}

// signedAt returns the height of a header that holds a version's root. A block that
// left the root alone holds it itself, and any other is followed at once.
func (s *Server) signedAt(ctx context.Context, version *store.Version) (int64, error) {
	height := version.Height()
	if meta := s.Comet.BlockStore.LoadBlockMeta(height); meta != nil && bytes.Equal(meta.Header.AppHash, version.Hash()) {
		return height, nil
	}
	ctx, cancel := context.WithTimeout(ctx, commitTimeout)
	defer cancel()
	if s.feed.Until(ctx, func() bool { return s.height() > height }) != nil {
		return 0, pb.Code_BUSY.Errorf("the validators have not signed the state after block %d yet: the chain may have halted", height)
	}
	return height + 1, nil
}

func (s *Server) certificate(r *http.Request) (any, error) {
	id, err := number("the ID", r.PathValue("id"))
	if err != nil {
		return nil, err
	}
	version, release, err := query.Version(s.store, 0)
	if err != nil {
		return nil, err
	}
	defer release()
	certificate := remote.Certificate{Kind: "certificate", Format: remote.CertificateFormat}
	err = machine.Read(version, func(v machine.View) (err error) {
		certificate.ChainID = v.Params.ChainId
		if match := v.Match(uint64(id)); match != nil {
			certificate.Record, err = remote.CertifiedOf(match)
		} else if run := v.Run(uint64(id)); run != nil {
			certificate.Record, err = remote.CertifiedOf(run)
		} else {
			err = pb.Code_NOT_FOUND.Errorf("there is no match or run %d", id)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	evidence, err := s.evidence(r.Context(), version, 0, remote.PathOf(certificate.Record))
	if err != nil {
		return nil, err
	}
	if !s.Handovers.Whole() {
		return nil, pb.Code_NOT_FOUND.Errorf("this node lacks the changes of validators from before its block %d, which a certificate needs: ask a node that has been there from the start", s.Comet.BlockStore.Base())
	}
	certificate.Value, certificate.Proof = evidence.Rows[0].Value, evidence.Rows[0].Proof
	certificate.Header, certificate.Handovers = evidence.Header, evidence.Handovers
	return certificate, nil
}

func (s *Server) handovers(r *http.Request) (any, error) {
	if err := s.Handovers.CatchUp(r.Context(), s.chain(), s.height()); err != nil {
		return nil, err
	}
	return row.Page[[]byte]{Rows: s.Handovers.Between(0, math.MaxInt64)}, nil
}

func (s *Server) header(r *http.Request) (any, error) {
	height, err := number("the height", r.PathValue("height"))
	if err != nil {
		return nil, err
	}
	if height > s.height() || s.Comet.BlockStore.LoadBlockMeta(height) == nil {
		return nil, s.notHeld(height)
	}
	header, err := s.chain().Header(height)
	return map[string][]byte{"header": header}, err
}

// history answers with the blocks from a height on, or none if that one is not held.
func (s *Server) history(r *http.Request) (any, error) {
	from, err := number("from", r.FormValue("from"))
	if err != nil {
		return nil, err
	}
	history, size := remote.History{Blocks: []remote.SignedBlock{}}, 0
	for height := max(from, 1); height <= s.height() && len(history.Blocks) < maxHistoryBlocks && size < maxHistoryBytes; height++ {
		block, commit := s.encodedBlock(height), s.chain().Commit(height)
		if block == nil || commit == nil {
			break
		}
		signatures, err := commit.ToProto().Marshal()
		if err != nil {
			return nil, err
		}
		history.Blocks, size = append(history.Blocks, remote.SignedBlock{Block: block, Commit: signatures}), size+len(block)+len(signatures)
	}
	history.Oldest = s.Comet.BlockStore.Base()
	return history, nil
}

// encodedBlock joins a block's stored parts, which spares decoding it.
func (s *Server) encodedBlock(height int64) (block []byte) {
	meta := s.Comet.BlockStore.LoadBlockMeta(height)
	if meta == nil {
		return nil
	}
	for i := range int(meta.BlockID.PartSetHeader.Total) {
		part := s.Comet.BlockStore.LoadBlockPart(height, i)
		if part == nil {
			return nil
		}
		block = append(block, part.Bytes...)
	}
	return block
}
