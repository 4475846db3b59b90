// Package engine has outside programs choose moves, in the protocol that a game's
// mode names. An engine is not trusted to answer, to stop talking or to exit.
package engine

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/google/shlex"

	"github.com/arcade/arcade/x/game"
)

// Command says how an engine is run.
type Command struct {
	// Args is the program and its arguments.
	Args []string
	// Margin is kept back from the clock, for a move to reach the chain.
	Margin time.Duration
	// MoveTime, if set, is the most that a move is given.
	MoveTime time.Duration
}

// Split reads a command line with a shell's quotes, and finds its program.
func Split(line string) ([]string, error) {
	args := []string{line}
	// The name of a file is taken whole, though it may hold spaces.
	if !isFile(line) {
		if runtime.GOOS == "windows" {
			line = strings.ReplaceAll(line, `\`, `\\`)
		}
		var err error
		if args, err = shlex.Split(line); err != nil {
			return nil, fmt.Errorf("the engine's command has an open quote or ends in a backslash: %s", line)
		}
	}
	if len(args) == 0 {
		return nil, errors.New("the engine's command is empty")
	}
	if rest, ok := strings.CutPrefix(args[0], "~/"); ok {
		home, _ := os.UserHomeDir()
		args[0] = filepath.Join(home, rest)
	}
	if _, err := exec.LookPath(args[0]); err != nil {
		if filepath.Base(args[0]) == args[0] && isFile(args[0]) {
			return nil, fmt.Errorf("the engine %q is not on the PATH: for the one in this folder, write ./%[1]s", args[0])
		}
		if errors.Is(err, fs.ErrPermission) && isFile(args[0]) {
			return nil, fmt.Errorf("the engine %q is not executable: run chmod +x on it, or name its interpreter before it", args[0])
		}
		return nil, fmt.Errorf("the engine %q cannot be run: %w", args[0], errors.Unwrap(err))
	}
	return args, nil
}

func isFile(name string) bool {
	info, err := os.Stat(name)
	return err == nil && !info.IsDir()
}

// Check starts the engine once, to see that it is ready to play a mode.
func (c *Command) Check(ctx context.Context, mode *game.BoardMode) error {
	player := c.Start(mode)
	defer player.Close(ctx)
	if err := player.awaitReady(ctx, startLimit); err != nil {
		return fmt.Errorf("%s cannot play %s: %w", c.Args[0], mode.Name, err)
	}
	return nil
}
