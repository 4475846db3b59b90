package eos

import (
	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	"github.com/arcade/arcade/cmd/internal/command/internal/proof"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

func getCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{Use: "get", Short: "Read tables, accounts, transactions and blocks as JSON"}
	reader := func(use, short, example string, read func(node *client.Client, args []string) (any, error)) *cobra.Command {
		child := &cobra.Command{Use: use, Short: short, Example: example, RunE: env.Online(func(node *client.Client, args []string) error {
			answer, err := read(node, args)
			if err != nil {
				return err
			}
			return env.PrintJSON(answer)
		})}
		cmd.AddCommand(child)
		return child
	}
	proof.Provable(env, reader("info", "Print the chain's ID, height and app hash", "  arcade get info",
		func(node *client.Client, _ []string) (any, error) { return node.Info(env.Ctx) }), proveInfo)
	proof.Provable(env, reader("account NAME", "Print an account and its keys", "  arcade get account alice",
		func(node *client.Client, args []string) (any, error) { return node.Account(env.Ctx, arg.Word(args[0])) }), proveAccount)
	cmd.AddCommand(rowCommand(env))
	reader("tx HASH", "Print a transaction and its result", "  arcade get tx 5D2F…",
		func(node *client.Client, args []string) (any, error) { return node.Tx(env.Ctx, arg.Word(args[0])) }).Aliases = []string{"transaction"}
	reader("block HEIGHT", "Print a block with its transactions", "  arcade get block 2",
		func(node *client.Client, args []string) (any, error) {
			height, err := arg.ID(args[0])
			if err != nil {
				return nil, arg.Usage("%q is not a height, which is a number from 1", args[0])
			}
			return node.Block(env.Ctx, int64(height))
		})

	var query client.TableQuery
	flags := proof.Provable(env, reader("table CONTRACT SCOPE TABLE", "Print the rows that SCOPE hosts in the table games or matches",
		"  arcade get table tictactoe alice games\n  arcade get table gomoku bob matches --index 2 --limit 50",
		func(node *client.Client, args []string) (any, error) {
			if query.Limit < 1 {
				return nil, arg.Usage("--limit takes a number from 1")
			}
			query.Code, query.Scope, query.Table = args[0], args[1], args[2]
			page, err := node.Table(env.Ctx, query)
			if err == nil && len(page.Rows) == 0 {
				// As on EOS, an unknown scope is merely empty. It is usually a slip, though.
				if _, err := node.Account(env.Ctx, arg.Word(query.Scope)); pb.CodeOf(err) == pb.Code_UNKNOWN_ACCOUNT {
					env.Warn("Note: %s", err)
				}
			}
			return page, err
		}), func(env *command.Env, prover *proof.Prover, node *client.Client, args []string) error {
		return proveTable(env, prover, node, query, args)
	}).Flags()
	flags.StringVarP(&query.Lower, "lower", "L", "", "the first `KEY`")
	flags.StringVarP(&query.Upper, "upper", "U", "", "the last `KEY`")
	flags.IntVarP(&query.Limit, "limit", "l", 10, "the most rows")
	flags.BoolVarP(&query.Reverse, "reverse", "r", false, "start from the last key")
	flags.IntVar(&query.Index, "index", 1, "2 makes SCOPE the challenger, and the key the host")
	flags.StringVar(&query.KeyType, "key-type", "", "name gives next_key as an EOS number")
	flags.BoolVar(&query.ShowPayer, "show-payer", false, "wrap each row with its host, as payer")
	return cmd
}
