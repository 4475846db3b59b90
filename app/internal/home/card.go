package home

import (
	"crypto/ed25519"
	"encoding/hex"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"

	"github.com/cometbft/cometbft/p2p"

	"github.com/arcade/arcade/app/internal/comet"
	"github.com/arcade/arcade/x/machine"
)

// cardFormat is the version of a card's file.
const cardFormat = 1

// Card is all that others need in order to make a node a validator. None of it is secret.
type Card struct {
	Format int `json:"format"`
	// Name is the account that votes for the node.
	Name         string `json:"name"`
	ValidatorKey string `json:"validator_key"`
	// Peer is ID@HOST:PORT.
	Peer string `json:"peer"`
}

// Card describes a prepared home's node.
func (h Home) Card() (Card, error) {
	config, err := h.Config()
	if err != nil {
		return Card{}, err
	}
	return CardOf(h, config)
}

// CardOf describes a node that runs with other settings than those of its file.
func CardOf(h Home, config Config) (Card, error) {
	key, err := h.ValidatorKey()
	if err != nil {
		return Card{}, err
	}
	nodeKey, err := NodeKey(h)
	if err != nil {
		return Card{}, err
	}
	address := config.P2P.Advertise
	if address == "" {
		address = config.P2P.Listen
	}
	return Card{cardFormat, config.Name, hex.EncodeToString(key.Public().(ed25519.PublicKey)), p2p.IDAddressString(nodeKey.ID(), address)}, nil
}

// addTo gives the account the consensus key, unless the genesis has given it another.
func (c Card) addTo(genesis *machine.Genesis) {
	if !slices.ContainsFunc(genesis.Accounts, func(a machine.GenesisAccount) bool { return a.Name == c.Name }) {
		genesis.Accounts = append(genesis.Accounts, machine.GenesisAccount{Name: c.Name, Key: c.ValidatorKey})
	}
	genesis.Validators = append(genesis.Validators, machine.GenesisValidator{Account: c.Name, Key: c.ValidatorKey, Power: DefaultPower})
}

// checkPeer checks the form of ID@HOST:PORT, and looks nothing up.
func checkPeer(peer string) error {
	id, address, _ := strings.Cut(peer, "@")
	if !isPeerID(id) || checkAddress(address) != nil {
		return fmt.Errorf("%.100q is not a peer: write ID@HOST:PORT, where the ID is 40 hexadecimal digits", peer)
	}
	return nil
}

func isPeerID(id string) bool {
	raw, err := hex.DecodeString(id)
	return err == nil && len(raw) == p2p.IDByteLength
}

// checkAddress checks the form of an address that others are to dial.
func checkAddress(address string) error {
	host, port, _ := net.SplitHostPort(address)
	if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 || host == "" || strings.ContainsAny(host, " ,/@") {
		return fmt.Errorf("%.100q is not an address that others can reach: write HOST:PORT", address)
	}
	return nil
}

// setPeers rewrites the home's config with the given peers, less the node itself.
func (h Home) setPeers(config Config, peers []string) error {
	own, err := NodeKey(h)
	if err != nil {
		return err
	}
	config.P2P.Peers = slices.DeleteFunc(slices.Clone(peers), func(peer string) bool { return comet.PeerID(peer) == own.ID() })
	return h.Prepare(config)
}
