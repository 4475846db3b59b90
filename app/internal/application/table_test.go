package application_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	abci "github.com/cometbft/cometbft/abci/types"

	"github.com/arcade/arcade/app/row"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// opponents sort differently as text and as careless keys, and some are no EOS names.
var opponents = []string{"b", "b-2", "b.c", "b1", "b9", "b_", "bob", "carol", "thirteenchars", "z"}

func newTableChain(t *testing.T) *testChain {
	e := newChain(t)
	for _, name := range opponents {
		e.block(e.sign(name, &pb.Action_CreateAccount{CreateAccount: &pb.CreateAccount{Name: name, PublicKey: publicKeyNamed(name)}}))
		e.block(e.sign("alice", createGame("alice", name)), e.sign(name, createGame(name, "alice")))
	}
	for id := range uint64(3) {
		e.block(e.sign("alice", &pb.Action_Challenge{Challenge: &pb.Invite{Game: "tictactoe", To: "b1"}}))
		e.block(e.sign("b1", &pb.Action_Accept{Accept: &pb.Answer{Id: id + 1}}))
	}
	return e
}

func (e *testChain) tableRows(fields string) (page row.Page[row.Match]) {
	e.t.Helper()
	answer := e.query("/v1/chain/get_table_rows", `{"code":"tictactoe","scope":"alice",`+fields+`}`)
	if answer.Code != 0 {
		e.t.Fatalf("%s: %s", fields, answer.Log)
	}
	must(0, json.Unmarshal(answer.Value, &page))
	return page
}

func rowNames(page row.Page[row.Match]) (names []string) {
	for _, m := range page.Rows {
		names = append(names, strings.TrimSuffix(fmt.Sprint(m.Opponent("alice"), "/", m.ID), "/0"))
	}
	return names
}

func TestPagingVisitsEveryRowOnce(t *testing.T) {
	e := newTableChain(t)
	withMatches := slices.Insert(slices.Clone(opponents), 4, "b1/1", "b1/2", "b1/3")
	for selection, forward := range map[string][]string{
		`"table":"games"`: opponents, `"table":"games","key_type":"name"`: opponents, `"table":"games","index_position":"secondary"`: opponents,
		`"table":"matches"`: withMatches, `"table":"matches","key_type":"name"`: withMatches, `"table":"matches","index_position":2`: opponents,
	} {
		for limit := 1; limit <= 4; limit++ {
			for bound, reverse := range map[string]bool{"lower_bound": false, "upper_bound": true} {
				var seen []string
				for page := (row.Page[row.Match]{More: true}); page.More && len(seen) <= len(forward); {
					page = e.tableRows(fmt.Sprintf(`%s,"limit":%d,"reverse":%v,%q:%q`, selection, limit, reverse, bound, page.NextKey))
					seen = append(seen, rowNames(page)...)
				}
				if reverse {
					slices.Reverse(seen)
				}
				if !slices.Equal(seen, forward) {
					t.Errorf("%s by %d, reverse %v: %v", selection, limit, reverse, seen)
				}
			}
		}
	}
}

func TestTableRequestsAsEOSClientsSendThem(t *testing.T) {
	e := newTableChain(t)
	// The numbers are those of the EOS names bob and carol.
	for fields, want := range map[string]string{
		`"lower_bound":"b9","upper_bound":"bob"`:                                      "b9 b_ bob",
		`"lower_bound":"4399453885987553280","upper_bound":4733081447982694400`:       "bob carol",
		`"lower_bound":"CAROL","limit":"2"`:                                           "carol thirteenchars",
		`"lower_bound":"z","upper_bound":"b"`:                                         "",
		`"lower_bound":"t","upper_bound":-1`:                                          "thirteenchars z",
		`"lower_bound":"0","upper_bound":"-1","limit":2,"reverse":1,"key_type":"i64"`: "z thirteenchars",
		`"lower_bound":"z","upper_bound":18446744073709551615,"limit":4294967295`:     "z",
		`"lower_bound":-1`: "",
		`"lower_bound":0,"limit":1,"index_position":"","key_type":"","encode_type":"dec","type":"game"`: "b",
		`"limit":0`: "",
		`"limit":-1,"lower_bound":"t","reverse":"true"`:                            "z thirteenchars",
		`"json":"","limit":"","lower_bound":"z","upper_bound":null,"table_key":""`: "z",
	} {
		if got := strings.Join(rowNames(e.tableRows(`"table":"games",`+fields)), " "); got != want {
			t.Errorf("%s gives %q, want %q", fields, got, want)
		}
	}
	for fields, want := range map[string]string{
		`"table":"games","lower_bound":"b_","limit":1,"key_type":"name"`:  `"next_key":"4399453885987553280"`,
		`"table":"games","lower_bound":"b_","limit":1,"key_type":"i64"`:   `"next_key":"4399453885987553280"`,
		`"table":"games","lower_bound":"bob","limit":1,"show_payer":true`: `"payer":"alice"`,
		`"table":"games","lower_bound":"bob","limit":1,"json":false`:      `"rows":["0000000000000e3d0000000000855c340000000000855c340000000000a0269d09000000000000000000"]`,
		`"table":"gmaes"`:                    `did you mean "games"?`,
		`"table":"games","lowerbound":"a"`:   `did you mean "lower_bound"?`,
		`"table":"games","index_position":3`: "the index is 1",
		`"table":"games","limit":"many"`:     "limit is a whole number",
		`"table":"games",`:                   "JSON is broken",
		`"json":true`:                        `"table" is missing`,
	} {
		if answer := e.query("/v1/chain/get_table_rows", `{"code":"tic_tac_toe","scope":"alice",`+fields+`}`); !strings.Contains(answer.Log+string(answer.Value), want) {
			t.Errorf("%s gives %s%s, want %s", fields, answer.Log, answer.Value, want)
		}
	}
}

