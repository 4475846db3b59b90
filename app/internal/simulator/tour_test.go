package simulator

import (
	"slices"
	"strings"

	"github.com/arcade/arcade/internal/rulebook"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/machine"
)

// tour takes a chain from protocol 1 through all that protocol 2 adds. Random traffic
// seldom plays a tournament to its end, so a frozen history begins with this.
func (w *world) tour() {
	w.tourUpgrade()
	w.tourMatches()
	w.tourHeaps()
	w.tourOutages()
	w.tourRoundRobin()
	w.tourGauntlet()
	w.tourSwiss()
	w.tourCancellations()
	w.tourPacedContest()
	w.tourContestOfTurns()
	w.tourHeavyReplays()
	w.tourRuns()
	w.tourCouncil()
}

// block commits one transaction for each action, all of which must have the code.
// It returns the first ID that they made.
func (w *world) block(want pb.Code, actions ...action) (id uint64) {
	w.Helper()
	var txs [][]byte
	for _, a := range actions {
		txs = append(txs, w.sign(w.body(a.by, a.kind)))
	}
	w.commitOnTime(txs...)
	for i, tx := range slices.Backward(w.history.Blocks[w.height-1].Txs) {
		w.require(tx.Code == want, "%v of %s is %s, not %s", actions[i].kind, actions[i].by, tx.Code, want)
		var receipt pb.Receipt
		if w.check(receipt.Unmarshal(tx.Data)); len(receipt.Ids) > 0 {
			id = receipt.Ids[0]
		}
	}
	return id
}

func (w *world) commitOnTime(txs ...[]byte) {
	w.now += second / 100
	w.commit(txs)
	w.lostRounds = 0
}

func (w *world) settle() {
	for w.rows.time.Unsettled {
		w.commitOnTime()
	}
}

func (w *world) do(actions ...action) uint64 {
	w.Helper()
	defer w.settle()
	return w.block(pb.Code_OK, actions...)
}

func (w *world) refuse(code pb.Code, actions ...action) {
	w.Helper()
	w.block(code, actions...)
}

// wakeAt has the chain stand still until a moment, and then settle.
func (w *world) wakeAt(at int64) {
	w.now = max(w.now, at)
	w.commitOnTime(pb.WakeTx(chainID, w.height+1))
	w.settle()
}

// wait lets time pass on a chain that meets its deadlines.
func (w *world) wait(length int64) {
	end := w.now + length
	for w.rows.due != 0 && w.rows.due <= end {
		w.wakeAt(w.rows.due)
	}
	w.now = max(w.now, end)
}

func (w *world) match(id uint64) (m *pb.Match) {
	w.view(func(v machine.View) { m = v.Match(id) })
	return m
}

func actIn(m *pb.Match, by string) *pb.Act {
	return &pb.Act{Game: m.Game, Host: m.Host, Challenger: m.Challenger, Id: m.Id, By: by}
}

// nextMoves returns up to count random moves that carry a match on.
func (w *world) nextMoves(m *pb.Match, count int) (actions []action) {
	board := must(w.modeOf(m.Game, m.Rules, m.Mode).Replay(strings.Fields(m.Position.Moves)))
	for limit := int(m.Contest.Terms.DrawAfter); len(actions) < count && board.Outcome == game.Open && (limit == 0 || board.Plies < limit); {
		act := actIn(m, []string{m.Host, m.Challenger}[board.Turn()-1])
		act.Move = pick(w, board.Legal()...)
		w.check(board.Play(act.Move))
		actions = append(actions, action{act.By, &pb.Action_Move{Move: act}})
	}
	return actions
}

// meet begins a match of bo against cy.
func (w *world) meet(name string, terms pb.Terms) *pb.Match {
	id := w.block(pb.Code_OK, invite(name, terms))
	w.do(action{"cy", &pb.Action_Accept{Accept: &pb.Answer{Id: id}}})
	return w.match(id)
}

func invite(name string, terms pb.Terms) action {
	return action{"bo", &pb.Action_Challenge{Challenge: &pb.Invite{Game: name, To: "cy", Terms: &terms}}}
}

