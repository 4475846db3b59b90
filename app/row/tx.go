package row

import (
	"encoding/hex"
	"fmt"
	"reflect"
	"strings"
	"time"

	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// Receipt is what became of a transaction.
type Receipt struct {
	Hash string `json:"hash"`
	// Height is zero if the transaction reached no block.
	Height int64 `json:"height"`
	// Code is 0 for success.
	Code  pb.Code `json:"code"`
	Error string  `json:"error,omitempty"`
	// IDs are those of the challenges, matches, tickets, runs, proposals and tournaments that its
	// actions made, in order.
	IDs    []uint64    `json:"ids,omitempty"`
	Events []*pb.Event `json:"events,omitempty"`
}

// Err returns the refusal, or nil if the transaction succeeded.
func (r Receipt) Err() error {
	if r.Code == pb.Code_OK {
		return nil
	}
	return &pb.Error{Code: r.Code, Message: r.Error}
}

// Tx is a transaction of a block, decoded as far as it can be.
type Tx struct {
	Receipt
	Account   string    `json:"account"`
	PublicKey string    `json:"public_key"`
	Nonce     uint64    `json:"nonce"`
	Expires   time.Time `json:"expires,omitzero"`
	Actions   []Action  `json:"actions"`
}

// Action is an action's name and fields, as the schema has them.
type Action struct {
	Name string `json:"name"`
	// Data holds the action's fields, as proto/arcade/v1 names them.
	Data any `json:"data" anyOf:"object"`
}

// TxOf decodes a transaction.
func TxOf(raw []byte, receipt Receipt) Tx {
	tx := Tx{Receipt: receipt, Actions: []Action{}}
	_, body, err := pb.DecodeTx(raw)
	if err != nil {
		return tx
	}
	tx.Account, tx.PublicKey, tx.Nonce = body.Account, hex.EncodeToString(body.PublicKey), body.Nonce
	// A failed transaction may hold any number, and JSON has no year past 9999.
	if expires := timeOf(body.Expires); expires.Year() >= 0 && expires.Year() <= 9999 {
		tx.Expires = expires
	}
	for _, action := range body.Actions {
		if action.Kind != nil {
			kind := reflect.ValueOf(action.Kind).Elem()
			tx.Actions = append(tx.Actions, Action{fieldName(kind, 0), actionData(kind.Field(0))})
		}
	}
	return tx
}

// actionData shows keys and seeds in hex and enums by name, as everywhere else.
func actionData(message reflect.Value) any {
	if change, ok := message.Interface().(*pb.Change); ok {
		return changeOf(change)
	}
	fields, data := message.Elem(), map[string]any{}
	for i := range fields.NumField() {
		name, value := fieldName(fields, i), fields.Field(i).Interface()
		if bytes, ok := value.([]byte); ok && name != "inputs" {
			value = hex.EncodeToString(bytes)
		} else if enum, ok := value.(fmt.Stringer); ok && fields.Field(i).Kind() == reflect.Int32 {
			value = enumWord(enum.String())
		}
		data[name] = value
	}
	return data
}

func fieldName(message reflect.Value, i int) string {
	name, _, _ := strings.Cut(message.Type().Field(i).Tag.Get("json"), ",")
	return name
}

// Block is a block's header, and its transactions if they were asked for.
type Block struct {
	Height int64  `json:"height"`
	Hash   string `json:"hash"`
	// Time is when the block before it was committed.
	Time time.Time `json:"time"`
	// AppHash is the root of the state before it.
	AppHash  string `json:"app_hash"`
	Proposer string `json:"proposer"`
	TxCount  int    `json:"tx_count"`
	Txs      []Tx   `json:"txs,omitempty"`
	// Events are those of the settlement that came before the transactions.
	Events []*pb.Event `json:"events,omitempty"`
}

// Found is what starts with the digits of a search: at most five of each kind.
type Found struct {
	// Blocks are heights.
	Blocks []int64 `json:"blocks,omitempty"`
	// Txs are whole hashes.
	Txs []string `json:"txs,omitempty"`
	// Accounts have such a public key.
	Accounts []string `json:"accounts,omitempty"`
	// Partial is set if the chain has over 100,000 keys, and the rest were not searched.
	Partial bool `json:"partial,omitempty"`
}

// Update is one message of a stream: the events of a block on one topic. It says
// that there were none since the message before.
type Update struct {
	Height int64       `json:"height"`
	Events []*pb.Event `json:"events"`
	// Held is set while the chain has stopped and short clocks are held. An update is sent
	// whenever that begins or ends, which is a moment to read a match again.
	Held bool `json:"held,omitempty"`
	// Matches, if they were asked for, are the challenged matches that the events are about, as they
	// stand when the update is sent. Each board is left empty, since it follows from the moves. An event
	// of the type clock brings its match only if a flag has fallen.
	Matches []Match `json:"matches,omitempty"`
}
