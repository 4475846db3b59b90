package query

import (
	"math"
	"strconv"
	"strings"
)

// An EOS name is a 64-bit number: twelve characters of five bits, then one of four.
const eosAlphabet = ".12345abcdefghijklmnopqrstuvwxyz"

func nameToNumber(name string) (number uint64, ok bool) {
	for i := range min(len(name), 13) {
		symbol := uint64(max(0, strings.IndexByte(eosAlphabet, name[i])))
		if i < 12 {
			number |= symbol << (59 - 5*i)
		} else {
			number |= symbol & 0xf
		}
	}
	return number, numberToName(number) == name
}

func numberToName(number uint64) string {
	var name [13]byte
	for i := range 12 {
		name[i] = eosAlphabet[number>>(59-5*i)&0x1f]
	}
	name[12] = eosAlphabet[number&0xf]
	return strings.TrimRight(string(name[:]), ".")
}

const afterEveryName = "~"

// readName takes a name in either form. No account's name starts with a digit.
func readName(text string) string {
	number, err := strconv.ParseUint(text, 10, 64)
	// EOS reads -1 as the largest number, so clients send either as the upper bound that
	// bounds nothing. Here that must also come after the names that have no number.
	if text == "-1" || err == nil && number == math.MaxUint64 {
		return afterEveryName
	}
	if err == nil {
		return numberToName(number)
	}
	return text
}
