package game

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"strings"
)

// Seed decides all the chance in one run.
type Seed [32]byte

// ParseSeed reads 1 to 64 hexadecimal digits. Fewer than 64 are padded with
// zeros on the left.
func ParseSeed(text string) (Seed, error) {
	var seed Seed
	digits := strings.TrimPrefix(strings.ToLower(strings.TrimSpace(text)), "0x")
	if missing := 2*len(seed) - len(digits); digits != "" && missing >= 0 {
		if _, err := hex.Decode(seed[:], []byte(strings.Repeat("0", missing)+digits)); err == nil {
			return seed, nil
		}
	}
	return Seed{}, fmt.Errorf("a seed is 1 to 64 hexadecimal digits, not %.80q", text)
}

// String returns the seed as 64 hexadecimal digits.
func (s Seed) String() string { return hex.EncodeToString(s[:]) }

// Rand is the one source of chance for rules. Draw n, from 0, is the first eight
// bytes of SHA-256(seed ‖ n), both numbers big-endian, which any language can
// compute. A copy of a Rand draws the same numbers.
type Rand struct {
	seed  Seed
	draws uint64
}

// NewRand returns the generator of a seed.
func NewRand(seed Seed) Rand { return Rand{seed: seed} }

// Uint64 returns the next draw.
func (r *Rand) Uint64() uint64 {
	var block [len(Seed{}) + 8]byte
	copy(block[:], r.seed[:])
	binary.BigEndian.PutUint64(block[len(r.seed):], r.draws)
	r.draws++
	sum := sha256.Sum256(block[:])
	return binary.BigEndian.Uint64(sum[:])
}

// Below returns the next draw modulo n, which must be positive. For the n of any
// game the bias is too small to observe.
func (r *Rand) Below(n int) int { return int(r.Uint64() % uint64(n)) }
