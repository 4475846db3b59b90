// Package x_test holds the rules of determinism that the linter cannot.
package x_test

import (
	"go/ast"
	"go/types"
	"testing"

	"golang.org/x/tools/go/packages"
)

func TestNoFloatsGoroutinesOrMapOrder(t *testing.T) {
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedSyntax | packages.NeedTypes | packages.NeedTypesInfo}, "./...", "../internal/rulebook")
	if err != nil || packages.PrintErrors(loaded) > 0 || len(loaded) < 10 {
		t.Fatalf("loaded %d packages: %v", len(loaded), err)
	}
	for _, p := range loaded {
		if p.Name == "gametest" {
			continue // It runs in tests alone, and must outlive rules that never return.
		}
		for _, file := range p.Syntax {
			sorted := map[ast.Node]bool{}
			for node := range ast.Preorder(file) {
				if fault := impurity(p.TypesInfo, node, sorted); fault != "" {
					t.Errorf("%s: %s", p.Fset.Position(node.Pos()), fault)
				}
			}
		}
	}
}

func impurity(info *types.Info, node ast.Node, sorted map[ast.Node]bool) string {
	switch n := node.(type) {
	case *ast.GoStmt, *ast.SelectStmt:
		return "concurrency"
	case *ast.RangeStmt:
		if _, ok := info.TypeOf(n.X).Underlying().(*types.Map); ok {
			return "a range over a map"
		}
	case *ast.CallExpr:
		switch types.ExprString(n.Fun) {
		case "slices.Sorted":
			sorted[n.Args[0]] = true
		case "maps.Keys", "maps.Values", "maps.All":
			if !sorted[n] {
				return "a map's order"
			}
		}
	}
	if expression, ok := node.(ast.Expr); ok {
		if basic, ok := info.TypeOf(expression).(*types.Basic); ok && basic.Info()&(types.IsFloat|types.IsComplex) != 0 && info.Types[expression].Value == nil {
			return "a float"
		}
	}
	return ""
}
