package engine

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"
)

func (p *process) readReplies(stdout io.Reader) {
	lines := bufio.NewScanner(stdout)
	lines.Buffer(nil, maxLineBytes)
	lines.Split(splitLines)
	for lines.Scan() && p.count(len(lines.Bytes())+1) {
		if line := strings.TrimPrefix(lines.Text(), "\ufeff"); line != "" {
			p.log.Load().add(received, line)
			if err := p.hear(line); err != nil {
				p.condemn(err)
				return
			}
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		p.condemn(errFlood)
	}
}

// hear acts on one line. After an error the engine must be killed.
func (p *process) hear(line string) error {
	reply, err := p.protocol.Read(line)
	readiness, restarting := p.readiness()
	switch ready := closed(readiness); {
	case err != nil:
		return failf(IllegalMove, "%w", err)
	case reply.Refusal != "" && !ready && restarting:
		close(readiness) // It is not killed, since it may have things to save at its end.
	case reply.Refusal != "" && !ready:
		return failf(Crash, "refused with %.200q", reply.Refusal)
	case reply.Ready && !ready:
		p.mutex.Lock()
		defer p.mutex.Unlock()
		p.restarting = false
		close(readiness)
	case reply.Response != "":
		p.send(reply.Response)
	case reply.Move != "" && ready:
		select {
		case p.answers <- reply.Move:
		default:
			return failf(IllegalMove, "flooded its output with answers that were not asked for")
		}
	default:
		p.mutex.Lock()
		defer p.mutex.Unlock()
		p.lastRemark = line
	}
	return nil
}

func closed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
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
		for line := range strings.Lines(string(chunk[:n])) {
			p.log.Load().add(complained, strings.TrimRight(line, "\r\n"))
		}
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
