// Package ownnode makes, upgrades and runs the chain of which the home's node is the only validator.
package ownnode

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/node"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/signing"
	"github.com/arcade/arcade/cmd/internal/keyring"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/machine"
)

// Chain describes a new chain. Without an ID it gets a random one.
type Chain struct {
	ID, SignUp string
	Accounts   []string
}

// DevConfig is the config of a new home for trying things out.
func DevConfig() node.Config {
	config := node.DefaultConfig()
	config.Kind, config.Log.Level = node.Dev, "warn"
	return config
}

// CreateChain sets up the home as the only validator of a new chain.
func CreateChain(env *command.Env, config node.Config, chain Chain) error {
	home := env.Home()
	if err := home.Prepare(config); err != nil {
		return err
	}
	genesis := machine.NewGenesis(env.Games)
	genesis.SignUp = chain.SignUp
	for _, name := range chain.Accounts {
		key, _, err := signing.EnsureKey(env, name, keyring.Active)
		if err != nil {
			return err
		}
		genesis.Accounts = append(genesis.Accounts, machine.GenesisAccount{Name: name, Key: key.PublicHex()})
	}
	if err := home.AddValidator(&genesis); err != nil {
		return err
	}
	file, err := node.GenesisFile(cmp.Or(chain.ID, node.NewChainID(config.Kind)), genesis)
	if err != nil {
		return err
	}
	return home.SetGenesis(file)
}

// Upgrade has the chain's one validator vote in whatever this program knows and
// the chain does not.
func Upgrade(env *command.Env, connection *client.Client, validator, signUp string) error {
	info, err := connection.Info(env.Ctx)
	if err != nil {
		return err
	}
	var changes []*pb.Change
	for protocol := info.Protocol + 1; protocol <= machine.Protocol; protocol++ {
		changes = append(changes, &pb.Change{Kind: &pb.Change_RaiseProtocol{RaiseProtocol: protocol}})
	}
	for _, g := range env.Games.Newest() {
		if !slices.ContainsFunc(info.Games, func(on *pb.GameVersion) bool { return on.Name == g.Name && on.Rules >= g.Rules }) {
			changes = append(changes, &pb.Change{Kind: &pb.Change_EnableGame{EnableGame: &pb.GameVersion{Name: g.Name, Rules: g.Rules}}})
		}
	}
	if signUp != "" && signUp != info.SignUp {
		changes = append(changes, &pb.Change{Kind: &pb.Change_SetSignUp{SetSignUp: pb.SignUp(pb.SignUp_value[strings.ToUpper(signUp)])}})
	}
	if len(changes) == 0 {
		return nil
	}
	if validators, err := connection.Validators(env.Ctx); err != nil || len(validators) > 1 {
		env.Warn(`This chain has other validators, so an upgrade takes a vote: see "arcade council".`)
		return err
	}
	signer, err := signing.Signer(env, validator, keyring.Active)
	if err != nil {
		return err
	}
	for _, change := range changes {
		receipt, err := signer.Send(env.Ctx, &pb.Action_Propose{Propose: change})
		if err == nil && change.GetSetSignUp() == pb.SignUp_SIGN_UP_UNSET {
			_, err = signer.Send(env.Ctx, &pb.Action_Ready{Ready: &pb.Ready{Id: receipt.IDs[0]}})
		}
		if err != nil {
			return fmt.Errorf("upgrading the chain: %w", err)
		}
		if protocol := change.GetRaiseProtocol(); protocol != 0 {
			env.Warn("Upgraded the chain to protocol %d. Older releases can still play on it, but can no longer run its node.", protocol)
		} else if g := change.GetEnableGame(); g != nil {
			env.Warn("Switched on version %d of the rules of %s.", g.Rules, g.Name)
		}
	}
	return nil
}
