// Package enginetest makes a test binary stand in for an engine, well or badly
// behaved. It speaks Gomocup, or with the habit "json" that protocol. Call [Main] first in TestMain.
package enginetest

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"
)

const (
	marker = "-as-gomocup-engine"
	// lifetime ends a process that a failing test has left behind.
	lifetime = 3 * time.Minute
)

// Engine is a command, and the traces of the processes that ran it.
type Engine struct {
	Args []string
	dir  string
}

// New returns an engine that takes the first free cell, but for its habits, which
// are the words that Main and answer look for.
func New(t testing.TB, habits ...string) Engine {
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	return Engine{[]string{program, marker, dir, strings.Join(habits, " ")}, dir}
}

// Line returns the command as it is typed.
func (e Engine) Line() string { return "'" + strings.Join(e.Args, "' '") + "'" }

// Heard returns for each process, in order, all that it was sent.
func (e Engine) Heard() []string {
	names, _ := filepath.Glob(filepath.Join(e.dir, "*.heard"))
	heard := make([]string, len(names))
	for i, name := range names {
		text, _ := os.ReadFile(name)
		heard[i] = string(text)
	}
	return heard
}

// Release lets the processes that are loading say that they are ready.
func (e Engine) Release() { _ = os.WriteFile(filepath.Join(e.dir, "released"), nil, 0o600) }

// Alive counts the processes that still run, grandchildren too, by the locks that they hold.
func (e Engine) Alive() (alive int) {
	names, _ := filepath.Glob(filepath.Join(e.dir, "*.lock"))
	for _, name := range names {
		lock := flock.New(name)
		if free, _ := lock.TryRLock(); !free {
			alive++
		}
		_ = lock.Close()
	}
	return alive
}

// Main acts as the engine and exits, if this process was started as one.
func Main() {
	if len(os.Args) < 4 || os.Args[1] != marker {
		return
	}
	time.AfterFunc(lifetime, func() { os.Exit(1) })
	name := filepath.Join(os.Args[2], fmt.Sprint(time.Now().UnixNano(), "-", os.Getpid()))
	lock := flock.New(name + ".lock")
	defer lock.Close()
	_ = lock.Lock()
	e := engine{habits: map[string]bool{}, taken: map[string]bool{}, lineEnd: "\r\n"}
	for habit := range strings.FieldsSeq(os.Args[3]) {
		e.habits[habit] = true
	}
	switch {
	case e.habits["idle"]:
		fmt.Println("here")
		time.Sleep(lifetime)
	case e.habits["parent"]:
		child := exec.Command(os.Args[0], marker, os.Args[2], "idle")
		child.Stderr = os.Stderr
		greeting, _ := child.StdoutPipe()
		_ = child.Start()
		_, _ = greeting.Read(make([]byte, 1))
	case e.habits["cr"]:
		e.lineEnd = "\r"
	case e.habits["lf"]:
		e.lineEnd = "\n"
	}
	heard, _ := os.Create(name + ".heard")
	for input := bufio.NewReader(os.Stdin); ; {
		line, err := input.ReadString('\n')
		_, _ = heard.WriteString(line)
		if err != nil || line == "END\r\n" {
			break
		}
		if !e.habits["json"] {
			e.obey(strings.TrimSpace(line))
		} else if e.obeyJSON(line) {
			break
		}
	}
	if e.habits["stubborn"] {
		time.Sleep(lifetime)
	}
	os.Exit(0) //nolint:gocritic // The deferred call only keeps the lock from being collected.
}

type engine struct {
	habits, taken map[string]bool
	lineEnd       string
	size          int
	// swap2 is set while it is shown the opening stones of that game.
	swap2 bool
}

func (e *engine) say(line string) {
	if e.habits["chatty"] {
		fmt.Print("MESSAGE depth 1,1" + e.lineEnd + e.lineEnd + "DEBUG OK" + e.lineEnd)
	}
	if e.habits["stray"] {
		fmt.Print("Fake 1.0, by nobody" + e.lineEnd + "{'depth': 1}" + e.lineEnd)
		fmt.Fprintln(os.Stderr, "thinking")
	}
	fmt.Print(line + e.lineEnd)
}

// load does what an engine does before it is ready.
func (e *engine) load() {
	started, _ := filepath.Glob(filepath.Join(os.Args[2], "*.heard"))
	// A command tries its engine once before it plays, and "loading-later" passes that at once.
	for e.habits["loading"] || e.habits["loading-later"] && len(started) > 1 {
		if _, err := os.Stat(filepath.Join(os.Args[2], "released")); err == nil {
			break
		}
		time.Sleep(5 * time.Millisecond)
	}
	if e.habits["files"] {
		// It needs the file "weights" in its folder, and each that its further arguments name.
		for _, name := range append(os.Args[4:], "weights") {
			if _, err := os.Stat(strings.TrimPrefix(name, "--book=")); err != nil {
				e.say("ERROR " + err.Error())
			}
		}
	}
}

func (e *engine) obey(line string) {
	switch word, rest, _ := strings.Cut(line, " "); word {
	case "START":
		e.load()
		if e.size, _ = strconv.Atoi(rest); e.habits["small"] && e.size > 15 {
			e.say("ERROR unsupported size")
		} else if !e.habits["mute"] {
			e.say("OK")
		}
	case "INFO":
		if e.habits["stray"] {
			fmt.Print("Unknown command" + e.lineEnd + "ERROR no such key" + e.lineEnd + "OK" + e.lineEnd)
		}
	case "RESTART":
		if e.habits["restarts"] {
			e.taken = map[string]bool{}
			e.say("OK")
		} else if !e.habits["deaf"] {
			e.say("UNKNOWN command")
		}
	case "BOARD":
	case "SWAP2BOARD":
		e.swap2, e.taken = true, map[string]bool{}
	case "PLAY":
		e.say(rest)
	case "TURN", "BEGIN", "DONE":
		e.taken[rest] = true
		e.answer()
	default:
		e.taken[line[:strings.LastIndex(line, ",")]] = true
	}
}

// misbehave reports whether a habit has taken the place of an answer.
func (e *engine) misbehave() bool {
	switch {
	case e.habits["crash"]:
		fmt.Fprintln(os.Stderr, "out of stones")
		os.Exit(3)
	case e.habits["hang"]:
		time.Sleep(lifetime)
	case e.habits["flood"]:
		for {
			e.say("MESSAGE " + strings.Repeat("more ", 1000))
		}
	case e.habits["flood-line"]:
		for {
			fmt.Print(strings.Repeat("x", 1000))
		}
	case e.habits["flood-stderr"]:
		for {
			fmt.Fprintln(os.Stderr, strings.Repeat("x", 5000))
		}
	case e.habits["nonsense"]:
		e.say("pawn to e4\x1b[2J")
	default:
		return false
	}
	return true
}

func (e *engine) answer() {
	switch {
	case e.misbehave():
	case e.swap2:
		e.swap2 = false
		// DONE counts as one taken cell.
		e.say(map[int]string{1: "7,7 8,7 9,9", 4: "8,8 8,6", 6: "6,8"}[len(e.taken)])
	case e.habits["outside"]:
		e.say("99,0")
	case e.habits["corner"]:
		e.say("0,0")
	case e.habits["twice"]:
		e.say("5,5" + e.lineEnd + "6,6")
	default:
		for i := 0; ; i++ {
			if cell := fmt.Sprintf("%d,%d", i%e.size, i/e.size); !e.taken[cell] {
				e.taken[cell] = true
				if e.habits["suggest"] {
					cell = "SUGGEST " + cell
				}
				e.say(cell)
				return
			}
		}
	}
}
