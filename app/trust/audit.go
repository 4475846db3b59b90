package trust

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"

	abci "github.com/cometbft/cometbft/abci/types"
	cmttypes "github.com/cometbft/cometbft/types"

	"github.com/arcade/arcade/app"
	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/internal/wire"
	"github.com/arcade/arcade/x/game"
)

// Audit executes a node's chain again from its genesis, in a temporary folder.
type Audit struct {
	Node    *client.Client
	Genesis *cmttypes.GenesisDoc
	Games   game.Set
	// Known are roots that the chain must pass through, and Floor a block that it must
	// reach, such as those of a Reader.
	Known []Root
	Floor int64
	// Progress, if set, is called after each block.
	Progress func(Audited)
}

// Audited is how far an audit has come.
type Audited struct {
	// Height is the last block that was executed, and Latest the node's at the start.
	Height int64 `json:"height"`
	Latest int64 `json:"latest"`
	Txs    int64 `json:"txs"`
	// AppHash is the root that the audit computed after Height.
	AppHash string `json:"app_hash"`
}

// Difference is the first height at which a node's chain is not what it must be.
type Difference struct {
	Height int64
	Reason string
}

func (d *Difference) Error() string {
	return fmt.Sprintf("the chain first differs at height %d: %s", d.Height, d.Reason)
}

func differs(height int64, format string, args ...any) error {
	return &Difference{height, fmt.Sprintf("%.400s", fmt.Sprintf(format, args...))}
}

// Run audits up to the node's latest block. An error that is a *Difference is the
// chain's fault or the node's, and any other means that the audit could not finish.
func (a Audit) Run(ctx context.Context) (Audited, error) {
	claim, err := a.Node.Info(ctx)
	if err != nil {
		return Audited{}, err
	}
	least := a.Floor
	for _, known := range append([]Root{FromGenesis(a.Genesis)}, a.Known...) {
		if least = max(least, known.Height); claim.ChainID != known.ChainID {
			return Audited{}, fmt.Errorf("the node runs the chain %.60q, and the trusted chain is %q: ask a node of that chain, or trust this one's genesis", claim.ChainID, known.ChainID)
		}
	}
	dir, err := os.MkdirTemp("", "arcade-audit-")
	if err != nil {
		return Audited{}, err
	}
	defer os.RemoveAll(dir)
	application, err := app.Open(dir, a.Games, app.Options{Scratch: true})
	if err != nil {
		return Audited{}, err
	}
	defer application.Close()
	r, err := startReplica(ctx, application, a.Genesis)
	if err != nil {
		return Audited{}, err
	}

	done := Audited{Latest: claim.Height, AppHash: wire.Hex(r.appHash)}
	for signed, err := range download(ctx, a.Node, a.Genesis.InitialHeight, claim.Height) {
		if err == nil {
			err = r.check(signed, a.Known)
		}
		if err == nil {
			err = r.execute(ctx, signed)
		}
		if err != nil {
			return done, err
		}
		done.Height, done.Txs, done.AppHash = signed.block.Height, done.Txs+int64(len(signed.block.Txs)), wire.Hex(r.appHash)
		if a.Progress != nil {
			a.Progress(done)
		}
	}
	if !sameHash(r.appHash, claim.AppHash) {
		return done, differs(done.Height, "the node claims the app hash %.64s, and executing the blocks gives %s", claim.AppHash, done.AppHash)
	}
	if done.Height < least {
		return done, fmt.Errorf("%w: its chain ends at height %d, and height %d has been seen", ErrStale, done.Height, least)
	}
	return done, r.sample.lookUp(ctx, a.Node)
}

// replica is what the next header must say, by the audit's own execution.
type replica struct {
	app              *app.App
	chainID          string
	params           cmttypes.ConsensusParams
	last             cmttypes.BlockID
	appHash, results []byte
	// signers sign the next block, and nextSigners the one after.
	signers, nextSigners *cmttypes.ValidatorSet
	sample               txSample
}

