package play

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// maxMeetTries bounds how often Meet looks again because the opponent acted first.
const maxMeetTries = 3

// ShortLifetime is how long a challenge stands whose sender must be there when it is
// accepted: one with a short clock, which starts at that moment, or one from a screen.
const ShortLifetime = 15 * time.Minute

// Wish is the game that a player wants with an opponent.
type Wish struct {
	// Mode may be empty to take whatever the two have going. So may Opponent, with an
	// Invite, to challenge anyone.
	Game, Mode, Opponent string
	// Invite is the challenge to send. Without one the wish is for a plain game.
	Invite *pb.Invite
	// Fresh passes over the games that are running.
	Fresh bool
}

// Rematch wishes for an ended match again, with the sides changed.
func Rematch(m row.Match, me string) Wish {
	t := m.Terms
	invite := &pb.Invite{Game: m.GameName, Mode: m.Mode, To: m.Opponent(me), Terms: &pb.Terms{
		Opening: strings.Join(t.Opening, " "), Rated: t.Rated, Takebacks: t.Takebacks,
		Total: t.TotalMS * 1000, Increment: t.IncrementMS * 1000, PerMove: t.PerMoveMS * 1000,
	}, Lifetime: ShortLifetime.Microseconds()}
	if me == m.Host {
		invite.Starter = pb.Starter_RECEIVER
	}
	return Wish{Game: m.GameName, Mode: m.Mode, Opponent: invite.To, Invite: invite, Fresh: true}
}

func (w Wish) fits(game, mode string, terms *row.Terms) bool {
	if game != w.Game || w.Mode != "" && mode != w.Mode {
		return false
	}
	if w.Invite == nil {
		return true
	}
	asked := w.Invite.Terms
	return terms != nil && terms.Rated == asked.Rated && (asked.Total == 0 && asked.PerMove == 0 ||
		terms.TotalMS == asked.Total/1000 && terms.IncrementMS == asked.Increment/1000 && terms.PerMoveMS == asked.PerMove/1000)
}

// Meet resumes the pair's running game, else accepts the opponent's challenge, else
// opens a game or sends a challenge. If both call it at once they get the same game.
func (p Player) Meet(ctx context.Context, w Wish) (t Table, err error) {
	for range maxMeetTries {
		t, err = p.meet(ctx, w)
		if code := pb.CodeOf(err); code != pb.Code_STALE_REVISION && code != pb.Code_NO_CHALLENGE {
			break
		}
	}
	return t, err
}

func (p Player) meet(ctx context.Context, w Wish) (Table, error) {
	if w.Opponent == "" {
		return p.challenge(ctx, w)
	}
	if w.Opponent == p.Name() {
		return Table{}, pb.Code_SAME_PLAYER.Errorf("challenger shouldn't be the same as host: two players at one keyboard use --vs local")
	}
	// The challenges are read first: one that is accepted meanwhile is then among the games.
	theirs, err := p.standing(ctx, w, w.Opponent, p.Name())
	if err != nil {
		return Table{}, err
	}
	mine, err := p.standing(ctx, w, p.Name(), w.Opponent)
	if err != nil {
		return Table{}, err
	}
	games, err := p.Node.Between(ctx, w.Game, p.Name(), w.Opponent)
	if err != nil {
		return Table{}, err
	}
	running := slices.DeleteFunc(slices.Clone(games), func(m row.Match) bool {
		return w.Fresh || m.Ended || !w.fits(m.GameName, m.Mode, m.Terms)
	})
	switch {
	case len(running) > 0:
		return TableOf(Likeliest(running)), nil
	case theirs != 0:
		return p.Accept(ctx, theirs)
	case mine != 0:
		return Table{ID: mine}, nil
	case w.Invite != nil:
		return p.challenge(ctx, w)
	}
	return p.openPlain(ctx, w, games)
}

// Likeliest returns the one of a pair's games that either of them would mean: one
// that runs, then a challenged match, then the one that changed last.
func Likeliest(games []row.Match) row.Match {
	weight := func(m row.Match) int {
		switch {
		case m.Ended:
			return 0
		case m.ID == 0:
			return 1
		}
		return 2
	}
	return slices.MaxFunc(games, func(a, b row.Match) int {
		return cmp.Or(cmp.Compare(weight(a), weight(b)), cmp.Compare(a.Revision, b.Revision))
	})
}

