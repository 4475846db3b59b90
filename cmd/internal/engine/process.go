package engine

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/arcade/arcade/x/game"
)

const (
	// StartLimit is how long a new engine may take to say that it is ready.
	StartLimit   = 30 * time.Second
	maxLineBytes = 64 << 10
	// maxOutputBytes is the most that an engine may print, on both outputs, for one move.
	maxOutputBytes = 8 << 20
	// maxUnread is how many answers may wait. A second is already one too many.
	maxUnread = 4
	// maxUnsent is how many messages may wait for an engine that does not read them.
	maxUnsent = 16
	// lastWordsBytes is how much of its standard error explains a crash.
	lastWordsBytes = 300
	// exitLimit is how long an engine may take to exit when it is asked to.
	exitLimit = time.Second
)

var errFlood = failf(Crash, "flooded its output, with over %d MiB for one move or %d KiB in a line", maxOutputBytes>>20, maxLineBytes>>10)

// process is a running engine.
type process struct {
	protocol *game.Protocol
	log      atomic.Pointer[transcript]
	unsent   chan string
	answers  chan string
	printed  atomic.Int64
	// kill ends the engine and all that it started.
	kill func()
	// gone is closed when the process has been reaped and its output read.
	gone chan struct{}
	exit string

	mutex sync.Mutex
	// ready is closed when the engine has said that it is, or has answered a restart.
	ready chan struct{}
	// restarting is set from a restart until the engine agrees to it.
	restarting bool
	// fault is why it was killed.
	fault error
	// lastRemark is the latest line that answered nothing, and lastWords the end of standard error.
	lastRemark string
	lastWords  []byte
}

// launch starts an engine, and sends it the protocol's first lines.
func launch(c *Command, protocol *game.Protocol, log *transcript) (*process, error) {
	greeting, err := c.greeting(protocol)
	if err != nil {
		return nil, failf(Crash, "did not start: %w", err)
	}
	p := &process{
		protocol: protocol, unsent: make(chan string, maxUnsent), answers: make(chan string, maxUnread),
		ready: make(chan struct{}), gone: make(chan struct{}),
	}
	p.log.Store(log)
	folder, args := ownFolder(c.Args)
	command := exec.Command(args[0], args[1:]...)
	command.Dir = folder
	command.Env = slices.DeleteFunc(command.Environ(), func(v string) bool { return strings.HasPrefix(v, "ARCADE_PASSPHRASE=") })
	// Pipes of our own let Wait return while a grandchild still holds them.
	stdout, stdoutEnd, err := os.Pipe()
	if err != nil {
		return nil, failf(Crash, "did not start: %w", err)
	}
	defer stdoutEnd.Close()
	var stdin io.WriteCloser
	stderr, stderrEnd, err := os.Pipe()
	if err == nil {
		defer stderrEnd.Close()
		command.Stdout, command.Stderr = stdoutEnd, stderrEnd
		stdin, err = command.StdinPipe()
	}
	var killGroup func()
	if err == nil {
		killGroup, err = startGroup(command)
	}
	if err != nil {
		_, _ = stdout.Close(), stderr.Close()
		return nil, failf(Crash, "did not start: %w", err)
	}
	p.kill = sync.OnceFunc(killGroup)
	p.ask(greeting)
	go p.write(stdin)

	var readers sync.WaitGroup
	readers.Go(func() { p.readReplies(stdout) })
	readers.Go(func() { p.readLastWords(stderr) })
	read := make(chan struct{})
	go func() {
		readers.Wait()
		close(read)
	}()
	go func() {
		_ = command.Wait() // The state says how it ended.
		p.exit = command.ProcessState.String()
		p.kill()
		select {
		case <-read:
		case <-time.After(exitLimit): // Something that left the group holds the pipes.
		}
		p.log.Load().add(noted, p.exit)
		close(p.gone)
		_, _ = stdout.Close(), stderr.Close()
	}()
	return p, nil
}

// ask sends a question, for whose answer the engine may print anew.
func (p *process) ask(lines []string) {
	p.printed.Store(0)
	p.mutex.Lock()
	p.lastRemark = ""
	p.mutex.Unlock()
	p.send(lines...)
}

// send does not wait, since the engine may never read. One that cannot be written
// to gives no answer, which is how that is noticed.
func (p *process) send(lines ...string) {
	for _, line := range lines {
		p.log.Load().add(sent, line)
	}
	p.enqueue(strings.Join(lines, p.protocol.LineEnd) + p.protocol.LineEnd)
}

// endOfInput has the engine's standard input closed, once all before it is written.
const endOfInput = ""

func (p *process) enqueue(text string) {
	select {
	case p.unsent <- text:
	default:
	}
}

func (p *process) write(stdin io.WriteCloser) {
	for {
		select {
		case text := <-p.unsent:
			if _, _ = io.WriteString(stdin, text); text == endOfInput {
				_ = stdin.Close()
			}
		case <-p.gone:
			return
		}
	}
}

func (p *process) readiness() (ready chan struct{}, restarting bool) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.ready, p.restarting
}

// restart asks the engine to get ready again.
func (p *process) restart(lines []string) {
	p.mutex.Lock()
	p.ready, p.restarting = make(chan struct{}), true
	p.mutex.Unlock()
	p.ask(lines)
}

// idle reports whether the engine runs, is ready, and has said nothing that it was not asked.
func (p *process) idle() bool {
	ready, restarting := p.readiness()
	return closed(ready) && !restarting && !closed(p.gone) && len(p.answers) == 0
}

func (p *process) awaitReady(ctx context.Context, limit time.Duration) error {
	ready, _ := p.readiness()
	if closed(ready) {
		return nil
	}
	select {
	case <-ready:
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(limit):
	case <-p.gone:
	}
	if closed(ready) {
		return nil
	}
	return p.silence(limit)
}

// answer asks a question, and waits for the answer.
func (p *process) answer(ctx context.Context, question []string, limit time.Duration) (string, error) {
	if len(p.answers) > 0 {
		return "", failf(IllegalMove, "answered when it was not asked")
	}
	p.ask(question)
	select {
	case answer := <-p.answers:
		return answer, nil
	case <-ctx.Done():
		return "", ctx.Err()
	case <-time.After(limit):
	case <-p.gone:
	}
	if len(p.answers) > 0 {
		return <-p.answers, nil
	}
	return "", p.silence(limit)
}

// silence explains why no answer has come.
func (p *process) silence(limit time.Duration) error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.fault != nil {
		return p.fault
	}
	var clues string
	if p.lastRemark != "" {
		clues = fmt.Sprintf("; its last line was %.120q", p.lastRemark)
	}
	if words := bytes.TrimSpace(p.lastWords); len(words) > 0 {
		clues += fmt.Sprintf("; its standard error ends with %q", words)
	}
	if closed(p.gone) {
		return failf(Crash, "ended with no answer (%s)%s", p.exit, clues)
	}
	return failf(Hang, "gave no answer in %s%s", max(0, limit).Round(time.Millisecond), clues)
}

// close sends the last lines, and then kills the engine. Once ctx has ended it does not wait in between.
func (p *process) close(ctx context.Context, farewell []string) {
	if !closed(p.gone) {
		p.ask(farewell)
		p.enqueue(endOfInput)
	}
	select {
	case <-p.gone:
	case <-ctx.Done():
	case <-time.After(exitLimit):
	}
	p.kill()
	<-p.gone
}
