package query

import (
	"strings"

	"github.com/arcade/arcade/app/internal/store"
	"github.com/arcade/arcade/app/internal/wire"
	"github.com/arcade/arcade/app/row"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/machine"
)

func info(q *request) (any, error) {
	return row.Info{
		ChainID: q.Params.ChainId, Height: q.version.Height(), AppHash: wire.Hex(q.version.Hash()), Protocol: q.Params.Protocol,
		SignUp: strings.ToLower(q.Params.SignUp.String()), Games: append([]*pb.GameVersion{}, q.Params.Games...),
		Limits: q.Params.Limits, Time: q.now.UTC(),
	}, nil
}

func games(q *request) (any, error) {
	return row.Page[row.Rules]{Rows: convert(q.enabled(), row.RulesOf)}, nil
}

func proof(q *request) (any, error) { return Prove(q.version, q.text("path")) }

// Prove returns the row at a path, or the lack of it, with its proof.
func Prove(version *store.Version, path string) (row.Proof, error) {
	key, err := machine.RowKey(path)
	if err != nil {
		return row.Proof{}, err
	}
	value, proof, err := version.Prove(key)
	if err != nil {
		return row.Proof{}, err
	}
	encoded, err := proof.Marshal()
	return row.Proof{Height: version.Height(), Key: []byte(key), Value: value, Proof: encoded}, err
}

func accounts(q *request) (any, error) {
	readable := func(a *pb.Account) row.Account { return row.AccountOf(a) }
	return page(q.Accounts(q.text("from"), q.limit()+1), q.limit(), readable, (*pb.Account).GetName), nil
}

func account(q *request) (any, error) {
	stored, err := q.Account(q.text("name"))
	if err != nil {
		return nil, err
	}
	return row.AccountOf(stored, q.Keys(stored.Name)...), nil
}

func validators(q *request) (any, error) {
	return row.Page[row.Validator]{Rows: convert(q.Validators(), row.ValidatorOf)}, nil
}

func proposals(q *request) (any, error) {
	stored := q.Proposals(q.number("before"), q.limit()+1)
	return page(stored, q.limit(), q.proposalRow, func(p *pb.Proposal) string { return before(p.Id) }), nil
}

func proposal(q *request) (any, error) {
	if p := q.Proposal(q.number("id")); p != nil {
		return q.proposalRow(p), nil
	}
	return nil, pb.Code_NO_PROPOSAL.Errorf("there is no proposal %d", q.number("id"))
}

func (q *request) proposalRow(p *pb.Proposal) row.Proposal {
	readable := row.ProposalOf(p)
	if p.Verdict == pb.Verdict_PENDING {
		readable.Awaited = append(readable.Awaited, q.Awaited(p)...)
	}
	return readable
}
