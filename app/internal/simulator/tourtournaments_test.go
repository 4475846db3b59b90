package simulator

import (
	"slices"
	"strings"

	"github.com/arcade/arcade/internal/rulebook"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/machine"
)

// In the tour ann organises, and these play.
var entrants = []string{"bo", "cy", "a", "bo-2", "z_9", "ann.b"}

// shortOpenings leave few moves to a game of tic-tac-toe.
var shortOpenings = []string{"a1 b1 a2 b2", "B2 a1 c3 a3 b1", "a1 b2 c3 a2 c2 c1"}

func organise(terms *pb.TournamentTerms) action {
	return action{"ann", &pb.Action_Organise{Organise: terms}}
}

func cup(format pb.TournamentFormat, pairings pb.PairingTerms) *pb.TournamentTerms {
	return &pb.TournamentTerms{Name: "Coupe d'été", Game: "tictactoe", Format: format, Pairings: &pairings}
}

func join(id uint64, players ...string) (actions []action) {
	for _, player := range players {
		actions = append(actions, action{player, &pb.Action_Join{Join: &pb.Entry{Tournament: id}}})
	}
	return actions
}

func leave(id uint64, player string) action {
	return action{player, &pb.Action_Leave{Leave: &pb.Entry{Tournament: id}}}
}

func direct(id uint64, power pb.Power) action {
	return action{"ann", &pb.Action_Direct{Direct: &pb.Direct{Tournament: id, Power: power}}}
}

func remove(id uint64, player, reason string) action {
	return action{"ann", &pb.Action_Direct{Direct: &pb.Direct{Tournament: id, Power: pb.Power_POWER_REMOVE, Player: player, Reason: reason}}}
}

func declareBot(player string, bot bool) action {
	return action{player, &pb.Action_DeclareBot{DeclareBot: &pb.DeclareBot{Bot: bot}}}
}

// open creates a tournament, enters the players and starts it.
func (w *world) open(terms *pb.TournamentTerms, players ...string) uint64 {
	id := w.block(pb.Code_OK, organise(terms))
	w.do(append(join(id, players...), direct(id, pb.Power_POWER_START))...)
	return id
}

func (w *world) tournament(id uint64) (t *pb.Tournament) {
	w.view(func(v machine.View) { t = v.Tournament(id) })
	return t
}

// playWave plays every running match to its end, but for those of an absent player.
// With none to play it waits for the next deadline.
func (w *world) playWave(absent string) {
	var moves []action
	for _, m := range w.rows.running {
		if m.Host != absent && m.Challenger != absent {
			moves = append(moves, w.nextMoves(m, game.MaxMoves)...)
		} else if m.Challenger == absent && m.Position.ToMove() == 1 || m.Host == absent && m.Position.ToMove() == 2 {
			moves = append(moves, w.nextMoves(m, 1)...)
		}
	}
	if len(moves) > 0 {
		w.do(moves...)
	} else {
		w.wakeAt(w.rows.due)
	}
}

func (w *world) playOut(id uint64, absent string) {
	for waves := 0; !w.tournament(id).Ended(); waves++ {
		w.require(waves < 100, "%v does not end", w.tournament(id))
		w.playWave(absent)
	}
}