func startReplica(ctx context.Context, application *app.App, genesis *cmttypes.GenesisDoc) (*replica, error) {
	start, err := application.InitChain(ctx, &abci.RequestInitChain{ChainId: genesis.ChainID, AppStateBytes: genesis.AppState})
	if err != nil {
		return nil, err
	}
	signers, err := updated(new(cmttypes.ValidatorSet), start.Validators)
	return &replica{
		app: application, chainID: genesis.ChainID, params: genesis.ConsensusParams.Update(start.ConsensusParams),
		appHash: start.AppHash, results: cmttypes.NewResults(nil).Hash(), signers: signers, nextSigners: signers,
	}, err
}

func updated(set *cmttypes.ValidatorSet, updates []abci.ValidatorUpdate) (*cmttypes.ValidatorSet, error) {
	if len(updates) == 0 {
		return set, nil
	}
	changes, err := cmttypes.PB2TM.ValidatorUpdates(updates)
	if err != nil {
		return nil, err
	}
	set = set.Copy()
	return set, set.UpdateWithChangeSet(changes)
}

// check comes before execution, so that only what the validators signed is run. A
// header tells of the block before it, which is then the one that differs.
func (r *replica) check(signed signedBlock, known []Root) error {
	block, height := signed.block, signed.block.Height
	if !bytes.Equal(signed.commit.BlockID.Hash, block.Hash()) {
		return differs(height, "the block has the hash %X, and its commit signs %X", block.Hash(), signed.commit.BlockID.Hash)
	}
	if err := r.signers.VerifyCommit(r.chainID, signed.commit.BlockID, height, signed.commit); err != nil {
		return differs(height, "the validators did not sign the block: %s", err)
	}
	for _, root := range known {
		if root.Height != height {
			continue
		}
		if hash, err := root.ValidatorsHash(); err != nil || !sameHash(r.signers.Hash(), hash) {
			return differs(height, "the block's validators are not the trusted ones")
		}
		if err := root.agrees(height, block.Hash()); err != nil {
			return differs(height, "%s", err)
		}
	}
	if block.ChainID != r.chainID || !block.LastBlockID.Equals(r.last) || !bytes.Equal(block.ValidatorsHash, r.signers.Hash()) {
		return differs(height, "the block does not follow the one before it")
	}
	for _, hash := range []struct {
		name           string
		signed, result []byte
	}{
		{"app hash", block.AppHash, r.appHash},
		{"results hash", block.LastResultsHash, r.results},
		{"hash of the next validators", block.NextValidatorsHash, r.nextSigners.Hash()},
		{"hash of the consensus parameters", block.ConsensusHash, r.params.Hash()},
	} {
		if !bytes.Equal(hash.signed, hash.result) {
			return differs(height-1, "header %d signs the %s %X, and executing %s gives %X", height, hash.name, hash.signed, before(height), hash.result)
		}
	}
	if block.Version.App != r.params.Version.App {
		return differs(height-1, "header %d signs protocol version %d, and executing %s gives %d", height, block.Version.App, before(height), r.params.Version.App)
	}
	return nil
}

func before(height int64) string {
	if height == 1 {
		return "the genesis"
	}
	return fmt.Sprintf("block %d", height-1)
}

func (r *replica) execute(ctx context.Context, signed signedBlock) error {
	block := signed.block
	result, err := r.app.FinalizeBlock(ctx, &abci.RequestFinalizeBlock{
		Height: block.Height, Time: block.Time, Hash: block.Hash(), Txs: block.Txs.ToSliceOfBytes(),
		// Players get back the time of rounds that were lost, so the round is part of the input.
		DecidedLastCommit: abci.CommitInfo{Round: block.LastCommit.Round},
	})
	if err != nil {
		return err
	}
	r.sample.add(block, result.TxResults)
	_, commitErr := r.app.Commit(ctx, nil)
	afterNext, err := updated(r.nextSigners, result.ValidatorUpdates)
	r.signers, r.nextSigners, r.params = r.nextSigners, afterNext, r.params.Update(result.ConsensusParamUpdates)
	r.last, r.appHash, r.results = signed.commit.BlockID, result.AppHash, cmttypes.NewResults(result.TxResults).Hash()
	return errors.Join(commitErr, err)
}
