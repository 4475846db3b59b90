package match

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

// addCleosHints answers "create account" and "create key", which the EOS tutorials have,
// with the line to type. They would otherwise be read as games.
func addCleosHints(env *command.Env, create *cobra.Command) {
	for word, hint := range map[string]func(*command.Env, []string) error{"account": accountHint, "key": keyHint} {
		if _, err := env.Games.Find(word); err == nil {
			continue
		}
		create.AddCommand(&cobra.Command{
			Use: word + " [WORD...]", Hidden: true, FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
			RunE: func(_ *cobra.Command, args []string) error { return hint(env, args) },
		})
	}
}

func keyHint(env *command.Env, _ []string) error {
	return fmt.Errorf("a key is made with its account. Run:\n  arcade account create NAME%s", placeArguments(env))
}

// accountHint reads CREATOR NAME OWNER-KEY ACTIVE-KEY, of which any but the name may be missing.
func accountHint(env *command.Env, args []string) error {
	creator, name, key := arg.Optional(args, 0), arg.Optional(args, 1), arg.Optional(args, max(2, len(args)-1))
	if name == "" {
		creator, name = "", creator
	}
	if pb.CheckName(name) != nil {
		name = "NAME"
	}
	why, line := "", "arcade account create "+name
	if _, err := pb.ParsePublicKey(key); err == nil {
		line += " --key " + key
	} else if key != "" {
		why = ", which makes a new key, since those of EOS do not work here"
	}
	// No chain has eosio, the account that creates the others in the tutorials.
	if creator != "eosio" && pb.CheckName(creator) == nil {
		line += " --creator " + creator
	}
	return fmt.Errorf("an account is made with another command%s. Run:\n  %s%s", why, line, placeArguments(env))
}

// placeArguments returns what a suggested command needs in order to mean this home and node.
func placeArguments(env *command.Env) string {
	if env.Flags.Node == "" {
		return env.HomeArgument()
	}
	return fmt.Sprintf("%s --node %q", env.HomeArgument(), env.Flags.Node)
}
