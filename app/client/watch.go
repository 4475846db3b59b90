package client

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"time"

	"github.com/arcade/arcade/app/internal/remote"
	"github.com/arcade/arcade/app/internal/wait"
	"github.com/arcade/arcade/app/internal/wire"
	"github.com/arcade/arcade/app/row"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

const (
	// maxSilence is three of a node's heartbeats.
	maxSilence     = 45 * time.Second
	reconnectPause = 250 * time.Millisecond
)

// Topic selects events by at most one of Account, Match, Lobby and Tournament. The zero Topic selects all.
type Topic struct {
	Account string
	// Match is the ID of a challenge, or of the match that it became, or of an attempt.
	Match uint64
	// Lobby is the challenges to anyone, the start and end of every match, and the entries and stages of tournaments.
	Lobby bool
	// Tournament is the ID of one, and includes all that is played in it.
	Tournament uint64
	// WithMatches asks for Update.Matches, which spares a player reading each match again.
	WithMatches bool
}

// Watch follows a topic from the block at height from, or from now if that is
// zero, until ctx ends. It misses no event and repeats none.
//
// Each connection begins with an update without events, which is the moment to
// read the state. A lost connection yields an error that wraps ErrUnreachable, or
// has the code BUSY, and Watch then connects again. Any other error is the last.
func (c *Client) Watch(ctx context.Context, topic Topic, from int64) iter.Seq2[row.Update, error] {
	return func(yield func(row.Update, error) bool) {
		for {
			query := remote.Params("account", topic.Account, "match", topic.Match, "tournament", topic.Tournament, "lobby", topic.Lobby, "with_matches", topic.WithMatches, "from", from)
			err := c.stream(ctx, remote.Route("stream")+query, func(update row.Update) bool {
				from = update.Height + 1
				return yield(update, nil)
			})
			if err == nil || ctx.Err() != nil || !yield(row.Update{}, err) {
				return
			}
			if passing := errors.Is(err, ErrUnreachable) || pb.CodeOf(err) == pb.Code_BUSY; !passing || !wait.For(ctx, reconnectPause) {
				return
			}
		}
	}
}

// stream returns nil only if receive asks it to stop.
func (c *Client) stream(ctx context.Context, path string, receive func(row.Update) bool) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	body, err := remote.Open(ctx, c.url, path, nil)
	if err != nil {
		return err
	}
	defer body.Close()
	watchdog := time.AfterFunc(maxSilence, cancel)
	defer watchdog.Stop()
	lines := bufio.NewScanner(body)
	lines.Buffer(nil, remote.MaxAnswerBytes)
	for lines.Scan() {
		if data, ok := bytes.CutPrefix(lines.Bytes(), []byte("refusal: ")); ok {
			if refusal := wire.ReadRefusal(data); refusal != nil {
				return refusal
			}
		}
		data, ok := bytes.CutPrefix(lines.Bytes(), []byte("data: "))
		if !ok {
			continue
		}
		var update row.Update
		if err := json.Unmarshal(data, &update); err != nil {
			return remote.Unreachable(c.url, err)
		}
		watchdog.Stop()
		if !receive(update) {
			return nil
		}
		watchdog.Reset(maxSilence)
	}
	return remote.Unreachable(c.url, cmp.Or(lines.Err(), io.ErrUnexpectedEOF))
}
