package machine

import (
	"strings"
	"testing"

	pb "github.com/arcade/arcade/proto/arcade/v1"
)

func FuzzRowKey(f *testing.F) {
	for _, path := range []string{"params", "account/ann", "match/tictactoe/ann/bob/0", "run/7", "key/ann/" + strings.Repeat("1f", 32)} {
		f.Add(path)
	}
	f.Fuzz(func(t *testing.T, path string) {
		key, err := RowKey(path)
		if err != nil {
			if pb.CodeOf(err) != pb.Code_BAD_REQUEST {
				t.Fatalf("%q is refused with %v", path, pb.CodeOf(err))
			}
			return
		}
		if _, err := tableOf(key); err != nil {
			t.Fatalf("%q: %v", path, err)
		}
	})
}
