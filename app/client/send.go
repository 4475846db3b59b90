package client

import (
	"context"
	"crypto/ed25519"
	"encoding/hex"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"sync/atomic"
	"time"

	"github.com/arcade/arcade/app/internal/remote"
	"github.com/arcade/arcade/app/internal/wait"
	"github.com/arcade/arcade/app/row"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

const (
	defaultLifetime = 2 * time.Minute
	// patience is how long Submit keeps trying if its context has no deadline.
	patience    = 30 * time.Second
	resendPause = 250 * time.Millisecond
	maxResigns  = 8
)

// Signer signs for one account with one key.
type Signer struct {
	// Lifetime is how long a signed transaction stays valid: two minutes, unless it
	// is changed before the signer is used.
	Lifetime time.Duration
	// OnBusy, if it is set before the signer is used, hears of each refusal after which
	// a transaction waits and is sent again: the node is full, or holds the account to a rate.
	OnBusy func(refusal error)

	client  *Client
	account string
	key     ed25519.PrivateKey
	nonce   atomic.Uint64
	moves   moveQueue
}

// Signer returns a signer whose transactions go to this client's node.
func (c *Client) Signer(account string, key ed25519.PrivateKey) *Signer {
	return &Signer{Lifetime: defaultLifetime, client: c, account: account, key: key}
}

// Account returns the name that the signer signs for.
func (s *Signer) Account() string { return s.account }

// PublicKey returns the key that the signer signs with.
func (s *Signer) PublicKey() ed25519.PublicKey { return s.key.Public().(ed25519.PublicKey) }

// Sign returns a transaction of actions that succeed or fail together.
func (s *Signer) Sign(ctx context.Context, actions ...pb.ActionKind) ([]byte, error) {
	chainID, err := s.client.ChainID(ctx)
	if err != nil {
		return nil, err
	}
	// The nonce keeps to the wall clock: the chain's lead shrinks, and a nonce can never go back.
	now, ahead := time.Now(), time.Duration(s.client.clockAheadMs.Load())*time.Millisecond
	body := &pb.TxBody{
		Format: pb.TxFormat, ChainId: chainID, Account: s.account, PublicKey: s.PublicKey(),
		Nonce: s.nextNonce(uint64(now.UnixMicro())), Expires: now.Add(ahead + s.Lifetime).UnixMicro(),
	}
	for _, action := range actions {
		body.Actions = append(body.Actions, &pb.Action{Kind: action})
	}
	return pb.Sign(body, s.key), nil
}

func (s *Signer) nextNonce(least uint64) uint64 {
	for {
		last := s.nonce.Load()
		if next := max(last+1, least); s.nonce.CompareAndSwap(last, next) {
			return next
		}
	}
}

// Send signs actions and returns once their outcome is final, as Submit does. It
// signs again only if the node has said for certain that the nonce or the expiry was no good.
func (s *Signer) Send(ctx context.Context, actions ...pb.ActionKind) (row.Receipt, error) {
	return s.send(ctx, actions, s.client.post)
}

// poster sends a transaction once. A refusal of it is in the receipt.
type poster func(ctx context.Context, tx []byte) (row.Receipt, error)

func (s *Signer) send(ctx context.Context, actions []pb.ActionKind, post poster) (row.Receipt, error) {
	heard := func(ctx context.Context, tx []byte) (row.Receipt, error) {
		receipt, err := post(ctx, tx)
		if receipt.Code == pb.Code_BUSY && s.OnBusy != nil {
			s.OnBusy(receipt.Err())
		}
		return receipt, err
	}
	for resigns := 0; ; resigns++ {
		aheadMs := s.client.clockAheadMs.Load()
		tx, err := s.Sign(ctx, actions...)
		if err != nil {
			return row.Receipt{}, err
		}
		receipt, resent, err := s.client.submit(ctx, tx, heard)
		switch code := pb.CodeOf(err); {
		case resent || resigns == maxResigns:
			return receipt, err
		case code == pb.Code_NONCE_USED || code == pb.Code_NONCE_TOO_OLD:
			s.passSpentNonces(ctx)
		case code != pb.Code_EXPIRED || !s.client.learnClockAhead(ctx, aheadMs):
			return receipt, err
		}
	}
}

// learnClockAhead asks whether the node runs ahead of the wall clock on purpose, as it
// does on a chain whose time once ran ahead. It reports whether that explains the
// expiry of a transaction that was signed with an allowance of signedWithMs.
func (c *Client) learnClockAhead(ctx context.Context, signedWithMs int64) bool {
	node, err := c.Node(ctx)
	if err != nil || node.ClockAheadMs <= signedWithMs {
		return false
	}
	c.clockAheadMs.Store(node.ClockAheadMs)
	return true
}

// passSpentNonces catches up with another program that uses this key, or with a
// faster clock. The random step keeps two programs that collided from colliding again.
func (s *Signer) passSpentNonces(ctx context.Context) {
	account, _ := s.client.Account(ctx, s.account) // Without it, the next try fails and says why.
	for _, key := range account.Keys {
		if key.PublicKey == hex.EncodeToString(s.PublicKey()) {
			s.nextNonce(key.Nonce + rand.Uint64N(1000))
		}
	}
}

// SignUp creates the signer's account, on a chain where anyone may.
func (s *Signer) SignUp(ctx context.Context) (row.Receipt, error) {
	return s.Send(ctx, &pb.Action_CreateAccount{CreateAccount: &pb.CreateAccount{Name: s.account, PublicKey: s.PublicKey()}})
}

// Submit sends a signed transaction and returns once its outcome is final. If an
// answer is lost it sends the same bytes again, which cannot act twice, until ctx
// ends or, without a deadline, for half a minute. Then its error has the code
// OUTCOME_UNKNOWN, and the receipt holds the hash to ask about.
func (c *Client) Submit(ctx context.Context, tx []byte) (row.Receipt, error) {
	receipt, _, err := c.submit(ctx, tx, c.post)
	return receipt, err
}

// submit also reports whether a copy whose fate is not known was sent.
func (c *Client) submit(ctx context.Context, tx []byte, post poster) (receipt row.Receipt, inFlight bool, err error) {
	if _, bounded := ctx.Deadline(); !bounded {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, patience)
		defer cancel()
	}
	for {
		earlier := err
		receipt, err = c.submitOnce(ctx, tx, post, inFlight)
		code, lost := pb.CodeOf(err), errors.Is(err, ErrUnreachable)
		// The caller's own deadline says less than the node's last answer.
		if lost && errors.Is(ctx.Err(), context.DeadlineExceeded) && earlier != nil {
			err = earlier
		}
		switch {
		case lost && !inFlight && neverConnected(err):
			return receipt, false, err
		case lost || code == pb.Code_OUTCOME_UNKNOWN:
			inFlight = true
		case code != pb.Code_BUSY && code != pb.Code_BLOCK_FULL && (code != pb.Code_RATE_LIMITED || !inFlight):
			return receipt, inFlight, err
		}
		if wait.For(ctx, resendPause) {
			continue
		}
		if inFlight {
			err = fmt.Errorf("%w: %w", pb.Code_OUTCOME_UNKNOWN.Errorf("the transaction %s may or may not be committed", receipt.Hash), err)
			receipt = row.Receipt{Hash: receipt.Hash, Code: pb.Code_OUTCOME_UNKNOWN, Error: err.Error()}
		}
		return receipt, inFlight, err
	}
}

