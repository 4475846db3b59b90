package eos

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	"github.com/arcade/arcade/cmd/internal/command/internal/signing"
	"github.com/arcade/arcade/cmd/internal/keyring"
	"github.com/arcade/arcade/internal/field"
	"github.com/arcade/arcade/internal/text"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

const maxDataBytes = 1 << 20

// pushFlags are how cleos users say who signs and what becomes of the transaction.
type pushFlags struct {
	permission, expiration, chainID string
	noBroadcast                     bool
}

func addPushFlags(env *command.Env, cmd *cobra.Command) *pushFlags {
	f, flags := new(pushFlags), cmd.Flags()
	flags.StringVarP(&f.permission, "permission", "p", "", "who signs: `NAME`, NAME@active or NAME@play (default --as)")
	flags.StringVarP(&f.expiration, "expiration", "x", "2m", "how long the transaction is valid; a bare number is seconds")
	flags.BoolVarP(&f.noBroadcast, "no-broadcast", "d", false, "print the signed transaction in base64, and do not send it")
	flags.StringVar(&f.chainID, "chain-id", "", "sign for this chain, without asking the node")
	flags.BoolVarP(&env.Flags.JSON, "json", "j", false, "print JSON alone, one object a line")
	return f
}

// push signs the actions that build returns, and sends or prints them.
func push(env *command.Env, node *client.Client, f *pushFlags, need keyring.Role, build func(signer string) ([]pb.ActionKind, error)) error {
	name, permission, _ := strings.Cut(arg.Word(f.permission), "@")
	switch permission {
	case "active", "owner":
		need = keyring.Active
	case "play":
		need = keyring.Play
	case "":
	default:
		return arg.Usage("the permission is active or play, not %q", permission)
	}
	lifetime, err := row.ParseDuration(f.expiration)
	if err != nil {
		lifetime, err = time.ParseDuration(f.expiration + "s")
	}
	if err != nil {
		return arg.Usage("--expiration takes seconds, or a length of time such as 10m, not %q", f.expiration)
	}
	if name == "" {
		if name, err = signing.Me(env); err != nil {
			return err
		}
	}
	actions, err := build(name)
	if err != nil {
		return err
	}
	signer, err := signing.Signer(env, name, need)
	if err != nil {
		return err
	}
	if signer.Lifetime = lifetime; f.chainID != "" {
		node.PinChain(f.chainID)
	}
	if !f.noBroadcast {
		receipt, err := signer.Send(env.Ctx, actions...)
		return printReceipt(env, receipt, err)
	}
	tx, err := signer.Sign(env.Ctx, actions...)
	if err != nil {
		return err
	}
	return env.Print(map[string]any{"hash": pb.TxHash(tx), "tx": tx}, "%s", base64.StdEncoding.EncodeToString(tx))
}

func printReceipt(env *command.Env, receipt row.Receipt, err error) error {
	if err != nil {
		return err
	}
	return env.Print(receipt, "executed transaction: %s in block %d", receipt.Hash, receipt.Height)
}

// contract returns the game that a name stands for: its own, or an account's.
func contract(env *command.Env, node *client.Client, name string) (string, error) {
	g, unknown := arg.BoardGame(env.Games, name)
	if g.Name != "" {
		return g.Name, unknown
	}
	account, err := node.Account(env.Ctx, arg.Word(name))
	switch {
	case pb.CodeOf(err) == pb.Code_UNKNOWN_ACCOUNT:
		return "", unknown
	case err == nil && account.Contract == "":
		return "", fmt.Errorf(`the account %s has no contract: run "arcade set contract %s GAME", or name a game`, account.Name, account.Name)
	}
	return account.Contract, err
}

// readData returns JSON that was typed, or is in a file or on standard input.
func readData(env *command.Env, typed string) ([]byte, error) {
	inline := text.Decode([]byte(typed)) // "$(cat FILE)" keeps the file's byte order mark.
	if looksLikeJSON(inline) || len(bytes.TrimSpace(inline)) == 0 {
		return restoreQuotes(inline), nil
	}
	data, err := env.ReadJSON(typed, maxDataBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%.80q is neither JSON nor a file", typed)
	}
	return restoreQuotes(data), err
}

func pushCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{Use: "push", Short: "Send a contract's action, or a whole transaction"}
	cmd.AddCommand(pushActionCommand(env), pushTransactionCommand(env))
	return cmd
}

func pushActionCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "action CONTRACT ACTION DATA",
		Short: "Sign and send one action",
		Long: `Sign and send one action. CONTRACT is a board game, or an account that stands for one.
DATA is a JSON object, an array in this order, a file, or - for standard input:

  create    challenger, host
  move      challenger, host, by, row, column
            challenger, host, by, move       (the move's text, such as "c3-d4" or "pass")
            challenger, host, by, mvt        (mvt is an object of row and column)
  restart   challenger, host, by             (also undo, resign and draw)
  close     challenger, host

create may add mode. The others may add id, for a challenged match, and revision.`,
		Example: `  arcade push action tictactoe create '{"challenger":"bob","host":"alice"}' -p alice@active
  arcade push action tictactoe move '["bob","alice","alice",0,0]' -p alice`,
	}
	flags := addPushFlags(env, cmd)
	cmd.RunE = env.Online(func(node *client.Client, args []string) error {
		return push(env, node, flags, keyring.Play, func(signer string) ([]pb.ActionKind, error) {
			gameName, err := contract(env, node, args[0])
			if err != nil {
				return nil, err
			}
			data, err := readData(env, args[2])
			if err != nil {
				return nil, err
			}
			action, err := parseAction(gameName, args[1], data, signer)
			return []pb.ActionKind{action}, err
		})
	})
	return cmd
}

func pushTransactionCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "transaction DATA",
		Short: "Send several actions that succeed or fail together, or a transaction signed before",
		Long:  "DATA is JSON with a list of actions, or the base64 that --no-broadcast printed: typed, in a file, or - for standard input.",
		Example: `  arcade push transaction -p alice '{"actions":[
    {"account":"tictactoe","name":"create","data":["bob","alice"]},
    {"account":"tictactoe","name":"move","data":["bob","alice","alice",1,1]}]}'`,
	}
	flags := addPushFlags(env, cmd)
	cmd.RunE = env.Online(func(node *client.Client, args []string) error {
		data := []byte(args[0])
		if _, _, notTx := pb.DecodeTx(fromBase64(data)); notTx != nil {
			var err error
			if data, err = readData(env, args[0]); err != nil {
				return err
			}
		}
		if signed := fromBase64(data); len(signed) > 0 {
			receipt, err := node.Submit(env.Ctx, signed)
			return printReceipt(env, receipt, err)
		}
		transaction, err := parseTransaction(data)
		if err != nil {
			return err
		}
		if flags.permission, err = transaction.permission(flags.permission); err != nil {
			return err
		}
		return push(env, node, flags, keyring.Play, func(signer string) ([]pb.ActionKind, error) { return parseActions(env, node, transaction, signer) })
	})
	return cmd
}

// fromBase64 returns nil unless its argument is base64, however it was wrapped.
func fromBase64(encoded []byte) []byte {
	data, err := base64.StdEncoding.DecodeString(string(bytes.Join(bytes.Fields(encoded), nil)))
	if err != nil {
		return nil
	}
	return data
}

// eosTransaction is a transaction as cleos takes it.
type eosTransaction struct {
	Actions []struct {
		Account, Name string
		Authorization []struct{ Actor, Permission string }
		Data          json.RawMessage
	}
}

func parseTransaction(data []byte) (transaction eosTransaction, err error) {
	if err := checkJSON(data); err != nil {
		return transaction, err
	}
	if err := field.ReadJSON(data, &transaction, field.StrictJSON); err != nil {
		return transaction, fmt.Errorf(`a transaction is {"actions":[{"account","name","authorization","data"}]}: %w`, err)
	}
	return transaction, nil
}

// permission returns who signs: the one given on the command line, else the one that
// the actions name. All of them must be one account.
func (t eosTransaction) permission(given string) (string, error) {
	for i, action := range t.Actions {
		for _, named := range action.Authorization {
			given = cmp.Or(given, named.Actor+"@"+named.Permission)
			if signer, _, _ := strings.Cut(arg.Word(given), "@"); signer != arg.Word(named.Actor) {
				return "", fmt.Errorf("action %d: missing authority of %s: a transaction has one signer, and here it is %s", i+1, named.Actor, signer)
			}
		}
	}
	return given, nil
}

func parseActions(env *command.Env, node *client.Client, transaction eosTransaction, signer string) ([]pb.ActionKind, error) {
	var actions []pb.ActionKind
	for i, listed := range transaction.Actions {
		gameName, err := contract(env, node, listed.Account)
		var action pb.ActionKind
		if err == nil {
			action, err = parseAction(gameName, listed.Name, listed.Data, signer)
		}
		if err != nil {
			return nil, fmt.Errorf("action %d: %w", i+1, err)
		}
		actions = append(actions, action)
	}
	return actions, nil
}
