// Package controls holds what a player has chosen about the keyboard for games in
// real time: which keys do what, and how held ones repeat.
package controls

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/cometbft/cometbft/libs/tempfile"
	"github.com/pelletier/go-toml/v2"

	"github.com/arcade/arcade/internal/field"
	"github.com/arcade/arcade/internal/text"
	"github.com/arcade/arcade/x/game"
)

// Pause is the label of the one action that every game in real time has, and that is no input.
const Pause = "pause"

const (
	// MaxRepeat is the most milliseconds that either setting of the repeat may have.
	MaxRepeat   = 1000
	maxFileSize = 1 << 16
)

// Settings are the contents of a home's controls.toml.
type Settings struct {
	RepeatDelay    int `toml:"repeat_delay_ms"`
	RepeatInterval int `toml:"repeat_interval_ms"`
	// Keys holds the names of the chosen keys, by game and then by the label of an action.
	Keys map[string]map[string][]string `toml:"keys,omitempty"`
}

// Defaults returns the settings of a player who has chosen nothing.
func Defaults() Settings { return Settings{RepeatDelay: 167, RepeatInterval: 33} }

// Load reads settings from a file, which need not exist.
func Load(path string, games game.Set) (Settings, error) {
	s := Defaults()
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	} else if err != nil {
		return s, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFileSize+1))
	if err == nil {
		err = s.parse(data, games)
	}
	if err != nil {
		return s, fmt.Errorf("%s: %w; mend the file, or delete it to get the default keys", path, err)
	}
	return s, nil
}

func (s *Settings) parse(data []byte, games game.Set) error {
	if len(data) > maxFileSize {
		return fmt.Errorf("it has over %d bytes", maxFileSize)
	}
	if err := field.ReadTOML(text.Decode(data), s); err != nil {
		return err
	}
	if min(s.RepeatDelay, s.RepeatInterval) < 1 || max(s.RepeatDelay, s.RepeatInterval) > MaxRepeat {
		return fmt.Errorf("repeat_delay_ms and repeat_interval_ms are from 1 to %d", MaxRepeat)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Keys)) {
		i := slices.IndexFunc(games.Newest(), func(g game.Game) bool { return g.Name == name })
		if i < 0 {
			// A home may be shared with a program that has other games.
			continue
		}
		if err := s.checkKeys(games.Newest()[i]); err != nil {
			return fmt.Errorf("keys.%s: %w", name, err)
		}
	}
	return nil
}

func (s Settings) checkKeys(g game.Game) error {
	actions := s.Actions(g.Name, KeysOf(g))
	for _, label := range slices.Sorted(maps.Keys(s.Keys[g.Name])) {
		if !slices.ContainsFunc(actions, func(k game.Key) bool { return k.Label == label }) {
			return fmt.Errorf("the game has no action %q", label)
		}
	}
	bound := map[string]string{}
	for _, action := range actions {
		for _, name := range action.Names {
			if !CanBind(name) {
				return fmt.Errorf("%q is not one character, nor left, right, up, down, enter, space or backspace", name)
			}
			if other, taken := bound[name]; taken {
				return fmt.Errorf("%q is the key of both %s and %s", name, other, action.Label)
			}
			bound[name] = action.Label
		}
	}
	return nil
}

// Save writes settings to a file.
func (s Settings) Save(path string) error {
	data, err := toml.Marshal(s)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return tempfile.WriteFileAtomic(path, data, 0o600)
}

var bindable = regexp.MustCompile(`^(left|right|up|down|enter|space|backspace|[^\x00-\x20\x7f])$`)

// CanBind reports whether a key may be chosen. The screens need the others for themselves.
func CanBind(name string) bool { return bindable.MatchString(name) }

// KeysOf returns the keys of all of a game's modes in real time, one for each label.
func KeysOf(g game.Game) (keys []game.Key) {
	for _, mode := range g.Runs {
		for _, key := range mode.Keys {
			if mode.Tick != 0 && !slices.ContainsFunc(keys, func(k game.Key) bool { return k.Label == key.Label }) {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

// Actions returns a game's keys, and last the pause, under the names that the player has given them.
func (s Settings) Actions(gameName string, keys []game.Key) []game.Key {
	actions := append(slices.Clone(keys), game.Key{Names: []string{"space"}, Label: Pause})
	for i, action := range actions {
		if chosen := s.Keys[gameName][action.Label]; len(chosen) > 0 {
			action.Names = chosen
		}
		actions[i].Names = nil
		for _, name := range action.Names {
			actions[i].Names = append(actions[i].Names, Latin(name))
		}
	}
	return actions
}

// Bind makes a name the only key of an action. What thereby loses its last key gets the action's former ones.
func (s *Settings) Bind(g game.Game, target game.Key, name string) {
	without := func(names []string) []string {
		return slices.DeleteFunc(slices.Clone(names), func(other string) bool { return other == name })
	}
	chosen := map[string][]string{}
	for _, action := range s.Actions(g.Name, KeysOf(g)) {
		if chosen[action.Label] = without(action.Names); len(chosen[action.Label]) == 0 {
			chosen[action.Label] = without(target.Names)
		}
	}
	if chosen[target.Label] = []string{name}; s.Keys == nil {
		s.Keys = map[string]map[string][]string{}
	}
	s.Keys[g.Name] = chosen
}

// The keys of the Russian layout, and those of the US layout in the same places.
var russian, american = []rune("йцукенгшщзхъфывапролджэячсмитьбюё"), []rune("qwertyuiop[]asdfghjkl;'zxcvbnm,.`")

// Latin returns text in lower case, as the same keys would have typed it under the US
// layout. Most terminals tell a program the letter, and not the key.
func Latin(typed string) string {
	return strings.Map(func(r rune) rune {
		if i := slices.Index(russian, r); i >= 0 {
			return american[i]
		}
		return r
	}, strings.ToLower(typed))
}
