package query

import (
	"context"
	"strings"

	"github.com/arcade/arcade/app/internal/budget"
	"github.com/arcade/arcade/app/internal/route"
	"github.com/arcade/arcade/app/internal/store"
	"github.com/arcade/arcade/app/internal/wire"
	"github.com/arcade/arcade/app/row"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/machine"
)

var chainRoutes = []endpoint{
	declare(info, route.Route{Pattern: "GET /v1/info", ID: "getInfo", Summary: "The chain, and the node's clock"}),
	declare(games, route.Route{Pattern: "GET /v1/games", ID: "listGames", Summary: "The games that are enabled"}),
	declare(proof, route.Route{
		Pattern: "GET /v1/row/{path...}", ID: "getRow", Summary: "One stored row, or the lack of it, with its Merkle proof",
		Params: []route.Param{route.Text("path", "Such as account/alice or match/tictactoe/alice/bob/0. Its slashes need no escaping.")},
	}),
	declare(accounts, route.Route{
		Pattern: "GET /v1/accounts", ID: "listAccounts", Summary: "Accounts by name, without their keys",
		Params: []route.Param{route.Text("from", "The first name."), route.Limit},
	}),
	declare(account, route.Route{Pattern: "GET /v1/accounts/{name}", ID: "getAccount", Summary: "An account with its keys"}),
	declare(validators, route.Route{Pattern: "GET /v1/validators", ID: "listValidators", Summary: "The validators"}),
	declare(proposals, route.Route{
		Pattern: "GET /v1/proposals", ID: "listProposals", Summary: "Proposals, newest first",
		Params: []route.Param{route.Before, route.Limit},
	}),
	declare(proposal, route.Route{
		Pattern: "GET /v1/proposals/{id}", ID: "getProposal", Summary: "A proposal",
		Params: []route.Param{route.ID},
	}),
}

func info(q *request) (row.Info, error) {
	return row.Info{
		ChainID: q.Params.ChainId, Height: q.version.Height(), AppHash: wire.Hex(q.version.Hash()), Protocol: q.Params.Protocol,
		SignUp: strings.ToLower(q.Params.SignUp.String()), Games: append([]*pb.GameVersion{}, q.Params.Games...),
		Limits: q.Params.Limits, Time: q.now.UTC(),
	}, nil
}

func games(q *request) (row.Page[row.Rules], error) {
	return row.Page[row.Rules]{Rows: convert(q.enabled(), row.RulesOf)}, nil
}

func proof(q *request) (row.Proof, error) { return Prove(q.Context(), q.version, q.Text("path")) }

// proofBytes covers the hashes of a proof.
const proofBytes = 16 << 10

// Prove returns the row at a path, or the lack of it, with its proof.
func Prove(ctx context.Context, version *store.Version, path string) (row.Proof, error) {
	key, err := machine.RowKey(path)
	if err != nil {
		return row.Proof{}, err
	}
	value, proof, err := version.Prove(key)
	if err == nil {
		err = budget.Reserve(ctx, proofBytes+2*rowBytes(value)) // The proof holds the value again.
	}
	if err != nil {
		return row.Proof{}, err
	}
	encoded, err := proof.Marshal()
	return row.Proof{Height: version.Height(), Key: []byte(key), Value: value, Proof: encoded}, err
}

func accounts(q *request) (row.Page[row.Account], error) {
	readable := func(a *pb.Account) row.Account { return row.AccountOf(a) }
	return page(q.Accounts(q.Text("from"), q.limit()+1), q.limit(), readable, (*pb.Account).GetName), nil
}

func account(q *request) (row.Account, error) {
	stored, err := q.Account(q.Text("name"))
	if err != nil {
		return row.Account{}, err
	}
	return row.AccountOf(stored, q.Keys(stored.Name)...), nil
}

func validators(q *request) (row.Page[row.Validator], error) {
	return row.Page[row.Validator]{Rows: convert(q.Validators(), row.ValidatorOf)}, nil
}

func proposals(q *request) (row.Page[row.Proposal], error) {
	stored := q.Proposals(q.Number("before"), q.limit()+1)
	return page(stored, q.limit(), q.proposalRow, func(p *pb.Proposal) string { return before(p.Id) }), nil
}

func proposal(q *request) (row.Proposal, error) {
	if p := q.Proposal(q.Number("id")); p != nil {
		return q.proposalRow(p), nil
	}
	return row.Proposal{}, pb.Code_NO_PROPOSAL.Errorf("there is no proposal %d", q.Number("id"))
}

func (q *request) proposalRow(p *pb.Proposal) row.Proposal {
	readable := row.ProposalOf(p)
	if p.Verdict == pb.Verdict_PENDING {
		readable.Awaited = append(readable.Awaited, q.Awaited(p)...)
	}
	return readable
}
