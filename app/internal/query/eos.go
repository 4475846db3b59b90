package query

import (
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"reflect"
	"strconv"
	"strings"

	"github.com/arcade/arcade/app/internal/budget"
	"github.com/arcade/arcade/app/internal/route"
	"github.com/arcade/arcade/app/internal/wire"
	"github.com/arcade/arcade/app/row"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/machine"
	"github.com/arcade/arcade/x/suggest"
)

const (
	maxEOSRequestBytes = 8 << 10
	// maxHostsSearched bounds one page of scopes, since most hosts may play only other games.
	maxHostsSearched = 10 * MaxRows
)

const eosBodyDetails = "The body may have any content type. Numbers and booleans may be quoted, and a field may be empty or null."

var eosRoutes = []endpoint{
	declare(tableRows, route.Route{
		Pattern: "POST /v1/chain/get_table_rows", ID: "getTableRows", Summary: "Read a table as from an EOS node",
		Details: eosBodyDetails,
		Body:    reflect.TypeFor[tableRequest](), Mentions: []any{row.Game{}, row.Match{}, paidRow{}},
	}),
	declare(tableScopes, route.Route{
		Pattern: "POST /v1/chain/get_table_by_scope", ID: "getTableByScope", Summary: "The hosts that have rows in a table, as from an EOS node",
		Details: eosBodyDetails, Body: reflect.TypeFor[scopesRequest](),
	}),
	declare(getABI, route.Route{
		Pattern: "POST /v1/chain/get_abi", ID: "getABI", Summary: "A board game's actions and table, as from an EOS node",
		Body: reflect.TypeFor[abiRequest](),
	}),
	declare(getRawABI, route.Route{
		Pattern: "POST /v1/chain/get_raw_abi", ID: "getRawABI", Summary: "The same as get_abi, in the binary form of EOS",
		Body: reflect.TypeFor[abiRequest](),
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
	// Upper is inclusive, in the same forms. -1 is no bound.
	Upper string `json:"upper_bound,omitempty"`
	Index any    `json:"index_position,omitempty" anyOf:"string,integer"`
	// If KeyType is "name" or "i64", next_key is a decimal uint64 where it can be.
	KeyType   string `json:"key_type,omitempty"`
	Limit     int    `json:"limit,omitempty"`
	Reverse   bool   `json:"reverse,omitempty"`
	ShowPayer bool   `json:"show_payer,omitempty"`
}

// ignoredFields are sent by EOS clients, and mean nothing here.
var ignoredFields = []string{"table_key", "encode_type", "time_limit_ms", "type"}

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
	if err := readEOSBody[tableRequest](q); err != nil {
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
		if number, ok := nameToNumber(opponent); ok && (q.Text("key_type") == "name" || q.Text("key_type") == "i64") {
			return strconv.FormatUint(number, 10)
		}
		return opponent
	})), nil
}

// scopesRequest selects the scopes of a table.
type scopesRequest struct {
	// Code is a game, or an account with a contract.
	Code string `json:"code"`
	// Table is games by default.
	Table string `json:"table,omitempty" enum:"games,matches"`
	// Lower is the first host: a name, or its decimal uint64 form.
	Lower string `json:"lower_bound,omitempty"`
	// Upper is the last host, in the same forms. -1 is no bound.
	Upper   string `json:"upper_bound,omitempty"`
	Limit   int    `json:"limit,omitempty"`
	Reverse bool   `json:"reverse,omitempty"`
}

// scopePage is a part of a table's scopes.
type scopePage struct {
	Rows []tableScope `json:"rows"`
	// More is the next page's lower bound, or with reverse its upper bound. It is empty on the last page.
	More string `json:"more"`
}

// tableScope is one host's part of a table. Nobody pays here, so the host stands in as the payer.
type tableScope struct {
	Code  string `json:"code"`
	Scope string `json:"scope"`
	Table string `json:"table"`
	Payer string `json:"payer"`
	Count int    `json:"count"`
}

// tableScopes answers get_table_by_scope as an EOS node does.
func tableScopes(q *request) (scopePage, error) {
	found := scopePage{Rows: []tableScope{}}
	if err := readEOSBody[scopesRequest](q); err != nil {
		return found, err
	}
	selection, err := q.selection()
	if err != nil {
		return found, err
	}
	searched := 0
	for host, rows := range q.Hosts(selection) {
		if searched++; searched > maxHostsSearched || rows > 0 && len(found.Rows) == selection.Limit {
			found.More = host
			break
		}
		if rows > 0 {
			found.Rows = append(found.Rows, tableScope{q.Text("code"), host, cmp.Or(q.Text("table"), "games"), host, rows})
		}
	}
	return found, budget.Reserve(q.Context(), len(found.Rows)*rowBytes(nil))
}

// readEOSBody turns the fields of a body of type T into parameters. Clients send numbers
// and booleans bare or quoted, and leave a field out, empty or null.
func readEOSBody[T any](q *request) error {
	var known, required []string
	for field := range reflect.TypeFor[T]().Fields() {
		name, optional := strings.CutSuffix(field.Tag.Get("json"), ",omitempty")
		if known = append(known, name); !optional {
			required = append(required, name)
		}
	}
	body, err := wire.ReadBody(q.Request.Request, maxEOSRequestBytes)
	if err != nil {
		return err
	}
	fields, err := wire.Fields(body, append(known, ignoredFields...)...)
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
	for _, name := range required {
		if q.Text(name) == "" {
			return pb.Code_BAD_REQUEST.Errorf("the field %q is missing", name)
		}
	}
	return nil
}

// contract returns the game that a name stands for: its own, or an account's.
func (q *request) contract(name string) (game.Game, error) {
	g, err := q.game(name)
	if account, missing := q.Account(name); err != nil && missing == nil {
		if account.Contract == "" {
			return g, pb.Code_UNKNOWN_GAME.Errorf("the account %s has no contract: set one, or name a game", account.Name)
		}
		return q.game(account.Contract)
	}
	return g, err
}

// selection reads what get_table_rows and get_table_by_scope have in common, and the index.
func (q *request) selection() (machine.Page, error) {
	g, err := q.contract(q.Text("code"))
	if err != nil {
		return machine.Page{}, err
	}
	table := cmp.Or(q.Text("table"), "games")
	selection := machine.Page{
		Game: g.Name, Scope: readName(q.Text("scope")), PlainOnly: table == "games",
		Lower: q.bound("lower_bound"), Upper: q.bound("upper_bound"), Reverse: q.Flag("reverse"), Limit: MaxRows,
	}
	if table != "games" && table != "matches" {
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
