package api

import (
	_ "embed" // For openapi.yaml.
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/arcade/arcade/app/internal/query"
	"github.com/arcade/arcade/app/internal/route"
	"github.com/arcade/arcade/app/internal/web"
	"github.com/arcade/arcade/app/internal/wire"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/suggest"
)

//go:embed openapi.yaml
var openAPI []byte

// Routes returns the declaration of every route under /v1/, from which openapi.yaml is written.
func Routes() []route.Route { return new(Server).routes() }

func (s *Server) routes() []route.Route {
	description := route.Route{
		Pattern: "GET /v1/openapi.yaml", ID: "getOpenAPI", Summary: "This file", Media: "application/yaml",
		Serve: serveWith(s.reserving(fileBytes, web.File("openapi.yaml", openAPI))),
	}
	queries := query.Routes()
	for i := range queries {
		queries[i].Serve = serveWith(s.queries)
	}
	return slices.Concat(queries, s.nodeRoutes(), s.blockRoutes(), s.proofRoutes(), s.eosRoutes(),
		[]route.Route{description, s.searchRoute(), s.submitRoute(), s.streamRoute(), web.Play(s.Games, s.Logger), web.Previews(s.Games)})
}

func serveWith(handler http.Handler) func(http.ResponseWriter, *route.Request) error {
	return func(w http.ResponseWriter, r *route.Request) error {
		handler.ServeHTTP(w, r.Request)
		return nil
	}
}

// mountRoutes serves every path under /v1/.
func (s *Server) mountRoutes(mux *http.ServeMux) {
	routes := s.routes()
	var patterns, params []string
	for _, r := range routes {
		patterns = append(patterns, r.Pattern)
		for _, param := range r.Params {
			if !param.Header && !r.InPath(param.Name) {
				params = append(params, param.Name)
			}
		}
	}
	slices.Sort(patterns)
	slices.Sort(params)
	params = slices.Compact(params)
	for _, r := range routes {
		mux.Handle(r.Pattern, checkSpelling(r.Handler(s.Logger), params))
	}
	mux.HandleFunc("/v1/", func(w http.ResponseWriter, r *http.Request) { wire.Refuse(w, r, unknownRoute(r, patterns)) })
}

// checkSpelling refuses a parameter that is nearly one of the known, since a mistyped
// filter would select everything. Any other is ignored: proxies and links add their own.
func checkSpelling(next http.Handler, known []string) http.Handler {
	const shortest = 4
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name := range r.URL.Query() {
			if len(name) >= shortest && !slices.Contains(known, name) && suggest.Nearest(name, known) != "" {
				wire.Refuse(w, r, &pb.Error{Code: pb.Code_BAD_REQUEST, Message: fmt.Sprintf("unknown parameter %q%s", name, suggest.Hint(name, known))})
				return
			}
		}
		next.ServeHTTP(w, r)
	})
}

func unknownRoute(r *http.Request, patterns []string) *pb.Error {
	hint := ""
	for _, pattern := range patterns {
		if _, path, _ := strings.Cut(pattern, " "); suggest.Nearest(r.URL.Path, []string{path}) != "" && (hint == "" || path == r.URL.Path) {
			hint = "; did you mean " + pattern + "?"
		}
	}
	return &pb.Error{Code: pb.Code_NOT_FOUND, Message: fmt.Sprintf("there is no route %.100q%s", r.Method+" "+r.URL.Path, hint)}
}
