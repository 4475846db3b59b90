// Package command runs a command line, and gives each command its environment, [Env].
//
// The commands themselves are in the packages below this one, a package for each
// [Group] of the help. To add a command, write a [Constructor] in its group's package
// and list it in that package's group.go. Its Use line then gives it the check of its
// arguments and their completion.
//
// What several groups share is in the packages under internal: arg reads arguments,
// signing finds who signs, matches finds the match that is meant, and proof checks
// a node's answers.
package command

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	"github.com/arcade/arcade/cmd/internal/interrupt"
	"github.com/arcade/arcade/x/game"
)

// The exit statuses.
const (
	exitDone = iota
	exitFailed
	exitUsage
)

// Constructor makes a command. It is called before the command line is parsed.
type Constructor func(*Env) *cobra.Command

// Group is a section of the help.
type Group struct {
	Title    string
	Commands []Constructor
	// Completions holds the values of the arguments that only this group has, by their
	// names in its Use lines.
	Completions map[string][]string
}

// Program is a whole command-line program.
type Program struct {
	// Release is the version of a released build, and else empty.
	Release string
	Games   game.Set
	Groups  []Group
}

// Run runs a command line, and returns the exit status.
func (p Program) Run(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), interrupt.Signals...)
	// The first signal asks the command to stop, and a second ends the process.
	context.AfterFunc(ctx, stop)
	env := &Env{Ctx: ctx, Games: p.Games, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	if err := env.Games.Validate(); err != nil {
		env.Warn("this program's games are not well formed: %s", err)
		return exitFailed
	}
	root := p.rootCommand(env)
	root.SetArgs(args)
	// An error from before a command has begun is cobra's, and is about the command line.
	began := false
	walk(root, func(cmd *cobra.Command) {
		p.addCompletions(env, cmd)
		addChecks(env, cmd, &began)
	})

	cmd, err := root.ExecuteContextC(env.Ctx)
	rememberSent(env)
	switch {
	case err == nil:
		return exitDone
	case errors.Is(err, ErrReported):
		return exitFailed
	case arg.IsUsage(err) || !began:
		env.Warn("Error: %s\nUsage: %s\nSee \"%s --help\".", strings.TrimSpace(err.Error()), cmd.UseLine(), cmd.CommandPath())
		return exitUsage
	}
	env.Warn("Error: %s", Explain(err))
	return exitFailed
}

func (p Program) rootCommand(env *Env) *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   filepath.Base(strings.TrimSuffix(os.Args[0], ".exe")),
		Short: "A referee and scoreboard that nobody has to trust",
		Example: `  arcade dev                                   start a chain with the accounts alice and bob
  arcade create tictactoe bob --as alice       in another terminal
  arcade move tictactoe bob b2 --as alice`,
		SilenceErrors: true,
		SilenceUsage:  true,
		Version:       p.version(),
	}
	env.Flags.addTo(root)
	for _, group := range p.Groups {
		root.AddGroup(&cobra.Group{ID: group.Title, Title: group.Title + ":"})
		for _, construct := range group.Commands {
			cmd := construct(env)
			cmd.GroupID = group.Title
			root.AddCommand(cmd)
		}
	}
	root.AddCommand(versionCommand(env, root.Version))
	root.SetOut(env.Stdout)
	root.SetErr(env.Stderr)
	root.InitDefaultCompletionCmd()
	root.SetHelpCommand(helpCommand())
	root.InitDefaultHelpCmd()
	return root
}

// walk visits a command and all below it.
func walk(cmd *cobra.Command, visit func(*cobra.Command)) {
	visit(cmd)
	for _, child := range cmd.Commands() {
		walk(child, visit)
	}
}

// rememberSent makes later proofs include the transactions that this command sent.
func rememberSent(env *Env) {
	if env.connection == nil {
		return
	}
	if chainID, height := env.connection.Committed(); height > 0 {
		_ = env.Pins().SawBlock(chainID, height) // The transaction stands, and a verified read reports the trouble.
	}
}
