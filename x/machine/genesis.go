package machine

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/internal/account"
	"github.com/arcade/arcade/x/internal/chain"
	"github.com/arcade/arcade/x/internal/council"
	"github.com/arcade/arcade/x/state"
)

const genesisFormat = 1

// Genesis is the app_state of a genesis file. Keys are in hex.
type Genesis struct {
	Format   int    `json:"format"`
	Protocol uint32 `json:"protocol"`
	// SignUp is "anyone", "invited" or, from protocol 2, "validators".
	SignUp     string             `json:"sign_up"`
	Games      []*pb.GameVersion  `json:"games"`
	Limits     pb.Limits          `json:"limits"`
	Accounts   []GenesisAccount   `json:"accounts"`
	Validators []GenesisValidator `json:"validators"`
}

// GenesisAccount is an account that exists from the start, and its active key.
type GenesisAccount struct {
	Name string `json:"name"`
	Key  string `json:"key"`
}

// GenesisValidator is a validator from the start: one of the accounts, and its
// consensus key.
type GenesisValidator struct {
	Account string `json:"account"`
	Key     string `json:"key"`
	Power   int64  `json:"power"`
}

// firstLimits stand in for any that a genesis leaves out, so they can never change.
func firstLimits() pb.Limits {
	return pb.Limits{BlockWork: 500_000_000, PlainGames: 1000, Challenges: 256, RunningMatches: 256, SpareRuns: 10}
}

// NewGenesis returns a genesis with open sign-up and the newest rules of the
// games, which still lacks its accounts and validators.
func NewGenesis(games game.Set) Genesis {
	genesis := Genesis{Format: genesisFormat, Protocol: Protocol, SignUp: "anyone", Limits: firstLimits()}
	for _, g := range games.Newest() {
		genesis.Games = append(genesis.Games, &pb.GameVersion{Name: g.Name, Rules: g.Rules})
	}
	return genesis
}

// ParseGenesis reads an app_state. It refuses a field that it does not know,
// because ignoring one could start a different chain.
func ParseGenesis(appState []byte) (Genesis, error) {
	var genesis Genesis
	decoder := json.NewDecoder(bytes.NewReader(appState))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&genesis)
	if genesis.Format > genesisFormat || err == nil && genesis.Format != genesisFormat {
		return Genesis{}, fmt.Errorf("app_state.format is %d, and this program reads format %d", genesis.Format, genesisFormat)
	}
	if err != nil {
		return Genesis{}, fmt.Errorf("app_state: %w", err)
	}
	return genesis, nil
}

// Init writes the first state, under the same guards as any later change. A refusal
// begins with the field of the genesis file that it is about.
func (m *Machine) Init(w state.Writer, chainID string, genesis Genesis) (err error) {
	defer catch(&err)
	signUp := pb.SignUp(pb.SignUp_value[strings.ToUpper(genesis.SignUp)])
	switch {
	case signUp == pb.SignUp_SIGN_UP_UNSET:
		return fmt.Errorf(`app_state.sign_up is "anyone", "invited" or "validators", not %q`, genesis.SignUp)
	case genesis.Protocol == 0:
		return errors.New("app_state.protocol is missing")
	case len(genesis.Validators) == 0:
		return errors.New("app_state.validators is empty")
	}
	if err := council.CheckSignUp(signUp, genesis.Protocol); err != nil {
		return fmt.Errorf("app_state.sign_up: %w", err)
	}
	ctx := chain.NewContext(w, m.games, Header{})
	limits := firstLimits()
	ctx.SetParams(&pb.Params{ChainId: chainID, Protocol: genesis.Protocol, SignUp: signUp, Limits: &limits})

	for i, a := range genesis.Accounts {
		key, err := pb.ParsePublicKey(a.Key)
		if err == nil {
			_, err = ctx.Atomically(func() error { return account.Create(ctx, &pb.CreateAccount{Name: a.Name, PublicKey: key}) })
		}
		if err != nil {
			return fmt.Errorf("app_state.accounts[%d]: %w", i, err)
		}
	}
	if err := councilModule.Apply(ctx, &pb.Change{Kind: &pb.Change_SetLimits{SetLimits: &genesis.Limits}}); err != nil {
		return fmt.Errorf("app_state.limits: %w", err)
	}
	for i, g := range genesis.Games {
		if err := councilModule.Apply(ctx, &pb.Change{Kind: &pb.Change_EnableGame{EnableGame: &pb.GameVersion{Name: g.GetName(), Rules: g.GetRules()}}}); err != nil {
			return fmt.Errorf("app_state.games[%d]: %w", i, err)
		}
	}
	for i, v := range genesis.Validators {
		key, err := pb.ParsePublicKey(v.Key)
		if err == nil {
			err = councilModule.Apply(ctx, &pb.Change{Kind: &pb.Change_AddValidator{AddValidator: &pb.Validator{Account: v.Account, PublicKey: key, Power: v.Power}}})
		}
		if err != nil {
			return fmt.Errorf("app_state.validators[%d]: %w", i, err)
		}
	}
	if err := m.Supports(ctx.Params()); err != nil {
		return fmt.Errorf("app_state.%s: %w", map[bool]string{true: "protocol", false: "games"}[genesis.Protocol > Protocol], err)
	}
	return nil
}
