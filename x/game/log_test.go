package game_test

import (
	"bytes"
	"reflect"
	"slices"
	"testing"

	"github.com/arcade/arcade/internal/testkit"
	"github.com/arcade/arcade/x/game"
)

func TestLogEncoding(t *testing.T) {
	m := tallyMode()
	log := game.Log{Ticks: 300, Inputs: []game.TimedInput{{Tick: 2, Input: 1}, {Tick: 2}, {Tick: 102, Input: 1}}}
	want := []byte{0xac, 0x02, 7, 0, 0xad, 0x02}
	if got := m.Encode(log); !bytes.Equal(got, want) {
		t.Errorf("encoded as %x, want %x", got, want)
	}
	if got := must(m.Decode(want)); !reflect.DeepEqual(got, log) {
		t.Errorf("decoded as %v, want %v", got, log)
	}
}

func TestDecodeRefuses(t *testing.T) {
	for words, data := range map[string][]byte{
		"damaged before the first tick":         {},
		"damaged after tick 2":                  {9, 6, 0x80},
		"damaged after tick 0":                  {9, 0x81, 0},
		"input 2 comes after the end at tick 3": {3, 6, 3},
		"the limit is 100000":                   {0xff, 0xff, 0x7f},
		"tick 0: more than 16 inputs":           append([]byte{1}, make([]byte, 17)...),
		"the limit is 307200":                   make([]byte, game.MaxLogBytes+1),
	} {
		_, err := tallyMode().Decode(data)
		testkit.WantError(t, err, words)
	}
}

func TestReplayRefuses(t *testing.T) {
	costly, turns := tallyMode(), tallyMode()
	costly.InputWork, turns.Tick = game.MaxWork, 0
	for _, c := range []struct {
		mode   *game.RunMode
		inputs []game.TimedInput
		words  string
	}{
		{tallyMode(), []game.TimedInput{{Tick: 1, Input: 2}}, "tick 2: the run is over"},
		{tallyMode(), []game.TimedInput{{Tick: 2}, {Tick: 1}}, "out of order"},
		{tallyMode(), []game.TimedInput{{Tick: 3}}, "after the end"},
		{tallyMode(), []game.TimedInput{{Input: 3}}, "no input 3"},
		{costly, []game.TimedInput{{}}, "units of work"},
		{turns, []game.TimedInput{{}, {}, {Tick: 2}}, "tick 0: a turn takes one input"},
		{turns, []game.TimedInput{{}, {Tick: 1}}, "tick 2: a turn takes one input"},
	} {
		log := game.Log{Ticks: 3, Inputs: c.inputs}
		_, err := c.mode.Replay(game.Seed{}, log)
		testkit.WantError(t, err, c.words)
		_, err = c.mode.Playback(game.Seed{}, log)
		testkit.WantError(t, err, c.words)
	}
}

func TestRecorderEndsAtEachLimit(t *testing.T) {
	short, costly := tallyMode(), tallyMode()
	short.MaxTicks, costly.InputWork = 50, 100_000
	for name, c := range map[string]struct {
		mode *game.RunMode
		near func(game.Log) bool
	}{
		"ticks": {short, func(log game.Log) bool { return log.Ticks == 50 }},
		"work":  {costly, func(log game.Log) bool { return costly.Work(log) > game.MaxWork*99/100 }},
		"bytes": {tallyMode(), func(log game.Log) bool { return len(short.Encode(log)) > game.MaxLogBytes*99/100 }},
	} {
		r, mashing := c.mode.Record(game.Seed{}), slices.Repeat([]game.Input{1}, 2*game.MaxInputsPerTick)
		for !r.Over() {
			if err := r.Step(mashing); err != nil {
				t.Fatal(err)
			}
		}
		if r.Step(nil) == nil || !r.AtLimit() || !c.near(r.Log()) {
			t.Errorf("%s: the run stopped at tick %d, not at its limit", name, r.Log().Ticks)
		}
		log := must(c.mode.Decode(c.mode.Encode(r.Log())))
		if got := must(c.mode.Replay(game.Seed{}, log)).Score(); got != r.Run().Score() {
			t.Errorf("%s: the replay scores %d, the live run %d", name, got, r.Run().Score())
		}
	}
}

func TestSeekAgreesWithLivePlay(t *testing.T) {
	for _, ticks := range []int{0, 1, 255, 256, 512, 1000} {
		m, chance := tallyMode(), game.NewRand(game.Seed{})
		r, scores := m.Record(game.Seed{}), []uint64{0}
		for range ticks {
			if err := r.Step(make([]game.Input, chance.Below(3))); err != nil {
				t.Fatal(err)
			}
			scores = append(scores, r.Run().Score())
		}
		p := must(m.Playback(game.Seed{}, r.Log()))
		for range 2000 {
			tick := chance.Below(ticks + 3)
			if got, want := p.Seek(uint32(tick)).Score(), scores[min(tick, ticks)]; got != want {
				t.Fatalf("tick %d of %d scores %d, want %d", tick, ticks, got, want)
			}
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte{0xac, 0x02, 7, 0, 0xad, 0x02})
	f.Fuzz(func(t *testing.T, data []byte) {
		m := tallyMode()
		if log, err := m.Decode(data); err == nil && !bytes.Equal(m.Encode(log), data) {
			t.Errorf("%x is a second spelling of %x", data, m.Encode(log))
		}
	})
}
