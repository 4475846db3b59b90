package record_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/arcade/arcade/cmd/internal/record"
	"github.com/arcade/arcade/x/game"
	"github.com/arcade/arcade/x/gomoku"
	"github.com/arcade/arcade/x/snake"
	"github.com/arcade/arcade/x/tetromino"
	"github.com/arcade/arcade/x/tictactoe"
)

var games = game.Set{gomoku.Game(), tictactoe.Game(), snake.Game(), tetromino.Game(), gomoku.Swap2()}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func verify(name string, data []byte, hints record.Hints) (record.Result, error) {
	r, err := record.ReadFrom(games, name, bytes.NewReader(data), hints)
	if err != nil {
		return record.Result{}, err
	}
	return r.Check(games)
}

// savings returns a text as different editors would save it.
func savings(text string) map[string]string {
	var little, big []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		little, big = append(little, byte(unit), byte(unit>>8)), append(big, byte(unit>>8), byte(unit))
	}
	return map[string]string{
		"plain":       text,
		"CRLF":        strings.ReplaceAll(text, "\n", "\r\n"),
		"CR":          strings.ReplaceAll(text, "\n", "\r"),
		"BOM":         "\ufeff" + text,
		"blank lines": "\n " + strings.ReplaceAll(text, "\n", " \t\n\n") + "\n\x1a",
		"capitals":    strings.ToUpper(text),
		"lower case":  strings.ToLower(text),
		"UTF-16LE":    string(little),
		"UTF-16BE":    string(big),
	}
}

const psq15 = "Piskvorky 15x15, 11:11, 0\n8,8,10\n9, 10, 0\n"

func TestReadsBoardsAsPeopleSaveThem(t *testing.T) {
	for _, c := range []struct{ text, mode, want string }{
		{psq15, "", "gomoku freestyle15 h8 i10"},
		{psq15, "Freestyle", "gomoku freestyle15 h8 i10"},
		{psq15 + "a.zip\nb.zip\n-1\n2,Renju\n", "", "gomoku renju h8 i10"},
		{psq15 + "a.zip\nb.zip\n-1\n2,Standard1\n", "", "gomoku standard h8 i10"},
		{psq15 + "-1\n2,Standard1\n", "renju", "gomoku renju h8 i10"},
		{"Piskvorky 20x20, 11:11, 0\n20,1,0\n", "", "gomoku freestyle t1"},
		{"(;GM[5]\n;B[hh]C[a\\] (;B[aa\\])];W[ij])\n", "", "gomoku freestyle15 h8 i10"},
		{"From: a friend\n(;SZ[20];B[hh]\n(;W[ij](;B[aa])(;B[bb]))\n(;W[cc]))", "", "gomoku freestyle h8 i10 a1"},
		{"(;RU[Renju];B[hh])", "", "gomoku renju h8"},
		{"h8i10\nj9\n", "", "gomoku freestyle h8 i10 j9"},
		{"white h8 i10\n", "renju", "gomoku renju h8 i10"},
		{"h8 i9 undo j9\n", "", "gomoku freestyle h8 j9"},
		{"# ours\n1. a1, b2\n2. d4; # good\n", "", "gomoku freestyle a1 b2 d4"},
		{"a1 b2", "standard", "gomoku standard a1 b2"},
		{"a1 b2", "", "tictactoe classic a1 b2"},
		{"1 9\n3\n", "", "tictactoe classic a1 c3 c1"},
		{"1 4 2 5 3 undo 9", "", "tictactoe classic a1 a2 b1 b2 c3"},
		{`{"game":"tic_tac_toe","mode":"classic","rules":1,"moves":"1 2"}`, "", "tictactoe classic a1 b1"},
	} {
		for saving, text := range savings(c.text) {
			result, err := verify("-", []byte(text), record.Hints{Mode: c.mode})
			if err != nil {
				t.Errorf("%q, %s: %v", c.text, saving, err)
			} else if got := result.Game + " " + result.Mode + " " + result.Board.Log; got != c.want {
				t.Errorf("%q, %s: got %s, want %s", c.text, saving, got, c.want)
			}
		}
	}
}

