package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/term"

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

func (c *call) keyCommand() *cobra.Command {
	command := &cobra.Command{Use: "key", Short: "Make, list, export and import keys"}
	command.AddCommand(c.keyNewCommand(), c.keyListCommand(), c.keyExportCommand(), c.keyImportCommand())
	return command
}

func roleOf(play bool) keyring.Role {
	if play {
		return keyring.Play
	}
	return keyring.Active
}

// nameOrMe returns the first argument, or the account that the command acts as.
func (c *call) nameOrMe(args []string) (string, error) {
	if len(args) > 0 {
		return word(args[0]), nil
	}
	return c.me()
}

// protection returns the passphrase for a new key. A play key gets one only on request.
func (c *call) protection(role keyring.Role) (string, error) {
	if role == keyring.Play {
		if c.passphraseFile == "" {
			return "", nil
		}
		return c.givenPassphrase()
	}
	return c.newPassphrase()
}

// ensureKey returns the home's key of an account, and makes it if there is none.
func (c *call) ensureKey(name string, role keyring.Role) (key keyring.Key, made bool, err error) {
	if err := pb.CheckName(name); err != nil {
		return key, false, err
	}
	if key, err = c.ring().Get(name, role); !errors.Is(err, keyring.ErrNotFound) {
		return key, false, err
	}
	passphrase, err := c.protection(role)
	if err != nil {
		return key, false, err
	}
	key, err = c.ring().Create(name, role, passphrase)
	return key, true, err
}

// unnamedKey starts the names of keys that were made for no account in particular.
const unnamedKey = "unnamed"

// nameForKey gives a play key to the home's only account, and any other a free name.
func (c *call) nameForKey(play bool) string {
	if me, err := c.me(); err == nil && play {
		return me
	}
	taken, _ := c.ownAccounts() // The name of a damaged file is refused later.
	name := unnamedKey
	for n := 2; slices.Contains(taken, name); n++ {
		name = fmt.Sprint(unnamedKey, n)
	}
	c.warn("The key is kept as %s. Once an account has it, sign with --as and that account's name.", name)
	return name
}

func (c *call) keyNewCommand() *cobra.Command {
	var play bool
	command := &cobra.Command{
		Use:   "new [NAME]",
		Short: "Make a key for an account, and print its public key",
		Example: `  arcade key new carol           then have a member run: arcade account create carol --key PUBKEY
  arcade key new alice --play    then, where alice's key is: arcade account authorize PUBKEY`,
		RunE: func(_ *cobra.Command, args []string) error {
			name := cmp.Or(optional(args, 0), c.namedSigner())
			if name == "" {
				name = c.nameForKey(play)
			}
			key, made, err := c.ensureKey(name, roleOf(play))
			if err != nil {
				return err
			}
			if !made {
				return fmt.Errorf("%s has a key here already, which is never overwritten: %s", key.Name, key.PublicHex())
			}
			return c.print(keyRow(key), "%s", key.PublicHex())
		},
	}
	command.Flags().BoolVar(&play, "play", false, "make a play key, which has a passphrase only with --passphrase-file")
	return command
}

func (c *call) keyListCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "Print the public keys of this home",
		RunE: func(*cobra.Command, []string) error {
			keys, damage := c.ring().List()
			lines := []string{"NAME\tROLE\tPUBLIC KEY\tPASSPHRASE"}
			for _, key := range keys {
				lines = append(lines, fmt.Sprintf("%s\t%s\t%s\t%s", key.Name, key.Role, key.PublicHex(), yesNo(key.Encrypted)))
				if c.json {
					damage = errors.Join(damage, c.printJSON(keyRow(key)))
				}
			}
			if c.json {
				return damage
			}
			if len(keys) == 0 {
				lines = []string{fmt.Sprintf("%s holds no key.", c.home())}
			}
			return errors.Join(damage, say(c.stdout, "%s", table(lines...)))
		},
	}
}

func yesNo(yes bool) string {
	if yes {
		return "yes"
	}
	return "no"
}

func (c *call) keyExportCommand() *cobra.Command {
	var play bool
	command := &cobra.Command{
		Use:     "export [NAME]",
		Short:   "Print a key's file, encrypted if the key is",
		Example: "  arcade key export alice > alice.key",
		RunE: func(_ *cobra.Command, args []string) error {
			name, err := c.nameOrMe(args)
			if err != nil {
				return err
			}
			key, err := c.ring().Get(name, roleOf(play))
			if err != nil {
				return err
			}
			if !key.Encrypted {
				c.warn("This key has no passphrase: whoever reads it can sign as %s.", name)
			}
			return c.print(json.RawMessage(key.Export()), "%s", key.Export())
		},
	}
	command.Flags().BoolVar(&play, "play", false, "export the play key")
	return command
}

func (c *call) keyImportCommand() *cobra.Command {
	var play bool
	command := &cobra.Command{
		Use:   "import [NAME] [FILE]",
		Short: "Add an exported key, or a browser's backup, to this home",
		Example: `  arcade key import alice.key
  arcade key import carol < backup.txt`,
		RunE: func(_ *cobra.Command, args []string) error {
			name, file := "", "-"
			if len(args) == 2 {
				name, file = word(args[0]), args[1]
			} else if len(args) == 1 {
				name = word(args[0])
				if _, err := os.Stat(args[0]); err == nil || pb.CheckName(name) != nil || term.IsTerminal(int(c.stdin.Fd())) {
					name, file = "", args[0]
				}
			}
			key, err := c.importKey(file, name, play)
			if err != nil {
				return err
			}
			return c.print(keyRow(key), "Imported the %s key of %s: %s", key.Role, key.Name, key.PublicHex())
		},
	}
	command.Flags().BoolVar(&play, "play", false, "keep it as a play key")
	return command
}

func (c *call) importKey(file, name string, play bool) (keyring.Key, error) {
	data, err := c.readInput(file, keyring.MaxFileSize)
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
		if passphrase, err = c.protection(role); err != nil {
			return key, err
		}
	}
	return c.ring().Import(data, name, role, passphrase)
}
