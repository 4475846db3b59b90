package game

import (
	"fmt"
	"slices"
	"strings"

	"github.com/arcade/arcade/x/suggest"
)

// Game is one version of one game's rules.
type Game struct {
	// Name is what the chain calls the game: 1 to 32 of a-z and 0-9.
	Name string
	// Aliases are other names that people may type. The chain never sees them.
	Aliases []string
	// Title is the name on screen.
	Title string
	// Help explains the rules to a player in a few sentences.
	Help string
	// Rules is the version of the rules, from 1.
	Rules uint32
	// Boards are the modes for two players. The first is the default.
	Boards []BoardMode
	// Runs are the modes for one player. The first is the default.
	Runs []RunMode
	// Formats are other programs' ways to write down a two-player game. Optional.
	Formats []Format
	// Relatives name other games that people may take for modes of this one. Optional.
	Relatives []string
}

// Board finds a two-player mode by name in any letter case. The empty name
// means the default.
func (g Game) Board(mode string) (*BoardMode, error) {
	return findMode(g, "two-player", g.Boards, mode, func(m *BoardMode) string { return m.Name })
}

// Run finds a one-player mode by name in any letter case. The empty name means
// the default.
func (g Game) Run(mode string) (*RunMode, error) {
	return findMode(g, "one-player", g.Runs, mode, func(m *RunMode) string { return m.Name })
}

func findMode[M any](g Game, kind string, modes []M, typed string, name func(*M) string) (*M, error) {
	game := g.Name
	if len(modes) == 0 {
		return nil, fmt.Errorf("%s has no %s mode", game, kind)
	}
	var names []string
	for i := range modes {
		if typed == "" || equalFoldASCII(typed, name(&modes[i])) {
			return &modes[i], nil
		}
		names = append(names, name(&modes[i]))
	}
	for _, relative := range g.Relatives {
		if equalFoldASCII(typed, relative) {
			return nil, fmt.Errorf("%s is a game of its own, and no mode of %s: write %[1]s in place of %[2]s, without a mode", relative, game)
		}
	}
	return nil, fmt.Errorf("%s has no %s mode %q%s", game, kind, typed, suggest.Hint(typed, names))
}

// equalFoldASCII needs no Unicode tables, which differ between Go releases.
func equalFoldASCII(typed, name string) bool {
	return len(typed) == len(name) && strings.EqualFold(typed, name)
}

// Set is the games that a program knows, in every version.
type Set []Game

// Find returns the newest rules of the game that a person's word names: its
// name or an alias, in any letter case.
func (s Set) Find(typed string) (Game, error) {
	word := strings.ToLower(strings.TrimSpace(typed))
	var names []string
	for _, g := range s.Newest() {
		if g.Name == word || slices.Contains(g.Aliases, word) {
			return g, nil
		}
		names = append(names, g.Name)
	}
	return Game{}, fmt.Errorf("unknown game %q%s", typed, suggest.Hint(word, names))
}

// Version returns exactly the named version of a game.
func (s Set) Version(name string, rules uint32) (Game, error) {
	for _, g := range s {
		if g.Name == name && g.Rules == rules {
			return g, nil
		}
	}
	return Game{}, fmt.Errorf("this program does not know version %d of the rules of %s", rules, name)
}

// Newest returns the highest version of each game, in the set's order.
func (s Set) Newest() Set {
	var newest Set
	for _, g := range s {
		i := slices.IndexFunc(newest, func(n Game) bool { return n.Name == g.Name })
		if i < 0 {
			newest = append(newest, g)
		} else if g.Rules > newest[i].Rules {
			newest[i] = g
		}
	}
	return newest
}
