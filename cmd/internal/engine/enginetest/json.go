package enginetest

import (
	"encoding/json"
	"fmt"
	"slices"
)

// obeyJSON plays the first legal move of a match. In a run it gives the input 0 and sits
// out three ticks, or on a board chooses the first cell that it may.
func (e *engine) obeyJSON(line string) (ended bool) {
	var message struct {
		Type  string
		Legal []string
		View  struct{ Moves []string }
	}
	_ = json.Unmarshal([]byte(line), &message)
	switch {
	case message.Type == "start":
		e.load()
		e.say(fmt.Sprintf(`{"ready":true,"name":"fake","reusable":%t}`, e.habits["restarts"]))
	case message.Type == "end":
		return !e.habits["restarts"]
	case e.misbehave():
	case e.habits["outside"]:
		e.say(`{"move":7,"inputs":[60000]}`)
	case message.Legal != nil:
		e.say(fmt.Sprintf(`{"move":%q,"depth":1}`, message.Legal[0]))
	default:
		e.say(fmt.Sprintf(`{"inputs":[%d],"skip":3}`, max(0, slices.IndexFunc(message.View.Moves, func(move string) bool { return move != "" }))))
	}
	return false
}
