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

// halvesOf returns the half points that a player took from a match.
func halvesOf(player string, m row.Match) int { return map[string]int{player: 2, "draw": 1}[m.Winner] }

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
	// Pairs counts the openings that were played from both sides, by the player's half points from 0 to 4.
	Pairs Pairs `json:"pairs"`
	SPRT  *SPRT `json:"sprt,omitempty"`
	// Elo is how much stronger the player seems, and is null if one player has all the
	// points. EloError is the half-width of a 95% interval, and is null then too, and if all
	// were draws.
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
	score.Pairs, score.SPRT = result.Pairs, result.SPRT
	if margin, known := result.Pairs.eloError(); known {
		score.EloError = hundredths(margin)
	} else if score.Elo != nil && score.Wins+score.Losses > 0 {
		score.EloError = hundredths(score.eloErrorByGames())
	}
	return score
}

// eloErrorByGames takes each game by itself, for when the pairs are too few or too alike to show a spread.
func (t Tally) eloErrorByGames() float64 {
	games := float64(t.Count())
	mean := t.Points() / games
	variance := (float64(t.Wins)+float64(t.Draws)/4)/games - mean*mean
	slope := 400 / math.Ln10 / (mean * (1 - mean))
	return z95 * math.Sqrt(variance/games) * slope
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
	if s.Draws+min(s.Wins, s.Losses) > 0 {
		s.Elo = hundredths(eloOf(s.Score / float64(s.Games)))
	}
	return s
}

func hundredths(x float64) *float64 { return new(math.Round(100*x) / 100) }
