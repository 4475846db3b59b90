package harness

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/arcade/arcade/internal/testkit"
)

// Home runs a program in one home folder.
type Home struct {
	T       *testing.T
	Dir     string
	program string
}

// NewHome returns a home that does not exist yet, and that the end of the test removes.
func NewHome(t *testing.T) Home { return HomeAt(t, filepath.Join(t.TempDir(), "home")) }

// HomeAt returns the home in a folder.
func HomeAt(t *testing.T, dir string) Home { return Home{t, dir, Program(t)} }

// With returns the same home, used by another build of arcade.
func (h Home) With(program string) Home { return Home{h.T, h.Dir, program} }

// Environment leaves out the developer's own settings for arcade, and ends with ARCADE_HOME.
func Environment(home string) []string {
	inherited := slices.DeleteFunc(os.Environ(), func(setting string) bool { return strings.HasPrefix(setting, "ARCADE_") })
	return append(inherited, "ARCADE_HOME="+home)
}

// Command prepares a command.
func (h Home) Command(args ...string) *exec.Cmd {
	command := exec.Command(h.program, args...)
	command.Env = Environment(h.Dir)
	return command
}

// Try returns what a command printed, and its exit status.
func (h Home) Try(args ...string) (stdout, stderr string, status int) {
	return TryCommand(h.Command(args...))
}

// TryCommand is Try for a prepared command. One that does not end is killed, and has the status -1.
func TryCommand(command *exec.Cmd) (stdout, stderr string, status int) {
	p, err := start(command)
	if err != nil {
		return "", err.Error(), -1
	}
	// One command may play a whole tournament.
	if !p.endsWithin(2 * testkit.Patience) {
		p.Kill()
	}
	return p.Stdout.String(), p.Stderr.String(), p.Command.ProcessState.ExitCode()
}

// Run returns the output of a command that must succeed.
func (h Home) Run(args ...string) string {
	h.T.Helper()
	stdout, stderr, status := h.Try(args...)
	if status != 0 {
		h.T.Fatalf("arcade %s: status %d\n%s%s", strings.Join(args, " "), status, stdout, stderr)
	}
	return stdout
}

// Refuses runs a command that must fail with status 1, give a reason, and print no stack trace.
func (h Home) Refuses(reason string, args ...string) {
	h.T.Helper()
	if stdout, stderr, status := h.Try(args...); status != 1 || !strings.Contains(stderr, reason) || strings.Contains(stderr, "goroutine ") {
		h.T.Fatalf("arcade %s: status %d, want 1 and %q\n%s%s", strings.Join(args, " "), status, reason, stdout, stderr)
	}
}

// Read decodes what a command prints with --json.
func Read[T any](h Home, args ...string) (value T) {
	h.T.Helper()
	if stdout := h.Run(append(args, "--json")...); json.Unmarshal([]byte(stdout), &value) != nil {
		h.T.Fatalf("arcade %s printed no JSON of that shape: %s", strings.Join(args, " "), stdout)
	}
	return value
}
