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

// ShortLifetime is how long a challenge stays open if its sender has to be present when
// it is accepted. That is so with a short clock, which starts at once, and for a
// challenge that was sent from a screen.
const ShortLifetime = 15 * time.Minute

// Request is the game that a player wants with an opponent.
type Request struct {
	// An empty Mode fits any game of the pair. An empty Opponent, which needs an Invite,
	// challenges anyone.
	Game, Mode, Opponent string
	// Invite is the challenge to send. Without one the request is for a plain game.
	Invite *pb.Invite
	// Fresh asks for a new game even if one is running.
	Fresh bool
}

// Rematch asks to play an ended match again, with the sides changed.
func Rematch(m row.Match, me string) Request {
	t := m.Terms
	invite := &pb.Invite{Game: m.GameName, Mode: m.Mode, To: m.Opponent(me), Terms: &pb.Terms{
		Opening: strings.Join(t.Opening, " "), Rated: t.Rated, Takebacks: t.Takebacks,
		Total: t.TotalMS * 1000, Increment: t.IncrementMS * 1000, PerMove: t.PerMoveMS * 1000, DrawAfter: uint32(t.DrawAfter),
	}, Lifetime: ShortLifetime.Microseconds()}
	if me == m.Host {
		invite.Starter = pb.Starter_RECEIVER
	}
	return Request{Game: m.GameName, Mode: m.Mode, Opponent: invite.To, Invite: invite, Fresh: true}
}

func (want Request) fits(game, mode string, terms *row.Terms) bool {
	if game != want.Game || want.Mode != "" && mode != want.Mode {
		return false
	}
	if want.Invite == nil {
		return true
	}
	asked := want.Invite.Terms
	return terms != nil && terms.Rated == asked.Rated && (asked.DrawAfter == 0 || terms.DrawAfter == int(asked.DrawAfter)) && (asked.Total == 0 && asked.PerMove == 0 ||
		terms.TotalMS == asked.Total/1000 && terms.IncrementMS == asked.Increment/1000 && terms.PerMoveMS == asked.PerMove/1000)
}

// agrees reports whether a challenge may be accepted unseen. Its opening could be lost
// already, so it must have none, or the one that was asked for.
func (want Request) agrees(c row.Challenge) bool {
	return len(c.Terms.Opening) == 0 || strings.Join(c.Terms.Opening, " ") == want.Invite.GetTerms().GetOpening()
}

// Meet resumes the pair's running game, else accepts the opponent's challenge, else
// opens a game or sends a challenge. If both call it at once they get the same game.
// A challenge with an opening that was not asked for is left for the player to see.
func (p Player) Meet(ctx context.Context, want Request) (ref MatchRef, err error) {
	for range maxMeetTries {
		ref, err = p.meet(ctx, want)
		if code := pb.CodeOf(err); code != pb.Code_STALE_REVISION && code != pb.Code_NO_CHALLENGE {
			break
		}
	}
	return ref, err
}

