package simulator

import (
	"math"
	"slices"

	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/machine"
)

// shareOfTournaments is in percent of all actions. Under protocol 1 they only meet the gate.
func (w *world) shareOfTournaments() int {
	if w.rows.params.Protocol < 2 {
		return 2
	}
	return 22
}

func (w *world) compete() []action {
	progress := pick(w, w.rows.progresses...)
	if progress == nil || len(w.rows.progresses) < 4 && w.chance(15) {
		return w.organise()
	}
	entry := &pb.Entry{Tournament: progress.Id + pick[uint64](w, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1)}
	order := &pb.Direct{Tournament: entry.Tournament}
	for _, m := range w.rows.running {
		if fallen := m.Contest.Clock.GetFallen(); fallen != 0 && w.chance(50) {
			act := w.act(m, []string{m.Challenger, m.Host}[fallen-1])
			return []action{{act.By, &pb.Action_Claim{Claim: act}}}
		}
	}
	switch roll := w.IntN(100); {
	case roll < 4:
		return []action{{w.someone(), &pb.Action_Leave{Leave: entry}}}
	case roll < 11:
		order.Power, order.Player, order.Reason = pb.Power_POWER_REMOVE, w.someEntrant(progress.Id), pick(w, "cheats", "=1+1", "cheats", "", "\x1b[2J")
	case roll < 15:
		order.Power = pick(w, pb.Power_POWER_CANCEL, pb.Power_POWER_CANCEL, 0, 9)
	case roll < 35:
		return []action{{w.someone(), &pb.Action_Join{Join: entry}}}
	case progress.Status == pb.TournamentStatus_OPEN:
		var actions []action
		for range w.IntN(5) {
			actions = append(actions, action{w.someone(), &pb.Action_Join{Join: entry}})
		}
		order.Power = pb.Power_POWER_START
		return append(actions, action{progress.Organiser, &pb.Action_Direct{Direct: order}})
	case progress.Status == pb.TournamentStatus_PAUSED:
		order.Power = pb.Power_POWER_RESUME
	case roll < 55:
		order.Power = pb.Power_POWER_PAUSE
		if w.chance(30) {
			resume := &pb.Direct{Tournament: order.Tournament, Power: pb.Power_POWER_RESUME}
			return []action{{progress.Organiser, &pb.Action_Direct{Direct: order}}, {progress.Organiser, &pb.Action_Direct{Direct: resume}}}
		}
	default:
		return w.moves()
	}
	return []action{{progress.Organiser, &pb.Action_Direct{Direct: order}}}
}

func (w *world) someEntrant(id uint64) (player string) {
	w.view(func(v machine.View) { player = pick(w, v.Tournament(id).Standings...).GetPlayer() })
	return player
}

func (w *world) organise() []action {
	name, mode := w.someBoard()
	organiser := w.someone()
	match := pick(w, pb.Terms{PerMove: 2 * second}, pb.Terms{Total: 9 * second, PerMove: 4 * second}, pb.Terms{Total: minute}, pb.Terms{PerMove: 2 * hour})
	match.Rated, match.DrawAfter = w.chance(60), pick[uint32](w, 0, 0, 6)
	terms := &pb.TournamentTerms{
		Name: pick(w, "Cup", "Cup", "Coupe d'été", "Cup", "Cup", "a\u202eb"), Game: w.misspelt(name), Mode: mode.Name, Format: pb.TournamentFormat(w.IntN(4)),
		Only: pick[pb.Eligible](w, 0, 0, 0, 0, 1), Starts: pick(w, 0, 0, w.now+6*second),
		Pairings: &pb.PairingTerms{Match: &match, Rounds: w.Uint32N(4), Games: w.Uint32N(4), Concurrency: w.Uint32N(3), FirstMove: pick(w, 0, second, 3*second)},
	}
	if terms.Format == pb.TournamentFormat_GAUNTLET || w.chance(50) {
		for _, account := range w.rows.accounts {
			if account.Name != organiser {
				terms.Players = append(terms.Players, account.Name)
			}
		}
		terms.Pairings.Claims = w.chance(75)
	}
	for range w.IntN(3) {
		terms.Pairings.Openings = append(terms.Pairings.Openings, w.someMoves(mode, 3))
	}
	switch w.IntN(16) {
	case 0:
		terms.Pairings.Rounds, terms.Pairings.Games = math.MaxUint32, math.MaxUint32
	case 1:
		terms.Starts = pick[int64](w, -1, math.MaxInt64)
	case 2:
		terms.Pairings = nil
	case 3, 4:
		terms.Game, terms.Mode, terms.Format, terms.Pairings = pick(w, realGames...).Name, "", pb.TournamentFormat_SCORE, nil
		terms.Score = &pb.ScoreTerms{Ends: w.now + pick(w, minute, hour), Attempts: w.Uint32N(4), Count: w.Uint32N(3), Pauses: pick(w, 0, minute)}
	}
	return []action{{organiser, &pb.Action_Organise{Organise: terms}}}
}

