package bot

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/node/nodetest"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/transact"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

func TestFilter(t *testing.T) {
	blitz := &row.Terms{TotalMS: 60_000, IncrementMS: 600_000, Rated: true}
	opened := &row.Terms{Rated: true, Opening: []string{"h8", "a1"}}
	for _, c := range []struct {
		filter Filter
		terms  *row.Terms
		want   string
	}{
		{Filter{}, nil, ""},
		{Filter{}, &row.Terms{Opening: []string{"h8", "a1"}}, ""},
		{Filter{Books: map[string][]string{"standard": {"h8 a1"}}}, opened, "it is rated, and its opening is not in the bot's book"},
		{Filter{Books: map[string][]string{"renju": {"h8 a1"}}}, opened, ""},
		{Filter{trusted: []string{"alice"}}, opened, ""},
		{Filter{MinClock: time.Minute}, &row.Terms{TotalMS: 120_000, PerMoveMS: 5000}, ""},
		{Filter{From: []string{"alice"}, Modes: []string{"renju"}, OnlyRated: true, MinClock: time.Minute, MaxClock: time.Minute}, blitz, ""},
		{Filter{From: []string{"carol"}}, blitz, "the bot plays only carol"},
		{Filter{Modes: []string{"standard"}}, blitz, "the bot plays only standard"},
		{Filter{OnlyRated: true}, nil, "it is not rated"},
		{Filter{OnlyUnrated: true}, blitz, "it is rated"},
		{Filter{MinClock: time.Hour}, blitz, "its clock is under 1h0m0s"},
		{Filter{MinClock: time.Hour}, &row.Terms{}, ""},
		{Filter{MaxClock: time.Second}, &row.Terms{PerMoveMS: 1001}, "its clock is over 1s"},
		{Filter{MaxClock: time.Hour}, &row.Terms{}, "it has no clock"},
	} {
		if got := c.filter.whyNot("alice", "renju", c.terms); got != c.want {
			t.Errorf("%+v on %+v: %q, want %q", c.filter, c.terms, got, c.want)
		}
	}
}

func TestSlotsAreSharedFairly(t *testing.T) {
	c := newClub(t)
	clocked := pb.Terms{Total: tenMins}
	var otherGame uint64
	for range row.ChallengesPerSender {
		otherGame = c.send("alice", &pb.Action_Challenge{Challenge: &pb.Invite{Game: "tictactoe", To: "bob"}}).IDs[0]
	}
	first, second := c.challenge("alice", "bob", "", clocked), c.challenge("alice", "bob", "", clocked)
	carols := c.challenge("carol", "bob", "", clocked)
	b := c.bot("bob", 2)
	b.Filter.Modes = []string{"freestyle"}
	c.run(b)
	m := c.match(first, 0)
	c.match(carols, 0)
	c.sync()
	c.said("of carol (renju, unrated, no clock): the bot plays only freestyle")
	c.expectStanding(second)
	c.expectStanding(otherGame)

	c.send("alice", &pb.Action_Resign{Resign: m.Act("alice")})
	c.match(second, 0)
	c.said("bob wins by resignation")
	c.expectNoFailure()
}

func TestABotCannotBeFarmedByAWonOpening(t *testing.T) {
	c := newClub(t)
	c.run(c.bot("bob", 1))
	id := c.challenge("alice", "bob", "", pb.Terms{Rated: true, Opening: winsAtOnce})
	c.said(fmt.Sprintf("declined challenge %d of alice", id))
}

func TestLobby(t *testing.T) {
	c := newClub(t)
	unrated := c.challenge("alice", "", "", pb.Terms{})
	b := c.bot("bob", 2)
	b.Lobby, b.Filter.OnlyRated = true, true
	_, stop := c.run(b)
	c.sync()
	c.match(c.challenge("alice", "", "", pb.Terms{Rated: true}), 0)
	stop()
	b.Targets, b.Invite = []string{""}, &pb.Invite{Game: "gomoku", Terms: &pb.Terms{Rated: true}}
	_, stop = c.run(b)
	c.said("to anyone")
	stop()
	if lobby, err := c.Challenges(t.Context(), client.ChallengeQuery{}); err != nil || len(lobby.Rows) != 1 || lobby.Rows[0].ID != unrated {
		t.Errorf("the lobby holds %+v, %v", lobby.Rows, err)
	}
	c.expectNoFailure()
}

