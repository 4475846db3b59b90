package bot

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/internal/testkit"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// winsAtOnce is an opening in which the side to move has four in a row.
const winsAtOnce = "a1 a3 b1 b3 c1 c3 d1 d3"

// organise has carol create a tournament for alice and bob.
func (c *club) organise(pairings pb.PairingTerms) uint64 {
	c.t.Helper()
	terms := &pb.TournamentTerms{Name: "Cup", Game: "gomoku", Players: []string{"alice", "bob"}, Pairings: &pairings}
	return c.send("carol", &pb.Action_Organise{Organise: terms}).IDs[0]
}

func (c *club) join(id uint64, players ...string) {
	for _, player := range players {
		c.send(player, &pb.Action_Join{Join: &pb.Entry{Tournament: id}})
	}
}

func (c *club) direct(order pb.Direct) { c.send("carol", &pb.Action_Direct{Direct: &order}) }

func (c *club) tournament(id uint64, what string, holds func(row.Tournament) bool) (t row.Tournament) {
	c.t.Helper()
	c.eventually(what, func() bool {
		t, _ = c.Tournament(c.t.Context(), id)
		return t.ID == id && holds(t)
	})
	return t
}

func TestABotWithNoFreeSlotPlaysItsTournament(t *testing.T) {
	c := newClub(t)
	c.run(c.bot("bob", 1))
	c.match(c.challenge("carol", "bob", "", pb.Terms{Total: tenMins}), 0)
	c.run(c.bot("alice", 1))
	id := c.organise(pb.PairingTerms{Match: &pb.Terms{PerMove: 12 * tenMins}, Openings: []string{winsAtOnce}})
	c.join(id, "alice", "bob")
	c.direct(pb.Direct{Tournament: id, Power: pb.Power_POWER_START})
	final := c.tournament(id, "it is over", func(t row.Tournament) bool { return t.Final })
	if final.Standings[0].Wins != 1 || final.Standings[1].Wins != 1 {
		t.Errorf("the standings are %+v", final.Standings)
	}
	c.expectNoFailure()
}

func TestATournamentHoldsASlotUntilItIsOver(t *testing.T) {
	c := newClub(t)
	id := c.organise(pb.PairingTerms{Match: &pb.Terms{Total: tenMins}, FirstMove: tenMins, Games: 1})
	c.join(id, "alice", "bob")
	c.direct(pb.Direct{Tournament: id, Power: pb.Power_POWER_START})
	playing := c.tournament(id, "its match has begun", func(t row.Tournament) bool { return t.Running == 1 }).Standings[0].Playing
	resignation := c.match(playing, 0).Act("alice")
	resignation.Revision = 0 // The bot may have the first move, and make it meanwhile.
	waiting := c.challenge("carol", "bob", "", pb.Terms{Total: tenMins})
	c.run(c.bot("bob", 1))
	c.said(fmt.Sprintf("match %d: playing", playing))
	c.expectStanding(waiting)
	c.send("alice", &pb.Action_Resign{Resign: resignation})
	c.match(waiting, 0)
}

func TestABotLeavesATournamentForPeopleToItsOwner(t *testing.T) {
	c := newClub(t)
	terms := &pb.TournamentTerms{Name: "Cup", Game: "gomoku", Only: pb.Eligible_PEOPLE, Pairings: &pb.PairingTerms{Match: &pb.Terms{Total: tenMins}, FirstMove: tenMins}}
	id := c.send("carol", &pb.Action_Organise{Organise: terms}).IDs[0]
	c.join(id, "alice", "bob")
	c.direct(pb.Direct{Tournament: id, Power: pb.Power_POWER_START})
	c.tournament(id, "its match has begun", func(t row.Tournament) bool { return t.Running == 1 })
	// The bot's one slot would be taken, as in the test above.
	c.run(c.bot("bob", 1))
	c.match(c.challenge("carol", "bob", "", pb.Terms{Total: tenMins, Opening: "h8"}), 2)
}

