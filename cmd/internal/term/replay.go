package term

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/arcade/arcade/cmd/internal/draw"
	"github.com/arcade/arcade/cmd/internal/record"
	"github.com/arcade/arcade/x/game"
)

const (
	// moveTime is how long a replay shows a move of a board game.
	moveTime = 700 * time.Millisecond
	// A replay runs from 2^slowest to 2^fastest times its own pace.
	slowest, fastest = -2, 8
	// frameTime is the least time between two frames.
	frameTime = time.Second / 60
	// seekSteps is how many presses of a seek key cross a replay.
	seekSteps = 20
	barWidth  = 18
)

// replayScreen shows a record at any of its ticks or moves.
type replayScreen struct {
	base
	record record.Record
	result record.Result
	// frame returns the view after a number of steps, and the board if there is one.
	frame  func(at int) (game.View, *game.Board)
	length int
	step   time.Duration

	at, speed int
	view      game.View
	board     *game.Board
	score     string
	running   bool
	pace      pace
	alarm     alarmClock
}

func (a *app) replay(r record.Record) { a.push(&replayScreen{record: r}) }

func (p *replayScreen) open() {
	if err := p.load(); err != nil {
		p.closeWithError(err)
		return
	}
	p.seek(0)
	p.start()
}

func (p *replayScreen) load() (err error) {
	if p.result, err = p.record.Check(p.Games); err != nil {
		return err
	}
	if end := p.result.BoardResult; end != nil {
		moves := end.Board.Moves()
		p.length, p.step = len(moves), moveTime
		p.frame = func(at int) (game.View, *game.Board) {
			board, _ := end.Board.Mode.Replay(moves[:at]) // The whole has been replayed.
			return board.View(), board
		}
		return nil
	}
	playback, err := p.result.RunMode.Playback(p.record.Run.Seed, p.result.Log)
	p.length, p.step = int(p.result.Ticks), cmp.Or(p.result.RunMode.Tick, moveTime)
	p.frame = func(at int) (game.View, *game.Board) {
		run := playback.Seek(uint32(at))
		p.score = strconv.FormatUint(run.Score(), 10)
		return run.View(), game.BoardOf(run)
	}
	return err
}

func (p *replayScreen) seek(to int) {
	p.at = min(max(to, 0), p.length)
	if p.view, p.board = p.frame(p.at); p.at == p.length {
		p.pause()
	}
}

func (p *replayScreen) pause() {
	p.running = false
	p.alarm.silence()
}

func (p *replayScreen) start() {
	if p.running = p.at < p.length; p.running {
		p.pace = startPace(max(p.step<<-slowest>>(p.speed-slowest), 1), time.Now())
		p.alarm.ring(&p.base, p.pace.tick, p.tick)
	}
}

func (p *replayScreen) tick() {
	if p.seek(p.at + p.pace.due(time.Now())); p.running {
		p.alarm.ring(&p.base, max(time.Until(p.pace.next), frameTime), p.tick)
	}
}

func (p *replayScreen) press(key string) bool {
	leap := max(p.length/seekSteps, 1)
	switch key {
	case "space", "enter":
		if p.running {
			p.pause()
			return true
		}
		if p.at == p.length {
			p.seek(0)
		}
		p.start()
	case "left", ",":
		p.pause()
		p.seek(p.at - 1)
	case "right", ".":
		p.pause()
		p.seek(p.at + 1)
	case "up", "+", "=":
		p.setSpeed(p.speed + 1)
	case "down", "-":
		p.setSpeed(p.speed - 1)
	case "[", "pgup":
		p.seek(p.at - leap)
	case "]", "pgdown":
		p.seek(p.at + leap)
	case "home":
		p.seek(0)
	case "end":
		p.seek(p.length)
	default:
		tenths, err := strconv.Atoi(key)
		if err != nil {
			return false
		}
		p.seek(p.length * tenths / 10)
	}
	return true
}

func (p *replayScreen) setSpeed(speed int) {
	if p.speed = min(max(speed, slowest), fastest); p.running {
		p.start()
	}
}

func (p *replayScreen) scene() scene {
	r := p.record
	s := scene{title: p.titleOf(p.result.Game, p.result.Mode) + " · replay", view: &p.view, score: p.score}
	first, second, unit := cmp.Or(r.Host, "first player"), cmp.Or(r.Challenger, "second player"), "move"
	if r.Run != nil {
		first, second = cmp.Or(r.Run.Player, "player"), "computer"
		s.corner = strings.TrimSpace(fmt.Sprintf("%s scored %d", r.Run.Player, r.Run.Score))
	}
	if p.board != nil {
		s.players = playersOf(p.board, first, second)
	} else {
		unit = "tick"
		s.panels = []game.Panel{{Label: "Time", Text: draw.Clock((time.Duration(p.at) * p.step).Milliseconds())}}
	}
	toggle, state := "pause", "playing"
	if !p.running {
		toggle, state = "play", "paused"
	}
	if p.at == p.length {
		state = "ended"
		if p.board != nil {
			s.banner = []string{Ending(r, p.result)}
		}
	}
	filled := barWidth * p.at / max(p.length, 1)
	s.status = fmt.Sprintf("%s%s %s %d/%d  ×%g  %s", strings.Repeat("█", filled), strings.Repeat("░", barWidth-filled),
		unit, p.at, p.length, float64(int(1)<<(p.speed-slowest))/(1<<-slowest), state)
	s.controls = []control{
		{key: "0-9", label: "jump"}, {key: "[ ]", label: "seek"}, {key: "←→", label: "step"}, {key: "↑↓", label: "speed"}, {key: "space", label: toggle},
	}
	return s
}

// Ending says how a record's game ended, which for a match may not be on its board.
func Ending(r record.Record, result record.Result) string {
	switch {
	case result.RunResult != nil:
		return sentence(cmp.Or(result.End.View().Status, "the player stopped here")) + "."
	case result.Stated != "" && result.Stated != result.Winner && (r.Reason == "" || r.Reason == record.ReasonStated):
		return "The record states " + record.Claim(result.Stated) + "."
	case r.Reason != "" && r.Reason != result.Board.Reason:
		return clean(draw.Outcome(r.Winner, r.Reason)) + "."
	}
	return sentence(result.Board.View().Status) + "."
}
