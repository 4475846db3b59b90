//go:build unix

package simulator

import (
	"math"
	"slices"
	"strings"

	"github.com/arcade/arcade/internal/rulebook"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
)

// worstKind is one way to make a block costly. prepare returns a maker of its transactions.
type worstKind struct {
	name    string
	want    pb.Code
	prepare func(s *stage) func() []byte
}

// alone makes transactions that need nothing prepared.
func alone(name string, want pb.Code, next func(s *stage) []byte) worstKind {
	return worstKind{name, want, func(s *stage) func() []byte { return func() []byte { return next(s) } }}
}

// packed makes transactions of the most actions, each by a new player.
func packed(name string, action func(s *stage, by string) pb.ActionKind) worstKind {
	return alone(name, pb.Code_OK, func(s *stage) []byte {
		by := s.player()
		return s.sign(by, repeat(pb.MaxActions, func(int) pb.ActionKind { return action(s, by) })...)
	})
}

func repeat(n int, action func(i int) pb.ActionKind) (kinds []pb.ActionKind) {
	for i := range n {
		kinds = append(kinds, action(i))
	}
	return kinds
}

func worstKinds() []worstKind {
	return slices.Concat(worstRefusals(), worstMatches(), worstRuns(), worstTournaments(), worstAttempts(), worstAccounts())
}

func worstRefusals() []worstKind {
	cheapest := &pb.Action_Move{Move: &pb.Act{}}
	// It sorts among the validators' names, and is as far from each as a name can be.
	stranger := longName(50)[:31] + strings.Repeat("x", 33)
	forge := func(raw []byte) []byte {
		raw[len(raw)-20] ^= 1
		return raw
	}
	return []worstKind{
		alone("forged", pb.Code_BAD_SIGNATURE, func(s *stage) []byte { return forge(s.sign("a", cheapest)) }),
		alone("forged-large", pb.Code_BAD_SIGNATURE, func(s *stage) []byte { return forge(s.sign(strings.Repeat("a", 300<<10), cheapest)) }),
		alone("empty-actions", pb.Code_TOO_LARGE, func(s *stage) []byte { return s.sign("a", make([]pb.ActionKind, 150<<10)...) }),
		alone("unknown-account", pb.Code_UNKNOWN_ACCOUNT, func(s *stage) []byte { return s.sign(stranger, cheapest) }),
		alone("unknown-mode", pb.Code_UNKNOWN_MODE, func(s *stage) []byte {
			return s.sign(s.player(), &pb.Action_Start{Start: &pb.Start{Game: "gomoku", Mode: strings.Repeat("\x80", 300<<10)}})
		}),
		alone("wake", pb.Code_OK, func(s *stage) []byte { return pb.WakeTx(chainID, s.height+2) }),
	}
}

// longestGame fills the largest board without a five.
func longestGame() (moves []string) {
	var sides [2][]string
	for row := range 20 {
		for column := range 20 {
			side := (column/2 + row) % 2
			sides[side] = append(sides[side], game.Point{Row: row, Column: column}.String())
		}
	}
	for i := range sides[0] {
		moves = append(moves, sides[0][i], sides[1][i])
	}
	return moves
}

// tangle is the position in which h8 is the hardest renju move to judge that is known.
func tangle() *pb.Position {
	const black = "f1 j1 m1 c2 m2 n2 c3 f3 g3 i3 k3 l3 c4 e4 h4 k4 o4 b5 d5 e5 h5 m5 c6 e6 i6 k6 l6 m6 " +
		"b7 d7 e7 f7 i7 c8 g8 i8 m8 n8 b9 c9 e9 f9 g9 j9 k9 l9 m9 n9 o9 c10 e10 i10 j10 c11 d11 " +
		"g11 h11 a12 e12 g12 k12 o12 c13 d13 e13 c14 j14 k14 e15 l15 m15 o15"
	board := must(realGames[1].Board("renju")).Start()
	position := &pb.Position{Moves: black + " " + black, Plies: 2 * uint32(len(strings.Fields(black))), Cells: make([]byte, len(board.Cells))}
	for name := range strings.FieldsSeq(black) {
		p := must(board.Parse(name))
		position.Cells[p.Row*board.Mode.Columns+p.Column] = byte(game.First)
	}
	return position
}

