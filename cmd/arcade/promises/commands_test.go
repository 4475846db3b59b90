package promises

import (
	"regexp"
	"slices"
	"strings"

	"github.com/arcade/arcade/cmd/arcade/internal/harness"
)

// hiddenFlags work although no help shows them, so they are tried instead. Each takes
// a value. Those of "arcade" are inherited by every command.
var hiddenFlags = map[string][]string{
	"arcade":           {"--url", "-u"},
	"arcade get table": {"--url", "-u"},
	"arcade series":    {"--first"},
}

var (
	flagInHelp       = regexp.MustCompile(`(?m)^  (?:(-\w), |    )(--[\w-]+)( \S+)?  `)
	subcommandInHelp = regexp.MustCompile(`(?m)^  ([a-z-]+) +[A-Z]`)
	aliasesInHelp    = regexp.MustCompile(`(?m)^Aliases:\n.*?,(.*)`)
)

// surveyCommands reads the help of every command. A flag that takes a value ends in
// "=", and a shorthand is written with its flag, as -p/--permission=.
func surveyCommands(h harness.Home) offers {
	found := offers{}
	var visit func(args []string)
	visit = func(args []string) {
		command := strings.Join(slices.Concat([]string{"arcade"}, args), " ")
		_, help, _ := strings.Cut(h.Run(slices.Concat(args, []string{"--help"})...), "Usage:\n")
		found.add(command)
		for _, flag := range flagInHelp.FindAllStringSubmatch(help, -1) {
			shorthand, name := flag[1], flag[2]
			if flag[3] != "" {
				name += "="
			}
			if found.add(command, name); shorthand != "" {
				found.add(command, shorthand+"/"+name)
			}
		}
		for _, flag := range hiddenFlags[command] {
			if _, _, status := h.Try(slices.Concat(args, []string{"--help", flag + "=me"})...); status == 0 {
				found.add(command, flag+"=")
			}
		}
		if aliases := aliasesInHelp.FindStringSubmatch(help); aliases != nil {
			found.add(command, strings.Fields(strings.ReplaceAll(aliases[1], ", ", " "))...)
		}
		for _, subcommand := range subcommandInHelp.FindAllStringSubmatch(help, -1) {
			if subcommand[1] != "arcade" {
				visit(slices.Concat(args, subcommand[1:]))
			}
		}
	}
	visit(nil)
	return found
}
