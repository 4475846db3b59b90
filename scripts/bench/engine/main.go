// Engine is the benchmark's Gomocup engine. It answers at once, with a random free cell,
// so that the figures of real play are Arcade's and not an engine's.
package main

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
)

type board struct {
	size  int
	taken map[string]bool
}

func (b board) move() {
	for {
		if cell := strconv.Itoa(rand.IntN(b.size)) + "," + strconv.Itoa(rand.IntN(b.size)); !b.taken[cell] {
			b.taken[cell] = true
			fmt.Println(cell)
			return
		}
	}
}

func main() {
	b := board{taken: map[string]bool{}}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		switch word, rest, _ := strings.Cut(lines.Text(), " "); word {
		case "START":
			b.size, _ = strconv.Atoi(rest)
			fmt.Println("OK")
		case "RESTART":
			clear(b.taken)
			fmt.Println("OK")
		case "TURN", "BEGIN", "DONE":
			b.taken[rest] = true
			b.move()
		case "END":
			return
		case "INFO", "BOARD":
		default:
			// A stone of BOARD, whose last field is its owner.
			b.taken[word[:strings.LastIndexByte(word, ',')]] = true
		}
	}
}
