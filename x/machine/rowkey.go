package machine

import (
	"slices"
	"strconv"
	"strings"

	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/internal/chain"
	"github.com/arcade/arcade/x/suggest"
)

// RowKey returns the key in the Merkle tree of the row at a path, such as
// "account/alice" or "match/tictactoe/alice/bob/0". It needs no state, so a client
// can tell that a proof is about the row that it asked for.
func RowKey(path string) (string, error) {
	typed := strings.Split(path, "/")
	found, err := findPath(typed[0])
	if err != nil {
		return "", err
	}
	misshapen := pb.Code_BAD_REQUEST.Errorf("the path of a row of this table is %s", found.Pattern)
	if len(typed)-1 != strings.Count(found.Pattern, "/") || strings.ContainsRune(path, 0) {
		return "", misshapen
	}
	parts, last := chain.PathParts{Names: typed[1:]}, typed[len(typed)-1]
	if strings.HasSuffix(found.Pattern, "/ID") {
		parts.ID, err = strconv.ParseUint(last, 10, 64)
	} else if strings.HasSuffix(found.Pattern, "/PUBKEY") {
		parts.PublicKey, err = pb.ParsePublicKey(last)
	}
	if err != nil {
		return "", misshapen
	}
	return string(found.Key(parts)), nil
}

func findPath(typed string) (chain.Path, error) {
	var names []string
	for _, module := range modules {
		for _, table := range module.Tables {
			for _, path := range table.RowPaths() {
				name, _, _ := strings.Cut(path.Pattern, "/")
				if name == typed {
					return path, nil
				}
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return chain.Path{}, pb.Code_BAD_REQUEST.Errorf("unknown table %.40q%s", typed, suggest.Hint(typed, names))
}
