// Package stepper turns a game's rules into pictures for the page. It runs in the node, behind
// /v1/play and /v1/boards, and in the page itself as WebAssembly. Whatever it imports is
// downloaded by browsers, so it knows nothing of protobuf or HTTP.
package stepper

import (
	"cmp"
	"time"

	"github.com/arcade/arcade/x/game"
)

// Opening is the first message of a connection.
type Opening struct {
	Game  string `json:"game"`
	Mode  string `json:"mode,omitempty"`
	Rules uint32 `json:"rules"`
	Seed  string `json:"seed"`
	// Log is what was played before, encoded as docs/formats.md describes.
	Log []byte `json:"log,omitempty"`
	// Replay says that the log is whole, and that requests move about in it.
	Replay bool `json:"replay,omitempty"`
	// Paced is set for an attempt in a contest.
	Paced *PacedOpening `json:"paced,omitempty"`
	// Watch says that someone else plays. Replies then show the ticks that each request
	// adds, and not those to come, and the log counts as far as it replays.
	Watch bool `json:"watch,omitempty"`
}

// PacedOpening is what a paced run has besides its seed.
type PacedOpening struct {
	// MaxTicks is the attempt's longest run, or 0 for the mode's.
	MaxTicks uint32 `json:"max_ticks"`
	// Chance is that of each leg so far.
	Chance []game.Chance `json:"chance"`
}

// Description answers the opening with what it takes to play and to submit.
type Description struct {
	// TickMS is 0 for a game of turns.
	TickMS float64    `json:"tick_ms"`
	Keys   []game.Key `json:"keys"`
	// Inputs is how many different inputs there are, which the encoding of a log depends on.
	Inputs    int    `json:"inputs"`
	TickWork  uint64 `json:"tick_work"`
	InputWork uint64 `json:"input_work"`
	// Forks says that replies show what each key would do.
	Forks bool `json:"forks"`
	// LegTicks is the ticks of a leg, if the run is paced.
	LegTicks uint32 `json:"leg_ticks"`
}

// PlayRequest says how far the player is, and gives the inputs that are new.
type PlayRequest struct {
	// Tick is how many ticks have been played. Only in a replay may it go back.
	Tick uint32 `json:"tick"`
	// Inputs are those not yet sent, in order. Any stamped with Tick itself belong to
	// the step that is about to be played.
	Inputs []game.TimedInput `json:"inputs,omitempty"`
	// Chance is that of the next legs of a paced run. A turn that is asked for before
	// its chance has come is only checked, and must be asked for again.
	Chance []game.Chance `json:"chance,omitempty"`
}

// PlayReply shows the run from a tick on.
type PlayReply struct {
	// Tick is less than was asked for if the run ended earlier, if the game refused an input
	// or if a leg has no chance yet. For a watcher it is the tick of the first frame.
	Tick uint32 `json:"tick"`
	// Frames show that tick and about a second more, without further input, as far as there is chance.
	Frames []frame `json:"frames"`
	Forks  []fork  `json:"forks,omitempty"`
	// Refused says why the game refused an input, which is dropped with those after it.
	Refused string `json:"refused,omitempty"`
}

// Stepper is one run, either live or played back.
type Stepper struct {
	// Local says that the stepper is in the page, where a request is answered before the next
	// frame. Replies take time from drawing there, so they are short and fork only at their first tick.
	Local bool

	mode     *game.RunMode
	playback *game.Playback
	recorder *game.Recorder
	// waiting are the inputs of the recorder's next tick.
	waiting []game.Input

	paced, watched bool
	chance         []game.Chance
}

// Start returns the run at the end of the log, or for a replay at its beginning.
func (o Opening) Start(games game.Set) (*Stepper, error) {
	g, err := games.Version(o.Game, o.Rules)
	if err != nil {
		return nil, unknownGame.errorf("%.200s", err)
	}
	mode, err := g.Run(o.Mode)
	if err != nil {
		return nil, unknownMode.errorf("%.200s", err)
	}
	seed, err := game.ParseSeed(o.Seed)
	if err != nil {
		return nil, badRequest.errorf("%s", err)
	}
	var log game.Log
	if len(o.Log) > 0 {
		if log, err = mode.Decode(o.Log); err != nil {
			return nil, badReplay.errorf("%s", err)
		}
	}
	s := &Stepper{mode: mode, paced: o.Paced != nil, watched: o.Watch}
	if s.paced {
		s.mode = mode.Paced(cmp.Or(o.Paced.MaxTicks, mode.MaxTicks), &s.chance)
		if err := s.addChance(o.Paced.Chance); err != nil {
			return nil, err
		}
	}
	if o.Replay {
		s.playback, err = s.mode.Playback(seed, log)
	} else {
		s.recorder = s.mode.Record(seed)
		if refusal := s.recorder.Follow(log); !s.watched {
			err = refusal
		}
	}
	if err != nil {
		return nil, badReplay.errorf("%s", err)
	}
	return s, nil
}

