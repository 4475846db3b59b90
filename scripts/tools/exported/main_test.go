package main

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

const (
	home = "type Home struct{ Dir string `json:\"dir\"` }\nfunc (Home) Open() {}\n"
	// alias keeps the name Home for a type that has moved, and has a new name there.
	alias = "import \"m/internal/files\"\ntype Home = files.Folder\n"
)

// module writes a module in which a second public package uses the type Home.
func module(t *testing.T, node, files, protocol string) string {
	sources := fstest.MapFS{}
	for path, text := range map[string]string{
		"go.mod":              "module m\ngo 1.26\n",
		"node/a.go":           "package node\n" + node,
		"nodetest/a.go":       "package nodetest\nimport \"m/node\"\nfunc Start() (h node.Home) { return }\n",
		"internal/files/a.go": "package files\n" + strings.ReplaceAll(files, "Home", "Folder"),
		"x/machine/a.go":      "package machine\n" + protocol,
	} {
		sources[path] = &fstest.MapFile{Data: []byte(text)}
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, sources); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestWhatCountsAsABreak(t *testing.T) {
	const constants = "const Protocol, Most = 1, 1"
	defined, aliased := module(t, home, "", constants), module(t, alias, home, constants)
	without := func(text string) string { return strings.Replace(home, text, "", 1) }
	for name, c := range map[string]struct{ old, now, want string }{
		"a type moves":                   {defined, aliased, ""},
		"a type moves back":              {aliased, defined, ""},
		"a name is added":                {defined, module(t, home+"func New() {}", "", constants), ""},
		"the protocol is raised":         {defined, module(t, home, "", "const Protocol, Most = 2, 1"), ""},
		"another constant changes":       {defined, module(t, home, "", "const Protocol, Most = 1, 2"), "Most: value changed"},
		"the protocol is removed":        {defined, module(t, home, "", "const Most = 1"), "Protocol: removed"},
		"a moved type loses a method":    {defined, module(t, alias, without("func (Home) Open() {}"), constants), "Open: removed"},
		"an aliased type loses a field":  {aliased, module(t, alias, without("Dir string `json:\"dir\"`"), constants), "Dir: removed"},
		"a field has a new name in JSON": {defined, module(t, alias, strings.Replace(home, `"dir"`, `"path"`, 1), constants), "JSON name changed"},
	} {
		breaks, err := compare(c.old, c.now)
		if got := strings.Join(breaks, "\n"); err != nil || !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s: got %q and %v, want %q", name, got, err, c.want)
		}
	}
}