func TestABotClaimsAFallenFlag(t *testing.T) {
	c := newClub(t)
	c.run(c.bot("bob", 1))
	c.said("bob plays")
	id := c.organise(pb.PairingTerms{Match: &pb.Terms{Total: tenMins}, Games: 1, FirstMove: (2 * time.Second).Microseconds(), Claims: true})
	c.join(id, "alice", "bob")
	c.direct(pb.Direct{Tournament: id, Power: pb.Power_POWER_START})
	// On a loaded machine bob may be late himself, and the match is then played again.
	final := c.tournament(id, "it is over", func(now row.Tournament) bool {
		if now.Status == "paused" {
			c.direct(pb.Direct{Tournament: id, Power: pb.Power_POWER_RESUME})
		}
		return now.Final
	})
	if c.said("claimed the fallen flag"); fmt.Sprint(final.Winners) != "[bob]" {
		t.Errorf("the winners are %v", final.Winners)
	}
}

func TestAnEntrantWhoIsRemovedIsToldSo(t *testing.T) {
	c := newClub(t)
	id := c.organise(pb.PairingTerms{Match: &pb.Terms{Total: tenMins}})
	b := c.bot("bob", 1)
	fake := c.engine(b)
	ctx := testkit.Context(t)
	farewell := make(chan error, 1)
	open := c.tournament(id, "it exists", func(row.Tournament) bool { return true })
	go func() {
		last, err := b.Enter(ctx, open)
		if err == nil {
			_, err = Farewell(last, "bob")
		}
		farewell <- err
	}()
	c.said("bob is in tournament")
	c.direct(pb.Direct{Tournament: id, Power: pb.Power_POWER_REMOVE, Player: "bob", Reason: "too strong"})
	if err := testkit.Receive(t, "bob is out", farewell); err == nil || !strings.Contains(err.Error(), "bob was removed by the organiser") || fake.Alive() != 0 {
		t.Errorf("got %v, with %d engines left", err, fake.Alive())
	}
}

func TestAnAbortIsAgreedToOnlyWhereItCannotBeAbused(t *testing.T) {
	c := newClub(t)
	b := c.bot("bob", 8)
	b.Targets, b.Invite = []string{"carol"}, &pb.Invite{Game: "gomoku", Terms: &pb.Terms{}}
	c.run(b)
	offer := func(from string, rated bool) row.Match {
		m := c.match(c.challenge(from, "bob", "", pb.Terms{Total: tenMins, Rated: rated}), 0)
		c.send(from, &pb.Action_Abort{Abort: m.Act(from)})
		return m
	}
	strangers := offer("alice", true)
	for _, m := range []row.Match{offer("alice", false), offer("carol", true)} {
		c.eventually("the match is aborted", func() bool {
			now, _ := c.Match(t.Context(), m.ID)
			return now.Aborted
		})
	}
	c.send("alice", strangers.Move("alice", "h8"))
	c.match(strangers.ID, 2)
}

func TestAChallengeWaitsUntilTheEngineHasLoaded(t *testing.T) {
	c := newClub(t)
	b := c.bot("bob", 2)
	b.Filter.Modes = []string{"freestyle"}
	b.Targets, b.Invite = []string{"carol"}, &pb.Invite{Game: "gomoku", Terms: &pb.Terms{Total: tenMins}}
	fake := c.engine(b, "loading")
	id := c.challenge("alice", "bob", "", pb.Terms{Total: tenMins, Opening: "h8"})
	c.run(b)
	c.eventually("both engines load", func() bool { return fake.Alive() == 2 })
	c.sync()
	c.expectStanding(id)
	if inbox, err := c.Inbox(t.Context(), "bob"); err != nil || len(inbox.Sent) != 0 {
		t.Errorf("bob has sent %+v, %v", inbox.Sent, err)
	}
	fake.Release()
	c.match(id, 2)
	c.said("to carol")
	if started := len(fake.Heard()); started != 2 {
		t.Errorf("%d engines were started for two slots", started)
	}
}

func TestAnEngineIsToldBothLimitsOfAClock(t *testing.T) {
	c := newClub(t)
	b := c.bot("bob", 1)
	fake := c.engine(b)
	b.Engine.MoveTime = 0
	c.run(b)
	c.match(c.challenge("alice", "bob", "", pb.Terms{Total: 6 * tenMins, PerMove: tenMins / 10, Opening: "h8", DrawAfter: 2}), 2)
	c.said("a draw by")
	var match, turn, left int
	_, limits, _ := strings.Cut(fake.Heard()[0], "INFO timeout_match")
	if _, err := fmt.Sscanf(limits, "%d\nINFO timeout_turn %d\nINFO time_left %d", &match, &turn, &left); err != nil || match != 3_600_000 || turn > 59_000 || left < 3_500_000 {
		t.Errorf("the engine heard %q, %v", limits, err)
	}
}