func TestOffers(t *testing.T) {
	c := newClub(t)
	b := c.bot("bob", 1)
	fake := c.engine(b)
	c.run(b)
	id := c.challenge("alice", "bob", "", pb.Terms{Total: tenMins, Takebacks: true})
	c.send("alice", c.match(id, 0).Move("alice", "h8"))
	c.send("alice", &pb.Action_Draw{Draw: c.match(id, 2).Act("alice")})
	c.said("declined a draw")
	c.send("alice", &pb.Action_Undo{Undo: c.match(id, 2).Act("alice")})
	c.send("alice", c.match(id, 0).Move("alice", "a1"))
	m := c.match(id, 2)
	if m.Moves[1] != "b1" || fake.Alive() != 1 {
		t.Errorf("moves %v, with %d engines", m.Moves, fake.Alive())
	}
	c.send("alice", &pb.Action_Restart{Restart: m.Act("alice")})
	c.send("alice", &pb.Action_Resign{Resign: c.match(id, 0).Act("alice")})

	rated := c.challenge("alice", "bob", "", pb.Terms{Total: tenMins, Rated: true})
	c.send("alice", &pb.Action_Restart{Restart: c.match(rated, 0).Act("alice")})
	c.said("declined a restart")
	c.expectNoFailure()
}

func TestStrangersDoNotUseUpTheSlots(t *testing.T) {
	c := newClub(t)
	plain := func(moves int) (m row.Match) {
		c.eventually("the plain game has its moves", func() bool {
			found, _ := c.Between(t.Context(), "gomoku", "carol", "bob")
			m = found[0]
			return len(m.Moves) == moves
		})
		return m
	}
	c.send("carol", &pb.Action_Create{Create: &pb.Create{Game: "gomoku", Host: "carol", Challenger: "bob"}})
	c.send("carol", plain(0).Move("carol", "a1"))
	abandoned := c.challenge("carol", "bob", "", pb.Terms{})
	b := c.bot("bob", 1)
	b.patience = time.Millisecond
	fake := c.engine(b)
	c.run(b)
	c.said("carol is away")
	c.send("carol", plain(2).Move("carol", "c1"))
	if m := plain(4); strings.Join(m.Moves, " ") != "a1 b1 c1 d1" {
		t.Errorf("the plain game is %v", m.Moves)
	}

	id := c.challenge("alice", "bob", "", pb.Terms{Total: tenMins})
	c.send("alice", c.match(id, 0).Move("alice", "h8"))
	c.match(id, 2)
	c.send("carol", c.match(abandoned, 0).Move("carol", "h8"))
	c.match(abandoned, 2)
	if fake.Alive() != 1 {
		t.Errorf("%d engines run", fake.Alive())
	}
	c.expectNoFailure()
}

func TestAnOpponentCanLeaveOnlyAFewMatchesWaiting(t *testing.T) {
	c := newClub(t)
	b := c.bot("bob", 1)
	b.patience, b.Filter.Modes = time.Millisecond, []string{"freestyle"}
	c.run(b)
	for range maxParked {
		c.said(fmt.Sprintf("match %d: alice is away", c.challenge("alice", "bob", "", pb.Terms{})))
	}
	extra := c.challenge("alice", "bob", "", pb.Terms{})
	c.sync()
	c.expectStanding(extra)
}

func TestABadEngineLosesAndTheBotPlaysOn(t *testing.T) {
	reasons := map[string]string{"crash": "crash", "flood": "crash", "corner": "illegal move", "hang": "hang"}
	for habit, want := range map[string]string{
		"crash": "ended with no answer (exit status 3)", "flood": "flooded", "corner": "made an illegal move", "hang": "gave no answer",
	} {
		t.Run(habit, func(t *testing.T) {
			c := newClub(t)
			b := c.bot("bob", 1)
			b.Quota = 2
			fake := c.engine(b, habit, "parent")
			if habit == "hang" {
				b.Engine.MoveTime, b.Quota = time.Millisecond, 1
			}
			wait, _ := c.run(b)
			for range b.Quota {
				id := c.challenge("alice", "bob", "", pb.Terms{Total: tenMins, Opening: "a1"})
				c.said(fmt.Sprintf("match %d: resigned, because the engine %s", id, want))
				c.said(fmt.Sprintf("match %d against alice: alice wins by the other engine's %s", id, reasons[habit]))
			}
			wait()
			c.eventually("no process is left", func() bool { return fake.Alive() == 0 })
			c.expectNoFailure()
		})
	}
}

