package eos

import (
	"encoding/json"
	"testing"

	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
)

func FuzzActionData(f *testing.F) {
	f.Add("move", `{"challenger":"bob","host":"alice","by":"alice","row":"1","column":2}`)
	f.Add("move", `["bob","alice","alice",-1,99999999999999999999,3,4]`)
	f.Add("create", `["bob","alice","renju"]`)
	f.Fuzz(func(t *testing.T, name, data string) {
		action, err := parseAction("tictactoe", name, []byte(data), "alice")
		if err == nil && (action == nil || !json.Valid([]byte(data))) {
			t.Fatalf("%q is read as %v", data, action)
		}
		// However far off the board a cell is, it must get as far as the chain's own checks.
		if move, ok := action.(*pb.Action_Move); ok && len(move.Move.Move) > game.MaxMoveLength {
			t.Fatalf("%q gives the move %q", data, move.Move.Move)
		}
	})
}

func FuzzTransactionJSON(f *testing.F) {
	f.Add(`{"actions":[{"account":"tictactoe","name":"create","authorization":[{"actor":"Alice","permission":"active"}],"data":["bob","alice"]}]}`, "alice@play")
	f.Add(`{"actions":[{"authorization":[{"actor":"alice"}]},{"authorization":[{"actor":"bob"}]}]}`, "")
	f.Fuzz(func(t *testing.T, data, given string) {
		transaction, err := parseTransaction([]byte(data))
		if err != nil {
			return
		}
		if !json.Valid([]byte(data)) {
			t.Fatalf("%q is read as %v", data, transaction)
		}
		if permission, err := transaction.permission(given); err == nil && given != "" && permission != given {
			t.Fatalf("%q signs in place of %q", permission, given)
		}
	})
}
