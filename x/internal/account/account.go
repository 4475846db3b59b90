// Package account keeps named accounts and the keys that may sign for them.
package account

import (
	"encoding/hex"
	"strconv"
	"strings"

	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/internal/chain"
	"github.com/arcade/arcade/x/suggest"
)

const (
	accountPrefix chain.Key = "account/"
	// An index, so that a transaction's signer can be checked without decoding a row.
	suspendedAccounts chain.Key = "~as/" // name
	// neighbours is how many names on each side are compared with an unknown one.
	neighbours = 24
)

var accounts = chain.Table[pb.Account, *pb.Account]{
	Prefix: accountPrefix,
	Key:    func(a *pb.Account) chain.Key { return RowKey(a.Name) },
	Indexes: func(a *pb.Account) []chain.Key {
		if a.Suspended {
			return []chain.Key{suspendedAccounts.Name(a.Name)}
		}
		return nil
	},
	Paths: []chain.Path{{Pattern: "account/NAME", Key: func(p chain.PathParts) chain.Key { return RowKey(p.Names[0]) }}},
}

// RowKey returns the key of an account's row.
func RowKey(name string) chain.Key { return accountPrefix.Name(name) }

// Get returns an account, or a refusal that suggests the name that was meant.
func Get(s chain.State, name string) (*pb.Account, error) {
	if account := accounts.Get(s, RowKey(name)); account != nil {
		return account, nil
	}
	before := chain.Range{From: accountPrefix, To: RowKey(name), Reverse: true}
	after := chain.Range{From: RowKey(name), To: accountPrefix.End()}
	var names []string
	for _, key := range append(s.Keys(before, neighbours), s.Keys(after, neighbours)...) {
		names = append(names, strings.TrimSuffix(string(key[len(accountPrefix):]), "\x00"))
	}
	if nearest := suggest.Nearest(name, names); nearest != "" {
		return nil, pb.Code_UNKNOWN_ACCOUNT.Errorf("the account %.40q does not exist; did you mean %q?", name, nearest)
	}
	return nil, pb.Code_UNKNOWN_ACCOUNT.Errorf("the account %.40q does not exist", name)
}

// List returns accounts in the order of their names, starting at from.
func List(s chain.State, from string, limit int) []*pb.Account {
	return accounts.List(s, chain.Range{From: accountPrefix + chain.Key(from), To: accountPrefix.End()}, limit)
}

// Existing returns an account that a row names. Accounts are never deleted.
func Existing(s chain.State, name string) *pb.Account {
	account, err := Get(s, name)
	chain.Must(err)
	return account
}

// CheckInPlay refuses an account that does not exist, or is suspended.
func CheckInPlay(s chain.State, name string) error {
	if _, err := Get(s, name); err != nil {
		return err
	}
	return checkNotSuspended(s, name)
}

func checkNotSuspended(s chain.State, name string) error {
	if s.Has(suspendedAccounts.Name(name)) {
		return pb.Code_SUSPENDED.Errorf("the account %s is suspended by a vote of the validators", name)
	}
	return nil
}

// Suspend bars an account from signing anything, or lifts the bar.
func Suspend(ctx *chain.Context, name string, suspended bool) {
	account := Existing(ctx.State, name)
	account.Suspended = suspended
	accounts.Put(ctx, account)
}

// invite also serves a sign-up, which Authenticate has allowed by then.
func (mod Module) invite(ctx *chain.Context, action *pb.CreateAccount) error {
	if ctx.Params().SignUp == pb.SignUp_VALIDATORS && !mod.IsValidator(ctx.State, ctx.Signer) {
		return errOnlyValidatorsInvite
	}
	return Create(ctx, action)
}

var errOnlyValidatorsInvite = pb.Code_INVITATION_NEEDED.Errorf("on this chain only the account of a validator can create one")

// Create makes an account, invited by the signer unless it is the signer.
func Create(ctx *chain.Context, action *pb.CreateAccount) error {
	if err := checkNew(ctx.State, action); err != nil {
		return err
	}
	account := &pb.Account{Name: action.Name}
	if ctx.Signer != action.Name {
		account.Creator = ctx.Signer
	}
	accounts.Put(ctx, account)
	keys.Put(ctx, &pb.Key{Account: action.Name, PublicKey: action.PublicKey, Active: true})
	ctx.Emit(&pb.Event{Type: "create_account", By: ctx.Signer, Detail: action.Name})
	return nil
}

func checkNew(s chain.State, action *pb.CreateAccount) error {
	if err := pb.CheckName(action.Name); err != nil {
		return err
	}
	if s.Has(RowKey(action.Name)) {
		return pb.Code_ACCOUNT_EXISTS.Errorf("the account %s exists already: choose another name", action.Name)
	}
	return checkPublicKey(action.PublicKey)
}

// setContract lets the signer's name stand for a game.
func setContract(ctx *chain.Context, action *pb.SetContract) error {
	if err := ctx.Authority(action.Account); err != nil {
		return err
	}
	if action.Game != "" {
		if _, _, err := ctx.BoardMode(action.Game, 0, ""); err != nil {
			return err
		}
	}
	update(ctx, func(a *pb.Account) { a.Contract = action.Game })
	ctx.Emit(&pb.Event{Type: "set_contract", By: ctx.Signer, Detail: action.Game})
	return nil
}

// declareBot records whether a program plays the signer's account.
func (mod Module) declareBot(ctx *chain.Context, action *pb.DeclareBot) error {
	update(ctx, func(a *pb.Account) { a.Bot = action.Bot })
	mod.MarkBot(ctx, ctx.Signer, action.Bot)
	ctx.Emit(&pb.Event{Type: "declare_bot", By: ctx.Signer, Detail: strconv.FormatBool(action.Bot)})
	return nil
}

func update(ctx *chain.Context, change func(*pb.Account)) {
	account := accounts.Get(ctx.State, RowKey(ctx.Signer))
	change(account)
	accounts.Put(ctx, account)
}

func emitKey(ctx *chain.Context, action string, publicKey []byte) {
	ctx.Emit(&pb.Event{Type: action, By: ctx.Signer, Detail: hex.EncodeToString(publicKey)})
}
