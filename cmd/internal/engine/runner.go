package engine

import (
	"context"
	"encoding/json"
	"time"

	"github.com/arcade/arcade/x/game"
)

// Runner is an engine that plays one run, in JSON. It sees what a screen shows, and
// never the seed. It is for one goroutine at a time.
type Runner struct {
	command *Command
	mode    *game.RunMode
	process *process
	// wakes is the first tick that the engine does not sit out.
	wakes uint64
}

// StartRun starts an engine, and waits until it is ready. Call Close afterwards, unless it fails.
func (c *Command) StartRun(ctx context.Context, mode *game.RunMode) (*Runner, error) {
	protocol := &game.Protocol{
		Name: JSON, LineEnd: "\n",
		Start: c.jsonStart(mode.Name, &jsonRunMode{float64(mode.Tick) / float64(time.Millisecond), mode.Inputs, append([]game.Key{}, mode.Keys...)}),
		Read: func(line string) (game.Reply, error) {
			fields, reply := readJSON(line)
			if fields["inputs"] != nil || fields["skip"] != nil {
				reply.Move = line
			}
			return reply, nil
		},
	}
	process, err := launch(c, protocol, c.newTranscript())
	if err != nil {
		return nil, err
	}
	r := &Runner{command: c, mode: mode, process: process}
	if err := process.awaitReady(ctx, StartLimit); err != nil {
		process.kill()
		r.Close(ctx, 0, 0)
		return nil, err
	}
	return r, nil
}

// LogAs names the run's transcript.
func (r *Runner) LogAs(name string) { r.process.log.Load().open(name) }

// Inputs returns the inputs of a tick, which are within the mode's range. After an error
// the engine has been killed.
func (r *Runner) Inputs(ctx context.Context, tick uint32, run game.Run) ([]game.Input, error) {
	if uint64(tick) < r.wakes {
		return nil, nil
	}
	r.logByTime()
	inputs, err := r.ask(ctx, tick, run)
	if err != nil {
		r.process.log.Load().add(noted, err.Error())
		r.process.kill()
	}
	return inputs, err
}

func (r *Runner) ask(ctx context.Context, tick uint32, run game.Run) ([]game.Input, error) {
	_, limit := r.command.plan(Clock{}, time.Now())
	line, err := r.process.answer(ctx, jsonLine(jsonRunState{"turn", tick, run.Score(), new(run.View())}), limit)
	if err != nil {
		return nil, err
	}
	var answer struct {
		Inputs []game.Input
		Skip   uint32
	}
	if json.Unmarshal([]byte(line), &answer) != nil {
		return nil, failf(IllegalMove, `answered %.120q, where "inputs" is a list of whole numbers from 0, and "skip" is one`, line)
	}
	for _, input := range answer.Inputs {
		if int(input) >= r.mode.Inputs {
			return nil, failf(IllegalMove, "answered the input %d, but they run from 0 to %d", input, r.mode.Inputs-1)
		}
	}
	if r.mode.Tick != 0 {
		r.wakes = uint64(tick) + 1 + uint64(answer.Skip)
	} else if len(answer.Inputs) != 1 {
		return nil, failf(IllegalMove, "answered %d inputs, and a turn takes one", len(answer.Inputs))
	}
	return answer.Inputs, nil
}

// logByTime names the transcript if the caller has not.
func (r *Runner) logByTime() { r.LogAs(time.Now().Format("run-20060102-150405")) }

// Close tells the engine the result, and then kills it and all that it started.
func (r *Runner) Close(ctx context.Context, ticks uint32, score uint64) {
	r.logByTime()
	r.process.close(ctx, jsonLine(jsonRunState{"end", ticks, score, nil}))
	r.process.log.Load().close()
}
