package node

import (
	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/node"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	"github.com/arcade/arcade/cmd/internal/draw"
)

func backupCommand(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "backup FILE",
		Short: "Copy a stopped node's home into one file",
		Long: "Copy the whole home into one new file. Its node must be stopped. The file holds the home's\n" +
			"private keys, the validator's without a passphrase, so keep it as safe as the home.",
		Example: "  arcade backup monday.tar.gz",
		RunE: func(_ *cobra.Command, args []string) error {
			if args[0] == "-" {
				return arg.Usage("a backup holds private keys, so it goes to a file and not to standard output")
			}
			backup, err := env.Home().Backup(env.Ctx, args[0])
			if err != nil {
				return err
			}
			return env.Print(struct {
				File string `json:"file"`
				node.Backup
			}{args[0], backup}, "Saved the chain %s in %s. It holds private keys: keep it safe.", backup.ChainID, args[0])
		},
	}
}

func restoreCommand(env *command.Env) *cobra.Command {
	var options node.RestoreOptions
	cmd := &cobra.Command{
		Use:   "restore FILE",
		Short: "Make a new home from a backup",
		Long: "Check a backup and make a home of it. The home must be new or empty.\n" +
			"A backup does not know what the node signed afterwards, and two nodes with one key\n" +
			"sign conflicting blocks. So it takes --validator or --follower.",
		Example: "  arcade restore monday.tar.gz --home copy --follower\n  arcade restore monday.tar.gz --validator --sign-above 48210",
		RunE: func(_ *cobra.Command, args []string) (err error) {
			if options.Validator && options.Follower {
				return arg.Usage("a node is restored as --validator or as --follower, not as both")
			}
			if options.SignAbove < 0 || options.SignAbove > 0 && !options.Validator {
				return arg.Usage("--sign-above takes a height, and goes with --validator")
			}
			from, err := env.OpenInput(args[0])
			if err != nil {
				return err
			}
			defer from.Close()
			backup, err := env.Home().Restore(env.Ctx, from, options)
			if err != nil {
				return err
			}
			start, advice := "start", ""
			if options.Follower {
				advice = "\nIt has new keys. Before you start it, check name, http.listen and all of [p2p] in config/config.toml."
			} else if backup.Kind == node.Dev {
				start = "dev"
			}
			return env.Print(struct {
				Home node.Home `json:"home"`
				node.Backup
			}{env.Home(), backup}, "Restored the chain %s as of %s.%s Start it with:\n  arcade %s%s",
				backup.ChainID, backup.Made.Local().Format(draw.TimeLayout), advice, start, env.HomeArgument())
		},
	}
	cmd.Flags().BoolVar(&options.Validator, "validator", false, "keep the validator's key: the old node will never run again")
	cmd.Flags().Int64Var(&options.SignAbove, "sign-above", 0, "sign nothing up to this `HEIGHT`, such as the chain's latest")
	cmd.Flags().BoolVar(&options.Follower, "follower", false, "give the node new keys, so that it can run beside the old one")
	return cmd
}
