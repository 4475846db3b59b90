// Package engine has outside programs choose moves and inputs, in the protocol that a
// game's mode names or in JSON. An engine is not trusted to answer, to stop talking or to exit.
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
	"slices"
	"strings"
	"time"

	"github.com/google/shlex"

	"github.com/arcade/arcade/x/game"
)

// Command says how an engine is run.
type Command struct {
	// Args is the program and its arguments.
	Args []string
	// Game is the name of the game, and Player that of the account, which marks its lines in a log.
	Game, Player string
	// JSON chooses that protocol even where the mode has its own.
	JSON    bool
	Options []game.Option
	// LogDir, if set, is an existing folder that gets a transcript of each match.
	LogDir string
	// Margin is kept back from the clock, for a move to reach the chain.
	Margin time.Duration
	// MoveTime, if set, is the most that a move is given.
	MoveTime time.Duration
	// Fresh gives each match a new process, even if the engine could play another.
	Fresh bool

	spares spares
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

// Protocol returns the protocol in which the engine plays a mode.
func (c *Command) Protocol(mode *game.BoardMode) *game.Protocol {
	if c.JSON || mode.Protocol == nil {
		return c.jsonProtocol(mode)
	}
	return mode.Protocol
}

// greeting returns what a new engine is sent, or why the protocol does not take its options.
func (c *Command) greeting(protocol *game.Protocol) ([]string, error) {
	if protocol.Configure == nil {
		if len(c.Options) > 0 && protocol.Name != JSON {
			return nil, fmt.Errorf("the protocol %s has no options", protocol.Name)
		}
		return protocol.Start, nil
	}
	settings, err := protocol.Configure(c.Options)
	return slices.Concat(protocol.Start, settings), err
}

// Check starts the engine once, to see that it is ready to play a mode.
func (c *Command) Check(ctx context.Context, mode *game.BoardMode) error {
	player := c.Start(mode)
	defer player.Close(ctx)
	if err := player.awaitReady(ctx, StartLimit); err != nil {
		player.LogAs("start")
		return fmt.Errorf("%s cannot play %s: %w", c.Args[0], mode.Name, err)
	}
	return nil
}
