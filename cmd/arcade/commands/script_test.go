package commands

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/arcade/arcade/cmd/arcade/internal/harness"
)

// TestScripts runs the transcripts in testdata/script, each in an empty home. Beside
// the usual commands they have:
//
//	arcade ARGS…        short for "exec arcade ARGS…"
//	serve ARGS…         run "arcade ARGS…" until it serves, and set $NODE
//	halt                stop that node with Ctrl-C
//	fails STATUS ARGS…  run "arcade ARGS…", which must end with STATUS and no stack trace
//	capture NAME REGEXP set $NAME to the first group of a match in the last stdout
func TestScripts(t *testing.T) {
	program := harness.Program(t)
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", filepath.Dir(program)+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Values["program"] = program
			env.Setenv("ARCADE_HOME", filepath.Join(env.WorkDir, "home"))
			env.Values["server"] = new(*harness.Server)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"arcade": scriptArcade, "serve": scriptServe, "fails": scriptFails, "capture": scriptCapture,
			"halt": func(ts *testscript.TestScript, _ bool, _ []string) {
				ts.Check((*ts.Value("server").(**harness.Server)).Stop())
			},
		},
	})
}

func scriptArcade(ts *testscript.TestScript, negated bool, args []string) {
	if negated {
		ts.Fatalf(`write "fails STATUS" to say how the command must end`)
	}
	ts.Check(ts.Exec("arcade", args...))
}

func scriptServe(ts *testscript.TestScript, _ bool, args []string) {
	command := exec.Command(ts.Value("program").(string), append(args, "--json")...)
	command.Dir, command.Env = ts.MkAbs("."), harness.Environment(ts.Getenv("ARCADE_HOME"))
	s, err := harness.StartServer(command)
	ts.Check(err)
	ts.Defer(s.Kill)
	*ts.Value("server").(**harness.Server) = s
	ts.Setenv("NODE", s.URL)
}

func scriptFails(ts *testscript.TestScript, _ bool, args []string) {
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	failure, _ := ts.Exec("arcade", args[1:]...).(*exec.ExitError) //nolint:errorlint // Exec does not wrap.
	if failure == nil || failure.ExitCode() != want {
		ts.Fatalf("ended with %v, want status %d", failure, want)
	}
	if strings.Contains(ts.ReadFile("stderr"), "goroutine ") {
		ts.Fatalf("printed a stack trace")
	}
}

func scriptCapture(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile(args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if match == nil {
		ts.Fatalf("no match for %s", args[1])
	}
	ts.Setenv(args[0], match[1])
}
