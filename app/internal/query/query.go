// Package query answers questions about committed state, the same way over HTTP
// and over abci_query. Each answer is read from one immutable version.
package query

import (
	"cmp"
	"log/slog"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/arcade/arcade/app/internal/route"
	"github.com/arcade/arcade/app/internal/store"
	"github.com/arcade/arcade/app/internal/wire"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/internal/rulebook"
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

// endpoints are the routes that need only the state. Each is declared beside its handler.
var endpoints = slices.Concat(chainRoutes, boardRoutes, matchRoutes, tournamentRoutes, rankRoutes, attemptRoutes, eosRoutes)

var (
	heightParam = route.Number("height", "Read the state after this block, if it is one of the last few. The header Arcade-Height names the block that was read.")
	modeParam   = route.Text("mode", "The game's first mode by default.")
)

// endpoint is a route whose handler is not yet bound to a store.
type endpoint struct {
	route.Route
	answer func(*request) (any, error)
}

// declare makes a route of a handler. Its result is the answer, and every such route takes a height.
func declare[T any](answer func(*request) (T, error), r route.Route) endpoint {
	r.Answer, r.Params = reflect.TypeFor[T](), append(r.Params, heightParam)
	return endpoint{r, func(q *request) (any, error) { return answer(q) }}
}

// Routes returns the declarations of the routes that Handler serves.
func Routes() []route.Route {
	return convert(endpoints, func(e endpoint) route.Route { return e.Route })
}

// Handler serves every route that needs only the state.
func Handler(db *store.Store, known game.Set, now func() time.Time, logger *slog.Logger) http.Handler {
	mux := http.NewServeMux()
	for _, e := range endpoints {
		e.Serve = func(w http.ResponseWriter, r *route.Request) error {
			q := &request{Request: r, known: known, now: now()}
			answer, err := q.read(db, e.answer)
			if err != nil {
				return err
			}
			w.Header().Set(wire.HeightHeader, strconv.FormatInt(q.version.Height(), 10))
			return wire.Write(w, http.StatusOK, answer)
		}
		mux.Handle(e.Pattern, e.Handler(logger))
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

// request is one question: its parameters, and the state that answers it.
type request struct {
	*route.Request
	machine.View
	version *store.Version
	known   game.Set
	now     time.Time
}

func (q *request) read(db *store.Store, ask func(*request) (any, error)) (answer any, err error) {
	var release func()
	if q.version, release, err = Version(db, int64(q.Number("height"))); err != nil {
		return nil, err
	}
	defer release()
	err = Read(q.Context(), q.version, func(v machine.View) (err error) {
		q.View = v
		answer, err = ask(q)
		return err
	})
	return answer, cmp.Or(q.Err(), err)
}

func (q *request) limit() int { return int(min(cmp.Or(q.Number("limit"), defaultRows), MaxRows)) }

// player returns the name of an account that exists, or "" if none was given.
func (q *request) player(name string) string {
	if q.Text(name) != "" {
		if _, err := q.Account(q.Text(name)); err != nil {
			q.Reject(err)
		}
	}
	return q.Text(name)
}

// moment returns a time in the chain's unit, or zero if none was given. A date alone is its start in UTC.
func (q *request) moment(name string) int64 {
	// An offset's plus sign reads as a space unless it was escaped.
	text := strings.ReplaceAll(strings.ToUpper(q.Text(name)), " ", "+")
	if text == "" {
		return 0
	}
	for _, layout := range []string{time.RFC3339Nano, time.DateOnly} {
		if at, err := time.Parse(layout, text); err == nil {
			return max(1, at.UnixMicro())
		}
	}
	q.Reject(pb.Code_BAD_REQUEST.Errorf("%s is a date or a time, such as 2027-01-31 or 2027-01-31T18:00:00Z, not %.40q", name, q.Exact(name)))
	return 0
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
		if known, unknown := q.known.Find(typed); unknown == nil {
			return g, rulebook.NotEnabled(known.Name)
		}
		return g, pb.Code_UNKNOWN_GAME.Errorf("%.200s", err)
	}
	return g, nil
}

// mode returns the name of the request's game and its mode, which find looks up among
// the modes for two players or those for one.
func mode[M any](q *request, find func(game.Game, string) (*M, error)) (string, *M, error) {
	g, err := q.game(q.Text("game"))
	if err != nil {
		return "", nil, err
	}
	found, err := find(g, q.Text("mode"))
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

// page makes a page of up to limit rows. Callers read one row more than that: if it
// exists, there is a next page, and nextKey says where that starts.
func page[S, R any](stored []S, limit int, readable func(S) R, nextKey func(next S) string) row.Page[R] {
	if len(stored) <= limit {
		return row.Page[R]{Rows: convert(stored, readable)}
	}
	return row.Page[R]{Rows: convert(stored[:limit], readable), More: true, NextKey: nextKey(stored[limit])}
}

// before returns the next_key that makes a newest-first list start at n.
func before(n uint64) string { return strconv.FormatUint(n+1, 10) }
