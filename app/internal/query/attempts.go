package query

import (
	"encoding/hex"

	"github.com/arcade/arcade/app/internal/budget"
	"github.com/arcade/arcade/app/internal/route"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/internal/rulebook"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
)

// inputBytes is the memory that it takes to answer with one input.
const inputBytes = 96

var attemptRoutes = []endpoint{
	declare(attempt, route.Route{
		Pattern: "GET /v1/attempts/{id}", ID: "getAttempt", Summary: "An attempt in a contest, while it is played and afterwards",
		Details: "The stream of its ID tells of each change. There a `chance` event carries the leg's number and its chance, with a space between.",
		Params:  []route.Param{route.ID, route.Number("from", "The first leg whose inputs and chance are wanted, from 0.")},
	}),
}

func attempt(q *request) (answer row.Attempt, err error) {
	id, from := q.Number("id"), uint32(min(q.Number("from"), game.MaxLegs))
	var log game.Log
	var chance []game.Chance
	if a := q.Attempt(id); a != nil {
		answer = attemptOf(a)
		log, chance, err = q.runningLegs(a, from, &answer)
	} else if r := q.Run(id); r.GetPaced() != nil {
		answer = endedAttemptOf(r)
		log, chance, err = q.endedLegs(row.RunOf(r), from, &answer)
	} else {
		err = pb.Code_NO_ATTEMPT.Errorf("there is no attempt %d", id)
	}
	if err != nil {
		return answer, err
	}
	if err := budget.Reserve(q.Context(), inputBytes*len(log.Inputs)); err != nil {
		return answer, err
	}
	whole := game.Log{Ticks: from * answer.LegTicks, Inputs: []game.TimedInput{}}
	whole.Append(log)
	answer.Inputs, answer.Chance = whole.Inputs, append([]game.Chance{}, chance...)
	return answer, nil
}

// attemptOf returns a stored attempt without its legs, and without the time until the next is due.
func attemptOf(a *pb.Attempt) row.Attempt {
	attempt := row.Attempt{
		ID: a.Id, Tournament: a.Tournament, Player: a.Player, Game: a.Game, Mode: a.Mode, Rules: a.Rules, Bot: a.Bot,
		Status: "playing", Ending: rulebook.EndingWord(a.Ending), Seed: hex.EncodeToString(a.Seed), LegTicks: a.LegTicks, MaxTicks: a.MaxTicks,
		Legs: a.Legs, SlackMS: rulebook.Slack / 1000, PauseLeftMS: a.PauseLeft / 1000, PausedMS: a.Paused / 1000,
	}
	if a.Stopped() {
		attempt.Status = "scoring"
	} else if a.StartedAt == 0 {
		attempt.Status = "starting"
	}
	return attempt
}

// endedAttemptOf returns the attempt that a stored run was, without its legs.
func endedAttemptOf(r *pb.Run) row.Attempt {
	paced := r.GetPaced()
	return row.Attempt{
		ID: r.Id, Tournament: paced.GetTournament(), Player: r.Player, Game: r.Game, Mode: r.Mode, Rules: r.Rules, Bot: r.Bot,
		Status: "ended", Ending: rulebook.EndingWord(paced.GetEnding()), Seed: hex.EncodeToString(r.Seed),
		Legs: uint32(len(paced.GetChance())), Ticks: r.Ticks, SlackMS: rulebook.Slack / 1000, PausedMS: paced.GetPaused() / 1000, Score: r.Score,
	}
}

func (q *request) runningLegs(a *pb.Attempt, from uint32, answer *row.Attempt) (log game.Log, chance []game.Chance, err error) {
	mode, err := q.modeOf(*answer)
	if err != nil {
		return log, nil, err
	}
	if a.Legs > 0 {
		last, _ := q.Legs(a, mode, a.Legs-1)
		answer.Ticks = (a.Legs-1)*a.LegTicks + last.Ticks
	}
	if answer.Status == "playing" {
		answer.DueMS, answer.Held = q.AttemptDue(a, q.now.UnixMicro())
		answer.DueMS /= 1000
	}
	log, chance = q.Legs(a, mode, from)
	return log, chance, nil
}

func (q *request) endedLegs(r row.Run, from uint32, answer *row.Attempt) (log game.Log, chance []game.Chance, err error) {
	mode, err := q.modeOf(*answer)
	if err != nil {
		return log, nil, err
	}
	answer.LegTicks = mode.LegTicks()
	log, err = mode.Decode(r.Paced.Inputs)
	from = min(from, answer.Legs)
	return log.Part(from*answer.LegTicks, log.Ticks), r.Paced.Chance[from:], err
}

func (q *request) modeOf(a row.Attempt) (*game.RunMode, error) {
	g, err := q.known.Version(a.Game, a.Rules)
	if err != nil {
		return nil, err
	}
	return g.Run(a.Mode)
}
