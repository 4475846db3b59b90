package eos

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	"github.com/arcade/arcade/cmd/internal/keyring"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

func setCommand(env *command.Env) *cobra.Command {
	contract := &cobra.Command{
		Use:   "contract ACCOUNT GAME [WASM] [ABI]",
		Short: "Let an account's name stand for a board game in push action and get table",
		Long: `Let an account's name stand for a board game in push action and get table.
As with cleos, GAME may be a folder, and files may follow. Their name picks the game, and nothing is read from them.`,
		Example: "  arcade set contract tttaccount tictactoe -p tttaccount\n  arcade set contract tttaccount ./ tictactoe.wasm tictactoe.abi",
	}
	flags := addPushFlags(env, contract)
	contract.RunE = env.Online(func(node *client.Client, args []string) error {
		// The code names the game where it is given, and else its folder does.
		g, err := arg.BoardGame(env.Games, contractName(args[min(2, len(args)-1)]))
		if err != nil {
			return err
		}
		if flags.permission == "" && env.Flags.As == "" {
			flags.permission = args[0]
		}
		return push(env, node, flags, keyring.Active, func(string) ([]pb.ActionKind, error) {
			return []pb.ActionKind{&pb.Action_SetContract{SetContract: &pb.SetContract{Account: arg.Word(args[0]), Game: g.Name}}}, nil
		})
	})
	cmd := &cobra.Command{Use: "set", Short: "Let an account's name stand for a game"}
	cmd.AddCommand(contract)
	return cmd
}

// contractName returns the name of a contract's folder or file, which for "." is the working folder's.
func contractName(path string) string {
	path = strings.ReplaceAll(path, `\`, "/")
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	name := arg.Word(filepath.Base(path))
	switch extension := filepath.Ext(name); extension {
	case ".wasm", ".wast", ".abi":
		return strings.TrimSuffix(name, extension)
	}
	return name
}

// walletCommand answers the step with which the tutorials begin.
func walletCommand(*command.Env) *cobra.Command {
	return &cobra.Command{
		Use: "wallet [WORD...]", Hidden: true, DisableFlagParsing: true,
		RunE: func(*cobra.Command, []string) error {
			return errors.New(`there is no wallet to create or unlock, so skip this step. Keys are files in the home, which "arcade key list" shows`)
		},
	}
}
