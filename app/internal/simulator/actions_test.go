package simulator

import (
	"cmp"
	"math"
	"strings"

	"github.com/arcade/arcade/internal/rulebook"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
)

// someActions returns one action or a few that belong together. They mostly suit the state
// after the last block, and so at times not the state that they meet.
func (w *world) someActions() []action {
	for {
		var actions []action
		switch roll := w.IntN(100); {
		case w.chance(w.shareOfTournaments()):
			actions = w.compete()
		case w.chance(w.shareOfTournaments() / 2):
			actions = w.contend()
		case roll < 18:
			actions = w.moves()
		case roll < 36:
			actions = w.otherActs()
		case roll < 40:
			actions = w.create()
		case roll < 49:
			actions = w.challenge()
		case roll < 59:
			actions = w.answer()
		case roll < 76:
			actions = w.playAlone()
		case roll < 87:
			actions = w.manage()
		default:
			actions = w.govern()
		}
		if len(actions) > 0 {
			return actions
		}
	}
}

func (w *world) someone() string {
	if w.chance(3) {
		return pick(w, "", "nobody", "ann\x00", "Ann", "ann\u00a0")
	}
	return pick(w, w.rows.accounts...).Name
}

func (w *world) someBytes(n int) []byte {
	data := make([]byte, n)
	for i := range data {
		data[i] = byte(w.Uint32())
	}
	return data
}

func (w *world) gameChance() *game.Rand {
	chance := game.NewRand(game.Seed(w.someBytes(len(game.Seed{}))))
	return &chance
}

// someBoard leans to the small game, whose matches end soon.
func (w *world) someBoard() (string, *game.BoardMode) {
	g := realGames[pick(w, 0, 0, 0, 0, 1, 2, 2)]
	return g.Name, &g.Boards[w.IntN(len(g.Boards))]
}

func (w *world) misspelt(name string) string {
	if w.chance(6) {
		return pick(w, "", strings.ToUpper(name), name+"\x00", "\u212a"+name, "snake")
	}
	return name
}

func (w *world) someMove(board *game.Board) string {
	if w.chance(50) {
		return board.Suggest(w.gameChance())
	}
	return pick(w, board.Legal()...)
}

func (w *world) someMoves(mode *game.BoardMode, most int) string {
	board := mode.Start()
	for n := w.IntN(most + 1); n > 0 && board.Outcome == game.Open; n-- {
		w.check(board.Play(w.someMove(board)))
	}
	if w.chance(12) {
		return board.Log + pick(w, " a1 a1", " z99", "  ", "\ta2", "\u2003a2")
	}
	return board.Log
}

func (w *world) someMatch() *pb.Match {
	switch roll := w.IntN(100); {
	case roll < 5:
		return pick(w, w.rows.ended...)
	case roll < 25:
		return pick(w, w.rows.plain...)
	}
	return pick(w, w.rows.running...)
}

func (w *world) act(m *pb.Match, by string) *pb.Act {
	if w.chance(3) {
		by = w.someone()
	}
	return &pb.Act{Game: m.Game, Host: m.Host, Challenger: m.Challenger, Id: m.Id, By: by}
}

func (w *world) moves() (actions []action) {
	m := w.someMatch()
	if m == nil {
		return nil
	}
	board := must(w.modeOf(m.Game, m.Rules, m.Mode).Replay(strings.Fields(m.Position.Moves)))
	for i := range pick(w, 1, 1, 1, 2, 5) {
		act := w.act(m, []string{m.Host, m.Challenger}[board.Turn()-1])
		act.Move = w.someMove(board)
		if w.chance(5) {
			act.Move = pick(w, "", "a1", "B02", "u20", "a0", "a65537", "a4294967297")
		}
		if i == 0 && w.chance(50) {
			act.Revision = m.Revision
		}
		if actions = append(actions, action{act.By, &pb.Action_Move{Move: act}}); board.Play(act.Move) != nil || board.Outcome != game.Open {
			break
		}
	}
	return actions
}