func TestChineseCommentsAreSkipped(t *testing.T) {
	// The second bytes of the GBK characters are '\' and ']'.
	for _, text := range []string{"(;CA[gb2312]C[\xba\xda\xc6\xe5];B[hh])", "(;CA[GBK]C[\x81\x5d\x81\x5c];B[hh])"} {
		if result, err := verify("a.sgf", []byte(text), record.Hints{}); err != nil || result.Board.Log != "h8" {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestRefusesWithCauseAndPlace(t *testing.T) {
	// The snake goes straight on for five ticks.
	const run = `{"format":1,"game":"snake","mode":"fast","rules":1,"seed":"1","inputs":"BQ==","score":0,"ticks":5}`
	const board = `{"format":1,"game":"tictactoe","mode":"classic","rules":1,"host":"alice","challenger":"bob",` +
		`"winner":"alice","reason":"three in a row","moves":["1","4","2","5","3"]}`
	const paced = `{"format":2,"game":"snake","mode":"fast","rules":1,"seed":"1","paced_inputs":"GQ==","chance":["1f","2A"],"score":0}`
	edit := func(text, old, changed string) string { return strings.Replace(text, old, changed, 1) }
	for _, sound := range []string{run, paced, board, edit(board, `"alice","reason":"three in a row"`, `"bob","reason":"time"`)} {
		if _, err := verify("", []byte(sound), record.Hints{}); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct{ name, text, mode, want string }{
		{"", edit(run, `"score":0`, `"score":10`), "", "claims a score of 10, but its inputs give 0 at tick 5"},
		{"", edit(run, `"score":0`, `"score":"0"`), "", `line 1: "score" must be a whole number`},
		{"", edit(run, `"score":0,`, ""), "", `no "score"`},
		{"", edit(run, `"ticks":5`, `"ticks":6`), "", "claims 6 ticks"},
		{"", edit(run, "BQ==", "BQA="), "", "tick 1: the run is over"},
		{"", edit(run, "BQ==", "BRQ="), "", "input 1 comes after the end at tick 5"},
		{"", edit(run, "BQ==", "BQ"), "", `"inputs" is cut short`},
		{"", edit(run, `"format":1`, `"format":2`), "", "has format 2"},
		{"", edit(paced, `"format":2`, `"format":3`), "", "has format 3"},
		{"", edit(paced, `,"2A"`, ""), "", "tick 20: there is no chance for this leg"},
		{"", edit(paced, `"chance":["1f","2A"],`, ""), "", `no "chance"`},
		{"", edit(paced, `"2A"`, "42"), "", `"chance" must be a list of strings`},
		{"", edit(paced, "2A", "2G"), "", `hexadecimal digits, not "2G"`},
		{"", edit(paced, `"seed"`, `"inputs":"BQ==","seed"`), "", "has both"},
		{"", edit(run, `"rules":1`, `"rules":9`), "", "version 9 of the rules of snake"},
		{"", edit(run, "snake", "snale"), "", `did you mean "snake"`},
		{"", run[:40], "", "line 1: the JSON is cut short"},
		{"", "{\n\"game\": \"snake,\n\"format\": 1}", "", "line 2: the JSON is cut short or damaged"},
		{"", run, "classic", `its mode is "fast"`},
		{"", edit(board, `"winner":"alice"`, `"winner":"bob"`), "", `after move 5 the board says "first"`},
		{"a.json", "[1]", "", `starts with "{"`},
		{"", psq15 + "8,8,0\n", "", "move 3 (line 4): h8 is taken"},
		{"", psq15 + "0,0,0\n", "", `move 3 (line 4): "0,0" is not a cell`},
		{"", psq15 + "10,1", "", `line 4: "10,1" is cut short`},
		{"", psq15 + "oops\n1,1,0\n", "", "line 4 is not a move"},
		{"", psq15 + psq15, "", "line 4: a second game"},
		{"", edit(psq15, "15x15", "19x19"), "", "the board is 19×19"},
		{"", edit(psq15, "15x15", "20x20"), "renju", "renju is played on 15×15"},
		{"a.PSQ", "8,8,0\n", "", "line 1: a psq file starts with"},
		{"", "(;B[hh]\n;W[i", "", "line 2: the file is cut short"},
		{"", "(;B[hh];B[ii])", "", "move 2 is B's"},
		{"", "(;B[hh];W[i])", "", `move 2: "i" is not a point`},
		{"", "(;B[ss])", "", "s19 is off the board"},
		{"", "(;AB[hh];W[ii])", "", "sets up a position"},
		{"", "(;FF[5])", "", "FF[5]"},
		{"", "(;B[hh])(;B[hh])", "", "a second game"},
		{"", "h8i9j", "", `move 3 (line 1): "j" is not a cell`},
		{"", "h8 undo\nundo", "", "move 3 (line 2): there is no move to undo"},
		{"", "a1 b1 a2 b2 a3 c3", "", "move 6 (line 1): the game has ended"},
		{"", "h8", "renjuu", `no game has a two-player mode "renjuu"`},
		{"", "Dear diary", "", `"Dear" is not a first move in any game`},
		{"", " \n", "", "empty"},
		{"", "\x89PNG\x00\x00", "", "not text"},
		{"", "h\x008\x00", "", "UTF-16 without a byte order mark"},
		{"", "\xff\xfeh\x001\x000", "", "move 1"},
		{"", strings.Repeat(" ", record.MaxBytes+1), "", "larger than any record"},
	} {
		if _, err := verify(c.name, []byte(c.text), record.Hints{Mode: c.mode}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.120q: got %v, want %q", c.text, err, c.want)
		}
	}
}

func TestResultAsJSON(t *testing.T) {
	for text, want := range map[string]string{
		"1 undo": `{"game":"tictactoe","mode":"classic","moves":0,"winner":"none"}`,
		`{"game":"tetris","mode":"Narrow","rules":1,"seed":"1","inputs":"AA==","score":0}`: `{"game":"tetromino","mode":"narrow","score":0,"ticks":0}`,
	} {
		if got := must(json.Marshal(must(verify("", []byte(text), record.Hints{})))); string(got) != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestWriteReadsBack(t *testing.T) {
	g := gomoku.Game()
	mode := must(g.Run("renju"))
	played := must(mode.PlayBot(game.Seed{1}))
	b := game.BoardOf(played.Run())
	begun := record.Record{Game: g.Name, Mode: mode.Name, Rules: g.Rules, Run: &record.Run{Seed: game.Seed{1}}}
	run, board := begun.With(mode, played), record.FromBoard(g, b)
	run.ID, run.ChainID, run.Run.Player, run.Run.Ticket, run.Run.Bot = 7, "dev", "alice", 3, true
	board.Host, board.Challenger = "alice", "bob"
	for _, r := range []record.Record{run, board} {
		if got := must(record.Read(games, "", must(r.Write(games, "json")), record.Hints{})); !reflect.DeepEqual(got, r) {
			t.Errorf("got %+v, want %+v", got, r)
		}
		for format, hint := range map[string]string{"psq": "", "SGF": "", "pos": "renju"} {
			got := must(verify("", must(r.Write(games, format)), record.Hints{Mode: hint}))
			if got.Mode != "renju" || got.Board.Log != b.Log {
				t.Errorf("%s reads back as %s %s", format, got.Mode, got.Board.Log)
			}
		}
	}
	if _, err := (record.Record{Game: "snake", Rules: 1}).Write(games, "psq"); err == nil || !strings.Contains(err.Error(), "json") {
		t.Errorf("got %v", err)
	}
}

// The runs in testdata are history: if one fails, the rules have changed.
func TestFrozenRuns(t *testing.T) {
	for _, g := range games {
		for _, mode := range g.Runs {
			files := must(filepath.Glob(filepath.Join("testdata", g.Name+"-"+mode.Name+"-*.json")))
			if len(files) == 0 {
				t.Errorf("%s %s has no frozen run", g.Name, mode.Name)
			}
			for _, file := range files {
				if result, err := verify(file, must(os.ReadFile(file)), record.Hints{Game: g.Name, Mode: mode.Name}); err != nil || result.Score == 0 {
					t.Errorf("%s: %v", file, err)
				}
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, text := range []string{psq15, "(;B[hh])", "h8i9", "1. 1 9 undo # a", savings("h8")["UTF-16LE"],
		`{"game":"snake","mode":"fast","rules":1,"seed":"1","inputs":"BQ==","score":0}`,
		`{"game":"gomoku","mode":"renju","rules":1,"moves":["h8"]}`} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		r, err := record.Read(games, "", data, record.Hints{})
		if err != nil {
			return
		}
		first, err := r.Check(games)
		if err != nil {
			return
		}
		again, err := verify("", must(r.Write(games, "json")), record.Hints{})
		if err == nil && r.Run == nil && r.Winner == "" {
			first.Stated = "" // JSON has no place for a result that neither the board nor a reason bears out.
		}
		if err != nil || !bytes.Equal(must(json.Marshal(first)), must(json.Marshal(again))) {
			t.Errorf("written as JSON, it gives another result: %v", err)
		}
	})
}