func (w *world) tourRoundRobin() {
	clock := &pb.Terms{PerMove: 2 * hour, Rated: true, DrawAfter: 8}
	spoilt := func(change func(*pb.TournamentTerms)) action {
		terms := cup(pb.TournamentFormat_ROUNDROBIN, pb.PairingTerms{Match: clock})
		change(terms)
		return organise(terms)
	}
	w.refuse(pb.Code_BAD_TERMS,
		spoilt(func(t *pb.TournamentTerms) { t.Name = strings.Repeat("é", rulebook.MaxTournamentName+1) }),
		spoilt(func(t *pb.TournamentTerms) { t.Format = 5 }),
		spoilt(func(t *pb.TournamentTerms) { t.Only = 3 }),
		spoilt(func(t *pb.TournamentTerms) { t.Starts = 1 }),
		spoilt(func(t *pb.TournamentTerms) { t.Score = new(pb.ScoreTerms) }),
		spoilt(func(t *pb.TournamentTerms) { t.Players = []string{"bo"} }),
		spoilt(func(t *pb.TournamentTerms) { t.Players = []string{"bo", "bo"} }),
		spoilt(func(t *pb.TournamentTerms) { t.Format = pb.TournamentFormat_GAUNTLET }),
		spoilt(func(t *pb.TournamentTerms) { t.Pairings.Match = nil }),
		spoilt(func(t *pb.TournamentTerms) { t.Pairings.Match = &pb.Terms{Total: hour, Takebacks: true} }),
		spoilt(func(t *pb.TournamentTerms) { t.Pairings.Claims = true }),
		spoilt(func(t *pb.TournamentTerms) { t.Pairings.Games = rulebook.MaxMatches + 1 }),
		spoilt(func(t *pb.TournamentTerms) { t.Pairings.Games, t.Players = rulebook.MaxMatches, entrants }),
		spoilt(func(t *pb.TournamentTerms) { t.Pairings.Concurrency = rulebook.MaxEntrants + 1 }),
		spoilt(func(t *pb.TournamentTerms) { t.Pairings.FirstMove = second - 1 }),
		spoilt(func(t *pb.TournamentTerms) { t.Pairings.Openings = []string{"a1 a1"} }),
		spoilt(func(t *pb.TournamentTerms) { t.Pairings.Openings = make([]string, rulebook.MaxOpenings+1) }),
	)

	id := w.do(organise(cup(pb.TournamentFormat_FORMAT_UNSET, pb.PairingTerms{Match: clock, Rounds: 2, Openings: shortOpenings, Concurrency: 2})))
	w.refuse(pb.Code_WRONG_STAGE, direct(id, pb.Power_POWER_START), direct(id, pb.Power_POWER_RESUME))
	w.do(append(join(id, entrants...), leave(id, "bo"), join(id, "bo")[0], remove(id, "ann.b", "was not asked"))...)
	w.refuse(pb.Code_ALREADY_ENTERED, join(id, "bo")...)
	w.refuse(pb.Code_NOT_ELIGIBLE, join(id, "ann.b")...)
	w.refuse(pb.Code_NOT_ENTERED, leave(id, "ann"))
	w.refuse(pb.Code_NO_TOURNAMENT, join(id+1, "bo")...)
	w.refuse(pb.Code_NOT_ORGANISER, action{"bo", direct(id, pb.Power_POWER_START).kind})
	w.refuse(pb.Code_BAD_ARGUMENT, direct(id, 9), remove(id, "bo", " "), remove(id, "bo", strings.Repeat("x", rulebook.MaxRemovalReason+1)), attempt(id, "bo"))
	w.do(direct(id, pb.Power_POWER_START))
	w.refuse(pb.Code_WRONG_STAGE, join(id, "ann")...)
	for range 5 {
		w.playWave("")
	}
	w.do(leave(id, "a"), remove(id, "z_9", "cheats"))
	w.playOut(id, "")
	w.refuse(pb.Code_WRONG_STAGE, leave(id, "bo"))
}

// tourGauntlet has an abort, a flag that nobody claims, and one that is claimed.
func (w *world) tourGauntlet() {
	terms := cup(pb.TournamentFormat_GAUNTLET, pb.PairingTerms{Match: &pb.Terms{Total: 3 * hour}, Openings: shortOpenings, FirstMove: minute, Claims: true})
	terms.Players, terms.Only = entrants[:3], pb.Eligible_BOTS
	id := w.do(organise(terms))
	w.refuse(pb.Code_NOT_ELIGIBLE, join(id, "bo", "z_9")...)
	w.do(append([]action{declareBot("bo", true), declareBot("cy", true), declareBot("a", true)}, join(id, "cy", "a")...)...)
	w.refuse(pb.Code_WRONG_STAGE, direct(id, pb.Power_POWER_START))
	w.do(join(id, "bo")[0], direct(id, pb.Power_POWER_START))

	m := w.rows.running[0]
	w.refuse(pb.Code_OFFER_NOT_ALLOWED, abort(m, m.Host), action{m.Host, &pb.Action_Restart{Restart: actIn(m, m.Host)}})
	w.do(direct(id, pb.Power_POWER_PAUSE), abort(m, m.Host), abort(m, m.Challenger))
	w.do(direct(id, pb.Power_POWER_RESUME))
	w.wait(2 * minute)
	w.do(direct(id, pb.Power_POWER_RESUME))
	w.wait(minute)
	m = w.rows.running[0]
	w.refuse(pb.Code_GAME_ENDED, w.nextMoves(m, 1)...)
	w.do(action{m.Challenger, &pb.Action_Claim{Claim: actIn(m, m.Challenger)}})
	w.playOut(id, "")
	w.do(declareBot("bo", false), declareBot("cy", false), declareBot("a", false))
}