// otherActs are often answered in kind, which is how offers are accepted.
func (w *world) otherActs() []action {
	m := w.someMatch()
	if m == nil {
		return nil
	}
	do := func(choice int, by string) action {
		act := w.act(m, by)
		if choice == 4 && w.chance(25) {
			act.Failure = pb.EngineFailure(w.IntN(5))
		}
		if choice == 0 && w.chance(50) {
			act.Offer = pb.OfferKind(w.IntN(6))
		}
		return action{act.By, []pb.ActionKind{
			&pb.Action_DeclineOffer{DeclineOffer: act}, &pb.Action_Draw{Draw: act}, &pb.Action_Undo{Undo: act},
			&pb.Action_Restart{Restart: act}, &pb.Action_Resign{Resign: act}, &pb.Action_Close{Close: act},
			&pb.Action_Abort{Abort: act}, &pb.Action_Claim{Claim: act},
		}[choice]}
	}
	by, choice := pick(w, m.Host, m.Challenger), pick(w, 0, 1, 1, 2, 2, 2, 2, 3, 3, 4, 5, 6, 7)
	if w.chance(50) {
		return []action{do(choice, by)}
	}
	return []action{do(choice, by), do(pick(w, choice, choice, 0), m.Opponent(by))}
}

func (w *world) create() []action {
	name, mode := w.someBoard()
	host := w.someone()
	return []action{{host, &pb.Action_Create{Create: &pb.Create{Game: w.misspelt(name), Mode: w.misspelt(mode.Name), Host: host, Challenger: w.someone()}}}}
}

func (w *world) challenge() []action {
	name, mode := w.someBoard()
	terms := pick(w, pb.Terms{}, pb.Terms{Total: 5 * second}, pb.Terms{Total: 20 * second, Increment: second}, pb.Terms{Total: hour, Increment: day},
		pb.Terms{Total: hour + 1}, pb.Terms{PerMove: 8 * second}, pb.Terms{PerMove: minute}, pb.Terms{PerMove: 2 * day}, pb.Terms{Total: 10 * second, PerMove: 6 * second})
	terms.DrawAfter = pick[uint32](w, 0, 0, 0, 0, 0, 0, 0, 4)
	terms.Rated = w.chance(55)
	terms.Takebacks = !terms.Rated && w.chance(80)
	if w.chance(25) {
		terms.Opening = w.someMoves(mode, 6)
	}
	invite := &pb.Invite{
		Game: w.misspelt(name), Mode: w.misspelt(mode.Name), To: pick(w, "", w.someone(), w.someone()),
		Terms: &terms, Starter: pb.Starter(w.IntN(3)), Lifetime: pick(w, 0, 0, second, 20*second, 30*day),
	}
	switch wild := pick(w, -1, 1, math.MaxInt64, math.MinInt64, 1<<32+second); w.IntN(50) {
	case 0:
		terms.Total = wild
	case 1:
		terms.Increment = wild
	case 2:
		terms.PerMove = wild
	case 3:
		invite.Lifetime = wild
	case 4:
		invite.Starter = pick[pb.Starter](w, -1, 3)
	case 5:
		terms.Takebacks = true
	case 6:
		invite.Terms = nil
	}
	return []action{{w.someone(), &pb.Action_Challenge{Challenge: invite}}}
}

func (w *world) answer() []action {
	c := pick(w, w.rows.challenges...)
	if c == nil {
		return nil
	}
	answer, receiver := &pb.Answer{Id: c.Id + pick[uint64](w, 0, 0, 0, 0, 0, 0, 0, 1<<32)}, cmp.Or(c.Invite.To, w.someone())
	switch w.IntN(8) {
	case 0:
		return []action{{receiver, &pb.Action_Decline{Decline: answer}}}
	case 1:
		return []action{{c.From, &pb.Action_Withdraw{Withdraw: answer}}}
	}
	return []action{{receiver, &pb.Action_Accept{Accept: answer}}}
}

// someCaption seldom gives one under protocol 1, whose gate refuses it.
func (w *world) someCaption() *pb.Caption {
	if w.chance(25) || w.rows.params.Protocol == 1 && w.chance(90) {
		return nil
	}
	name := func() string {
		if w.chance(8) {
			return pick(w, "two\nlines", "\xff", strings.Repeat("x", rulebook.MaxCaptionName+1))
		}
		return pick(w, "", "ann", "pbrain-one.exe", strings.Repeat("五", rulebook.MaxCaptionName))
	}
	return &pb.Caption{First: name(), Second: name(), Outcome: pick[uint32](w, 0, 0, 0, 1, 1, 2, 2, 3, 3, 4)}
}

