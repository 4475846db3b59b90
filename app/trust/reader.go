package trust

import (
	"context"
	"errors"
	"fmt"

	ics23 "github.com/cosmos/ics23/go"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/internal/handover"
	"github.com/arcade/arcade/app/internal/remote"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/x/machine"
)

// Errors that callers tell apart, with errors.Is.
var (
	// ErrUnproved is wrapped by the error for an answer or a file that fails a check.
	ErrUnproved = errors.New("not proved")
	// ErrStale is wrapped by the error for a state older than one that was seen.
	ErrStale = errors.New("the node's state is too old")
)

// Reader reads rows with their proofs. It is for one goroutine.
type Reader struct {
	Node *client.Client
	// Root moves to each header that is verified, so that no older one is accepted
	// after it. Keep it for the next Reader.
	Root Root
	// Floor is a block that the state must include, such as that of your own last
	// transaction.
	Floor int64
}

// Read returns the rows at some paths of machine.RowKey, all of one state. Each is a
// pointer to its type in package arcadev1, or nil if it is proved that there is none.
func (r *Reader) Read(ctx context.Context, paths ...string) ([]any, AsOf, error) {
	keys := make([]string, len(paths))
	for i, path := range paths {
		var err error
		if keys[i], err = machine.RowKey(path); err != nil {
			return nil, AsOf{}, err
		}
	}
	least := max(r.Root.Height-1, r.Floor)
	evidence, err := remote.Prove(ctx, r.Node.URL(), r.Root.Height, least, paths...)
	if err != nil {
		// Not wrapped if it is a refusal: a code such as NO_GAME would pass for proved.
		if errors.Is(err, client.ErrUnreachable) || ctx.Err() != nil {
			return nil, AsOf{}, err
		}
		return nil, AsOf{}, fmt.Errorf("%w: the node gave no proof: %.300s", ErrUnproved, err.Error())
	}
	// Before the signatures, since a header from before the root may have other signers.
	if claimed, err := handover.Decode(evidence.Header); err == nil && claimed.ChainID == r.Root.ChainID && claimed.Height-1 < least {
		return nil, AsOf{}, fmt.Errorf("%w: it is as of height %d, and height %d has been seen", ErrStale, claimed.Height-1, least)
	}
	header, _, err := r.Root.follow(evidence.Handovers, evidence.Header)
	if errors.Is(err, handover.ErrStrangers) {
		err = fmt.Errorf("%w. The node lies, is of another chain, or joined late and lacks a change of validators: ask another", err)
	}
	var rows []any
	if err == nil {
		rows, err = openAll(evidence.Rows, paths, keys, header.Height-1, header.AppHash)
	}
	if err != nil {
		return nil, AsOf{}, fmt.Errorf("%w: %w", ErrUnproved, err)
	}
	r.Root = rootOf(header)
	return rows, asOf(header), nil
}

func openAll(proofs []row.Proof, paths, keys []string, height int64, root []byte) ([]any, error) {
	if len(proofs) != len(keys) {
		return nil, fmt.Errorf("the node answered %d paths with %d rows", len(keys), len(proofs))
	}
	rows := make([]any, len(keys))
	for i, proof := range proofs {
		var err error
		switch {
		case string(proof.Key) != keys[i]:
			err = fmt.Errorf("the node answered with the key %.80q", proof.Key)
		case proof.Height != height:
			err = fmt.Errorf("the node says that it is of height %d, and the header signs height %d", proof.Height, height)
		default:
			rows[i], err = open(root, keys[i], proof.Value, proof.Proof)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", paths[i], err)
		}
	}
	return rows, nil
}

// open checks a row, or with an empty value its absence, under a root and decodes it.
func open(root []byte, key string, value, encoded []byte) (any, error) {
	if !proves(root, []byte(key), value, encoded) {
		if len(value) == 0 {
			return nil, errors.New("the proof that there is no such row does not lead to the signed app hash")
		}
		return nil, errors.New("the row and its proof do not lead to the signed app hash")
	}
	if len(value) == 0 {
		return nil, nil
	}
	return machine.DecodeRow(key, value)
}

func proves(root, key, value, encoded []byte) (holds bool) {
	// The library panics on some proofs with missing parts.
	defer func() { holds = recover() == nil && holds }()
	var proof ics23.CommitmentProof
	if proof.Unmarshal(encoded) != nil {
		return false
	}
	// Only these two plain forms are read: a compressed proof can unpack to any size.
	if len(value) == 0 {
		return proof.GetNonexist() != nil && ics23.VerifyNonMembership(ics23.SmtSpec, root, &proof, key)
	}
	return proof.GetExist() != nil && ics23.VerifyMembership(ics23.SmtSpec, root, &proof, key, value)
}
