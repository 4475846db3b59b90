package home

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	cmtconfig "github.com/cometbft/cometbft/config"
	"github.com/go-viper/mapstructure/v2"

	"github.com/arcade/arcade/app/internal/comet"
	"github.com/arcade/arcade/internal/field"
)

// EngineConfig returns the settings that CometBFT runs with in a home.
func (c Config) EngineConfig(home Home) (*cmtconfig.Config, error) {
	settings, err := c.cometSettings(c.CometBFT)
	if err != nil {
		text, _ := home.read(configFile) // It is only for the line.
		return nil, home.blame(configFile, field.InTOML(text, c.blameOverride(err)))
	}
	return settings.SetRoot(string(home)), nil
}

var overrideReader = field.Reader{Tag: "mapstructure", Read: func(value, into any) error {
	decoder, err := mapstructure.NewDecoder(&mapstructure.DecoderConfig{
		Result: into, ErrorUnused: true, DecodeHook: mapstructure.StringToTimeDurationHookFunc(),
	})
	if err != nil {
		return err
	}
	return decoder.Decode(value)
}}

func (c Config) cometSettings(overrides map[string]any) (*cmtconfig.Config, error) {
	settings := comet.Settings(c.Name, c.P2P.Listen, c.P2P.Advertise, c.P2P.Peers)
	if err := overrideReader.Read(overrides, settings); err != nil {
		return nil, err
	}
	// CometBFT compares IDs as text, and writes its own in lower case.
	p2p := settings.P2P
	for _, peers := range []*string{&p2p.Seeds, &p2p.PersistentPeers, &p2p.UnconditionalPeerIDs, &p2p.PrivatePeerIDs} {
		*peers = strings.ToLower(*peers)
		for peer := range strings.SplitSeq(*peers, ",") {
			if peer = strings.TrimPrefix(strings.TrimSpace(peer), "tcp://"); peer != "" && !isPeerID(string(comet.PeerID(peer))) {
				return nil, fmt.Errorf("%.100q does not start with a peer's ID, which is 40 hexadecimal digits", peer)
			}
		}
	}
	return settings, settings.ValidateBasic()
}

// blameOverride finds the setting under [cometbft] that causes an error.
func (c Config) blameOverride(err error) error {
	if mistyped := overrideReader.Blame("cometbft", c.CometBFT, reflect.TypeFor[cmtconfig.Config]()); mistyped != nil {
		return mistyped
	}
	causes := func(override map[string]any) bool {
		_, alone := c.cometSettings(override)
		return alone != nil && alone.Error() == err.Error()
	}
	path := "cometbft"
	for _, name := range slices.Sorted(maps.Keys(c.CometBFT)) {
		if !causes(map[string]any{name: c.CometBFT[name]}) {
			continue
		}
		path = "cometbft." + name
		section, _ := c.CometBFT[name].(map[string]any)
		for _, inner := range slices.Sorted(maps.Keys(section)) {
			if causes(map[string]any{name: map[string]any{inner: section[inner]}}) {
				path = "cometbft." + name + "." + inner
			}
		}
	}
	if inSection, ok := errors.AsType[cmtconfig.ErrInSection](err); ok {
		err = inSection.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}
