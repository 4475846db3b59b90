package bot

import (
	"context"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// signal wakes a goroutine. Raising it several times before it is read wakes it once.
type signal chan struct{}

func newSignal() signal { return make(signal, 1) }

func (s signal) raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}

// follower holds the latest news of one challenge or match.
type follower chan *row.Match

// tell replaces what has not been read. Only one goroutine at a time may call it.
func (f follower) tell(m *row.Match) {
	select {
	case <-f:
	default:
	}
	f <- m
}

// Follow returns a channel that receives whenever a challenge or match may have changed:
// the match, if the stream has brought it, and otherwise nil. An ID has one follower at a time.
func (p *Player) Follow(id uint64) (changed <-chan *row.Match, stop func()) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.followers == nil {
		p.followers = map[uint64]follower{}
	}
	p.followers[id] = make(follower, 1)
	return p.followers[id], func() {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		delete(p.followers, id)
	}
}

// Notice wakes the matches that an update is about.
func (p *Player) Notice(update row.Update) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	told := map[uint64]bool{}
	for i := range update.Matches {
		if m := &update.Matches[i]; p.followers[m.ID] != nil {
			p.followers[m.ID].tell(m)
			told[m.ID] = true
		}
	}
	for _, event := range update.Events {
		// The press of a clock changes nothing that a player must act on.
		if f := p.followers[event.Id]; f != nil && !told[event.Id] && event.Type != "clock" {
			f.tell(nil)
		}
	}
}

// noticeAll has every match read again.
func (p *Player) noticeAll() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, f := range p.followers {
		f.tell(nil)
	}
}

// Watch follows the account until ctx ends, or the node refuses for good. If notice
// is set, it gets each event, and nil whenever some may have been missed. The opponents
// are played in this program too, against this player alone, and so share its stream.
func (p *Player) Watch(ctx context.Context, notice func(*pb.Event), opponents ...*Player) error {
	players, lost := append([]*Player{p}, opponents...), false
	return p.watch(ctx, client.Topic{Account: p.Name(), WithMatches: true}, func(update row.Update, connected bool) {
		if lost {
			lost = false
			p.log("connected", 0, "", "connected again")
		}
		for _, player := range players {
			if connected {
				player.noticeAll()
			}
			player.Notice(update)
		}
		if notice != nil {
			eachEvent(notice)(update, connected)
		}
	}, func(cause error) {
		if !lost {
			p.log("lost", 0, "", "%s; trying again", cause)
		}
		lost = true
	})
}

// watchLobby is Watch for the lobby, whose events wake no match.
func (p *Player) watchLobby(ctx context.Context, notice func(*pb.Event)) error {
	return p.watch(ctx, client.Topic{Lobby: true}, eachEvent(notice), func(error) {})
}

func eachEvent(notice func(*pb.Event)) func(row.Update, bool) {
	return func(update row.Update, connected bool) {
		if connected {
			notice(nil)
		}
		for _, event := range update.Events {
			notice(event)
		}
	}
}

// watch passes on each update, and whether it is the first of a connection.
func (p *Player) watch(ctx context.Context, topic client.Topic, receive func(update row.Update, connected bool), lost func(error)) error {
	for {
		var trouble error
		first := true
		for update, err := range p.Node.Watch(ctx, topic, 0) {
			if trouble = err; err != nil {
				lost(err)
			} else {
				receive(update, first)
			}
			first = err != nil
		}
		// The blocks that were missed may have been pruned, but reading the state replaces them.
		if pb.CodeOf(trouble) != pb.Code_NOT_FOUND && !Retryable(trouble) {
			return trouble
		}
		if !pause(ctx) {
			return ctx.Err()
		}
	}
}
