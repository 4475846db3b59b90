package query

import (
	"context"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/arcade/arcade/app/internal/route"
	"github.com/arcade/arcade/app/internal/store"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/internal/rulebook"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/machine"
)

var viewParam = route.Flag("view", "Add the picture of the board.")

var matchRoutes = []endpoint{
	declare(match, route.Route{
		Pattern: "GET /v1/matches/{id}", ID: "getMatch", Summary: "A match that began with a challenge",
		Params: []route.Param{route.ID, viewParam},
	}),
	declare(pair, route.Route{
		Pattern: "GET /v1/pairs/{game}/{name}/{opponent}", ID: "getPair", Summary: "The plain games and matches of two players",
		Details: "Only plain games get a view.",
		Params:  []route.Param{viewParam},
	}),
	declare(running, route.Route{
		Pattern: "GET /v1/matches", ID: "listMatches", Summary: "Running matches, newest first",
		Params: []route.Param{route.Text("player", ""), route.Number("tournament", "In place of a player."), route.Before, route.Limit},
	}),
	declare(plainInPlay, route.Route{
		Pattern: "GET /v1/plain-games", ID: "listPlainGames", Summary: "Plain games that have no result, the one that changed last first",
		Params: []route.Param{route.Before, route.Limit},
	}),
	declare(records, route.Route{
		Pattern: "GET /v1/records", ID: "listRecords", Summary: "Matches that have ended, latest first",
		Details: "The filters can be combined. One page looks at up to 2,000 matches, so under a narrow filter it may be short though there are more.",
		Params: []route.Param{
			route.Text("player", ""), route.Text("opponent", "Needs player."), route.Text("game", ""), route.Text("mode", ""), route.Number("tournament", ""),
			route.Text("since", "Only those that ended at this time or later: a date, or a time as in RFC 3339."),
			route.Text("until", "Only those that ended before this time."),
			route.Before, route.Limit,
		},
	}),
	declare(inbox, route.Route{Pattern: "GET /v1/accounts/{name}/inbox", ID: "getInbox", Summary: "A player's running matches, plain games, challenges and tournaments"}),
	declare(challenges, route.Route{
		Pattern: "GET /v1/challenges", ID: "listChallenges", Summary: "Challenges that stand",
		Params: []route.Param{
			route.Text("to", "Their receiver. Without it, those that anyone may accept."),
			route.Text("from", "Their sender."),
			route.Text("start", "The next_key of the page before."),
		},
	}),
	declare(challenge, route.Route{
		Pattern: "GET /v1/challenges/{id}", ID: "getChallenge", Summary: "A challenge, while it stands",
		Params: []route.Param{route.ID},
	}),
}

// Anyone can invite or challenge a player. Those lists are cut short, so that a flood
// of them cannot crowd out the player's own games.
const (
	maxInvitedGames = 100
	maxSenders      = 100
)

// matchRow returns a match with its clock as it stands now.
func (q *request) matchRow(m *pb.Match) row.Match {
	readable := row.MatchOf(m)
	if clocks := readable.Clocks; clocks != nil && clocks.Running != "" {
		left, held := q.TimeLeft(m, q.now.UnixMicro())
		atSettlement := clocks.ChallengerMS
		if clocks.Running == m.Host {
			atSettlement = clocks.HostMS
		}
		*clocks = clocks.After(readable, time.Duration(atSettlement-left/1000)*time.Millisecond)
		clocks.Held = held
	}
	return readable
}

// MatchesOf returns the challenged matches that some events are about, as they stand now, without
// their boards. Every move is followed by a clock event, which brings its match only if a flag has fallen.
func MatchesOf(ctx context.Context, db *store.Store, events []*pb.Event, now time.Time) (rows []row.Match, err error) {
	version, release, err := Version(db, 0)
	if err != nil {
		return nil, err
	}
	defer release()
	err = Read(ctx, version, func(v machine.View) error {
		q, seen := request{View: v, now: now}, make(map[uint64]bool, len(events))
		for _, event := range events {
			if event.Id == 0 || event.Challenger == "" || seen[event.Id] {
				continue
			}
			if m := v.Match(event.Id); m != nil && (event.Type != "clock" || m.Contest.Clock.GetFallen() != 0) {
				seen[event.Id], m.Position.Cells = true, nil
				rows = append(rows, q.matchRow(m))
			}
		}
		return nil
	})
	return rows, err
}

// viewedRow adds the view if it was asked for. Drawing is costly, so lists do not offer it.
func (q *request) viewedRow(m *pb.Match) row.Match {
	readable := q.matchRow(m)
	if q.Flag("view") {
		board, err := readable.Replay(q.known)
		if err != nil {
			q.Reject(err)
			return readable
		}
		readable.View = new(board.View())
	}
	return readable
}

