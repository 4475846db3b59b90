package record_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/internal/notation"
	"github.com/arcade/arcade/cmd/internal/record"
)

// summary is all that a file gives: mode, moves, names, stated result and notes, or its error.
func summary(name, text string, hints record.Hints) string {
	r, err := record.Read(games, name, []byte(text), hints)
	var result record.Result
	if err == nil {
		result, err = r.Check(games)
	}
	if err != nil {
		return "refused: " + err.Error()
	}
	return strings.Join(append([]string{result.Mode, result.Board.Log, record.Players(r.Host, r.Challenger), result.Stated}, result.Notes...), "|")
}

// wantSummaries reads each text as every editor would save it. A wanted text that ends in "…" is a beginning.
func wantSummaries(t *testing.T, hints record.Hints, wanted map[string]string) {
	t.Helper()
	for file, want := range wanted {
		for saving, text := range savings(file) {
			if saving == "blank lines" && strings.Contains(want, "line ") {
				continue // The lines have other numbers.
			}
			got := summary("-", text, hints)
			if start, open := strings.CutSuffix(strings.ToLower(want), "…"); !strings.EqualFold(got, want) && (!open || !strings.HasPrefix(strings.ToLower(got), start)) {
				t.Errorf("%q saved as %s:\n got %s\nwant %s", file, saving, got, want)
			}
		}
	}
}

// Black makes six in column a with its last stone, and five in the shorter game.
const (
	sgfSix   = ";B[aa];W[ca];B[ab];W[cc];B[ac];W[ce];B[ae];W[cg];B[af];W[ci];B[ad])"
	sgfFive  = ";B[aa];W[ca];B[ab];W[cc];B[ac];W[ce];B[ad];W[cg];B[ae])"
	fiveLog  = "a1 c1 a2 c3 a3 c5 a4 c7 a5"
	fiveMode = "freestyle15|" + fiveLog
)

func TestSGFNamesItsRule(t *testing.T) {
	for want, rules := range map[string][]string{
		"freestyle15 first":         {"0", "", "Gomoku", "Freestyle", "free-style swap2", "freestyle15"},
		"standard none":             {"1", "Standard", "Gomoku - Swap2", "exactly five"},
		"renju second":              {"4", "5", " Renju ", "RIF", "Yamaguchi", "Soosyrv-8", "Soosõrv", "Taraguchi-10", "Free renju", "连珠"},
		"freestyle15 first, warned": {"2", "8", "9", "14", "Caro", "Japanese", "drift"},
	} {
		for _, rule := range rules {
			result := must(verify("", []byte("(;RU["+rule+"]"+sgfSix), record.Hints{}))
			got := result.Mode + " " + result.Winner
			if strings.Contains(fmt.Sprint(result.Notes), fmt.Sprintf("%q is not known", rule)) {
				got += ", warned"
			}
			if got != want {
				t.Errorf("RU[%s] gives %s, want %s", rule, got, want)
			}
		}
	}
	wantSummaries(t, record.Hints{}, map[string]string{"(;SZ[20]RU[1];B[tt])": "freestyle|t20|||its rule is standard, which Arcade has only on 15×15…"})
	wantSummaries(t, record.Hints{Mode: "renju"}, map[string]string{"(;RU[Caro];B[hh])": "renju|h8||"})
}

func TestStatedResults(t *testing.T) {
	const (
		timed = "Piskvorky 15x15, 11:11, 0\n1,1,%d\n3,1,5\n1,2,5\n3,3,5\n%sann\nben\n-1\n%d,Freestyle\n"
		five  = "1,3,5\n3,5,5\n1,4,5\n3,7,5\n1,5,5\n"
	)
	wantSummaries(t, record.Hints{}, map[string]string{
		"(;RE[B+1]" + sgfFive:      fiveMode + "||first",
		"(;RE[W+]" + sgfFive:       "refused: the file states that the second player won, but after move 9…",
		"(;RE[W+Resign]" + sgfFive: "refused: the file states that the second player won…",
		"(;RE[Draw]" + sgfFive:     "refused: the file states a draw…",
		"(;RE[W+Time]" + sgfFive:   fiveMode + "||second",
		"(;RE[?]" + sgfFive:        fiveMode + "||",
		"(;RE[0-1];B[hh])":         "freestyle15|h8||second",
		"(;RE[黑胜];B[hh])":          "freestyle15|h8||first",
		"(;RE[1/2-1/2];B[hh])":     "freestyle15|h8||draw",
		"(;RE[Bob];B[hh])":         `freestyle15|h8|||the result "Bob" is not understood, and is left out`,
		"black h8 i9":              "freestyle|h8 i9||first",
		"unknown h8 i9":            "freestyle|h8 i9||",
		"white " + fiveLog:         "refused: the file states that the second player won…",

		// Gomocup's judge counts the players from the first move that took time.
		fmt.Sprintf(timed, 5, "", 2):   "freestyle15|a1 c1 a2 c3|ann against ben|second",
		fmt.Sprintf(timed, 0, "", 2):   "freestyle15|a1 c1 a2 c3|ann against ben|first",
		fmt.Sprintf(timed, 0, "", 0):   "freestyle15|a1 c1 a2 c3|ann against ben|draw",
		fmt.Sprintf(timed, 0, five, 2): fiveMode + "|ann against ben|first",
		fmt.Sprintf(timed, 0, five, 1): fiveMode + "|ann against ben||the file states that the second player won…",

		"Piskvorky 15x15, 11:11, 0\n8,8,0\nann\nben\n-1\n1,renju\n":        "renju|h8|ann against ben|",
		"Piskvorky 15x15, 11:11, 0\n8,8,0\n9,9,0\nann\nben\n-1\n0,renju\n": "renju|h8 i9|ann against ben|",
		"Piskvorky 15x15, 11:11, 1\n8,8,0\nann\nben\n0\n":                  "freestyle15|h8|ben against ann|",
	})
}

