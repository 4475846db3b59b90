package ownnode

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"strings"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/node"
	"github.com/arcade/arcade/cmd/internal/command"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// Borrow calls use with the command's node. If that is the home's own and is not
// running, it is run for the while. A home without a chain gets one, as from "arcade dev".
// Borrow then returns the command that runs it again.
func Borrow(env *command.Env, use func(*client.Client) error) (restart string, err error) {
	connection, err := env.Client()
	if err != nil {
		return "", err
	}
	if !ownNodeIsDown(env, connection) {
		return "", use(connection)
	}
	config, err := borrowedConfig(env)
	if err != nil {
		return "", err
	}
	if restart = "start"; config.Kind == node.Dev {
		restart = "dev"
	}
	return restart, runWhile(env, config, use)
}

func runWhile(env *command.Env, config node.Config, use func(*client.Client) error) error {
	running, err := node.Start(env.Home(), config, env.Games, env.Stderr)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(env.Ctx)
	defer cancel()
	env.Ctx = ctx
	go func() {
		<-running.Halted()
		cancel()
	}()
	env.Warn("No node was running, so this command runs the one of %s until it ends, at %s", env.Home(), running.URL())
	connection, err := env.Connect(running.URL())
	if err == nil && config.Kind == node.Dev {
		err = Upgrade(env, connection, config.Name, "")
	}
	if err == nil {
		err = use(connection)
	}
	if fault := running.Stop(); fault != nil {
		return fmt.Errorf("the node has stopped: %w", fault)
	}
	return err
}

// borrowedConfig serves where the home's node last did, so that a page that is open goes on.
// A new chain, or one whose port is taken, gets a free one.
func borrowedConfig(env *command.Env) (config node.Config, err error) {
	home := env.Home()
	isNew := !home.HasChain()
	if isNew && home.HasConfig() {
		return config, fmt.Errorf(`%s has a config but no chain yet: finish setting it up, or choose another --home`, home)
	}
	if isNew {
		if err := CreateChain(env, DevConfig(), Chain{SignUp: "anyone"}); err != nil {
			return config, err
		}
	}
	if config, err = home.Config(); isNew || err != nil {
		config.SetPort(0)
		return config, err
	}
	config.Log.Level = "warn"
	last, _ := home.URL() // Without one, any port serves.
	port, _ := strconv.Atoi(last[strings.LastIndexByte(last, ':')+1:])
	config.SetPort(port)
	listener, taken := net.Listen("tcp", config.HTTP.Listen)
	if taken != nil {
		config.SetPort(0)
		return config, nil //nolint:nilerr // That was only a trial of the port.
	}
	return config, listener.Close()
}

func ownNodeIsDown(env *command.Env, connection *client.Client) bool {
	home := env.Home()
	if cmp.Or(env.Flags.Node, os.Getenv("ARCADE_NODE")) != "" || node.TestnetHome(string(home), 0).HasChain() {
		return false
	}
	// A home with neither a chain nor a key has nothing to do with whatever serves on the default port.
	if keys, _ := env.Keyring().Accounts(); len(keys) == 0 && !home.HasConfig() {
		return true
	}
	info, err := connection.Info(env.Ctx)
	if genesis, unfounded := home.Genesis(); err == nil && unfounded == nil {
		return info.ChainID != genesis.ChainID // Another chain has taken its port.
	}
	return errors.Is(err, client.ErrUnreachable) || pb.CodeOf(err) == pb.Code_WRONG_CHAIN
}