func resign(m *pb.Match, by string, failure pb.EngineFailure) action {
	act := actIn(m, by)
	act.Failure = failure
	return action{by, &pb.Action_Resign{Resign: act}}
}

func abort(m *pb.Match, by string) action { return action{by, &pb.Action_Abort{Abort: actIn(m, by)}} }

func propose(change *pb.Change) action { return action{"ann", &pb.Action_Propose{Propose: change}} }

// enact has both validators vote for a change, and be ready for it if it asks for that.
func (w *world) enact(change *pb.Change) {
	id := w.block(pb.Code_OK, propose(change))
	actions := []action{{"ann.b", &pb.Action_Vote{Vote: &pb.Vote{Id: id, Approve: true}}}}
	ready := &pb.Action_Ready{Ready: &pb.Ready{Id: id}}
	if change.GetRaiseProtocol() != 0 || change.GetEnableGame() != nil {
		actions = append(actions, action{"ann", ready}, action{"ann.b", ready})
	} else if candidate := change.GetAddValidator(); candidate != nil {
		actions = append(actions, action{candidate.Account, ready})
	}
	w.do(actions...)
}

func (w *world) createAccount(by, name string) action {
	return action{by, &pb.Action_CreateAccount{CreateAccount: &pb.CreateAccount{Name: name, PublicKey: w.publicKey(name, 0)}}}
}

// tourUpgrade carries a running clock and an undecided proposal across the vote.
func (w *world) tourUpgrade() {
	w.do(w.createAccount("ann", "a"), w.createAccount("ann", "bo-2"), w.createAccount("z_9", "z_9"))
	w.enact(&pb.Change{Kind: &pb.Change_EnableGame{EnableGame: &pb.GameVersion{Name: "tetromino", Rules: 1}}})
	w.do(propose(&pb.Change{Kind: &pb.Change_SetSignUp{SetSignUp: pb.SignUp_INVITED}}))
	m := w.meet("tictactoe", pb.Terms{Total: 30 * second, Rated: true})
	w.refuse(pb.Code_BAD_ENCODING, abort(m, "bo"), organise(&pb.TournamentTerms{}))
	w.refuse(pb.Code_BAD_TERMS, invite("tictactoe", pb.Terms{Total: minute, PerMove: second}))
	w.refuse(pb.Code_UNKNOWN_GAME, invite("swap2", pb.Terms{}))
	w.wait(12 * second)
	w.enact(&pb.Change{Kind: &pb.Change_RaiseProtocol{RaiseProtocol: 2}})
	w.wait(5 * second)
	w.do(w.nextMoves(m, 9)...)
}

func (w *world) tourMatches() {
	m := w.meet("tictactoe", pb.Terms{Total: 3 * hour, PerMove: 2 * hour, Rated: true})
	decline := actIn(m, "cy")
	decline.Offer = pb.OfferKind_ABORT
	w.do(abort(m, "bo"), action{"bo", &pb.Action_Draw{Draw: actIn(m, "bo")}}, action{"cy", &pb.Action_DeclineOffer{DeclineOffer: decline}})
	w.refuse(pb.Code_OFFER_REPEATED, abort(m, "bo"))
	w.refuse(pb.Code_NOTHING_TO_CLAIM, action{"bo", &pb.Action_Claim{Claim: actIn(m, "bo")}})
	w.wait(90 * minute)
	w.do(w.nextMoves(m, 2)...)
	w.do(abort(m, "bo"), abort(m, "cy"))

	w.meet("tictactoe", pb.Terms{Total: 3 * hour, PerMove: 2 * hour})
	w.wait(2 * hour)
	w.do(w.nextMoves(w.meet("tictactoe", pb.Terms{DrawAfter: 4}), 4)...)

	var opening []string
	for cell := range rulebook.OpeningLimit(2) + 1 {
		opening = append(opening, game.Point{Row: cell / 10 * 2, Column: cell % 10 * 2}.String())
	}
	w.refuse(pb.Code_BAD_TERMS, invite("gomoku", pb.Terms{Opening: strings.Join(opening, " ")}), invite("gomoku", pb.Terms{Opening: "a1", DrawAfter: 1}))
	m = w.meet("gomoku", pb.Terms{Opening: strings.Join(opening[1:], " ")})
	w.refuse(pb.Code_BAD_ARGUMENT, resign(m, "bo", 4))
	w.do(resign(m, "bo", pb.EngineFailure_FAILURE_CRASH))

	for choices, failure := range []pb.EngineFailure{pb.EngineFailure_FAILURE_ILLEGAL_MOVE, pb.EngineFailure_FAILURE_HANG} {
		m = w.meet("swap2", pb.Terms{Total: hour, Increment: second, Takebacks: true, Opening: []string{"h8 h9 h10 black", "h8 h9 h10 a1 a2 white"}[choices]})
		w.do(w.nextMoves(m, 4)...)
		w.do(action{"bo", &pb.Action_Undo{Undo: actIn(m, "bo")}}, action{"cy", &pb.Action_Undo{Undo: actIn(m, "cy")}})
		w.do(resign(m, "cy", failure))
	}
}

