package cli

import (
	"errors"
	"fmt"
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
		command.RunE = func(command *cobra.Command, args []string) error {
			c.began = true
			return run(command, args)
		}
	}
	for _, child := range command.Commands() {
		c.prepare(child)
	}
}

func unknownCommand(parent *cobra.Command, args []string) error {
	if len(args) == 0 && !parent.HasParent() {
		return parent.Help()
	}
	var names []string
	for _, child := range parent.Commands() {
		if child.IsAvailableCommand() {
			names = append(names, child.Name())
		}
	}
	if len(args) == 0 {
		return usage("%s needs one of: %s", parent.Name(), strings.Join(names, ", "))
	}
	return usage("unknown command %q%s", args[0], suggest.Hint(args[0], names))
}

func explainFlag(command *cobra.Command, err error) error {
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

func (c *call) completion(names []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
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
