// Package route is how an HTTP route is declared. One declaration gives the server
// its handler, the check of mistyped parameters its names, and openapi.yaml its entry.
package route

import (
	"cmp"
	"log/slog"
	"net/http"
	"reflect"
	"slices"
	"strings"

	"github.com/arcade/arcade/app/internal/wire"
)

// Route is one method and path under /v1/.
type Route struct {
	// Pattern is as http.ServeMux writes it, such as "GET /v1/accounts/{name}".
	Pattern string
	// ID names the route in clients that are generated from openapi.yaml, so it never changes.
	ID string
	// Summary is one line for openapi.yaml, and Details any more.
	Summary, Details string
	// Params are all that the handler may read. A part of the path that is plain text need not be listed.
	Params []Param

	// Body and Answer are the types of the JSON that goes each way, if any.
	Body, Answer reflect.Type
	// Media is the content type of an answer that is not JSON.
	Media string
	// Socket is set if the route can be opened as a WebSocket.
	Socket bool
	// Mentions are further types for openapi.yaml, such as the messages of a WebSocket.
	Mentions []any

	// Serve answers. It returns an error only if it has written nothing.
	Serve func(http.ResponseWriter, *Request) error
}

// Param is a part of the path if the pattern names it, and otherwise of the query.
type Param struct {
	Name, Doc string
	// Type is OpenAPI's word: "string", "integer", "boolean" or "array".
	Type    string
	Choices []string
	// Header makes it a header of the request.
	Header bool
}

// Text declares a parameter that is any text, or one of the choices if there are some.
func Text(name, doc string, choices ...string) Param {
	return Param{Name: name, Doc: doc, Type: "string", Choices: choices}
}

// Number declares a parameter that is a whole number.
func Number(name, doc string) Param { return Param{Name: name, Doc: doc, Type: "integer"} }

// Flag declares a parameter that is true or false.
func Flag(name, doc string) Param { return Param{Name: name, Doc: doc, Type: "boolean"} }

// List declares a parameter that may be given many times.
func List(name, doc string) Param { return Param{Name: name, Doc: doc, Type: "array"} }

// Parameters that many routes share.
var (
	ID     = Number("id", "")
	Limit  = Number("limit", "The most rows: 10 by default, and never over 1,000 (50 for blocks, runs and tournaments).")
	Before = Number("before", "The next_key of the page before.")
)

// JSON completes a route with a handler whose result is the answer.
func JSON[T any](answer func(*Request) (T, error), route Route) Route {
	route.Answer = reflect.TypeFor[T]()
	route.Serve = func(w http.ResponseWriter, r *Request) error {
		result, err := answer(r)
		if err = cmp.Or(r.Err(), err); err != nil {
			return err
		}
		return wire.Write(w, http.StatusOK, result)
	}
	return route
}

// InPath reports whether the pattern has a part of this name.
func (route Route) InPath(name string) bool {
	return strings.Contains(route.Pattern, "{"+name+"}") || strings.Contains(route.Pattern, "{"+name+"...}")
}

// Param returns a parameter by name, and whether the route has it.
func (route Route) Param(name string) (Param, bool) {
	if i := slices.IndexFunc(route.Params, func(p Param) bool { return p.Name == name }); i >= 0 {
		return route.Params[i], true
	}
	return Text(name, ""), route.InPath(name)
}

// Handler serves the route. A fault or a panic is logged, and answered as an internal error.
func (route Route) Handler(logger *slog.Logger) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request := &Request{Request: r, route: &route, values: r.URL.Query()}
		if err := wire.Catch(func() error { return route.Serve(w, request) }); err != nil {
			wire.Refuse(w, r, wire.Refusal(logger, r.URL.Path, err))
		}
	})
}