func (c *Client) submitOnce(ctx context.Context, tx []byte, post poster, inFlight bool) (row.Receipt, error) {
	unsent := row.Receipt{Hash: pb.TxHash(tx)}
	receipt, err := post(ctx, tx)
	if err != nil {
		return unsent, err
	}
	if receipt.Code != pb.Code_OK && inFlight {
		// It may be refused only because the earlier copy went through.
		earlier, err := c.Tx(ctx, unsent.Hash)
		if err == nil {
			c.note(earlier.Receipt)
			return earlier.Receipt, earlier.Err()
		}
		if pb.CodeOf(err) != pb.Code_NOT_FOUND {
			return unsent, err
		}
	}
	return receipt, receipt.Err()
}

func (c *Client) post(ctx context.Context, tx []byte) (row.Receipt, error) {
	receipts, err := c.SubmitAll(ctx, [][]byte{tx})
	if err != nil {
		return row.Receipt{}, err
	}
	return receipts[0], nil
}

func neverConnected(err error) bool {
	failure, ok := errors.AsType[*net.OpError](err)
	return ok && failure.Op == "dial"
}

// SubmitAll sends up to 1,000 signed transactions in one request, once, and returns
// a receipt for each in order. A refusal of one is in its receipt, not in the error.
func (c *Client) SubmitAll(ctx context.Context, txs [][]byte) ([]row.Receipt, error) {
	return c.postAll(ctx, txs, "")
}

func (c *Client) postAll(ctx context.Context, txs [][]byte, query string) ([]row.Receipt, error) {
	answer, err := remote.Call[struct{ Results []row.Receipt }](ctx, c.url, remote.Route("txs")+query, map[string]any{"txs": txs})
	if err == nil && len(answer.Results) != len(txs) {
		err = fmt.Errorf("%s answered %d transactions with %d results", c.url, len(txs), len(answer.Results))
	}
	c.note(answer.Results...)
	return answer.Results, err
}

// Committed returns the chain that this client signs for, and the latest block in
// which a transaction that it sent has succeeded, or zero.
func (c *Client) Committed() (chainID string, height int64) {
	if known := c.chainID.Load(); known != nil {
		return *known, c.committed.Load()
	}
	return "", 0
}

func (c *Client) note(receipts ...row.Receipt) {
	for _, receipt := range receipts {
		for receipt.Code == pb.Code_OK {
			if last := c.committed.Load(); receipt.Height <= last || c.committed.CompareAndSwap(last, receipt.Height) {
				break
			}
		}
	}
}
