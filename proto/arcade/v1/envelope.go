package arcadev1

import (
	"bytes"
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/hex"
	"strings"

	voi "github.com/oasisprotocol/curve25519-voi/primitives/ed25519"
)

// What every transaction must keep to.
const (
	// TxFormat is the version of TxBody.
	TxFormat = 1
	// MaxTxBytes is the largest transaction. It fits the longest run.
	MaxTxBytes = 320 << 10
	// MaxActions is the most actions in one transaction.
	MaxActions = 64
)

// signingPrefix keeps a signature from meaning anything in another protocol.
const signingPrefix = "arcade/tx\x00"

// ActionKind is any one action, such as &Action_Move{…}.
type ActionKind = isAction_Kind

// Sign returns the bytes of a transaction.
func Sign(body *TxBody, key ed25519.PrivateKey) []byte {
	tx := Tx{Body: encode(body)}
	// This library gives the same bytes as the standard one, and is faster.
	tx.Signature = voi.Sign(voi.PrivateKey(key), tx.SignBytes())
	return encode(&tx)
}

// WakeTx returns the wake for a block. It is the same bytes on every node.
func WakeTx(chainID string, height int64) []byte {
	wake := &Action{Kind: &Action_Wake{Wake: &Wake{Height: height}}}
	return encode(&Tx{Body: encode(&TxBody{Format: TxFormat, ChainId: chainID, Actions: []*Action{wake}})})
}

// SignBytes returns what the signature covers.
func (m *Tx) SignBytes() []byte { return append([]byte(signingPrefix), m.Body...) }

// TxHash names a transaction as CometBFT does: its SHA-256 in upper-case hex.
func TxHash(raw []byte) string {
	sum := sha256.Sum256(raw)
	return strings.ToUpper(hex.EncodeToString(sum[:]))
}

// DecodeTx opens a transaction, but does not check its signature. It accepts only
// the canonical encoding, so that one transaction has one hash.
func DecodeTx(raw []byte) (*Tx, *TxBody, error) {
	if len(raw) > MaxTxBytes {
		return nil, nil, Code_TOO_LARGE.Errorf("the transaction has %d bytes, and the limit is %d", len(raw), MaxTxBytes)
	}
	tx, body := new(Tx), new(TxBody)
	if tx.Unmarshal(raw) != nil || len(tx.Body) == 0 || body.Unmarshal(tx.Body) != nil {
		return nil, nil, Code_BAD_ENCODING.Errorf("these bytes are not a transaction")
	}
	if body.Format != TxFormat {
		return nil, nil, Code_BAD_ENCODING.Errorf("the transaction has format %d, and this chain reads format %d", body.Format, TxFormat)
	}
	if !bytes.Equal(encode(tx), raw) || !bytes.Equal(encode(body), tx.Body) {
		return nil, nil, Code_BAD_ENCODING.Errorf("the transaction is not in its canonical encoding, or has a field that this chain does not know")
	}
	return tx, body, nil
}

func encode(message interface{ Marshal() ([]byte, error) }) []byte {
	data, err := message.Marshal()
	if err != nil {
		panic(err) // No field of these schemas can fail to encode.
	}
	return data
}
