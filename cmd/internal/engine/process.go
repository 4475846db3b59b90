package engine

import (
	"bufio"
	"bytes"
	"context"
	"errors"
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
	maxLineBytes = 64 << 10
	// maxOutputBytes is the most that an engine may print, on both outputs, for one move.
	maxOutputBytes = 8 << 20
	// maxUnread is how many answers may wait. A second is already one too many.
	maxUnread = 4
	// lastWordsBytes is how much of its standard error explains a crash.
	lastWordsBytes = 300
	// exitLimit is how long an engine may take to exit when it is asked to.
	exitLimit = time.Second
)

var errFlood = fmt.Errorf("flooded its output, with over %d MiB for one move or %d KiB in a line", maxOutputBytes>>20, maxLineBytes>>10)

// process is a running engine. Its errors complete "the engine".
type process struct {
	protocol *game.Protocol
	stdin    io.WriteCloser
	replies  chan game.Reply
	printed  atomic.Int64
	// kill ends the engine and all that it started.
	kill func()
	// gone is closed when the process has been reaped and its output read.
	gone chan struct{}
	exit string

	mutex sync.Mutex
	// fault is why it was killed.
	fault     error
	lastWords []byte
}

func launch(args []string, protocol *game.Protocol) (*process, error) {
	p := &process{protocol: protocol, replies: make(chan game.Reply, maxUnread), gone: make(chan struct{})}
	command := exec.Command(args[0], args[1:]...)
	command.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "ARCADE_PASSPHRASE=") })
	// Pipes of our own let Wait return while a grandchild still holds them.
	stdout, stdoutEnd, err := os.Pipe()
	if err != nil {
		return nil, fmt.Errorf("did not start: %w", err)
	}
	defer stdoutEnd.Close()
	stderr, stderrEnd, err := os.Pipe()
	if err == nil {
		defer stderrEnd.Close()
		command.Stdout, command.Stderr = stdoutEnd, stderrEnd
		p.stdin, err = command.StdinPipe()
	}
	var killGroup func()
	if err == nil {
		killGroup, err = startGroup(command)
	}
	if err != nil {
		_, _ = stdout.Close(), stderr.Close()
		return nil, fmt.Errorf("did not start: %w", err)
	}
	p.kill = sync.OnceFunc(killGroup)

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
		close(p.gone)
		_, _ = stdout.Close(), stderr.Close()
	}()
	return p, nil
}

func (p *process) readReplies(stdout io.Reader) {
	lines := bufio.NewScanner(stdout)
	lines.Buffer(nil, maxLineBytes)
	lines.Split(splitLines)
	for lines.Scan() && p.count(len(lines.Bytes())+1) {
		reply, err := p.protocol.Read(lines.Text())
		if err != nil {
			p.condemn(err)
			return
		}
		if reply == (game.Reply{}) {
			continue
		}
		select {
		case p.replies <- reply:
		default:
			p.condemn(errors.New("flooded its output with answers that were not asked for"))
			return
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		p.condemn(errFlood)
	}
}

// splitLines ends a line at CR or LF without waiting for what follows, so CRLF
// makes an empty line too.
func splitLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	if end := bytes.IndexAny(data, "\r\n"); end >= 0 {
		return end + 1, data[:end], nil
	}
	if atEOF && len(data) > 0 {
		return len(data), data, nil
	}
	return 0, nil, nil
}

func (p *process) readLastWords(stderr io.Reader) {
	chunk := make([]byte, 16<<10)
	for {
		n, err := stderr.Read(chunk)
		p.mutex.Lock()
		p.lastWords = append(p.lastWords, chunk[:n]...)
		p.lastWords = p.lastWords[max(0, len(p.lastWords)-lastWordsBytes):]
		p.mutex.Unlock()
		if err != nil || !p.count(n) {
			return
		}
	}
}

// count reports whether the engine may go on after printing more.
func (p *process) count(printed int) bool {
	if p.printed.Add(int64(printed)) > maxOutputBytes {
		p.condemn(errFlood)
		return false
	}
	return true
}

func (p *process) condemn(fault error) {
	p.mutex.Lock()
	if p.fault == nil {
		p.fault = fault
	}
	p.mutex.Unlock()
	p.kill()
}

// send does not wait, since the engine may never read. One that cannot be written
// to gives no answer, which is how that is noticed.
func (p *process) send(lines []string) {
	p.printed.Store(0)
	go func() { _, _ = io.WriteString(p.stdin, strings.Join(lines, p.protocol.LineEnd)+p.protocol.LineEnd) }()
}

// silent makes sure that nothing waits which would pass for the next answer.
func (p *process) silent() error {
	if len(p.replies) > 0 {
		return errors.New("answered when it was not asked")
	}
	return nil
}

func (p *process) await(ctx context.Context, limit time.Duration) (game.Reply, error) {
	var overdue error
	select {
	case reply := <-p.replies:
		return reply, nil
	case <-ctx.Done():
		return game.Reply{}, ctx.Err()
	case <-time.After(limit):
		overdue = fmt.Errorf("gave no answer in %s", max(0, limit).Round(time.Millisecond))
	case <-p.gone:
	}
	if len(p.replies) > 0 {
		return <-p.replies, nil
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.fault != nil {
		return game.Reply{}, p.fault
	}
	cause := overdue
	if cause == nil {
		cause = fmt.Errorf("ended with no answer (%s)", p.exit)
	}
	if words := bytes.TrimSpace(p.lastWords); len(words) > 0 {
		cause = fmt.Errorf("%w; its standard error ends with %q", cause, words)
	}
	return game.Reply{}, cause
}

func (p *process) close(ctx context.Context) {
	p.send(p.protocol.End)
	select {
	case <-p.gone:
	case <-ctx.Done():
	case <-time.After(exitLimit):
	}
	p.kill()
	<-p.gone
}
