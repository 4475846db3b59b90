//go:build unix

package terminal

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"github.com/arcade/arcade/cmd/arcade/internal/harness"
	"github.com/arcade/arcade/internal/testkit"
)

// What keys send.
const (
	keyUp    = "\x1b[A"
	keyDown  = "\x1b[B"
	keyRight = "\x1b[C"
	keyLeft  = "\x1b[D"
	keyEnd   = "\x1b[F"
	keyEsc   = "\x1b"
	keyCtrlC = "\x03"
)

// terminal runs the program in a pseudo-terminal of 80×24, and reads it as an emulator does.
type terminal struct {
	t           *testing.T
	command     *exec.Cmd
	master, tty *os.File
	before      *term.State
	exited      chan struct{}
	raw         testkit.Buffer

	mutex    sync.Mutex
	emulator *vt.Emulator
}

func inTerminal(h harness.Home, args ...string) *terminal {
	return openTerminal(h.T, h.Command(args...))
}

// openTerminal connects whichever of the command's streams are not set.
func openTerminal(t *testing.T, command *exec.Cmd) *terminal {
	t.Helper()
	master, tty, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	master = interruptible(t, master)
	x := &terminal{t: t, command: command, master: master, tty: tty, exited: make(chan struct{}), emulator: vt.NewEmulator(80, 24)}
	x.resize(80, 24)
	if x.before, err = term.GetState(int(tty.Fd())); err != nil {
		t.Fatal(err)
	}
	// What comes before ARCADE_HOME is inherited, and describes the developer's own terminal.
	own := slices.IndexFunc(command.Env, func(setting string) bool { return strings.HasPrefix(setting, "ARCADE_HOME=") })
	command.Env = append([]string{"PATH=" + os.Getenv("PATH"), "TERM=xterm-256color"}, command.Env[own:]...)
	command.Stdin, command.Stderr, command.SysProcAttr = tty, tty, &syscall.SysProcAttr{Setsid: true, Setctty: true}
	if command.Stdout == nil {
		command.Stdout = tty
	}
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		_ = command.Wait()
		close(x.exited)
	}()
	go func() { _, _ = io.Copy(x, master) }()
	// These are the emulator's answers to the program's questions.
	go func() {
		_, _ = io.Copy(master, x.emulator)
		_, _ = io.Copy(io.Discard, x.emulator)
	}()
	t.Cleanup(func() {
		_ = command.Process.Kill()
		<-x.exited
		tty.Close()
		master.Close()
		x.emulator.InputPipe().(io.Closer).Close()
	})
	return x
}

// interruptible reopens a file so that closing it does not wait for a read to end.
func interruptible(t *testing.T, file *os.File) *os.File {
	defer file.Close()
	fd, err := unix.FcntlInt(file.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err == nil {
		err = unix.SetNonblock(fd, true)
	}
	if err != nil {
		t.Fatal(err)
	}
	return os.NewFile(uintptr(fd), file.Name())
}

func (x *terminal) Write(data []byte) (int, error) {
	x.mutex.Lock()
	defer x.mutex.Unlock()
	_, _ = x.raw.Write(data)
	return x.emulator.Write(data)
}

func (x *terminal) resize(width, height int) {
	x.mutex.Lock()
	defer x.mutex.Unlock()
	x.emulator.Resize(width, height)
	if err := pty.Setsize(x.tty, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)}); err != nil {
		x.t.Fatal(err)
	}
}

func (x *terminal) screen() string {
	x.mutex.Lock()
	defer x.mutex.Unlock()
	return x.emulator.String()
}

// see waits until the screen matches a pattern, and returns the pattern's first group.
func (x *terminal) see(pattern string) string {
	x.t.Helper()
	wanted := regexp.MustCompile(pattern)
	var match []string
	if !testkit.ComesTrue(func() bool {
		match = wanted.FindStringSubmatch(x.screen())
		return match != nil
	}) {
		x.t.Fatalf("the screen never matched %s:\n%s", pattern, x.screen())
	}
	return match[min(1, len(match)-1)]
}

// on sends keys once the screen matches a pattern.
func (x *terminal) on(pattern, keys string) {
	x.t.Helper()
	x.see(pattern)
	x.send(keys)
}

func (x *terminal) send(keys string) {
	x.t.Helper()
	if _, err := x.master.WriteString(keys); err != nil {
		x.t.Fatal(err)
	}
}

// click presses the mouse where the coordinates of a board say that a cell is.
func (x *terminal) click(column rune, row int) {
	x.t.Helper()
	letters, number := regexp.MustCompile(`^ +a +b +c`), regexp.MustCompile(fmt.Sprintf(`^ *%d `, row))
	var left, top int
	for y, line := range strings.Split(x.screen(), "\n") {
		if letters.MatchString(line) {
			left = strings.IndexRune(line, column)
		} else if number.MatchString(line) {
			top = y
		}
	}
	x.send(fmt.Sprintf("\x1b[<0;%[1]d;%[2]dM\x1b[<0;%[1]d;%[2]dm", left+1, top+1))
}

// hangUp closes the terminal's window.
func (x *terminal) hangUp() {
	x.tty.Close()
	x.master.Close()
}

func (x *terminal) wait() int {
	x.t.Helper()
	select {
	case <-x.exited:
	case <-time.After(testkit.Patience):
		x.t.Fatalf("the program does not end:\n%s", x.screen())
	}
	return x.command.ProcessState.ExitCode()
}

// ends waits for an exit status, and for the terminal to be as it was found.
func (x *terminal) ends(status int) {
	x.t.Helper()
	if got := x.wait(); got != status {
		x.t.Fatalf("status %d, want %d:\n%s", got, status, x.screen())
	}
	master, err := x.master.SyscallConn()
	if err != nil {
		x.t.Fatal(err)
	}
	_ = master.Control(func(fd uintptr) {
		if after, err := term.GetState(int(fd)); err != nil || !reflect.DeepEqual(after, x.before) {
			x.t.Errorf("the terminal's modes are not restored (%v)", err)
		}
	})
	testkit.Eventually(x.t, "the screen, the cursor and the mouse are given back", func() bool {
		x.mutex.Lock()
		defer x.mutex.Unlock()
		raw := x.raw.String()
		return !x.emulator.IsAltScreen() && !x.emulator.CursorHidden() && strings.LastIndex(raw, "?1002l") >= strings.LastIndex(raw, "?1002h")
	})
}
