package council

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/internal/chain"
)

// The bounds that no vote can pass.
const (
	MaxValidators   = 100
	MaxPower        = 1_000_000_000
	MaxGameVersions = 256
	// MinBlockWork holds the costliest transaction, or that could never be committed.
	MinBlockWork = chain.MaxTxWork
	MaxBlockWork = 10_000_000_000
	// MaxHeld bounds each limit on what one account holds.
	MaxHeld = 10_000

	consensusKeySize = 32
)

// Apply makes a change, or says why the chain could not run under it.
func (mod Module) Apply(ctx *chain.Context, change *pb.Change) error {
	if err := mod.check(ctx, change); err != nil {
		return err
	}
	params := *ctx.Params()
	switch kind := change.Kind.(type) {
	case *pb.Change_AddValidator:
		validators.Put(ctx, kind.AddValidator)
	case *pb.Change_RemoveValidator:
		validators.Delete(ctx, &pb.Validator{Account: kind.RemoveValidator})
	case *pb.Change_EnableGame:
		params.Games = append(slices.Clone(params.Games), kind.EnableGame)
	case *pb.Change_SetLimits:
		params.Limits = merge(params.Limits, kind.SetLimits)
	case *pb.Change_SetSignUp:
		params.SignUp = kind.SetSignUp
	case *pb.Change_RaiseProtocol:
		params.Protocol = kind.RaiseProtocol
	case *pb.Change_Suspend:
		mod.Suspend(ctx, kind.Suspend, true)
	case *pb.Change_Reinstate:
		mod.Suspend(ctx, kind.Reinstate, false)
	}
	ctx.SetParams(&params)
	return nil
}

// check must not ask what this program knows: an older validator has to reach the
// same verdict on a proposal to upgrade.
func (mod Module) check(ctx *chain.Context, change *pb.Change) error {
	params := ctx.Params()
	switch kind := change.Kind.(type) {
	case *pb.Change_AddValidator:
		return mod.checkNewValidator(ctx, kind.AddValidator)
	case *pb.Change_RemoveValidator:
		if !IsValidator(ctx.State, kind.RemoveValidator) {
			return pb.Code_BAD_CHANGE.Errorf("%.40q is not a validator", kind.RemoveValidator)
		}
		if ctx.Count(chain.Under(validatorPrefix)) == 1 {
			return pb.Code_BAD_CHANGE.Errorf("the last validator cannot be removed")
		}
	case *pb.Change_EnableGame:
		return checkNewGame(params, kind.EnableGame)
	case *pb.Change_SetLimits:
		return checkLimits(merge(params.Limits, kind.SetLimits))
	case *pb.Change_SetSignUp:
		return CheckSignUp(kind.SetSignUp, ctx.Protocol)
	case *pb.Change_Suspend:
		return mod.checkSuspension(ctx, kind.Suspend, true)
	case *pb.Change_Reinstate:
		return mod.checkSuspension(ctx, kind.Reinstate, false)
	case *pb.Change_RaiseProtocol:
		if kind.RaiseProtocol != params.Protocol+1 {
			return pb.Code_BAD_CHANGE.Errorf("the protocol is at version %d, so the next is %d", params.Protocol, params.Protocol+1)
		}
	default:
		return pb.Code_BAD_CHANGE.Errorf("the proposal changes nothing")
	}
	return nil
}

// CheckSignUp refuses a sign-up policy that a version of the protocol does not have.
func CheckSignUp(policy pb.SignUp, protocol uint32) error {
	switch {
	case policy < pb.SignUp_ANYONE || policy > pb.SignUp_VALIDATORS:
		return pb.Code_BAD_CHANGE.Errorf(`sign-up is "anyone", "invited" or "validators"`)
	case policy == pb.SignUp_VALIDATORS && protocol < 2:
		return pb.Code_BAD_CHANGE.Errorf("sign-up by the validators' invitation needs protocol 2, and this chain runs protocol %d", protocol)
	}
	return nil
}

func (mod Module) checkSuspension(ctx *chain.Context, name string, suspend bool) error {
	account, err := mod.Account(ctx.State, name)
	switch {
	case err != nil:
		return err
	case suspend && account.Suspended:
		return pb.Code_BAD_CHANGE.Errorf("%s is suspended already", name)
	case !suspend && !account.Suspended:
		return pb.Code_BAD_CHANGE.Errorf("%s is not suspended", name)
	case IsValidator(ctx.State, name):
		return pb.Code_BAD_CHANGE.Errorf("%s votes for a validator: remove the validator first", name)
	}
	return nil
}

func (mod Module) checkNewValidator(ctx *chain.Context, v *pb.Validator) error {
	account, err := mod.Account(ctx.State, v.Account)
	if err != nil {
		return err
	}
	current := Read(ctx.State).Validators()
	switch {
	case account.Suspended:
		return pb.Code_BAD_CHANGE.Errorf("%s is suspended: reinstate the account first", v.Account)
	case len(v.PublicKey) != consensusKeySize:
		return pb.Code_BAD_CHANGE.Errorf("a validator's key has %d bytes, not %d", consensusKeySize, len(v.PublicKey))
	case v.Power < 1 || v.Power > MaxPower:
		return pb.Code_BAD_CHANGE.Errorf("a validator's power is from 1 to %d", MaxPower)
	case len(current) >= MaxValidators:
		return pb.Code_BAD_CHANGE.Errorf("there are %d validators, which is the limit", MaxValidators)
	}
	for _, other := range current {
		if other.Account == v.Account || bytes.Equal(other.PublicKey, v.PublicKey) {
			return pb.Code_BAD_CHANGE.Errorf("%s is a validator with that account or key already", other.Account)
		}
	}
	return nil
}

func checkNewGame(params *pb.Params, g *pb.GameVersion) error {
	if g.Name == "" || len(g.Name) > pb.MaxNameLength || strings.Trim(g.Name, "abcdefghijklmnopqrstuvwxyz0123456789") != "" || g.Rules == 0 {
		return pb.Code_BAD_CHANGE.Errorf("a game has a name of 1 to %d of a-z and 0-9, and rules from version 1", pb.MaxNameLength)
	}
	if len(params.Games) >= MaxGameVersions {
		return pb.Code_BAD_CHANGE.Errorf("%d versions of games are enabled, which is the limit", MaxGameVersions)
	}
	for _, enabled := range params.Games {
		if enabled.Name == g.Name && enabled.Rules >= g.Rules {
			return pb.Code_BAD_CHANGE.Errorf("version %d of %s is enabled already", enabled.Rules, g.Name)
		}
	}
	return nil
}

func checkLimits(limits *pb.Limits) error {
	if limits.BlockWork < MinBlockWork || limits.BlockWork > MaxBlockWork {
		return pb.Code_BAD_CHANGE.Errorf("block_work is from %d to %d", MinBlockWork, uint64(MaxBlockWork))
	}
	if max(limits.PlainGames, limits.Challenges, limits.RunningMatches, limits.SpareRuns) > MaxHeld {
		return pb.Code_BAD_CHANGE.Errorf("a limit on what one account holds is at most %d", MaxHeld)
	}
	return nil
}

func merge(old, changed *pb.Limits) *pb.Limits {
	return &pb.Limits{
		BlockWork:      cmp.Or(changed.BlockWork, old.BlockWork),
		PlainGames:     cmp.Or(changed.PlainGames, old.PlainGames),
		Challenges:     cmp.Or(changed.Challenges, old.Challenges),
		RunningMatches: cmp.Or(changed.RunningMatches, old.RunningMatches),
		SpareRuns:      cmp.Or(changed.SpareRuns, old.SpareRuns),
	}
}
