package eos

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/app/trust"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	"github.com/arcade/arcade/cmd/internal/command/internal/proof"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// keyTries is how often an account is read if its active key changes meanwhile.
const keyTries = 3

func proveInfo(env *command.Env, prover *proof.Prover, node *client.Client, _ []string) error {
	rows, asOf, err := prover.Prove(node, "params")
	if err != nil {
		return err
	}
	params, ok := rows[0].(*pb.Params)
	if !ok {
		return errors.New("the chain that the validators signed has no parameters, and is no Arcade chain")
	}
	info := paramsRow(params)
	info["height"], info["app_hash"], info["time"], info["verified"] = asOf.Height, asOf.AppHash, asOf.Time, asOf
	return env.PrintJSON(info)
}

// proveAccount asks the node which keys an account has, and prints those that it can prove.
func proveAccount(env *command.Env, prover *proof.Prover, node *client.Client, args []string) error {
	name := arg.Word(args[0])
	for range keyTries {
		hint, _ := node.Account(env.Ctx, name) // The proof says whether there is one.
		paths := []string{"account/" + name}
		for _, key := range hint.Keys {
			if public, err := pb.ParsePublicKey(key.PublicKey); err == nil {
				paths = append(paths, fmt.Sprintf("key/%s/%x", name, []byte(public)))
			}
		}
		slices.Sort(paths)
		rows, asOf, err := prover.Prove(node, slices.Compact(paths)...)
		if err != nil {
			return err
		}
		account, exists := rows[0].(*pb.Account)
		if !exists {
			return pb.Code_UNKNOWN_ACCOUNT.Errorf("there is no account %q: proved %s", name, asOf)
		}
		if keys := proof.RowsOf[*pb.Key](rows); slices.ContainsFunc(keys, (*pb.Key).GetActive) {
			return env.PrintJSON(struct {
				row.Account
				Verified proof.Verified `json:"verified"`
			}{row.AccountOf(account, keys...), asOf})
		}
	}
	return fmt.Errorf("%w: the node does not show the active key of %s", trust.ErrUnproved, name)
}

// proveTable reads the one row that a query's bounds select.
func proveTable(env *command.Env, prover *proof.Prover, node *client.Client, query client.TableQuery, args []string) error {
	contract, host, table := arg.Word(args[0]), arg.Word(args[1]), arg.Word(args[2])
	challenger, idText, hasID := strings.Cut(arg.Word(query.Lower), "/")
	id, err := strconv.ParseUint(cmp.Or(idText, "0"), 10, 64)
	if oneRow := table == "games" && !hasID || table == "matches" && hasID; !oneRow || err != nil || arg.Word(query.Lower) != arg.Word(query.Upper) || challenger == "" {
		return arg.Usage("--verify proves one row, since no proof shows that a list is whole: in games give --lower NAME --upper NAME, and in matches NAME/ID for both")
	}
	if err := cmp.Or(pb.CheckName(host), pb.CheckName(challenger)); err != nil {
		return err
	}
	if query.Index < 0 || query.Index > 2 {
		return arg.Usage("--index is 1 (by host) or 2 (by challenger), not %d", query.Index)
	}
	if query.Index == 2 {
		host, challenger = challenger, host
	}
	game, err := proveContract(env, prover, node, contract)
	if err != nil {
		return err
	}
	rows, asOf, err := prover.Prove(node, proof.MatchPath(game, host, challenger, id))
	if err != nil {
		return err
	}
	page := row.Page[any]{Rows: []any{}}
	for _, m := range proof.RowsOf[*pb.Match](rows) {
		var data any = row.GameOf(m)
		if table == "matches" {
			data = row.MatchOf(m)
		}
		if query.ShowPayer {
			data = map[string]any{"data": data, "payer": m.Host}
		}
		page.Rows = append(page.Rows, data)
	}
	return env.PrintJSON(struct {
		row.Page[any]
		Verified proof.Verified `json:"verified"`
	}{page, asOf})
}

// proveContract returns the game that a name stands for: itself if the chain has
// enabled it, and else the contract of the account.
func proveContract(env *command.Env, prover *proof.Prover, node *client.Client, name string) (string, error) {
	rows, asOf, err := prover.Prove(node, "params", "account/"+name)
	if err != nil {
		return "", err
	}
	params, _ := rows[0].(*pb.Params)
	account, _ := rows[1].(*pb.Account)
	if g, err := env.Games.Find(name); err == nil && slices.ContainsFunc(params.GetGames(), func(v *pb.GameVersion) bool { return v.Name == g.Name }) {
		return g.Name, nil
	}
	if account.GetContract() == "" {
		return "", pb.Code_UNKNOWN_GAME.Errorf("%q is neither a game nor an account with a contract: proved %s", name, asOf)
	}
	return account.Contract, nil
}
