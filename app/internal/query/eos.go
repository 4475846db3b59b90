package query

import (
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"reflect"
	"strconv"
	"strings"

	"github.com/arcade/arcade/app/internal/route"
	"github.com/arcade/arcade/app/internal/wire"
	"github.com/arcade/arcade/app/row"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/machine"
	"github.com/arcade/arcade/x/suggest"
)

const maxTableRequestBytes = 8 << 10

var eosRoutes = []endpoint{
	declare(tableRows, route.Route{
		Pattern: "POST /v1/chain/get_table_rows", ID: "getTableRows", Summary: "Read a table as from an EOS node",
		Details: "The body may have any content type. Numbers and booleans may be quoted, and a field may be empty or null.",
		Body:    reflect.TypeFor[tableRequest](), Mentions: []any{row.Game{}, row.Match{}, paidRow{}},
	}),
}

// tableRequest selects rows of a table.
type tableRequest struct {
	// Code is a game, or an account with a contract.
	Code string `json:"code"`
	// Scope is the host, or with index 2 the challenger.
	Scope string `json:"scope"`
	Table string `json:"table" enum:"games,matches"`
	// If JSON is false, rows of games are packed, in hexadecimal.
	JSON bool `json:"json,omitempty"`
	// Lower is inclusive: a name, its decimal uint64 form, or NAME/ID.
	Lower string `json:"lower_bound,omitempty"`
	// Upper is inclusive, in the same forms.
	Upper string `json:"upper_bound,omitempty"`
	Index any    `json:"index_position,omitempty" anyOf:"string,integer"`
	// If KeyType is "name", next_key is a decimal uint64 where it can be.
	KeyType   string `json:"key_type,omitempty"`
	Limit     int    `json:"limit,omitempty"`
	Reverse   bool   `json:"reverse,omitempty"`
	ShowPayer bool   `json:"show_payer,omitempty"`
}

// tableFields are those of tableRequest, and three that EOS clients send and that mean nothing here.
var tableFields = func() (names []string) {
	for field := range reflect.TypeFor[tableRequest]().Fields() {
		names = append(names, strings.TrimSuffix(field.Tag.Get("json"), ",omitempty"))
	}
	return append(names, "table_key", "encode_type", "time_limit_ms")
}()

// tablePage is a part of a table, with its rows in the form that was asked for.
type tablePage struct {
	Rows    []any  `json:"rows" anyOf:"Game,Match,PaidRow,string"`
	More    bool   `json:"more"`
	NextKey string `json:"next_key"`
}

// paidRow is a row under show_payer. Nobody pays here, so the host stands in.
type paidRow struct {
	Data  any    `json:"data" anyOf:"Game,Match,string"`
	Payer string `json:"payer"`
}

// tableRows answers get_table_rows as an EOS node does.
func tableRows(q *request) (tablePage, error) {
	if err := q.readTableRequest(); err != nil {
		return tablePage{}, err
	}
	selection, err := q.selection()
	if err != nil {
		return tablePage{}, err
	}
	limit := selection.Limit
	selection.Limit++
	stored := q.Matches(selection)

	packed := q.Text("json") != "" && !q.Flag("json")
	readable := func(m *pb.Match) (data any) {
		switch {
		case packed:
			data = q.pack(row.GameOf(m), selection.PlainOnly)
		case selection.PlainOnly:
			data = row.GameOf(m)
		default:
			data = q.matchRow(m)
		}
		if q.Flag("show_payer") {
			return paidRow{data, m.Host}
		}
		return data
	}
	return tablePage(page(stored, limit, readable, func(next *pb.Match) string {
		opponent := next.Opponent(selection.Scope)
		if next.Id != 0 || selection.Reverse && !selection.PlainOnly {
			// The name alone could bring back rows of this opponent that were shown.
			if limit == 0 || stored[limit-1].Opponent(selection.Scope) == opponent {
				return opponent + "/" + strconv.FormatUint(next.Id, 10)
			}
		}
		if number, ok := nameToNumber(opponent); ok && q.Text("key_type") == "name" {
			return strconv.FormatUint(number, 10)
		}
		return opponent
	})), nil
}

