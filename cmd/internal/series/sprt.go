package series

import "math"

const (
	// sprtBound is ln 19, which accepts a wrong hypothesis one time in twenty.
	sprtBound = 2.944
	// leastCount stands in for a count of zero, so that every distribution is possible.
	leastCount = 0.001
	// z95 is the half-width of a 95% interval, in standard deviations.
	z95 = 1.959964
)

// Pairs counts pairs of matches, which are one opening from both sides, by the half
// points that the player took from them. The two share the opening's bias, so only
// pairs are independent of each other.
type Pairs [5]int

func pairShare(halves int) float64 { return float64(halves) / 4 }

func eloOf(share float64) float64 { return 400 * math.Log10(share/(1-share)) }

// eloError returns the half-width of the Elo difference's 95% interval. There is none
// if the pairs show no spread, or the interval reaches a share of 0 or 1.
func (p Pairs) eloError() (margin float64, known bool) {
	var count, sum, squares float64
	for halves, pairs := range p {
		count += float64(pairs)
		sum += float64(pairs) * pairShare(halves)
		squares += float64(pairs) * pairShare(halves) * pairShare(halves)
	}
	mean := sum / count
	spread := z95 * math.Sqrt((squares/count-mean*mean)/count)
	return (eloOf(mean+spread) - eloOf(mean-spread)) / 2, spread > 0 && spread < min(mean, 1-mean)
}

// SPRT is a sequential test of whether the player is Elo1 stronger (H1), or only Elo0 (H0).
type SPRT struct {
	Elo0 float64 `json:"elo0"`
	Elo1 float64 `json:"elo1"`
	// LLR is the log-likelihood ratio, which decides once it is Bound away from zero.
	LLR   float64 `json:"llr"`
	Bound float64 `json:"bound"`
	// Accepted is "H0" or "H1", or empty while the test goes on.
	Accepted string `json:"accepted"`
}

// NewSPRT returns a test that has seen nothing.
func NewSPRT(elo0, elo1 float64) *SPRT { return &SPRT{Elo0: elo0, Elo1: elo1, Bound: sprtBound} }

// judge updates the test. A verdict stands, whatever the matches that were still running bring.
func (t *SPRT) judge(p Pairs) {
	if t.Accepted != "" {
		return
	}
	switch t.LLR = p.logLikelihood(t.Elo1) - p.logLikelihood(t.Elo0); {
	case t.LLR >= t.Bound:
		t.Accepted = "H1"
	case t.LLR <= -t.Bound:
		t.Accepted = "H0"
	}
}

// logLikelihood is that of the likeliest distribution whose mean is an Elo difference's
// share, but for a term that is the same for every difference. The usual shortcut by mean
// and variance is far off when most pairs are level, as they often are in gomoku.
//
// That distribution is f/(1+θd), with f the frequencies and d each score less the share,
// where θ is the root of Σ f·d/(1+θd).
func (p Pairs) logLikelihood(elo float64) float64 {
	share := 1 / (1 + math.Pow(10, -elo/400))
	sum := func(term func(d float64) float64) (total float64) {
		for halves, pairs := range p {
			total += max(float64(pairs), leastCount) * term(pairShare(halves)-share)
		}
		return total
	}
	// The sum falls from +∞ to −∞ between these poles.
	low, high := -1/(1-share), 1/share
	var theta float64
	for range 60 {
		if theta = (low + high) / 2; sum(func(d float64) float64 { return d / (1 + theta*d) }) > 0 {
			low = theta
		} else {
			high = theta
		}
	}
	return -sum(func(d float64) float64 { return math.Log(1 + theta*d) })
}
