package machine

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/internal/account"
	"github.com/arcade/arcade/x/internal/chain"
	"github.com/arcade/arcade/x/internal/council"
	"github.com/arcade/arcade/x/internal/ladder"
	"github.com/arcade/arcade/x/internal/match"
	"github.com/arcade/arcade/x/internal/run"
	"github.com/arcade/arcade/x/suggest"
)

type rowPath struct {
	parts string
	key   func(p []string, id uint64) chain.Key
}

var rowPaths = map[string]rowPath{
	"params":    {"", func([]string, uint64) chain.Key { return "params" }},
	"account":   {"/NAME", func(p []string, _ uint64) chain.Key { return account.RowKey(p[0]) }},
	"key":       {"/NAME/PUBKEY", func(p []string, _ uint64) chain.Key { return account.KeyRowKey(p[0], []byte(p[1])) }},
	"match":     {"/GAME/HOST/CHALLENGER/ID", func(p []string, id uint64) chain.Key { return match.RowKey(p[0], p[1], p[2], id) }},
	"challenge": {"/ID", func(_ []string, id uint64) chain.Key { return match.ChallengeRowKey(id) }},
	"ticket":    {"/PLAYER/GAME/MODE", func(p []string, _ uint64) chain.Key { return run.TicketRowKey(p[0], p[1], p[2]) }},
	"run":       {"/ID", func(_ []string, id uint64) chain.Key { return run.RowKey(id) }},
	"best":      {"/PLAYER/GAME/MODE", func(p []string, _ uint64) chain.Key { return ladder.BestRowKey(p[0], p[1], p[2], false) }},
	"botbest":   {"/PLAYER/GAME/MODE", func(p []string, _ uint64) chain.Key { return ladder.BestRowKey(p[0], p[1], p[2], true) }},
	"rating":    {"/PLAYER/GAME/MODE", func(p []string, _ uint64) chain.Key { return ladder.RatingRowKey(p[0], p[1], p[2]) }},
	"validator": {"/NAME", func(p []string, _ uint64) chain.Key { return council.ValidatorRowKey(p[0]) }},
	"proposal":  {"/ID", func(_ []string, id uint64) chain.Key { return council.ProposalRowKey(id) }},
}

// RowKey returns the key in the Merkle tree of the row at a path, such as
// "account/alice" or "match/tictactoe/alice/bob/0". It needs no state, so a client
// can tell that a proof is about the row that it asked for.
func RowKey(path string) (string, error) {
	parts := strings.Split(path, "/")
	table, known := rowPaths[parts[0]]
	if !known {
		return "", pb.Code_BAD_REQUEST.Errorf("unknown table %.40q%s", parts[0], suggest.Hint(parts[0], slices.Sorted(maps.Keys(rowPaths))))
	}
	misshapen := pb.Code_BAD_REQUEST.Errorf("the path of a row of this table is %s%s", parts[0], table.parts)
	if len(parts)-1 != strings.Count(table.parts, "/") || strings.ContainsRune(path, 0) {
		return "", misshapen
	}
	last := len(parts) - 1
	var id uint64
	var err error
	if strings.HasSuffix(table.parts, "/ID") {
		id, err = strconv.ParseUint(parts[last], 10, 64)
	} else if strings.HasSuffix(table.parts, "/PUBKEY") {
		var key []byte
		key, err = pb.ParsePublicKey(parts[last])
		parts[last] = string(key)
	}
	if err != nil {
		return "", misshapen
	}
	return string(table.key(parts[1:], id)), nil
}
