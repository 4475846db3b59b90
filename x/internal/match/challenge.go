package match

import (
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/internal/chain"
)

// How long a challenge stands.
const (
	DefaultLifetime = chain.Day
	MaxLifetime     = 30 * chain.Day
)

const (
	challengePrefix     chain.Key = "challenge/"
	bySender            chain.Key = "~cs/" // sender, ID
	byReceiver          chain.Key = "~cr/" // receiver or "", sender, ID
	unsettledChallenges chain.Key = "~cu/" // ID
	expiries            chain.Key = "~ce/" // expiry, ID
)

var challenges = chain.Table[pb.Challenge, *pb.Challenge]{
	Prefix: challengePrefix,
	Key:    func(c *pb.Challenge) chain.Key { return challengeRowKey(c.Id) },
	Indexes: func(c *pb.Challenge) []chain.Key {
		timed := unsettledChallenges.Number(c.Id)
		if c.Expires != 0 {
			timed = expiries.Number(uint64(c.Expires)).Number(c.Id)
		}
		return []chain.Key{bySender.Name(c.From).Number(c.Id), byReceiver.Name(c.Invite.To, c.From).Number(c.Id), timed}
	},
	Paths: []chain.Path{{Pattern: "challenge/ID", Key: func(p chain.PathParts) chain.Key { return challengeRowKey(p.ID) }}},
}

func challengeRowKey(id uint64) chain.Key { return challengePrefix.Number(id) }

// Challenge returns the challenge with an ID while it stands, or nil.
func (r Reader) Challenge(id uint64) *pb.Challenge {
	return challenges.Get(r.state, challengeRowKey(id))
}

// Sent returns the challenges of one sender, oldest first.
func (r Reader) Sent(sender string) []*pb.Challenge {
	return challenges.All(r.state, chain.Under(bySender.Name(sender)))
}

// Received returns the challenges to an account, or to anyone if the name is
// empty, by sender, starting at the sender first. It takes only the oldest few of
// each, so that nobody crowds out the others. next is the sender to go on with.
func (r Reader) Received(receiver, first string, senders, each int) (found []*pb.Challenge, next string) {
	prefix := byReceiver.Name(receiver)
	rest := chain.Range{From: prefix.Name(first), To: prefix.End()}
	for ; ; senders-- {
		head := challenges.List(r.state, rest, 1)
		if head == nil {
			return found, ""
		}
		if senders == 0 {
			return found, head[0].From
		}
		ofSender := chain.Under(prefix.Name(head[0].From))
		found = append(found, challenges.List(r.state, ofSender, each)...)
		rest.From = ofSender.To
	}
}

// challenge offers a match to one account or to anyone.
func (mod Module) challenge(ctx *chain.Context, action *pb.Invite) error {
	mode, rules, err := ctx.BoardMode(action.Game, 0, action.Mode)
	if err != nil {
		return err
	}
	if action.To != "" {
		if err := mod.checkOpponent(ctx, action.To); err != nil {
			return err
		}
	}
	invite := *action
	invite.Mode = mode.Name
	if invite.Terms, err = CompleteTerms(ctx, mode, action.Terms); err != nil {
		return err
	}
	if invite.Lifetime == 0 {
		invite.Lifetime = DefaultLifetime
	}
	if invite.Lifetime < chain.Second || invite.Lifetime > MaxLifetime {
		return pb.Code_BAD_TERMS.Errorf("a challenge stands for 1 second to %d days", MaxLifetime/chain.Day)
	}
	if invite.Starter < pb.Starter_SENDER || invite.Starter > pb.Starter_RANDOM {
		return pb.Code_BAD_TERMS.Errorf("the sender, the receiver or chance must start")
	}
	if limit := ctx.Params().Limits.Challenges; ctx.Count(chain.Under(bySender.Name(ctx.Signer))) >= int(limit) {
		return pb.Code_LIMIT_REACHED.Errorf("%s has sent %d challenges, which is the limit: withdraw one first", ctx.Signer, limit)
	}
	c := &pb.Challenge{Id: ctx.NewID(), From: ctx.Signer, Rules: rules, Invite: &invite}
	challenges.Put(ctx, c)
	ctx.NeedTime()
	ctx.Emit(challengeEvent(c, "challenge", ctx.Signer))
	return nil
}

