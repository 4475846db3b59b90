package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/node"
	"github.com/arcade/arcade/cmd/internal/keyring"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/machine"
)

// listenFlags say where a node serves.
type listenFlags struct {
	command        *cobra.Command
	port, peerPort uint16
	listen         string
}

func addListenFlags(command *cobra.Command) *listenFlags {
	f := &listenFlags{command: command}
	command.Flags().Uint16Var(&f.port, "port", 8888, "the port to serve on; 0 picks a free one")
	command.Flags().StringVar(&f.listen, "listen", "", "the `ADDR` to listen on, such as 0.0.0.0 to let friends in (default loopback)")
	return f
}

// withPeerPort is for a command whose node others may have to reach through a firewall.
func (f *listenFlags) withPeerPort() *listenFlags {
	f.command.Flags().Uint16Var(&f.peerPort, "peer-port", 0, "the port that other nodes connect to (default a free one, which the home keeps)")
	return f
}

func (f *listenFlags) apply(config *node.Config) {
	if f.peerPort != 0 {
		config.SetPeerPort(int(f.peerPort))
	}
	if f.command.Flags().Changed("port") {
		config.SetPort(int(f.port))
	}
	if f.listen != "" {
		config.Listen(f.listen)
	}
}

// chainFlags describe a new chain.
type chainFlags struct {
	accounts        []string
	signUp, chainID string
}

func addChainFlags(command *cobra.Command, accounts ...string) *chainFlags {
	f := new(chainFlags)
	command.Flags().StringSliceVar(&f.accounts, "accounts", accounts, "the `NAMES` to make keys and accounts for")
	f.addRules(command)
	return f
}

func (f *chainFlags) addRules(command *cobra.Command) {
	command.Flags().StringVar(&f.signUp, "sign-up", "anyone", "who may create an account on a new chain: anyone, or only the invited")
	command.Flags().StringVar(&f.chainID, "chain-id", "", "the name of a new chain (default a random one)")
}

// check puts the flags in the chain's spelling.
func (f *chainFlags) check() error {
	if f.signUp = word(f.signUp); f.signUp != "anyone" && f.signUp != "invited" {
		return usage("--sign-up is anyone or invited, not %q", f.signUp)
	}
	var names []string
	for _, typed := range f.accounts {
		if err := pb.CheckName(word(typed)); err != nil {
			return usageError{err}
		}
		if !slices.Contains(names, word(typed)) {
			names = append(names, word(typed))
		}
	}
	f.accounts = names
	return nil
}

// createChain makes the home that of a new chain's only validator.
func (c *call) createChain(config node.Config, chain *chainFlags) error {
	home := c.home()
	if err := home.Prepare(config); err != nil {
		return err
	}
	genesis := machine.NewGenesis(c.games)
	genesis.SignUp = chain.signUp
	for _, name := range chain.accounts {
		key, _, err := c.ensureKey(name, keyring.Active)
		if err != nil {
			return err
		}
		genesis.Accounts = append(genesis.Accounts, machine.GenesisAccount{Name: name, Key: key.PublicHex()})
	}
	if err := home.AddValidator(&genesis); err != nil {
		return err
	}
	file, err := node.GenesisFile(cmp.Or(chain.chainID, node.NewChainID(config.Kind)), genesis)
	if err != nil {
		return err
	}
	return home.SetGenesis(file)
}

func (c *call) initCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "init",
		Short:   "Make the home of a node that is meant to last, on a new chain or one that it joins",
		Example: "  arcade init --accounts alice --sign-up invited\n  arcade init --join http://friend:8888\n  arcade start",
	}
	chain, where, join := addChainFlags(command), addListenFlags(command).withPeerPort(), addJoinFlags(command)
	name := command.Flags().String("name", "", "the account that votes for this node (default validator, or with --join a random one)")
	command.RunE = func(*cobra.Command, []string) error {
		if err := cmp.Or(chain.check(), join.checkUse(command)); err != nil {
			return err
		}
		config, err := c.startingConfig()
		if err != nil {
			return err
		}
		joining := command.Flags().Changed("join")
		if joining && !c.home().HasConfig() {
			config.Name = newNodeName()
		}
		config.Name = cmp.Or(word(*name), config.Name)
		where.apply(&config)
		if joining {
			return c.join(join, config, chain.accounts)
		}
		if c.home().HasChain() {
			return fmt.Errorf(`%s has a chain already: run it with "arcade start", or choose another --home`, c.home())
		}
		config.Kind = node.Lasting
		if err := c.createChain(config, chain); err != nil {
			return err
		}
		genesis, err := c.home().Genesis()
		if err != nil {
			return err
		}
		return c.print(map[string]any{"home": c.home(), "chain_id": genesis.ChainID},
			"Made the chain %s in %s. Start it with:\n  arcade start%s", genesis.ChainID, c.home(), c.homeArgument())
	}
	return command
}

// homeArgument is what a suggested command needs in order to mean this home.
func (c *call) homeArgument() string {
	if c.homeFlag == "" {
		return ""
	}
	if strings.ContainsAny(c.homeFlag, " \t'$&;()") {
		return fmt.Sprintf(" --home %q", c.homeFlag)
	}
	return " --home " + c.homeFlag
}

func (c *call) startCommand() *cobra.Command {
	command := &cobra.Command{Use: "start", Short: "Run the home's node", Example: "  arcade start --listen 0.0.0.0"}
	where := addListenFlags(command).withPeerPort()
	command.RunE = func(*cobra.Command, []string) error {
		switch home := c.home(); {
		case home.HasChain():
		case node.TestnetHome(string(home), 0).HasChain():
			return fmt.Errorf(`%s holds a testnet: run it with "arcade testnet start %[1]s"`, home)
		case home.HasConfig():
			return fmt.Errorf(`%s has no chain yet: give it the founders' with "arcade genesis install", or one of its own with "arcade init"`, home)
		default:
			return fmt.Errorf(`%s has no chain: make one with "arcade init", or try things out with "arcade dev"`, home)
		}
		config, err := c.home().Config()
		if err != nil {
			return err
		}
		where.apply(&config)
		return c.runNode(config, func(*node.Node) (string, error) { return "", nil })
	}
	return command
}

// runNode serves until Ctrl-C or a fault. Once the node is up, ready may finish
// setting it up, and returns what else to tell the user.
func (c *call) runNode(config node.Config, ready func(*node.Node) (string, error)) error {
	display := &syncDisplay{out: c.stderr}
	running, err := node.Start(c.home(), config, c.games, display)
	if err != nil {
		return err
	}
	advice, err := ready(running)
	if err == nil {
		err = c.announce(running, advice)
	}
	if err == nil {
		display.follow(running, c.ctx.Done())
	}
	if fault := running.Stop(); fault != nil {
		return fmt.Errorf("the node has stopped: %w", fault)
	}
	if c.ctx.Err() != nil {
		return nil //nolint:nilerr // Ctrl-C is the usual way to stop, whatever it cut short.
	}
	return err
}

func servingLine(running *node.Node) map[string]string {
	line := map[string]string{"node": running.URL(), "rpc": running.URL(), "chain_id": running.ChainID()}
	if shared := running.SharedURL(); shared != "" {
		line["shared"] = shared
	}
	return line
}

func (c *call) announce(running *node.Node, advice string) error {
	line := servingLine(running)
	if shared := line["shared"]; shared != "" {
		advice = fmt.Sprintf("Friends can open %s, or use it as --node.\n%s", shared, advice)
	}
	return c.print(line, "The chain %s serves at %s\n%sCtrl-C stops it.", running.ChainID(), running.URL(), advice)
}
