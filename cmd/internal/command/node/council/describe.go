package council

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/draw"
	"github.com/arcade/arcade/internal/power"
)

func describeProposal(p row.Proposal, validators []row.Validator) string {
	text := fmt.Sprintf("Proposal %d, to %s, is %s.\n", p.ID, describeChange(p.Change), p.Verdict)
	if p.Verdict != "pending" {
		return text
	}
	if yes, needed := tally(p, validators); yes < needed {
		text += fmt.Sprintf("It has %d of the %d power that it needs. Validators vote with: arcade council vote %d yes\n", yes, needed, p.ID)
	} else if len(p.Awaited) == 0 {
		// The chain counts only when somebody acts, and the validators have changed since.
		text += fmt.Sprintf("It has the power that it needs, and the next vote enacts it: arcade council vote %d yes\n", p.ID)
	}
	if len(p.Awaited) > 0 {
		text += fmt.Sprintf("It waits for %s to run: arcade council ready %d\n", strings.Join(p.Awaited, ", "), p.ID)
	}
	if when := expiry(p); when != "" {
		text += fmt.Sprintf("It expires at %s.\n", when)
	}
	return text
}

// expiry returns when a proposal expires or expired. It is empty for one that was
// decided, and under protocol 1, where proposals stand for ever.
func expiry(p row.Proposal) string {
	if p.Expires.IsZero() || p.Verdict != "pending" && p.Verdict != "expired" {
		return ""
	}
	return p.Expires.Local().Format(draw.TimeLayout)
}

func proposalsTable(proposals []row.Proposal) string {
	names := func(list []string) string { return cmp.Or(strings.Join(list, ","), "-") }
	lines := []string{"ID\tVERDICT\tYES\tNO\tNOT READY\tEXPIRES\tCHANGE"}
	for _, p := range proposals {
		lines = append(lines, fmt.Sprintf("%d\t%s\t%s\t%s\t%s\t%s\t%s",
			p.ID, p.Verdict, names(p.Yes), names(p.No), names(p.Awaited), cmp.Or(expiry(p), "-"), describeChange(p.Change)))
	}
	return draw.Table(lines...)
}

// powerWarning judges the validators as they are once a proposal to add or remove one is enacted.
func powerWarning(p row.Proposal, validators []row.Validator) string {
	added, removed := p.Change.AddValidator, p.Change.RemoveValidator
	if added == nil && removed == "" || p.Verdict != "pending" && p.Verdict != "enacted" {
		return ""
	}
	powers := map[string]int64{}
	for _, v := range validators {
		powers[v.Account] = v.Power
	}
	if added != nil {
		powers[added.Account] = added.Power
	}
	delete(powers, removed)
	return power.Warning(powers)
}

func tally(p row.Proposal, validators []row.Validator) (yes, needed int64) {
	var total int64
	for _, v := range validators {
		if total += v.Power; slices.Contains(p.Yes, v.Account) {
			yes += v.Power
		}
	}
	return yes, 2*total/3 + 1
}

func describeChange(change row.Change) string {
	switch {
	case change.AddValidator != nil:
		v := change.AddValidator
		return fmt.Sprintf("add the validator %s with power %d and key %s", v.Account, v.Power, v.PublicKey)
	case change.RemoveValidator != "":
		return "remove the validator " + change.RemoveValidator
	case change.EnableGame != nil:
		return fmt.Sprintf("enable version %d of %s", change.EnableGame.Rules, change.EnableGame.Name)
	case change.SetLimits != nil:
		return "set " + strings.TrimSpace(change.SetLimits.String())
	case change.SetSignUp != "":
		return "set sign-up to " + change.SetSignUp
	case change.Suspend != "":
		return "suspend the account " + change.Suspend
	case change.Reinstate != "":
		return "reinstate the account " + change.Reinstate
	case change.RaiseProtocol != 0:
		return fmt.Sprintf("raise the protocol to version %d", change.RaiseProtocol)
	}
	return "make a change that this program does not know"
}

func validatorsTable(validators []row.Validator, doubleSigners []row.DoubleSigner) string {
	notes := map[string]string{}
	for _, d := range doubleSigners {
		notes[d.Account] = fmt.Sprintf("signed twice at block %d, %s", d.Height, d.Time.Local().Format(draw.TimeLayout))
	}
	lines := []string{"ACCOUNT\tPOWER\tKEY"}
	for _, v := range validators {
		lines = append(lines, fmt.Sprintf("%s\t%d\t%s\t%s", v.Account, v.Power, v.PublicKey, notes[v.Account]))
	}
	return draw.Table(lines...)
}