func (s *Stepper) addChance(chance []game.Chance) error {
	if len(s.chance)+len(chance) > game.MaxLegs {
		return badRequest.errorf("a run has chance for at most %d legs", game.MaxLegs)
	}
	s.chance = append(s.chance, chance...)
	return nil
}

// lastKnownTick returns how far the run can be played with the chance that has come.
func (s *Stepper) lastKnownTick() uint32 {
	if !s.paced {
		return s.mode.MaxTicks
	}
	return uint32(min(uint64(len(s.chance))*uint64(s.mode.LegTicks()), uint64(s.mode.MaxTicks)))
}

// Describe answers the opening.
func (s *Stepper) Describe() Description {
	m := s.mode
	return Description{
		TickMS: float64(m.Tick) / float64(time.Millisecond), Keys: append([]game.Key{}, m.Keys...),
		Inputs: m.Inputs, TickWork: m.TickWork, InputWork: m.InputWork, Forks: m.Tick >= forkTick, LegTicks: m.LegTicks(),
	}
}

// Answer plays or seeks as far as was asked. After an error the stepper is not to be used again.
func (s *Stepper) Answer(asked PlayRequest) (PlayReply, error) {
	if s.playback != nil {
		return s.seek(asked.Tick), nil
	}
	if err := cmp.Or(s.check(asked), s.addChance(asked.Chance)); err != nil {
		return PlayReply{}, err
	}
	if s.watched {
		return s.catchUp(asked), nil
	}
	refusal := s.advance(asked)
	answer := s.foresee()
	if refusal != nil {
		answer.Refused = refusal.Error()
	}
	return answer, nil
}

func (s *Stepper) tick() uint32 { return s.recorder.Log().Ticks }

func (s *Stepper) check(asked PlayRequest) error {
	earliest := s.tick()
	for _, in := range asked.Inputs {
		if in.Tick < earliest {
			return badRequest.errorf("an input for tick %d comes after tick %d", in.Tick, earliest)
		}
		if int(in.Input) >= s.mode.Inputs {
			return badRequest.errorf("there is no input %d", in.Input)
		}
		earliest = in.Tick
	}
	if asked.Tick < earliest {
		return badRequest.errorf("the request is for tick %d, but the run has reached tick %d", asked.Tick, earliest)
	}
	return nil
}

// advance plays up to the tick that was asked for, to the end of the run, or to an
// input that the game refuses. That input and those after it are dropped.
func (s *Stepper) advance(asked PlayRequest) error {
	for rest := asked.Inputs; ; {
		for ; len(rest) > 0 && rest[0].Tick == s.tick(); rest = rest[1:] {
			if len(s.waiting) < game.MaxInputsPerTick {
				s.waiting = append(s.waiting, rest[0].Input)
			}
		}
		if s.tick() == asked.Tick || s.recorder.Over() {
			return nil
		}
		inputs, known := s.waiting, s.tick() < s.lastKnownTick()
		if !known && s.mode.Tick != 0 {
			return nil
		}
		if s.waiting = nil; !known && len(inputs) == 1 {
			return game.CheckTurn(s.recorder.Run(), inputs[0])
		}
		if err := s.recorder.Step(inputs); err != nil {
			return err
		}
	}
}

// catchUp plays what a watcher has learnt, and shows its last ticks.
func (s *Stepper) catchUp(asked PlayRequest) PlayReply {
	log := game.Log{Ticks: asked.Tick - min(asked.Tick, maxWatchedFrames-1), Inputs: asked.Inputs}
	// Whatever stops the log has ended the run, as it will for the chain.
	_ = s.recorder.Follow(log)
	answer := PlayReply{Tick: s.tick()}
	var film film
	for {
		film.add(s.recorder.Run(), s.recorder.Over())
		if log.Ticks = s.tick() + 1; log.Ticks > asked.Tick || s.recorder.Over() || s.recorder.Follow(log) != nil {
			answer.Frames = film.frames
			return answer
		}
	}
}

func (s *Stepper) seek(tick uint32) PlayReply {
	last := s.playback.Ticks()
	answer := PlayReply{Tick: min(tick, last)}
	var film film
	for t := answer.Tick; t <= min(last, answer.Tick+s.lookahead()); t++ {
		film.add(s.playback.Seek(t), t == last)
	}
	answer.Frames = film.frames
	return answer
}
