package bot

import (
	"context"
	"time"

	pb "github.com/arcade/arcade/proto/arcade/v1"
)

const (
	retryPause = 250 * time.Millisecond
	// busyPatience is how long WhileBusy keeps asking.
	busyPatience = 30 * time.Second
)

// busy reports whether a node that is up has turned a request away for now.
func busy(err error) bool {
	code := pb.CodeOf(err)
	return code == pb.Code_BUSY || code == pb.Code_RATE_LIMITED
}

// WhileBusy asks again while the node says that it is busy. Unlike Read it gives up at
// once on a node that cannot be reached, so it suits the start and the end of a run.
func WhileBusy[T any](ctx context.Context, ask func(context.Context) (T, error)) (T, error) {
	for deadline := time.Now().Add(busyPatience); ; {
		answer, err := ask(ctx)
		if !busy(err) || time.Now().After(deadline) || !pause(ctx) {
			return answer, err
		}
	}
}

// Retryable reports whether a call that failed may well work later. An error without
// a code is the network's, or that of a proxy before a node that is down.
func Retryable(err error) bool {
	switch pb.CodeOf(err) {
	case pb.Code_OK, pb.Code_BUSY, pb.Code_RATE_LIMITED, pb.Code_BLOCK_FULL, pb.Code_OUTCOME_UNKNOWN, pb.Code_INTERNAL,
		pb.Code_EXPIRED, pb.Code_NONCE_USED, pb.Code_NONCE_TOO_OLD:
		return true
	}
	return false
}

// overtaken reports whether an action was refused because another came first.
func overtaken(err error) bool {
	switch pb.CodeOf(err) {
	case pb.Code_STALE_REVISION, pb.Code_GAME_ENDED, pb.Code_NO_GAME, pb.Code_NO_CHALLENGE, pb.Code_NO_OFFER,
		pb.Code_NOTHING_TO_UNDO, pb.Code_OFFER_REPEATED, pb.Code_LIMIT_REACHED, pb.Code_NOTHING_TO_CLAIM, pb.Code_WRONG_STAGE:
		return true
	}
	return false
}

// Read asks the node until it answers or refuses.
func Read[T any](ctx context.Context, ask func() (T, error)) (T, error) {
	for {
		answer, err := ask()
		if err == nil || !Retryable(err) {
			return answer, err
		}
		if !pause(ctx) {
			return answer, ctx.Err()
		}
	}
}

// pause waits before another try, and reports whether ctx is still live.
func pause(ctx context.Context) bool {
	select {
	case <-time.After(retryPause):
		return true
	case <-ctx.Done():
		return false
	}
}
