// Package cli is the arcade command: a node, a client, a terminal player and a bot
// in one program.
//
// A chain with games of your own is a main package that calls [Main] with them:
//
//	func main() { cli.Main(connectfour.Game(), tictactoe.Game()) }
package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/client"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
)

// The exit statuses.
const (
	exitDone = iota
	exitFailed
	exitUsage
)

// Main runs the command line with the given games, and ends the process.
func Main(games ...game.Game) {
	ctx, release := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// The first signal asks the command to stop, and a second ends it.
	context.AfterFunc(ctx, release)
	c := &call{ctx: ctx, games: games, stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	os.Exit(c.run(os.Args[1:]))
}

func (c *call) commands() *cobra.Command {
	root := &cobra.Command{
		Use:   filepath.Base(strings.TrimSuffix(os.Args[0], ".exe")),
		Short: "A referee and scoreboard that nobody has to trust",
		Example: `  arcade dev                                   start a chain with the accounts alice and bob
  arcade create tictactoe bob --as alice       in another terminal
  arcade move tictactoe bob b2 --as alice`,
		SilenceErrors: true,
		SilenceUsage:  true,
		Version:       buildVersion(),
	}
	c.addGlobalFlags(root)
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, command := range commands {
			command.GroupID = title
			root.AddCommand(command)
		}
	}
	group("Playing",
		c.playCommand(),
		c.gamesCommand(),
		c.topCommand(),
		c.replayCommand(),
		c.watchCommand(),
		c.submitCommand(),
		c.verifyCommand(),
		c.exportCommand(),
	)
	group("Two-player games",
		c.createCommand(), c.moveCommand(), c.showCommand(), c.undoCommand(), c.restartCommand(), c.closeCommand(),
		c.challengeCommand(), c.acceptCommand(), c.declineCommand(), c.withdrawCommand(), c.resignCommand(), c.drawCommand(),
		c.inboxCommand(), c.lobbyCommand(), c.historyCommand(), c.versusCommand(),
	)
	group("Bots", c.botCommand(), c.seriesCommand())
	group("Accounts", c.accountCommand(), c.keyCommand())
	group("As with cleos", c.pushCommand(), c.getCommand(), c.setCommand())
	group("Checking", c.trustCommand(), c.auditCommand())
	group("Nodes",
		c.devCommand(), c.initCommand(), c.startCommand(),
		c.testnetCommand(), c.genesisCommand(), c.councilCommand(), c.backupCommand(), c.restoreCommand(),
	)
	root.AddCommand(c.versionCommand())
	return root
}

func (c *call) run(args []string) int {
	if err := c.games.Validate(); err != nil {
		c.warn("this program's games are not well formed: %s", err)
		return exitFailed
	}
	cobra.EnableCommandSorting = false
	root := c.commands()
	root.SetArgs(args)
	root.SetOut(c.stdout)
	root.SetErr(c.stderr)
	root.InitDefaultCompletionCmd()
	root.SetHelpCommand(helpCommand())
	root.InitDefaultHelpCmd()
	c.prepare(root)

	command, err := root.ExecuteContextC(c.ctx)
	c.rememberSent()
	_, misused := errors.AsType[usageError](err)
	switch {
	case err == nil:
		return exitDone
	case errors.Is(err, errReported):
		return exitFailed
	case misused || !c.began:
		c.warn("Error: %s\nUsage: %s\nSee \"%s --help\".", strings.TrimSpace(err.Error()), command.UseLine(), command.CommandPath())
		return exitUsage
	}
	c.warn("Error: %s", explain(err))
	return exitFailed
}

// waysOut follow the refusals whose remedy lies in the home, of which the chain knows nothing.
var waysOut = map[pb.Code]string{
	pb.Code_WRONG_CHAIN:     "If another chain has taken the port of this home's node, start that node on a free one; else check --home and --node.",
	pb.Code_UNKNOWN_KEY:     `The key was replaced or revoked, or is of another chain: compare "arcade key list" with "arcade get account NAME".`,
	pb.Code_OUTCOME_UNKNOWN: `Before you repeat the command, ask "arcade get tx HASH".`,
	pb.Code_KEY_EXPIRED:     `Renew it with "arcade account authorize", where the active key is.`,
}

// explain adds a refusal's code, or the way out of a common trouble.
func explain(err error) string {
	switch code := pb.CodeOf(err); {
	case waysOut[code] != "":
		return fmt.Sprintf("%s (code %d, %s). %s", err, code, code, waysOut[code])
	case code != pb.Code_OK:
		return fmt.Sprintf("%s (code %d, %s)", err, code, code)
	case errors.Is(err, context.Canceled):
		return "interrupted"
	case errors.Is(err, client.ErrUnreachable) && errors.Is(err, context.DeadlineExceeded):
		return err.Error() + ". It gave no answer in time: check that it is not suspended, overloaded or behind a firewall."
	case errors.Is(err, client.ErrUnreachable):
		return err.Error() + `. Start one with "arcade dev" or "arcade start", or name another with --node.`
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		return err.Error() + ". Check who owns it and may write to it, or choose another place; for the home, that is --home."
	}
	return err.Error()
}

// errReported fails a command that has said why already.
var errReported = errors.New("failed")

// usageError is a command line that makes no sense, whatever the chain holds.
type usageError struct{ error }

func usage(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }
