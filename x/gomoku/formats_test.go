package gomoku

import (
	"strings"
	"testing"

	"github.com/arcade/arcade/x/game"
)

func TestFormatsWrite(t *testing.T) {
	b := must(must(Game().Board("renju")).Replay([]string{"h8", "i10"}))
	for i, want := range []string{
		"Piskvorky 15x15, 11:11, 0\r\n8,8,0\r\n9,10,0\r\na]b\r\nwhite\r\n-1\r\n0,renju\r\n",
		`(;FF[4]GM[4]CA[UTF-8]SZ[15]RU[renju]PB[a\]b];B[hh];W[ij])` + "\n",
		"h8i10\n",
	} {
		if got := Game().Formats[i].Write(b, "a]b", ""); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func fuzzFormat(f *testing.F, format game.Format, samples ...string) {
	for _, sample := range samples {
		f.Add(sample)
	}
	g := Game()
	f.Fuzz(func(t *testing.T, text string) {
		read, err := format.Read(text, "")
		if err != nil {
			return
		}
		if len(read.Moves) != len(read.Lines) {
			t.Fatalf("%d moves on %d lines", len(read.Moves), len(read.Lines))
		}
		b, err := must(g.Board(read.Mode)).Replay(read.Moves)
		if err != nil {
			return
		}
		back := format
		if format.Write == nil {
			back = psqFormat
		}
		again, err := back.Read(strings.ReplaceAll(back.Write(b, "alice", "bob"), "\r", ""), "")
		if err != nil || strings.Join(again.Moves, " ") != b.Log || must(g.Board(again.Mode)).Name != b.Mode.Name {
			t.Errorf("%q in %s reads back as %+v, %v", b.Log, read.Mode, again, err)
		}
	})
}

func FuzzPSQ(f *testing.F) {
	fuzzFormat(f, psqFormat, "Piskvorky 15x15, 11:11, 0\n8,8,10\n9,9,0\na.zip\nb.zip\n-1\n2,Renju\n")
}

func FuzzSGF(f *testing.F) {
	fuzzFormat(f, sgfFormat, `(;FF[4]SZ[20]C[a\]b];B[hh](;W[ii])(;W[jj]))`, "(;CA[gbk]C[\x81]];B[aa])")
}

func FuzzPos(f *testing.F) { fuzzFormat(f, posFormat, "white h8 i9", "h8i9J10 undo") }

func FuzzRec(f *testing.F) { fuzzFormat(f, recFormat, "a.exe\nb.exe\n7,7,0\n19,0,15\n-1\n") }

func FuzzSav(f *testing.F) { fuzzFormat(f, savFormat, "15\n15\n2\n7 7\n0 14\n") }

func FuzzPlayOK(f *testing.F) {
	fuzzFormat(f, playOKFormat, "[Black \"a\"]\n[GameType \"61,15\"]\n1. h8 h9 2. i8 white 3. -- i9 1-0",
		"1. h8 -- 2. h9 -- 3. h7 black 4. h6 i8 5. -- j8 6. j8 -- 0-1")
}

func FuzzBinaryPos(f *testing.F) {
	f.Add([]byte{3, 0, 112, 224})
	f.Fuzz(func(t *testing.T, data []byte) {
		read, isBinary, err := readBinaryPos(data, "")
		if !isBinary {
			return
		}
		if err != nil || len(read.Moves) != int(data[0]) {
			t.Fatalf("%d moves, %v", len(read.Moves), err)
		}
		b := must(Game().Board(read.Mode)).Start()
		for i, move := range read.Moves {
			if p := must(b.Parse(move)); p.Column*15+p.Row != int(data[i+1]) {
				t.Errorf("byte %d is read as %s", data[i+1], move)
			}
		}
	})
}
