package simulator

import (
	"math"
	"slices"

	pb "github.com/arcade/arcade/proto/arcade/v1"
)

func (w *world) govern() (actions []action) {
	p := pick(w, w.rows.pending...)
	if p == nil || w.chance(25) {
		return []action{{pick(w, w.rows.validators...).Account, &pb.Action_Propose{Propose: w.someChange()}}}
	}
	// Nobody is ready for a game that this program cannot run, since that stops it,
	// nor for a protocol, which the seed decides.
	runnable := p.Change.GetRaiseProtocol() == 0
	if g := p.Change.GetEnableGame(); g != nil {
		_, err := w.games.Version(g.Name, g.Rules)
		runnable = err == nil
	}
	ready := &pb.Action_Ready{Ready: &pb.Ready{Id: p.Id}}
	for _, v := range w.rows.validators {
		if !slices.Contains(p.Yes, v.Account) || w.chance(20) {
			actions = append(actions, action{v.Account, &pb.Action_Vote{Vote: &pb.Vote{Id: p.Id, Approve: runnable && w.chance(88)}}})
		}
		if runnable && (p.Change.GetEnableGame() != nil || w.chance(5)) {
			actions = append(actions, action{v.Account, ready})
		}
	}
	if v := p.Change.GetAddValidator(); v != nil {
		actions = append(actions, action{v.Account, ready})
	}
	return actions
}

func (w *world) someChange() *pb.Change {
	change := new(pb.Change)
	switch w.IntN(18) {
	case 0, 1, 2, 3:
		key := w.publicKey(pick(w, names[:3]...), w.IntN(2))[pick(w, 0, 0, 0, 0, 0, 0, 1):]
		change.Kind = &pb.Change_AddValidator{AddValidator: &pb.Validator{
			Account: w.someone(), PublicKey: key, Power: pick[int64](w, 1, 5, 10, 10, 1e9, 0, -1, math.MaxInt64),
		}}
	case 4, 5, 6:
		change.Kind = &pb.Change_RemoveValidator{RemoveValidator: pick(w, w.someone(), pick(w, w.rows.validators...).Account)}
	case 7, 8, 9:
		g := pick(w, pick(w, w.games...), realGames[len(realGames)-1])
		change.Kind = &pb.Change_EnableGame{EnableGame: &pb.GameVersion{Name: w.misspelt(g.Name), Rules: g.Rules}}
	case 10:
		some := func() uint32 { return pick[uint32](w, 0, 0, 0, 1, 2, 3, 4, 6, 8, 10_000, 10_000, math.MaxUint32) }
		change.Kind = &pb.Change_SetLimits{SetLimits: &pb.Limits{
			BlockWork: pick[uint64](w, 0, 0, 3e8, 1e10, 1), PlainGames: some(), Challenges: some(), RunningMatches: some(), SpareRuns: some(),
		}}
	case 11:
		change.Kind = &pb.Change_SetSignUp{SetSignUp: pb.SignUp(w.IntN(5))}
	case 12:
		change.Kind = &pb.Change_RaiseProtocol{RaiseProtocol: w.rows.params.Protocol + w.Uint32N(3)}
	case 13, 14, 15:
		change.Kind = &pb.Change_Suspend{Suspend: w.someone()}
	case 16:
		change.Kind = &pb.Change_Reinstate{Reinstate: w.someone()}
		if i := slices.IndexFunc(w.rows.accounts, (*pb.Account).GetSuspended); i >= 0 {
			change.Kind = &pb.Change_Reinstate{Reinstate: w.rows.accounts[i].Name}
		}
	}
	return change
}

// upgrade returns the next step to a higher protocol: its proposal, or all the votes for it.
func (w *world) upgrade() (txs [][]byte) {
	next := w.rows.params.Protocol + 1
	i := slices.IndexFunc(w.rows.pending, func(p *pb.Proposal) bool { return p.Change.GetRaiseProtocol() == next })
	if i < 0 {
		raise := &pb.Action_Propose{Propose: &pb.Change{Kind: &pb.Change_RaiseProtocol{RaiseProtocol: next}}}
		return [][]byte{w.sign(w.body(pick(w, w.rows.validators...).Account, raise))}
	}
	for _, v := range w.rows.validators {
		id := w.rows.pending[i].Id
		txs = append(txs, w.sign(w.body(v.Account, &pb.Action_Vote{Vote: &pb.Vote{Id: id, Approve: true}})), w.sign(w.body(v.Account, &pb.Action_Ready{Ready: &pb.Ready{Id: id}})))
	}
	return txs
}

// auditCouncil checks what protocol 2 adds to the council, and that protocol 1 has none of it.
func (w *world) auditCouncil() {
	isValidator := func(name string) bool {
		return slices.ContainsFunc(w.rows.validators, func(v *pb.Validator) bool { return v.Account == name })
	}
	first := w.rows.params.Protocol == 1
	w.require(!first || w.rows.params.SignUp != pb.SignUp_VALIDATORS, "protocol 1 has a sign-up policy of protocol 2")
	for _, p := range w.rows.pending {
		if first {
			w.require(p.Expires == 0, "%v expires under protocol 1", p)
			continue
		}
		for _, name := range slices.Concat(p.Yes, p.No, p.Ready) {
			w.require(isValidator(name) || name == p.Change.GetAddValidator().GetAccount(), "%s has a say in %v, and is no validator", name, p)
		}
	}
	for _, account := range w.rows.accounts {
		challenges := slices.ContainsFunc(w.rows.challenges, func(c *pb.Challenge) bool { return c.From == account.Name })
		w.require(!account.Suspended || !first && !challenges && !isValidator(account.Name), "%s cannot be suspended", account.Name)
	}
}
