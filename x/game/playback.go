package game

// maxCheckpoints bounds a playback's memory. A seek replays at most the stretch
// between two of them.
const maxCheckpoints = 256

// Playback shows any moment of a finished run.
type Playback struct {
	ticks, stride uint32
	checkpoints   []cursor
	now           cursor
}

// Playback checks a log as Replay does, and returns it at tick 0.
func (m *RunMode) Playback(seed Seed, log Log) (*Playback, error) {
	if err := m.checkLimits(log); err != nil {
		return nil, err
	}
	p := &Playback{ticks: log.Ticks, stride: log.Ticks/maxCheckpoints + 1}
	c := cursor{run: m.Start(seed), rest: log.Inputs}
	for {
		p.checkpoints = append(p.checkpoints, c.clone())
		if c.tick == log.Ticks {
			break
		}
		if err := c.advance(c.tick + min(p.stride, log.Ticks-c.tick)); err != nil {
			return nil, err
		}
	}
	p.now = p.checkpoints[0].clone()
	return p, nil
}

func (c cursor) clone() cursor {
	c.run = c.run.Clone()
	return c
}

// Ticks returns the length of the run.
func (p *Playback) Ticks() uint32 { return p.ticks }

// Tick returns where the last Seek went.
func (p *Playback) Tick() uint32 { return p.now.tick }

// Seek returns the run after the given number of ticks, or at its end if it is
// shorter. The run is to be looked at, and only until the next Seek.
func (p *Playback) Seek(tick uint32) Run {
	tick = min(tick, p.ticks)
	if nearest := p.checkpoints[tick/p.stride]; tick < p.now.tick || nearest.tick > p.now.tick {
		p.now = nearest.clone()
	}
	if err := p.now.advance(tick); err != nil {
		panic("game: a log that replayed once failed the second time: " + err.Error())
	}
	return p.now.run
}
