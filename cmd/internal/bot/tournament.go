package bot

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/draw"
	"github.com/arcade/arcade/cmd/internal/play"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// tournamentCheck is how often an entrant looks whether its tournament has ended or gone on
// without it, of which its account's stream says nothing. Tests shorten it.
var tournamentCheck = 5 * time.Second

// withoutPeoplesTournaments leaves to the account's owner what they have entered as a person.
func withoutPeoplesTournaments(inbox row.Inbox) row.Inbox {
	forPeople := func(t row.Tournament) bool { return t.Only == "people" }
	inbox.Matches = slices.DeleteFunc(inbox.Matches, func(m row.Match) bool {
		return slices.ContainsFunc(inbox.Tournaments, func(t row.Tournament) bool { return t.ID == m.Tournament && forPeople(t) })
	})
	inbox.Tournaments = slices.DeleteFunc(inbox.Tournaments, forPeople)
	return inbox
}

// reserveForTournaments keeps an engine loaded for the next match of each tournament
// that is under way, and returns how many slots must stay free for those matches.
func (r *round) reserveForTournaments(inbox row.Inbox) (slots int) {
	for _, t := range inbox.Tournaments {
		if t.Game != r.Game.Name || t.Pairings == nil || t.Status != "running" {
			continue
		}
		r.reserveEngine(t.Mode)
		if !slices.ContainsFunc(inbox.Matches, func(m row.Match) bool { return m.Tournament == t.ID }) {
			slots++
		}
	}
	return slots
}

// Join enters a tournament, unless the player is in it already.
func (p *Player) Join(ctx context.Context, id uint64) error {
	for {
		_, err := p.Signer.Send(ctx, &pb.Action_Join{Join: &pb.Entry{Tournament: id}})
		if err == nil || pb.CodeOf(err) == pb.Code_ALREADY_ENTERED {
			return nil
		}
		if !Retryable(err) || !pause(ctx) {
			return err
		}
	}
}

// Enter joins a tournament and plays the player's matches in it, one at a time, until it
// is over or the player is out of it. It returns how the tournament then stands. All that
// it knows is on the chain, so it can be started again at any time.
func (p *Player) Enter(ctx context.Context, t row.Tournament) (row.Tournament, error) {
	g, err := p.Games.Version(t.Game, t.Rules)
	if err != nil {
		return t, err
	}
	mode, err := g.Board(t.Mode)
	if err != nil {
		return t, err
	}
	if _, entered := play.PlaceOf(t, p.Name()); !entered {
		if err := p.Join(ctx, t.ID); err != nil {
			return t, err
		}
	}
	p.log("ready", t.ID, "", "%s is in tournament %d, %s (%s), which is %s", p.Name(), t.ID, t.Name, draw.Terms(t.Pairings.Terms), t.Status)

	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	due := newSignal()
	notice := func(event *pb.Event) {
		if event == nil || event.Id == t.ID && event.Type != "join" || event.Type == "begin" && (event.Host == p.Name() || event.Challenger == p.Name()) {
			due.raise()
		}
	}
	// The tournament's own stream has every move of every match, which is too much for hundreds of entrants.
	go func() { stop(p.Watch(ctx, notice)) }()
	go func() { stop(p.watchLobby(ctx, notice)) }()

	defer p.Engine.StopSpares()
	next := p.StartEngine(mode)
	defer func() { next.Close(ctx) }()
	for {
		inbox, err := Read(ctx, func() (row.Inbox, error) { return p.Node.Inbox(ctx, p.Name()) })
		if i := slices.IndexFunc(inbox.Matches, func(m row.Match) bool { return m.Tournament == t.ID }); i >= 0 {
			// The next match may follow at once, so its engine loads meanwhile.
			loaded := next
			next = p.StartEngine(mode)
			if _, err = p.Play(ctx, inbox.Matches[i].ID, loaded, nil); err == nil {
				continue
			}
		}
		if err != nil {
			return t, causeOf(ctx, err)
		}
		if !slices.ContainsFunc(inbox.Tournaments, func(live row.Tournament) bool { return live.ID == t.ID }) {
			return Read(ctx, func() (row.Tournament, error) { return p.Node.Tournament(ctx, t.ID) })
		}
		select {
		case <-due:
		case <-time.After(tournamentCheck):
		case <-ctx.Done():
			return t, context.Cause(ctx)
		}
	}
}

// causeOf prefers what ended a context to the errors that followed from that.
func causeOf(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// Farewell is the last line of the log of an entrant. The error says why, if they were out before the end.
func Farewell(t row.Tournament, player string) (Event, error) {
	place, entered := play.PlaceOf(t, player)
	event := Event{Time: time.Now(), Type: "tournament", ID: t.ID, Tournament: &t, Message: fmt.Sprintf("tournament %d is %s", t.ID, t.Status)}
	if place.Seed != 0 {
		event.Message += fmt.Sprintf(": %s ranks %d of %d, with +%d =%d -%d and a score of %g", player, place.Rank, len(t.Standings), place.Wins, place.Draws, place.Losses, place.Points)
	}
	if !entered {
		place.Withdrawn = "left"
	}
	why := map[string]string{
		"left": "has left", "absent": "forfeited twice in a row", "removed": "was removed by the organiser", "ineligible": "is no longer what its terms admit",
	}[place.Withdrawn]
	if why != "" {
		return event, fmt.Errorf("%s %s, and so is out of tournament %d", player, why, t.ID)
	}
	return event, nil
}
