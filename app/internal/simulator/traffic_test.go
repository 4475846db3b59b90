package simulator

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"

	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
)

// Few names and keys make players meet again, and keys come back. The names test the
// order of keys in the store: some start with others.
var names = []string{"ann", "ann.b", "bo", "cy", "a", "bo-2", "z_9", strings.Repeat("w", pb.MaxNameLength)}

const keysEach = 4

// players is what the people of the world remember.
type players struct {
	keys  map[string]ed25519.PrivateKey // by public key
	nonce uint64
	// sent and submitted are for sending something a second time.
	sent      [][]byte
	submitted []action
}

// action is a kind of action, with its message and the account that means to send it.
type action struct {
	by   string
	kind pb.ActionKind
}

func (p *players) publicKey(name string, n int) []byte {
	seed := sha256.Sum256(fmt.Appendf(nil, "%s %d", name, n))
	key := ed25519.NewKeyFromSeed(seed[:])
	if p.keys == nil {
		p.keys = map[string]ed25519.PrivateKey{}
	}
	public := key.Public().(ed25519.PublicKey)
	p.keys[string(public)] = key
	return public
}

// body is a transaction with nothing wrong, by the account's active key.
func (w *world) body(account string, kinds ...pb.ActionKind) *pb.TxBody {
	w.nonce = max(w.nonce+1, uint64(w.now))
	body := &pb.TxBody{Format: pb.TxFormat, ChainId: chainID, Account: account, Nonce: w.nonce, Expires: w.now + 2*minute}
	for _, key := range w.rows.keys[account] {
		if key.Active {
			body.PublicKey = key.PublicKey
		}
	}
	if body.PublicKey == nil {
		body.PublicKey = w.publicKey(account, 0)
	}
	for _, kind := range kinds {
		body.Actions = append(body.Actions, &pb.Action{Kind: kind})
	}
	return body
}

func (w *world) sign(body *pb.TxBody) []byte { return pb.Sign(body, w.keys[string(body.PublicKey)]) }

// traffic is what players send between two blocks.
func (w *world) traffic() (txs [][]byte) {
	for range w.IntN(22) {
		actions := w.someActions()
		if len(actions) == 1 && w.chance(12) {
			actions = w.together(actions[0])
			txs = append(txs, w.send(actions...))
			continue
		}
		for _, d := range actions {
			// A vote is tried and undone first, since few of them change anything.
			if _, vote := d.kind.(*pb.Action_Vote); vote && w.chance(30) {
				txs = append(txs, w.send(d, action{kind: doom.Kind}))
			}
			txs = append(txs, w.send(d))
		}
	}
	// A play key oversteps, which is all that can be wrong with some actions.
	if key := pick(w, w.rows.keys[w.someone()]...); key != nil && !key.Active {
		body := w.body(key.Account, pick[pb.ActionKind](w, &pb.Action_DeclareBot{DeclareBot: &pb.DeclareBot{}}, w.manage()[0].kind))
		body.PublicKey = key.PublicKey
		txs = append(txs, w.sign(body))
	}
	w.sent = append(w.sent, txs...)
	return txs
}

// together adds more actions of the same account.
func (w *world) together(first action) []action {
	actions := []action{first}
	for range 8 {
		actions = append(actions, slices.DeleteFunc(w.someActions(), func(d action) bool { return d.by != first.by })...)
	}
	return actions[:min(len(actions), 4)]
}

// send signs actions as one transaction, at times carelessly.
func (w *world) send(actions ...action) []byte {
	account := actions[0].by
	if w.chance(6) {
		account = pick(w, names...)
	}
	body := w.body(account)
	for _, d := range actions {
		body.Actions = append(body.Actions, &pb.Action{Kind: d.kind})
	}
	if w.chance(5) {
		body.Actions = append(body.Actions, doom)
	}
	if key := pick(w, w.rows.keys[account]...); key != nil && w.chance(30) {
		body.PublicKey = key.PublicKey
	}
	switch w.IntN(120) {
	case 0:
		body.PublicKey = w.publicKey(account, w.IntN(keysEach))
	case 1:
		body.ChainId = "another"
	case 2:
		body.Expires = pick(w, 0, -1, w.committedAt, w.committedAt+1, w.now)
	case 3:
		body.Nonce -= uint64(pick(w, 1, 2, second, 10*minute, hour))
	case 4:
		body.Nonce += uint64(pick(w, second, 4*minute, 6*minute))
	case 5, 6, 7, 8, 9, 10:
		body.Expires = math.MaxInt64 // It can be tried again at any time.
	}
	return w.sign(body)
}

// doom is an action that always fails.
var doom = &pb.Action{Kind: &pb.Action_Withdraw{Withdraw: &pb.Answer{}}}

// doomedTxs do much and then fail, so that all of it must be undone.
func (w *world) doomedTxs() (txs [][]byte) {
	for range 12 {
		first := pick(w, w.someActions()...)
		body := w.body(first.by)
		for _, d := range w.together(first) {
			body.Actions = append(body.Actions, &pb.Action{Kind: d.kind})
		}
		body.Actions = append(body.Actions, doom)
		txs = append(txs, w.sign(body))
	}
	return txs
}

