package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// patience bounds every wait. It is for a machine under heavy load, not a promise of speed.
const patience = 90 * time.Second

// TestMain puts this test binary on the PATH as "arcade", so that tests run the
// program as its users do, without building it again.
func TestMain(m *testing.M) {
	testscript.Main(withoutUserSettings{m}, map[string]func(){"arcade": main})
}

type withoutUserSettings struct{ *testing.M }

func (m withoutUserSettings) Run() int {
	for _, name := range []string{"ARCADE_HOME", "ARCADE_NODE", "ARCADE_AS", "ARCADE_PASSPHRASE"} {
		os.Unsetenv(name)
	}
	return m.M.Run()
}

// home runs the program in one home.
type home struct {
	t   *testing.T
	dir string
}

func newHome(t *testing.T) home { return home{t, filepath.Join(t.TempDir(), "home")} }

func (h home) command(args ...string) *exec.Cmd {
	command := exec.Command("arcade", args...)
	command.Env = append(os.Environ(), "ARCADE_HOME="+h.dir)
	return command
}

// try returns what a command printed, and its exit status.
func (h home) try(args ...string) (stdout, stderr string, status int) {
	var out, errOut bytes.Buffer
	command := h.command(args...)
	command.Stdout, command.Stderr = &out, &errOut
	if err := command.Run(); command.ProcessState == nil {
		return "", err.Error(), -1
	}
	return out.String(), errOut.String(), command.ProcessState.ExitCode()
}

// run returns the output of a command that must succeed.
func (h home) run(args ...string) string {
	h.t.Helper()
	stdout, stderr, status := h.try(args...)
	if status != 0 {
		h.t.Fatalf("arcade %s: status %d\n%s%s", strings.Join(args, " "), status, stdout, stderr)
	}
	return stdout
}

// read decodes what a command prints with --json.
func read[T any](h home, args ...string) (value T) {
	h.t.Helper()
	if stdout := h.run(append(args, "--json")...); json.Unmarshal([]byte(stdout), &value) != nil {
		h.t.Fatalf("arcade %s printed no JSON of that shape: %s", strings.Join(args, " "), stdout)
	}
	return value
}

// server is a process that runs a node.
type server struct {
	URL     string `json:"node"`
	ChainID string `json:"chain_id"`

	command *exec.Cmd
	log     lockedBuffer
	exited  chan struct{}
}

// serve runs "dev" or "start" until it serves. The end of the test kills it.
func (h home) serve(args ...string) *server {
	h.t.Helper()
	s, err := startServer(h.command(append(args, "--json")...))
	if err != nil {
		h.t.Fatal(err)
	}
	h.t.Cleanup(s.kill)
	return s
}

func startServer(command *exec.Cmd) (*server, error) {
	s := &server{command: command, exited: make(chan struct{})}
	command.Stderr = &s.log
	stdout, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return nil, err
	}
	overdue := time.AfterFunc(patience, func() { _ = command.Process.Kill() })
	line, _ := bufio.NewReader(stdout).ReadBytes('\n')
	overdue.Stop()
	go func() {
		_ = command.Wait()
		close(s.exited)
	}()
	if json.Unmarshal(line, s) != nil {
		s.kill()
		return nil, fmt.Errorf("%s does not serve: %s%s", command, line, s.log.String())
	}
	return s, nil
}

// kill is kill -9.
func (s *server) kill() {
	_ = s.command.Process.Kill()
	<-s.exited
}

// stop is Ctrl-C, which must end the node with success.
func (s *server) stop() error {
	_ = s.command.Process.Signal(os.Interrupt)
	select {
	case <-s.exited:
	case <-time.After(patience):
		return errors.New("the node does not stop")
	}
	if !s.command.ProcessState.Success() {
		return fmt.Errorf("the node ended with %s: %s", s.command.ProcessState, s.log.String())
	}
	return nil
}

type lockedBuffer struct {
	mutex sync.Mutex
	text  bytes.Buffer
}

func (b *lockedBuffer) Write(data []byte) (int, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.text.Write(data)
}

func (b *lockedBuffer) String() string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.text.String()
}

// eventually waits for a condition.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
