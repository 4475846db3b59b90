package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
)

const module = "github.com/arcade/arcade/"

// comments turns the comments on Go types and their fields into descriptions.
type comments struct {
	root string
	// packages holds, for each package that was read, its comments by "Type" and "Type.Field".
	packages map[string]map[string]string
}

// ofType returns a type's comment, with the schema's name in place of the type's.
func (c comments) ofType(t reflect.Type, schema string) (string, error) {
	text, err := c.find(t, "")
	if rest, ok := strings.CutPrefix(text, goName(t)+" "); ok {
		text = schema + " " + rest
	}
	return text, err
}

// ofField returns the comment on a field, which may be that of an embedded struct.
func (c comments) ofField(t reflect.Type, field reflect.StructField) (string, error) {
	if last := len(field.Index) - 1; last > 0 {
		t = t.FieldByIndex(field.Index[:last]).Type
	}
	return c.find(t, "."+field.Name)
}

// capitalized takes in a dot before the word, so that types.Block is not read as the field Block.
var capitalized = regexp.MustCompile(`\.?\b[A-Z]\w*`)

// find returns a comment on one line, with the JSON names of the fields that it mentions.
func (c comments) find(t reflect.Type, suffix string) (string, error) {
	if c.packages[t.PkgPath()] == nil {
		texts, err := readComments(filepath.Join(c.root, strings.TrimPrefix(t.PkgPath(), module)))
		if err != nil {
			return "", err
		}
		c.packages[t.PkgPath()] = texts
	}
	text := strings.Join(strings.Fields(c.packages[t.PkgPath()][goName(t)+suffix]), " ")
	return capitalized.ReplaceAllStringFunc(text, func(word string) string {
		if field, ok := t.FieldByName(word); ok && (suffix != "" || word != goName(t)) {
			key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			return "`" + key + "`"
		}
		return word
	}), nil
}

// goName is a type's name without its type arguments.
func goName(t reflect.Type) string {
	name, _, _ := strings.Cut(t.Name(), "[")
	return name
}

func readComments(dir string) (map[string]string, error) {
	texts := map[string]string{}
	paths, _ := filepath.Glob(filepath.Join(dir, "*.go")) // The pattern is well formed.
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		for _, declaration := range file.Decls {
			if group, ok := declaration.(*ast.GenDecl); ok && group.Tok == token.TYPE {
				noteType(texts, group)
			}
		}
	}
	return texts, nil
}

func noteType(texts map[string]string, group *ast.GenDecl) {
	for _, spec := range group.Specs {
		declared := spec.(*ast.TypeSpec)
		texts[declared.Name.Name] = group.Doc.Text() + declared.Doc.Text()
		if object, ok := declared.Type.(*ast.StructType); ok {
			for _, field := range object.Fields.List {
				for _, name := range field.Names {
					texts[declared.Name.Name+"."+name.Name] = field.Doc.Text()
				}
			}
		}
	}
}