func TestScopesArePagedWithTheirCounts(t *testing.T) {
	e := newTableChain(t)
	e.block(e.sign("b9", &pb.Action_Close{Close: &pb.Act{Game: "tictactoe", Host: "b9", Challenger: "alice", By: "b9"}}))
	e.block(e.sign("b9", &pb.Action_Create{Create: &pb.Create{Game: "gomoku", Host: "b9", Challenger: "alice"}}))
	const others = " b:1 b-2:1 b.c:1 b1:1 b_:1 bob:1 carol:1 thirteenchars:1 z:1"
	for fields, want := range map[string]string{
		`"code":"tictactoe"`: "alice:10" + others, `"code":"tictactoe","table":"matches"`: "alice:13" + others, `"code":"gomoku","table":"games"`: "b9:1",
	} {
		for limit := 1; limit <= 3; limit++ {
			for bound, reverse := range map[string]bool{"lower_bound": false, "upper_bound": true} {
				var seen []string
				var page struct {
					Rows []struct {
						Scope string
						Count int
					}
					More string
				}
				for first := true; first || page.More != "" && len(seen) < 20; first = false {
					answer := e.query("/v1/chain/get_table_by_scope", fmt.Sprintf(`{%s,"limit":%d,"reverse":%v,%q:%q}`, fields, limit, reverse, bound, page.More))
					if err := json.Unmarshal(answer.Value, &page); err != nil || len(page.Rows) > limit {
						t.Fatalf("%s: %s%s", fields, answer.Log, answer.Value)
					}
					for _, scope := range page.Rows {
						seen = append(seen, fmt.Sprint(scope.Scope, ":", scope.Count))
					}
				}
				if reverse {
					slices.Reverse(seen)
				}
				if got := strings.Join(seen, " "); got != want {
					t.Errorf("%s by %d, reverse %v: %s", fields, limit, reverse, got)
				}
			}
		}
	}
}

func TestTheABIIsAsEOSLibrariesPackIt(t *testing.T) {
	e := newChain(t)
	// This is the hash of what @wharfkit/antelope packs from the answer of get_abi, less its last, optional list.
	const hash = "56a5206ec1e8e0e21a6dfec87c4bb15232fbc2c9e0cf8c2872c7ce6f6aa7d533"
	var raw struct{ ABI []byte }
	must(0, json.Unmarshal(e.query("/v1/chain/get_raw_abi", `{"account_name":"tic.tac.toe"}`).Value, &raw))
	if got := fmt.Sprintf("%x", sha256.Sum256(raw.ABI)); got != hash {
		t.Errorf("the packed ABI has the hash %s", got)
	}
	for request, want := range map[[2]string]string{
		{"get_raw_abi", `{"account_name":"gomoku","abi_hash":"` + hash + `"}`}: `"abi_hash":"` + hash + `"}`,
		{"get_abi", `{"account_name":"gomoku"}`}:                               `{"name":"winner","type":"name"},{"name":"board","type":"uint8[]"}]`,
		{"get_abi", `{"account_name":"alice"}`}:                                "alice has no contract",
		{"get_abi", `{"account_name":"snake"}`}:                                "only a board game has an ABI",
		{"get_raw_abi", `{}`}:                                                  `"account_name" is missing`,
	} {
		if answer := e.query("/v1/chain/"+request[0], request[1]); !strings.Contains(answer.Log+string(answer.Value), want) {
			t.Errorf("%s gives %s%s, want %s", request, answer.Log, answer.Value, want)
		}
	}
}

func FuzzTableRequest(f *testing.F) {
	e := newChain(f)
	e.block(e.sign("alice", createGame("alice", "bob")))
	f.Add(`{"code":"tictactoe","scope":"alice","table":"matches","lower_bound":"bob/1","upper_bound":"18446744073709551615","limit":1,"reverse":true}`)
	f.Add(`{"code":"tictactoe","lower_bound":"a","upper_bound":-1,"limit":1,"reverse":true}`)
	f.Add(`{"account_name":"tictactoe","abi_hash":null}`)
	f.Fuzz(func(t *testing.T, body string) {
		for _, route := range []string{"get_table_rows", "get_table_by_scope", "get_raw_abi"} {
			answer := must(e.Query(t.Context(), &abci.RequestQuery{Path: "/v1/chain/" + route, Data: []byte(body)}))
			if code := pb.Code(answer.Code); body != "" && (code == pb.Code_BUSY || code == pb.Code_INTERNAL) {
				t.Fatalf("a fault in %s: %s", route, answer.Log)
			}
		}
	})
}
