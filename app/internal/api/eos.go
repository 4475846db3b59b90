package api

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"

	cmted25519 "github.com/cometbft/cometbft/crypto/ed25519"

	"github.com/arcade/arcade/app/internal/query"
	"github.com/arcade/arcade/app/internal/route"
	"github.com/arcade/arcade/x/machine"
)

// EOS libraries differ in the method that they ask with.
func (s *Server) eosRoutes() []route.Route {
	return []route.Route{
		route.JSON(s.eosInfo, route.Route{Pattern: "GET /v1/chain/get_info", ID: "getChainInfo", Summary: "The chain and its latest block, as from an EOS node"}),
		route.JSON(s.eosInfo, route.Route{Pattern: "POST /v1/chain/get_info", ID: "postChainInfo", Summary: "The same as with GET"}),
	}
}

// eosTime is UTC, though it does not say so.
const eosTime = "2006-01-02T15:04:05.000"

// chainInfo is the chain in the terms of EOS. Every block is final, so the head is also the last irreversible one.
type chainInfo struct {
	Server string `json:"server_version"`
	// ChainID is the SHA-256 of the chain's ID, since EOS libraries expect a hash.
	ChainID string `json:"chain_id"`
	Head    int64  `json:"head_block_num"`
	// HeadID is the block's hash, or zeros if the node holds no block yet.
	HeadID   string `json:"head_block_id"`
	HeadTime string `json:"head_block_time"`
	// Producer is the account of the validator that proposed the block, if it still is one.
	Producer  string `json:"head_block_producer"`
	Final     int64  `json:"last_irreversible_block_num"`
	FinalID   string `json:"last_irreversible_block_id"`
	FinalTime string `json:"last_irreversible_block_time"`

	// CPU is always zero, as are the other limits: nothing is staked or metered in these units.
	CPU        int `json:"block_cpu_limit"`
	Net        int `json:"block_net_limit"`
	VirtualCPU int `json:"virtual_block_cpu_limit"`
	VirtualNet int `json:"virtual_block_net_limit"`
}

func (s *Server) eosInfo(r *route.Request) (chainInfo, error) {
	version, release, err := query.Version(s.store, 0)
	if err != nil {
		return chainInfo{}, err
	}
	defer release()
	hash, at, proposer := make([]byte, sha256.Size), s.Comet.GenDoc.GenesisTime, []byte(nil)
	if meta := s.Comet.BlockStore.LoadBlockMeta(version.Height()); meta != nil {
		hash, at, proposer = meta.BlockID.Hash, meta.Header.Time, meta.Header.ProposerAddress
	} else if s.holds(version.Height()) {
		return chainInfo{}, s.missing(version.Height(), nil)
	}
	info := chainInfo{Server: "arcade", Head: version.Height(), HeadID: hex.EncodeToString(hash), HeadTime: at.UTC().Format(eosTime)}
	info.Final, info.FinalID, info.FinalTime = info.Head, info.HeadID, info.HeadTime
	err = query.Read(r.Context(), version, func(v machine.View) error {
		id := sha256.Sum256([]byte(v.Params.ChainId))
		info.ChainID = hex.EncodeToString(id[:])
		for _, validator := range v.Validators() {
			if bytes.Equal(cmted25519.PubKey(validator.PublicKey).Address(), proposer) {
				info.Producer = validator.Account
			}
		}
		return nil
	})
	return info, err
}
