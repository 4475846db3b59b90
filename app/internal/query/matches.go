package query

import (
	"math"
	"slices"
	"time"

	"github.com/arcade/arcade/app/row"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// What strangers can put in a player's lists is cut short, so that it hides nothing.
const (
	maxInvitedGames = 100
	maxSenders      = 100
)

// matchRow returns a match with its clock as it stands now.
func (q *request) matchRow(m *pb.Match) row.Match {
	readable := row.MatchOf(m)
	if clock := m.Contest.GetClock(); clock.GetRunning() != 0 {
		thought := m.Contest.Terms.ClockTime(q.now.UnixMicro(), q.Time()) - clock.Since
		*readable.Clocks = readable.Clocks.After(readable, time.Duration(thought)*time.Microsecond)
	}
	return readable
}

// viewedRow adds the view if it was asked for. Drawing is costly, so lists do not offer it.
func (q *request) viewedRow(m *pb.Match) row.Match {
	readable := q.matchRow(m)
	if q.flag("view") {
		board, err := readable.Replay(q.known)
		if err != nil {
			q.reject(err)
			return readable
		}
		readable.View = new(board.View())
	}
	return readable
}

func match(q *request) (any, error) {
	if m := q.Match(q.number("id")); m != nil {
		return q.viewedRow(m), nil
	}
	return nil, pb.Code_NO_GAME.Errorf("game doesn't exist: there is no match %d", q.number("id"))
}

func pair(q *request) (any, error) {
	g, err := q.game(q.text("game"))
	if err != nil {
		return nil, err
	}
	readable := func(m *pb.Match) row.Match {
		if m.Id == 0 {
			return q.viewedRow(m)
		}
		return q.matchRow(m)
	}
	return row.Page[row.Match]{Rows: convert(q.Between(g.Name, q.player("name"), q.player("opponent")), readable)}, nil
}

func running(q *request) (any, error) {
	stored := q.Running(q.player("player"), q.number("before"), q.limit()+1)
	return page(stored, q.limit(), q.matchRow, func(m *pb.Match) string { return before(m.Id) }), nil
}

func records(q *request) (any, error) {
	player, opponent := q.player("player"), q.player("opponent")
	var stored []*pb.Match
	switch {
	case opponent == "" && q.text("game") == "":
		stored = q.Records(player, q.number("before"), q.limit()+1)
	case player == "" || opponent == "" || q.text("game") == "":
		return nil, pb.Code_BAD_REQUEST.Errorf("give a player alone, or a player, an opponent and a game")
	default:
		g, err := q.game(q.text("game"))
		if err != nil {
			return nil, err
		}
		stored = q.RecordsBetween(g.Name, player, opponent, q.number("before"), q.limit()+1)
	}
	return page(stored, q.limit(), q.matchRow, func(m *pb.Match) string { return before(m.Revision) }), nil
}

func inbox(q *request) (any, error) {
	player := q.player("name")
	if player == "" {
		return nil, pb.Code_BAD_REQUEST.Errorf("the account's name is empty")
	}
	hosted, invited := q.PlainGames(player, maxInvitedGames)
	return row.Inbox{
		Matches:  convert(slices.Concat(q.Running(player, 0, math.MaxInt), hosted, invited), q.matchRow),
		Sent:     convert(q.Sent(player), row.ChallengeOf),
		Received: q.received(player, ""),
	}, nil
}

// challenges lists those to one account or, as the lobby, those to anyone.
func challenges(q *request) (any, error) {
	to, from := q.player("to"), q.player("from")
	if from == "" {
		return q.received(to, q.text("start")), nil
	}
	sent := slices.DeleteFunc(q.Sent(from), func(c *pb.Challenge) bool { return c.Invite.To != to })
	return row.Page[row.Challenge]{Rows: convert(sent, row.ChallengeOf)}, nil
}

func (q *request) received(to, start string) row.Page[row.Challenge] {
	stored, next := q.Received(to, start, maxSenders, row.ChallengesPerSender)
	return row.Page[row.Challenge]{Rows: convert(stored, row.ChallengeOf), More: next != "", NextKey: next}
}

func challenge(q *request) (any, error) {
	if c := q.Challenge(q.number("id")); c != nil {
		return row.ChallengeOf(c), nil
	}
	return nil, pb.Code_NO_CHALLENGE.Errorf("there is no challenge %d: it may have been answered or withdrawn, or have expired", q.number("id"))
}
