package simulator

import (
	"bytes"
	"crypto/ed25519"
	"crypto/sha256"
	"reflect"
	"slices"
	"strings"

	abci "github.com/cometbft/cometbft/abci/types"
	cmted25519 "github.com/cometbft/cometbft/crypto/ed25519"
	cmttypes "github.com/cometbft/cometbft/types"

	"github.com/arcade/arcade/app/internal/feed"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/machine"
)

// auditRollback runs a block twice without committing: as it is, and with each failed
// transaction doing nothing but fail. What the failures did first must leave no trace.
func (w *world) auditRollback(request *abci.RequestFinalizeBlock) {
	var txs []*machine.Tx
	for _, raw := range request.Txs {
		tx := machine.Decode(raw)
		tx.Verified = tx.Signed() && ed25519.Verify(tx.Body.PublicKey, tx.Envelope.SignBytes(), tx.Envelope.Signature)
		txs = append(txs, tx)
	}
	header := machine.Header{Height: request.Height, Time: request.Time.UnixMicro(), Hash: request.Hash, LostRounds: request.DecidedLastCommit.Round}
	execute := func() (machine.Outcome, []byte) {
		writes := w.steady.store().Begin(request.Height)
		outcome, err := machine.New(w.games).Execute(writes, header, len(txs), func(i int) *machine.Tx { return txs[i] })
		w.check(err)
		return outcome, writes.Hash()
	}
	whole, wholeHash := execute()
	for i, result := range whole.Results {
		if result.Spent && result.Refusal != nil {
			// It keeps its price, or there would be room in the block for more.
			txs[i] = machine.New(w.games).Priced(txs[i], w.rows.params)
			txs[i].Body.Actions = []*pb.Action{doom}
		}
	}
	bare, bareHash := execute()
	w.require(bytes.Equal(wholeHash, bareHash) && reflect.DeepEqual(whole.Params, bare.Params), "a failed transaction left a trace")
}

// auditResults checks what a block answered.
func (w *world) auditResults(request *abci.RequestFinalizeBlock, response *abci.ResponseFinalizeBlock, before *rows) {
	events, done := slices.Clone(response.Events), 0
	for i, result := range response.TxResults {
		raw, code := request.Txs[i], pb.Code(result.Code)
		w.require(pb.Code_name[int32(code)] != "" && code < pb.Code_BAD_REQUEST, "transaction %d has the code %d", i, code)
		hash := sha256.Sum256(raw)
		height, index, found, err := w.steady.store().FindTx(hash)
		w.check(err)
		ran := code == pb.Code_OK || found && height == w.height && int(index) == i
		w.seen.Tx(raw, code, ran)
		if ran && !bytes.Equal(raw, pb.WakeTx(chainID, w.height)) {
			envelope, body, err := pb.DecodeTx(raw)
			w.check(err)
			w.require(ed25519.Verify(body.PublicKey, envelope.SignBytes(), envelope.Signature), "transaction %d is forged, and ran", i)
			w.require(body.ChainId == chainID && body.Expires > request.Time.UnixMicro(), "transaction %d is foreign or expired, and ran", i)
			w.require(!w.spent[hash], "transaction %d ran a second time", i)
			w.spent[hash] = true
		}
		if code == pb.Code_OK {
			done++
		}
		w.require((code == pb.Code_OK) == (len(result.Events) > 0), "transaction %d is %s with %d events", i, code, len(result.Events))
		events = append(events, result.Events...)
	}
	w.seen.Events(feed.FromABCI(events))
	w.seen.Updates(record(request, response).Validators)
	if done == 0 && !settles(request, before) {
		for _, key := range w.rows.changed {
			old, now := at[pb.Key](before, key), at[pb.Key](w.rows, key)
			w.require(old != nil && now != nil && old.Active == now.Active && old.Expires == now.Expires, "refusals alone changed the row %q", key)
		}
	}
	if len(request.Txs) == 0 && !settles(request, before) {
		w.require(bytes.Equal(response.AppHash, before.hash), "an empty block changed a settled state")
	}
	w.auditValidators(response.ValidatorUpdates)
}

func (w *world) auditValidators(updates []abci.ValidatorUpdate) {
	w.check(w.validators.UpdateWithChangeSet(must(cmttypes.PB2TM.ValidatorUpdates(updates))))
	w.require(w.validators.Size() == len(w.rows.validators), "CometBFT has %d validators, and the rows %d", w.validators.Size(), len(w.rows.validators))
	for _, v := range w.rows.validators {
		_, known := w.validators.GetByAddress(cmted25519.PubKey(v.PublicKey).Address())
		w.require(known != nil && known.VotingPower == v.Power, "CometBFT has %v for %v", known, v)
	}
}

