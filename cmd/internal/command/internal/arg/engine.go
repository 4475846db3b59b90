package arg

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/cmd/internal/engine"
	"github.com/arcade/arcade/x/game"
)

// EngineFlags are the flags that say how engines are run. Where a command has several
// engines, a value that starts with an account's name and a colon is for that one alone.
type EngineFlags struct {
	protocols, options []string
	logDir             string
	moveTime, margin   time.Duration
	fresh              bool
	cmd                *cobra.Command
}

// AddTo gives a command the flags. It declares --engine itself.
func (f *EngineFlags) AddTo(cmd *cobra.Command) {
	f.cmd, f.margin = cmd, engine.DefaultMargin
	flags := cmd.Flags()
	flags.StringArrayVar(&f.protocols, "protocol", nil, "the engine's `PROTOCOL`, gomocup or json (default the game's own, else json)")
	flags.StringArrayVar(&f.options, "engine-option", nil, "send the engine `KEY=VALUE`, such as max_memory=1000000000; may be repeated")
	flags.StringVar(&f.logDir, "engine-log", "", "keep all that is said to and by engines in this `DIR`")
	flags.DurationVar(&f.moveTime, "move-time", 0, fmt.Sprintf("the most `TIME` for an engine's move (default %s, but by the clock if that is an hour or less)", engine.DefaultMoveTime))
}

// AddForMatches adds the flags that only matches need.
func (f *EngineFlags) AddForMatches() {
	f.cmd.Flags().BoolVar(&f.fresh, "fresh-engine", false, "start a new process for each match, even if the engine can play another")
	f.cmd.Flags().DurationVar(&f.margin, "margin", engine.DefaultMargin, "the `TIME` that is kept from an engine, for its move to reach the chain")
}

// Check refuses flags that would have no effect. The players are those who have an engine.
func (f *EngineFlags) Check(players ...string) error {
	for _, name := range []string{"protocol", "engine-option", "engine-log", "fresh-engine"} {
		if len(players) == 0 && f.cmd.Flags().Changed(name) {
			return Usage("--%s needs --engine", name)
		}
	}
	for _, value := range slices.Concat(f.protocols, f.options) {
		if owner, _ := cutOwner(value); owner != "" && !slices.Contains(players, owner) {
			return Usage("%q is meant for the engine of %s, who has none here", value, owner)
		}
	}
	if f.cmd.Flags().Changed("move-time") && f.moveTime < time.Millisecond || f.margin < 0 {
		return Usage("--move-time is at least 1ms, and --margin at least 0")
	}
	return nil
}

// Command returns the engine that a command line starts for a player, or nil if the line is empty.
func (f *EngineFlags) Command(line string, g game.Game, player string) (*engine.Command, error) {
	if line == "" {
		return nil, nil
	}
	command := &engine.Command{Game: g.Name, Player: player, LogDir: f.logDir, Margin: f.margin, MoveTime: f.moveTime, Fresh: f.fresh}
	for _, typed := range valuesFor(player, f.protocols) {
		own := func(mode game.BoardMode) bool { return mode.Protocol != nil && Word(mode.Protocol.Name) == Word(typed) }
		if command.JSON = Word(typed) == engine.JSON; command.JSON || slices.ContainsFunc(g.Boards, own) {
			continue
		}
		known := engine.JSON
		if len(g.Boards) > 0 && g.Boards[0].Protocol != nil {
			known = Word(g.Boards[0].Protocol.Name) + " or " + known
		}
		return nil, Usage("--protocol for %s is %s, not %q", g.Name, known, typed)
	}
	for _, typed := range valuesFor(player, f.options) {
		key, value, found := strings.Cut(typed, "=")
		if key = strings.TrimSpace(key); !found || key == "" || strings.ContainsFunc(key, unicode.IsSpace) || strings.ContainsFunc(typed, unicode.IsControl) {
			return nil, Usage("--engine-option is KEY=VALUE on one line, with no space in the key, and not %q", typed)
		}
		command.Options = append(command.Options, game.Option{Key: key, Value: strings.TrimSpace(value)})
	}
	var err error
	if command.Args, err = engine.Split(line); err != nil {
		return nil, err
	}
	return command, f.makeLogDir()
}

func (f *EngineFlags) makeLogDir() error {
	if f.logDir == "" {
		return nil
	}
	var trial *os.File
	err := os.MkdirAll(f.logDir, 0o755)
	if err == nil {
		trial, err = os.CreateTemp(f.logDir, "")
	}
	if err != nil {
		return fmt.Errorf("--engine-log needs a folder that can be written to: %w", err)
	}
	_ = trial.Close()
	return os.Remove(trial.Name())
}

// valuesFor returns the values that are for every engine, and then the player's own, which thus win.
func valuesFor(player string, typed []string) []string {
	var common, own []string
	for _, each := range typed {
		switch owner, value := cutOwner(each); owner {
		case "":
			common = append(common, value)
		case player:
			own = append(own, value)
		}
	}
	return append(common, own...)
}

func cutOwner(typed string) (owner, value string) {
	if owner, value, found := strings.Cut(typed, ":"); found && !strings.Contains(owner, "=") {
		return Word(owner), value
	}
	return "", typed
}
