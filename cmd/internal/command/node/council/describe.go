package council

import (
	"fmt"
	"slices"
	"strings"

	"github.com/arcade/arcade/app/row"
)

func describeProposal(p row.Proposal, validators []row.Validator) string {
	text := fmt.Sprintf("Proposal %d, to %s, is %s.\n", p.ID, describeChange(p.Change), p.Verdict)
	if p.Verdict != "pending" {
		return text
	}
	if yes, needed := tally(p, validators); yes < needed {
		text += fmt.Sprintf("It has %d of the %d power that it needs. Validators vote with: arcade council vote %d yes\n", yes, needed, p.ID)
	}
	if len(p.Awaited) > 0 {
		text += fmt.Sprintf("It waits for %s to run: arcade council ready %d\n", strings.Join(p.Awaited, ", "), p.ID)
	}
	return text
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
	case change.RaiseProtocol != 0:
		return fmt.Sprintf("raise the protocol to version %d", change.RaiseProtocol)
	}
	return "make a change that this program does not know"
}
