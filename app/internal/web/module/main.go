//go:build js && wasm

// Module is the stepper and the built-in games, as WebAssembly for the page. "scripts/web module" builds it.
//
// It sets the global arcadeRules, whose functions take and return JSON. With the argument
// "fingerprints" it lists its games instead.
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"syscall/js"

	"github.com/arcade/arcade/app/internal/stepper"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/gomoku"
	"github.com/arcade/arcade/x/snake"
	"github.com/arcade/arcade/x/tetromino"
	"github.com/arcade/arcade/x/tictactoe"
)

var games = game.Set{tictactoe.Game(), gomoku.Game(), snake.Game(), tetromino.Game(), gomoku.Swap2()}

// runs are those that are open, by a number that the page chooses.
var runs = map[int]*stepper.Stepper{}

func main() {
	if len(os.Args) > 1 && os.Args[1] == "fingerprints" {
		printFingerprints()
		return
	}
	js.Global().Set("arcadeRules", map[string]any{
		"open": export(func(opening stepper.Opening, id int) (any, error) {
			run, err := opening.Start(games)
			if err != nil {
				return nil, err
			}
			run.Local, runs[id] = true, run
			return run.Describe(), nil
		}),
		"ask":      export(func(asked stepper.PlayRequest, id int) (any, error) { return runs[id].Answer(asked) }),
		"position": export(func(line stepper.Line, _ int) (any, error) { return line.Position(games) }),
		"close": js.FuncOf(func(_ js.Value, args []js.Value) any {
			delete(runs, args[0].Int())
			return nil
		}),
	})
	select {}
}

// export makes a function of a message and a run's number, which returns the answer or a refusal.
func export[M any](answer func(message M, id int) (any, error)) js.Func {
	return js.FuncOf(func(_ js.Value, args []js.Value) (reply any) {
		// A panic would end the module, and every other run in the page with it.
		defer func() {
			if cause := recover(); cause != nil {
				reply = encode(stepper.Refusal{Code: "INTERNAL", Message: fmt.Sprint("the game's rules have failed: ", cause)})
			}
		}()
		var message M
		if err := json.Unmarshal([]byte(args[0].String()), &message); err != nil {
			return encode(stepper.Refusal{Code: "BAD_REQUEST", Message: err.Error()})
		}
		result, refusal := answer(message, args[1].Int())
		if refusal != nil {
			return encode(refusal)
		}
		return encode(result)
	})
}

func encode(message any) string {
	data, _ := json.Marshal(message) // Texts and numbers always encode.
	return string(data)
}

func printFingerprints() {
	var known []stepper.Known
	for _, g := range games {
		known = append(known, stepper.Known{Game: g.Name, Rules: g.Rules, Fingerprint: stepper.Fingerprint(g)})
	}
	fmt.Println(encode(known))
}
