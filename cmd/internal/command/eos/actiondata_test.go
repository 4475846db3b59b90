package eos

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
)

func TestAMoveAsTutorialsAndShellsGiveIt(t *testing.T) {
	// Each is row 1, column 2, unless it is refused.
	for data, refusal := range map[string]string{
		`{"challenger":"ben","host":"ann","by":"ann","mvt":{"column":"2","row":1}}`: "",
		`["ben","ann","ann",{"row":1,"column":2}]`:                                  "",
		`["ben","ann","ann",[1,2],0]`:                                               "",
		`{challenger:ben, host:ann, by:ann, mvt:{row:1, column:2} }`:                "",
		`[ben,ann,ann,1,2]`:                          "",
		`[ben, ann, ann, c2]`:                        "",
		`'{challenger:ben,host:ann,by:ann,move:c2}'`: "",
		`{'challenger':'ben','host':'ann','by':'ann','row':1,'column':2}`: "",
		`[\"ben\",\"ann\",\"ann\",1,2]`:                                   "",
		`[ben,ann,ann,1]`:                                                 `"column" is missing`,
		`[ben,ann,ann,1,2`:                                                "save it in a file",
		`[“ben”,“ann”,“ann”,1,2]`:                                         "straight quotes",
		`["ben","ann","ann",null,2]`:                                      "must be a name or a number",
		`["ben","ann","ann",[[1,2]]]`:                                     "must be a name or a number",
		`{"challenger":"ben","host":"ann","by":"ann","mvt":{"row":1}}`:    `in mvt, the field "column" is missing`,
		`{"challenger":"ben","host":"ann","by":"ann","row":0,"mvt":{"row":1,"column":2}}`: "twice",
		`{"challenger":"ben","host":"ann","by":"ann","mvt":{"row":1,"column":2},"row":0}`: "twice",
	} {
		action, err := parseAction("tictactoe", "move", restoreQuotes([]byte(data)), "ann")
		want := &pb.Action_Move{Move: &pb.Act{Game: "tictactoe", Challenger: "ben", Host: "ann", By: "ann", Move: "c2"}}
		if refusal == "" && !reflect.DeepEqual(action, want) || refusal != "" && !strings.Contains(fmt.Sprint(err), refusal) {
			t.Errorf("%s is read as %v, %v", data, action, err)
		}
	}
}

func FuzzRestoreQuotes(f *testing.F) {
	f.Add([]byte(`'{host:ann, mvt:{row:1,column:-2}, move:[c3-d4]}'`))
	f.Add([]byte(`[\"ann\"]`))
	f.Fuzz(func(t *testing.T, data []byte) {
		if restored := restoreQuotes(data); !bytes.Equal(restored, data) && (json.Valid(data) || !json.Valid(restored)) {
			t.Fatalf("%q becomes %q", data, restored)
		}
	})
}

func FuzzActionData(f *testing.F) {
	f.Add("move", `{"challenger":"bob","host":"alice","by":"alice","row":"1","column":2}`)
	f.Add("move", `["bob","alice","alice",-1,99999999999999999999,3,4]`)
	f.Add("move", `{"challenger":"bob","host":"alice","by":"alice","mvt":{"row":1,"column":2}}`)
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
