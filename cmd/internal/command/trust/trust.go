package trust

import (
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/trust"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	"github.com/arcade/arcade/cmd/internal/command/internal/proof"
	"github.com/arcade/arcade/cmd/internal/draw"
	"github.com/arcade/arcade/cmd/internal/pins"
)

func trustCommand(env *command.Env) *cobra.Command {
	var height int64
	var hash string
	var fromNode, unpin, forget bool
	cmd := &cobra.Command{
		Use:   "trust [FILE]",
		Short: "Show or pin the validators that --verify, certificates and audit start from",
		Long: "Show or pin the validators that --verify, certificates and audit start from.\n" +
			"FILE is a genesis.json, or what this command prints with --json. Without a pin, a home trusts its own genesis.",
		Example: `  arcade trust                                    whom this home trusts
  arcade trust genesis.json                       a genesis from someone you trust
  arcade trust --height 812 --hash 5D2F…          a block, as "arcade get block 812" shows it to them
  arcade trust --from-node --node friend:8888     take this node's word, once`,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			byHeader := cmd.Flags().Changed("height")
			switch {
			case len(args) > 0 && (byHeader || fromNode || unpin):
				return arg.Usage("give a FILE, --height with --hash, --from-node or --unpin, and only one of them")
			case len(args) > 0:
				err = pinFile(env, args[0])
			case byHeader:
				err = pinHeader(env, height, hash)
			case fromNode:
				err = pinFromNode(env)
			case unpin:
				err = env.Pins().Unpin()
			}
			if err == nil && forget {
				err = env.Pins().Forget()
			}
			if err != nil {
				return err
			}
			prover := proof.New(env)
			if _, err := prover.Root(); errors.Is(err, proof.ErrNoRoot) && (unpin || forget) {
				return env.Print(struct{}{}, "This home trusts nobody.")
			}
			return printTrust(env, prover)
		},
	}
	flags := cmd.Flags()
	flags.Int64Var(&height, "height", 0, "pin the validators of the block at this `HEIGHT`")
	flags.StringVar(&hash, "hash", "", "that block's `HASH`, from someone you trust")
	flags.BoolVar(&fromNode, "from-node", false, "pin the genesis that the node gives, on its word alone")
	flags.BoolVar(&unpin, "unpin", false, "remove the pin")
	flags.BoolVar(&forget, "forget", false, "forget the heights that were seen, as after a chain was restored from a backup")
	cmd.MarkFlagsRequiredTogether("height", "hash")
	cmd.MarkFlagsMutuallyExclusive("height", "from-node", "unpin")
	return cmd
}

func pinFile(env *command.Env, name string) error {
	pin, err := proof.ReadPin(env, name)
	if err != nil {
		return err
	}
	return env.Pins().Pin(pin)
}

func pinHeader(env *command.Env, height int64, typed string) error {
	hash := strings.TrimPrefix(arg.Word(typed), "0x")
	if raw, err := hex.DecodeString(hash); err != nil || len(raw) != 32 || height < 1 {
		return arg.Usage("--height is a number from 1, and --hash is 64 hexadecimal digits")
	}
	node, err := env.Client()
	if err != nil {
		return err
	}
	root, err := trust.FromHeader(env.Ctx, node, height, strings.ToUpper(hash))
	if err != nil {
		return err
	}
	return env.Pins().Pin(pins.Pin{Root: root})
}

func pinFromNode(env *command.Env) error {
	node, err := env.Client()
	if err != nil {
		return err
	}
	pin, err := proof.NodeGenesis(env, node)
	if err != nil {
		return err
	}
	if err := env.Pins().Pin(pin); err != nil {
		return err
	}
	env.Warn(`Note: this pin rests on the word of %s. Compare its hash with what "arcade trust" shows to someone you trust.`, node.URL())
	return nil
}

func printTrust(env *command.Env, prover *proof.Prover) error {
	root, err := prover.Root()
	if err != nil {
		return err
	}
	reader, err := env.Pins().Reader(root.Root)
	if err != nil {
		return err
	}
	lines := []string{"ACCOUNT\tKEY\tPOWER"}
	for _, v := range root.Validators {
		lines = append(lines, fmt.Sprintf("%s\t%s\t%d", cmp.Or(v.Account, "-"), v.PublicKey, v.Power))
	}
	shown := struct {
		Format int `json:"format"`
		proof.TrustedRow
		Seen int64 `json:"seen"`
	}{pins.Format, root.Row(), max(reader.Floor, reader.Root.Height-1)}
	return env.Print(shown, "By %s, these validators sign %s from height %d:\n%sTheir hash is %s.\nNo state from before height %d is accepted.",
		root.Source, root.ChainID, root.Height, draw.Table(lines...), shown.ValidatorsHash, shown.Seen)
}