func (p Player) meet(ctx context.Context, want Request) (MatchRef, error) {
	if want.Opponent == "" {
		return p.challenge(ctx, want)
	}
	if want.Opponent == p.Name() {
		return MatchRef{}, pb.Code_SAME_PLAYER.Errorf("challenger shouldn't be the same as host: two players at one keyboard use --vs local")
	}
	// The challenges are read first: one that is accepted meanwhile is then among the games.
	theirs, err := p.findChallenge(ctx, want, want.Opponent, p.Name())
	if err != nil {
		return MatchRef{}, err
	}
	mine, err := p.findChallenge(ctx, want, p.Name(), want.Opponent)
	if err != nil {
		return MatchRef{}, err
	}
	games, err := p.Node.Between(ctx, want.Game, p.Name(), want.Opponent)
	if err != nil {
		return MatchRef{}, err
	}
	running := slices.DeleteFunc(slices.Clone(games), func(m row.Match) bool {
		return want.Fresh || m.Ended || !want.fits(m.GameName, m.Mode, m.Terms)
	})
	switch {
	case len(running) > 0:
		return RefOf(Likeliest(running)), nil
	case theirs.ID != 0 && want.agrees(theirs):
		return p.Accept(ctx, theirs.ID)
	case theirs.ID != 0:
		return MatchRef{ID: theirs.ID}, nil
	case mine.ID != 0:
		return MatchRef{ID: mine.ID}, nil
	case want.Invite != nil:
		return p.challenge(ctx, want)
	}
	return p.openPlain(ctx, want, games)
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

// findChallenge returns the oldest challenge that fits the request, or one with no ID.
func (p Player) findChallenge(ctx context.Context, want Request, from, to string) (row.Challenge, error) {
	sent, err := p.Node.Challenges(ctx, client.ChallengeQuery{From: from, To: to})
	for _, c := range sent.Rows {
		if want.fits(c.Game, c.Mode, c.Terms) {
			return c, nil
		}
	}
	return row.Challenge{}, err
}

// Accept starts the match that a challenge offers.
func (p Player) Accept(ctx context.Context, id uint64) (MatchRef, error) {
	_, err := p.Signer.Send(ctx, &pb.Action_Accept{Accept: &pb.Answer{Id: id}})
	return MatchRef{ID: id}, err
}

// Withdraw takes back the player's challenge.
func (p Player) Withdraw(ctx context.Context, id uint64) error {
	_, err := p.Signer.Send(ctx, &pb.Action_Withdraw{Withdraw: &pb.Answer{Id: id}})
	return err
}

func (p Player) challenge(ctx context.Context, want Request) (MatchRef, error) {
	receipt, err := p.Signer.Send(ctx, &pb.Action_Challenge{Challenge: want.Invite})
	if err != nil {
		return MatchRef{}, err
	}
	mine := MatchRef{Sent: true}
	if len(receipt.IDs) > 0 {
		mine.ID = receipt.IDs[0]
	}
	if want.Opponent == "" {
		return mine, nil
	}
	// If both sent a challenge at once, the sender of the later one is sure to see both.
	// So that player withdraws theirs and accepts the other.
	if theirs, _ := p.findChallenge(ctx, want, want.Opponent, p.Name()); theirs.ID != 0 && theirs.ID < mine.ID && want.agrees(theirs) {
		withdraw, accept := &pb.Action_Withdraw{Withdraw: &pb.Answer{Id: mine.ID}}, &pb.Action_Accept{Accept: &pb.Answer{Id: theirs.ID}}
		if _, err := p.Signer.Send(ctx, withdraw, accept); err == nil {
			return MatchRef{ID: theirs.ID}, nil
		}
	}
	return mine, nil
}

func (p Player) openPlain(ctx context.Context, want Request, games []row.Match) (MatchRef, error) {
	me := p.Name()
	g, err := p.Box.Games.Find(want.Game)
	if err != nil {
		return MatchRef{}, err
	}
	mode, err := g.Board(want.Mode)
	if err != nil {
		return MatchRef{}, err
	}
	// The opponent may still have an ended game on their screen, so restart that one.
	if ended := slices.DeleteFunc(slices.Clone(games), func(m row.Match) bool { return m.ID != 0 || m.Mode != mode.Name }); len(ended) > 0 {
		m := Likeliest(ended)
		_, err := p.Signer.Send(ctx, &pb.Action_Restart{Restart: m.Act(me)})
		return RefOf(m), err
	}
	mine := MatchRef{Game: want.Game, Host: me, Challenger: want.Opponent}
	actions := []pb.ActionKind{&pb.Action_Create{Create: &pb.Create{Game: want.Game, Host: me, Challenger: want.Opponent, Mode: want.Mode}}}
	for _, m := range games {
		if m.ID != 0 || m.Host != me {
			continue
		}
		if !m.Ended {
			return MatchRef{}, pb.Code_GAME_EXISTS.Errorf(`game already exists in the mode %s: finish it, or "arcade close %s %s"`, m.Mode, want.Game, want.Opponent)
		}
		actions = slices.Insert(actions, 0, pb.ActionKind(&pb.Action_Close{Close: m.Act(me)}))
	}
	if _, err := p.Signer.Send(ctx, actions...); err != nil {
		return MatchRef{}, err
	}
	// If both opened a game at once, the host of the later one closes it and joins the other.
	games, _ = p.Node.Between(ctx, want.Game, me, want.Opponent) // If this fails, the player keeps their own game.
	own := slices.IndexFunc(games, func(m row.Match) bool { return RefOf(m) == mine })
	for _, m := range games {
		if own >= 0 && m.ID == 0 && m.Host != me && !m.Ended && want.fits(m.GameName, m.Mode, nil) &&
			(len(m.Moves) > 0 || m.Revision < games[own].Revision) {
			_, err := p.Signer.Send(ctx, &pb.Action_Close{Close: games[own].Act(me)})
			return RefOf(m), err
		}
	}
	return mine, nil
}