func match(q *request) (row.Match, error) {
	if m := q.Match(q.Number("id")); m != nil {
		return q.viewedRow(m), nil
	}
	return row.Match{}, pb.Code_NO_GAME.Errorf("game doesn't exist: there is no match %d", q.Number("id"))
}

func pair(q *request) (row.Page[row.Match], error) {
	g, err := q.game(q.Text("game"))
	if err != nil {
		return row.Page[row.Match]{}, err
	}
	readable := func(m *pb.Match) row.Match {
		if m.Id == 0 {
			return q.viewedRow(m)
		}
		return q.matchRow(m)
	}
	return row.Page[row.Match]{Rows: convert(q.Between(g.Name, q.player("name"), q.player("opponent")), readable)}, nil
}

func running(q *request) (row.Page[row.Match], error) {
	var stored []*pb.Match
	switch tournament := q.tournamentID("tournament"); {
	case tournament == 0:
		stored = q.Running(q.player("player"), q.Number("before"), q.limit()+1)
	case q.Text("player") == "":
		stored = q.RunningIn(tournament, q.Number("before"), q.limit()+1)
	default:
		return row.Page[row.Match]{}, pb.Code_BAD_REQUEST.Errorf("give a player or a tournament, not both")
	}
	return page(stored, q.limit(), q.matchRow, func(m *pb.Match) string { return before(m.Id) }), nil
}

func plainInPlay(q *request) (row.Page[row.Match], error) {
	stored := q.PlainInPlay(q.Number("before"), q.limit()+1)
	return page(stored, q.limit(), q.matchRow, func(m *pb.Match) string { return before(m.Revision) }), nil
}

func records(q *request) (row.Page[row.Match], error) {
	filter := machine.RecordFilter{
		Player: q.player("player"), Opponent: q.player("opponent"), Mode: q.Text("mode"),
		Tournament: q.tournamentID("tournament"), Since: q.moment("since"), Until: q.moment("until"),
	}
	if filter.Opponent != "" && filter.Player == "" {
		return row.Page[row.Match]{}, pb.Code_BAD_REQUEST.Errorf("an opponent needs a player")
	}
	if q.Text("game") != "" {
		g, err := q.game(q.Text("game"))
		if err == nil && filter.Mode != "" {
			_, _, err = mode(q, game.Game.Board)
		}
		if err != nil {
			return row.Page[row.Match]{}, err
		}
		filter.Game = g.Name
	}
	stored, next := q.FindRecords(filter, q.Number("before"), q.limit())
	found := row.Page[row.Match]{Rows: convert(stored, q.matchRow), More: next != 0}
	if found.More {
		found.NextKey = strconv.FormatUint(next, 10)
	}
	return found, nil
}

func inbox(q *request) (row.Inbox, error) {
	player := q.player("name")
	if player == "" {
		return row.Inbox{}, pb.Code_BAD_REQUEST.Errorf("the account's name is empty")
	}
	hosted, invited := q.PlainGames(player, maxInvitedGames)
	return row.Inbox{
		Matches:  convert(slices.Concat(q.Running(player, 0, math.MaxInt), hosted, invited), q.matchRow),
		Sent:     convert(q.Sent(player), row.ChallengeOf),
		Received: q.received(player, ""),

		Tournaments: convert(q.Tournaments(machine.TournamentFilter{Player: player, Live: true}, 0, rulebook.MaxEntered), row.TournamentSummaryOf),
	}, nil
}

// challenges lists those to one account or, as the lobby, those to anyone.
func challenges(q *request) (row.Page[row.Challenge], error) {
	to, from := q.player("to"), q.player("from")
	if from == "" {
		return q.received(to, q.Text("start")), nil
	}
	sent := slices.DeleteFunc(q.Sent(from), func(c *pb.Challenge) bool { return c.Invite.To != to })
	return row.Page[row.Challenge]{Rows: convert(sent, row.ChallengeOf)}, nil
}

func (q *request) received(to, start string) row.Page[row.Challenge] {
	stored, next := q.Received(to, start, maxSenders, row.ChallengesPerSender)
	return row.Page[row.Challenge]{Rows: convert(stored, row.ChallengeOf), More: next != "", NextKey: next}
}

func challenge(q *request) (row.Challenge, error) {
	if c := q.Challenge(q.Number("id")); c != nil {
		return row.ChallengeOf(c), nil
	}
	return row.Challenge{}, pb.Code_NO_CHALLENGE.Errorf("there is no challenge %d: it may have been answered or withdrawn, or have expired", q.Number("id"))
}
