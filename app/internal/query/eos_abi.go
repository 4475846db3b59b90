package query

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"

	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
)

// abiRequest names a contract.
type abiRequest struct {
	// Account is a board game, or an account with a contract.
	Account string `json:"account_name"`
	// If Hash is that of the ABI, get_raw_abi leaves the ABI out.
	Hash string `json:"abi_hash,omitempty"`
}

// abiAnswer is a contract's ABI.
type abiAnswer struct {
	Account string `json:"account_name"`
	ABI     abi    `json:"abi"`
}

// rawABIAnswer is a contract's ABI in binary.
type rawABIAnswer struct {
	Account string `json:"account_name"`
	// CodeHash changes with the game and the version of its rules.
	CodeHash string `json:"code_hash"`
	ABIHash  string `json:"abi_hash"`
	ABI      []byte `json:"abi,omitempty"`
}

// abi tells EOS libraries how a contract's actions and rows are laid out.
type abi struct {
	Version string      `json:"version"`
	Structs []abiStruct `json:"structs"`
	Actions []abiAction `json:"actions"`
	Tables  []abiTable  `json:"tables"`

	Types      [0]string `json:"types"`
	Clauses    [0]string `json:"ricardian_clauses"`
	Errors     [0]string `json:"error_messages"`
	Extensions [0]string `json:"abi_extensions"`
	Variants   [0]string `json:"variants"`
}

// abiStruct is the layout of an action or a row.
type abiStruct struct {
	Name   string     `json:"name"`
	Base   string     `json:"base"`
	Fields []abiField `json:"fields"`
}

// abiField is one value of a struct.
type abiField struct {
	Name string `json:"name"`
	Type string `json:"type"`
}

// abiAction gives an action its struct.
type abiAction struct {
	Name     string `json:"name"`
	Type     string `json:"type"`
	Contract string `json:"ricardian_contract"`
}

// abiTable gives a table its struct and its key.
type abiTable struct {
	Name      string   `json:"name"`
	IndexType string   `json:"index_type"`
	KeyNames  []string `json:"key_names"`
	KeyTypes  []string `json:"key_types"`
	Type      string   `json:"type"`
}

// boardABI is that of every board game. It leaves out the table matches, whose rows have no packed form.
var boardABI = func() abi {
	challenger, host, by := abiField{"challenger", "name"}, abiField{"host", "name"}, abiField{"by", "name"}
	a := abi{
		Version: "eosio::abi/1.1",
		Structs: []abiStruct{
			{Name: "create", Fields: []abiField{challenger, host}},
			{Name: "move", Fields: []abiField{challenger, host, by, {"row", "uint16"}, {"column", "uint16"}}},
			{Name: "close", Fields: []abiField{challenger, host}},
		},
		Tables: []abiTable{{Name: "games", IndexType: "i64", KeyNames: []string{"challenger"}, KeyTypes: []string{"name"}, Type: "game"}},
	}
	for _, name := range []string{"restart", "undo", "resign", "draw"} {
		a.Structs = append(a.Structs, abiStruct{Name: name, Fields: []abiField{challenger, host, by}})
	}
	for _, s := range a.Structs {
		a.Actions = append(a.Actions, abiAction{Name: s.Name, Type: s.Name})
	}
	a.Structs = append(a.Structs, abiStruct{Name: "game", Fields: []abiField{challenger, host, {"turn", "name"}, {"winner", "name"}, {"board", "uint8[]"}}})
	return a
}()

func getABI(q *request) (abiAnswer, error) {
	_, err := q.boardContract()
	return abiAnswer{q.Text("account_name"), boardABI}, err
}

func getRawABI(q *request) (rawABIAnswer, error) {
	g, err := q.boardContract()
	hash := func(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }
	packed := boardABI.pack()
	answer := rawABIAnswer{q.Text("account_name"), hash(fmt.Appendf(nil, "%s/%d", g.Name, g.Rules)), hash(packed), packed}
	if q.Text("abi_hash") == answer.ABIHash {
		answer.ABI = nil
	}
	return answer, err
}

func (q *request) boardContract() (game.Game, error) {
	if err := readEOSBody[abiRequest](q); err != nil {
		return game.Game{}, err
	}
	g, err := q.contract(q.Text("account_name"))
	if err == nil && len(g.Boards) == 0 {
		err = pb.Code_UNKNOWN_GAME.Errorf("%s is for one player, and only a board game has an ABI", g.Name)
	}
	return g, err
}

// pack returns the binary form, in which each text and list follows its length.
func (a abi) pack() (data []byte) {
	length := func(n int) { data = binary.AppendUvarint(data, uint64(n)) }
	text := func(texts ...string) {
		for _, t := range texts {
			length(len(t))
			data = append(data, t...)
		}
	}
	name := func(name string) {
		number, _ := nameToNumber(name)
		data = binary.LittleEndian.AppendUint64(data, number)
	}
	text(a.Version)
	length(len(a.Types))
	length(len(a.Structs))
	for _, s := range a.Structs {
		text(s.Name, s.Base)
		length(len(s.Fields))
		for _, f := range s.Fields {
			text(f.Name, f.Type)
		}
	}
	length(len(a.Actions))
	for _, action := range a.Actions {
		name(action.Name)
		text(action.Type, action.Contract)
	}
	length(len(a.Tables))
	for _, t := range a.Tables {
		name(t.Name)
		text(t.IndexType)
		length(len(t.KeyNames))
		text(t.KeyNames...)
		length(len(t.KeyTypes))
		text(t.KeyTypes...)
		text(t.Type)
	}
	for _, empty := range [][0]string{a.Clauses, a.Errors, a.Extensions, a.Variants} {
		length(len(empty))
	}
	return data
}
