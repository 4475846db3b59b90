package bot

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/arcade/arcade/app/row"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
)

const (
	// defaultPatience is how long a match without a short clock waits for a silent
	// opponent before it is parked: it goes on, but gives up its slot.
	defaultPatience = 30 * time.Second
	// tick is how often a bot looks again while something depends on the time.
	tick = time.Second
)

// Bot plays all of an account's matches in one game, and finds more.
type Bot struct {
	*Player
	Game   game.Game
	Filter Filter
	// Lobby takes challenges to anyone too, and Plain answers in plain games.
	Lobby, Plain bool
	// Targets are challenged on the terms of Invite. The empty name is the lobby.
	Targets []string
	Invite  *pb.Invite
	// Slots is how many matches are played at once, each with an engine of its own.
	Slots int
	// Quota, if set, is how many matches are played before Run returns.
	Quota int

	// Tests set these in place of defaultPatience and defaultSlotHold.
	patience, slotHold time.Duration
}

// running is a bot at work. Only the goroutine of Run changes it.
type running struct {
	Bot
	limits    *pb.Limits
	due       signal
	spareSlot chan struct{}
	// spawn runs a task whose failure stops the bot.
	spawn func(func() error)

	matches  map[uint64]*matchState
	standby  standby
	finished int
	sent     map[uint64]sentChallenge
	// cooling says until when an account is not challenged, and ignored until when its
	// challenges are not accepted.
	cooling, ignored map[string]time.Time
}

// matchState is what the bot's main loop knows of a match that another goroutine plays.
type matchState struct {
	opponent string
	parked   atomic.Bool
	ended    atomic.Bool
}

var errQuota = errors.New("the bot has played its matches")

// Run plays until ctx ends or the quota is met, and withdraws the bot's challenges.
// It leaves no engine running.
func (b Bot) Run(ctx context.Context) error {
	info, err := WhileBusy(ctx, b.Node.Info)
	if err != nil {
		return err
	}
	defer b.Engine.StopSpares()
	b.Filter.trusted = slices.Concat(b.Filter.From, b.Targets)
	work, stop := context.WithCancelCause(ctx)
	var tasks sync.WaitGroup
	r := &running{
		Bot: b, limits: info.Limits, due: newSignal(), spareSlot: make(chan struct{}, 1),
		matches: map[uint64]*matchState{}, standby: standby{}, sent: map[uint64]sentChallenge{}, cooling: map[string]time.Time{}, ignored: map[string]time.Time{},
		spawn: func(task func() error) {
			tasks.Go(func() {
				if err := task(); err != nil {
					stop(err)
				}
			})
		},
	}
	modes := cmp.Or(strings.Join(b.Filter.Modes, ", "), "any mode")
	r.log("ready", 0, "", "%s plays %s (%s), %d at a time", r.Name(), b.Game.Name, modes, b.Slots)
	r.listen(work)
	stop(r.loop(work))
	r.keepOnStandby(work, nil)
	tasks.Wait()
	for id := range r.sent {
		tasks.Go(func() { r.Withdraw(ctx, id) })
	}
	tasks.Wait()
	r.forgetEnded()
	r.log("stop", 0, "", "stopped; matches finished: %d, still running: %d", r.finished, len(r.matches))
	if cause := context.Cause(work); ctx.Err() == nil && !errors.Is(cause, errQuota) {
		return cause
	}
	return nil
}

func (r *running) listen(ctx context.Context) {
	plain := &plainGames{running: r, due: newSignal(), waiting: map[string]bool{}}
	if r.Plain {
		r.spawn(func() error { return plain.serve(ctx) })
	}
	notice := func(event *pb.Event) {
		if event == nil {
			r.due.raise()
		} else if event.Game == r.Game.Name {
			switch event.Type {
			case "challenge", "accept", "decline", "withdraw", "expire", "begin", "join", "leave":
				r.due.raise()
			}
		}
	}
	r.spawn(func() error {
		return r.Watch(ctx, func(event *pb.Event) {
			notice(event)
			if r.Plain && (event == nil || event.Id == 0 && event.Game == r.Game.Name && event.Challenger == r.Name()) {
				plain.notice(event.GetHost())
			}
		})
	})
	if r.Lobby {
		r.spawn(func() error { return r.watchLobby(ctx, notice) })
	}
}

func (r *running) loop(ctx context.Context) error {
	for inTournament := false; ; {
		var timed <-chan time.Time
		if len(r.Targets) > 0 || len(r.ignored) > 0 {
			timed = time.After(tick)
		} else if inTournament {
			timed = time.After(tournamentCheck)
		}
		select {
		case <-r.due:
		case <-timed:
		case <-ctx.Done():
			return ctx.Err()
		}
		// Forget ended matches before the inbox is read. The other way round, the inbox
		// could still list a forgotten match, which would then be started again.
		r.forgetEnded()
		inbox, err := Read(ctx, func() (row.Inbox, error) { return r.Node.Inbox(ctx, r.Name()) })
		if err != nil {
			return err
		}
		inbox = withoutPeoplesTournaments(inbox)
		inTournament = len(inbox.Tournaments) > 0
		r.resume(ctx, inbox.Matches)
		if err := r.reviewSent(ctx, inbox.Sent); err != nil {
			return err
		}
		if r.Quota != 0 && r.finished >= r.Quota && r.busy() == 0 {
			return errQuota
		}
		if err := r.matchmake(ctx, inbox); err != nil {
			return err
		}
	}
}

func (r *running) forgetEnded() {
	for id, t := range r.matches {
		if t.ended.Load() {
			delete(r.matches, id)
			r.finished++
		}
	}
}

// busy counts the matches that hold a slot.
func (r *running) busy() (count int) {
	for _, t := range r.matches {
		if !t.parked.Load() {
			count++
		}
	}
	return count
}

// resume plays the matches that run already. A short clock and a tournament cannot wait,
// so such a match is played even if there is no slot for it.
func (r *running) resume(ctx context.Context, matches []row.Match) {
	for _, short := range []bool{true, false} {
		for _, m := range matches {
			if m.ID != 0 && m.GameName == r.Game.Name && clockOf(m.Terms).Short() == short {
				r.startMatch(ctx, m.ID, m.Opponent(r.Name()), m.Mode, !short && m.Tournament == 0 && r.busy() >= r.Slots)
			}
		}
	}
}

func (r *running) startMatch(ctx context.Context, id uint64, opponent, mode string, parked bool) {
	delete(r.sent, id)
	if r.matches[id] != nil {
		return
	}
	t := &matchState{opponent: opponent}
	t.parked.Store(parked)
	r.matches[id] = t
	m := &match{
		Player: r.Player, chooser: moveChooser{Player: r.Player, slotless: parked, spareSlot: r.spareSlot}, patience: cmp.Or(r.patience, defaultPatience),
		agreesToAbort: r.Filter.agreesToAbort(opponent),
		park: func() {
			t.parked.Store(true)
			r.due.raise()
		},
	}
	if !parked {
		m.chooser.instance = r.standby.take(mode)
	}
	r.spawn(func() error {
		_, err := m.play(ctx, id)
		t.ended.Store(err == nil)
		r.due.raise()
		return err
	})
}
