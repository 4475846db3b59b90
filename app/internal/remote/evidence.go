package remote

import (
	"context"
	"fmt"
	"net/url"
	"strconv"

	"github.com/arcade/arcade/app/row"
)

// MaxGenesisBytes bounds a genesis that comes from somebody else.
const MaxGenesisBytes = 64 << 20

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

// SignedBlock is an encoded tendermint.types.Block, and the Commit that signs it.
type SignedBlock struct {
	Block  []byte `json:"block"`
	Commit []byte `json:"commit"`
}

// Prove returns the rows at some paths of machine.RowKey with their proofs, and the
// handovers from the height from on. A node that is behind the height seen waits a
// moment to reach it.
func Prove(ctx context.Context, node string, from, seen int64, paths ...string) (Evidence, error) {
	query := url.Values{"path": paths, "from": {strconv.FormatInt(from, 10)}, "seen": {strconv.FormatInt(seen, 10)}}
	return Call[Evidence](ctx, node, Route("proofs")+"?"+query.Encode(), nil)
}

// Header returns a signed header with its validators, encoded as in Evidence.
func Header(ctx context.Context, node string, height int64) ([]byte, error) {
	answer, err := Call[struct{ Header []byte }](ctx, node, Route("headers", height), nil)
	return answer.Header, err
}

// Handovers returns the last signed header of each earlier set of validators.
func Handovers(ctx context.Context, node string) ([][]byte, error) {
	page, err := Call[row.Page[[]byte]](ctx, node, Route("handovers"), nil)
	return page.Rows, err
}

// Blocks returns a batch of signed blocks, from a height on.
func Blocks(ctx context.Context, node string, from int64) (History, error) {
	return Call[History](ctx, node, Route("history")+Params("from", from), nil)
}

// Genesis returns the chain's genesis.json. It asks for it in chunks, since the
// engine refuses to give a large one whole.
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
