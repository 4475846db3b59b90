package command

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/node"
	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	"github.com/arcade/arcade/cmd/internal/keyring"
	"github.com/arcade/arcade/cmd/internal/pins"
	"github.com/arcade/arcade/x/game"
)

// Env is what every command gets: the process's streams, the global flags, and the home
// and node that those name. A helper that only some commands need is a function of a
// package of its own, and takes the Env as an argument.
type Env struct {
	// Ctx ends with Ctrl-C.
	Ctx                   context.Context
	Games                 game.Set
	Stdin, Stdout, Stderr *os.File
	// Flags are empty until the command line is parsed, so read them only in RunE.
	Flags Flags
	// Passphrase is kept once it was read from a file or chosen, since standard input
	// can be read only once.
	Passphrase string

	connection *client.Client
}

// Flags are the flags that every command has.
type Flags struct {
	Home, Node, As, PassphraseFile string
	JSON                           bool
}

func (f *Flags) addTo(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringVar(&f.Home, "home", "", "the `DIR` of config, keys and data ($ARCADE_HOME, else ~/.arcade)")
	flags.StringVar(&f.Node, "node", "", "the node's `URL` ($ARCADE_NODE, else the home's own node)")
	flags.StringVarP(&f.Node, "url", "u", "", "--node, as cleos spells it")
	_ = flags.MarkHidden("url")
	flags.StringVar(&f.As, "as", "", "the `NAME` that signs ($ARCADE_AS, else the home's only account)")
	flags.StringVar(&f.PassphraseFile, "passphrase-file", "", "a `FILE` with the keys' passphrase (else $ARCADE_PASSPHRASE, else a prompt)")
	flags.BoolVar(&f.JSON, "json", false, "print JSON alone, one object a line")
}

// Home returns the folder of config, keys and data. It may not exist yet.
func (env *Env) Home() node.Home {
	own, _ := os.UserHomeDir() // Without one, the working folder serves.
	dir := cmp.Or(env.Flags.Home, os.Getenv("ARCADE_HOME"), "~/.arcade")
	// A shell does not expand the tilde in --home=~/x.
	if rest, ok := strings.CutPrefix(dir, "~/"); ok {
		dir = filepath.Join(own, rest)
	}
	return node.Home(dir)
}

// Keyring returns the home's keys.
func (env *Env) Keyring() keyring.Ring { return keyring.In(env.Home()) }

// Pins returns the home's record of whom it trusts.
func (env *Env) Pins() pins.Folder { return pins.In(env.Home()) }

// HomeArgument returns what a suggested command needs in order to mean this home.
func (env *Env) HomeArgument() string {
	if env.Flags.Home == "" {
		return ""
	}
	if strings.ContainsAny(env.Flags.Home, " \t'$&;()") {
		return fmt.Sprintf(" --home %q", env.Flags.Home)
	}
	return " --home " + env.Flags.Home
}

// checkHome refuses a home that could never hold anything. One that does not exist yet will do.
func (env *Env) checkHome() error {
	if info, err := os.Stat(string(env.Home())); err == nil && !info.IsDir() {
		return fmt.Errorf("the home %s is not a folder: choose another with --home or ARCADE_HOME", env.Home())
	}
	return nil
}

// Client returns the connection to the node, which it does not try yet.
func (env *Env) Client() (*client.Client, error) {
	if env.connection != nil {
		return env.connection, nil
	}
	if address := cmp.Or(env.Flags.Node, os.Getenv("ARCADE_NODE")); address != "" {
		connection, err := env.Connect(address)
		if err != nil {
			return nil, arg.Usage("%w", err)
		}
		return connection, nil
	}
	home := env.Home()
	if first := node.TestnetHome(string(home), 0); !home.HasConfig() && first.HasChain() {
		home = first // Whoever names a testnet's folder means that chain, and not one on the default port.
	}
	address, err := home.URL()
	if err != nil {
		return nil, err
	}
	if _, err := env.Connect(address); err != nil {
		return nil, err
	}
	// Another chain may have taken the port since this home's node stopped.
	if genesis, err := home.Genesis(); err == nil {
		env.connection.PinChain(genesis.ChainID)
	}
	return env.connection, nil
}

// Connect makes the node at an address the command's node, whatever the flags say.
func (env *Env) Connect(address string) (connection *client.Client, err error) {
	env.connection, err = client.New(address)
	return env.connection, err
}

// Online makes the RunE of a command that needs the node.
func (env *Env) Online(run func(node *client.Client, args []string) error) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) error {
		connection, err := env.Client()
		if err != nil {
			return err
		}
		return run(connection, args)
	}
}
