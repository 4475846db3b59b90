package account

import (
	"math/rand/v2"
	"testing"

	pb "github.com/arcade/arcade/proto/arcade/v1"
)

func TestNonceWindowAcceptsEachNonceAtMostOnce(t *testing.T) {
	for _, jitter := range []uint64{50, 100_000, 2 * MaxNonceLag} {
		chance := rand.New(rand.NewPCG(1, jitter))
		key := &pb.Key{}
		var accepted []uint64
		seen := map[uint64]bool{}
		for now := uint64(1); len(accepted) < 1500; now += 1 + jitter/40 {
			nonce := now + chance.Uint64N(jitter)
			if ok := checkNonce(key, nonce) == nil; ok != (!seen[nonce] && nonce > key.NonceFloor) {
				t.Fatalf("jitter %d: nonce %d accepted=%v over floor %d", jitter, nonce, ok, key.NonceFloor)
			} else if !ok {
				continue
			}
			spend(key, nonce)
			seen[nonce], accepted = true, append(accepted, nonce)
			if len(key.NonceGaps) > MaxSpentNonces || key.HighestNonce()-key.NonceFloor > MaxNonceLag {
				t.Fatalf("jitter %d: the window grew to %d nonces over %d µs", jitter, len(key.NonceGaps), key.HighestNonce()-key.NonceFloor)
			}
		}
		for _, nonce := range accepted {
			if checkNonce(key, nonce) == nil {
				t.Fatalf("jitter %d: nonce %d can be spent again", jitter, nonce)
			}
		}
	}
}

func TestAFullWindowOfNoncesArrivesInReverse(t *testing.T) {
	key := &pb.Key{}
	for nonce := uint64(1000 + MaxSpentNonces); nonce > 1000; nonce-- {
		if err := checkNonce(key, nonce); err != nil {
			t.Fatal(err)
		}
		spend(key, nonce)
	}
}
