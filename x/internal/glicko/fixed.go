package glicko

import "math/bits"

// fixed is a number of 2^-32ths on the natural scale.
type fixed int64

const (
	one fixed = 1 << 32
	// nanopointsPerUnit is 400/ln 10 points.
	nanopointsPerUnit       = 173_717_792_761
	nanopointsPerThousandth = 1_000_000
)

func natural(thousandths int64) fixed {
	return fixed(mulDiv(thousandths, int64(one)*nanopointsPerThousandth, nanopointsPerUnit))
}

func (a fixed) thousandths() int64 {
	return mulDiv(int64(a), nanopointsPerUnit, int64(one)*nanopointsPerThousandth)
}

func (a fixed) mul(b fixed) fixed { return fixed(mulDiv(int64(a), int64(b), int64(one))) }

// div divides by a positive number.
func (a fixed) div(b fixed) fixed { return fixed(mulDiv(int64(a), int64(one), int64(b))) }

// sqrt takes a number from 0 to 127.
func (a fixed) sqrt() fixed { return fixed(isqrt(int64(a)<<24) << 4) }

// expMinus returns e^-x for x >= 0.
func expMinus(x fixed) fixed {
	const (
		ln2   fixed = 2977044472
		terms fixed = 12
	)
	halvings, rest := x/ln2, x%ln2
	if halvings >= 32 {
		return 0
	}
	sum := one
	for n := terms; n > 0; n-- {
		sum = one + sum.mul(rest).div(n*one)
	}
	// e^rest·2^31 would not fit in 63 bits, so the power of two divides the other side.
	return (one >> halvings).div(sum)
}

// mulDiv returns a·b/c for c > 0, rounded to the nearest, through 128 bits.
func mulDiv(a, b, c int64) int64 {
	hi, lo := bits.Mul64(uint64(max(a, -a)), uint64(max(b, -b)))
	lo, carry := bits.Add64(lo, uint64(c/2), 0)
	quotient, _ := bits.Div64(hi+carry, lo, uint64(c))
	if (a < 0) != (b < 0) {
		return -int64(quotient)
	}
	return int64(quotient)
}

// isqrt returns the square root of n >= 0, rounded down.
func isqrt(n int64) int64 {
	var root uint64
	for bit := uint64(1) << 31; bit > 0; bit >>= 1 {
		if next := root | bit; next*next <= uint64(n) {
			root = next
		}
	}
	return int64(root)
}