// accept starts the match that a challenge offers.
func accept(ctx *chain.Context, answer *pb.Answer) error {
	c, err := findChallenge(ctx, answer)
	if err != nil {
		return err
	}
	if c.Invite.To != "" {
		if err := ctx.Authority(c.Invite.To); err != nil {
			return err
		}
	}
	if c.From == ctx.Signer {
		return pb.Code_SAME_PLAYER.Errorf("challenger shouldn't be the same as host: this is your own challenge")
	}
	for _, player := range []string{c.From, ctx.Signer} {
		challenged := ctx.Count(chain.Under(runningByPlayer.Name(player))) - ctx.Count(chain.Under(fixturesByPlayer.Name(player)))
		if limit := ctx.Params().Limits.RunningMatches; challenged >= int(limit) {
			return pb.Code_LIMIT_REACHED.Errorf("%s is playing %d matches, which is the limit", player, limit)
		}
	}
	m := &pb.Match{
		Game: c.Invite.Game, Host: c.From, Challenger: ctx.Signer, Id: c.Id, Rules: c.Rules, Mode: c.Invite.Mode,
		Contest: &pb.Contest{Terms: c.Invite.Terms},
	}
	if receiverStarts(ctx, c) {
		m.Host, m.Challenger = m.Challenger, m.Host
	}
	remove(ctx, c, "accept", ctx.Signer)
	ctx.Report(m.Id)
	Begin(ctx, m)
	return nil
}

// Begin sets up and stores a match that has its players, its ID and its terms.
func Begin(ctx *chain.Context, m *pb.Match) {
	terms := m.Contest.Terms
	setBoard(ctx, m, replayLog(modeOf(ctx, m), terms.Opening, openingLength(m)))
	if terms.TimeForMove() != 0 {
		m.Contest.Clock = &pb.Clock{Remaining: fullClock(terms)}
	}
	save(ctx, m, "begin", "")
}

func receiverStarts(ctx *chain.Context, c *pb.Challenge) bool {
	if c.Invite.Starter == pb.Starter_RANDOM {
		return ctx.Toss(c.Id)
	}
	return c.Invite.Starter == pb.Starter_RECEIVER
}

// decline turns down a challenge to the signer.
func decline(ctx *chain.Context, answer *pb.Answer) error {
	c, err := findChallenge(ctx, answer)
	if err != nil {
		return err
	}
	if c.Invite.To != ctx.Signer {
		return pb.Code_NOT_YOUR_GAME.Errorf("this is not your game! Challenge %d was not sent to you", c.Id)
	}
	remove(ctx, c, "decline", ctx.Signer)
	return nil
}

// withdraw takes back the signer's challenge.
func withdraw(ctx *chain.Context, answer *pb.Answer) error {
	c, err := findChallenge(ctx, answer)
	if err != nil {
		return err
	}
	if err := ctx.Authority(c.From); err != nil {
		return err
	}
	remove(ctx, c, "withdraw", ctx.Signer)
	return nil
}

// WithdrawAll takes back every challenge that an account has sent.
func WithdrawAll(ctx *chain.Context, sender string) {
	for _, c := range Read(ctx.State).Sent(sender) {
		remove(ctx, c, "withdraw", sender)
	}
}

func findChallenge(ctx *chain.Context, answer *pb.Answer) (*pb.Challenge, error) {
	if c := Read(ctx.State).Challenge(answer.Id); c != nil {
		return c, nil
	}
	return nil, pb.Code_NO_CHALLENGE.Errorf("there is no challenge %d: it may have been answered or withdrawn, or have expired", answer.Id)
}

func settleChallenges(ctx *chain.Context, now int64) {
	for _, c := range challenges.All(ctx.State, chain.Under(unsettledChallenges)) {
		c.Expires = now + c.Invite.Lifetime
		challenges.Put(ctx, c)
	}
	for _, c := range challenges.Overdue(ctx, expiries, now) {
		remove(ctx, c, "expire", "")
	}
}

func remove(ctx *chain.Context, c *pb.Challenge, why, by string) {
	challenges.Delete(ctx, c)
	ctx.Emit(challengeEvent(c, why, by))
}

func challengeEvent(c *pb.Challenge, kind, by string) *pb.Event {
	return &pb.Event{Type: kind, By: by, Game: c.Invite.Game, Host: c.From, Challenger: c.Invite.To, Id: c.Id}
}