// tourSwiss has byes, a late entrant, an absent one, one who is no longer admitted, and more rounds than opponents.
func (w *world) tourSwiss() {
	terms := cup(pb.TournamentFormat_SWISS, pb.PairingTerms{Match: &pb.Terms{PerMove: 2 * hour}, Rounds: 7, Games: 1, Openings: shortOpenings})
	terms.Only, terms.Starts = pb.Eligible_PEOPLE, w.now+minute
	id := w.do(organise(terms))
	w.do(join(id, entrants[:5]...)...)
	w.wait(minute)
	w.do(join(id, entrants[5])...)
	for w.tournament(id).Progress.Round < 5 {
		w.playWave("a")
	}
	w.do(declareBot("z_9", true))
	w.playOut(id, "a")
	w.do(declareBot("z_9", false))

	terms = cup(pb.TournamentFormat_SWISS, pb.PairingTerms{Match: &pb.Terms{Total: 20 * second, PerMove: 15 * second, DrawAfter: 7}})
	terms.Game = "swap2"
	w.playOut(w.open(terms, entrants[:3]...), "")
}

// tourCancellations also has more tournaments fall due at once than one block has work for.
func (w *world) tourCancellations() {
	pairings := pb.PairingTerms{Match: &pb.Terms{PerMove: 2 * hour}, Openings: shortOpenings}
	id := w.open(cup(pb.TournamentFormat_ROUNDROBIN, pairings), entrants[:3]...)
	w.do(direct(id, pb.Power_POWER_CANCEL))
	w.refuse(pb.Code_WRONG_STAGE, direct(id, pb.Power_POWER_PAUSE))
	w.playOut(id, "")

	// An organiser who plays has no powers after the start.
	pairings.Games = 1
	id = w.open(cup(pb.TournamentFormat_ROUNDROBIN, pairings), "ann", "bo")
	w.refuse(pb.Code_NOT_ORGANISER, direct(id, pb.Power_POWER_CANCEL))
	w.playOut(id, "")

	terms := cup(pb.TournamentFormat_ROUNDROBIN, pairings)
	terms.Starts = w.now + minute
	id = w.do(organise(terms))
	w.do(join(id, "ann", "bo")...)
	w.refuse(pb.Code_NOT_ORGANISER, direct(id, pb.Power_POWER_START))
	w.do(direct(id, pb.Power_POWER_CANCEL))
	first := w.do(slices.Repeat([]action{organise(terms)}, rulebook.MaxOrganised)...)
	w.refuse(pb.Code_LIMIT_REACHED, organise(terms))
	w.do(slices.Concat(join(first+17, entrants...), join(first+18, entrants...), join(first+19, entrants...))...)
	w.wait(minute)
	w.do(direct(first+17, pb.Power_POWER_CANCEL), direct(first+18, pb.Power_POWER_PAUSE), direct(first+19, pb.Power_POWER_CANCEL), organise(cup(pb.TournamentFormat_SWISS, pairings)))
	w.playWave("")
	w.wait(31 * day)
}

func contest(name string, score pb.ScoreTerms) *pb.TournamentTerms {
	return &pb.TournamentTerms{Name: "Prize", Game: name, Score: &score}
}

func attempt(id uint64, player string) action {
	return action{player, &pb.Action_Attempt{Attempt: &pb.BeginAttempt{Tournament: id}}}
}

