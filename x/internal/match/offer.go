package match

import (
	"bytes"
	"slices"
	"strings"

	"github.com/arcade/arcade/internal/rulebook"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/internal/chain"
)

// MovesBetweenOffers is how many moves must be made before a player repeats an
// offer that was not accepted.
const MovesBetweenOffers = 6

// draw offers a draw, or accepts the opponent's offer of one.
func draw(ctx *chain.Context, act *pb.Act) error {
	m, side, err := findContest(ctx, act)
	if err != nil {
		return err
	}
	return offer(ctx, m, side, pb.OfferKind_DRAW)
}

// abort offers to end a match without a result, or accepts the opponent's offer to.
func (mod Module) abort(ctx *chain.Context, act *pb.Act) error {
	m, side, err := findContest(ctx, act)
	if err != nil {
		return err
	}
	if fixture := m.Contest.Fixture; fixture != nil {
		if err := mod.CheckAbort(ctx.State, fixture.Tournament); err != nil {
			return err
		}
	}
	return offer(ctx, m, side, pb.OfferKind_ABORT)
}

// declineOffer turns down the opponent's offer of one kind or, if none is named, of every kind.
func declineOffer(ctx *chain.Context, act *pb.Act) error {
	m, side, err := findContest(ctx, act)
	if err != nil {
		return err
	}
	declined := false
	for _, o := range m.Contest.Offers {
		if o.Standing && game.Side(o.Side) != side && (act.Offer == pb.OfferKind_OFFER_UNSET || act.Offer == o.Kind) {
			o.Standing, declined = false, true
		}
	}
	missing, detail := "nothing", ""
	if act.Offer != pb.OfferKind_OFFER_UNSET {
		detail = strings.ToLower(act.Offer.String())
		missing = "no " + detail
	}
	if !declined {
		return pb.Code_NO_OFFER.Errorf("%s has offered %s in this position", m.Opponent(act.By), missing)
	}
	save(ctx, m, "decline_offer", detail)
	return nil
}

// offer makes an offer, or carries it out if the opponent's of that kind stands.
func offer(ctx *chain.Context, m *pb.Match, side game.Side, kind pb.OfferKind) error {
	contest := m.Contest
	if err := checkOffer(m, kind); err != nil {
		return err
	}
	by := func(side game.Side) int {
		return slices.IndexFunc(contest.Offers, func(o *pb.Offer) bool { return o.Kind == kind && game.Side(o.Side) == side })
	}
	if theirs := by(side.Other()); theirs >= 0 && contest.Offers[theirs].Standing {
		contest.Offers = slices.Delete(contest.Offers, theirs, theirs+1)
		agree(ctx, m, side.Other(), kind)
		return nil
	}
	if kind == pb.OfferKind_TAKEBACK && beforeLastMove(m, side) < openingLength(m) {
		return pb.Code_NOTHING_TO_UNDO.Errorf("you have made no move to take back")
	}
	if mine := by(side); mine >= 0 {
		if err := checkRepeat(contest.Offers[mine], contest.Played); err != nil {
			return err
		}
		contest.Offers = slices.Delete(contest.Offers, mine, mine+1)
	}
	contest.Offers = append(contest.Offers, &pb.Offer{Kind: kind, Side: uint32(side), Played: contest.Played, Standing: true})
	save(ctx, m, "offer", strings.ToLower(kind.String()))
	return nil
}

func checkOffer(m *pb.Match, kind pb.OfferKind) error {
	if kind == pb.OfferKind_ABORT {
		return checkOpen(m)
	}
	switch err := checkInPlay(m); {
	case err != nil:
		return err
	case kind == pb.OfferKind_TAKEBACK && !m.Contest.Terms.Takebacks:
		return pb.Code_OFFER_NOT_ALLOWED.Errorf("the terms of this match allow no takebacks")
	case kind == pb.OfferKind_RESTART && m.Contest.Fixture != nil:
		return pb.Code_OFFER_NOT_ALLOWED.Errorf("a tournament's match cannot be restarted")
	}
	return nil
}

func checkRepeat(last *pb.Offer, played uint32) error {
	since := int(played - last.Played)
	// An abort is for when play must stop, so a move that crossed it must not bar it for long.
	if last.Kind == pb.OfferKind_ABORT && since == 0 {
		return pb.Code_OFFER_REPEATED.Errorf("you have offered to abort already: you can again after the next move")
	}
	if last.Kind != pb.OfferKind_ABORT && since < MovesBetweenOffers {
		return pb.Code_OFFER_REPEATED.Errorf("you have offered a %s already: you can again after %d more moves", strings.ToLower(last.Kind.String()), MovesBetweenOffers-since)
	}
	return nil
}

func agree(ctx *chain.Context, m *pb.Match, asker game.Side, kind pb.OfferKind) {
	switch kind {
	case pb.OfferKind_DRAW:
		m.Outcome, m.Reason = uint32(game.Draw), "agreement"
		save(ctx, m, "draw", "")
	case pb.OfferKind_ABORT:
		m.Contest.Aborted, m.Reason = true, rulebook.ReasonAbort
		save(ctx, m, "abort", "")
	case pb.OfferKind_TAKEBACK:
		rewind(ctx, m, beforeLastMove(m, asker))
		save(ctx, m, "undo", "")
	case pb.OfferKind_RESTART:
		rewind(ctx, m, openingLength(m))
		if clock := m.Contest.Clock; clock != nil {
			clock.Restarted, clock.Presses = true, nil
		}
		save(ctx, m, "restart", "")
	}
}

// beforeLastMove returns the number of moves that stood before side's last. It is negative if side has made none.
func beforeLastMove(m *pb.Match, side game.Side) int {
	if m.Position.Turn != 0 {
		return bytes.LastIndexByte(m.Position.Movers, byte(side))
	}
	if turn(m) == side {
		return int(m.Position.Plies) - 2
	}
	return int(m.Position.Plies) - 1
}

func openingLength(m *pb.Match) int { return len(strings.Fields(m.Contest.Terms.Opening)) }