func TestSGFAsRenjuProgramsWriteIt(t *testing.T) {
	wantSummaries(t, record.Hints{}, map[string]string{
		"(;5A[gg][ff]SW[NO];B[hh]5B[aa];W[ii])": "freestyle15|h8 i9||",
		"(;B[hh];W[tt];B[];W[pass])":            "freestyle15|h8||",
		"(;SZ[20];B[hh];W[tt];B[])":             "freestyle|h8 t20||",
		"(;B[hh];W[]\n;B[ii])":                  "refused: line 2: move 2 follows a pass…",
	})
	wantSummaries(t, record.Hints{Mode: "freestyle"}, map[string]string{"(;B[tt])": "freestyle|t20||"})
	for text, want := range map[string]string{
		"(;CA[gb2312]PB[\xba\xda\xc6\xe5]PW[a\x1b[2J\nb];B[hh])": "freestyle15|h8|黑棋 against a [2J b|",
		"(;CA[gb2312]PB[黑棋];B[hh])":                              "freestyle15|h8|黑棋 against ?|",
		"(;CA[ISO-8859-1]PW[Ren\xe9];B[hh])":                     "freestyle15|h8|? against René|",
	} {
		if got := summary("", text, record.Hints{}); got != want {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}

const playOKTags = "[Site \"PlayOK\"]\n[Black \"ann\"]\n[White \"ben\"]\n[Result \"1-0\"]\n[GameType \"61,15\"]\n\n"

func TestFilesOfOtherPrograms(t *testing.T) {
	wantSummaries(t, record.Hints{}, map[string]string{
		"15\n15\n2\n0 1\n14 3\n": "freestyle15|b1 d15||",
		"20\n20\n1\n19 0\n":      "freestyle|a20||",
		"15\n15\n0\n":            "freestyle15|||",
		"15\n15\n3\n0 1\n14 3\n": "refused: line 3 says that there are 3 moves, but the file has 2",
		"15\n15\n2\n0 1\n14":     `refused: line 5: "14" is not a move…`,
		"15\n15\n1\n15 0\n":      `refused: move 1 (line 4): "15 0" is not a cell…`,
		"15\n20\n1\n0 0\n":       "refused: the board is 20×15…",

		"white.exe\nblack.exe\n0,1,0\n19,3,40\n-1\n": "freestyle|a2 t4|white.exe against black.exe|",
		"ann\nben\n0,1,0\n2,":                        `refused: line 4: "2," is cut short…`,
		"# ann\n# ben\n1,4,2\n":                      "classic|a1 a2 b1||",

		// PlayOK counts rows from the bottom, and names the players and the winner by seat.
		playOKTags + "1. a1 b2 2. c3 white 3.\n-- d4 1-0\n":                    "standard|a15 b14 c13 d12|ann against ben|first",
		playOKTags + "1. a1 b2 2. c3 black 3. d4 e5 1-0\n":                     "standard|a15 b14 c13 d12 e11|ben against ann|second",
		playOKTags + "1. h8 -- 2. h9 -- 3. h7 black 4. h6 i8 5. -- j8 6. j8 *": "renju|h8 h7 h9 h10 j8|ben against ann|second",
		"1. a1 b2 2. c3 white 3. -- d4 0-1":                                    "standard|a15 b14 c13 d12||second",
		playOKTags + "1. a1 b2 0-1":                                            "refused: line 7: the moves end with 0-1, but the tag Result…",
		playOKTags + "1. e4 e5 2. Nf3":                                         `refused: line 7: "nf3" is not a cell…`,
		playOKTags + "1. a16":                                                  `refused: move 1 (line 7): "column a, row 16" is not a cell…`,
		playOKTags:                                                             "refused: the file has tags, but is cut short before its moves",
		"[GameType \"10\"]\n1. f5 d6":                                          `refused: line 1: the GameType "10" is not one of gomoku…`,
	})
	for saving, text := range savings(playOKTags + "1. a1 1-0\n\n" + playOKTags + "1. a1 b2\n2. c3 black 1-0\n") {
		if got := strings.ToLower(fmt.Sprint(readEach(strings.NewReader(text)))); got != "[1: ann a15 first 2: ben a15 b14 c13 second]" {
			t.Errorf("two games saved as %s give %s", saving, got)
		}
	}
}

func TestBinaryPos(t *testing.T) {
	for data, want := range map[string]string{
		"\x03\x00\x0f\xe0":       "freestyle15|a1 b1 o15||",
		"\x03\x0d\x0a\x1a":       "freestyle15|a14 a11 b12||", // These are no line ends.
		"\x02(;":                 "freestyle15|c11 d15||",
		"\taceprtACE":            "freestyle15|g8 g10 g12 h8 h10 h12 e6 e8 e10||",
		"\th8i9j10\r\n":          "freestyle|h8 i9 j10||",
		"\x04\x70\x7f\x80":       "refused: the file is not text, and as a binary pos file it is cut short or damaged",
		"\x02\x70\xe1":           "refused: the file is not text, and as a binary pos file it is cut short or damaged",
		"\x03\x70\x71\x70":       "refused: the file is not text, and as a binary pos file it is cut short or damaged",
		"PK\x03\x04(;B[hh])(;)":  "refused: it is a zip archive: unpack it, and name the records that were in it",
		"\xffRenLib\xff\x03\x00": "refused: it is a RenLib library of variations: save one game from it as SGF",
	} {
		if got := summary("game.pos", data, record.Hints{}); got != want {
			t.Errorf("%q gives %s, want %s", data, got, want)
		}
	}
}

func TestContainersAreNamedWhateverTheirSize(t *testing.T) {
	for start, want := range map[string]string{
		"PK\x03\x04(;B[hh])(;B[hh])":                                  "zip archive: unpack it",
		"\ufeff<?xml version=\"1.0\"?>\r\n<!-- games -->\n<database>": "RIF database",
		"<!DOCTYPE html><p>(;B[hh])":                                  "web page",
	} {
		got := readEach(strings.NewReader(start + strings.Repeat(" ", 2*record.MaxBytes)))
		if len(got) != 1 || !strings.Contains(got[0], want) {
			t.Errorf("%q gives %q", start, got)
		}
	}
}

func TestARecordPastedInMarkdown(t *testing.T) {
	wanted := map[string]string{
		"`h8 i9`\n":                       "freestyle|h8 i9||",
		"h8 i9\n```\n":                    "freestyle|h8 i9||",
		"Look:\n```\nh8\nh8\n```\n":       "refused: move 2 (line 4): h8 is taken",
		"```\nh8\n```\nor\n```\ni9\n```":  "refused: line 5: a second block of Markdown starts; keep one in each file",
		"(;C[try\n```\ni9\n```\n];B[hh])": "freestyle15|h8||",
	}
	for _, text := range []string{
		"h8 i9", "h8i9", psq15, "(;B[hh])", "15\n15\n1\n7 7", "ann\nben\n7,7,0", playOKTags + "1. h8",
		`{"game":"gomoku","mode":"renju","rules":1,"moves":["h8"]}`,
	} {
		for _, around := range []string{"```\n%s\n```", "Who won?\n\n~~~text\n%s\n~~~\nThanks\n", "```json\n%s\n"} {
			wanted[fmt.Sprintf(around, text)] = summary("", text, record.Hints{})
		}
	}
	wantSummaries(t, record.Hints{}, wanted)
	for _, text := range []string{"```\n(;B[hh])\n(;B[aa])\n```", "```sgf\n(;B[hh])\n```\nand\n```sgf\n(;B[aa])\n```"} {
		if got := fmt.Sprint(readEach(strings.NewReader(text))); got != "[1:  h8  2:  a1 ]" {
			t.Errorf("%q gives %s", text, got)
		}
	}
}

func TestRowsFromTheBottom(t *testing.T) {
	wantSummaries(t, record.Hints{Rows: notation.FromBottom}, map[string]string{
		"1. g7 a15 undo o1": "freestyle15|g9 o15||",
		"g7a15":             "freestyle15|g9 a1||",
		"g7 p1":             "freestyle|g14 p20||",
		"a1 2":              "classic|a3 b1||",
		"g7 g7":             "refused: move 2 (line 1): g7 is taken",
		"g7 u1":             "refused: move 2 (line 1): u1 is off the board, which runs from a1 to t20",
		// These say where their rows are.
		"(;B[ab])": "freestyle15|a2||",
		psq15:      "freestyle15|h8 i10||",
		`{"game":"gomoku","mode":"renju","rules":1,"moves":["a2"]}`: "renju|a2||",
	})
	wantSummaries(t, record.Hints{Rows: notation.FromBottom, Mode: "freestyle"}, map[string]string{"g7": "freestyle|g14||"})
	r := record.Record{Game: "gomoku", Mode: "renju", Rules: 1, Moves: []string{"g9", "a1"}}
	for format, want := range map[string]string{"pos": "g7a15\n", "sgf": ";B[gi];W[aa])", "json": `"g9"`} {
		if got := string(must(r.WriteWith(games, format, notation.FromBottom))); !strings.Contains(got, want) {
			t.Errorf("as %s it is %q, want %q", format, got, want)
		}
	}
}

func TestAnImportIsExportedWithItsNamesAndResult(t *testing.T) {
	for _, names := range [][2]string{{"ann", "ben"}, {"second", "first"}, {"same", "same"}, {"12", "Piskvorky 15x15"}, {`a]b\`, "(;B[aa])"}, {"五", "1 2 3"}} {
		for _, stated := range []string{"", "first", "second", "draw"} {
			kept := row.Run{Game: "gomoku", Mode: "renju", Rules: 1, Moves: []string{"h8"}, Winner: "none", First: names[0], Second: names[1], Stated: stated}
			r := must(record.FromRunRow(kept, "dev"))
			for _, format := range []string{"json", "sgf", "psq"} {
				got, want := summary("", string(must(r.Write(games, format))), record.Hints{}), "renju|h8|"+record.Players(names[0], names[1])+"|"
				if format == "psq" {
					got = strings.ReplaceAll(got, `"`, "")
				} else {
					want += stated
				}
				if got != want {
					t.Errorf("%q with %s as %s reads back as %s", names, cmp.Or(stated, "no result"), format, got)
				}
			}
		}
	}
	long := record.Record{Game: "gomoku", Mode: "renju", Rules: 1, Host: strings.Repeat("五", 70)}
	if got := long.Caption(must(long.Check(games)).Board).First; got != strings.Repeat("五", 64) {
		t.Errorf("a long name becomes %q", got)
	}
}

// FuzzReadEach covers what stands around the formats: fences, several games and rows from the bottom.
func FuzzReadEach(f *testing.F) {
	for _, text := range []string{"a\n```\nh8 i9\n```", "(;B[hh])(;RE[W+];B[aa])", playOKTags + "1. a1\n" + playOKTags + "1. b2", "\x02pq", "`h8`", "<database>"} {
		f.Add(text, true)
	}
	f.Fuzz(func(t *testing.T, text string, fromBottom bool) {
		hints := record.Hints{Rows: map[bool]notation.Rows{true: notation.FromBottom}[fromBottom]}
		for r, err := range record.ReadEach(games, "", strings.NewReader(text), hints) {
			if err != nil {
				continue
			}
			first, err := r.Check(games)
			if err != nil || r.Game != "gomoku" || r.Run != nil || first.Moves == 0 {
				continue
			}
			hints.Game, hints.Mode = r.Game, first.Mode
			again, err := verify("a.pos", must(r.WriteWith(games, "pos", hints.Rows)), hints)
			if err != nil || again.Board.Log != first.Board.Log {
				t.Errorf("written as pos, %q gives another game: %v", first.Board.Log, err)
			}
		}
	})
}
