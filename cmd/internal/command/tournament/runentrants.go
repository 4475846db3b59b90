package tournament

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/bot"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	"github.com/arcade/arcade/cmd/internal/command/internal/playing"
	"github.com/arcade/arcade/cmd/internal/command/internal/signing"
	"github.com/arcade/arcade/cmd/internal/director"
	"github.com/arcade/arcade/cmd/internal/engine"
	"github.com/arcade/arcade/cmd/internal/keyring"
	"github.com/arcade/arcade/cmd/internal/transact"
	"github.com/arcade/arcade/internal/rulebook"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
)

const (
	// builtIn stands in for the command of an engine.
	builtIn = "builtin"
	// defaultOrganiser is the account that is made for a home that has no other to organise.
	defaultOrganiser = "organiser"
)

// entrant is an account of "tournament run", and its engine or nil.
type entrant struct {
	name    string
	command *engine.Command
}

func namesOf(entrants []entrant) (names []string) {
	for _, e := range entrants {
		names = append(names, e.name)
	}
	return names
}

func sameNames(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

func (f *runFlags) entrants(g game.Game) (entrants []entrant, err error) {
	var withEngines []string
	for _, typed := range f.engines {
		name, line, _ := strings.Cut(typed, "=")
		e := entrant{name: arg.Word(name)}
		switch line = strings.TrimSpace(line); {
		case line == "":
			return nil, arg.Usage("--engine takes an account's name and a command, such as mine=./pbrain-mine or base=%s, and not %q", builtIn, typed)
		case pb.CheckName(e.name) != nil:
			return nil, arg.Usage("--engine %q: %w", typed, pb.CheckName(e.name))
		case slices.Contains(namesOf(entrants), e.name):
			return nil, arg.Usage("two engines are named %s", e.name)
		case line != builtIn:
			if e.command, err = f.settings.Command(line, g, e.name); err != nil {
				return nil, err
			}
			withEngines = append(withEngines, e.name)
		}
		entrants = append(entrants, e)
	}
	if len(entrants) < 2 || len(entrants) > rulebook.MaxEntrants {
		return nil, arg.Usage("give --engine NAME=CMD for each of 2 to %d entrants, also with --resume", rulebook.MaxEntrants)
	}
	return entrants, f.settings.Check(withEngines...)
}

// checkEngines starts each engine once, and reports all that cannot play.
func checkEngines(env *command.Env, entrants []entrant, mode *game.BoardMode) error {
	var checks errgroup.Group
	checks.SetLimit(playing.Slots(true))
	failures := make([]error, len(entrants))
	for i, e := range entrants {
		if e.command != nil {
			checks.Go(func() error {
				failures[i] = e.command.Check(env.Ctx, mode)
				return nil
			})
		}
	}
	_ = checks.Wait()
	return errors.Join(failures...)
}

// organiserFor returns the command's own account, unless it has none or that one plays.
func organiserFor(env *command.Env, entrants []entrant) string {
	if me, err := signing.Me(env); err == nil && !slices.Contains(namesOf(entrants), me) {
		return me
	}
	return defaultOrganiser
}

// makeAccounts creates those that are missing, and declares the new players to be bots.
func makeAccounts(env *command.Env, node *client.Client, organiser string, players []string) error {
	if slices.Contains(players, organiser) {
		return arg.Usage("%s organises the tournament, and so cannot play: give the engine another name, or name an organiser with --as", organiser)
	}
	var creations []func() error
	for _, name := range append([]string{organiser}, players...) {
		switch err := playing.CheckAccount(env, node, name); {
		case pb.CodeOf(err) == pb.Code_UNKNOWN_ACCOUNT:
			create, err := prepareAccount(env, node, name, name != organiser)
			if err != nil {
				return err
			}
			creations = append(creations, create)
		case err != nil:
			return err
		default:
			if _, err := signing.Signer(env, name, keyring.Play); err != nil {
				return fmt.Errorf("the chain has an account %s already, so choose another name (for the organiser, with --as): %w", name, err)
			}
		}
	}
	return director.Together(creations)
}

// prepareAccount makes an account's key, which may ask for a passphrase, and returns what creates the account.
func prepareAccount(env *command.Env, node *client.Client, name string, isBot bool) (create func() error, err error) {
	info, err := bot.WhileBusy(env.Ctx, node.Info)
	if err != nil {
		return nil, err
	}
	key, _, err := signing.EnsureKey(env, name, keyring.Active)
	if err != nil {
		return nil, err
	}
	own, err := signing.Signer(env, name, keyring.Active)
	creator := own
	if err == nil && info.SignUp != "anyone" {
		var inviter string
		if inviter, err = signing.Councillor(env); err == nil {
			creator, err = signing.Signer(env, inviter, keyring.Active)
		}
	}
	send := func(signer *transact.Signer, action pb.ActionKind) error {
		_, err := bot.WhileBusy(env.Ctx, func(ctx context.Context) (row.Receipt, error) { return signer.Send(ctx, action) })
		return err
	}
	return func() error {
		if err := send(creator, &pb.Action_CreateAccount{CreateAccount: &pb.CreateAccount{Name: name, PublicKey: key.PublicKey}}); err != nil || !isBot {
			return err
		}
		return send(own, &pb.Action_DeclareBot{DeclareBot: &pb.DeclareBot{Bot: true}})
	}, err
}
