package bot

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/draw"
	"github.com/arcade/arcade/cmd/internal/engine"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
)

const (
	// maxGrants is how many takebacks and restarts are granted in a match. Without a
	// limit, an opponent could keep the match going for ever.
	maxGrants = 10
	// offerPause is how long the bot waits before it declines an offer. Players often
	// offer and then move at once, and a decline that crossed the move would fail.
	offerPause = time.Second
	// AbortWindow is how long a player that is stopping keeps offering to abort. A move
	// clears an offer, so it is made again in each position.
	AbortWindow = 5 * time.Second
	// blockPause is how soon a match is first read again while it waits for the next block.
	blockPause = 25 * time.Millisecond
	// idleWait is how soon a match is read again if no event prompts it.
	idleWait = time.Minute
)

// match is a challenged match that is being played.
type match struct {
	*Player
	chooser moveChooser
	// park, if set, frees the match's slot. It is called once an opponent with no short
	// clock has been silent for patience. From then on the match is slotless.
	park     func()
	patience time.Duration
	// agreesToAbort, if set, says whether the opponent's offer to abort is accepted.
	agreesToAbort func(row.Match) bool
	// stopping is closed when the player wants the match aborted, and stoppedAt is when that was seen.
	stopping  <-chan struct{}
	stoppedAt time.Time
	// abortSentAt is the revision at which an abort was last sent.
	abortSentAt uint64

	search *search
	mover  mover
	grants int
	// revision is that of the position, which has stood since seen.
	revision      uint64
	seen, offered time.Time
}

// StartEngine starts an engine for a coming match. Pass it to Play, or close it. For the
// built-in bot it is nil.
func (p *Player) StartEngine(mode *game.BoardMode) *engine.Instance {
	if p.Engine == nil {
		return nil
	}
	return p.Engine.Start(mode)
}

// Play plays a match to its end, and returns its record. Without a loaded engine it
// starts one. Once stopping is closed it offers to abort, and plays on if that is refused.
func (p *Player) Play(ctx context.Context, id uint64, loaded *engine.Instance, stopping <-chan struct{}) (row.Match, error) {
	return (&match{Player: p, chooser: moveChooser{Player: p, instance: loaded}, stopping: stopping}).play(ctx, id)
}

func (p *match) play(ctx context.Context, id uint64) (row.Match, error) {
	changed, stop := p.Follow(id)
	defer stop()
	defer p.chooser.stopEngine(ctx)
	defer p.stopSearch()
	moving, stopMoving := context.WithCancel(ctx)
	defer p.mover.sending.Wait()
	defer stopMoving()
	timer := time.NewTimer(idleWait)
	defer timer.Stop()
	var m row.Match
	for current := false; ; {
		if !current {
			select {
			case <-changed:
			default:
			}
			var err error
			if m, err = Read(ctx, func() (row.Match, error) { return p.Node.Match(ctx, id) }); err != nil {
				return m, err
			}
		}
		if p.revision == 0 {
			p.begin(m)
		}
		if m.Ended {
			p.logMove(m)
			p.finish(m)
			p.stopSearch()
			p.chooser.finishEngine(ctx, m)
			return m, nil
		}
		p.see(m)
		wait, err := p.act(moving, m)
		if err != nil {
			return m, err
		}
		if current = false; wait == 0 {
			continue
		}
		var search <-chan struct{}
		if p.search != nil && !p.search.taken {
			search = p.search.done
		}
		timer.Reset(wait)
		select {
		case brought := <-changed:
			// A record is read, for its board. And the stream may lag behind a row that was read.
			if current = brought != nil && !brought.Ended; current && brought.Revision >= m.Revision {
				m = *brought
			}
		case <-search:
			p.search.taken, current = true, p.search.err == nil
		case err := <-p.mover.failure():
			if p.mover.forget(); err != nil {
				return m, err
			}
		case <-p.mover.unsettled:
			p.mover.unsettled = nil
		case <-p.stopping:
			p.stopping, p.stoppedAt = nil, time.Now()
		case <-timer.C:
		case <-ctx.Done():
			return m, ctx.Err()
		}
	}
}

// see ends what belonged to an earlier position.
func (p *match) see(m row.Match) {
	if m.Revision == p.revision && m.Winner == "none" {
		return
	}
	p.logMove(m)
	// If the turn has come straight back, the clock may still show what the last move left of it.
	if sent := p.mover.sent; sent != nil && m.Turn == p.Name() && m.Clocks != nil && m.Clocks.Running == p.Name() {
		p.mover.unsettled = sent.done
	}
	p.mover.forget()
	p.stopSearch()
	p.revision, p.seen, p.offered = m.Revision, time.Now(), time.Time{}
}

// logMove is for a position that follows the one on which a move was sent.
func (p *match) logMove(m row.Match) {
	if sent := p.mover.sent; sent != nil && len(m.Moves) > sent.ply {
		p.log("move", m.ID, m.Opponent(p.Name()), "match %d: played %s", m.ID, m.Moves[sent.ply])
	}
}

