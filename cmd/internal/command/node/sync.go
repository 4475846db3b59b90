package node

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/arcade/arcade/app/node"
	"github.com/arcade/arcade/app/row"
)

const (
	statusEvery  = 100 * time.Millisecond
	syncBarWidth = 24
	eraseLine    = "\r\x1b[K"
)

// syncDisplay carries a node's log, and on a terminal keeps a bar under it while the
// node catches up. Anywhere else the log's own lines tell of the progress.
type syncDisplay struct {
	mutex sync.Mutex
	out   *os.File
	bar   string
}

func (d *syncDisplay) Write(line []byte) (int, error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.bar != "" {
		fmt.Fprint(d.out, eraseLine)
		defer fmt.Fprint(d.out, d.bar)
	}
	return d.out.Write(line)
}

// follow returns when the node halts or stop is closed.
func (d *syncDisplay) follow(running *node.Node, stop <-chan struct{}) {
	var tick <-chan time.Time
	width, _, err := term.GetSize(int(d.out.Fd()))
	if err == nil && width > syncBarWidth {
		tick = time.Tick(statusEvery)
	}
	defer d.show("")
	for {
		select {
		case <-stop:
			return
		case <-running.Halted():
			return
		case <-tick:
			bar := syncBar(running.Status())
			d.show(bar[:min(len(bar), width-1)])
		}
	}
}

func (d *syncDisplay) show(bar string) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if bar != d.bar {
		fmt.Fprint(d.out, eraseLine+bar)
		d.bar = bar
	}
}

func syncBar(status row.Node) string {
	switch {
	case status.Status == row.NodeOK:
		return ""
	case status.Total == 0:
		return status.Detail
	}
	filled := int(syncBarWidth * min(status.Done, status.Total) / status.Total)
	return fmt.Sprintf("[%-*s] %s", syncBarWidth, strings.Repeat("#", filled), status.Detail)
}
