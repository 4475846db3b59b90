//go:build unix

package simulator

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/arcade/arcade/internal/rulebook"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// plantedEvent is a tournament's rows, for a kind to change before they are planted.
type plantedEvent struct {
	*pb.Tournament
	progress *pb.Progress
	field    []*pb.Entrant
}

func longestBook() []string {
	opening := strings.Join(longestGame()[:rulebook.OpeningLimit(2)], " ")
	return slices.Repeat([]string{opening}, rulebook.MaxBookBytes/len(opening))
}

// event has started. A large one has the longest book and nearly all the notes that it can.
func (s *stage) event(format pb.TournamentFormat, players int, large bool) *plantedEvent {
	e := &plantedEvent{Tournament: &pb.Tournament{Id: s.nextID(), Organiser: s.player(), Rules: 1, Terms: &pb.TournamentTerms{
		Name: "Cup", Game: "gomoku", Mode: "freestyle", Format: format,
		Pairings: &pb.PairingTerms{Match: &pb.Terms{Total: hour, Rated: true}, Rounds: 1, Games: 1, FirstMove: minute},
	}}}
	e.progress = &pb.Progress{
		Id: e.Id, Organiser: e.Organiser, Status: pb.TournamentStatus_RUNNING, CreatedAt: 1, StartedAt: 1,
		Entrants: uint32(players), Places: uint32(players), MatchesEach: 1,
	}
	for seed := range players {
		e.field = append(e.field, &pb.Entrant{Tournament: e.Id, Player: s.player(), Seed: uint32(seed + 1), MatchesAgainst: make([]uint32, players), HalvesAgainst: make([]uint32, players)})
	}
	if large {
		note := &pb.Intervention{Power: pb.Power_POWER_REMOVE, Player: longName(0), Reason: strings.Repeat("𝄞", rulebook.MaxRemovalReason), At: 1}
		e.Terms.Pairings.Openings, e.Interventions = longestBook(), slices.Repeat([]*pb.Intervention{note}, rulebook.MaxInterventions-70)
	}
	return e
}

func (s *stage) plantEvent(e *plantedEvent) {
	id := string(binary.BigEndian.AppendUint64(nil, e.Id))
	s.plant(e.Tournament, "tournament/%d", e.Id)
	s.planted["progress/"+id] = must(e.progress.Marshal())
	for _, entrant := range e.field {
		s.planted["entrant/"+id+entrant.Player+"\x00"] = must(entrant.Marshal())
	}
}

// inTournament makes a match the only one of a tournament of its own.
func (s *stage) inTournament(m *pb.Match) {
	e := s.event(pb.TournamentFormat_ROUNDROBIN, 2, false)
	e.field[0].Player, e.field[1].Player, e.progress.Running = m.Host, m.Challenger, 1
	m.Contest.Fixture = &pb.Fixture{Tournament: e.Id, Round: 1, FirstMove: minute, Moved: []uint32{1, 2}}
	s.plantEvent(e)
}

// steps fills the share of a block that is set aside for tournaments, and sends next to nothing else.
func steps(name string, count int, event func(s *stage) *plantedEvent) worstKind {
	return worstKind{name, pb.Code_OK, func(s *stage) func() []byte {
		for range count {
			e := event(s)
			e.progress.Due = 1
			s.plantEvent(e)
		}
		s.limits.BlockWork = 200_000
		return func() []byte { return pb.WakeTx(chainID, s.height+2) }
	}}
}

func worstTournaments() []worstKind {
	const roundRobin, swiss = pb.TournamentFormat_ROUNDROBIN, pb.TournamentFormat_SWISS
	book := longestBook()
	// Each action names a large tournament, of which there are a few, so that none is always at hand.
	inLarge := func(name string, action func(s *stage, e *plantedEvent) (by string, kind pb.ActionKind)) worstKind {
		return worstKind{name, pb.Code_OK, func(s *stage) func() []byte {
			var e *plantedEvent
			made := 0
			return func() []byte {
				if made++; made%32 == 1 {
					e = s.event(swiss, 0, true)
					e.Terms.Pairings.Rounds = 9
					s.plantEvent(e)
				}
				by, kind := action(s, e)
				return s.sign(by, kind)
			}
		}}
	}
	return []worstKind{
		alone("organise", pb.Code_OK, func(s *stage) []byte {
			pairings := &pb.PairingTerms{Match: &pb.Terms{Total: hour}, Openings: book}
			return s.sign(s.player(), &pb.Action_Organise{Organise: &pb.TournamentTerms{Name: "Cup", Game: "gomoku", Pairings: pairings}})
		}),
		inLarge("join", func(s *stage, e *plantedEvent) (string, pb.ActionKind) {
			return s.player(), &pb.Action_Join{Join: &pb.Entry{Tournament: e.Id}}
		}),
		alone("direct", pb.Code_OK, func(s *stage) []byte {
			e := s.event(swiss, 2, true)
			s.plantEvent(e)
			return s.sign(e.Organiser, &pb.Action_Direct{Direct: &pb.Direct{Tournament: e.Id, Power: pb.Power_POWER_PAUSE}})
		}),
		steps("steps-roundrobin", 4, func(s *stage) *plantedEvent { return s.event(roundRobin, 200, true) }),
		steps("steps-swiss", 4, func(s *stage) *plantedEvent { return s.event(swiss, rulebook.MaxEntrants, true) }),
		steps("steps-forfeits", 4, func(s *stage) *plantedEvent {
			e := s.event(roundRobin, 200, true)
			for _, entrant := range e.field {
				entrant.Withdrawal = pb.Withdrawal_WITHDRAWAL_LEFT
			}
			return e
		}),
		steps("steps-final", 4, func(s *stage) *plantedEvent {
			e := s.event(swiss, rulebook.MaxEntrants, true)
			e.progress.Round = 1
			return e
		}),
		steps("steps-final-contest", 4, func(s *stage) *plantedEvent {
			e := s.event(pb.TournamentFormat_SCORE, rulebook.MaxScoreEntrants, true)
			e.Terms.Pairings, e.Terms.Score, e.progress.MatchesEach = nil, &pb.ScoreTerms{Ends: 1, Attempts: 5, Count: 5}, 0
			for _, entrant := range e.field {
				entrant.MatchesAgainst, entrant.HalvesAgainst, entrant.Best = nil, nil, slices.Repeat([]*pb.Result{{Id: s.id, Score: 1000, AchievedAt: s.now}}, 5)
			}
			return e
		}),
		steps("steps-many", 50, func(s *stage) *plantedEvent {
			e := s.event(roundRobin, 2, true)
			e.Interventions[0].At = 0
			return e
		}),
	}
}