func TestAResignationInterruptsTheEngine(t *testing.T) {
	c := newClub(t)
	b := c.bot("bob", 1)
	b.Quota = 1
	fake := c.engine(b, "hang")
	wait, _ := c.run(b)
	m := c.match(c.challenge("alice", "bob", "", pb.Terms{Total: 6 * tenMins, Opening: "a1"}), 1)
	c.eventually("the engine thinks", func() bool { return strings.Contains(strings.Join(fake.Heard(), ""), "TURN") })
	c.send("alice", &pb.Action_Resign{Resign: m.Act("alice")})
	wait()
	c.said("bob wins by resignation")
	c.expectNoFailure()
}

func TestALapsedClockFreesTheSlot(t *testing.T) {
	c := newClub(t)
	c.challenge("alice", "bob", "", pb.Terms{PerMove: time.Second.Microseconds()})
	next := c.challenge("alice", "bob", "", pb.Terms{Total: tenMins})
	c.run(c.bot("bob", 1))
	c.said("bob wins on time")
	c.match(next, 0)
	c.expectNoFailure()
}

func TestBotsThatChallengeEachOther(t *testing.T) {
	c := newClub(t)
	const quota = 6
	var waits []func()
	for name, other := range map[string]string{"alice": "bob", "bob": "alice"} {
		b := c.bot(name, 1)
		// The side to move wins at once.
		b.Invite = &pb.Invite{Game: "gomoku", Terms: &pb.Terms{Total: tenMins, Opening: "a1 a3 b1 b3 c1 c3 d1 d3"}}
		b.Targets, b.Quota = []string{other}, quota
		wait, _ := c.run(b)
		waits = append(waits, wait)
	}
	for _, wait := range waits {
		wait()
	}
	inbox, _ := c.Inbox(t.Context(), "alice")
	records, _ := c.Records(t.Context(), client.RecordQuery{})
	if len(records.Rows) != quota || len(inbox.Matches)+len(inbox.Sent)+len(inbox.Received.Rows) != 0 {
		t.Errorf("%d records, and left over: %+v", len(records.Rows), inbox)
	}
}

func TestASilentTargetGivesWay(t *testing.T) {
	c := newClub(t)
	c.challenge("bob", "carol", "", pb.Terms{})
	b := c.bot("bob", 1)
	b.Targets, b.Invite = []string{"alice", "carol"}, &pb.Invite{Game: "gomoku", Terms: &pb.Terms{}}
	b.slotHold = 100 * time.Millisecond
	c.run(b)
	c.said("to alice")
	inbox, _ := c.Inbox(t.Context(), "bob")
	if len(inbox.Sent) != 1 {
		t.Fatalf("sent %+v", inbox.Sent)
	}
	c.send("alice", &pb.Action_Decline{Decline: &pb.Answer{Id: inbox.Sent[0].ID}})
	c.said("to alice was turned down")
}

func TestARestartedNode(t *testing.T) {
	c := newClub(t)
	c.run(c.bot("bob", 1))
	id := c.challenge("alice", "bob", "", pb.Terms{Total: tenMins, Opening: "k11 k10 l11 l10 m12 m10"})
	c.send("alice", c.match(id, 6).Move("alice", "a20"))
	c.match(id, 8)
	c.Stop()
	c.said("trying again")
	c.Restart()
	c.said("connected again")
	c.run(c.bot("alice", 1))
	c.said(fmt.Sprintf("match %d against alice:", id))
	if m, err := c.Match(t.Context(), id); err != nil || m.Reason != "five in a row" && m.Reason != "six or more in a row" && m.Reason != "a full board" {
		t.Errorf("%+v, %v", m, err)
	}
}

func TestAKeyThatTheChainRefusesStopsTheBot(t *testing.T) {
	c := newClub(t)
	c.challenge("alice", "bob", "", pb.Terms{})
	b := c.bot("bob", 1)
	b.Signer = transact.NewSigner(c.Client, "bob", nodetest.Key("carol"))
	if err := b.Run(t.Context()); pb.CodeOf(err) != pb.Code_UNKNOWN_KEY {
		t.Errorf("got %v", err)
	}
}
