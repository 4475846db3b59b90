package match

import (
	"strings"

	"github.com/arcade/arcade/internal/rulebook"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/internal/chain"
)

// create opens a pair's plain game.
func (mod Module) create(ctx *chain.Context, action *pb.Create) error {
	if err := ctx.Authority(action.Host); err != nil {
		return err
	}
	mode, rules, err := ctx.BoardMode(action.Game, 0, action.Mode)
	if err != nil {
		return err
	}
	if err := mod.checkOpponent(ctx, action.Challenger); err != nil {
		return err
	}
	if ctx.Has(RowKey(action.Game, action.Host, action.Challenger, 0)) {
		return pb.Code_GAME_EXISTS.Errorf("game already exists: restart or close it")
	}
	if limit := ctx.Params().Limits.PlainGames; ctx.Count(chain.Under(plainByHost.Name(action.Host))) >= int(limit) {
		return pb.Code_LIMIT_REACHED.Errorf("%s hosts %d plain games, which is the limit: close one first", action.Host, limit)
	}
	m := &pb.Match{Game: action.Game, Host: action.Host, Challenger: action.Challenger, Rules: rules, Mode: mode.Name}
	setBoard(ctx, m, replayLog(mode, "", 0))
	save(ctx, m, "create", "")
	return nil
}

func (mod Module) checkOpponent(ctx *chain.Context, opponent string) error {
	if opponent == ctx.Signer {
		return pb.Code_SAME_PLAYER.Errorf("challenger shouldn't be the same as host")
	}
	return mod.CheckInPlay(ctx.State, opponent)
}

// move plays a move.
func move(ctx *chain.Context, act *pb.Act) error {
	m, err := find(ctx, act)
	if err != nil {
		return err
	}
	if err := checkInPlay(m); err != nil {
		return err
	}
	side, err := checkPlayer(m, act)
	if err != nil {
		return err
	}
	if turn(m) != side {
		return pb.Code_NOT_YOUR_TURN.Errorf("it's not your turn yet! %s is to move", m.Opponent(act.By))
	}
	board := boardOf(ctx, m)
	if err := play(board, act.Move); err != nil {
		return pb.Code_ILLEGAL_MOVE.Errorf("not a valid movement! %s", err)
	}
	logged := board.Log[strings.LastIndexByte(board.Log, ' ')+1:]
	if board.Outcome == game.Open && board.Plies == int(m.Contest.GetTerms().GetDrawAfter()) {
		board.Tie("the move limit")
	}
	setBoard(ctx, m, board)
	if contest := m.Contest; contest != nil {
		contest.Played++
		if contest.Clock != nil {
			contest.Clock.Presses = append(contest.Clock.Presses, uint32(side))
		}
	}
	save(ctx, m, "move", logged)
	return nil
}

// restart empties the board of a plain game, or offers to start a match again.
func restart(ctx *chain.Context, act *pb.Act) error {
	m, side, err := findAsPlayer(ctx, act)
	if err != nil {
		return err
	}
	if m.Contest != nil {
		return offer(ctx, m, side, pb.OfferKind_RESTART)
	}
	rewind(ctx, m, 0)
	save(ctx, m, "restart", "")
	return nil
}

// undo takes back the last move of a plain game, or asks for a takeback in a match.
func undo(ctx *chain.Context, act *pb.Act) error {
	m, side, err := findAsPlayer(ctx, act)
	if err != nil {
		return err
	}
	if m.Contest != nil {
		return offer(ctx, m, side, pb.OfferKind_TAKEBACK)
	}
	if m.Position.Plies == 0 {
		return pb.Code_NOTHING_TO_UNDO.Errorf("there is no move to undo")
	}
	rewind(ctx, m, int(m.Position.Plies)-1)
	save(ctx, m, "undo", "")
	return nil
}

// closeGame deletes a plain game, which only its host may do, or resigns a match.
func closeGame(ctx *chain.Context, act *pb.Act) error {
	if act.Id != 0 {
		return resign(ctx, act)
	}
	if err := ctx.Authority(act.Host); err != nil {
		return err
	}
	m, _, err := findAsPlayer(ctx, act)
	if err != nil {
		return err
	}
	matches.Delete(ctx, m)
	ctx.Emit(event(m, "close", ctx.Signer, ""))
	return nil
}

// resign gives a match to the opponent.
func resign(ctx *chain.Context, act *pb.Act) error {
	m, side, err := findContest(ctx, act)
	if err != nil {
		return err
	}
	if act.Failure < 0 || int(act.Failure) >= len(resignations) {
		return pb.Code_BAD_ARGUMENT.Errorf("an engine fails by a crash, an illegal move or a hang")
	}
	m.Outcome, m.Reason = uint32(side.Other()), resignations[act.Failure]
	save(ctx, m, "resign", "")
	return nil
}

