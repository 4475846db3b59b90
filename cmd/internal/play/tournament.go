package play

import (
	"context"
	"iter"
	"slices"
	"sync"
	"time"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/transact"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// A tournament is read again no sooner than this after the last time. A larger one is dearer to read.
const (
	leastReadPause     = 200 * time.Millisecond
	readPauseByEntrant = 4 * time.Millisecond
	mostReadPause      = time.Second
)

// TournamentProtocol is the first protocol that has tournaments.
const TournamentProtocol = 2

// mostRows is the largest page that a node gives.
const mostRows = 1000

// TournamentState is a tournament and the matches that are in play in it.
type TournamentState struct {
	row.Tournament
	Matches []row.Match `json:"matches"`
}

// PlaceOf returns a player's row in the standings, and whether they have one.
func PlaceOf(t row.Tournament, player string) (row.Place, bool) {
	if i := slices.IndexFunc(t.Standings, func(p row.Place) bool { return p.Player == player }); i >= 0 {
		return t.Standings[i], true
	}
	return row.Place{}, false
}

// Join enters the signer in a tournament, unless they are in it already. It reports whether it did.
func Join(ctx context.Context, node *client.Client, signer *transact.Signer, id uint64) (joined bool, err error) {
	entered := func() bool {
		t, _ := node.Tournament(ctx, id) // If this fails, joining says why.
		place, found := PlaceOf(t, signer.Account())
		return found && place.Withdrawn == ""
	}
	if entered() {
		return false, nil
	}
	if _, err = signer.Send(ctx, &pb.Action_Join{Join: &pb.Entry{Tournament: id}}); err != nil && entered() {
		return false, nil //nolint:nilerr // Another device was quicker, or only the answer was lost.
	}
	return err == nil, err
}

// FindTournament returns the tournament that a user has named, or says if the chain is too old to have any.
func FindTournament(ctx context.Context, node *client.Client, id uint64) (row.Tournament, error) {
	t, err := node.Tournament(ctx, id)
	if code := pb.CodeOf(err); code == pb.Code_NO_TOURNAMENT || code == pb.Code_NOT_FOUND {
		err = transact.ExplainProtocol(ctx, node, err, TournamentProtocol)
	}
	return t, err
}

// ReadTournament returns a tournament with its matches in play.
func ReadTournament(ctx context.Context, node *client.Client, id uint64) (TournamentState, error) {
	t, err := FindTournament(ctx, node, id)
	state := TournamentState{t, []row.Match{}}
	if err != nil || t.Pairings == nil || t.Running == 0 {
		return state, err
	}
	running, err := node.TournamentMatches(ctx, id, client.Paging{Limit: mostRows})
	state.Matches = append(state.Matches, running.Rows...)
	return state, err
}

// FollowTournament is Follow for ReadTournament. Changes that come in quick succession are read together.
func FollowTournament(ctx context.Context, node *client.Client, id uint64) iter.Seq2[TournamentState, error] {
	return func(yield func(TournamentState, error) bool) {
		var watching sync.WaitGroup
		defer watching.Wait()
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		changed := make(chan struct{}, 1)
		notify := func() {
			select {
			case changed <- struct{}{}:
			default:
			}
		}
		watching.Go(func() {
			//nolint:errcheck // A lost stream is a reason to read, which then gives the error.
			for range Follow(ctx, node, client.Topic{Tournament: id}, func(u row.Update) (row.Update, error) { return u, nil }) {
				notify()
			}
		})
		for {
			select {
			case <-changed:
			case <-ctx.Done():
				return
			}
			state, err := ReadTournament(ctx, node, id)
			if ctx.Err() != nil || !yield(state, err) {
				return
			}
			if err != nil {
				notify()
			}
			select {
			case <-time.After(min(leastReadPause+time.Duration(state.Entrants)*readPauseByEntrant, mostReadPause)):
			case <-ctx.Done():
			}
		}
	}
}

// Results yields the results of a tournament that follow the first few, up to the last that its row counts.
func Results(ctx context.Context, node *client.Client, t row.Tournament, after int) iter.Seq2[row.TournamentResult, error] {
	return func(yield func(row.TournamentResult, error) bool) {
		for after < t.Results {
			page, err := node.TournamentResults(ctx, t.ID, after+1, min(t.Results-after, mostRows))
			if err == nil && len(page.Rows) == 0 {
				err = pb.Code_NOT_FOUND.Errorf("the node has no result %d of tournament %d, which has %d", after+1, t.ID, t.Results)
			}
			if err != nil {
				yield(row.TournamentResult{}, err)
				return
			}
			for _, result := range page.Rows {
				if after++; !yield(result, nil) {
					return
				}
			}
		}
	}
}
