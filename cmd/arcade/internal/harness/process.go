package harness

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/arcade/arcade/internal/testkit"
)

// Process is a command that runs beside the test.
type Process struct {
	Command        *exec.Cmd
	Stdout, Stderr testkit.Buffer
	exited         chan struct{}
}

func start(command *exec.Cmd) (*Process, error) {
	p := &Process{Command: command, exited: make(chan struct{})}
	command.Stdout, command.Stderr = &p.Stdout, &p.Stderr
	// A child that outlives the process would hold its output open for ever.
	command.WaitDelay = testkit.Patience
	if err := command.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = command.Wait()
		close(p.exited)
	}()
	return p, nil
}

// Output returns all that the process has printed on both streams.
func (p *Process) Output() string { return p.Stdout.String() + p.Stderr.String() }

// Kill is kill -9.
func (p *Process) Kill() {
	_ = p.Command.Process.Kill()
	<-p.exited
}

// Stop is Ctrl-C, which must end the process with success.
func (p *Process) Stop() error {
	_ = p.Command.Process.Signal(os.Interrupt)
	if !p.endsWithin(testkit.Patience) {
		return errors.New("the process does not stop")
	}
	if !p.Command.ProcessState.Success() {
		return fmt.Errorf("the process ended with %s: %s", p.Command.ProcessState, p.Stderr.String())
	}
	return nil
}

func (p *Process) endsWithin(limit time.Duration) bool {
	select {
	case <-p.exited:
		return true
	case <-time.After(limit):
		return false
	}
}

// Job is a process whose faults fail a test.
type Job struct {
	*Process
	t *testing.T
}

// Background starts a command. The end of the test kills it.
func (h Home) Background(args ...string) Job {
	h.T.Helper()
	p, err := start(h.Command(args...))
	if err != nil {
		h.T.Fatal(err)
	}
	h.T.Cleanup(p.Kill)
	return Job{p, h.T}
}

// Interrupt sends Ctrl-C, or skips the test where that cannot be done.
func (j Job) Interrupt() {
	if runtime.GOOS == "windows" {
		j.t.Skip("a process cannot be sent Ctrl-C")
	}
	_ = j.Command.Process.Signal(os.Interrupt)
}

// Says waits until the job has printed a text.
func (j Job) Says(text string) {
	j.t.Helper()
	testkit.Eventually(j.t, "it says "+text, func() bool { return strings.Contains(j.Output(), text) })
}

// ExpectExit waits for the job to end with a status.
func (j Job) ExpectExit(status int, limit time.Duration) {
	j.t.Helper()
	if !j.endsWithin(limit) {
		j.Kill()
	}
	if got := j.Command.ProcessState.ExitCode(); got != status {
		j.t.Fatalf("%s: status %d, want %d\n%s", j.Command, got, status, j.Output())
	}
}

// Server is a process that runs a node.
type Server struct {
	*Process `json:"-"`
	URL      string `json:"node"`
	ChainID  string `json:"chain_id"`
}

// Serve runs "dev" or "start" until it serves. The end of the test kills it.
func (h Home) Serve(args ...string) *Server {
	h.T.Helper()
	s, err := StartServer(h.Command(append(args, "--json")...))
	if err != nil {
		h.T.Fatal(err)
	}
	h.T.Cleanup(s.Kill)
	return s
}

// StartServer starts a command, and waits for the line of JSON that says where it
// serves. The caller must end it.
func StartServer(command *exec.Cmd) (*Server, error) {
	p, err := start(command)
	if err != nil {
		return nil, err
	}
	for deadline := time.Now().Add(testkit.Patience); time.Now().Before(deadline); {
		if p.endsWithin(5*time.Millisecond) || strings.Contains(p.Stdout.String(), "\n") {
			break
		}
	}
	s := &Server{Process: p}
	if line, _, _ := strings.Cut(p.Stdout.String(), "\n"); json.Unmarshal([]byte(line), s) != nil {
		p.Kill()
		return nil, fmt.Errorf("%s does not serve: %s", command, p.Output())
	}
	return s, nil
}