// readTableRequest turns the body's fields into parameters. Clients send numbers
// and booleans bare or quoted, and leave a field out, empty or null.
func (q *request) readTableRequest() error {
	body, err := wire.ReadBody(q.Request.Request, maxTableRequestBytes)
	if err != nil {
		return err
	}
	fields, err := wire.Fields(body, tableFields...)
	if err != nil {
		return err
	}
	for name, value := range fields {
		var text string
		if json.Unmarshal(value, &text) != nil {
			text = string(value)
		}
		q.Set(name, text)
	}
	for _, name := range []string{"code", "scope", "table"} {
		if q.Text(name) == "" {
			return pb.Code_BAD_REQUEST.Errorf("the field %q is missing", name)
		}
	}
	return nil
}

func (q *request) selection() (machine.Page, error) {
	g, err := q.game(q.Text("code"))
	if contract, missing := q.Account(q.Text("code")); err != nil && missing == nil {
		if contract.Contract == "" {
			return machine.Page{}, pb.Code_UNKNOWN_GAME.Errorf("the account %s has no contract: set one, or name a game", contract.Name)
		}
		g, err = q.game(contract.Contract)
	}
	if err != nil {
		return machine.Page{}, err
	}
	selection := machine.Page{
		Game: g.Name, Scope: readName(q.Text("scope")), PlainOnly: q.Text("table") == "games",
		Lower: q.bound("lower_bound"), Upper: q.bound("upper_bound"), Reverse: q.Flag("reverse"), Limit: MaxRows,
	}
	if table := q.Text("table"); table != "games" && table != "matches" {
		return selection, pb.Code_NOT_FOUND.Errorf("unknown table %.40q%s", table, suggest.Hint(table, []string{"games", "matches"}))
	}
	switch position := q.Text("index_position"); position {
	case "", "0", "1", "primary", "first":
	case "2", "secondary", "second":
		selection.ByChallenger = true
	default:
		return selection, pb.Code_BAD_REQUEST.Errorf("the index is 1 (by host) or 2 (by challenger), not %.40q", position)
	}
	// EOS reads -1 as the largest number, and people use it to mean all.
	if limit := q.Text("limit"); limit == "0" {
		selection.Limit = 0
	} else if limit != "-1" {
		selection.Limit = q.limit()
	}
	return selection, nil
}

// bound reads a name, or a name and a match's ID as "bob/12".
func (q *request) bound(field string) machine.Bound {
	name, idText, hasID := strings.Cut(q.Text(field), "/")
	id, err := strconv.ParseUint(cmp.Or(idText, "0"), 10, 64)
	if err != nil {
		q.Reject(pb.Code_BAD_REQUEST.Errorf("%s is a name, or a name and an ID as bob/12, not %.60q", field, q.Text(field)))
	}
	return machine.Bound{Opponent: readName(name), ID: id, HasID: hasID}
}

// pack returns a row in the contract's binary form, in hex: four names and the board.
func (q *request) pack(g row.Game, plain bool) string {
	var data []byte
	for _, name := range []string{g.Challenger, g.Host, g.Turn, g.Winner} {
		number, ok := nameToNumber(name)
		if !ok || !plain {
			q.Reject(pb.Code_BAD_REQUEST.Errorf(`only rows of the table games with EOS names can be packed: ask with "json": true`))
		}
		data = binary.LittleEndian.AppendUint64(data, number)
	}
	data = binary.AppendUvarint(data, uint64(len(g.Board)))
	for _, cell := range g.Board {
		data = append(data, byte(cell))
	}
	return hex.EncodeToString(data)
}

// An EOS name is a 64-bit number: twelve characters of five bits, then one of four.
const eosAlphabet = ".12345abcdefghijklmnopqrstuvwxyz"

func nameToNumber(name string) (number uint64, ok bool) {
	for i := range min(len(name), 13) {
		symbol := uint64(max(0, strings.IndexByte(eosAlphabet, name[i])))
		if i < 12 {
			number |= symbol << (59 - 5*i)
		} else {
			number |= symbol & 0xf
		}
	}
	return number, numberToName(number) == name
}

func numberToName(number uint64) string {
	var name [13]byte
	for i := range 12 {
		name[i] = eosAlphabet[number>>(59-5*i)&0x1f]
	}
	name[12] = eosAlphabet[number&0xf]
	return strings.TrimRight(string(name[:]), ".")
}

// readName takes a name in either form. No account's name starts with a digit.
func readName(text string) string {
	if number, err := strconv.ParseUint(text, 10, 64); err == nil {
		return numberToName(number)
	}
	return text
}
