package home

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/arcade/arcade/app/internal/comet"
	"github.com/arcade/arcade/internal/hostport"
	"github.com/arcade/arcade/x/machine"
)

// MaxTestnetNodes bounds a network on one machine, where every node talks to every other.
const MaxTestnetNodes = 32

// TestnetHome returns the home of one node, counted from 0, of the network in dir.
func TestnetHome(dir string, index int) Home { return Home(filepath.Join(dir, testnetName(index))) }

func testnetName(index int) string { return "node" + strconv.Itoa(index) }

// InitTestnet makes the homes of validators that find each other on this machine,
// and adds them to a genesis that they all get. They serve on config's port and
// those after it, or each on a free one if that is 0.
func InitTestnet(dir string, validators int, config Config, chainID string, genesis machine.Genesis) error {
	port, _ := strconv.Atoi(hostport.Port(config.HTTP.Listen))
	if validators < 1 || validators > MaxTestnetNodes || port+validators-1 > math.MaxUint16 {
		return fmt.Errorf("a testnet has 1 to %d validators, on ports up to %d", MaxTestnetNodes, math.MaxUint16)
	}
	config.Kind = Testnet
	var (
		configs      []Config
		peers, taken []string
	)
	for i := 0; i < validators && port != 0; i++ {
		taken = append(taken, strconv.Itoa(port+i))
	}
	for i := range validators {
		own, home := config, TestnetHome(dir, i)
		if own.Name = testnetName(i); port != 0 {
			own.SetPort(port + i)
		}
		// No port is held yet, so the same one could be found free twice.
		for own.SetPeerPort(0); hostport.Port(own.P2P.Listen) == "0" || slices.Contains(taken, hostport.Port(own.P2P.Listen)); {
			var err error
			if own.P2P.Listen, err = hostport.Free(own.P2P.Listen); err != nil {
				return err
			}
		}
		if err := home.Prepare(own); err != nil {
			return err
		}
		card, err := CardOf(home, own)
		if err != nil {
			return err
		}
		card.addTo(&genesis)
		configs, taken = append(configs, own), append(taken, hostport.Port(own.P2P.Listen))
		peers = append(peers, string(comet.PeerID(card.Peer))+"@"+hostport.Local(own.P2P.Listen))
	}
	file, err := GenesisFile(chainID, genesis)
	for i := 0; i < validators && err == nil; i++ {
		if err = TestnetHome(dir, i).setPeers(configs[i], peers); err == nil {
			err = TestnetHome(dir, i).SetGenesis(file)
		}
	}
	return err
}