func worstMatches() []worstKind {
	moves := longestGame()
	last := len(moves) - 1
	position := func(plies int) *pb.Position {
		board := must(realGames[1].Boards[0].Replay(moves[:plies]))
		p := &pb.Position{Moves: board.Log, Plies: uint32(plies)}
		for _, side := range board.Cells {
			p.Cells = append(p.Cells, byte(side))
		}
		return p
	}
	late, nearlyFull := position(last-2), position(last)
	terms := &pb.Terms{Opening: strings.Join(moves[:rulebook.OpeningLimit(2)], " "), Total: hour, Increment: second, Rated: true}
	// plant makes a match in which the challenger is to move, and returns a action in it.
	plant := func(s *stage, host, challenger, by string, at *pb.Position, contest bool) *pb.Act {
		m := &pb.Match{Game: "gomoku", Host: host, Challenger: challenger, Rules: 1, Mode: "freestyle", Position: at, Revision: s.nextID()}
		if contest {
			m.Id = s.nextID()
			m.Contest = &pb.Contest{Terms: terms, StartedAt: s.now, Clock: &pb.Clock{Remaining: []int64{hour, hour}, Running: 2, Since: s.now}}
			if s.fixtures {
				s.inTournament(m)
			}
		}
		s.plant(m, "match/gomoku/%s/%s/%d", host, challenger, m.Id)
		return &pb.Act{Game: m.Game, Host: host, Challenger: challenger, Id: m.Id, By: by}
	}
	rated := func(s *stage, by string, at *pb.Position) *pb.Act {
		host := s.player()
		s.plant(&pb.Rating{Player: host, Game: "gomoku", Mode: "freestyle", Rating: int64(s.id), Deviation: 99_000}, "rating/%s/gomoku/freestyle", host)
		return plant(s, host, by, by, at, true)
	}
	move := func(s *stage, by string, at *pb.Position) pb.ActionKind {
		act := rated(s, by, at)
		act.Move = moves[at.Plies]
		return &pb.Action_Move{Move: act}
	}
	plain := func(s *stage, by string) *pb.Act { return plant(s, by, s.player(), by, nearlyFull, false) }
	invite := &pb.Invite{Game: "gomoku", Mode: "freestyle", Terms: terms, Lifetime: day}
	challenge := func(s *stage, from string) *pb.Answer {
		id := s.nextID()
		s.plant(&pb.Challenge{Id: id, From: from, Rules: 1, Invite: invite, Expires: s.now + day}, "challenge/%d", id)
		return &pb.Answer{Id: id}
	}
	return []worstKind{
		packed("move", func(s *stage, by string) pb.ActionKind { return move(s, by, late) }),
		packed("move-ends", func(s *stage, by string) pb.ActionKind { return move(s, by, nearlyFull) }),
		packed("move-ends-fixtures", func(s *stage, by string) pb.ActionKind {
			s.fixtures = true
			return move(s, by, nearlyFull)
		}),
		packed("move-plain", func(s *stage, by string) pb.ActionKind {
			act := plant(s, s.player(), by, by, nearlyFull, false)
			act.Move = moves[last]
			return &pb.Action_Move{Move: act}
		}),
		packed("move-renju", func(s *stage, by string) pb.ActionKind {
			m := &pb.Match{Game: "gomoku", Host: by, Challenger: s.player(), Rules: 1, Mode: "renju", Position: tangle()}
			s.plant(m, "match/gomoku/%s/%s/0", by, m.Challenger)
			return &pb.Action_Move{Move: &pb.Act{Game: m.Game, Host: by, Challenger: m.Challenger, By: by, Move: "h8"}}
		}),
		alone("move-ends-singly", pb.Code_OK, func(s *stage) []byte {
			by := s.player()
			return s.sign(by, move(s, by, nearlyFull))
		}),
		alone("move-undone", pb.Code_MISSING_AUTHORITY, func(s *stage) []byte {
			by := s.player()
			kinds := repeat(pb.MaxActions-1, func(int) pb.ActionKind { return move(s, by, nearlyFull) })
			return s.sign(by, append(kinds, &pb.Action_Move{Move: &pb.Act{}})...)
		}),
		packed("resign", func(s *stage, by string) pb.ActionKind { return &pb.Action_Resign{Resign: rated(s, by, late)} }),
		packed("draw", func(s *stage, by string) pb.ActionKind { return &pb.Action_Draw{Draw: rated(s, by, late)} }),
		packed("undo", func(s *stage, by string) pb.ActionKind { return &pb.Action_Undo{Undo: plain(s, by)} }),
		packed("restart", func(s *stage, by string) pb.ActionKind { return &pb.Action_Restart{Restart: plain(s, by)} }),
		packed("close", func(s *stage, by string) pb.ActionKind { return &pb.Action_Close{Close: plain(s, by)} }),
		packed("create", func(s *stage, by string) pb.ActionKind {
			return &pb.Action_Create{Create: &pb.Create{Game: "gomoku", Host: by, Challenger: s.player()}}
		}),
		packed("challenge", func(*stage, string) pb.ActionKind { return &pb.Action_Challenge{Challenge: invite} }),
		packed("accept", func(s *stage, _ string) pb.ActionKind { return &pb.Action_Accept{Accept: challenge(s, s.player())} }),
		packed("withdraw", func(s *stage, by string) pb.ActionKind { return &pb.Action_Withdraw{Withdraw: challenge(s, by)} }),
		packed("import", func(s *stage, _ string) pb.ActionKind {
			// Another order of one side's stones makes another record.
			record, n := slices.Clone(moves), s.nextID()%199
			record[0], record[2+2*n] = record[2+2*n], record[0]
			name := strings.Repeat("𠀀", rulebook.MaxCaptionName)
			return &pb.Action_Import{Import: &pb.Import{Game: "gomoku", Moves: strings.Join(record, " "), Caption: &pb.Caption{First: name, Second: name}}}
		}),
		// No transaction pays for these. Both blocks here handle as many as a block can.
		{"lapses", pb.Code_OK, func(s *stage) func() []byte {
			start := s.now
			s.now, s.fixtures = s.now-2*hour, true
			for _, total := range []int64{hour, hour + 1} {
				kept := terms.Total
				terms.Total = total
				for range 2 * overdueAtOnce {
					rated(s, s.player(), late)
				}
				terms.Total = kept
			}
			s.now -= day
			for range 2 * overdueAtOnce {
				challenge(s, s.player())
			}
			s.now = start
			return func() []byte { return pb.WakeTx(chainID, s.height+2) }
		}},
	}
}