func (w *world) attempt(id uint64) (a *pb.Attempt) {
	w.view(func(v machine.View) { a = v.Attempt(id) })
	return a
}

// nextLeg lets the bot play an attempt's next leg, whose chance is guessed in a game of turns.
func (w *world) nextLeg(id uint64, change func(*pb.Checkpoint)) action {
	a := w.attempt(id)
	var log game.Log
	var chance []game.Chance
	mode := w.runMode(a.Game, a.Rules, a.Mode).Paced(a.MaxTicks, &chance)
	w.view(func(v machine.View) { log, chance = v.Legs(a, mode, 0) })
	chance = append(chance, 0)
	played, bot := mode.Record(game.Seed(a.Seed)), mode.Bot()
	w.check(played.Follow(log))
	over := played.Over()
	for played.Log().Ticks < (a.Received+1)*a.LegTicks && !played.Over() {
		w.check(played.Step(bot(played.Run())))
	}
	checkpoint := &pb.Checkpoint{Attempt: id, Leg: a.Received, Inputs: mode.Encode(played.Log().Part(a.Received*a.LegTicks, a.LegTicks)), Last: over}
	if change != nil {
		change(checkpoint)
	}
	return action{a.Player, &pb.Action_Checkpoint{Checkpoint: checkpoint}}
}

func asLast(c *pb.Checkpoint) { c.Last = true }

// tourPacedContest has attempts that run ahead, pause, meet an outage, fall silent and begin too late.
func (w *world) tourPacedContest() {
	ends := w.now + hour
	w.refuse(pb.Code_BAD_TERMS,
		organise(contest("snake", pb.ScoreTerms{})),
		organise(contest("snake", pb.ScoreTerms{Ends: ends, Attempts: rulebook.MaxAttemptsEach + 1})),
		organise(contest("snake", pb.ScoreTerms{Ends: ends, Count: 4})),
		organise(contest("snake", pb.ScoreTerms{Ends: ends, Length: 5*second - 1})),
		organise(contest("snake", pb.ScoreTerms{Ends: ends, Pauses: 30*minute + 1})),
	)
	terms := contest("tetromino", pb.ScoreTerms{Ends: ends, Attempts: 2, Count: 2, Length: 9 * second, Pauses: 7 * second})
	terms.Only = pb.Eligible_PEOPLE
	id := w.do(organise(terms))
	w.do(join(id, "bo", "cy")...)
	w.refuse(pb.Code_WRONG_STAGE, attempt(id, "bo"))
	w.do(direct(id, pb.Power_POWER_START), join(id, "a")[0], join(id, "z_9")[0], remove(id, "z_9", "is a bot"))
	w.refuse(pb.Code_WRONG_STAGE, direct(id, pb.Power_POWER_PAUSE))
	w.refuse(pb.Code_NOT_ENTERED, attempt(id, "z_9"))
	w.refuse(pb.Code_NOT_ELIGIBLE, join(id, "ann")[0], action{"bo", &pb.Action_Attempt{Attempt: &pb.BeginAttempt{Tournament: id, Bot: true}}})

	run := w.do(attempt(id, "bo"))
	w.refuse(pb.Code_LIMIT_REACHED, attempt(id, "bo"))
	w.refuse(pb.Code_NO_ATTEMPT, w.nextLeg(run, func(c *pb.Checkpoint) { c.Attempt++ }))
	w.refuse(pb.Code_NOT_YOUR_GAME, action{"cy", w.nextLeg(run, nil).kind})
	w.refuse(pb.Code_BAD_REPLAY, w.nextLeg(run, func(c *pb.Checkpoint) { c.Inputs = nil }), w.nextLeg(run, func(c *pb.Checkpoint) { c.Inputs = []byte{1} }))
	w.refuse(pb.Code_TOO_LARGE, w.nextLeg(run, func(c *pb.Checkpoint) { c.Leg = 4 }),
		w.nextLeg(run, func(c *pb.Checkpoint) { c.Inputs = make([]byte, rulebook.MaxCheckpointBytes+1) }))
	first := w.nextLeg(run, nil)
	w.do(first)
	w.do(w.nextLeg(run, nil))
	w.refuse(pb.Code_WRONG_LEG, first, w.nextLeg(run, nil), w.nextLeg(run, func(c *pb.Checkpoint) { c.Leg++ }))
	w.wait(9*second + rulebook.Slack)
	w.do(w.nextLeg(run, nil))
	w.wakeAt(w.now + minute)
	w.wait(2 * second)
	w.do(w.nextLeg(run, nil))
	w.wait(2 * second)
	w.do(w.nextLeg(run, nil))
	w.refuse(pb.Code_ATTEMPT_ENDED, first)

	run = w.do(attempt(id, "bo"), attempt(id, "cy"))
	w.do(w.nextLeg(run, asLast), w.nextLeg(run+1, nil))
	w.refuse(pb.Code_LIMIT_REACHED, attempt(id, "bo"))
	// The next checkpoint of cy comes a moment after its pauses and the slack have run out.
	silent := w.attempt(run + 1)
	w.wait(silent.Due + silent.PauseLeft + rulebook.Slack + w.rows.time.Outages - w.now - second/10)
	w.now += second / 10
	w.do(w.nextLeg(run+1, nil))
	w.wait(minute)
	w.do(attempt(id, "cy"))
	w.wait(20 * second)
	w.now = ends + second
	w.block(pb.Code_OK, attempt(id, "a"))
	w.commitOnTime()
	w.refuse(pb.Code_WRONG_STAGE, attempt(id, "a"))
	w.settle()
	w.playOut(id, "")
}

