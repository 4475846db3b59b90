package bot

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/gofrs/flock"
	"github.com/spf13/cobra"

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

// builtInSlots is how many matches the built-in bot plays at once. It hardly thinks.
const builtInSlots = 32

// playerFlags are the flags that bot and series share.
type playerFlags struct {
	engines            arg.EngineFlags
	engine             string
	concurrency, games int
}

func (f *playerFlags) addFlags(cmd *cobra.Command, games string) {
	flags := cmd.Flags()
	flags.StringVar(&f.engine, "engine", "", "the `CMD` that starts an engine, with its arguments (default the built-in bot)")
	flags.IntVar(&f.concurrency, "concurrency", 0, fmt.Sprintf("play `N` matches at once (default one for each core with an engine, else %d)", builtInSlots))
	flags.IntVar(&f.games, "games", 0, games)
	f.engines.AddTo(cmd)
	f.engines.AddMargin()
}

func (f *playerFlags) check(cmd *cobra.Command) error {
	switch given := cmd.Flags().Changed; {
	case given("concurrency") && f.concurrency < 1 || given("games") && f.games < 1:
		return arg.Usage("--concurrency and --games are at least 1")
	case given("engine") && f.engine == "":
		return arg.Usage("--engine is empty: name a program, or leave it out for the built-in bot")
	}
	return nil
}

func (f *playerFlags) slots(engines bool) int {
	if engines {
		return cmp.Or(f.concurrency, runtime.GOMAXPROCS(0))
	}
	return cmp.Or(f.concurrency, builtInSlots)
}

// withEngines returns the players whose command line is not empty.
func withEngines(lines map[string]string) []string {
	maps.DeleteFunc(lines, func(_, line string) bool { return line == "" })
	return slices.Collect(maps.Keys(lines))
}

// chainGame returns a board game under the rules that the chain plays it by.
func chainGame(env *command.Env, node *client.Client, typed string) (game.Game, error) {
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

// checkAccount refuses a name that the chain does not know.
func checkAccount(env *command.Env, node *client.Client, name string) error {
	_, err := bot.WhileBusy(env.Ctx, func(ctx context.Context) (row.Account, error) { return node.Account(ctx, name) })
	return err
}

func newPlayer(env *command.Env, node *client.Client, name string, program *engine.Command, report func(bot.Event)) (*bot.Player, error) {
	if err := checkAccount(env, node, name); err != nil {
		return nil, err
	}
	signer, err := signing.Signer(env, name, keyring.Play)
	return &bot.Player{Node: node, Signer: signer, Games: env.Games, Engine: program, Report: report}, err
}

// claim keeps two programs of this home from moving in the same match. A bot plays
// all of an account's matches in a game, so it locks alone. A series plays only its own
// matches, so several may share the lock. If the lock is taken, release is nil.
func claim(env *command.Env, node *client.Client, account, game string, alone bool) (release func(), err error) {
	chainID, err := bot.WhileBusy(env.Ctx, node.ChainID)
	if err != nil {
		return nil, err
	}
	dir := filepath.Join(string(env.Home()), "bots")
	lock := flock.New(filepath.Join(dir, fmt.Sprintf("%.4x-%s-%s.lock", sha256.Sum256([]byte(chainID)), game, account)))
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
