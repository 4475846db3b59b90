package row

import (
	"encoding/hex"
	"strings"
	"time"

	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
)

// Info is a chain as one node has it.
type Info struct {
	ChainID string `json:"chain_id"`
	Height  int64  `json:"height"`
	// AppHash is the root of the state after Height, in upper-case hex.
	AppHash  string `json:"app_hash"`
	Protocol uint32 `json:"protocol"`
	// SignUp says who may create an account: anyone, any member by invitation, or only the validators' accounts.
	SignUp string            `json:"sign_up" enum:"anyone,invited,validators"`
	Games  []*pb.GameVersion `json:"games"`
	Limits *pb.Limits        `json:"limits"`
	// Time is the node's own clock.
	Time time.Time `json:"time"`
}

// Rules describes a game that is enabled.
type Rules struct {
	Name    string   `json:"name"`
	Title   string   `json:"title"`
	Help    string   `json:"help"`
	Rules   uint32   `json:"rules"`
	Aliases []string `json:"aliases"`
	// Matches are the modes for two players.
	Matches []Mode `json:"matches"`
	// Runs are the modes for one player.
	Runs []Mode `json:"runs"`
}

// Mode describes one way to play a game.
type Mode struct {
	Name    string `json:"name"`
	Summary string `json:"summary"`
	// TickMS is set for a run in real time.
	TickMS float64    `json:"tick_ms,omitempty"`
	Keys   []game.Key `json:"keys,omitempty"`
	// Submission is set in a mode for one player.
	Submission *Submission `json:"submission,omitempty"`
}

// Submission is what it takes to encode a run's log, to keep it valid, and to declare its work.
type Submission struct {
	// Inputs counts the different inputs, which are numbered from 0.
	Inputs int `json:"inputs"`
	// The work of a log is TickWork for each tick and InputWork for each input.
	TickWork  uint64 `json:"tick_work"`
	InputWork uint64 `json:"input_work"`

	MaxTicks         uint32 `json:"max_ticks"`
	MaxInputsPerTick int    `json:"max_inputs_per_tick"`
	MaxBytes         int    `json:"max_bytes"`
	MaxWork          uint64 `json:"max_work"`
}

func submissionOf(mode game.RunMode) *Submission {
	perTick := game.MaxInputsPerTick
	if mode.Tick == 0 {
		perTick = 1
	}
	return &Submission{mode.Inputs, mode.TickWork, mode.InputWork, mode.MaxTicks, perTick, game.MaxLogBytes, game.MaxWork}
}

// RulesOf describes a game.
func RulesOf(g game.Game) Rules {
	rules := Rules{g.Name, g.Title, g.Help, g.Rules, append([]string{}, g.Aliases...), []Mode{}, []Mode{}}
	for _, mode := range g.Boards {
		rules.Matches = append(rules.Matches, Mode{Name: mode.Name, Summary: mode.Summary})
	}
	for _, mode := range g.Runs {
		rules.Runs = append(rules.Runs, Mode{mode.Name, mode.Summary, float64(mode.Tick) / float64(time.Millisecond), mode.Keys, submissionOf(mode)})
	}
	return rules
}

// Account is a name on the chain.
type Account struct {
	Name    string `json:"name"`
	Creator string `json:"creator"`
	// Contract is the game that the name stands for in EOS-style commands.
	Contract string `json:"contract"`
	Bot      bool   `json:"bot"`
	// Suspended is set while a vote of the validators bars the account from signing anything.
	Suspended bool  `json:"suspended,omitempty"`
	Keys      []Key `json:"keys,omitempty"`
}

// Key is a key that may sign for an account.
type Key struct {
	PublicKey string    `json:"public_key"`
	Role      string    `json:"role" enum:"active,play"`
	Expires   time.Time `json:"expires,omitzero"`
	// Nonce is the highest that the key can no longer use.
	Nonce uint64 `json:"nonce"`
}

// AccountOf returns a stored account with any of its keys, the active one first.
func AccountOf(a *pb.Account, keys ...*pb.Key) Account {
	account := Account{Name: a.Name, Creator: a.Creator, Contract: a.Contract, Bot: a.Bot, Suspended: a.Suspended}
	for _, k := range keys {
		key := Key{hex.EncodeToString(k.PublicKey), "play", timeOf(k.Expires), k.HighestNonce()}
		if k.Active {
			key.Role = "active"
			account.Keys = append([]Key{key}, account.Keys...)
		} else {
			account.Keys = append(account.Keys, key)
		}
	}
	return account
}

// Validator is a consensus key, and the account that votes for it.
type Validator struct {
	Account   string `json:"account"`
	PublicKey string `json:"public_key"`
	Power     int64  `json:"power"`
}

// ValidatorOf returns a stored validator.
func ValidatorOf(v *pb.Validator) Validator {
	return Validator{v.Account, hex.EncodeToString(v.PublicKey), v.Power}
}

// Proposal is a change that the validators vote on.
type Proposal struct {
	ID       uint64   `json:"id"`
	Proposer string   `json:"proposer"`
	Change   Change   `json:"change"`
	Yes      []string `json:"yes"`
	No       []string `json:"no"`
	Ready    []string `json:"ready"`
	// Awaited are those who have yet to say that they are ready.
	Awaited []string `json:"awaited"`
	Verdict string   `json:"verdict" enum:"pending,enacted,rejected,void,expired"`
	Height  int64    `json:"height"`
	// Expires is when the proposal lapses unless it is decided. Under protocol 1 it never does.
	Expires time.Time `json:"expires,omitzero"`
}

// Change is what a proposal would do. Exactly one field is set.
type Change struct {
	AddValidator    *Validator      `json:"add_validator,omitempty"`
	RemoveValidator string          `json:"remove_validator,omitempty"`
	EnableGame      *pb.GameVersion `json:"enable_game,omitempty"`
	SetLimits       *pb.Limits      `json:"set_limits,omitempty"`
	SetSignUp       string          `json:"set_sign_up,omitempty" enum:"anyone,invited,validators"`
	RaiseProtocol   uint32          `json:"raise_protocol,omitempty"`
	// Suspend names an account that may then sign nothing, and leaves the leaderboards.
	Suspend string `json:"suspend,omitempty"`
	// Reinstate names an account whose suspension ends.
	Reinstate string `json:"reinstate,omitempty"`
}

// ProposalOf returns a stored proposal, without those whom it awaits.
func ProposalOf(p *pb.Proposal) Proposal {
	list := func(names []string) []string { return append([]string{}, names...) }
	return Proposal{
		ID: p.Id, Proposer: p.Proposer, Change: changeOf(p.Change), Yes: list(p.Yes), No: list(p.No), Ready: list(p.Ready), Awaited: list(nil),
		Verdict: strings.ToLower(strings.TrimPrefix(p.Verdict.String(), "VERDICT_")), Height: p.Height, Expires: timeOf(p.Expires),
	}
}

func changeOf(c *pb.Change) Change {
	change := Change{
		RemoveValidator: c.GetRemoveValidator(), EnableGame: c.GetEnableGame(), SetLimits: c.GetSetLimits(), RaiseProtocol: c.GetRaiseProtocol(),
		Suspend: c.GetSuspend(), Reinstate: c.GetReinstate(),
	}
	if v := c.GetAddValidator(); v != nil {
		change.AddValidator = new(ValidatorOf(v))
	}
	if signUp := c.GetSetSignUp(); signUp != pb.SignUp_SIGN_UP_UNSET {
		change.SetSignUp = strings.ToLower(signUp.String())
	}
	return change
}
