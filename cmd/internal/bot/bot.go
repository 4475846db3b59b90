package bot

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
)

const (
	// defaultPatience is how long a silent opponent holds a slot without a short clock.
	defaultPatience = 30 * time.Second
	// tick is how often a bot looks again while something depends on the time.
	tick = time.Second
)

// Bot plays all of an account's matches in one game, and finds more.
type Bot struct {
	*Seat
	Game   game.Game
	Filter Filter
	// Lobby takes challenges to anyone too, and Plain answers in plain games.
	Lobby, Plain bool
	// Targets are challenged on the terms of Invite. The empty name is the lobby.
	Targets []string
	Invite  *pb.Invite
	// Slots is how many matches are played at once.
	Slots int
	// Quota, if set, is how many matches are played before Run returns.
	Quota int

	patience time.Duration
}

// running is a bot at work. Only the goroutine of Run changes it.
type running struct {
	Bot
	limits *pb.Limits
	due    signal
	spare  chan struct{}
	// spawn runs a task whose failure stops the bot.
	spawn func(func() error)

	tables   map[uint64]*table
	finished int
	sent     map[uint64]standing
	// resting holds until when an account is not challenged, and shunned until when
	// its challenges are not accepted.
	resting, shunned map[string]time.Time
}

// table is a match as the bot's own loop sees it.
type table struct {
	opponent string
	aside    atomic.Bool
	ended    atomic.Bool
}

var errQuota = errors.New("the bot has played its matches")

// Run plays until ctx ends or the quota is met, and withdraws the bot's challenges.
// It leaves no engine running.
func (b Bot) Run(ctx context.Context) error {
	info, err := b.Node.Info(ctx)
	if err != nil {
		return err
	}
	work, stop := context.WithCancelCause(ctx)
	var tasks sync.WaitGroup
	r := &running{
		Bot: b, limits: info.Limits, due: newSignal(), spare: make(chan struct{}, 1),
		tables: map[uint64]*table{}, sent: map[uint64]standing{}, resting: map[string]time.Time{}, shunned: map[string]time.Time{},
		spawn: func(task func() error) {
			tasks.Go(func() {
				if err := task(); err != nil {
					stop(err)
				}
			})
		},
	}
	modes := cmp.Or(strings.Join(b.Filter.Modes, ", "), "any mode")
	r.tell("ready", 0, "", "%s plays %s (%s), %d at a time", r.Name(), b.Game.Name, modes, b.Slots)
	r.listen(work)
	stop(r.loop(work))
	tasks.Wait()
	for id := range r.sent {
		tasks.Go(func() { r.Withdraw(ctx, id) })
	}
	tasks.Wait()
	r.clearTables()
	r.tell("stop", 0, "", "stopped; matches finished: %d, still running: %d", r.finished, len(r.tables))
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
			case "challenge", "accept", "decline", "withdraw", "expire":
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
		r.spawn(func() error { return r.watch(ctx, client.Topic{Lobby: true}, notice, func(error) {}) })
	}
}

func (r *running) loop(ctx context.Context) error {
	for {
		var timed <-chan time.Time
		if len(r.Targets) > 0 || len(r.shunned) > 0 {
			timed = time.After(tick)
		}
		select {
		case <-r.due:
		case <-timed:
		case <-ctx.Done():
			return ctx.Err()
		}
		// What has ended before the inbox is read cannot be in it, and be taken up twice.
		r.clearTables()
		inbox, err := Read(ctx, func() (row.Inbox, error) { return r.Node.Inbox(ctx, r.Name()) })
		if err != nil {
			return err
		}
		r.takeUp(ctx, inbox.Matches)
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

func (r *running) clearTables() {
	for id, t := range r.tables {
		if t.ended.Load() {
			delete(r.tables, id)
			r.finished++
		}
	}
}

// busy counts the matches that hold a slot.
func (r *running) busy() (count int) {
	for _, t := range r.tables {
		if !t.aside.Load() {
			count++
		}
	}
	return count
}

// takeUp plays the matches that run already. A short clock cannot wait, so such a
// match is played even if there is no slot for it.
func (r *running) takeUp(ctx context.Context, matches []row.Match) {
	for _, short := range []bool{true, false} {
		for _, m := range matches {
			if m.ID != 0 && m.GameName == r.Game.Name && clockOf(m.Terms).Short() == short {
				r.sit(ctx, m.ID, m.Opponent(r.Name()), !short && r.busy() >= r.Slots)
			}
		}
	}
}

func (r *running) sit(ctx context.Context, id uint64, opponent string, aside bool) {
	delete(r.sent, id)
	if r.tables[id] != nil {
		return
	}
	t := &table{opponent: opponent}
	t.aside.Store(aside)
	r.tables[id] = t
	m := &match{
		Seat: r.Seat, mind: mind{Seat: r.Seat, borrows: aside, spare: r.spare}, patience: cmp.Or(r.patience, defaultPatience),
		setAside: func() {
			t.aside.Store(true)
			r.due.raise()
		},
	}
	r.spawn(func() error {
		_, err := m.play(ctx, id)
		t.ended.Store(err == nil)
		r.due.raise()
		return err
	})
}
