package gomoku

import (
	"strings"
	"testing"
	"time"

	"github.com/arcade/arcade/x/game"
)

func TestGomocupQuestions(t *testing.T) {
	timed := game.Budget{Move: 2 * time.Second, Match: time.Minute, Left: 50 * time.Second}
	const times = "INFO timeout_turn 2000|INFO time_left 50000|"
	for _, c := range []struct {
		mode, moves string
		known       int
		budget      game.Budget
		want        string
	}{
		{"freestyle", "", 0, timed, "START 20|INFO rule 0|INFO timeout_match 60000|" + times + "BEGIN"},
		{"standard", "h9", 0, timed, "START 15|INFO rule 1|INFO timeout_match 60000|" + times + "TURN 7,8"},
		{"renju", "h8 a2 c1", 0, timed, "START 15|INFO rule 4|INFO timeout_match 60000|" + times + "BOARD|7,7,2|0,1,1|2,0,2|DONE"},
		{"renju", "h8 a2 c1", 2, timed, "START 15|" + times + "TURN 2,0"},
		{"freestyle15", "h8 a2", 0, game.Budget{Move: time.Second},
			"START 15|INFO rule 0|INFO timeout_match 0|INFO timeout_turn 1000|INFO time_left 2147483647|BOARD|7,7,1|0,1,2|DONE"},
		{"freestyle", "h8 a2", 1, game.Budget{Move: time.Second, Left: 30 * 24 * time.Hour},
			"START 20|INFO timeout_turn 1000|INFO time_left 2147483647|TURN 0,1"},
	} {
		mode, _ := Game().Board(c.mode)
		board, err := mode.Replay(strings.Fields(c.moves))
		if err != nil {
			t.Fatal(err)
		}
		if got := mode.Protocol.Start[0] + "|" + strings.Join(mode.Protocol.Ask(board, c.known, c.budget), "|"); got != c.want {
			t.Errorf("%s after %q:\n got %s\nwant %s", c.mode, c.moves, got, c.want)
		}
	}
}

func TestGomocupReplies(t *testing.T) {
	mode, _ := Game().Board("standard")
	for line, want := range map[string]game.Reply{
		"OK": {Ready: true}, "\ufeffok ": {Ready: true}, "7,8": {Move: "h9"}, " 0 , 14": {Move: "a15"}, "": {}, "MESSAGE 1,1": {}, "DEBUG": {},
		"Unknown command": {}, "h8": {}, "1,2,3": {}, "ERROR size": {Refusal: "ERROR size"}, "SUGGEST 3, 4": {Response: "PLAY 3,4"},
	} {
		if got, err := mode.Protocol.Read(line); got != want || err != nil {
			t.Errorf("%q is %+v, %v; want %+v", line, got, err, want)
		}
	}
	for line, want := range map[string]string{
		"15,0": "0,0 to 14,14", "-1,3": "0,0 to 14,14",
	} {
		if _, err := mode.Protocol.Read(line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", line, err, want)
		}
	}
}

func FuzzGomocupReply(f *testing.F) {
	for _, seed := range []string{"OK", "7,7", "MESSAGE x", "999999999,-1"} {
		f.Add(seed)
	}
	mode, _ := Game().Board("standard")
	f.Fuzz(func(t *testing.T, line string) {
		if reply, _ := mode.Protocol.Read(line); reply.Move != "" {
			if err := mode.Start().Play(reply.Move); err != nil {
				t.Fatalf("%q: %v", line, err)
			}
		}
	})
}
