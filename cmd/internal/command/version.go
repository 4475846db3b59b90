package command

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	pb "github.com/arcade/arcade/proto/arcade/v1"
	"github.com/arcade/arcade/x/machine"
)

func (p Program) version() string {
	if info, ok := debug.ReadBuildInfo(); p.Release == "" && ok {
		return info.Main.Version
	}
	return p.Release
}

func versionCommand(env *Env, build string) *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the build, and the protocol and rules versions that it knows",
		RunE: func(*cobra.Command, []string) error {
			version := struct {
				Version   string           `json:"version"`
				Go        string           `json:"go"`
				Platform  string           `json:"platform"`
				Protocols []int            `json:"protocols"`
				Games     []pb.GameVersion `json:"games"`
			}{Version: build, Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH}
			for protocol := range machine.Protocol {
				version.Protocols = append(version.Protocols, protocol+1)
			}
			var games []string
			for _, g := range env.Games {
				version.Games = append(version.Games, pb.GameVersion{Name: g.Name, Rules: g.Rules})
				games = append(games, fmt.Sprintf("%s %d", g.Name, g.Rules))
			}
			return env.Print(version, "arcade %s (%s, %s)\nprotocol versions: %s\nrules versions: %s",
				version.Version, version.Go, version.Platform, strings.Trim(fmt.Sprint(version.Protocols), "[]"), strings.Join(games, ", "))
		},
	}
}
