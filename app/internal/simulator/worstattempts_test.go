//go:build unix

package simulator

import (
	"encoding/binary"

	"github.com/arcade/arcade/internal/rulebook"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
)

func (s *stage) contest(players int, large bool) *plantedEvent {
	e := s.event(pb.TournamentFormat_SCORE, players, large)
	e.Terms.Game, e.Terms.Mode, e.Terms.Pairings, e.progress.MatchesEach = "tetromino", "classic", nil, 0
	e.Terms.Score = &pb.ScoreTerms{Ends: s.now + day, Attempts: 5, Count: 5, Length: 2 * hour}
	for _, entrant := range e.field {
		entrant.MatchesAgainst, entrant.HalvesAgainst = nil, nil
	}
	return e
}

// playedAttempt is an attempt's rows, for planting as many times as a kind needs.
type playedAttempt struct {
	attempt pb.Attempt
	legs    []pb.Leg
}

// playAttempt lets the bot play for some legs, or to the longest run.
func (s *stage) playAttempt(name string, legs uint32) playedAttempt {
	chance := make([]game.Chance, game.MaxLegs)
	for i := range chance {
		chance[i] = game.Chance(i)
	}
	whole := must(must(realGames.Find(name)).Run(""))
	mode := whole.Paced(whole.MaxTicks, &chance)
	recorder, play, ticks := mode.Record(game.Seed{}), mode.Bot(), mode.LegTicks()
	for !recorder.Over() && recorder.Log().Ticks < legs*ticks {
		if err := recorder.Step(play(recorder.Run())); err != nil {
			s.Fatal(err)
		}
	}
	played := playedAttempt{attempt: pb.Attempt{
		Game: name, Mode: mode.Name, Rules: 1, MaxTicks: mode.MaxTicks, LegTicks: ticks, LegLength: int64(ticks) * mode.Tick.Microseconds(),
		Seed: make([]byte, len(game.Seed{})), StartedAt: 1, CheckpointAt: 1, Due: s.now + minute, Work: mode.Work(recorder.Log()),
	}}
	a := &played.attempt
	for ; a.Legs*ticks < recorder.Log().Ticks; a.Legs++ {
		inputs := mode.Encode(recorder.Log().Part(a.Legs*ticks, ticks))
		played.legs, a.InputBytes = append(played.legs, pb.Leg{Number: a.Legs, Chance: uint64(a.Legs), Inputs: inputs}), a.InputBytes+uint32(len(inputs))
	}
	a.Received, a.Drawn = a.Legs, a.Legs+2
	played.legs = append(played.legs, pb.Leg{Number: a.Legs}, pb.Leg{Number: a.Legs + 1})
	return played
}

func (s *stage) plantAttempt(played playedAttempt, contest uint64, player string) uint64 {
	a := played.attempt
	a.Id, a.Tournament, a.Player = s.nextID(), contest, player
	s.plant(&a, "attempt/%d", a.Id)
	for _, leg := range played.legs {
		leg.Attempt = a.Id
		key := binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64([]byte("leg/"), a.Id), uint64(leg.Number))
		s.planted[string(key)] = must(leg.Marshal())
	}
	return a.Id
}

// abandoned has entrants leave their runs all at once, and sends next to nothing else.
func abandoned(name string, entrants int, prepare func(s *stage) playedAttempt) worstKind {
	return worstKind{name, pb.Code_OK, func(s *stage) func() []byte {
		played, e := prepare(s), s.contest(entrants, false)
		e.progress.Running = uint32(entrants)
		for _, entrant := range e.field {
			entrant.Playing = s.plantAttempt(played, e.Id, entrant.Player)
		}
		s.plantEvent(e)
		s.planted["time"], s.limits.BlockWork = must((&pb.Time{SettledAt: s.now, Unsettled: true}).Marshal()), 200_000
		return func() []byte { return pb.WakeTx(chainID, s.height+2) }
	}}
}

func worstAttempts() []worstKind {
	replays := func(name, gameName string, entrants int, legs uint32) worstKind {
		return abandoned(name, entrants, func(s *stage) playedAttempt {
			played := s.playAttempt(gameName, legs)
			played.attempt.Ending, played.attempt.StoppedAt = pb.Ending_ENDING_LATE, 1
			return played
		})
	}
	checkpoints := func(name string, inputs int) worstKind {
		return worstKind{name, pb.Code_OK, func(s *stage) func() []byte {
			played, log := s.playAttempt("tetromino", 0), game.Log{Ticks: 120}
			for i := range inputs {
				log.Inputs = append(log.Inputs, game.TimedInput{Tick: uint32(i / game.MaxInputsPerTick)})
			}
			encoded := must(must(realGames.Find("tetromino")).Run("")).Encode(log)
			return func() []byte {
				by := s.player()
				return s.sign(by, repeat(pb.MaxActions, func(int) pb.ActionKind {
					return &pb.Action_Checkpoint{Checkpoint: &pb.Checkpoint{Attempt: s.plantAttempt(played, 1, by), Inputs: encoded}}
				})...)
			}
		}}
	}
	return []worstKind{
		{"attempt", pb.Code_OK, func(s *stage) func() []byte {
			var waiting []*pb.Entrant
			return func() []byte {
				if len(waiting) == 0 {
					e := s.contest(32, true)
					s.plantEvent(e)
					waiting = e.field
				}
				entrant := waiting[0]
				waiting = waiting[1:]
				return s.sign(entrant.Player, &pb.Action_Attempt{Attempt: &pb.BeginAttempt{Tournament: entrant.Tournament}})
			}
		}},
		checkpoints("checkpoint", 0),
		checkpoints("checkpoint-full", 120*game.MaxInputsPerTick),
		abandoned("attempts-fall-silent", rulebook.MaxScoreEntrants, func(s *stage) playedAttempt {
			played := s.playAttempt("tetromino", 1)
			played.attempt.Due = 1
			return played
		}),
		replays("replays-short", "tetromino", rulebook.MaxScoreEntrants, 1),
		replays("replays-snake", "snake", 8, game.MaxLegs),
		replays("replays-tetromino", "tetromino", 8, game.MaxLegs),
		replays("replays-gomoku", "gomoku", 8, game.MaxLegs),
	}
}
