package api

import (
	"encoding/hex"
	"regexp"
	"strings"

	"github.com/arcade/arcade/app/internal/budget"
	"github.com/arcade/arcade/app/internal/query"
	"github.com/arcade/arcade/app/internal/route"
	"github.com/arcade/arcade/app/internal/wire"
	"github.com/arcade/arcade/app/row"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/machine"
)

const (
	// maxFound is the most results of each kind.
	maxFound = 5
	// maxKeysSearched bounds a search of the accounts' keys, which have no index.
	maxKeysSearched = 100_000
)

var searchable = regexp.MustCompile(`^[0-9a-f]{8,64}$`)

func (s *Server) searchRoute() route.Route {
	return route.JSON(s.search, route.Route{
		Pattern: "GET /v1/search/{digits}", ID: "search", Summary: "Blocks, transactions and accounts, by the start of a hash or of a public key",
		Params: []route.Param{route.Text("digits", "From 8 to 64 hexadecimal digits.")},
	})
}

func (s *Server) search(r *route.Request) (row.Found, error) {
	digits := strings.TrimPrefix(strings.ToLower(r.Text("digits")), "0x")
	if !searchable.MatchString(digits) {
		return row.Found{}, pb.Code_BAD_REQUEST.Errorf("a search takes 8 to 64 hexadecimal digits, not %.70q", digits)
	}
	version, release, err := query.Version(s.store, 0)
	if err != nil {
		return row.Found{}, err
	}
	defer release()
	var found row.Found
	if found.Blocks, err = s.FindBlocks(digits, maxFound); err != nil {
		return found, err
	}
	if found.Txs, err = s.searchTxs(r, digits); err != nil {
		return found, err
	}
	err = query.Read(r.Context(), version, func(v machine.View) error {
		found.Accounts, found.Partial = v.KeyOwners(digits, maxFound, maxKeysSearched)
		return nil
	})
	return found, err
}

// searchTxs reads each hash from its block, since the index holds only a part of it.
func (s *Server) searchTxs(r *route.Request, digits string) ([]string, error) {
	wholeBytes, _ := hex.DecodeString(digits[:len(digits)&^1])
	places, err := s.store.FindTxs(wholeBytes, maxFound)
	if err != nil {
		return nil, err
	}
	var hashes []string
	for _, place := range places {
		if err := budget.Reserve(r.Context(), s.blockBytes(place.Height)); err != nil {
			return nil, err
		}
		block := s.Comet.BlockStore.LoadBlock(place.Height)
		if block == nil && s.holds(place.Height) {
			return nil, s.missing(place.Height, nil)
		} else if block == nil {
			continue // The index is pruned later than the blocks.
		}
		if hash := wire.Hex(block.Txs[place.Index].Hash()); strings.HasPrefix(hash, strings.ToUpper(digits)) {
			hashes = append(hashes, hash)
		}
	}
	return hashes, nil
}
