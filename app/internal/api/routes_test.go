package api

import (
	"maps"
	"slices"
)

// Patterns lists the server's routes for the test of their description.
func Patterns() []string { return slices.Sorted(maps.Keys(new(Server).routes())) }

// Parameters lists the query parameters that the server knows.
var Parameters = parameters