// act does what the match calls for, and returns how soon to look again unprompted.
func (p *match) act(ctx context.Context, m row.Match) (time.Duration, error) {
	me := p.Name()
	offers := slices.DeleteFunc(slices.Clone(m.Offers), func(o row.Offer) bool { return o.By == me })
	request := slices.IndexFunc(offers, func(o row.Offer) bool { return o.Kind != "draw" })
	switch {
	case m.Winner != "none" || m.Aborted:
		return idleWait, nil
	case p.wantsAbort(m):
		p.abortSentAt = m.Revision
		// The wish holds in any position, so a move that crosses it must not void it.
		act := m.Act(me)
		act.Revision = 0
		return 0, p.do(ctx, m, &pb.Action_Abort{Abort: act}, "offer", "asked to abort")
	case m.Clocks != nil && m.Clocks.Fallen == me:
		return idleWait, nil
	case m.Clocks != nil && m.Clocks.Fallen != "":
		return 0, p.do(ctx, m, &pb.Action_Claim{Claim: m.Act(me)}, "offer", "claimed the fallen flag")
	case request >= 0 && m.Terms.Takebacks && p.grants < maxGrants:
		p.grants++
		var grant pb.ActionKind = &pb.Action_Undo{Undo: m.Act(me)}
		if offers[request].Kind == "restart" {
			grant = &pb.Action_Restart{Restart: m.Act(me)}
		}
		return 0, p.do(ctx, m, grant, "offer", "granted a "+offers[request].Kind)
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
	case p.park != nil && !p.chooser.slotless && !clockOf(m.Terms).Short():
		if wait := p.patience - time.Since(p.seen); wait > 0 {
			return wait, nil
		}
		p.chooser.stopEngine(ctx)
		p.chooser.slotless = true
		p.park()
		p.log("aside", m.ID, m.Turn, "match %d: %s is away, so it goes on without a slot", m.ID, m.Turn)
	}
	return idleWait, nil
}

// wantsAbort reports whether to offer an abort, or to agree to one.
func (p *match) wantsAbort(m row.Match) bool {
	switch {
	case m.AbortOfferedBy == p.Name() || p.abortSentAt == m.Revision:
		return false
	case m.AbortOfferedBy != "" && p.agreesToAbort != nil && p.agreesToAbort(m):
		return true
	}
	return time.Since(p.stoppedAt) < AbortWindow
}

func (p *match) move(ctx context.Context, m row.Match) (time.Duration, error) {
	me := p.Name()
	switch {
	case p.mover.sent != nil || p.mover.unsettled != nil:
		return idleWait, nil
	case m.Clocks != nil && draw.TimeLeft(m, me) == 0:
		// Either the match is lost, or the chain has yet to take an outage off the clock.
		return retryPause, nil
	case p.search == nil:
		p.search = p.chooser.startSearch(ctx, m)
		return idleWait, nil
	case !p.search.taken:
		return idleWait, nil
	case mayBeTakenBack(m, me):
		return min(blockPause+time.Since(p.seen)/4, retryPause), nil
	case p.search.err != nil:
		if wait := AbortWindow - time.Since(p.stoppedAt); wait > 0 {
			return wait, nil // What stops this program may have killed the engine too.
		}
		return 0, p.resign(ctx, m, p.search.err)
	}
	p.mover.send(ctx, p.Player, m, p.search.move)
	return idleWait, nil
}

// mayBeTakenBack reports whether the opponent's last move may yet turn out to have been late.
// The next block decides that. But if they still had time when the move was read, it was
// in time, and to answer at once saves a block.
func mayBeTakenBack(m row.Match, me string) bool {
	clocks := m.Clocks
	return clocks != nil && clocks.Running != me && (clocks.Running == "" || clocks.Held || draw.TimeLeft(m, clocks.Running) == 0)
}

var failures = map[engine.FailureKind]pb.EngineFailure{
	engine.Crash: pb.EngineFailure_FAILURE_CRASH, engine.IllegalMove: pb.EngineFailure_FAILURE_ILLEGAL_MOVE, engine.Hang: pb.EngineFailure_FAILURE_HANG,
}

// resign says how the engine failed, on a chain that can record it.
func (p *match) resign(ctx context.Context, m row.Match, cause error) error {
	act := m.Act(p.Name())
	if failure, is := errors.AsType[*engine.Failure](cause); is {
		info, err := Read(ctx, func() (row.Info, error) { return p.Node.Info(ctx) })
		if err != nil {
			return err
		}
		if info.Protocol >= 2 {
			act.Failure = failures[failure.Kind]
		}
	}
	return p.do(ctx, m, &pb.Action_Resign{Resign: act}, "engine", "resigned, because "+cause.Error())
}

func (p *match) do(ctx context.Context, m row.Match, action pb.ActionKind, kind, message string) error {
	_, acted, err := p.Try(ctx, action)
	if acted {
		p.log(kind, m.ID, m.Opponent(p.Name()), "match %d: %s", m.ID, message)
	}
	return err
}

func (p *match) stopSearch() {
	if p.search != nil {
		p.search.stop()
		p.search = nil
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
	p.log("begin", m.ID, opponent, "match %d: playing %s against %s (%s, %s)%s", m.ID, side, opponent, m.Mode, draw.Terms(m.Terms), stage)
	if !m.Ended {
		p.chooser.startEngine(m)
	}
}

func (p *match) finish(m row.Match) {
	opponent := m.Opponent(p.Name())
	if t := p.search; t != nil && t.taken && t.err != nil && (m.Reason == "time" || m.Reason == "forfeit") {
		p.log("engine", m.ID, opponent, "match %d: %s", m.ID, t.err)
	}
	message := fmt.Sprintf("match %d against %s: %s after %d moves", m.ID, opponent, draw.Status(m), len(m.Moves))
	for _, change := range m.Ratings {
		if change.Player == p.Name() {
			message += fmt.Sprintf("; rated %.0f (%+.0f)", change.After, change.After-change.Before)
		}
	}
	p.Report(Event{Time: time.Now(), Type: "finish", ID: m.ID, Opponent: opponent, Message: message, Match: &m})
}
