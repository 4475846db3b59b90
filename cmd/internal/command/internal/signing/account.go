package signing

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
)

// Councillor returns the account that a council command acts as: the one that --as names,
// else that of the home's node.
func Councillor(env *command.Env) (string, error) {
	if Named(env) != "" || !env.Home().HasConfig() {
		return Me(env)
	}
	return nodeAccount(env)
}

// nodeAccount returns the account that votes for the home's node: the validator, or
// proposed validator, that has the node's key. Failing that, it is the name in the config.
func nodeAccount(env *command.Env) (string, error) {
	card, err := env.Home().Card()
	if err != nil {
		return "", err
	}
	node, err := env.Client()
	if err != nil {
		return "", err
	}
	// What cannot be read here fails again in the command itself.
	validators, _ := node.Validators(env.Ctx)
	proposals, _ := node.Proposals(env.Ctx, client.Paging{Limit: 100})
	for _, p := range proposals.Rows {
		if p.Verdict == "pending" && p.Change.AddValidator != nil {
			validators = append(validators, *p.Change.AddValidator)
		}
	}
	validators = slices.DeleteFunc(validators, func(v row.Validator) bool { return v.PublicKey != card.ValidatorKey })
	if len(validators) > 0 && !slices.ContainsFunc(validators, func(v row.Validator) bool { return v.Account == card.Name }) {
		return validators[0].Account, nil
	}
	return card.Name, nil
}

// NameOrMe returns the first argument, or the account that the command acts as.
func NameOrMe(env *command.Env, args []string) (string, error) {
	if len(args) > 0 {
		return arg.Word(args[0]), nil
	}
	return Me(env)
}

// UnnamedKey starts the names of keys that were made for no account in particular.
const UnnamedKey = "unnamed"

// Named returns the account that --as or its variable names, or "".
func Named(env *command.Env) string { return arg.Word(cmp.Or(env.Flags.As, os.Getenv("ARCADE_AS"))) }

// Me returns the account that the command acts as.
func Me(env *command.Env) (string, error) {
	if name := Named(env); name != "" {
		return name, nil
	}
	all, err := env.Keyring().Accounts()
	names := slices.DeleteFunc(slices.Clone(all), func(name string) bool { return strings.TrimRight(name, "0123456789") == UnnamedKey })
	switch {
	case err != nil:
		return "", err
	case len(names) == 0 && len(all) > 0:
		return "", arg.Usage("say who you are with --as: no key of this home is named after an account")
	case len(names) == 0:
		return "", fmt.Errorf(`%s holds no key: get an account with "arcade account create NAME", or choose a home with --home`, env.Home())
	case len(names) > 1:
		return "", arg.Usage("say who you are with --as: this home holds the keys of %s", strings.Join(names, ", "))
	}
	return names[0], nil
}
