package account

import (
	"cmp"
	"crypto/ed25519"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	"github.com/arcade/arcade/cmd/internal/command/internal/signing"
	"github.com/arcade/arcade/cmd/internal/draw"
	"github.com/arcade/arcade/cmd/internal/keyring"
	"github.com/arcade/arcade/cmd/internal/transact"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

func accountCommand(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{Use: "account", Short: "Create an account and manage its keys"}
	cmd.AddCommand(accountCreateCommand(env), authorizeCommand(env), revokeCommand(env), replaceKeyCommand(env), declareBotCommand(env))
	return cmd
}

// keyReceipt is the JSON of a command that gave an account a key.
type keyReceipt struct {
	row.Receipt
	Name      string `json:"name"`
	PublicKey string `json:"public_key"`
}

func accountCreateCommand(env *command.Env) *cobra.Command {
	var keyText, creator string
	cmd := &cobra.Command{
		Use:   "create NAME",
		Short: "Sign up, or create an account for someone else",
		Example: `  arcade account create carol --node http://friend:8888     sign up, with a key made here
  arcade account create carol --key PUBKEY --creator alice  invite carol, who keeps her key`,
		RunE: env.Online(func(node *client.Client, args []string) error {
			name := arg.Word(args[0])
			if err := pb.CheckName(name); err != nil {
				return err
			}
			// Asked first, so that no key is made for a name that is taken.
			if _, err := node.Account(env.Ctx, name); err == nil {
				return pb.Code_ACCOUNT_EXISTS.Errorf("the account %s exists already: choose another name", name)
			} else if pb.CodeOf(err) != pb.Code_UNKNOWN_ACCOUNT {
				return err
			}
			key, signer, err := newAccountKeys(env, node, name, keyText, arg.Word(creator))
			if err != nil {
				return err
			}
			receipt, err := signer.Send(env.Ctx, &pb.Action_CreateAccount{CreateAccount: &pb.CreateAccount{Name: name, PublicKey: key}})
			if pb.CodeOf(err) == pb.Code_INVITATION_NEEDED {
				return fmt.Errorf("%w. Your key is ready. Ask %s to run:\n  arcade account create %s --key %x\n ", err, inviter(env, node), name, key)
			}
			if err != nil {
				return err
			}
			return env.Print(keyReceipt{receipt, name, fmt.Sprintf("%x", key)}, "Created the account %s with the key %x.", name, key)
		}),
	}
	cmd.Flags().StringVar(&keyText, "key", "", "the account's `PUBKEY`, if its key is kept elsewhere")
	cmd.Flags().StringVar(&creator, "creator", "", "the `NAME` of the member who invites")
	return cmd
}

// inviter says who may invite on the node's chain.
func inviter(env *command.Env, node *client.Client) string {
	if info, _ := node.Info(env.Ctx); info.SignUp == "validators" {
		return "a validator"
	}
	return "a member"
}

// defaultCreator is the command's account. In a node's home, the node's account stands in
// where that is unclear, or where only validators may invite.
func defaultCreator(env *command.Env, node *client.Client) (string, error) {
	info, err := node.Info(env.Ctx)
	if err != nil {
		return "", err
	}
	if me, err := signing.Me(env); err == nil && info.SignUp != "validators" {
		return me, nil
	}
	return signing.Councillor(env)
}

// newAccountKeys returns a new account's public key, and who signs for creating it.
func newAccountKeys(env *command.Env, node *client.Client, name, keyText, creator string) (key ed25519.PublicKey, signer *transact.Signer, err error) {
	if keyText == "" {
		own, _, err := signing.EnsureKey(env, name, keyring.Active)
		if err != nil {
			return nil, nil, err
		}
		key = own.PublicKey
	} else if key, err = pb.ParsePublicKey(keyText); err != nil {
		return nil, nil, err
	}
	if creator == "" && cmp.Or(signing.Named(env), name) == name {
		// Whoever holds the key signs up with it, whatever it is called here.
		if own, held := signing.HeldKey(env, fmt.Sprintf("%x", key)); held && own.Name != name {
			private, err := signing.Unlock(env, own)
			if err != nil {
				return nil, nil, err
			}
			return key, transact.NewSigner(node, name, private), nil
		}
	}
	if creator == "" {
		creator = name
		if own, err := env.Keyring().Get(name, keyring.Active); err != nil || !own.PublicKey.Equal(key) || env.Flags.As != "" {
			if creator, err = defaultCreator(env, node); err != nil {
				return nil, nil, fmt.Errorf("a member must sign for a key that is kept elsewhere: %w", err)
			}
		}
	}
	signer, err = signing.Signer(env, creator, keyring.Active)
	return key, signer, err
}

func authorizeCommand(env *command.Env) *cobra.Command {
	var lifetime string
	cmd := &cobra.Command{
		Use:   "authorize [PUBKEY]",
		Short: "Add a play key, which can play but not manage the account",
		Long: "Add a play key, which can play but not manage the account, or renew one.\n" +
			"Without PUBKEY the key is made in this home with no passphrase, so that moves never prompt.",
		Example: "  arcade account authorize\n  arcade account authorize PUBKEY --expires 7d",
		RunE: func(_ *cobra.Command, args []string) error {
			length, err := row.ParseDuration(lifetime)
			if err != nil || length <= 0 {
				return arg.Usage("--expires takes a length of time such as 12h or 30d, not %q", lifetime)
			}
			signer, err := signing.MySigner(env, keyring.Active)
			if err != nil {
				return err
			}
			var key ed25519.PublicKey
			if len(args) > 0 {
				key, err = pb.ParsePublicKey(args[0])
			} else {
				// The passphrase that opened the active key is not meant for this one.
				env.Flags.PassphraseFile = ""
				var own keyring.Key
				own, _, err = signing.EnsureKey(env, signer.Account(), keyring.Play)
				key = own.PublicKey
			}
			if err != nil {
				return err
			}
			expires := time.Now().Add(length)
			receipt, err := signer.Send(env.Ctx, &pb.Action_Authorize{Authorize: &pb.Authorize{PublicKey: key, Expires: expires.UnixMicro()}})
			if err != nil {
				return err
			}
			return env.Print(keyReceipt{receipt, signer.Account(), fmt.Sprintf("%x", key)},
				"%x plays for %s until %s.", key, signer.Account(), expires.Format(draw.TimeLayout))
		},
	}
	cmd.Flags().StringVar(&lifetime, "expires", "30d", "how long the key lasts")
	return cmd
}

func revokeCommand(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "revoke PUBKEY",
		Short:   "Remove a play key",
		Example: "  arcade get account alice       lists the keys\n  arcade account revoke PUBKEY",
		RunE: func(_ *cobra.Command, args []string) error {
			key, err := pb.ParsePublicKey(args[0])
			if err != nil {
				return err
			}
			receipt, err := signing.Send(env, keyring.Active, &pb.Action_Revoke{Revoke: &pb.Revoke{PublicKey: key}})
			if err != nil {
				return err
			}
			return env.Print(receipt, "Revoked %x.", key)
		},
	}
}

