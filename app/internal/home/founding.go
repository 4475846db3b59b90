package home

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	cmttypes "github.com/cometbft/cometbft/types"

	"github.com/arcade/arcade/app/internal/comet"
	"github.com/arcade/arcade/internal/field"
	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/machine"
)

// maxFounders is the most validators that a council admits.
const maxFounders = 100

// ParseCard reads a card as somebody sent it, in a code fence or not.
func ParseCard(text []byte) (Card, error) {
	var card Card
	first, last := bytes.IndexByte(text, '{'), bytes.LastIndexByte(text, '}')
	if first < 0 || last < first {
		return card, errors.New(`it is no card, or is cut short: a card is what "arcade genesis card" prints`)
	}
	// Chat programs make some spaces unbreakable, and no field of a card has any.
	lineEnds := bytes.Repeat([]byte("\n"), bytes.Count(text[:first], []byte("\n"))) // An error names the line.
	text = slices.Concat(lineEnds, bytes.ReplaceAll(text[first:last+1], []byte("\u00a0"), []byte(" ")))
	if err := field.ReadJSON(text, &card, json.Unmarshal); err != nil {
		return card, fmt.Errorf("it is not one whole card: %w", err)
	}
	if card.Format != cardFormat {
		return card, fmt.Errorf(`it has format %d, and a card of "arcade genesis card" has format %d`, card.Format, cardFormat)
	}
	for _, field := range []*string{&card.Name, &card.ValidatorKey, &card.Peer} {
		*field = strings.ToLower(strings.TrimSpace(*field))
	}
	if err := pb.CheckName(card.Name); err != nil {
		return card, errors.New("name: " + err.Error()) // Its code is meant for transactions.
	}
	if err := checkPublicKey(card.ValidatorKey); err != nil {
		return card, fmt.Errorf("validator_key: %w", err)
	}
	if err := checkPeer(card.Peer); err != nil {
		return card, fmt.Errorf("peer: %w", err)
	}
	return card, nil
}

// Found returns the genesis.json of a chain whose validators are those of the cards.
// The file also lists their peer addresses, which are no part of the chain or its hash.
func Found(chainID string, genesis machine.Genesis, cards []Card) ([]byte, error) {
	if len(cards) == 0 || len(cards) > maxFounders {
		return nil, fmt.Errorf("a chain starts with 1 to %d validators", maxFounders)
	}
	var peers []string
	for i, card := range cards {
		for _, other := range cards[:i] {
			if other.Name == card.Name || other.ValidatorKey == card.ValidatorKey || comet.PeerID(other.Peer) == comet.PeerID(card.Peer) {
				return nil, fmt.Errorf("the cards of %s and %s have the same name or key: each validator needs its own name and home", other.Name, card.Name)
			}
		}
		card.addTo(&genesis)
		peers = append(peers, card.Peer)
	}
	file, err := GenesisFile(chainID, genesis)
	if err != nil {
		return nil, err
	}
	list, err := json.MarshalIndent(peers, "  ", "  ")
	return fmt.Appendf(nil, "%s,\n  \"peers\": %s\n}\n", bytes.TrimSuffix(file, []byte("\n}\n")), list), err
}

// Founding is what the founders of a chain compare before they start it.
type Founding struct {
	ChainID     string   `json:"chain_id"`
	GenesisHash string   `json:"genesis_hash"`
	Validators  []string `json:"validators"`
	Peers       []string `json:"peers"`
}

// ReadFounding describes a genesis.json.
func ReadFounding(file []byte) (Founding, error) {
	founding, _, err := readFounding(file)
	return founding, err
}

func readFounding(file []byte) (Founding, *cmttypes.GenesisDoc, error) {
	doc, err := ParseGenesis(file)
	if err != nil {
		return Founding{}, nil, fmt.Errorf("it is no sound genesis: %w", err)
	}
	listed := struct{ Peers []string }{[]string{}}
	if err := field.ReadJSON(file, &listed, json.Unmarshal); err != nil {
		return Founding{}, nil, err
	}
	for i, peer := range listed.Peers {
		listed.Peers[i] = strings.ToLower(strings.TrimSpace(peer))
		if err := checkPeer(listed.Peers[i]); err != nil {
			return Founding{}, nil, field.InJSON(file, fmt.Errorf("peers[%d]: %w", i, err))
		}
	}
	hash, err := genesisHash(doc)
	return Founding{doc.ChainID, hash, validatorNames(doc), listed.Peers}, doc, err
}

// Install gives the home that made a card the genesis that has it, and the other
// founders as its peers. A pinned hash, if there is one, must be that of the genesis.
func (h Home) Install(file []byte, pinned string) (Founding, error) {
	founding, doc, err := readFounding(file)
	if err != nil {
		return founding, err
	}
	if _, err := h.acceptGenesis(doc, pinned); err != nil {
		return founding, err
	}
	config, err := h.Config()
	if err != nil {
		return founding, err
	}
	card, err := CardOf(h, config)
	if err != nil {
		return founding, err
	}
	// The account is checked too. Whoever made the file could have given it a key of their
	// own, and would then cast this validator's votes in the council.
	genesis, _ := machine.ParseGenesis(doc.AppState)
	if !slices.Contains(genesis.Accounts, machine.GenesisAccount{Name: card.Name, Key: card.ValidatorKey}) ||
		!slices.ContainsFunc(genesis.Validators, func(v machine.GenesisValidator) bool { return v.Account == card.Name && v.Key == card.ValidatorKey }) {
		return founding, fmt.Errorf(`the genesis does not give %s this home's key: have it made again with this home's card, or follow the chain with "arcade init --join"`, card.Name)
	}
	peers := slices.Concat(config.P2P.Peers, founding.Peers)
	slices.Sort(peers)
	if err := h.setPeers(config, slices.Compact(peers)); err != nil || h.HasChain() {
		return founding, err
	}
	return founding, h.SetGenesis(file)
}
