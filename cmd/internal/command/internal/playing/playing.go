// Package playing sets up the players of the commands that play unattended.
package playing

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/gofrs/flock"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/bot"
	"github.com/arcade/arcade/cmd/internal/command"
	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	"github.com/arcade/arcade/cmd/internal/command/internal/signing"
	"github.com/arcade/arcade/cmd/internal/engine"
	"github.com/arcade/arcade/cmd/internal/keyring"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
)

// BuiltInSlots is how many matches the built-in bot plays at once. It hardly thinks.
const BuiltInSlots = 32

// Slots returns how many matches are played at once by default.
func Slots(engines bool) int {
	if engines {
		return runtime.GOMAXPROCS(0)
	}
	return BuiltInSlots
}

// ModeOf returns the game and the mode of a tournament for two players.
func ModeOf(env *command.Env, t row.Tournament) (game.Game, *game.BoardMode, error) {
	g, err := env.Games.Version(t.Game, t.Rules)
	if err != nil {
		return g, nil, err
	}
	mode, err := g.Board(t.Mode)
	return g, mode, err
}

// ChainGame returns a board game under the rules that the chain plays it by.
func ChainGame(env *command.Env, node *client.Client, typed string) (game.Game, error) {
	g, err := arg.BoardGame(env.Games, typed)
	if err != nil {
		return g, err
	}
	enabled, err := bot.WhileBusy(env.Ctx, node.Games)
	if err != nil {
		return g, err
	}
	for _, rules := range slices.Backward(enabled) {
		if rules.Name == g.Name {
			return env.Games.Version(g.Name, rules.Rules)
		}
	}
	return g, pb.Code_UNKNOWN_GAME.Errorf(`this chain does not play %s: see "arcade games"`, g.Name)
}

// CheckAccount refuses a name that the chain does not know.
func CheckAccount(env *command.Env, node *client.Client, name string) error {
	_, err := bot.WhileBusy(env.Ctx, func(ctx context.Context) (row.Account, error) { return node.Account(ctx, name) })
	return err
}

// collectLessOften is for a program that plays many matches. Its heap is small, so by default Go would
// collect it many times a second, and each time walk the stacks of all matches and engines.
var collectLessOften = sync.OnceFunc(func() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400)
	}
})

// NewPlayer returns the player of an account whose key the home holds.
func NewPlayer(env *command.Env, node *client.Client, name string, program *engine.Command, report func(bot.Event)) (*bot.Player, error) {
	if err := CheckAccount(env, node, name); err != nil {
		return nil, err
	}
	signer, err := signing.Signer(env, name, keyring.Play)
	if err != nil {
		return nil, err
	}
	collectLessOften()
	player := &bot.Player{Node: node, Signer: signer, Games: env.Games, Engine: program, Report: report}
	signer.OnBusy = player.ReportSlowed
	return player, nil
}

// Claim keeps two programs of this home from moving in the same match. A bot plays
// all of an account's matches in a game, so it locks alone. A series plays only its own
// matches, so several may share the lock. If the lock is taken, release is nil.
func Claim(env *command.Env, node *client.Client, account, scope string, alone bool) (release func(), err error) {
	chainID, err := bot.WhileBusy(env.Ctx, node.ChainID)
	if err != nil {
		return nil, err
	}
	dir := filepath.Join(string(env.Home()), "bots")
	lock := flock.New(filepath.Join(dir, fmt.Sprintf("%.4x-%s-%s.lock", sha256.Sum256([]byte(chainID)), scope, account)))
	try := lock.TryRLock
	if alone {
		try = lock.TryLock
	}
	_ = os.MkdirAll(dir, 0o700)
	// A home that cannot be written to, such as a mounted secret, goes unguarded.
	if free, err := try(); !free && err == nil {
		return nil, nil
	}
	return func() { _ = lock.Close() }, nil
}

// ClaimTournament is Claim for an account's matches in one tournament.
func ClaimTournament(env *command.Env, node *client.Client, account string, t row.Tournament) (release func(), err error) {
	ofGame, err := Claim(env, node, account, t.Game, false)
	if ofGame == nil {
		return nil, cmp.Or(err, fmt.Errorf("a bot of this home plays all matches of %s in %s, those of tournaments too: stop it first", account, t.Game))
	}
	ofTournament, err := Claim(env, node, account, fmt.Sprint(t.Game, ".", t.ID), true)
	if ofTournament == nil {
		ofGame()
		return nil, cmp.Or(err, fmt.Errorf("a program of this home plays tournament %d as %s already", t.ID, account))
	}
	return func() {
		ofTournament()
		ofGame()
	}, nil
}