func worstRuns() []worstKind {
	kinds := []worstKind{
		alone("start", pb.Code_OK, func(s *stage) []byte {
			var starts []pb.ActionKind
			for _, g := range realGames {
				for _, mode := range g.Runs {
					starts = append(starts, &pb.Action_Start{Start: &pb.Start{Game: g.Name, Mode: mode.Name}})
				}
			}
			return s.sign(s.player(), starts...)
		}),
		alone("import-drops-long-runs", pb.Code_OK, func(s *stage) []byte {
			by := s.player()
			for i := range s.limits.SpareRuns + 1 {
				run := &pb.Run{Id: s.nextID(), Player: by, Digest: numberedKey(int(i)), SubmittedAt: s.now}
				if i < 2 {
					run.Inputs = make([]byte, game.MaxLogBytes)
				}
				s.plant(run, "run/%d", run.Id)
			}
			return s.sign(by, &pb.Action_Import{Import: &pb.Import{Game: "gomoku"}})
		}),
	}
	for _, g := range realGames {
		for _, mode := range g.Runs {
			name := "submit-" + g.Name + "-" + mode.Name
			kinds = append(kinds, submitting(name, g.Name, &mode, mode.Bot))
			if mode.Tick != 0 {
				kinds = append(kinds, submitting(name+"-frantic", g.Name, &mode, frantic(&mode)))
			}
		}
	}
	return kinds
}