// tourHeaps plays a game with dear moves, a score and a bug.
func (w *world) tourHeaps() {
	w.enact(&pb.Change{Kind: &pb.Change_EnableGame{EnableGame: &pb.GameVersion{Name: "heaps", Rules: 1}}})
	m := w.meet("heaps", pb.Terms{Opening: "b1"})
	bug := actIn(m, "cy")
	bug.Move = "bug"
	w.refuse(pb.Code_RULES_FAILED, action{"cy", &pb.Action_Move{Move: bug}}, invite("heaps", pb.Terms{Opening: "bug"}))
	// All of these fail, and how many fit in a transaction and in a block depends on their price.
	act := actIn(m, "ann")
	for _, kind := range []pb.ActionKind{
		&pb.Action_Undo{Undo: act}, &pb.Action_Restart{Restart: act}, &pb.Action_Accept{Accept: new(pb.Answer)},
		&pb.Action_Import{Import: &pb.Import{Game: "heaps", Moves: strings.Repeat("a1 ", 60)}},
		invite("heaps", pb.Terms{Opening: strings.Repeat("a1 ", 70)}).kind,
		organise(&pb.TournamentTerms{Game: "heaps", Pairings: &pb.PairingTerms{Openings: []string{strings.Repeat("a1 ", 30)}}}).kind,
	} {
		var txs [][]byte
		for range 5 {
			txs = append(txs, w.sign(w.body("ann", slices.Repeat([]pb.ActionKind{kind}, 2)...)), w.sign(w.body("ann", slices.Repeat([]pb.ActionKind{kind}, 8)...)))
		}
		w.commitOnTime(txs...)
	}
	w.do(w.nextMoves(m, 3)...)
	terms := cup(pb.TournamentFormat_ROUNDROBIN, pb.PairingTerms{Match: &pb.Terms{PerMove: 2 * hour}, Openings: []string{"a1 d1"}})
	terms.Game = "heaps"
	w.playOut(w.open(terms, "bo", "cy"), "")
}

// tourOutages stops the chain for a moment to either side of each bound, and loses rounds.
func (w *world) tourOutages() {
	m := w.meet("gomoku", pb.Terms{Total: 40 * second})
	const ms = second / 1000
	for _, late := range []int64{1080 * ms, 1100 * ms, 1980 * ms, 2000 * ms, hour} {
		w.wakeAt(w.rows.time.BeatDue + late)
	}
	for _, rounds := range []int32{1, 2, 5} {
		// They are lost by the block that carries a move, and by the one that starts the next clock.
		w.now = w.rows.time.BeatDue + 4*second
		w.block(pb.Code_OK, w.nextMoves(w.match(m.Id), 1)...)
		w.lostRounds, w.now = rounds, w.now+2*second
		w.commitOnTime()
		w.lostRounds = rounds
		w.commitOnTime()
	}
	w.wait(minute)
	w.require(w.match(m.Id).Reason == rulebook.ReasonTime, "no flag has fallen in %v", w.match(m.Id))
}