// auditTournaments holds each tournament against its matches.
func (w *world) auditTournaments(before *rows) {
	for _, key := range w.rows.changed {
		if old := at[pb.Tournament](before, key); old != nil {
			now := at[pb.Tournament](w.rows, key)
			w.require(!old.Ended() && now.Terms.String() == old.Terms.String(), "%v became %v", old, now)
		}
		w.require(at[pb.Result](before, key) == nil, "the result %q changed", key)
	}
	w.view(func(v machine.View) {
		for _, stored := range w.rows.tournaments {
			t := v.Tournament(stored.Id)
			results := slices.DeleteFunc(slices.Clone(w.rows.results), func(r *pb.Result) bool { return r.Tournament != t.Id })
			if t.Terms.Pairings != nil {
				w.auditPairings(t, results)
			}
			if t.Progress.Due != 0 && t.Progress.Due <= w.rows.time.SettledAt {
				w.require(v.TxBudget() < v.Params.Limits.BlockWork, "%v is due, and the next block sets no work aside", t)
			}
			if t.Ended() {
				w.auditRecord(v, t, results)
			}
		}
	})
}

func (w *world) auditPairings(t *pb.Tournament, results []*pb.Result) {
	var players []string
	for _, m := range w.rows.running {
		if m.Tournament() == t.Id {
			w.require(!slices.Contains(players, m.Host) && !slices.Contains(players, m.Challenger), "a player of %v has two matches", m)
			players = append(players, m.Host, m.Challenger)
		}
	}
	progress, running := t.Progress, uint32(len(players)/2)
	w.require(progress.Running == running+progress.Results-progress.Counted, "%v has %d matches running", t, running)
	w.require(t.Terms.Pairings.Concurrency == 0 || running <= t.Terms.Pairings.Concurrency, "%v has %d matches running", t, running)
	w.require(progress.Due != 0 || running > 0 || t.Ended(), "nothing will ever move %v", t)

	halves := map[string]uint64{}
	for _, m := range w.rows.ended {
		counted := slices.ContainsFunc(results[:progress.Counted], func(r *pb.Result) bool { return r.Id == m.Id })
		w.require(m.Tournament() != t.Id || counted || progress.Counted < progress.Results, "%v is missing from %v", m, t)
		if counted {
			halves[m.Host] += [...]uint64{0, 2, 0, 1}[m.Outcome]
			halves[m.Challenger] += [...]uint64{0, 0, 2, 1}[m.Outcome]
		}
	}
	for _, r := range results[:progress.Counted] {
		winner := [...]string{"", r.Host, r.Challenger, ""}[r.Outcome]
		if halves[winner] += 2 * uint64(r.Unplayed); r.Kind == pb.ResultKind_RESULT_BYE {
			halves[winner] += 2 * uint64(t.Terms.Pairings.Games)
		}
	}
	for _, e := range t.Standings {
		w.require(e.Halves == halves[e.Player], "the matches give %s %d half points in %v", e.Player, halves[e.Player], t)
		w.require(e.Playing != 0 || !slices.Contains(players, e.Player), "%s plays, and %v does not know", e.Player, t)
	}
}

func (w *world) auditRecord(v machine.View, t *pb.Tournament, results []*pb.Result) {
	var recount machine.Recount
	for _, result := range results {
		var row []byte
		if m := v.Match(result.Id); m != nil {
			row = must(m.Marshal())
		} else if run := v.Run(result.Id); run != nil {
			row = must(run.Marshal())
		}
		_, err := recount.Add(result, row)
		w.check(err)
	}
	w.check(recount.Finish(t))
}
