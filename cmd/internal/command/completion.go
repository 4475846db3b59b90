package command

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
)

// addCompletions lets a shell complete a command's arguments and flags.
func (p Program) addCompletions(env *Env, cmd *cobra.Command) {
	if !cmd.HasParent() {
		_ = cmd.RegisterFlagCompletionFunc("as", func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			names, _ := env.Keyring().Accounts()
			return names, cobra.ShellCompDirectiveNoFileComp
		})
	}
	if cmd.RunE == nil {
		return
	}
	if cmd.ValidArgsFunction == nil {
		cmd.ValidArgsFunction = p.completeArgument(env, arg.Names(cmd))
	}
	// This fails for a command that has no such flag.
	_ = cmd.RegisterFlagCompletionFunc("mode", func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
		return modeNames(env, arg.Optional(args, 0)), cobra.ShellCompDirectiveNoFileComp
	})
}

func (p Program) completeArgument(env *Env, names []string) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
		name := ""
		if len(names) > 0 && (len(args) < len(names) || strings.Contains(names[len(names)-1], "...")) {
			name = strings.Trim(names[min(len(args), len(names)-1)], "[].")
		}
		var words []string
		switch name {
		case "GAME", "CONTRACT":
			for _, g := range env.Games.Newest() {
				words = append(words, g.Name+"\t"+g.Title)
			}
		case "OPPONENT", "PLAYER", "NAME", "ACCOUNT", "SCOPE":
			words, _ = env.Keyring().Accounts()
		case "COMMAND":
			if parent, _, err := cmd.Root().Find(args); err == nil {
				words = subcommands(parent)
			}
		case "FILE", "FILE|ID", "DIR", "DATA":
			return nil, cobra.ShellCompDirectiveDefault
		default:
			for _, group := range p.Groups {
				words = append(words, group.Completions[name]...)
			}
		}
		return words, cobra.ShellCompDirectiveNoFileComp
	}
}

func modeNames(env *Env, typedGame string) (modes []string) {
	g, _ := env.Games.Find(typedGame) // An unknown game has none.
	for _, mode := range g.Boards {
		modes = append(modes, mode.Name)
	}
	for _, mode := range g.Runs {
		modes = append(modes, mode.Name)
	}
	slices.Sort(modes)
	return slices.Compact(modes)
}
