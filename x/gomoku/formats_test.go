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
		again, err := format.Read(strings.ReplaceAll(format.Write(b, "alice", "bob"), "\r", ""), "")
		if err != nil || strings.Join(again.Moves, " ") != b.Log || again.Mode != read.Mode {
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