func (w *world) playAlone() []action {
	g := pick(w, realGames...)
	mode := &g.Runs[w.IntN(len(g.Runs))]
	switch roll := w.IntN(100); {
	case roll < 32:
		return []action{{w.someone(), &pb.Action_Start{Start: &pb.Start{Game: w.misspelt(g.Name), Mode: w.misspelt(mode.Name)}}}}
	case roll < 47:
		name, board := w.someBoard()
		record := &pb.Import{Game: name, Mode: board.Name, Rules: pick[uint32](w, 0, 1, 1, 2), Moves: w.someMoves(board, 24), Caption: w.someCaption()}
		return []action{{w.someone(), &pb.Action_Import{Import: record}}}
	case roll < 54:
		return w.submit(&pb.Ticket{Player: w.someone(), Game: g.Name, Mode: mode.Name, Rules: g.Rules, Seed: w.someBytes(len(game.Seed{}))})
	case roll < 60 && len(w.submitted) > 0:
		return []action{pick(w, w.submitted[max(0, len(w.submitted)-4):]...)}
	}
	for range 3 {
		if ticket := pick(w, w.rows.tickets...); ticket != nil && ticket.Seed != nil && (!ticket.Used || w.chance(15)) {
			return w.submit(ticket)
		}
	}
	return nil
}

func (w *world) submit(ticket *pb.Ticket) []action {
	mode := must(must(w.games.Version(ticket.Game, ticket.Rules)).Run(ticket.Mode))
	recorder, bot := mode.Record(game.Seed(ticket.Seed)), mode.Bot()
	for n := pick(w, 0, 12, 12, 60, 200); n > 0 && !recorder.Over(); n-- {
		inputs := bot(recorder.Run())
		if w.chance(4) {
			inputs = []game.Input{game.Input(w.IntN(mode.Inputs))}
		}
		_ = recorder.Step(inputs) // An illegal input changes nothing.
	}
	submit := &pb.Submit{
		Game: ticket.Game, Mode: ticket.Mode, Rules: ticket.Rules, Seed: ticket.Seed, Bot: w.chance(15),
		Inputs: mode.Encode(recorder.Log()), Score: recorder.Run().Score(), Work: mode.Work(recorder.Log()),
	}
	switch w.IntN(30) {
	case 0:
		submit.Score++
	case 1:
		submit.Work /= 2
	case 2:
		submit.Inputs = append(submit.Inputs, w.someBytes(3)...)
	case 3:
		submit.Seed = submit.Seed[1:]
	case 4:
		submit.Rules = pick[uint32](w, 0, 1, 2, math.MaxUint32)
	}
	d := action{ticket.Player, &pb.Action_Submit{Submit: submit}}
	w.submitted = append(w.submitted, d)
	return []action{d}
}

func (w *world) manage() []action {
	by := w.someone()
	key := w.publicKey(by, w.IntN(keysEach))
	if w.chance(8) {
		key = key[:w.IntN(len(key))]
	}
	var kind pb.ActionKind
	switch w.IntN(11) {
	case 0, 1:
		name := pick(w, pick(w, names...), pick(w, names...), pick(w, "", "draw", "9", "é", names[len(names)-1]+"w"))
		by, kind = pick(w, by, name), &pb.Action_CreateAccount{CreateAccount: &pb.CreateAccount{Name: name, PublicKey: w.publicKey(name, 0)}}
	case 2, 3, 4:
		kind = &pb.Action_Authorize{Authorize: &pb.Authorize{PublicKey: key, Expires: w.now + pick(w, -day, minute, 9*day, 9000*day)}}
	case 5, 6:
		kind = &pb.Action_Revoke{Revoke: &pb.Revoke{PublicKey: key}}
	case 7:
		kind = &pb.Action_ReplaceKey{ReplaceKey: &pb.ReplaceKey{PublicKey: key}}
	case 8:
		kind = &pb.Action_SetContract{SetContract: &pb.SetContract{Account: by, Game: pick(w, "", "tictactoe", "gomoku", "snake")}}
	default:
		kind = &pb.Action_DeclareBot{DeclareBot: &pb.DeclareBot{Bot: w.chance(40)}}
	}
	return []action{{by, kind}}
}