// auditState checks the rows after a block, against each other and those before it.
func (w *world) auditState(request *abci.RequestFinalizeBlock, before *rows) {
	for _, key := range w.rows.changed {
		w.auditMatch(request, at[pb.Match](before, key), at[pb.Match](w.rows, key), before)
		w.auditRun(at[pb.Run](before, key), at[pb.Run](w.rows, key))
		if old := at[pb.Proposal](before, key); old != nil {
			w.require(old.Verdict == pb.Verdict_PENDING, "a decided proposal changed: %v", old)
		}
	}
	revisions := map[uint64]bool{}
	for _, m := range slices.Concat(w.rows.plain, w.rows.running, w.rows.ended) {
		w.require(!revisions[m.Revision] && m.Revision <= w.rows.counters.Revision, "the revision of %v is not its own", m)
		revisions[m.Revision] = true
	}
	for _, account := range w.rows.accounts {
		active := slices.DeleteFunc(slices.Clone(w.rows.keys[account.Name]), func(k *pb.Key) bool { return !k.Active })
		w.require(len(active) == 1, "%s has %d active keys", account.Name, len(active))
		w.require(active[0].NonceFloor < uint64(w.now+hour), "%s is locked out", account.Name)
	}
	w.auditTime(request, before)
	w.auditTournaments(before)
	w.auditAttempts(before)
	w.auditCouncil()
	w.auditLeaderboards()
	w.auditRatings()
}

func (w *world) auditMatch(request *abci.RequestFinalizeBlock, old, m *pb.Match, before *rows) {
	if old != nil && old.Contest != nil {
		w.require(!old.Ended() && m != nil, "the record %v became %v", old, m)
	}
	if m == nil {
		return
	}
	board, err := w.modeOf(m.Game, m.Rules, m.Mode).Replay(strings.Fields(m.Position.Moves))
	w.check(err)
	sameCells := slices.EqualFunc(board.Cells, m.Position.Cells, func(side game.Side, cell byte) bool { return byte(side) == cell })
	w.require(sameCells && board.Plies == int(m.Position.Plies), "the board of %v is not that of its log", m)
	sameMovers := slices.EqualFunc(board.Movers, m.Position.Movers, func(side game.Side, mover byte) bool { return byte(side) == mover })
	w.require(sameMovers && uint32(board.Turn()) == m.Position.ToMove() && bytes.Equal(board.State, m.Position.State), "the state or the turns of %v are not those of its log", m)
	switch offBoard := []string{"time", "forfeit", "resignation", "crash", "illegal move", "hang", "agreement"}; {
	case m.Contest.GetAborted():
		w.require(board.Outcome == game.Open && m.Outcome == 0 && (!m.Ended() || !m.Contest.Terms.Rated), "%v is aborted, and has a result", m)
	case m.Contest != nil && slices.Contains(offBoard, m.Reason):
		w.require(board.Outcome == game.Open && m.Outcome != 0, "%v has two results", m)
	case board.Outcome == game.Open && board.Plies > 0 && board.Plies == int(m.Contest.GetTerms().GetDrawAfter()):
		w.require(game.Outcome(m.Outcome) == game.Draw, "%v is not drawn", m)
	default:
		w.require(uint32(board.Outcome) == m.Outcome && board.Reason == m.Reason, "the result of %v is not that of its log", m)
	}
	if old == nil || old.Position.Moves != m.Position.Moves || old.Revision != m.Revision || m.Ended() {
		w.require(m.Revision > before.counters.Revision, "%v has a revision of the past", m)
	}
	if m.Contest == nil {
		return
	}
	terms := m.Contest.Terms
	w.require(strings.HasPrefix(m.Position.Moves, terms.Opening), "%v has lost its opening", m)
	w.require(!terms.Rated || m.Contest.Clock != nil && !terms.Takebacks, "%v is rated on such terms", m)
	if clock := m.Contest.Clock; clock.GetBefore() != nil && !clock.Restarted && !terms.Takebacks {
		var movers []uint32
		for ply := clock.Before.Plies; ply < m.Position.Plies; ply++ {
			movers = append(movers, uint32(must(board.Mode.Replay(board.Moves()[:ply])).Turn()))
		}
		w.require(slices.Equal(clock.Presses, movers), "the clock of %v was pressed by others than those who moved", m)
	}
	if old != nil && old.Contest.Clock.GetRunning() != 0 {
		w.auditClock(request, old, m, before)
	}
}

func (w *world) auditRun(old, run *pb.Run) {
	if old != nil && old.SubmittedAt != 0 {
		w.require(run == nil && !old.WasBest && old.Paced == nil, "the run %v became %v", old, run)
	}
	if run == nil {
		return
	}
	if run.Standing == pb.Standing_IMPORTED {
		board, err := w.modeOf(run.Game, run.Rules, run.Mode).Replay(strings.Fields(run.Moves))
		w.require(err == nil && uint32(board.Outcome) == run.Outcome, "the record %v does not replay: %v", run, err)
		w.require(run.Caption.GetOutcome() == 0 || run.Outcome == 0, "the record %v states a result beside the board's", run)
		return
	}
	if run.Paced != nil {
		w.auditPacedRun(run)
		return
	}
	mode := w.runMode(run.Game, run.Rules, run.Mode)
	ended, err := mode.Replay(game.Seed(run.Seed), must(mode.Decode(run.Inputs)))
	w.require(err == nil && ended.Score() == run.Score, "the run %v does not replay: %v", run, err)
	if run.Ticket == 0 {
		w.require(run.Standing == pb.Standing_OFFLINE || run.Standing == pb.Standing_SUPERSEDED, "%v counts without a ticket", run)
		return
	}
	w.require((run.Standing == pb.Standing_LATE) == (run.SubmittedAt > run.Due), "%v is judged wrongly", run)
	w.require(!slices.ContainsFunc(w.rows.runs, func(o *pb.Run) bool { return o.Ticket == run.Ticket && o.Id != run.Id }), "the ticket of %v was used twice", run)
}
