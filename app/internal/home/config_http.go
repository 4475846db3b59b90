package home

import (
	"cmp"
	"fmt"
	"net/netip"
	"strings"

	"github.com/arcade/arcade/app/internal/api"
	"github.com/arcade/arcade/app/internal/budget"
)

// defaultAddress is where a node listens unless it is told otherwise.
const defaultAddress = "127.0.0.1:8888"

// A node with less than minMemoryMB could not answer with a full block.
const minMemoryMB, defaultMemoryMB, maxMemoryMB = 100, 400, 1 << 20

// httpConfig is the section [http]. It was released without a name, so its fields and
// their tags are its type, and cannot change.
type httpConfig = struct {
	Listen         string   `toml:"listen" comment:"The routes, CometBFT's RPC and the page. Port 0 picks a free one."`
	Origins        []string `toml:"origins" comment:"Other sites whose pages may read the answers, such as \"https://games.example\", or \"*\"."`
	MaxConnections int      `toml:"max_connections"`
	MaxStreams     int      `toml:"max_streams"`
	MaxRuns        int      `toml:"max_runs" comment:"Runs and replays that the node steps for browsers at once."`
	Metrics        bool     `toml:"metrics" comment:"Serve /metrics, for Prometheus."`
}

// requestsConfig is the section [requests].
type requestsConfig struct {
	MaxMemoryMB    int      `toml:"max_memory_mb" comment:"The most that all requests together add to the node's memory. Raise it with http.max_streams."`
	TrustedProxies []string `toml:"trusted_proxies" comment:"Addresses or ranges, such as \"127.0.0.1\" or \"10.0.0.0/8\", whose X-Forwarded-For names the caller."`
}

func (c *Config) setDefaultHTTP() {
	c.HTTP = httpConfig{Listen: defaultAddress, MaxConnections: 8192, MaxStreams: 4096, MaxRuns: 256, Metrics: true}
	c.Requests.MaxMemoryMB = defaultMemoryMB
}

// tidyOrigins spells what the user typed as browsers do.
func (c *Config) tidyOrigins() {
	for i, origin := range c.HTTP.Origins {
		c.HTTP.Origins[i] = strings.TrimSuffix(strings.ToLower(strings.TrimSpace(origin)), "/")
	}
}

func (c *Config) checkHTTP() error {
	for _, origin := range c.HTTP.Origins {
		if _, host, _ := strings.Cut(origin, "://"); origin != "*" && (host == "" || strings.Contains(host, "/")) {
			return fmt.Errorf(`http.origins: no browser names its site %.100q: write "https://HOST" or "http://HOST:PORT", with no path`, origin)
		}
	}
	if _, err := c.Requests.proxies(); err != nil {
		return err
	}
	if c.Requests.MaxMemoryMB != 0 && c.Requests.MaxMemoryMB < minMemoryMB || c.Requests.MaxMemoryMB > maxMemoryMB {
		return fmt.Errorf("requests.max_memory_mb is from %d to %d", minMemoryMB, maxMemoryMB)
	}
	return cmp.Or(atLeast(1, "http.max_connections", c.HTTP.MaxConnections), atLeast(0, "http.max_streams", c.HTTP.MaxStreams), atLeast(0, "http.max_runs", c.HTTP.MaxRuns))
}

func (c requestsConfig) proxies() (ranges []netip.Prefix, err error) {
	for _, typed := range c.TrustedProxies {
		text := strings.TrimSpace(typed)
		if addr, err := netip.ParseAddr(text); err == nil {
			text = netip.PrefixFrom(addr.Unmap(), addr.Unmap().BitLen()).String()
		}
		parsed, err := netip.ParsePrefix(text)
		if err != nil {
			return nil, fmt.Errorf(`requests.trusted_proxies: %.100q is not an IP address or a range: write "127.0.0.1" or "10.0.0.0/8", with no name or port`, typed)
		}
		ranges = append(ranges, parsed)
	}
	return ranges, nil
}

// APIConfig returns the part of a server's config that comes from config.toml.
func APIConfig(c Config) api.Config {
	proxies, _ := c.Requests.proxies() // The config was checked.
	// The memory is zero in a Config that a program has filled in without knowing of it.
	return api.Config{Origins: c.HTTP.Origins, Limits: budget.Limits{
		MemoryBytes: int64(cmp.Or(c.Requests.MaxMemoryMB, defaultMemoryMB)) << 20, Connections: c.HTTP.MaxConnections, Streams: c.HTTP.MaxStreams, Runs: c.HTTP.MaxRuns, Proxies: proxies,
	}}
}