func (w *world) tourContestOfTurns() {
	id := w.open(contest("tictactoe", pb.ScoreTerms{Ends: w.now + hour, Length: minute, Pauses: minute}), "bo", "cy")
	run := w.do(attempt(id, "bo"))
	for w.attempt(run) != nil {
		w.do(w.nextLeg(run, nil))
	}
	// The second leg repeats the first, so that the game ends where it stops being legal.
	run = w.do(attempt(id, "cy"))
	first := w.nextLeg(run, nil)
	w.do(first)
	w.do(w.nextLeg(run, func(c *pb.Checkpoint) { c.Inputs = first.kind.(*pb.Action_Checkpoint).Checkpoint.Inputs }))
	w.wait(hour)
}

// tourHeavyReplays stops two attempts that are dear to replay while a light one goes on.
func (w *world) tourHeavyReplays() {
	id := w.open(contest("tetromino", pb.ScoreTerms{Ends: w.now + hour}), "bo", "cy", "a")
	run := w.do(attempt(id, "bo"), attempt(id, "cy"), action{"a", &pb.Action_Attempt{Attempt: &pb.BeginAttempt{Tournament: id, Bot: true}}})
	a := w.attempt(run)
	busy := game.Log{Ticks: a.LegTicks}
	for i := range a.LegTicks * game.MaxInputsPerTick {
		busy.Inputs = append(busy.Inputs, game.TimedInput{Tick: i / game.MaxInputsPerTick, Input: game.Input(i % 2)})
	}
	const legs = 26
	inputs := w.runMode(a.Game, a.Rules, a.Mode).Encode(busy)
	for leg := uint32(0); leg < legs; leg += 2 {
		var checkpoints []action
		for i := range uint32(4) {
			checkpoint := &pb.Checkpoint{Attempt: run + uint64(i/2), Leg: leg + i%2, Inputs: inputs, Last: leg+i%2 == legs-1}
			checkpoints = append(checkpoints, action{entrants[i/2], &pb.Action_Checkpoint{Checkpoint: checkpoint}})
		}
		w.block(pb.Code_OK, checkpoints...)
	}
	w.wait(2 * second)
	w.do(w.nextLeg(run+2, asLast))
	w.do(organise(contest("snake", pb.ScoreTerms{Ends: w.now + minute})), direct(id, pb.Power_POWER_CANCEL))
	w.open(contest("snake", pb.ScoreTerms{Ends: w.now + minute}))
	w.wait(hour)
}