// standing returns the ID of the oldest challenge that fits the wish, or 0.
func (p Player) standing(ctx context.Context, w Wish, from, to string) (uint64, error) {
	sent, err := p.Node.Challenges(ctx, client.ChallengeQuery{From: from, To: to})
	for _, c := range sent.Rows {
		if w.fits(c.Game, c.Mode, c.Terms) {
			return c.ID, nil
		}
	}
	return 0, err
}

// Accept starts the match that a challenge offers.
func (p Player) Accept(ctx context.Context, id uint64) (Table, error) {
	_, err := p.Signer.Send(ctx, &pb.Action_Accept{Accept: &pb.Answer{Id: id}})
	return Table{ID: id}, err
}

// Withdraw takes back the player's challenge.
func (p Player) Withdraw(ctx context.Context, id uint64) error {
	_, err := p.Signer.Send(ctx, &pb.Action_Withdraw{Withdraw: &pb.Answer{Id: id}})
	return err
}

func (p Player) challenge(ctx context.Context, w Wish) (Table, error) {
	receipt, err := p.Signer.Send(ctx, &pb.Action_Challenge{Challenge: w.Invite})
	if err != nil {
		return Table{}, err
	}
	mine := Table{Sent: true}
	if len(receipt.IDs) > 0 {
		mine.ID = receipt.IDs[0]
	}
	if w.Opponent == "" {
		return mine, nil
	}
	// Of two challenges that crossed, the later gives way. Its sender is sure to see both.
	if theirs, _ := p.standing(ctx, w, w.Opponent, p.Name()); theirs != 0 && theirs < mine.ID {
		withdraw, accept := &pb.Action_Withdraw{Withdraw: &pb.Answer{Id: mine.ID}}, &pb.Action_Accept{Accept: &pb.Answer{Id: theirs}}
		if _, err := p.Signer.Send(ctx, withdraw, accept); err == nil {
			return Table{ID: theirs}, nil
		}
	}
	return mine, nil
}

func (p Player) openPlain(ctx context.Context, w Wish, games []row.Match) (Table, error) {
	me := p.Name()
	g, err := p.Box.Games.Find(w.Game)
	if err != nil {
		return Table{}, err
	}
	mode, err := g.Board(w.Mode)
	if err != nil {
		return Table{}, err
	}
	// The opponent may still sit at a game that has ended, so that one starts again.
	if ended := slices.DeleteFunc(slices.Clone(games), func(m row.Match) bool { return m.ID != 0 || m.Mode != mode.Name }); len(ended) > 0 {
		m := Likeliest(ended)
		_, err := p.Signer.Send(ctx, &pb.Action_Restart{Restart: m.Act(me)})
		return TableOf(m), err
	}
	mine := Table{Game: w.Game, Host: me, Challenger: w.Opponent}
	actions := []pb.ActionKind{&pb.Action_Create{Create: &pb.Create{Game: w.Game, Host: me, Challenger: w.Opponent, Mode: w.Mode}}}
	for _, m := range games {
		if m.ID != 0 || m.Host != me {
			continue
		}
		if !m.Ended {
			return Table{}, pb.Code_GAME_EXISTS.Errorf(`game already exists in the mode %s: finish it, or "arcade close %s %s"`, m.Mode, w.Game, w.Opponent)
		}
		actions = slices.Insert(actions, 0, pb.ActionKind(&pb.Action_Close{Close: m.Act(me)}))
	}
	if _, err := p.Signer.Send(ctx, actions...); err != nil {
		return Table{}, err
	}
	// Of two games that were opened at once, the later gives way.
	games, _ = p.Node.Between(ctx, w.Game, me, w.Opponent) // Unread, the player's own stands.
	own := slices.IndexFunc(games, func(m row.Match) bool { return TableOf(m) == mine })
	for _, m := range games {
		if own >= 0 && m.ID == 0 && m.Host != me && !m.Ended && w.fits(m.GameName, m.Mode, nil) &&
			(len(m.Moves) > 0 || m.Revision < games[own].Revision) {
			_, err := p.Signer.Send(ctx, &pb.Action_Close{Close: games[own].Act(me)})
			return TableOf(m), err
		}
	}
	return mine, nil
}
