package term

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/arcade/arcade/cmd/internal/controls"
	"github.com/arcade/arcade/x/game"
)

// keysScreen lists the keys of every kind of screen.
type keysScreen struct{ base }

func (a *app) showKeys() { a.push(&keysScreen{}) }

func (k *keysScreen) scene() scene {
	text := []string{"Everywhere\tesc goes back or ends a run, ctrl+c quits", "\t"}
	var changeable []choice
	for _, g := range k.Games.Newest() {
		if len(g.Runs) == 0 || g.Runs[0].Board != nil {
			continue
		}
		actions := g.Runs[0].Keys
		if g.Runs[0].Tick != 0 {
			actions = k.controls.Actions(g.Name, actions)
			changeable = append(changeable, choice{g.Title, func() { k.push(&bindScreen{game: g}) }})
		}
		var keys []string
		for _, key := range actions {
			keys = append(keys, namesText(key)+" "+key.Label)
		}
		for i, line := range wrap(strings.ReplaceAll(strings.ReplaceAll(strings.Join(keys, ",\n"), " ", "\u00a0"), "\n", " "), 56) {
			text = append(text, []string{g.Title, ""}[min(i, 1)]+"\t"+strings.ReplaceAll(line, "\u00a0", " "))
		}
		text = append(text, "\t")
	}
	s := scene{title: "Keys", corner: k.Player.Name(), text: append(text,
		"Board games\tarrows and enter, a click, or a cell such as b2 and enter; tab picks a button",
		"\tu undo, = offer a draw, ! resign, y accept, x decline",
		"\t~ offer to abort, ctrl+t go to your tournament's match",
		"\t",
		"Replays\tspace pause, ←→ step, [ ] seek, 0-9 jump, ↑↓ speed",
	)}
	if len(changeable) > 0 && !k.Lines {
		s.controls = []control{{"c", "change", "change keys", func() { k.menu("Keys · which game?", changeable) }}}
	}
	return s
}

func namesText(key game.Key) string { return keyGlyphs.Replace(strings.Join(key.Names, "/")) }

// bindScreen lets the player choose the keys of a game in real time, and how held ones repeat.
type bindScreen struct {
	base
	game game.Game
	// asked is the action whose new key is the next to be pressed.
	asked *game.Key
}

func (b *bindScreen) scene() scene {
	s := scene{title: "Keys · " + b.game.Title, corner: b.Player.Name(), heading: "Action\tKeys", followsKeys: true}
	s.controls = []control{{key: "↑↓ enter", label: "change"}}
	for _, action := range b.controls.Actions(b.game.Name, controls.KeysOf(b.game)) {
		s.choices = append(s.choices, choice{action.Label + "\t" + namesText(action), func() { b.asked = &action }})
	}
	s.choices = append(s.choices,
		b.timeChoice("a held key repeats after", &b.controls.RepeatDelay),
		b.timeChoice("then every", &b.controls.RepeatInterval),
		choice{"restore the defaults\t", func() {
			defaults := controls.Defaults()
			b.controls.RepeatDelay, b.controls.RepeatInterval = defaults.RepeatDelay, defaults.RepeatInterval
			delete(b.controls.Keys, b.game.Name)
			b.save()
		}})
	if b.asked != nil {
		s.status, s.urgent = "Press the key for "+b.asked.Label+".", true
	} else if !b.releases {
		s.status = "This terminal reports no key releases, so the system's repeat applies."
	}
	return s
}

func (b *bindScreen) timeChoice(label string, setting *int) choice {
	return choice{fmt.Sprintf("%s\t%d ms", label, *setting), func() {
		b.show(scene{title: "Keys · " + label, text: []string{"Type a number of milliseconds."}, enter: func(typed string) {
			ms, err := strconv.Atoi(strings.TrimSuffix(typed, "ms"))
			if err != nil || ms < 1 || ms > controls.MaxRepeat {
				b.top().state().notice = fmt.Sprintf("That is no whole number from 1 to %d.", controls.MaxRepeat)
				return
			}
			*setting = ms
			b.pop()
			b.save()
		}})
	}}
}

func (b *bindScreen) press(key string) bool {
	switch {
	case b.asked == nil:
		return false
	case b.stroke.IsRepeat:
	case !controls.CanBind(key):
		b.notice = key + " cannot be chosen. Press another key."
	default:
		b.controls.Bind(b.game, *b.asked, key)
		b.asked = nil
		b.save()
	}
	return true
}

func (b *bindScreen) back() {
	if b.asked == nil {
		b.pop()
	}
	b.asked = nil
}

func (b *bindScreen) save() { b.showError(b.controls.Save(b.ControlsFile)) }
