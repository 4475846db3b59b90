package home

import (
	"strings"
	"testing"

	"github.com/arcade/arcade/internal/testkit"
)

func TestAPeerIsWhereItSaysOrAtTheHostOfItsURL(t *testing.T) {
	id := strings.Repeat("a", 40) + "@"
	for _, c := range [][3]string{
		{"http://friend.example:8888", "0.0.0.0:26656", "friend.example:26656"},
		{"https://friend.example", "[::]:26656", "friend.example:26656"},
		{"http://[2001:db8::1]:8888", "127.0.0.1:26656", "[2001:db8::1]:26656"},
		{"https://friend.example", "peers.example:1", "peers.example:1"},
		{"http://localhost:8888", "127.0.0.1:26656", "127.0.0.1:26656"},
	} {
		if peer, err := peerOf(c[0], id+c[1]); err != nil || peer != id+c[2] {
			t.Errorf("%s at %s gives %q and %v, want %s", c[1], c[0], peer, err, c[2])
		}
	}
	_, err := peerOf("http://friend.example", "nonsense")
	testkit.WantError(t, err, "is not a peer")
}
