package command

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	"github.com/arcade/arcade/x/suggest"
)

// addChecks makes a command check its arguments by its Use line, where NAME is an
// argument, [NAME] an optional one and NAME... any number. It sets began once the
// command line has passed.
func addChecks(env *Env, cmd *cobra.Command, began *bool) {
	cmd.SetFlagErrorFunc(explainFlag)
	run, names := cmd.RunE, arg.Names(cmd)
	if run == nil {
		if cmd.HasSubCommands() {
			cmd.Args, cmd.RunE = cobra.ArbitraryArgs, unknownCommand
		}
		return
	}
	if cmd.Args == nil {
		cmd.Args = func(_ *cobra.Command, args []string) error { return arg.CheckCount(names, args) }
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		*began = true
		if err := cmp.Or(checkOrder(env, names, args), env.checkHome()); err != nil {
			return err
		}
		return run(cmd, args)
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
		return arg.Usage("%s needs one of: %s", parent.Name(), strings.Join(names, ", "))
	}
	return arg.Usage("unknown command %q%s", args[0], suggest.Hint(args[0], names))
}

// helpCommand differs from cobra's own in refusing a command that does not exist.
func helpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "help [COMMAND...]",
		Short: "Show a command's flags and examples",
		RunE: func(help *cobra.Command, args []string) error {
			cmd, rest, err := help.Root().Find(args)
			if err != nil {
				return arg.Usage("%w", err)
			}
			if len(rest) > 0 && cmd.HasAvailableSubCommands() {
				return unknownCommand(cmd, rest)
			}
			cmd.InitDefaultHelpFlag()
			return cmd.Help()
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

func explainFlag(cmd *cobra.Command, err error) error {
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
	if typed := cmd.Flags().Args(); cmd.HasAvailableSubCommands() && len(typed) > 0 {
		return unknownCommand(cmd, typed)
	}
	var names []string
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	if nearest := suggest.Nearest(unknown.GetSpecifiedName(), names); nearest != "" {
		return fmt.Errorf("%w; did you mean --%s?", err, nearest)
	}
	return err
}

// checkOrder notices a game that was typed in another argument's place.
func checkOrder(env *Env, names, args []string) error {
	isGame := func(typed string) bool {
		_, err := env.Games.Find(typed)
		return err == nil
	}
	if len(names) == 0 || strings.Trim(names[0], "[]") != "GAME" {
		return nil
	}
	if i := slices.IndexFunc(args, isGame); i > 0 {
		return arg.Usage("the game comes first: put %q before %q", args[i], args[0])
	}
	return nil
}
