package account

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	"github.com/arcade/arcade/cmd/internal/command/internal/signing"
	"github.com/arcade/arcade/cmd/internal/draw"
	"github.com/arcade/arcade/cmd/internal/keyring"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

type keyJSON struct {
	Name      string       `json:"name"`
	Role      keyring.Role `json:"role"`
	PublicKey string       `json:"public_key"`
	Encrypted bool         `json:"encrypted"`
}

func keyRow(key keyring.Key) keyJSON {
	return keyJSON{key.Name, key.Role, key.PublicHex(), key.Encrypted}
}

func keyCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{Use: "key", Short: "Make, list, export and import keys, or sign a browser in"}
	cmd.AddCommand(keyNewCommand(env), keyListCommand(env), keyExportCommand(env), keyImportCommand(env), keyLinkCommand(env))
	return cmd
}

func roleOf(play bool) keyring.Role {
	if play {
		return keyring.Play
	}
	return keyring.Active
}

// nameForKey gives a play key to the home's only account, and any other a free name.
func nameForKey(env *command.Env, play bool) string {
	if me, err := signing.Me(env); err == nil && play {
		return me
	}
	taken, _ := env.Keyring().Accounts() // The name of a damaged file is refused later.
	name := signing.UnnamedKey
	for n := 2; slices.Contains(taken, name); n++ {
		name = fmt.Sprint(signing.UnnamedKey, n)
	}
	env.Warn("The key is kept as %s. Once an account has it, sign with --as and that account's name.", name)
	return name
}

func keyNewCommand(env *command.Env) *cobra.Command {
	var play bool
	cmd := &cobra.Command{
		Use:   "new [NAME]",
		Short: "Make a key for an account, and print its public key",
		Example: `  arcade key new carol           then have a member run: arcade account create carol --key PUBKEY
  arcade key new alice --play    then, where alice's key is: arcade account authorize PUBKEY`,
		RunE: func(_ *cobra.Command, args []string) error {
			name := cmp.Or(arg.Optional(args, 0), signing.Named(env))
			if name == "" {
				name = nameForKey(env, play)
			}
			key, made, err := signing.EnsureKey(env, name, roleOf(play))
			if err != nil {
				return err
			}
			if !made {
				return fmt.Errorf("%s has a key here already, which is never overwritten: %s", key.Name, key.PublicHex())
			}
			return env.Print(keyRow(key), "%s", key.PublicHex())
		},
	}
	cmd.Flags().BoolVar(&play, "play", false, "make a play key, which has a passphrase only with --passphrase-file")
	return cmd
}

func keyListCommand(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "Print the public keys of this home",
		RunE: func(*cobra.Command, []string) error {
			keys, damage := env.Keyring().List()
			lines := []string{"NAME\tROLE\tPUBLIC KEY\tPASSPHRASE"}
			for _, key := range keys {
				lines = append(lines, fmt.Sprintf("%s\t%s\t%s\t%s", key.Name, key.Role, key.PublicHex(), draw.YesNo(key.Encrypted)))
				if env.Flags.JSON {
					damage = errors.Join(damage, env.PrintJSON(keyRow(key)))
				}
			}
			if env.Flags.JSON {
				return damage
			}
			if len(keys) == 0 {
				lines = []string{fmt.Sprintf("%s holds no key.", env.Home())}
			}
			return errors.Join(damage, env.Say("%s", draw.Table(lines...)))
		},
	}
}

func keyExportCommand(env *command.Env) *cobra.Command {
	var play bool
	cmd := &cobra.Command{
		Use:     "export [NAME]",
		Short:   "Print a key's file, encrypted if the key is",
		Example: "  arcade key export alice > alice.key",
		RunE: func(_ *cobra.Command, args []string) error {
			name, err := signing.NameOrMe(env, args)
			if err != nil {
				return err
			}
			key, err := env.Keyring().Get(name, roleOf(play))
			if err != nil {
				return err
			}
			if !key.Encrypted {
				env.Warn("This key has no passphrase: whoever reads it can sign as %s.", name)
			}
			return env.Print(json.RawMessage(key.Export()), "%s", key.Export())
		},
	}
	cmd.Flags().BoolVar(&play, "play", false, "export the play key")
	return cmd
}

func keyLinkCommand(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "link [NAME]",
		Short: "Print a link that signs a browser in with a play key",
		Long: "Print a link that signs a browser in with a play key, which lasts for 30 days. Asking again prints\n" +
			"the same link, until its key is revoked or has under 7 days left. The link leads to --node.",
		Example: "  arcade key link alice",
		RunE: func(_ *cobra.Command, args []string) error {
			name, err := signing.NameOrMe(env, args)
			if err != nil {
				return err
			}
			active, err := env.Keyring().Get(name, keyring.Active)
			if err != nil {
				return err
			}
			link, err := signing.BrowserLink(env, active)
			if err != nil {
				return err
			}
			env.Warn("Whoever has this link can play as %s until %s. To end that sooner:\n  arcade account revoke %s --as %[1]s",
				name, link.Expires.Local().Format(draw.TimeLayout), link.PublicKey)
			return env.Print(link, "%s", link.URL)
		},
	}
}

func keyImportCommand(env *command.Env) *cobra.Command {
	var play bool
	cmd := &cobra.Command{
		Use:   "import [NAME] [FILE]",
		Short: "Add an exported key, or a browser's backup, to this home",
		Example: `  arcade key import alice.key
  arcade key import carol < backup.txt`,
		RunE: func(_ *cobra.Command, args []string) error {
			name, file := "", "-"
			if len(args) == 2 {
				name, file = arg.Word(args[0]), args[1]
			} else if len(args) == 1 {
				name = arg.Word(args[0])
				if _, err := os.Stat(args[0]); err == nil || pb.CheckName(name) != nil || term.IsTerminal(int(env.Stdin.Fd())) {
					name, file = "", args[0]
				}
			}
			key, err := importKey(env, file, name, play)
			if err != nil {
				return err
			}
			return env.Print(keyRow(key), "Imported the %s key of %s: %s", key.Role, key.Name, key.PublicHex())
		},
	}
	cmd.Flags().BoolVar(&play, "play", false, "keep it as a play key")
	return cmd
}

func importKey(env *command.Env, file, name string, play bool) (keyring.Key, error) {
	data, err := env.ReadInput(file, keyring.MaxFileSize)
	if err != nil {
		return keyring.Key{}, err
	}
	if len(data) == 0 {
		return keyring.Key{}, fmt.Errorf("there is no key in %s: name a file that \"arcade key export\" wrote", cmp.Or(name, file))
	}
	key, err := keyring.Parse(data)
	if err != nil {
		return key, err
	}
	role, passphrase := roleOf(play || key.Role == keyring.Play), ""
	if !key.Encrypted {
		if passphrase, err = signing.PassphraseFor(env, role); err != nil {
			return key, err
		}
	}
	return env.Keyring().Import(data, name, role, passphrase)
}
