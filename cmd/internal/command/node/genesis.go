package node

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/node"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	"github.com/arcade/arcade/cmd/internal/draw"
	"github.com/arcade/arcade/internal/power"
	"github.com/arcade/arcade/x/machine"
)

const (
	maxCardBytes = 64 << 10
	// usualPeerPort is the one that CometBFT's users open in their firewalls.
	usualPeerPort = "26656"
)

func genesisCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "genesis",
		Short: "Found a chain with others, without sharing a private key",
		Example: `  arcade genesis card ann ann.example > ann.json     everybody, on their own machine
  arcade genesis make ann.json ben.json cat.json     one of them, who hands genesis.json round
  arcade genesis install genesis.json                everybody, and then: arcade start`,
	}
	cmd.AddCommand(cardCommand(env), makeGenesisCommand(env), installGenesisCommand(env), showGenesisCommand(env))
	return cmd
}

func cardCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "card NAME ADDRESS",
		Short: "Make this home's node keys, and print the public card of them",
		Long: "Make this home's node keys, and print a card with their public halves. NAME is the account that\n" +
			"will vote for the node. ADDRESS is HOST or HOST:PORT, as the other validators reach this machine;\n" +
			"the node will take peers on that port (" + usualPeerPort + " unless given). Run again, it keeps the keys.",
		Example: "  arcade genesis card ann ann.example > ann.json",
	}
	where := addListenFlags(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if env.Home().HasChain() {
			return fmt.Errorf(`%s has a chain already: choose another --home, or see "arcade council apply"`, env.Home())
		}
		config, err := startingConfig(env)
		if err != nil {
			return err
		}
		where.apply(&config)
		host, port, err := net.SplitHostPort(arg.Word(args[1]))
		if err != nil {
			host, port = strings.Trim(arg.Word(args[1]), "[]"), usualPeerPort
		}
		if _, err := strconv.ParseUint(port, 10, 16); err != nil || strings.Contains(args[1], "/") {
			return arg.Usage("ADDRESS is HOST or HOST:PORT, not %q", args[1])
		}
		config.Name, config.P2P.Advertise, config.P2P.Listen = arg.Word(args[0]), net.JoinHostPort(host, port), net.JoinHostPort("0.0.0.0", port)
		if ip := net.ParseIP(host); ip.IsLoopback() || host == "localhost" {
			config.P2P.Listen = config.P2P.Advertise
		}
		if err := env.Home().Prepare(config); err != nil {
			return err
		}
		card, err := env.Home().Card()
		if err != nil {
			return err
		}
		return env.PrintJSON(card)
	}
	return cmd
}

// startingConfig keeps the settings of a home that was prepared before.
func startingConfig(env *command.Env) (node.Config, error) {
	if env.Home().HasConfig() {
		return env.Home().Config()
	}
	return node.DefaultConfig(), nil
}

func makeGenesisCommand(env *command.Env) *cobra.Command {
	var chain chainFlags
	var out string
	cmd := &cobra.Command{
		Use:     "make FILE...",
		Short:   "Write the genesis of a chain whose validators are those of the cards",
		Example: "  arcade genesis make ann.json ben.json cat.json dan.json --sign-up invited",
		RunE: func(_ *cobra.Command, args []string) error {
			if err := chain.check(); err != nil {
				return err
			}
			cards, err := readCards(env, args)
			if err != nil {
				return err
			}
			genesis := machine.NewGenesis(env.Games)
			genesis.SignUp = chain.signUp
			file, err := node.Found(cmp.Or(chain.chainID, node.NewChainID(node.Lasting)), genesis, cards)
			if err != nil {
				return err
			}
			founding, err := node.ReadFounding(file)
			if err != nil {
				return err
			}
			if err := writeGenesis(out, file); err != nil {
				return err
			}
			warnOfPowers(env, cards)
			return env.Print(founding, "%sSend %s to every validator, who runs:\n  arcade genesis install %[2]s", describeFounding(founding), out)
		},
	}
	chain.addRules(cmd)
	cmd.Flags().StringVar(&out, "out", "genesis.json", "the `FILE` to write")
	return cmd
}

// warnOfPowers says if the founders, who all get the same power, are too few.
func warnOfPowers(env *command.Env, cards []node.Card) {
	powers := map[string]int64{}
	for _, card := range cards {
		powers[card.Name] = node.DefaultPower
	}
	if warning := power.Warning(powers); warning != "" {
		env.Warn("Warning: %s", warning)
	}
}

func readCards(env *command.Env, files []string) (cards []node.Card, err error) {
	for _, name := range files {
		text, err := env.ReadInput(name, maxCardBytes)
		if err != nil {
			return nil, err
		}
		card, err := node.ParseCard(text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		cards = append(cards, card)
	}
	return cards, nil
}

func writeGenesis(name string, text []byte) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if os.IsExist(err) {
		return fmt.Errorf("%s exists already, and is never overwritten: choose another --out", name)
	} else if err != nil {
		return err
	}
	_, err = file.Write(text)
	return errors.Join(err, file.Close())
}

func describeFounding(founding node.Founding) string {
	return draw.Table("Chain\t"+founding.ChainID, "Genesis hash\t"+founding.GenesisHash, "First validators\t"+strings.Join(founding.Validators, ", "))
}

func installGenesisCommand(env *command.Env) *cobra.Command {
	var typedHash string
	cmd := &cobra.Command{
		Use:     "install FILE",
		Short:   "Give the home that made a card its genesis and its peers",
		Example: "  arcade genesis install genesis.json\n  arcade start",
		RunE: func(_ *cobra.Command, args []string) error {
			hash, err := arg.Hash("--genesis-hash", typedHash)
			if err != nil {
				return err
			}
			if !env.Home().HasConfig() {
				return fmt.Errorf(`%s has made no card: choose that home with --home, or follow the chain with "arcade init --join"`, env.Home())
			}
			file, err := env.ReadJSON(args[0], node.MaxGenesisBytes)
			if err != nil {
				return err
			}
			founding, err := env.Home().Install(file, hash)
			if err != nil {
				return fmt.Errorf("%s: %w", args[0], err)
			}
			return env.Print(founding, "%sCheck that every validator has this hash. The chain begins once over two thirds of them run:\n  arcade start%s",
				describeFounding(founding), env.HomeArgument())
		},
	}
	cmd.Flags().StringVar(&typedHash, "genesis-hash", "", "the `HASH` that the genesis must have")
	return cmd
}

func showGenesisCommand(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "show [FILE]",
		Short:   "Print the hash and the validators of a genesis: a file's, that of --node, or the home's",
		Example: "  arcade genesis show",
		RunE: func(_ *cobra.Command, args []string) error {
			name, file, err := chosenGenesis(env, args)
			if err != nil {
				return err
			}
			founding, err := node.ReadFounding(file)
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			return env.Print(founding, "%s", describeFounding(founding))
		},
	}
}

func chosenGenesis(env *command.Env, args []string) (name string, file []byte, err error) {
	switch {
	case len(args) == 0 && env.Flags.Node != "":
		connection, err := env.Client()
		if err == nil {
			file, err = connection.Genesis(env.Ctx)
		}
		return "the genesis of " + env.Flags.Node, file, err
	case len(args) == 0 && !env.Home().HasChain():
		return "", nil, fmt.Errorf("%s has no chain: choose a home with --home, or name a genesis file", env.Home())
	}
	name = append(args, env.Home().GenesisPath())[0]
	file, err = env.ReadJSON(name, node.MaxGenesisBytes)
	return name, file, err
}
