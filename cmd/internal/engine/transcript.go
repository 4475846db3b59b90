package engine

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"
)

// The marks of a transcript's lines.
const (
	sent       = ">"
	received   = "<"
	complained = "!"
	noted      = "#"
)

// transcript is an engine's part of a log file. An engine starts before its match has
// an ID, so lines are held until the file is named. A nil transcript drops them.
type transcript struct {
	dir, player string

	mutex sync.Mutex
	held  bytes.Buffer
	file  *os.File
}

func (c *Command) newTranscript() *transcript {
	if c.LogDir == "" {
		return nil
	}
	return &transcript{dir: c.LogDir, player: cmp.Or(c.Player, "engine")}
}

func (t *transcript) add(mark, line string) {
	if t == nil {
		return
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.held.Len() < maxOutputBytes {
		fmt.Fprintln(&t.held, time.Now().Format("15:04:05.000"), t.player, mark, line)
	}
	t.flush()
}

// open names the file, unless it has a name. It appends, so both engines of a match
// share one file, and so does an engine that was started again.
func (t *transcript) open(name string) {
	if t == nil {
		return
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.file == nil {
		// The folder was tried at the start. A log that fails later must not cost a match.
		t.file, _ = os.OpenFile(filepath.Join(t.dir, name+".log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
		t.flush()
	}
}

func (t *transcript) flush() {
	if t.file != nil {
		_, _ = t.held.WriteTo(t.file)
	}
}

func (t *transcript) close() {
	if t == nil {
		return
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	_ = t.file.Close()
	t.file = nil
}
