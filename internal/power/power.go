// Package power judges a set of validators by their voting powers.
package power

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// maxSums bounds the search. With more sums than this, one of them is taken to fit.
const maxSums = 4096

// Warning says which validators could set the chain's time on their own, given the power of
// each account. It is empty if none can, and for a sole validator, where that goes without saying.
func Warning(powers map[string]int64) string {
	var accounts []string
	for _, account := range slices.Sorted(maps.Keys(powers)) {
		if len(powers) > 1 && controlsTime(account, powers) {
			accounts = append(accounts, account)
		}
	}
	if len(accounts) == 0 {
		return ""
	}
	return fmt.Sprintf("with these powers, one validator (%s) can set the time of the blocks that it proposes, and so hold back players' clocks: "+
		"three or more validators of power 10 each prevent that", strings.Join(accounts, " or "))
}

// controlsTime reports whether a proposer can make its own vote the median.
//
// A block's time is the median of the times of some votes, weighted by power. The proposer
// picks the votes, and needs over two thirds of the power. CometBFT accepts the earliest vote
// that holds half of what was picked, rounded down. So the proposer succeeds if it can pick
// others who complete the two thirds, and together have at most 1 more than it has.
func controlsTime(proposer string, powers map[string]int64) bool {
	var total int64
	for _, power := range powers {
		total += power
	}
	least, most := total*2/3+1-powers[proposer], powers[proposer]+1
	if least > most {
		return false
	}
	sums := []int64{0}
	for account, power := range powers {
		if account == proposer {
			continue
		}
		for _, sum := range sums {
			if sum+power <= most {
				sums = append(sums, sum+power)
			}
		}
		slices.Sort(sums)
		if sums = slices.Compact(sums); len(sums) > maxSums {
			return true
		}
	}
	return slices.Max(sums) >= least
}
