package tournament

import (
	"fmt"
	"slices"
	"testing"

	"github.com/arcade/arcade/internal/rulebook"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/internal/chain"
)

const (
	roundRobin = pb.TournamentFormat_ROUNDROBIN
	swiss      = pb.TournamentFormat_SWISS
)

func TestEightPlayersPlayAllSevenRoundsOfASwiss(t *testing.T) {
	e := newEvent(t, swiss, 8, pb.PairingTerms{Rounds: 7, Games: 1})
	if record := e.playOut(lowerNameWins); record.Progress.Round != 7 || len(e.begun) != 28 || record.Standings[0].Wins != 7 {
		t.Errorf("%d matches: %v", len(e.begun), record.Progress)
	}
}

func TestNobodyGetsASecondByeBeforeAllHaveHadOne(t *testing.T) {
	for _, entrant := range newEvent(t, swiss, 5, pb.PairingTerms{Rounds: 10}).playOut(lowerNameWins).Standings {
		if entrant.Byes != 2 {
			t.Errorf("%s has had %d byes", entrant.Player, entrant.Byes)
		}
	}
}

func TestLeavingAndJoiningEarnsNothing(t *testing.T) {
	e := newEvent(t, swiss, 4, pb.PairingTerms{Rounds: 4, Games: 1})
	e.must(e.leave("p004"))
	if err := e.join("p004"); pb.CodeOf(err) != pb.Code_NOT_ELIGIBLE {
		t.Fatalf("joining again gives %v", err)
	}
	nextRound := func() {
		for _, m := range e.inPlay() {
			e.end(m, lowerNameWins(m), "")
		}
		e.settle()
		e.awaitRound()
	}
	nextRound()
	e.must(e.join("late"))
	if late := e.entrant("late"); late.Seed != 5 || late.Halves != 0 {
		t.Errorf("a late entrant starts as %v", late)
	}
	nextRound()
	if err := e.join("later"); pb.CodeOf(err) != pb.Code_WRONG_STAGE {
		t.Errorf("joining in round 3 of 4 gives %v", err)
	}
	if e.playOut(lowerNameWins); e.entrant("p004").Halves != 0 || e.entrant("late").Wins != 2 {
		t.Errorf("the standings are %v", e.read().Standings)
	}
}

func TestItEndsOnlyWithItsLastMatch(t *testing.T) {
	for _, format := range []pb.TournamentFormat{roundRobin, swiss} {
		e := newEvent(t, format, 2, pb.PairingTerms{Rounds: 1, Games: 1})
		deciding := e.inPlay()[0]
		e.must(e.leave(deciding.Challenger))
		e.now += 365 * chain.Day
		if e.settle(); e.read().Ended() {
			t.Fatalf("a %s ended while its match ran", format)
		}
		e.end(deciding, game.SecondWins, "")
		if e.settle(); !e.read().Ended() || e.read().Standings[0].Player != deciding.Challenger {
			t.Errorf("a %s stands at %v", format, e.read())
		}
	}
}

func TestAnOpponentWhoResignsFirstMakesNobodyAbsent(t *testing.T) {
	e := newEvent(t, roundRobin, 2, pb.PairingTerms{Games: 6})
	for range 5 {
		m := e.inPlay()[0]
		m.Outcome, m.Reason = uint32(lowerNameWins(m)), "resignation"
		e.report(m)
		e.settle()
	}
	if winner := e.entrant("p001"); !present(winner) || winner.Wins != 5 || len(e.running) != 1 {
		t.Errorf("the winner stands at %v", winner)
	}
}

func TestTwoForfeitsWithNoMoveBetweenWithdraw(t *testing.T) {
	e := newEvent(t, roundRobin, 2, pb.PairingTerms{Rounds: 5000})
	for _, reason := range []string{rulebook.ReasonForfeit, rulebook.ReasonTime, rulebook.ReasonForfeit, rulebook.ReasonForfeit} {
		m := e.inPlay()[0]
		e.end(m, lowerNameWins(m), reason)
		e.settle()
	}
	// The other 9,996 matches are one result.
	if record := e.read(); e.entrant("p002").Withdrawal != pb.Withdrawal_WITHDRAWAL_ABSENT || e.entrant("p001").Wins != 10_000 || record.Progress.Results != 5 {
		t.Errorf("it stands at %v", record)
	}
}

func TestBetweenTwoWithdrawnPlayersNeitherScores(t *testing.T) {
	e := newEvent(t, roundRobin, 4, pb.PairingTerms{Games: 1})
	first, second := e.inPlay()[0], e.inPlay()[1]
	for _, player := range []string{first.Host, second.Host} {
		e.must(e.leave(player))
		e.settle()
	}
	e.playOut(func(*pb.Match) game.Outcome { return game.SecondWins })
	if matches, halves := rulebook.Against(e.entrant(first.Host), e.entrant(second.Host).Seed); matches != 1 || halves != 0 || e.entrant(second.Host).Halves != 0 || len(e.begun) != 3 {
		t.Errorf("after %d matches: %v", len(e.begun), e.read().Standings)
	}
}