// tourRuns submits runs to either side of too soon, and records with captions.
func (w *world) tourRuns() {
	for _, early := range []int64{0, second} {
		w.do(action{"cy", &pb.Action_Start{Start: &pb.Start{Game: "snake"}}})
		ticket := w.rows.tickets[0]
		mode := w.runMode(ticket.Game, ticket.Rules, ticket.Mode)
		played, bot := mode.Record(game.Seed(ticket.Seed)), mode.Bot()
		for played.Log().Ticks < 200 {
			w.check(played.Step(bot(played.Run())))
		}
		w.wait(190*mode.Tick.Microseconds() - 2*second - early)
		w.do(action{"cy", &pb.Action_Submit{Submit: &pb.Submit{
			Game: ticket.Game, Mode: ticket.Mode, Rules: ticket.Rules, Seed: ticket.Seed,
			Inputs: mode.Encode(played.Log()), Score: played.Run().Score(), Work: mode.Work(played.Log()),
		}}})
	}
	record := func(moves string, caption pb.Caption) action {
		return action{"cy", &pb.Action_Import{Import: &pb.Import{Game: "tictactoe", Moves: moves, Caption: &caption}}}
	}
	stated := record("a1 b2", pb.Caption{First: "one", Second: strings.Repeat("五", rulebook.MaxCaptionName), Outcome: 2})
	w.do(stated, stated, record("a1 b2", pb.Caption{}), record("a1 b2", pb.Caption{First: "two"}))
	w.refuse(pb.Code_BAD_ARGUMENT, record("a1", pb.Caption{First: strings.Repeat("x", rulebook.MaxCaptionName+1)}), record("a1", pb.Caption{Outcome: 4}))
	w.refuse(pb.Code_BAD_REPLAY, record("a1 b1 a2 b2 a3", pb.Caption{Outcome: 1}))
}

// tourCouncil suspends a player who has ratings, runs and a challenge, and removes a validator who has voted.
func (w *world) tourCouncil() {
	challenge := action{"cy", &pb.Action_Challenge{Challenge: &pb.Invite{Game: "tictactoe"}}}
	suspend, reinstate := &pb.Change{Kind: &pb.Change_Suspend{Suspend: "cy"}}, &pb.Change{Kind: &pb.Change_Reinstate{Reinstate: "cy"}}
	validator := func(name string) *pb.Change {
		return &pb.Change{Kind: &pb.Change_AddValidator{AddValidator: &pb.Validator{Account: name, PublicKey: w.publicKey(name, 1), Power: 1}}}
	}
	w.do(challenge)
	w.refuse(pb.Code_BAD_CHANGE, propose(reinstate), propose(&pb.Change{Kind: &pb.Change_Suspend{Suspend: "ann.b"}}))
	void := w.do(propose(suspend))
	w.enact(suspend)
	w.do(action{"ann.b", &pb.Action_Vote{Vote: &pb.Vote{Id: void, Approve: true}}})
	w.refuse(pb.Code_SUSPENDED, challenge, invite("tictactoe", pb.Terms{}))
	w.refuse(pb.Code_BAD_CHANGE, propose(suspend), propose(validator("cy")))
	w.enact(reinstate)

	w.enact(&pb.Change{Kind: &pb.Change_SetSignUp{SetSignUp: pb.SignUp_VALIDATORS}})
	newcomer := names[len(names)-1]
	w.refuse(pb.Code_INVITATION_NEEDED, w.createAccount("bo", newcomer), w.createAccount(newcomer, newcomer))
	w.do(w.createAccount("ann", newcomer))

	w.enact(validator("a"))
	id := w.do(propose(validator("bo")))
	ready := &pb.Action_Ready{Ready: &pb.Ready{Id: id}}
	w.do(action{"a", &pb.Action_Vote{Vote: &pb.Vote{Id: id, Approve: true}}}, action{"bo", ready})
	w.enact(&pb.Change{Kind: &pb.Change_RemoveValidator{RemoveValidator: "a"}})
	w.wait(31 * day)
}