// mischief is what no mempool would admit.
func (w *world) mischief() (txs [][]byte) {
	for range 1 + w.IntN(8) {
		d := pick(w, w.someActions()...)
		body := w.body(d.by, d.kind)
		raw := w.sign(body)
		switch w.IntN(13) {
		case 0:
			txs = append(txs, pb.Sign(body, w.keys[string(w.publicKey("forger", 0))]))
		case 1:
			raw[w.IntN(len(raw))] ^= 1 << w.IntN(8)
			txs = append(txs, raw)
		case 2:
			txs = append(txs, raw[:w.IntN(len(raw))])
		case 3:
			txs = append(txs, raw, raw, append(slices.Clone(raw), raw...))
		case 4, 5:
			txs = append(txs, pick(w, w.sent...), pick(w, w.sent[max(0, len(w.sent)-30):]...))
		case 6:
			txs = append(txs, pb.WakeTx(chainID, w.height+w.Int64N(3)), pb.WakeTx(chainID, w.height+1))
		case 7:
			txs = append(txs, w.withUnknownAction(body))
		case 8:
			body.Actions = pick(w, nil, []*pb.Action{{}}, slices.Repeat(body.Actions, pb.MaxActions+1),
				append(body.Actions, &pb.Action{Kind: &pb.Action_Wake{Wake: &pb.Wake{Height: w.height + 1}}}))
			txs = append(txs, w.sign(body))
		case 9:
			for range 3 {
				work := pick[uint64](w, game.MaxWork, game.MaxWork, game.MaxWork, math.MaxUint64)
				txs = append(txs, w.sign(w.body(d.by, &pb.Action_Submit{Submit: &pb.Submit{Game: "snake", Work: work}})))
			}
		case 10:
			if key := pick(w, w.rows.keys[d.by]...); key != nil && !key.Active {
				body.PublicKey, body.Nonce = key.PublicKey, math.MaxUint64
			}
			txs = append(txs, w.sign(body))
		default:
			txs = append(txs, w.withDamagedAction(body))
		}
	}
	return txs
}

// withUnknownAction uses a number that a later protocol may give a meaning.
func (w *world) withUnknownAction(body *pb.TxBody) []byte {
	const actionsField, bytesType = 7, 2
	unknown := append(binary.AppendUvarint(nil, pick[uint64](w, 13, 14, 16, 26, 33, 43)<<3|bytesType), 0)
	body.Actions = nil
	tx := pb.Tx{Body: slices.Concat(must(body.Marshal()), []byte{actionsField<<3 | bytesType, byte(len(unknown))}, unknown)}
	tx.Signature = ed25519.Sign(w.keys[string(body.PublicKey)], tx.SignBytes())
	return must(tx.Marshal())
}

// withDamagedAction changes a byte before signing, which reaches values that no
// list of cases would think of. Keys and votes are spared: a key that nobody holds,
// or an upgrade to what nobody knows, would rightly end the play.
func (w *world) withDamagedAction(body *pb.TxBody) []byte {
	switch body.Actions[0].Kind.(type) {
	case *pb.Action_CreateAccount, *pb.Action_Authorize, *pb.Action_ReplaceKey, *pb.Action_Ready:
		return w.sign(body)
	}
	encoded, damaged := must(body.Actions[0].Marshal()), new(pb.Action)
	if len(encoded) > 3 {
		encoded[3+w.IntN(len(encoded)-3)] = pick[byte](w, 0, 1, ' ', 0x7f, 0xff, byte(w.Uint32()))
	}
	if damaged.Unmarshal(encoded) == nil {
		body.Actions[0] = damaged
	}
	return w.sign(body)
}

// A flood opens a chain with more deadlines at one moment than a settlement handles.
const (
	floodSize   = 270
	floodBlocks = 2
)

func (w *world) flooded() bool { return w.seed%2 == 0 }

func (w *world) flood() (txs [][]byte) {
	batch := func(account string, kinds []pb.ActionKind) {
		for some := range slices.Chunk(kinds, pb.MaxActions) {
			txs = append(txs, w.sign(w.body(account, some...)))
		}
	}
	if w.height == 0 {
		for _, sender := range names[:2] {
			invite := &pb.Invite{Game: "tictactoe", Lifetime: second, Terms: &pb.Terms{Total: second, Rated: true}, Starter: pb.Starter_RANDOM}
			batch(sender, slices.Repeat([]pb.ActionKind{&pb.Action_Challenge{Challenge: invite}}, floodSize))
		}
		return txs
	}
	var accepts []pb.ActionKind
	for _, c := range w.rows.challenges[:floodSize] {
		accepts = append(accepts, &pb.Action_Accept{Accept: &pb.Answer{Id: c.Id}})
	}
	batch(names[2], accepts)
	return txs
}
