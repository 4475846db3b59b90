package bot

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/draw"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

const (
	// maxFavours is how many takebacks and restarts are granted in a match, which must end.
	maxFavours = 10
	// offerPause lets a player who offers and then moves do so before the refusal,
	// which the move would make fail.
	offerPause = time.Second
)

// match is a challenged match that a seat is playing.
type match struct {
	*Seat
	mind mind
	// If setAside is set, it is called once an opponent with no short clock has been
	// silent for patience. From then on the match has no engine of its own.
	setAside func()
	patience time.Duration

	thought *thought
	favours int
	// revision is that of the position, which has stood since seen.
	revision      uint64
	seen, offered time.Time
}

// Play plays a match to its end, and returns its record.
func (s *Seat) Play(ctx context.Context, id uint64) (row.Match, error) {
	return (&match{Seat: s, mind: mind{Seat: s}}).play(ctx, id)
}

func (p *match) play(ctx context.Context, id uint64) (row.Match, error) {
	changed, stop := p.Follow(id)
	defer stop()
	defer p.mind.rest(ctx)
	defer p.forget()
	for {
		select {
		case <-changed:
		default:
		}
		m, err := Read(ctx, func() (row.Match, error) { return p.Node.Match(ctx, id) })
		if err != nil {
			return m, err
		}
		if p.revision == 0 {
			p.begin(m)
		}
		if m.Ended {
			p.finish(m)
			return m, nil
		}
		if m.Revision != p.revision || m.Winner != "none" {
			p.forget()
			p.revision, p.seen, p.offered = m.Revision, time.Now(), time.Time{}
		}
		wait, err := p.act(ctx, m)
		if err != nil {
			return m, err
		}
		var thought <-chan struct{}
		if p.thought != nil && !p.thought.taken {
			thought = p.thought.done
		}
		select {
		case <-changed:
		case <-thought:
			p.thought.taken = true
		case <-time.After(wait):
		case <-ctx.Done():
			return m, ctx.Err()
		}
	}
}

// act does what the match calls for, and returns how soon to look again unprompted.
func (p *match) act(ctx context.Context, m row.Match) (time.Duration, error) {
	const unhurried = time.Minute
	me := p.Name()
	offers := slices.DeleteFunc(m.Offers, func(o row.Offer) bool { return o.By == me })
	favour := slices.IndexFunc(offers, func(o row.Offer) bool { return o.Kind != "draw" })
	switch {
	case m.Winner != "none":
		return unhurried, nil
	case favour >= 0 && m.Terms.Takebacks && p.favours < maxFavours:
		p.favours++
		var grant pb.ActionKind = &pb.Action_Undo{Undo: m.Act(me)}
		if offers[favour].Kind == "restart" {
			grant = &pb.Action_Restart{Restart: m.Act(me)}
		}
		return 0, p.do(ctx, m, grant, "offer", "granted a "+offers[favour].Kind)
	case m.Turn == me:
		return p.move(ctx, m) // A move answers any offer.
	case len(offers) > 0:
		if p.offered.IsZero() {
			p.offered = time.Now()
		}
		if wait := offerPause - time.Since(p.offered); wait > 0 {
			return wait, nil
		}
		p.offered = time.Time{}
		return 0, p.do(ctx, m, &pb.Action_DeclineOffer{DeclineOffer: m.Act(me)}, "offer", "declined a "+offers[0].Kind)
	case p.setAside != nil && !p.mind.borrows && !clockOf(m.Terms).Short():
		if wait := p.patience - time.Since(p.seen); wait > 0 {
			return wait, nil
		}
		p.mind.rest(ctx)
		p.mind.borrows = true
		p.setAside()
		p.tell("aside", m.ID, m.Turn, "match %d: %s is away, so it goes on without a slot", m.ID, m.Turn)
	}
	return unhurried, nil
}

func (p *match) move(ctx context.Context, m row.Match) (time.Duration, error) {
	me := p.Name()
	switch {
	case m.Clocks != nil && timeLeft(m, me) == 0:
		// Either the match is lost, or the chain has yet to take an outage off the clock.
		return retryPause, nil
	case p.thought == nil:
		p.thought = p.mind.think(ctx, m)
		return time.Minute, nil
	case !p.thought.taken || m.Clocks != nil && m.Clocks.Running != me:
		// Until the clock names us, the opponent's move may turn out to have been late.
		return time.Minute, nil
	case p.thought.err != nil:
		return 0, p.do(ctx, m, &pb.Action_Resign{Resign: m.Act(me)}, "engine", "resigned, because "+p.thought.err.Error())
	}
	return 0, p.do(ctx, m, m.Move(me, p.thought.move), "move", "played "+p.thought.move)
}

func (p *match) do(ctx context.Context, m row.Match, action pb.ActionKind, kind, deed string) error {
	_, acted, err := p.Try(ctx, action)
	if acted {
		p.tell(kind, m.ID, m.Opponent(p.Name()), "match %d: %s", m.ID, deed)
	}
	return err
}

func (p *match) forget() {
	if p.thought != nil {
		p.thought.stop()
		p.thought = nil
	}
}

func (p *match) begin(m row.Match) {
	opponent, side, stage := m.Opponent(p.Name()), "second", ""
	if m.Host == p.Name() {
		side = "first"
	}
	if len(m.Moves) > len(m.Terms.Opening)+1 {
		stage = fmt.Sprintf(", from move %d", len(m.Moves)+1)
	}
	p.tell("begin", m.ID, opponent, "match %d: playing %s against %s (%s, %s)%s", m.ID, side, opponent, m.Mode, draw.Terms(m.Terms), stage)
	if !m.Ended {
		p.mind.wake(m)
	}
}

func (p *match) finish(m row.Match) {
	opponent := m.Opponent(p.Name())
	if t := p.thought; t != nil && t.taken && t.err != nil && m.Reason == "time" {
		p.tell("engine", m.ID, opponent, "match %d: %s", m.ID, t.err)
	}
	message := fmt.Sprintf("match %d against %s: %s after %d moves", m.ID, opponent, draw.Status(m), len(m.Moves))
	for _, change := range m.Ratings {
		if change.Player == p.Name() {
			message += fmt.Sprintf("; rated %.0f (%+.0f)", change.After, change.After-change.Before)
		}
	}
	p.Report(Event{Time: time.Now(), Type: "finish", ID: m.ID, Opponent: opponent, Message: message, Match: &m})
}
