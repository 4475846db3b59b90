// Package query answers questions about committed state, the same way over HTTP
// and over abci_query. Each answer is read from one immutable version.
package query

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/arcade/arcade/app/internal/store"
	"github.com/arcade/arcade/app/internal/wire"
	"github.com/arcade/arcade/app/row"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/machine"
)

const (
	defaultRows = 10
	// MaxRows is the most rows in one page.
	MaxRows = 1000
)

// ErrNoState is the answer of a node that has yet to receive its first state.
var ErrNoState = pb.Code_BUSY.Errorf("this node has no state yet: it is still syncing")

var routes = map[string]func(*request) (any, error){
	"GET /v1/info":                              info,
	"GET /v1/games":                             games,
	"GET /v1/boards/{game}":                     board,
	"GET /v1/row/{path...}":                     proof,
	"GET /v1/accounts":                          accounts,
	"GET /v1/accounts/{name}":                   account,
	"GET /v1/accounts/{name}/inbox":             inbox,
	"GET /v1/accounts/{name}/runs":              runs,
	"GET /v1/accounts/{name}/standings":         standings,
	"GET /v1/accounts/{name}/versus/{opponent}": versus,
	"GET /v1/pairs/{game}/{name}/{opponent}":    pair,
	"GET /v1/matches":                           running,
	"GET /v1/matches/{id}":                      match,
	"GET /v1/records":                           records,
	"GET /v1/challenges":                        challenges,
	"GET /v1/challenges/{id}":                   challenge,
	"GET /v1/tickets/{name}/{game}":             ticket,
	"GET /v1/runs/{id}":                         run,
	"GET /v1/scores/{game}":                     scores,
	"GET /v1/ratings/{game}":                    ratings,
	"GET /v1/validators":                        validators,
	"GET /v1/proposals":                         proposals,
	"GET /v1/proposals/{id}":                    proposal,
	"POST /v1/chain/get_table_rows":             tableRows,
}

// Patterns lists the routes, as http.ServeMux writes them.
func Patterns() []string { return slices.Sorted(maps.Keys(routes)) }

// Handler serves every route that needs only the state.
func Handler(db *store.Store, known game.Set, now func() time.Time) http.Handler {
	mux := http.NewServeMux()
	for pattern, route := range routes {
		refuse := wire.Refuse
		if strings.Contains(pattern, "/v1/chain/") {
			refuse = wire.RefuseAsEOS
		}
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			q := &request{http: r, values: r.URL.Query(), known: known, now: now()}
			answer, err := q.answer(db, route)
			if err != nil {
				refuse(w, err)
				return
			}
			w.Header().Set(wire.HeightHeader, strconv.FormatInt(q.version.Height(), 10))
			wire.Write(w, http.StatusOK, answer)
		})
	}
	return mux
}

// Version returns the state at a height, or the latest for zero. Its rows on disk
// stay readable until release, however many blocks pass.
func Version(db *store.Store, height int64) (version *store.Version, release func(), err error) {
	latest := db.Latest()
	if latest == nil {
		return nil, nil, ErrNoState
	}
	if version = latest; height != 0 {
		if version, err = db.At(height); err != nil {
			return nil, nil, pb.Code_NOT_FOUND.Errorf("this node is at height %d and does not hold the state at %d", latest.Height(), height)
		}
	}
	return version, version.Pin(), nil
}

// request reads its parameters without a check at each: the first that is wrong
// is kept, and replaces whatever the route answers.
type request struct {
	machine.View
	http    *http.Request
	values  url.Values
	version *store.Version
	known   game.Set
	now     time.Time
	wrong   error
}

func (q *request) answer(db *store.Store, route func(*request) (any, error)) (answer any, err error) {
	var release func()
	if q.version, release, err = Version(db, int64(q.number("height"))); err != nil {
		return nil, err
	}
	defer release()
	err = machine.Read(q.version, func(v machine.View) (err error) {
		q.View = v
		answer, err = route(q)
		return err
	})
	return answer, cmp.Or(q.wrong, err)
}

func (q *request) reject(err error) { q.wrong = cmp.Or(q.wrong, err) }

// text returns a part of the path or a parameter, in lower case.
func (q *request) text(name string) string {
	return strings.ToLower(strings.TrimSpace(cmp.Or(q.http.PathValue(name), q.values.Get(name))))
}

func (q *request) number(name string) uint64 {
	n, err := strconv.ParseUint(cmp.Or(q.text(name), "0"), 10, 63)
	if err != nil {
		q.reject(pb.Code_BAD_REQUEST.Errorf("%s is a whole number, not %.40q", name, q.text(name)))
		return 0
	}
	return n
}

func (q *request) flag(name string) bool {
	set, err := strconv.ParseBool(cmp.Or(q.text(name), "false"))
	if err != nil {
		q.reject(pb.Code_BAD_REQUEST.Errorf("%s is true or false, not %.40q", name, q.text(name)))
	}
	return set
}

func (q *request) limit() int { return int(min(cmp.Or(q.number("limit"), defaultRows), MaxRows)) }

// player returns the name of an account that exists, or "" if none was given.
func (q *request) player(name string) string {
	if q.text(name) != "" {
		if _, err := q.Account(q.text(name)); err != nil {
			q.reject(err)
		}
	}
	return q.text(name)
}

// enabled returns the games of the chain, in the rules that new play uses.
func (q *request) enabled() game.Set {
	var set game.Set
	for _, version := range q.Params.Games {
		if g, err := q.known.Version(version.Name, version.Rules); err == nil {
			set = append(set, g)
		}
	}
	return set.Newest()
}

func (q *request) game(typed string) (game.Game, error) {
	g, err := q.enabled().Find(typed)
	if err != nil {
		return g, pb.Code_UNKNOWN_GAME.Errorf("%.200s", err)
	}
	return g, nil
}

// mode returns the request's game, and its mode as find sees it.
func mode[M any](q *request, find func(game.Game, string) (*M, error)) (string, *M, error) {
	g, err := q.game(q.text("game"))
	if err != nil {
		return "", nil, err
	}
	found, err := find(g, q.text("mode"))
	if err != nil {
		return "", nil, pb.Code_UNKNOWN_MODE.Errorf("%.200s", err)
	}
	return g.Name, found, nil
}

func convert[S, R any](stored []S, readable func(S) R) []R {
	rows := make([]R, len(stored))
	for i, s := range stored {
		rows[i] = readable(s)
	}
	return rows
}

// page takes one row more than the limit, if there is one, as the sign of more.
func page[S, R any](stored []S, limit int, readable func(S) R, nextKey func(next S) string) row.Page[R] {
	if len(stored) <= limit {
		return row.Page[R]{Rows: convert(stored, readable)}
	}
	return row.Page[R]{Rows: convert(stored[:limit], readable), More: true, NextKey: nextKey(stored[limit])}
}

// before is the parameter that makes a list that runs newest first start at n.
func before(n uint64) string { return strconv.FormatUint(n+1, 10) }
