package chain

import (
	"slices"

	"github.com/arcade/arcade/internal/rulebook"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/suggest"
)

// Game returns an enabled version of a game, or the highest if rules is zero.
func (ctx *Context) Game(name string, rules uint32) (game.Game, error) {
	var found uint32
	for _, enabled := range ctx.params.Games {
		if enabled.Name == name && (rules == 0 || enabled.Rules == rules) {
			found = max(found, enabled.Rules)
		}
	}
	if found == 0 {
		return game.Game{}, ctx.unknownGame(name, rules)
	}
	g, err := ctx.games.Version(name, found)
	Must(err)
	return g, nil
}

func (ctx *Context) unknownGame(name string, rules uint32) error {
	var names []string
	for _, enabled := range ctx.params.Games {
		if !slices.Contains(names, enabled.Name) {
			names = append(names, enabled.Name)
		}
	}
	if slices.Contains(names, name) {
		return pb.Code_UNKNOWN_GAME.Errorf("version %d of the rules of %s is not enabled on this chain", rules, name)
	}
	if known, err := ctx.games.Find(name); err == nil && known.Name == name {
		return rulebook.NotEnabled(name)
	}
	return pb.Code_UNKNOWN_GAME.Errorf("the game %.40q is not enabled on this chain%s", name, suggest.Hint(name, names))
}

// BoardMode returns a two-player mode of a game, found as by Game, and its version.
func (ctx *Context) BoardMode(name string, rules uint32, mode string) (*game.BoardMode, uint32, error) {
	found, version, err := findMode(ctx, name, rules, mode, game.Game.Board)
	if err != nil {
		return nil, 0, err
	}
	return found, version, ctx.checkProtocol(name, found)
}

// RunMode returns a one-player mode of a game, found as by Game, and its version.
func (ctx *Context) RunMode(name string, rules uint32, mode string) (*game.RunMode, uint32, error) {
	found, version, err := findMode(ctx, name, rules, mode, game.Game.Run)
	if err != nil || found.Board == nil {
		return found, version, err
	}
	return found, version, ctx.checkProtocol(name, found.Board)
}

// checkProtocol refuses a game that a vote has enabled too early. No older release can
// run such a chain, so none could give another answer.
func (ctx *Context) checkProtocol(name string, mode *game.BoardMode) error {
	if needed := mode.NeedsProtocol(); needed > ctx.Protocol {
		return pb.Code_UNKNOWN_GAME.Errorf(`%s needs protocol %d, and this chain runs protocol %d. Its validators raise it by a vote: "arcade council propose protocol %d"`,
			name, needed, ctx.Protocol, ctx.Protocol+1)
	}
	return nil
}

func findMode[M any](ctx *Context, name string, rules uint32, mode string, find func(game.Game, string) (*M, error)) (*M, uint32, error) {
	g, err := ctx.Game(name, rules)
	if err != nil {
		return nil, 0, err
	}
	found, err := find(g, mode)
	if err != nil {
		return nil, 0, pb.Code_UNKNOWN_MODE.Errorf("%.200s", err)
	}
	return found, g.Rules, nil
}
