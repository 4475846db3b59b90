package simulator

import (
	"cmp"
	"math"
	"reflect"
	"slices"

	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/machine"
)

// entrant is a player in a mode, or with an opponent a rivalry.
type entrant struct {
	player, opponent, game, mode string
	bot                          bool
}

// auditLeaderboards makes the leaderboards again from the runs.
func (w *world) auditLeaderboards() {
	bests := map[entrant]*pb.Best{}
	for _, run := range w.rows.runs {
		s := entrant{player: run.Player, game: run.Game, mode: run.Mode, bot: run.Bot}
		best := run.Standing == pb.Standing_RANKED && run.SubmittedAt != 0 && (bests[s] == nil || run.Score > bests[s].Score)
		w.require(run.WasBest == best, "%v is marked wrongly", run)
		if best {
			bests[s] = &pb.Best{Game: run.Game, Mode: run.Mode, Bot: run.Bot, Player: run.Player, Score: run.Score, Run: run.Id, AchievedAt: run.SubmittedAt, Suspended: w.suspended(run.Player)}
		}
	}
	w.require(len(bests) == len(w.rows.bests), "the runs give %d bests, and the table has %d", len(bests), len(w.rows.bests))
	w.view(func(v machine.View) {
		for _, b := range w.rows.bests {
			w.require(reflect.DeepEqual(b, bests[entrant{player: b.Player, game: b.Game, mode: b.Mode, bot: b.Bot}]), "the runs do not give %v", b)
			if b.Suspended {
				w.require(v.ScoreRank(b) == 0, "%v has a rank", b)
				continue
			}
			board := slices.DeleteFunc(slices.Clone(w.rows.bests), func(o *pb.Best) bool { return o.Suspended || o.Game != b.Game || o.Mode != b.Mode || o.Bot != b.Bot })
			slices.SortFunc(board, func(x, y *pb.Best) int { return cmp.Or(cmp.Compare(y.Score, x.Score), cmp.Compare(x.Run, y.Run)) })
			place := slices.Index(board, b)
			page, total := v.TopScores(b.Game, b.Mode, b.Bot, place, len(board))
			w.require(v.ScoreRank(b) == place+1 && total == len(board) && reflect.DeepEqual(page, board[place:]), "%v is not in place %d", b, place+1)
		}
	})
}

func (w *world) suspended(player string) bool {
	return at[pb.Account](w.rows, must(machine.RowKey("account/"+player))).Suspended
}

// standing is a rating by Glickman's formulas in floating point, which shares no
// code with the machine's.
type standing struct {
	rating, deviation float64
	// exact is the last record's rating, in thousandths.
	exact, playedAt int64
	results         [3]uint64 // losses, draws, wins
	opponents       map[string]bool
}

// tolerance is in thousandths. The machine rounds after every match, and this does not.
const tolerance = 100

func (s standing) idle(now int64) standing {
	s.deviation = min(350, math.Sqrt(s.deviation*s.deviation+300*float64((now-s.playedAt)/day)))
	return s
}

func (s standing) after(opponent standing, score float64) standing {
	const q = math.Ln10 / 400
	doubt := q * opponent.deviation / math.Pi
	g := 1 / math.Sqrt(1+3*doubt*doubt)
	expected := 1 / (1 + math.Exp(-q*g*(s.rating-opponent.rating)))
	variance := 1 / (1/(s.deviation*s.deviation) + q*q*g*g*expected*(1-expected))
	s.rating, s.deviation = s.rating+q*variance*g*(score-expected), max(30, math.Sqrt(variance))
	return s
}

// auditRatings makes the ratings and rivalries again from the records.
func (w *world) auditRatings() {
	standings, rivalries := map[entrant]standing{}, map[entrant][3]uint64{}
	for _, m := range slices.SortedFunc(slices.Values(w.rows.ended), func(a, b *pb.Match) int { return cmp.Compare(a.Revision, b.Revision) }) {
		if m.Contest.Aborted || m.Reason == "forfeit" {
			w.require(!m.Contest.Terms.Rated && m.Contest.Ratings == nil, "%v was not played, and is rated", m)
			continue
		}
		entrants := [2]entrant{{player: m.Host, game: m.Game, mode: m.Mode}, {player: m.Challenger, game: m.Game, mode: m.Mode}}
		halves := [][2]int{1: {2, 0}, 2: {0, 2}, 3: {1, 1}}[m.Outcome]
		var before [2]standing
		for i, s := range entrants {
			if s.opponent = entrants[1-i].player; s.player < s.opponent {
				results := rivalries[s]
				results[halves[i]]++
				rivalries[s] = results
			}
			if before[i] = standings[entrants[i]].idle(m.Contest.EndedAt); before[i].opponents == nil {
				before[i] = standing{rating: 1500, deviation: 350, exact: 1_500_000, opponents: map[string]bool{}}
			}
		}
		w.require(m.Contest.Terms.Rated == (len(m.Contest.Ratings) == 2), "%v has the wrong ratings", m)
		for i, change := range m.Contest.Ratings {
			s := before[i].after(before[1-i], float64(halves[i])/2)
			w.require(change.Before == s.exact && math.Abs(float64(change.After)-1000*s.rating) < tolerance, "%v should take %s from %d to %f", m, entrants[i].player, s.exact, s.rating)
			s.exact, s.playedAt, s.opponents[entrants[1-i].player] = change.After, m.Contest.EndedAt, true
			s.results[halves[i]]++
			standings[entrants[i]] = s
		}
	}
	w.require(len(standings) == len(w.rows.ratings) && len(rivalries) == len(w.rows.rivalries), "the records give other ratings or rivalries than the tables hold")
	for _, r := range w.rows.rivalries {
		w.require(rivalries[entrant{player: r.Player, opponent: r.Opponent, game: r.Game, mode: r.Mode}] == [3]uint64{r.Losses, r.Draws, r.Wins}, "the records do not give %v", r)
	}
	w.view(func(v machine.View) {
		for _, r := range w.rows.ratings {
			s := standings[entrant{player: r.Player, game: r.Game, mode: r.Mode}]
			w.require(r.Rating == s.exact && math.Abs(float64(r.Deviation)-1000*s.deviation) < tolerance && r.Bot == must(v.Account(r.Player)).Bot &&
				s.results == [3]uint64{r.Losses, r.Draws, r.Wins} && int(r.Opponents) == len(s.opponents), "the records give %v, not %v", s, r)
			w.auditPlace(v, r, "all")
			w.auditPlace(v, r, map[bool]machine.Field{true: "bots", false: "people"}[r.Bot])
		}
	})
}

func (w *world) auditPlace(v machine.View, r *pb.Rating, field machine.Field) {
	w.require(r.Suspended == w.suspended(r.Player), "%v is marked wrongly", r)
	if r.Suspended {
		w.require(v.RatingRank(r, field) == 0, "%v has a rank", r)
		return
	}
	board := slices.DeleteFunc(slices.Clone(w.rows.ratings), func(o *pb.Rating) bool {
		return o.Suspended || o.Game != r.Game || o.Mode != r.Mode || field != "all" && o.Bot != r.Bot
	})
	slices.SortFunc(board, func(a, b *pb.Rating) int {
		return cmp.Or(cmp.Compare(b.Rating, a.Rating), cmp.Compare(a.Player, b.Player))
	})
	place := slices.Index(board, r)
	page, total := v.TopRatings(r.Game, r.Mode, field, place, len(board))
	w.require(v.RatingRank(r, field) == place+1 && total == len(board) && reflect.DeepEqual(page, board[place:]), "%v is not in place %d among %s", r, place+1, field)
}
