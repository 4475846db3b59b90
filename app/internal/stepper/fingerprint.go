package stepper

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"reflect"
	"runtime"

	"github.com/arcade/arcade/x/game"
)

// How much of a run a fingerprint plays with the mode's bot, and then again at random.
const (
	sampleTicks = 1000
	sampleTurns = 5
)

// Fingerprint tells apart games that share a name and a version. Anyone's program may have a "snake" of its
// own, or a built-in game with a field changed, and the page must not play that by the built-in rules.
// It covers the modes' settings, which code plays them, and what sample games look like.
func Fingerprint(g game.Game) string {
	hash := sha256.New()
	encoder := json.NewEncoder(hash)
	note := func(facts ...any) { _ = encoder.Encode(facts) } // Texts and numbers always encode.
	for i := range g.Boards {
		sampleBoard(&g.Boards[i], note)
	}
	for i := range g.Runs {
		sampleRun(&g.Runs[i], note)
	}
	return hex.EncodeToString(hash.Sum(nil))
}

func sampleBoard(mode *game.BoardMode, note func(...any)) {
	note(mode.Name, runtime.FuncForPC(reflect.ValueOf(mode.Play).Pointer()).Name())
	board, chance := mode.Start(), game.NewRand(game.Seed{})
	note(PositionOf(board))
	for legal := board.Legal(); len(legal) > 0 && board.Play(legal[chance.Below(len(legal))]) == nil; legal = board.Legal() {
		note(len(legal), board.Turn())
	}
	note(PositionOf(board))
}

func sampleRun(mode *game.RunMode, note func(...any)) {
	recorder, chance := mode.Record(game.Seed{}), game.NewRand(game.Seed{})
	kind := reflect.Indirect(reflect.ValueOf(recorder.Run())).Type()
	note(mode.Name, mode.MaxTicks, (&Stepper{mode: mode}).Describe(), kind.PkgPath(), kind.Name())
	steps := sampleTicks
	if mode.Tick == 0 {
		steps = sampleTurns
	}
	play := func(player func(game.Run) []game.Input) {
		for i := 0; i < steps && !recorder.Over(); i++ {
			note(recorder.Step(player(recorder.Run())) == nil, recorder.Run().Score())
		}
		note(recorder.Run().View())
	}
	if mode.Bot != nil {
		play(mode.Bot())
	}
	play(func(game.Run) []game.Input { return []game.Input{game.Input(chance.Below(mode.Inputs))} })
}

// Known is a game that the page's module has.
type Known struct {
	Game        string `json:"game"`
	Rules       uint32 `json:"rules"`
	Fingerprint string `json:"fingerprint"`
}
