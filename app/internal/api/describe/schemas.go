package main

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3gen"

	"github.com/arcade/arcade/app/row"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
)

// renamed are the schemas that do not take the name of their Go type.
var renamed = map[reflect.Type]string{
	reflect.TypeFor[pb.Error]():         "Refusal",
	reflect.TypeFor[row.Key]():          "AccountKey",
	reflect.TypeFor[row.Page[[]byte]](): "HandoverPage",
}

// alwaysSet are fields that are never empty, though protobuf's generator tags every field omitempty.
var alwaysSet = []string{"Event.type", "GameVersion.name", "GameVersion.rules"}

var shapes = []game.Shape{game.Blank, game.Square, game.Outline, game.Disc, game.Ring, game.Cross}

// catalog collects the schemas of Go types. Beside the tag json it reads three:
//
//	enum:"a,b"            the values of a text
//	anyOf:"Match,string"  what a field of type any holds: schemas by name, or JSON's own types
//	nullable:"true"       the field may be null
type catalog struct {
	schemas  openapi3.Schemas
	named    map[string]reflect.Type
	comments comments
	err      error
}

func newCatalog(root string) *catalog {
	return &catalog{schemas: openapi3.Schemas{}, named: map[string]reflect.Type{}, comments: comments{root, map[string]map[string]string{}}}
}

// add describes a struct and all within it, and returns the reference to its schema.
func (c *catalog) add(t reflect.Type) *openapi3.SchemaRef {
	ref, err := openapi3gen.NewSchemaRefForValue(reflect.Zero(t).Interface(), c.schemas,
		openapi3gen.CreateComponentSchemas(openapi3gen.ExportComponentSchemasOptions{ExportComponentSchemas: true, ExportTopLevelSchema: true, ExportGenerics: true}),
		openapi3gen.CreateTypeNameGenerator(schemaName), openapi3gen.SchemaCustomizer(c.complete))
	c.err = errors.Join(c.err, err)
	return ref
}

var generic = regexp.MustCompile(`^(\w+)\[.*\.(\w+)]$`)

// schemaName is the type's own name, with Page[Match] turned into MatchPage.
func schemaName(t reflect.Type) string {
	if name, ok := renamed[t]; ok {
		return name
	}
	name := generic.ReplaceAllString(t.Name(), "$2$1")
	return strings.ToUpper(name[:1]) + name[1:]
}

// complete adds to a schema what the library cannot see in a type.
func (c *catalog) complete(_ string, t reflect.Type, tag reflect.StructTag, schema *openapi3.Schema) error {
	schema.Nullable = tag.Get("nullable") == "true"
	switch {
	case t == reflect.TypeFor[game.Chance]():
		*schema = *openapi3.NewStringSchema()
	case schema.Type.Is(openapi3.TypeInteger):
		schema.Format, schema.Min, schema.Max = "int64", nil, nil
	case t == reflect.TypeFor[game.Shape]():
		schema.Enum = choices(shapes)
	case t.Kind() == reflect.String && tag.Get("enum") != "":
		schema.Enum = choices(strings.Split(tag.Get("enum"), ","))
	case t.Kind() == reflect.Interface:
		return anyOf(schema, tag.Get("anyOf"))
	case t.Kind() == reflect.Struct && t != reflect.TypeFor[time.Time]():
		return c.completeStruct(t, schema)
	}
	return nil
}

func (c *catalog) completeStruct(t reflect.Type, schema *openapi3.Schema) (err error) {
	name := schemaName(t)
	if other, taken := c.named[name]; taken && other != t {
		return fmt.Errorf("%s and %s would both be the schema %s: rename one", t, other, name)
	}
	c.named[name] = t
	if schema.Description, err = c.comments.ofType(t, name); err != nil {
		return err
	}
	for _, field := range reflect.VisibleFields(t) {
		key, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		property := schema.Properties[key]
		if property == nil {
			continue
		}
		if !strings.HasPrefix(options, "omit") || slices.Contains(alwaysSet, name+"."+key) {
			schema.Required = append(schema.Required, key)
		}
		description, err := c.comments.ofField(t, field)
		if err != nil {
			return err
		}
		// OpenAPI 3.0 allows nothing beside a reference, so such a field has only its type's description.
		if !strings.HasPrefix(property.Ref, "#") {
			property.Value.Description = description
		}
	}
	return nil
}

func anyOf(schema *openapi3.Schema, tag string) error {
	if tag == "" {
		return errors.New("a field of type any needs the tag anyOf")
	}
	for name := range strings.SplitSeq(tag, ",") {
		option := &openapi3.SchemaRef{Ref: "#/components/schemas/" + name}
		if unicode.IsLower(rune(name[0])) {
			option = (&openapi3.Schema{Type: &openapi3.Types{name}}).NewRef()
		}
		schema.AnyOf = append(schema.AnyOf, option)
	}
	if only := schema.AnyOf[0].Value; len(schema.AnyOf) == 1 && only != nil {
		*schema = *only
	}
	return nil
}

func choices[T ~string](values []T) (enum []any) {
	for _, value := range values {
		enum = append(enum, string(value))
	}
	return enum
}
