package command

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"syscall"

	"github.com/arcade/arcade/app/client"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// waysOut follow the refusals whose remedy lies in the home, of which the chain knows nothing.
var waysOut = map[pb.Code]string{
	pb.Code_WRONG_CHAIN:     "If another chain has taken the port of this home's node, start that node on a free one; else check --home and --node.",
	pb.Code_UNKNOWN_KEY:     `The key was replaced or revoked, or is of another chain: compare "arcade key list" with "arcade get account NAME".`,
	pb.Code_OUTCOME_UNKNOWN: `Before you repeat the command, ask "arcade get tx HASH".`,
	pb.Code_SUSPENDED:       `The validators lift a suspension with "arcade council propose reinstate NAME".`,
	pb.Code_KEY_EXPIRED:     `Renew it with "arcade account authorize", where the active key is.`,
}

// Explain adds a refusal's code, or the way out of a common trouble.
func Explain(err error) string {
	switch code := pb.CodeOf(err); {
	case waysOut[code] != "":
		return fmt.Sprintf("%s (code %d, %s). %s", err, code, code, waysOut[code])
	case code != pb.Code_OK:
		return fmt.Sprintf("%s (code %d, %s)", err, code, code)
	case errors.Is(err, context.Canceled):
		return "interrupted"
	case errors.Is(err, client.ErrUnreachable) && errors.Is(err, context.DeadlineExceeded):
		return err.Error() + ". It gave no answer in time: check that it is not suspended, overloaded or behind a firewall."
	case errors.Is(err, client.ErrUnreachable):
		return err.Error() + `. Start one with "arcade dev" or "arcade start", or name another with --node.`
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		return err.Error() + ". Check who owns it and may write to it, or choose another place; for the home, that is --home."
	}
	return err.Error()
}

// ErrReported fails a command that has already printed why.
var ErrReported = errors.New("failed")
