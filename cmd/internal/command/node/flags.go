package node

import (
	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/node"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	"github.com/arcade/arcade/cmd/internal/command/internal/ownnode"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// listenFlags say where a node serves.
type listenFlags struct {
	cmd            *cobra.Command
	port, peerPort uint16
	listen         string
}

func addListenFlags(cmd *cobra.Command) *listenFlags {
	f := &listenFlags{cmd: cmd}
	cmd.Flags().Uint16Var(&f.port, "port", 8888, "the port to serve on; 0 picks a free one")
	cmd.Flags().StringVar(&f.listen, "listen", "", "the `ADDR` to listen on, such as 0.0.0.0 to let friends in (default loopback)")
	return f
}

// withPeerPort is for a command whose node others may have to reach through a firewall.
func (f *listenFlags) withPeerPort() *listenFlags {
	f.cmd.Flags().Uint16Var(&f.peerPort, "peer-port", 0, "the port that other nodes connect to (default a free one, which the home keeps)")
	return f
}

func (f *listenFlags) apply(config *node.Config) {
	if f.peerPort != 0 {
		config.SetPeerPort(int(f.peerPort))
	}
	if f.cmd.Flags().Changed("port") {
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

func addChainFlags(cmd *cobra.Command, accounts ...string) *chainFlags {
	f := new(chainFlags)
	cmd.Flags().StringArrayVar(&f.accounts, "accounts", accounts, "the `NAMES` to make keys and accounts for")
	f.addRules(cmd)
	return f
}

func (f *chainFlags) addRules(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.signUp, "sign-up", "anyone", "who may sign up on a new chain: anyone, invited (any member invites) or validators (only they invite)")
	cmd.Flags().StringVar(&f.chainID, "chain-id", "", "the name of a new chain (default a random one)")
}

// check puts the flags in the chain's spelling.
func (f *chainFlags) check() error {
	f.signUp = arg.Word(f.signUp)
	if _, err := arg.SignUp("--sign-up", f.signUp); err != nil {
		return err
	}
	f.accounts = arg.Words(f.accounts)
	for _, name := range f.accounts {
		if err := pb.CheckName(name); err != nil {
			return arg.Usage("%w", err)
		}
	}
	return nil
}

func (f *chainFlags) create(env *command.Env, config node.Config) error {
	return ownnode.CreateChain(env, config, ownnode.Chain{ID: f.chainID, SignUp: f.signUp, Accounts: f.accounts})
}
