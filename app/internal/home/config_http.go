package home

import (
	"errors"
	"fmt"
	"strings"

	"github.com/arcade/arcade/app/internal/api"
)

// defaultAddress is where a node listens unless it is told otherwise.
const defaultAddress = "127.0.0.1:8888"

// httpConfig is the section [http].
type httpConfig struct {
	Listen         string   `toml:"listen" comment:"The routes, CometBFT's RPC and the page. Port 0 picks a free one."`
	Origins        []string `toml:"origins" comment:"Other sites whose pages may read the answers, such as \"https://games.example\", or \"*\"."`
	MaxConnections int      `toml:"max_connections"`
	MaxStreams     int      `toml:"max_streams"`
	MaxRuns        int      `toml:"max_runs" comment:"Runs and replays that the node steps for browsers at once."`
	Metrics        bool     `toml:"metrics" comment:"Serve /metrics, for Prometheus."`
}

func defaultHTTP() httpConfig {
	return httpConfig{Listen: defaultAddress, MaxConnections: 8192, MaxStreams: 4096, MaxRuns: 64, Metrics: true}
}

// tidy spells what the user typed as browsers do.
func (c *httpConfig) tidy() {
	for i, origin := range c.Origins {
		c.Origins[i] = strings.TrimSuffix(strings.ToLower(strings.TrimSpace(origin)), "/")
	}
}

func (c httpConfig) check() error {
	for _, origin := range c.Origins {
		if _, host, _ := strings.Cut(origin, "://"); origin != "*" && (host == "" || strings.Contains(host, "/")) {
			return fmt.Errorf(`http.origins: no browser names its site %.100q: write "https://HOST" or "http://HOST:PORT", with no path`, origin)
		}
	}
	if c.MaxConnections < 1 || c.MaxStreams < 0 || c.MaxRuns < 0 {
		return errors.New("http.max_connections is at least 1, and http.max_streams and http.max_runs at least 0")
	}
	return nil
}

// APIConfig returns the part of a server's config that comes from config.toml.
func APIConfig(c Config) api.Config {
	return api.Config{Origins: c.HTTP.Origins, MaxConnections: c.HTTP.MaxConnections, MaxStreams: c.HTTP.MaxStreams, MaxRuns: c.HTTP.MaxRuns}
}
