package council

import (
	"slices"

	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/internal/chain"
)

// ProposalLifetime is how long a proposal stays open, from protocol 2. For one that
// was made under protocol 1 it counts from the upgrade.
const ProposalLifetime = 30 * chain.Day

func settleProposals(ctx *chain.Context, now chain.Settlement) {
	if ctx.Protocol < 2 {
		return
	}
	for _, p := range proposals.Batch(ctx, chain.Under(undated)) {
		p.Expires = now.SettledAt + ProposalLifetime
		proposals.Put(ctx, p)
	}
	for _, p := range proposals.Overdue(ctx, expiries, now.SettledAt) {
		p.Verdict, p.Height = pb.Verdict_VERDICT_EXPIRED, ctx.Header.Height
		proposals.Put(ctx, p)
		ctx.Emit(&pb.Event{Type: "expire_proposal", By: p.Proposer, Id: p.Id})
	}
}

func nextExpiry(s chain.State) (int64, bool) {
	for _, p := range proposals.List(s, chain.Under(expiries), 1) {
		return p.Expires, true
	}
	return 0, false
}

// ForgetFormerValidators drops the votes and the readiness of accounts that are
// validators no longer, which would count again if they came back. It is given the
// validators from the start of the block, and runs at its end: inside an action, a
// vote that is then undone could make it walk every proposal many times in one block.
func ForgetFormerValidators(ctx *chain.Context, before []*pb.Validator) {
	former := func(account string) bool { return !IsValidator(ctx.State, account) }
	for _, p := range proposals.All(ctx.State, chain.Under(pendingBy)) {
		// A candidate is ready without being a validator.
		candidate := p.Change.GetAddValidator().GetAccount()
		if slices.ContainsFunc(before, func(v *pb.Validator) bool { return v.Account == candidate }) {
			candidate = ""
		}
		p.Yes, p.No = slices.DeleteFunc(p.Yes, former), slices.DeleteFunc(p.No, former)
		p.Ready = slices.DeleteFunc(p.Ready, func(account string) bool { return account != candidate && former(account) })
		proposals.Put(ctx, p)
	}
}
