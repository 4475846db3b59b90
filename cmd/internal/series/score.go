package series

import (
	"cmp"
	"math"
	"slices"

	"github.com/arcade/arcade/app/row"
)

// Tally counts results as the player sees them.
type Tally struct {
	Wins   int `json:"wins"`
	Draws  int `json:"draws"`
	Losses int `json:"losses"`
}

// Add counts a match.
func (t *Tally) Add(player string, m row.Match) {
	switch m.Winner {
	case player:
		t.Wins++
	case "draw":
		t.Draws++
	default:
		t.Losses++
	}
}

// Points is one for a win and a half for a draw.
func (t Tally) Points() float64 { return float64(t.Wins) + float64(t.Draws)/2 }

// Count returns the number of matches.
func (t Tally) Count() int { return t.Wins + t.Draws + t.Losses }

// Score is the table of a series.
type Score struct {
	Player   string `json:"player"`
	Opponent string `json:"opponent"`
	Game     string `json:"game"`
	Mode     string `json:"mode"`
	Games    int    `json:"games"`
	Tally
	Score float64 `json:"score"`
	// First and Second are the matches in which the player had that side.
	First   Tally            `json:"first"`
	Second  Tally            `json:"second"`
	Reasons map[string]Tally `json:"reasons"`
	// Elo is how much stronger the player seems, and EloError the half-width of a 95%
	// interval. Both are null if one player has all the points, and the error if all
	// were draws, which show no spread to go by.
	Elo      *float64 `json:"elo"`
	EloError *float64 `json:"elo_error"`
	// Ratings are the players' before their first rated match and after their last.
	Ratings    []row.RatingChange `json:"ratings"`
	Matches    []uint64           `json:"matches"`
	Unfinished []uint64           `json:"unfinished,omitempty"`
}

// Score sums up a result.
func (s Series) Score(result Result) Score {
	score := scoreOf(s.Player.Name(), result.Matches)
	score.Opponent, score.Game, score.Mode, score.Unfinished = s.Invite.To, s.Invite.Game, s.Invite.Mode, result.Unfinished
	return score
}

func scoreOf(player string, matches []row.Match) Score {
	s := Score{Player: player, Games: len(matches), Reasons: map[string]Tally{}, Ratings: []row.RatingChange{}, Matches: []uint64{}}
	for _, m := range matches {
		s.Add(player, m)
		if m.Host == player {
			s.First.Add(player, m)
		} else {
			s.Second.Add(player, m)
		}
		reason := s.Reasons[m.Reason]
		reason.Add(player, m)
		s.Reasons[m.Reason] = reason
		s.Matches = append(s.Matches, m.ID)
	}
	// Ratings change in the order in which matches end.
	for _, m := range slices.SortedFunc(slices.Values(matches), func(a, b row.Match) int { return cmp.Compare(a.Revision, b.Revision) }) {
		for _, change := range m.Ratings {
			if i := slices.IndexFunc(s.Ratings, func(c row.RatingChange) bool { return c.Player == change.Player }); i >= 0 {
				s.Ratings[i].After = change.After
			} else {
				s.Ratings = append(s.Ratings, change)
			}
		}
	}
	s.Score = s.Points()
	s.Elo, s.EloError = s.elo()
	return s
}

// elo carries the standard error of the mean score through the slope of the Elo curve.
func (t Tally) elo() (difference, margin *float64) {
	if t.Draws+min(t.Wins, t.Losses) == 0 {
		return nil, nil
	}
	if t.Wins+t.Losses == 0 {
		return new(0.0), nil
	}
	n := float64(t.Count())
	mean := t.Points() / n
	variance := (float64(t.Wins)+float64(t.Draws)/4)/n - mean*mean
	slope := 400 / math.Ln10 / (mean * (1 - mean))
	tenths := func(x float64) *float64 { return new(math.Round(10*x) / 10) }
	return tenths(400 * math.Log10(mean/(1-mean))), tenths(1.96 * math.Sqrt(variance/n) * slope)
}
