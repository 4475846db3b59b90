// Package glicko is the Glicko-1 rating system in integers, so that every machine
// computes the same ratings. The arithmetic is part of consensus and never changes.
//
// Ratings are in thousandths of a point. Inside, numbers are multiples of 2^-32 on
// the natural scale, whose unit U is 400/ln 10 points, taken as 173.717792761. Each
// product and quotient is rounded to the nearest multiple, halves away from zero, in
// the order written. For a player (r, d) and each opponent (r', d') and score s:
//
//	g = 1 / sqrt(1 + d'·d'·(3/π²))      3/π² is 1305513510/2^32
//	E = 1 / (1 + exp(-|g·(r-r')|))      and 1-E in its place if r < r'
//
//	v = (d·d) / (1 + (d·d)·Σ (g·g)·(E·(1-E)))
//	new deviation = sqrt(v), at least 30 points
//	new value     = r + v·Σ g·(s-E)
//
// The deviation and the change of value are then rounded to thousandths. A square
// root is taken to 2^-28, rounded down. exp(-x) is 2^-k/e^f, where k and f are the
// quotient and remainder of x by ln 2 (2977044472/2^32), and e^f is Horner's rule
// over the series up to f^12; it is 0 once k reaches 32.
//
// Beforehand deviations are brought within 30 to 350 points, values within a billion
// points of zero, and r-r' within 10,000 points, beyond which E no longer moves.
package glicko

// Scale is the number of units in a rating point.
const Scale = 1000

const (
	initialValue = 1500 * Scale
	minDeviation = 30 * Scale
	maxDeviation = 350 * Scale
	maxValue     = 1_000_000_000 * Scale
	maxGap       = 10_000 * Scale
	// dailyVariance is Glickman's c²: a deviation of 50 is back at 350 in 400 days.
	dailyVariance = 300 * Scale * Scale
	maxIdleDays   = maxDeviation*maxDeviation/dailyVariance + 1
)

// Rating is a player's strength and its uncertainty, in thousandths of a point.
type Rating struct{ Value, Deviation int64 }

// Result is one game, seen by the player who is being rated.
type Result struct {
	Opponent Rating
	Halves   int // 0 for a loss, 1 for a draw, 2 for a win
}

// Initial returns the rating of a player who has not played.
func Initial() Rating { return Rating{Value: initialValue, Deviation: maxDeviation} }

// Update returns the rating after the games of one period, in whatever order.
func (r Rating) Update(results ...Result) Rating {
	r = r.bounded()
	if len(results) == 0 {
		return r
	}
	var information, surprise fixed
	for _, result := range results {
		opponent := result.Opponent.bounded()
		g := weight(natural(opponent.Deviation))
		gap := natural(clamp(r.Value-opponent.Value, -maxGap, maxGap))
		expected := logistic(g.mul(gap))
		score := fixed(clamp(int64(result.Halves), 0, 2)) * one / 2
		information += g.mul(g).mul(expected.mul(one - expected))
		surprise += g.mul(score - expected)
	}
	d := natural(r.Deviation)
	variance := d.mul(d).div(one + d.mul(d).mul(information))
	return Rating{
		Value:     r.Value + variance.mul(surprise).thousandths(),
		Deviation: variance.sqrt().thousandths(),
	}.bounded()
}

// Idle returns the rating after days without a game. The deviation becomes
// sqrt(d² + 300·days) points, rounded down to a thousandth, and at most 350.
func (r Rating) Idle(days int64) Rating {
	r = r.bounded()
	r.Deviation = isqrt(r.Deviation*r.Deviation + clamp(days, 0, maxIdleDays)*dailyVariance)
	return r.bounded()
}

func (r Rating) bounded() Rating {
	return Rating{clamp(r.Value, -maxValue, maxValue), clamp(r.Deviation, minDeviation, maxDeviation)}
}

// weight is Glickman's g: a game against an uncertain rating says less.
func weight(deviation fixed) fixed {
	const threeOverPiSquared = 1305513510
	return one.div((one + deviation.mul(deviation).mul(threeOverPiSquared)).sqrt())
}

// logistic is the expected score at an advantage of x. Those of x and -x add up to one.
func logistic(x fixed) fixed {
	if x < 0 {
		return one - logistic(-x)
	}
	return one.div(one + expMinus(x))
}

func clamp(n, low, high int64) int64 { return max(low, min(n, high)) }
