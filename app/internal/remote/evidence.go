package remote

import (
	"context"
	"fmt"
	"net/url"
	"strconv"

	"github.com/arcade/arcade/app/internal/evidence"
	"github.com/arcade/arcade/app/row"
)

// MaxGenesisBytes bounds a genesis that comes from somebody else.
const MaxGenesisBytes = 64 << 20

// Prove returns the rows at some paths of machine.RowKey with their proofs, and the
// handovers from the height from on. A node that is behind the height seen waits a
// moment to reach it.
func Prove(ctx context.Context, node string, from, seen int64, paths ...string) (evidence.Evidence, error) {
	query := url.Values{"path": paths, "from": {strconv.FormatInt(from, 10)}, "seen": {strconv.FormatInt(seen, 10)}}
	return Call[evidence.Evidence](ctx, node, Route("proofs")+"?"+query.Encode(), nil)
}

// Header returns a signed header with its validators, as an encoded tendermint.types.LightBlock.
func Header(ctx context.Context, node string, height int64) ([]byte, error) {
	answer, err := Call[evidence.Header](ctx, node, Route("headers", height), nil)
	return answer.Header, err
}

// Handovers returns the last signed header of each earlier set of validators.
func Handovers(ctx context.Context, node string) ([][]byte, error) {
	page, err := Call[row.Page[[]byte]](ctx, node, Route("handovers"), nil)
	return page.Rows, err
}

// Blocks returns a batch of signed blocks, from a height on.
func Blocks(ctx context.Context, node string, from int64) (evidence.History, error) {
	return Call[evidence.History](ctx, node, Route("history")+Params("from", from), nil)
}

// Genesis returns the chain's genesis.json. It asks for it in chunks, since
// CometBFT refuses to give a large one whole.
func Genesis(ctx context.Context, node string) (text []byte, err error) {
	type chunk struct {
		Total int `json:",string"`
		Data  []byte
	}
	for next, total := 0, 1; next < total; next++ {
		answer, err := Call[struct{ Result chunk }](ctx, node, "/genesis_chunked?chunk="+strconv.Itoa(next), nil)
		if err != nil {
			return nil, err
		}
		if text, total = append(text, answer.Result.Data...), answer.Result.Total; len(answer.Result.Data) == 0 || len(text) > MaxGenesisBytes {
			return nil, fmt.Errorf("the node's genesis is garbled, or over the limit of %d bytes", MaxGenesisBytes)
		}
	}
	return text, nil
}
