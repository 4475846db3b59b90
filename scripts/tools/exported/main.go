// Exported compares the public packages of two copies of a module, prints every
// change that could break a user's program, and fails if there is one.
//
//	go run ./exported OLD_DIR NEW_DIR
//
// The comparison is apidiff's. Its own command will not do, because it takes a type
// that has moved behind an alias for another type, and ignores the names in JSON.
package main

import (
	"errors"
	"fmt"
	"go/types"
	"log"
	"os"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/packages"
)

// valueMayChange starts the report of the one constant that is meant to change: the
// highest version of the protocol that the program knows.
const valueMayChange = "./x/machine.Protocol: value changed "

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: exported OLD_DIR NEW_DIR")
	}
	breaks, err := compare(os.Args[1], os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	if len(breaks) > 0 {
		log.Fatalf("These changes break programs that use the release:\n%s", strings.Join(breaks, "\n"))
	}
}

func compare(oldDir, newDir string) (breaks []string, err error) {
	released, oldErr := load(oldDir)
	current, newErr := load(newDir)
	if err := errors.Join(oldErr, newErr); err != nil {
		return nil, err
	}
	for _, old := range exportedTypes(released) {
		// Of a type's public names, one counts as its own: where it is defined, or
		// else the first alias of an internal type.
		if defined := definition(old); defined != nil && isInternal(defined.Pkg().Path()) {
			rename(defined, old)
		}
		now := counterpart(current, old)
		if now == nil {
			continue // apidiff reports that.
		}
		if own := definition(old); own != nil && own.Pkg() == old.Pkg() && own.Name() == old.Name() {
			if moved := definition(now); moved != nil && strings.HasPrefix(moved.Pkg().Path(), current.Path) {
				rename(moved, now)
			}
		}
		breaks = append(breaks, lostJSONNames(old, now)...)
	}
	for _, change := range apidiff.ModuleChanges(released, current).Changes {
		if !change.Compatible && !strings.HasPrefix(change.Message, valueMayChange) {
			breaks = append(breaks, change.Message)
		}
	}
	slices.Sort(breaks)
	return breaks, nil
}

// load returns the packages that another module can import.
func load(dir string) (*apidiff.Module, error) {
	loaded, err := packages.Load(&packages.Config{Dir: dir, Mode: packages.NeedName | packages.NeedTypes | packages.NeedModule}, "./...")
	if err != nil {
		return nil, err
	}
	if len(loaded) == 0 || packages.PrintErrors(loaded) > 0 {
		return nil, fmt.Errorf("%s holds no module that builds", dir)
	}
	module := &apidiff.Module{Path: loaded[0].Module.Path}
	for _, p := range loaded {
		if p.Name != "main" && !isInternal(p.PkgPath) {
			module.Packages = append(module.Packages, p.Types)
		}
	}
	return module, nil
}

func isInternal(path string) bool { return slices.Contains(strings.Split(path, "/"), "internal") }

func exportedTypes(module *apidiff.Module) (names []*types.TypeName) {
	for _, p := range module.Packages {
		for _, name := range p.Scope().Names() {
			if typeName, ok := p.Scope().Lookup(name).(*types.TypeName); ok && typeName.Exported() {
				names = append(names, typeName)
			}
		}
	}
	return names
}

// counterpart returns the type of the same package and name in another module, or nil.
func counterpart(module *apidiff.Module, name *types.TypeName) *types.TypeName {
	for _, p := range module.Packages {
		if p.Path() == name.Pkg().Path() {
			found, _ := p.Scope().Lookup(name.Name()).(*types.TypeName)
			return found
		}
	}
	return nil
}

// definition follows aliases. It returns nil for a type that no package defines.
func definition(name *types.TypeName) *types.TypeName {
	if named, ok := types.Unalias(name.Type()).(*types.Named); ok && named.Obj().Pkg() != nil {
		return named.Obj()
	}
	return nil
}

// rename makes a type look as if it were defined where its alias is. apidiff then
// compares its fields and methods, and recognises it in every signature.
func rename(defined, alias *types.TypeName) {
	if defined != alias {
		*defined = *types.NewTypeName(defined.Pos(), alias.Pkg(), alias.Name(), defined.Type())
	}
}

// lostJSONNames reports the fields of a struct that JSON now calls something else.
func lostJSONNames(old, now *types.TypeName) (lost []string) {
	current := jsonNames(now)
	for field, name := range jsonNames(old) {
		if newName, kept := current[field]; kept && newName != name && name != "-" {
			lost = append(lost, fmt.Sprintf("%s.%s.%s: JSON name changed from %q to %q", old.Pkg().Name(), old.Name(), field, name, newName))
		}
	}
	return lost
}

func jsonNames(name *types.TypeName) map[string]string {
	names := map[string]string{}
	if fields, ok := name.Type().Underlying().(*types.Struct); ok {
		for i := range fields.NumFields() {
			if field := fields.Field(i); field.Exported() {
				names[field.Name()], _, _ = strings.Cut(reflect.StructTag(fields.Tag(i)).Get("json"), ",")
			}
		}
	}
	return names
}
