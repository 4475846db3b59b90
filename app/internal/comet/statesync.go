package comet

import (
	"net"
	"net/url"
	"slices"
	"time"

	cmtconfig "github.com/cometbft/cometbft/config"
)

const (
	// discoveryTime is the least that CometBFT will wait for offers of snapshots.
	discoveryTime = 5 * time.Second
	// trustPeriod has no end in practice. No stake unbonds here, and the newest header
	// of an idle chain can be of any age.
	trustPeriod = 100 * 365 * 24 * time.Hour
)

// EnableStateSync has CometBFT start from a snapshot. It checks the snapshot by the headers
// that the node at source serves, which must lead to the block of that height and hash.
func EnableStateSync(settings *cmtconfig.Config, source string, height int64, hash string) {
	sync := settings.StateSync
	// CometBFT insists on a second node to compare with, but takes the same one twice.
	sync.Enable, sync.RPCServers = true, slices.Repeat([]string{withDefaultPort(source)}, 2)
	sync.TrustHeight, sync.TrustHash, sync.TrustPeriod, sync.DiscoveryTime = height, hash, trustPeriod, discoveryTime
}

// withDefaultPort spells out port 80 or 443, which CometBFT's client does not assume.
func withDefaultPort(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Port() != "" {
		return address
	}
	parsed.Host = net.JoinHostPort(parsed.Hostname(), map[string]string{"http": "80", "https": "443"}[parsed.Scheme])
	return parsed.String()
}
