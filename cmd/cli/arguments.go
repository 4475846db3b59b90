package cli

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/arcade/arcade/x/suggest"
)

// prepare gives every command its checks and completions from its Use line, where
// NAME is an argument, [NAME] an optional one and NAME... any number.
func (c *call) prepare(command *cobra.Command) {
	command.SetFlagErrorFunc(explainFlag)
	if command.HasSubCommands() && !command.Runnable() {
		command.Args, command.RunE = cobra.ArbitraryArgs, unknownCommand
	} else if run := command.RunE; run != nil {
		names := strings.Fields(command.Use)[1:]
		if command.Args == nil {
			command.Args = func(_ *cobra.Command, args []string) error { return checkCount(names, args) }
		}
		if command.ValidArgsFunction == nil {
			command.ValidArgsFunction = c.completion(names)
		}
		_ = command.RegisterFlagCompletionFunc("mode", c.completeMode) // Not every command has it.
		command.RunE = func(command *cobra.Command, args []string) error {
			c.began = true
			if err := cmp.Or(c.checkOrder(names, args), c.checkHome()); err != nil {
				return err
			}
			return run(command, args)
		}
	}
	for _, child := range command.Commands() {
		c.prepare(child)
	}
}

func subcommands(parent *cobra.Command) (names []string) {
	for _, child := range parent.Commands() {
		if child.IsAvailableCommand() {
			names = append(names, child.Name())
		}
	}
	return names
}

func unknownCommand(parent *cobra.Command, args []string) error {
	if len(args) == 0 && !parent.HasParent() {
		return parent.Help()
	}
	names := subcommands(parent)
	if len(args) == 0 {
		return usage("%s needs one of: %s", parent.Name(), strings.Join(names, ", "))
	}
	return usage("unknown command %q%s", args[0], suggest.Hint(args[0], names))
}

// helpCommand differs from cobra's own in refusing a command that does not exist.
func helpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "help [COMMAND...]",
		Short: "Show a command's flags and examples",
		RunE: func(help *cobra.Command, args []string) error {
			command, rest, err := help.Root().Find(args)
			if err != nil {
				return usageError{err}
			}
			if len(rest) > 0 && command.HasSubCommands() {
				return unknownCommand(command, rest)
			}
			command.InitDefaultHelpFlag()
			return command.Help()
		},
	}
}

// flagValues say what a flag takes, by its type.
var flagValues = map[string]string{
	"bool":     "true, false or no value",
	"duration": "a length of time such as 500ms or 2m",
	"int":      "a whole number",
	"int64":    "a whole number",
	"uint16":   fmt.Sprintf("a number from 0 to %d", math.MaxUint16),
	"uint32":   fmt.Sprintf("a number from 0 to %d", uint32(math.MaxUint32)),
	"uint64":   "a whole number that is not negative",
}

func explainFlag(command *cobra.Command, err error) error {
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		if takes, known := flagValues[invalid.GetFlag().Value.Type()]; known {
			return fmt.Errorf("--%s takes %s, not %q", invalid.GetFlag().Name, takes, invalid.GetValue())
		}
	}
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	// A mistyped command is the cause of its flags being unknown.
	if typed := command.Flags().Args(); command.HasSubCommands() && len(typed) > 0 {
		return unknownCommand(command, typed)
	}
	var names []string
	command.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	if nearest := suggest.Nearest(unknown.GetSpecifiedName(), names); nearest != "" {
		return fmt.Errorf("%w; did you mean --%s?", err, nearest)
	}
	return err
}

func checkCount(names, args []string) error {
	if len(args) < len(names) && !strings.HasPrefix(names[len(args)], "[") {
		return fmt.Errorf("%s is missing", strings.TrimSuffix(names[len(args)], "..."))
	}
	if len(args) > len(names) && (len(names) == 0 || !strings.Contains(names[len(names)-1], "...")) {
		return fmt.Errorf("%q is one argument too many", args[len(names)])
	}
	return nil
}

// checkOrder notices a game that was typed in another argument's place.
func (c *call) checkOrder(names, args []string) error {
	isGame := func(typed string) bool {
		_, err := c.games.Find(typed)
		return err == nil
	}
	if len(names) == 0 || strings.Trim(names[0], "[]") != "GAME" {
		return nil
	}
	if i := slices.IndexFunc(args, isGame); i > 0 {
		return usage("the game comes first: put %q before %q", args[i], args[0])
	}
	return nil
}

func (c *call) completion(names []string) cobra.CompletionFunc {
	return func(command *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
		name := ""
		if len(names) > 0 && (len(args) < len(names) || strings.Contains(names[len(names)-1], "...")) {
			name = strings.Trim(names[min(len(args), len(names)-1)], "[].")
		}
		var words []string
		switch name {
		case "GAME", "CONTRACT":
			for _, g := range c.games.Newest() {
				words = append(words, g.Name+"\t"+g.Title)
			}
		case "OPPONENT", "PLAYER", "NAME", "ACCOUNT", "SCOPE":
			words, _ = c.ownAccounts()
		case "COMMAND":
			if parent, _, err := command.Root().Find(args); err == nil {
				words = subcommands(parent)
			}
		case "ACTION":
			words = actionNames()
		case "TABLE":
			words = []string{"games", "matches"}
		case "FILE", "FILE|ID", "DIR", "DATA":
			return nil, cobra.ShellCompDirectiveDefault
		}
		return words, cobra.ShellCompDirectiveNoFileComp
	}
}

func (c *call) completeMode(_ *cobra.Command, args []string, _ string) (modes []string, _ cobra.ShellCompDirective) {
	g, _ := c.games.Find(optional(args, 0)) // An unknown game has none.
	for _, mode := range g.Boards {
		modes = append(modes, mode.Name)
	}
	for _, mode := range g.Runs {
		modes = append(modes, mode.Name)
	}
	slices.Sort(modes)
	return slices.Compact(modes), cobra.ShellCompDirectiveNoFileComp
}

// word returns a name as the chain has it: people type them in any letter case.
func word(typed string) string { return strings.ToLower(strings.TrimSpace(typed)) }

// optional returns an argument as a word, or "" if it was left out.
func optional(args []string, i int) string {
	if i < len(args) {
		return word(args[i])
	}
	return ""
}

func parseID(typed string) (uint64, error) {
	id, err := strconv.ParseUint(strings.TrimPrefix(strings.TrimSpace(typed), "#"), 10, 63)
	if err != nil || id == 0 {
		return 0, usage("%q is not an ID, which is a number from 1", typed)
	}
	return id, nil
}