func replaceKeyCommand(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "replace-key [PUBKEY]",
		Short: "Give the account another active key",
		Long: "Give the account another active key: PUBKEY, or else a new one made in this home.\n" +
			"The old key's file moves to keys/aside. Play keys stay until they are revoked.",
		Example: "  arcade account replace-key --as alice",
		RunE: func(_ *cobra.Command, args []string) error {
			signer, err := signing.MySigner(env, keyring.Active)
			if err != nil {
				return err
			}
			if len(args) == 0 {
				return rotateKey(env, signer)
			}
			key, err := pb.ParsePublicKey(args[0])
			if err != nil {
				return err
			}
			return replaceKey(env, signer, keyring.Key{PublicKey: key})
		},
	}
}

// rotateKey saves the new key before the chain hears of it, so that no failure on
// the way can lose the account.
func rotateKey(env *command.Env, signer *transact.Signer) error {
	passphrase, err := signing.NewPassphrase(env)
	if err != nil {
		return err
	}
	key, err := keyring.Generate(signer.Account(), keyring.Active, passphrase)
	if err != nil {
		return err
	}
	saved, err := env.Keyring().SetAside(key)
	if err != nil {
		return err
	}
	if err := replaceKey(env, signer, key); err != nil {
		return fmt.Errorf("%w. If the chain took the new key all the same, it is in %s", err, saved)
	}
	return nil
}

// replaceKey also puts the key in the ring, if it has a name and so is held here.
func replaceKey(env *command.Env, signer *transact.Signer, key keyring.Key) error {
	name := signer.Account()
	receipt, err := signer.Send(env.Ctx, &pb.Action_ReplaceKey{ReplaceKey: &pb.ReplaceKey{PublicKey: key.PublicKey}})
	if err != nil {
		return err
	}
	if _, err := env.Keyring().Retire(name, keyring.Active); err != nil && !errors.Is(err, keyring.ErrNotFound) {
		return err
	}
	if key.Name != "" {
		if _, err := env.Keyring().Add(key); err != nil {
			return err
		}
	}
	return env.Print(keyReceipt{receipt, name, key.PublicHex()}, "The active key of %s is now %s.", name, key.PublicHex())
}

func declareBotCommand(env *command.Env) *cobra.Command {
	var off bool
	cmd := &cobra.Command{
		Use:     "bot",
		Short:   "Declare that a program plays this account",
		Example: "  arcade account bot --as deepfive",
		RunE: func(*cobra.Command, []string) error {
			receipt, err := signing.Send(env, keyring.Active, &pb.Action_DeclareBot{DeclareBot: &pb.DeclareBot{Bot: !off}})
			if err != nil {
				return err
			}
			if off {
				return env.Print(receipt, "The account is now ranked among people.")
			}
			return env.Print(receipt, "The account is now ranked among bots.")
		},
	}
	cmd.Flags().BoolVar(&off, "off", false, "take the declaration back")
	return cmd
}
