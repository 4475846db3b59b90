package power

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	cmttime "github.com/cometbft/cometbft/types/time"
)

func named(list ...int64) map[string]int64 {
	powers := map[string]int64{}
	for i, power := range list {
		powers[string(rune('a'+i))] = power
	}
	return powers
}

func TestTheWarningNamesWhoControlsTime(t *testing.T) {
	for _, c := range []struct {
		powers []int64
		who    string
	}{
		{[]int64{10}, ""},
		{[]int64{10, 10}, "(a or b)"},
		{[]int64{10, 10, 10}, ""},
		{[]int64{10, 10, 10, 1}, "(a or b or c)"},
		{[]int64{10, 10, 10, 10}, ""},
		{[]int64{10, 25, 10, 10}, "(b)"},
		{slices.Repeat([]int64{1_000_000_000}, 100), ""},
	} {
		if got := Warning(named(c.powers...)); (got == "") != (c.who == "") || !strings.Contains(got, c.who) {
			t.Errorf("%v gives %q, want %q", c.powers, got, c.who)
		}
	}
}

// The first validator votes at an early time, and tries CometBFT's median on every choice of votes.
func TestTheRuleAgreesWithCometBFTsMedian(t *testing.T) {
	random, early, honest := rand.New(rand.NewPCG(1, 2)), time.Unix(1, 0), time.Unix(2, 0)
	for range 2000 {
		list, total := make([]int64, 2+random.IntN(5)), int64(0)
		for i := range list {
			list[i] = 1 + random.Int64N(12)
			total += list[i]
		}
		var want bool
		for choice := 1; choice < 1<<len(list); choice += 2 {
			votes, picked := []*cmttime.WeightedTime{{Time: early, Weight: list[0]}}, list[0]
			for i := 1; i < len(list); i++ {
				if choice>>i&1 == 1 {
					votes, picked = append(votes, &cmttime.WeightedTime{Time: honest, Weight: list[i]}), picked+list[i]
				}
			}
			want = want || 3*picked > 2*total && cmttime.WeightedMedianLegacy(votes, picked).Equal(early)
		}
		if got := controlsTime("a", named(list...)); got != want {
			t.Fatalf("with the powers %v the rule says %v", list, got)
		}
	}
}