// submitting stops a run at a work of which several fill a block.
func submitting(name, gameName string, mode *game.RunMode, player func() func(game.Run) []game.Input) worstKind {
	return worstKind{name, pb.Code_OK, func(s *stage) func() []byte {
		var seed game.Seed
		recorder, play := mode.Record(seed), player()
		for !recorder.Over() && mode.Work(recorder.Log()) < game.MaxWork/4 {
			if err := recorder.Step(play(recorder.Run())); err != nil {
				s.Fatal(err)
			}
		}
		submit := &pb.Submit{
			Game: gameName, Mode: mode.Name, Seed: seed[:],
			Inputs: mode.Encode(recorder.Log()), Score: recorder.Run().Score(), Work: mode.Work(recorder.Log()),
		}
		return func() []byte { return s.sign(s.player(), &pb.Action_Submit{Submit: submit}) }
	}}
}

// frantic fills every tick of the bot's with the key that turns.
func frantic(mode *game.RunMode) func() func(game.Run) []game.Input {
	return func() func(game.Run) []game.Input {
		bot := mode.Bot()
		return func(run game.Run) []game.Input {
			up := slices.IndexFunc(mode.Keys, func(key game.Key) bool { return slices.Contains(key.Names, "up") })
			return append(bot(run), slices.Repeat([]game.Input{mode.Keys[up].Input}, game.MaxInputsPerTick)...)
		}
	}
}

func worstAccounts() []worstKind {
	const playKeys = 32
	gaps := slices.Repeat([]uint64{1 << 21}, 256)
	keyed := func(s *stage, expires int64) string {
		by := s.player()
		for i := range playKeys {
			s.plant(&pb.Key{Account: by, PublicKey: numberedKey(i), Expires: expires, NonceGaps: gaps}, "key/%s/%x", by, numberedKey(i))
		}
		return by
	}
	authorize := func(n int) pb.ActionKind {
		return &pb.Action_Authorize{Authorize: &pb.Authorize{PublicKey: numberedKey(n), Expires: math.MaxInt64}}
	}
	revoke := func(n int) pb.ActionKind { return &pb.Action_Revoke{Revoke: &pb.Revoke{PublicKey: numberedKey(n)}} }
	return []worstKind{
		packed("create-account", func(s *stage, _ string) pb.ActionKind {
			return &pb.Action_CreateAccount{CreateAccount: &pb.CreateAccount{Name: longName(int(s.nextID())), PublicKey: stagePublic}}
		}),
		alone("authorize-retires-all", pb.Code_OK, func(s *stage) []byte { return s.sign(keyed(s, 1), authorize(0)) }),
		alone("authorize", pb.Code_OK, func(s *stage) []byte {
			return s.sign(keyed(s, math.MaxInt64), repeat(pb.MaxActions, func(i int) pb.ActionKind { return []pb.ActionKind{revoke(0), authorize(0)}[i%2] })...)
		}),
		alone("revoke", pb.Code_OK, func(s *stage) []byte { return s.sign(keyed(s, math.MaxInt64), repeat(playKeys, revoke)...) }),
		alone("replace-key", pb.Code_OK, func(s *stage) []byte {
			return s.sign(keyed(s, math.MaxInt64), repeat(pb.MaxActions, func(i int) pb.ActionKind {
				return &pb.Action_ReplaceKey{ReplaceKey: &pb.ReplaceKey{PublicKey: numberedKey(playKeys + i)}}
			})...)
		}),
		alone("declare-bot", pb.Code_OK, func(s *stage) []byte {
			by := s.player()
			for _, g := range realGames {
				for _, mode := range g.Boards {
					s.plant(&pb.Rating{Player: by, Game: g.Name, Mode: mode.Name}, "rating/%s/%s/%s", by, g.Name, mode.Name)
				}
			}
			return s.sign(by, &pb.Action_DeclareBot{DeclareBot: &pb.DeclareBot{Bot: true}})
		}),
		alone("vote", pb.Code_OK, func(s *stage) []byte {
			p := &pb.Proposal{Id: s.nextID(), Change: &pb.Change{Kind: &pb.Change_RaiseProtocol{RaiseProtocol: 2}}}
			for i := range 99 {
				p.Yes, p.Ready = append(p.Yes, longName(i)), append(p.Ready, longName(i))
			}
			s.plant(p, "proposal/%d", p.Id)
			return s.sign(longName(0), repeat(pb.MaxActions, func(int) pb.ActionKind { return &pb.Action_Vote{Vote: &pb.Vote{Id: p.Id, Approve: true}} })...)
		}),
	}
}
