package bot

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/arcade/arcade/cmd/internal/command/internal/arg"
	"github.com/arcade/arcade/cmd/internal/command/internal/playing"
)

// playerFlags are the flags that bot and series share.
type playerFlags struct {
	engines            arg.EngineFlags
	engine             string
	concurrency, games int
}

func (f *playerFlags) addFlags(cmd *cobra.Command, games string) {
	flags := cmd.Flags()
	flags.StringVar(&f.engine, "engine", "", "the `CMD` that starts an engine, with its arguments (default the built-in bot)")
	flags.IntVar(&f.concurrency, "concurrency", 0, fmt.Sprintf("play `N` matches at once (default one for each core with an engine, else %d)", playing.BuiltInSlots))
	flags.IntVar(&f.games, "games", 0, games)
	f.engines.AddTo(cmd)
	f.engines.AddForMatches()
}

func (f *playerFlags) check(cmd *cobra.Command) error {
	switch given := cmd.Flags().Changed; {
	case given("concurrency") && f.concurrency < 1 || given("games") && f.games < 1:
		return arg.Usage("--concurrency and --games are at least 1")
	case given("engine") && f.engine == "":
		return arg.Usage("--engine is empty: name a program, or leave it out for the built-in bot")
	}
	return nil
}

func (f *playerFlags) slots(engines bool) int {
	return cmp.Or(f.concurrency, playing.Slots(engines))
}

// withEngines returns the players whose command line is not empty.
func withEngines(lines map[string]string) []string {
	maps.DeleteFunc(lines, func(_, line string) bool { return line == "" })
	return slices.Collect(maps.Keys(lines))
}
