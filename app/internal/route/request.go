package route

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// Request reads a route's parameters. A handler need not check each one: a wrong
// value reads as zero, and its error then replaces whatever the handler answers.
type Request struct {
	*http.Request
	route  *Route
	values url.Values
	wrong  error
}

// Err returns the error of the first parameter that was wrong.
func (r *Request) Err() error { return r.wrong }

// Reject refuses the request, unless it was refused before.
func (r *Request) Reject(err error) { r.wrong = cmp.Or(r.wrong, err) }

// Set gives the request a parameter from its body.
func (r *Request) Set(name, value string) { r.values.Set(name, value) }

// All returns each value of a parameter, exactly as it was sent.
func (r *Request) All(name string) []string {
	switch param, declared := r.route.Param(name); {
	case !declared && r.route.Body == nil:
		panic(fmt.Sprintf("%s reads the parameter %q, which it does not declare", r.route.Pattern, name))
	case param.Header:
		return r.Header.Values(name)
	case r.PathValue(name) != "":
		return []string{r.PathValue(name)}
	}
	return r.values[name]
}

// Exact returns the first value of a parameter as it was sent, or "".
func (r *Request) Exact(name string) string {
	if values := r.All(name); len(values) > 0 {
		return values[0]
	}
	return ""
}

// Text returns a parameter in lower case, without spaces around it.
func (r *Request) Text(name string) string { return strings.ToLower(strings.TrimSpace(r.Exact(name))) }

// Number returns a parameter that is a whole number, or zero if it is missing. It fits an int64.
func (r *Request) Number(name string) uint64 {
	n, err := strconv.ParseUint(cmp.Or(r.Text(name), "0"), 10, 63)
	if err != nil {
		r.Reject(pb.Code_BAD_REQUEST.Errorf("%s is a whole number, not %.40q", name, r.Text(name)))
		return 0
	}
	return n
}

// Flag returns a parameter that is true or false, or false if it is missing.
func (r *Request) Flag(name string) bool {
	set, err := strconv.ParseBool(cmp.Or(r.Text(name), "false"))
	if err != nil {
		r.Reject(pb.Code_BAD_REQUEST.Errorf("%s is true or false, not %.40q", name, r.Text(name)))
	}
	return set
}
