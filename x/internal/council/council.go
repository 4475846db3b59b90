// Package council lets the validators change the chain by vote.
package council

import (
	"slices"
	"strings"

	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/internal/chain"
)

// MaxPending is the most undecided proposals of one proposer.
const MaxPending = 8

const (
	validatorPrefix chain.Key = "validator/"
	proposalPrefix  chain.Key = "proposal/"
	pendingBy       chain.Key = "~pp/" // proposer, ID
	undated         chain.Key = "~pu/" // ID
	expiries        chain.Key = "~pe/" // expiry, ID
)

var validators = chain.Table[pb.Validator, *pb.Validator]{
	Prefix: validatorPrefix,
	Key:    func(v *pb.Validator) chain.Key { return validatorRowKey(v.Account) },
	Paths:  []chain.Path{{Pattern: "validator/NAME", Key: func(p chain.PathParts) chain.Key { return validatorRowKey(p.Names[0]) }}},
}

var proposals = chain.Table[pb.Proposal, *pb.Proposal]{
	Prefix: proposalPrefix,
	Key:    func(p *pb.Proposal) chain.Key { return proposalRowKey(p.Id) },
	Indexes: func(p *pb.Proposal) []chain.Key {
		if p.Verdict != pb.Verdict_PENDING {
			return nil
		}
		timed := undated.Number(p.Id)
		if p.Expires != 0 {
			timed = expiries.Number(uint64(p.Expires)).Number(p.Id)
		}
		return []chain.Key{pendingBy.Name(p.Proposer).Number(p.Id), timed}
	},
	Paths: []chain.Path{{Pattern: "proposal/ID", Key: func(p chain.PathParts) chain.Key { return proposalRowKey(p.ID) }}},
}

func validatorRowKey(account string) chain.Key { return validatorPrefix.Name(account) }

func proposalRowKey(id uint64) chain.Key { return proposalPrefix.Number(id) }

// Reader answers questions about validators and proposals.
type Reader struct{ state chain.State }

// Read returns the Reader of a state.
func Read(s chain.State) Reader { return Reader{s} }

// Validators returns the validators in the order of their accounts.
func (r Reader) Validators() []*pb.Validator {
	return validators.All(r.state, chain.Under(validatorPrefix))
}

// Proposal returns the proposal with an ID, or nil.
func (r Reader) Proposal(id uint64) *pb.Proposal { return proposals.Get(r.state, proposalRowKey(id)) }

// Proposals returns proposals, newest first, starting under the ID before if set.
func (r Reader) Proposals(before uint64, limit int) []*pb.Proposal {
	return proposals.List(r.state, chain.Newest(proposalPrefix, before), limit)
}

// Awaited returns the accounts that have yet to say that they are ready for a
// proposal: a new validator, or for an upgrade every validator.
func (r Reader) Awaited(p *pb.Proposal) []string {
	var affected []string
	switch kind := p.Change.Kind.(type) {
	case *pb.Change_AddValidator:
		affected = []string{kind.AddValidator.Account}
	case *pb.Change_EnableGame, *pb.Change_RaiseProtocol:
		for _, v := range r.Validators() {
			affected = append(affected, v.Account)
		}
	}
	return slices.DeleteFunc(affected, func(account string) bool { return slices.Contains(p.Ready, account) })
}

// propose puts a change to the vote, with the signer's vote for it.
func (mod Module) propose(ctx *chain.Context, change *pb.Change) error {
	if err := checkValidator(ctx); err != nil {
		return err
	}
	if err := mod.check(ctx, change); err != nil {
		return err
	}
	if ctx.Count(chain.Under(pendingBy.Name(ctx.Signer))) >= MaxPending {
		return pb.Code_LIMIT_REACHED.Errorf("%s has %d undecided proposals, which is the limit: vote against one to withdraw it", ctx.Signer, MaxPending)
	}
	p := &pb.Proposal{Id: ctx.NewID(), Proposer: ctx.Signer, Change: change, Yes: []string{ctx.Signer}}
	mod.decide(ctx, p, "propose")
	if ctx.Protocol >= 2 && p.Verdict == pb.Verdict_PENDING {
		ctx.NeedTime()
	}
	return nil
}

// vote records the signer's vote in place of any earlier one.
func (mod Module) vote(ctx *chain.Context, vote *pb.Vote) error {
	if err := checkValidator(ctx); err != nil {
		return err
	}
	p, err := findPending(ctx, vote.Id)
	if err != nil {
		return err
	}
	isSigner := func(account string) bool { return account == ctx.Signer }
	p.Yes, p.No = slices.DeleteFunc(p.Yes, isSigner), slices.DeleteFunc(p.No, isSigner)
	if vote.Approve {
		p.Yes = append(p.Yes, ctx.Signer)
	} else {
		p.No = append(p.No, ctx.Signer)
	}
	mod.decide(ctx, p, "vote")
	return nil
}

// ready records that the signer's node can run under a proposal.
func (mod Module) ready(ctx *chain.Context, ready *pb.Ready) error {
	p, err := findPending(ctx, ready.Id)
	if err != nil {
		return err
	}
	if !slices.Contains(Read(ctx.State).Awaited(p), ctx.Signer) {
		return pb.Code_BAD_ARGUMENT.Errorf("proposal %d does not wait for %s to be ready", p.Id, ctx.Signer)
	}
	p.Ready = append(p.Ready, ctx.Signer)
	mod.decide(ctx, p, "ready")
	return nil
}

// decide weighs the votes by the power that the voters have now.
func (mod Module) decide(ctx *chain.Context, p *pb.Proposal, action string) {
	var yes, no, total int64
	for _, v := range Read(ctx.State).Validators() {
		total += v.Power
		if slices.Contains(p.Yes, v.Account) {
			yes += v.Power
		} else if slices.Contains(p.No, v.Account) {
			no += v.Power
		}
	}
	switch {
	case 3*no >= total || slices.Contains(p.No, p.Proposer):
		p.Verdict, p.Height = pb.Verdict_REJECTED, ctx.Header.Height
	case 3*yes > 2*total && len(Read(ctx.State).Awaited(p)) == 0:
		p.Verdict, p.Height = pb.Verdict_ENACTED, ctx.Header.Height
		if mod.Apply(ctx, p.Change) != nil {
			p.Verdict = pb.Verdict_VOID
		}
	}
	proposals.Put(ctx, p)
	ctx.Emit(&pb.Event{Type: action, By: ctx.Signer, Id: p.Id, Detail: strings.ToLower(p.Verdict.String())})
}

// IsValidator reports whether an account votes for a validator.
func IsValidator(s chain.State, account string) bool { return s.Has(validatorRowKey(account)) }

func checkValidator(ctx *chain.Context) error {
	if !IsValidator(ctx.State, ctx.Signer) {
		return pb.Code_NOT_VALIDATOR.Errorf("%s is not the account of a validator", ctx.Signer)
	}
	return nil
}

func findPending(ctx *chain.Context, id uint64) (*pb.Proposal, error) {
	p := Read(ctx.State).Proposal(id)
	if p == nil || p.Verdict != pb.Verdict_PENDING {
		return nil, pb.Code_NO_PROPOSAL.Errorf("there is no undecided proposal %d", id)
	}
	return p, nil
}
