// Package docs holds the part of the manual that a node serves.
package docs

import _ "embed" // For the file below.

// OpenAPI describes a node's HTTP routes.
//
//go:embed openapi.yaml
var OpenAPI string
