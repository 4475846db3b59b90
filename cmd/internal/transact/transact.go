// Package transact sends the transactions of every command, screen and bot. Where the
// cause of a failure is not in the refusal, it asks the node and adds the cause.
package transact

import (
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/internal/rulebook"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/machine"
)

// askTimeout bounds the question to the node, which may be the one that does not answer.
const askTimeout = 2 * time.Second

// Signer is a client's signer whose Send explains its failures.
type Signer struct {
	*client.Signer
	node *client.Client
}

// NewSigner returns the signer of an account, whose transactions go to a node.
func NewSigner(node *client.Client, account string, key ed25519.PrivateKey) *Signer {
	return &Signer{node.Signer(account, key), node}
}

// Send signs actions and waits for their outcome. An error keeps the code of the refusal.
func (s *Signer) Send(ctx context.Context, actions ...pb.ActionKind) (row.Receipt, error) {
	receipt, err := s.Signer.Send(ctx, actions...)
	return receipt, s.explain(ctx, err, actions...)
}

// SendMove is Send for one of many matches that are played at once.
func (s *Signer) SendMove(ctx context.Context, move pb.ActionKind) (row.Receipt, error) {
	receipt, err := s.Signer.SendMove(ctx, move)
	return receipt, s.explain(ctx, err, move)
}

func (s *Signer) explain(ctx context.Context, err error, actions ...pb.ActionKind) error {
	if err == nil || errors.Is(ctx.Err(), context.Canceled) {
		return err
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), askTimeout)
	defer cancel()
	switch pb.CodeOf(err) {
	case pb.Code_BAD_ENCODING, pb.Code_BAD_CHANGE, pb.Code_BAD_TERMS:
		err = ExplainProtocol(ctx, s.node, err, requires(actions))
	case pb.Code_EXPIRED, pb.Code_KEY_EXPIRED, pb.Code_NONCE_AHEAD, pb.Code_BUSY, pb.Code_OUTCOME_UNKNOWN:
		err = s.explainClock(ctx, err)
	}
	return err
}

// Decline turns down the opponent's offer of one kind, or all their offers if kind is empty.
// Under protocol 1 an action cannot name the kind, so the other offers always go with it.
func (s *Signer) Decline(ctx context.Context, m row.Match, kind string) (row.Receipt, error) {
	info, err := s.node.Info(ctx)
	if err != nil {
		return row.Receipt{}, err
	}
	act := m.Act(s.Account())
	if info.Protocol >= 2 {
		act.Offer = pb.OfferKind(pb.OfferKind_value[strings.ToUpper(kind)])
	}
	return s.Send(ctx, &pb.Action_DeclineOffer{DeclineOffer: act})
}

// requires returns the first protocol that allows some actions. The schema alone does not tell that of a challenge's terms.
func requires(actions []pb.ActionKind) uint32 {
	needed := machine.Requires(actions...)
	for _, kind := range actions {
		terms := (&pb.Action{Kind: kind}).GetChallenge().GetTerms()
		if terms.GetTotal() != 0 && terms.GetPerMove() != 0 || len(strings.Fields(terms.GetOpening())) > rulebook.OpeningLimit(1) {
			needed = max(needed, 2)
		}
	}
	return needed
}

// ExplainProtocol replaces the refusal of a chain that is too old for what was asked. A
// node of an older release can only say that it does not understand it.
func ExplainProtocol(ctx context.Context, node *client.Client, refusal error, needed uint32) error {
	info, err := node.Info(ctx)
	if err != nil || info.Protocol >= needed {
		return refusal
	}
	return protocolTooLow(pb.CodeOf(refusal), info.Protocol, needed)
}

// RequireProtocol refuses a chain that is too old for what a command is about to do.
func RequireProtocol(ctx context.Context, node *client.Client, needed uint32) error {
	info, err := node.Info(ctx)
	if err != nil || info.Protocol >= needed {
		return err
	}
	return protocolTooLow(pb.Code_NOT_FOUND, info.Protocol, needed)
}

func protocolTooLow(code pb.Code, running, needed uint32) error {
	return code.Errorf(`this needs protocol %d, and the chain runs protocol %d. Its validators raise it by a vote: "arcade council propose protocol %d"`,
		needed, running, running+1)
}

// explainClock adds what the node knows of a wrong clock, unless the refusal has said it.
func (s *Signer) explainClock(ctx context.Context, failure error) error {
	status, err := s.node.Node(ctx)
	var report string
	switch {
	case err != nil:
	case status.Status == row.NodeWrongClock:
		report = status.Detail
	case status.ClockSkewMs != 0 && pb.CodeOf(failure) == pb.Code_OUTCOME_UNKNOWN:
		// Another validator's clock may be why no block comes.
		report = strings.Join(status.Warnings, "; ")
	}
	if strings.Contains(failure.Error(), report) {
		return failure
	}
	return fmt.Errorf("%w. The node reports: %s", failure, report)
}
