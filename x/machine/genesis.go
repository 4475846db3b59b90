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
		return Genesis{}, fmt.Errorf("app_state has format %d, and this program reads format %d", genesis.Format, genesisFormat)
	}
	if err != nil {
		return Genesis{}, fmt.Errorf("app_state: %w", err)
	}
	return genesis, nil
}

// Init writes the first state, under the same guards as any later change.
func (m *Machine) Init(w state.Writer, chainID string, genesis Genesis) (err error) {
	defer catch(&err)
	signUp := pb.SignUp(pb.SignUp_value[strings.ToUpper(genesis.SignUp)])
	switch {
	case signUp == pb.SignUp_SIGN_UP_UNSET:
		return fmt.Errorf(`sign_up is "anyone", "invited" or "validators", not %q`, genesis.SignUp)
	case genesis.Protocol == 0:
		return errors.New("protocol is missing")
	case len(genesis.Validators) == 0:
		return errors.New("there is no validator")
	}
	if err := council.CheckSignUp(signUp, genesis.Protocol); err != nil {
		return err
	}
	ctx := chain.NewContext(w, m.games, Header{})
	limits := firstLimits()
	ctx.SetParams(&pb.Params{ChainId: chainID, Protocol: genesis.Protocol, SignUp: signUp, Limits: &limits})

	for _, a := range genesis.Accounts {
		key, err := pb.ParsePublicKey(a.Key)
		if err == nil {
			_, err = ctx.Atomically(func() error { return account.Create(ctx, &pb.CreateAccount{Name: a.Name, PublicKey: key}) })
		}
		if err != nil {
			return fmt.Errorf("account %q: %w", a.Name, err)
		}
	}
	changes := []*pb.Change{{Kind: &pb.Change_SetLimits{SetLimits: &genesis.Limits}}}
	for _, g := range genesis.Games {
		changes = append(changes, &pb.Change{Kind: &pb.Change_EnableGame{EnableGame: &pb.GameVersion{Name: g.GetName(), Rules: g.GetRules()}}})
	}
	for _, v := range genesis.Validators {
		key, err := pb.ParsePublicKey(v.Key)
		if err != nil {
			return fmt.Errorf("validator %q: %w", v.Account, err)
		}
		changes = append(changes, &pb.Change{Kind: &pb.Change_AddValidator{AddValidator: &pb.Validator{Account: v.Account, PublicKey: key, Power: v.Power}}})
	}
	for _, change := range changes {
		if err := councilModule.Apply(ctx, change); err != nil {
			return err
		}
	}
	return m.Supports(ctx.Params())
}
