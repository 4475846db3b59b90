package web

import (
	"time"

	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
)

// opening is the first message of a connection.
type opening struct {
	Game  string `json:"game"`
	Mode  string `json:"mode,omitempty"`
	Rules uint32 `json:"rules"`
	Seed  string `json:"seed"`
	// Log is what was played before, encoded as docs/formats.md describes.
	Log []byte `json:"log,omitempty"`
	// Replay says that the log is whole, and that requests move about in it.
	Replay bool `json:"replay,omitempty"`
}

// description answers the opening with what it takes to play and to submit.
type description struct {
	// TickMS is 0 for a game of turns.
	TickMS float64    `json:"tick_ms"`
	Keys   []game.Key `json:"keys"`
	// Inputs is how many different inputs there are, which the encoding of a log depends on.
	Inputs    int    `json:"inputs"`
	TickWork  uint64 `json:"tick_work"`
	InputWork uint64 `json:"input_work"`
	// Forks says that replies show what each key would do.
	Forks bool `json:"forks"`
}

// playRequest says how far the player is, and gives the inputs that are new.
type playRequest struct {
	// Tick is how many ticks have been played. Only in a replay may it go back.
	Tick uint32 `json:"tick"`
	// Inputs are those not yet sent, in order. Any stamped with Tick itself belong to
	// the step that is about to be played.
	Inputs []game.TimedInput `json:"inputs,omitempty"`
}

// playReply shows the run from a tick on.
type playReply struct {
	// Tick is less than was asked for if the run ended earlier, or if the game refused an input.
	Tick uint32 `json:"tick"`
	// Frames show that tick and about a second more, without further input.
	Frames []frame `json:"frames"`
	Forks  []fork  `json:"forks,omitempty"`
	// Refused says why the game refused an input, which is dropped with those after it.
	Refused string `json:"refused,omitempty"`
}

// stepper is one run, either live or played back.
type stepper struct {
	mode     *game.RunMode
	playback *game.Playback
	recorder *game.Recorder
	// waiting are the inputs of the recorder's next tick.
	waiting []game.Input
}

func (o opening) start(games game.Set) (*stepper, error) {
	g, err := games.Version(o.Game, o.Rules)
	if err != nil {
		return nil, pb.Code_UNKNOWN_GAME.Errorf("%.200s", err)
	}
	mode, err := g.Run(o.Mode)
	if err != nil {
		return nil, pb.Code_UNKNOWN_MODE.Errorf("%.200s", err)
	}
	seed, err := game.ParseSeed(o.Seed)
	if err != nil {
		return nil, pb.Code_BAD_REQUEST.Errorf("%s", err)
	}
	var log game.Log
	if len(o.Log) > 0 {
		if log, err = mode.Decode(o.Log); err != nil {
			return nil, pb.Code_BAD_REPLAY.Errorf("%s", err)
		}
	}
	s := &stepper{mode: mode}
	if o.Replay {
		s.playback, err = mode.Playback(seed, log)
	} else {
		s.recorder = mode.Record(seed)
		err = s.advance(playRequest{log.Ticks, log.Inputs})
	}
	if err != nil {
		return nil, pb.Code_BAD_REPLAY.Errorf("%s", err)
	}
	return s, nil
}

func (s *stepper) describe() description {
	m := s.mode
	return description{
		TickMS: float64(m.Tick) / float64(time.Millisecond), Keys: append([]game.Key{}, m.Keys...),
		Inputs: m.Inputs, TickWork: m.TickWork, InputWork: m.InputWork, Forks: m.Tick >= forkTick,
	}
}

func (s *stepper) answer(asked playRequest) (playReply, error) {
	if s.playback != nil {
		return s.seek(asked.Tick), nil
	}
	if err := s.check(asked); err != nil {
		return playReply{}, err
	}
	refusal := s.advance(asked)
	answer := s.foresee()
	if refusal != nil {
		answer.Refused = refusal.Error()
	}
	return answer, nil
}

func (s *stepper) tick() uint32 { return s.recorder.Log().Ticks }

func (s *stepper) check(asked playRequest) error {
	earliest := s.tick()
	for _, in := range asked.Inputs {
		if in.Tick < earliest {
			return pb.Code_BAD_REQUEST.Errorf("an input for tick %d comes after tick %d", in.Tick, earliest)
		}
		if int(in.Input) >= s.mode.Inputs {
			return pb.Code_BAD_REQUEST.Errorf("there is no input %d", in.Input)
		}
		earliest = in.Tick
	}
	if asked.Tick < earliest {
		return pb.Code_BAD_REQUEST.Errorf("the request is for tick %d, but the run has reached tick %d", asked.Tick, earliest)
	}
	return nil
}

// advance plays up to the tick that was asked for, to the end of the run, or to an
// input that the game refuses. That input and those after it are dropped.
func (s *stepper) advance(asked playRequest) error {
	for rest := asked.Inputs; ; {
		for ; len(rest) > 0 && rest[0].Tick == s.tick(); rest = rest[1:] {
			if len(s.waiting) < game.MaxInputsPerTick {
				s.waiting = append(s.waiting, rest[0].Input)
			}
		}
		if s.tick() == asked.Tick || s.recorder.Over() {
			return nil
		}
		inputs := s.waiting
		s.waiting = nil
		if err := s.recorder.Step(inputs); err != nil {
			return err
		}
	}
}

func (s *stepper) seek(tick uint32) playReply {
	last := s.playback.Ticks()
	answer := playReply{Tick: min(tick, last)}
	var film film
	for t := answer.Tick; t <= min(last, answer.Tick+lookahead(s.mode)); t++ {
		film.add(s.playback.Seek(t), t == last)
	}
	answer.Frames = film.frames
	return answer
}