func TestEachOpeningIsPlayedWithBothColoursAndRoundsGoThroughTheBook(t *testing.T) {
	e := newEvent(t, roundRobin, 4, pb.PairingTerms{Games: 4, Concurrency: 1, Openings: []string{"a", "b", "c", "d", "e"}})
	e.playOut(lowerNameWins)
	played := ""
	for i, m := range e.begun {
		if played += m.Contest.Terms.Opening; i%2 == 1 && (m.Host != e.begun[i-1].Challenger || m.Challenger != e.begun[i-1].Host) {
			t.Errorf("match %d does not swap the colours of the one before", i+1)
		}
	}
	if played != "aabbaabb"+"ccddccdd"+"eeaaeeaa" {
		t.Errorf("the openings are %s", played)
	}
}

func TestARoundRobinDoesNotWaitForASlowMatch(t *testing.T) {
	e := newEvent(t, roundRobin, 6, pb.PairingTerms{Games: 1})
	for len(e.running) > 1 {
		e.end(e.inPlay()[1], game.Draw, "")
		e.settle()
	}
	// The other four have finished with each other.
	if len(e.begun) != 1+6 {
		t.Errorf("%d matches have begun", len(e.begun))
	}
}

func TestSwissColoursStayEven(t *testing.T) {
	for _, entrant := range newEvent(t, swiss, 16, pb.PairingTerms{Rounds: 6, Games: 1}).playOut(lowerNameWins).Standings {
		if max(entrant.ColourBalance, -entrant.ColourBalance) > 2 {
			t.Errorf("%s has moved first %d times more than second", entrant.Player, entrant.ColourBalance)
		}
	}
}

func TestEqualPlayersShareARank(t *testing.T) {
	record := newEvent(t, roundRobin, 4, pb.PairingTerms{}).playOut(func(m *pb.Match) game.Outcome {
		if m.Host == "p001" {
			return game.FirstWins
		}
		return game.Draw
	})
	var got []string
	for _, e := range record.Standings {
		got = append(got, fmt.Sprint(e.Rank, float64(e.Halves)/2, float64(e.SonnebornBerger)/4))
	}
	if !slices.Equal(got, []string{"1 4.5 11.25", "2 2.5 7.25", "2 2.5 7.25", "2 2.5 7.25"}) {
		t.Errorf("got %q", got)
	}
}

func TestATournamentThatStaysPausedExpires(t *testing.T) {
	e := newEvent(t, roundRobin, 2, pb.PairingTerms{})
	e.direct(pb.Power_POWER_PAUSE)
	e.end(e.inPlay()[0], game.Draw, "")
	e.now += lifetime - chain.Second
	if e.settle(); e.read().Ended() {
		t.Fatal("it ended early")
	}
	e.now += chain.Second
	if e.settle(); e.read().Progress.Cancellation != pb.Cancellation_CANCELLATION_EXPIRY || e.read().Standings[0].Draws != 1 {
		t.Errorf("it stands at %v", e.read())
	}
}

func TestAnOrganiserCanAlwaysResumeAndCancel(t *testing.T) {
	e := newEvent(t, roundRobin, 2, pb.PairingTerms{})
	for direct(e.context("organiser"), &pb.Direct{Tournament: e.id, Power: pb.Power_POWER_PAUSE}) == nil {
		e.direct(pb.Power_POWER_RESUME)
	}
	if e.direct(pb.Power_POWER_CANCEL); len(e.read().Interventions) != rulebook.MaxInterventions {
		t.Errorf("%d interventions", len(e.read().Interventions))
	}
}

func TestAnOrganiserCannotStepInAndThenJoin(t *testing.T) {
	e := newEvent(t, swiss, 4, pb.PairingTerms{Rounds: 4})
	e.direct(pb.Power_POWER_PAUSE)
	if err := e.join("organiser"); pb.CodeOf(err) != pb.Code_NOT_ELIGIBLE {
		t.Errorf("joining gives %v, and nobody could resume", err)
	}
}

func TestTheTermsFixTheMostEntrants(t *testing.T) {
	for want, terms := range map[int]*pb.TournamentTerms{
		200:  {Format: roundRobin, Pairings: &pb.PairingTerms{Rounds: 1, Games: 1}},
		141:  {Format: roundRobin, Pairings: &pb.PairingTerms{Rounds: 1, Games: 2}},
		256:  {Format: swiss, Pairings: &pb.PairingTerms{Rounds: 9, Games: 2}},
		201:  {Format: swiss, Pairings: &pb.PairingTerms{Rounds: 100, Games: 2}},
		1000: {Format: pb.TournamentFormat_SCORE, Score: &pb.ScoreTerms{Attempts: 3}},
		50:   {Format: pb.TournamentFormat_SCORE, Score: &pb.ScoreTerms{Attempts: 100}},
	} {
		if got := rulebook.Capacity(terms); got != want {
			t.Errorf("%v has room for %d, want %d", terms, got, want)
		}
	}
	if err := newEvent(t, swiss, rulebook.MaxEntrants, pb.PairingTerms{}).join("one.more"); pb.CodeOf(err) != pb.Code_LIMIT_REACHED {
		t.Errorf("joining a full tournament gives %v", err)
	}
}

func TestTextsAreOneBoundedLine(t *testing.T) {
	for text, want := range map[string]bool{"=1+1": true, "五子棋 ♟": true, "éééééé": true, "1234567": false, "": false, "a\nb": false, "\x1b[2J": false, "a\u009b": false, "\u202eabc": false, "\xff": false} {
		if chain.IsLine(text, 6) != want {
			t.Errorf("%q is not %v", text, want)
		}
	}
}
