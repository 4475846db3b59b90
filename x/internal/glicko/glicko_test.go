package glicko

import (
	"math"
	"math/rand/v2"
	"testing"
)

func points(value, deviation int64) Rating { return Rating{value * Scale, deviation * Scale} }

func TestGlickmansExample(t *testing.T) {
	got := points(1500, 200).Update(
		Result{points(1400, 30), 2}, Result{points(1550, 100), 0}, Result{points(1700, 300), 0})
	// The paper rounds these to 1464 and 151.4.
	if want := (Rating{1464106, 151399}); got != want {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func floatUpdate(r Rating, results []Result) (value, deviation float64) {
	const q = math.Ln10 / 400 / Scale
	var information, surprise float64
	for _, result := range results {
		g := 1 / math.Sqrt(1+3*math.Pow(q*float64(result.Opponent.Deviation)/math.Pi, 2))
		e := 1 / (1 + math.Exp(-q*g*float64(r.Value-result.Opponent.Value)))
		information += q * q * g * g * e * (1 - e)
		surprise += g * (float64(result.Halves)/2 - e)
	}
	variance := 1 / (math.Pow(float64(r.Deviation), -2) + information)
	return float64(r.Value) + q*variance*surprise, max(math.Sqrt(variance), minDeviation)
}

func TestAgreesWithFloatsAndNeverChanges(t *testing.T) {
	random := rand.NewPCG(1, 2)
	below := func(n int64) int64 { return int64(random.Uint64()>>1) % n }
	var digest int64
	for i := range 20_000 {
		spread := []int64{200, 2000, 30_000}[i%3] * Scale
		draw := func() Rating {
			return Rating{below(spread) - spread/2, minDeviation + below(maxDeviation-minDeviation+1)}
		}
		r, results := draw(), make([]Result, 1+below(5))
		for j := range results {
			results[j] = Result{draw(), int(below(3))}
		}
		got := r.Update(results...)
		value, deviation := floatUpdate(r, results)
		if math.Abs(float64(got.Value)-value) > 0.52 || math.Abs(float64(got.Deviation)-deviation) > 0.52 {
			t.Fatalf("%v after %v is %v, want %.2f ± %.2f", r, results, got, value, deviation)
		}
		digest = (digest*31+got.Value)*31 + got.Deviation
	}
	if want := int64(-6394997681844082841); digest != want {
		t.Fatalf("the arithmetic changed, which would fork the chain: digest %d, want %d", digest, want)
	}
}

func TestExtremes(t *testing.T) {
	extremes := []int64{math.MinInt64, -1, 0, initialValue, math.MaxInt64}
	for _, a := range extremes {
		for _, b := range extremes {
			for _, d := range extremes {
				r, opponent := Rating{a, d}, Rating{b, d}
				lost, won := r.Update(Result{opponent, 0}), r.Update(Result{opponent, 2})
				start := r.bounded().Value
				if lost.Value > start || won.Value < start || won != won.bounded() {
					t.Errorf("%v against %v: a loss gives %v and a win %v", r, opponent, lost, won)
				}
			}
		}
	}
}

func TestDeviationStopsAtItsFloor(t *testing.T) {
	r := Initial()
	for range 500 {
		r = r.Update(Result{points(1500, 30), 1})
	}
	if r != points(1500, 30) {
		t.Fatalf("got %v", r)
	}
}

func TestIdle(t *testing.T) {
	for days, want := range map[int64]int64{
		math.MinInt64: 50_000, 0: 50_000, 1: 52_915, 8: 70_000, 399: 349_571, 400: 350_000, math.MaxInt64: 350_000,
	} {
		if got := points(1700, 50).Idle(days); got != (Rating{1700 * Scale, want}) {
			t.Errorf("after %d days: got %v, want a deviation of %d", days, got, want)
		}
	}
}

func TestNoAllocation(t *testing.T) {
	r := Initial()
	if n := testing.AllocsPerRun(10, func() { r = r.Idle(3).Update(Result{Initial(), 2}) }); n != 0 {
		t.Fatalf("%v allocations", n)
	}
}
