package council

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/arcade/arcade/app/row"
)

var (
	noon       = time.Date(2030, 5, 17, 12, 0, 0, 0, time.Local)
	validators = []row.Validator{{Account: "ann", Power: 10, PublicKey: "aa"}, {Account: "ben", Power: 10, PublicKey: "bb"}}
)

func TestOnlyAnUndecidedProposalShowsItsExpiry(t *testing.T) {
	for _, c := range []struct {
		verdict string
		expires time.Time
		want    string
	}{
		{"pending", noon, "2030-05-17 12:00"},
		{"expired", noon, "2030-05-17 12:00"},
		{"enacted", noon, "-"},
		{"pending", time.Time{}, "-"},
	} {
		p := row.Proposal{ID: 7, Verdict: c.verdict, Expires: c.expires, Yes: []string{"ann"}, Change: row.Change{Suspend: "eve"}}
		if got := proposalsTable([]row.Proposal{p}); !regexp.MustCompile(`\n7 +` + c.verdict + ` +ann +- +- +` + c.want + ` +suspend the account eve`).MatchString(got) {
			t.Errorf("want the expiry %q in\n%s", c.want, got)
		}
		got := describeProposal(p, validators)
		if strings.Contains(got, "It expires at "+c.want) != (c.verdict == "pending" && c.want != "-") {
			t.Errorf("%s, expiring %s, reads:\n%s", c.verdict, c.expires, got)
		}
	}
}

func TestAProposalThatOnlyLacksACountSaysSo(t *testing.T) {
	p := row.Proposal{ID: 7, Verdict: "pending", Yes: []string{"ann"}}
	if got := describeProposal(p, validators[:1]); !strings.Contains(got, "the next vote enacts it: arcade council vote 7 yes") {
		t.Error(got)
	}
}

func TestADoubleSignerIsNamed(t *testing.T) {
	const want = "ACCOUNT  POWER  KEY\nann      10     aa\nben      10     bb  signed twice at block 12, 2030-05-17 12:00\n"
	if got := validatorsTable(validators, []row.DoubleSigner{{Account: "ben", Height: 12, Time: noon}}); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestAChangeOfValidatorsIsJudgedByItsResult(t *testing.T) {
	three := []row.Validator{{Account: "ann", Power: 10}, {Account: "ben", Power: 10}, {Account: "cat", Power: 10}}
	add := func(power int64) row.Change {
		return row.Change{AddValidator: &row.Validator{Account: "dan", Power: power}}
	}
	for _, c := range []struct {
		change  row.Change
		verdict string
		warns   bool
	}{
		{add(10), "pending", false},
		{add(1), "pending", true},
		{add(1), "rejected", false},
		{row.Change{RemoveValidator: "cat"}, "pending", true},
		{row.Change{Suspend: "eve"}, "pending", false},
	} {
		if got := powerWarning(row.Proposal{Change: c.change, Verdict: c.verdict}, three); (got != "") != c.warns {
			t.Errorf("to %s, %s: got %q", describeChange(c.change), c.verdict, got)
		}
	}
}