var resignations = [...]string{
	pb.EngineFailure_FAILURE_UNSET:        "resignation",
	pb.EngineFailure_FAILURE_CRASH:        "crash",
	pb.EngineFailure_FAILURE_ILLEGAL_MOVE: "illegal move",
	pb.EngineFailure_FAILURE_HANG:         "hang",
}

// claim wins a match in which the opponent's flag has fallen, where the terms ask for a claim.
func claim(ctx *chain.Context, act *pb.Act) error {
	m, side, err := findContest(ctx, act)
	if err != nil {
		return err
	}
	if game.Side(m.Contest.Clock.GetFallen()) != side.Other() {
		return pb.Code_NOTHING_TO_CLAIM.Errorf("no flag of %s waits to be claimed", m.Opponent(act.By))
	}
	m.Outcome, m.Reason = uint32(side), rulebook.ReasonTime
	save(ctx, m, "claim", "")
	return nil
}

func find(ctx *chain.Context, act *pb.Act) (*pb.Match, error) {
	if err := ctx.Authority(act.By); err != nil {
		return nil, err
	}
	if ctx.Tossed(act.Id) {
		return nil, pb.Code_BAD_ARGUMENT.Errorf("chance decides who starts match %d, so accept it first and play in another transaction", act.Id)
	}
	if m := matches.Get(ctx.State, RowKey(act.Game, act.Host, act.Challenger, act.Id)); m != nil {
		return m, nil
	}
	if _, err := ctx.Game(act.Game, 0); err != nil {
		return nil, err
	}
	return nil, pb.Code_NO_GAME.Errorf("game doesn't exist with host %.40q and challenger %.40q", act.Host, act.Challenger)
}

func findAsPlayer(ctx *chain.Context, act *pb.Act) (*pb.Match, game.Side, error) {
	m, err := find(ctx, act)
	if err != nil {
		return nil, 0, err
	}
	side, err := checkPlayer(m, act)
	return m, side, err
}

// findContest returns a challenged match that is still open.
func findContest(ctx *chain.Context, act *pb.Act) (*pb.Match, game.Side, error) {
	m, side, err := findAsPlayer(ctx, act)
	if err != nil {
		return nil, 0, err
	}
	if m.Contest == nil {
		return nil, 0, pb.Code_OFFER_NOT_ALLOWED.Errorf("a plain game has no resigning and no offers: restart or close it, or send a challenge")
	}
	return m, side, checkOpen(m)
}

// decided reports whether a match has come to an end, though the settlement may yet find that too late.
func decided(m *pb.Match) bool {
	return game.Outcome(m.Outcome) != game.Open || m.Contest.GetAborted()
}

func checkOpen(m *pb.Match) error {
	if decided(m) {
		return pb.Code_GAME_ENDED.Errorf("the game has ended!")
	}
	return nil
}

// checkInPlay also refuses a match that only waits for a claim.
func checkInPlay(m *pb.Match) error {
	if m.Contest.GetClock().GetFallen() != 0 {
		return pb.Code_GAME_ENDED.Errorf("the game has ended! A flag has fallen, and waits to be claimed")
	}
	return checkOpen(m)
}

func checkPlayer(m *pb.Match, act *pb.Act) (game.Side, error) {
	if act.By != m.Host && act.By != m.Challenger {
		return 0, pb.Code_NOT_YOUR_GAME.Errorf("this is not your game!")
	}
	if act.Revision != 0 && act.Revision != m.Revision {
		return 0, pb.Code_STALE_REVISION.Errorf("the board has changed since you saw it: look again")
	}
	if act.By == m.Host {
		return game.First, nil
	}
	return game.Second, nil
}

// save stores what the signer did to a match, and asks for the time if the clock
// or the result now depends on it.
func save(ctx *chain.Context, m *pb.Match, action, detail string) {
	if c := m.Contest; c != nil && (c.StartedAt == 0 || c.Clock.GetBefore() != nil || decided(m)) {
		c.Unsettled = true
		ctx.NeedTime()
	}
	matches.Put(ctx, m)
	ctx.Emit(event(m, action, ctx.Signer, detail))
}

func event(m *pb.Match, kind, by, detail string) *pb.Event {
	return &pb.Event{Type: kind, By: by, Game: m.Game, Host: m.Host, Challenger: m.Challenger, Id: m.Id, Detail: detail, Tournament: m.Tournament()}
}
