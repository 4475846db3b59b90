package commands

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/arcade/internal/harness"
	"github.com/arcade/arcade/internal/testkit"
)

// Each of these would be taken for something else in one of the files.
const awkwardName, awkwardReason = `=A1]\ "handovers": 五目`, `=1+1;@x, "é"`

func mustMatch(t *testing.T, text string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(text) {
			t.Errorf("no match for %s in:\n%s", pattern, text)
		}
	}
}

// playByLines plays a player's side of a tournament by typed words, and returns what was printed.
func playByLines(t *testing.T, h harness.Home, player, words string) (printed func() string) {
	command, output := h.Command("play", "gomoku", "--tournament", "1", "--as", player), new(testkit.Buffer)
	command.Stdout, command.Stderr = output, output
	keyboard, err := command.StdinPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = command.Process.Kill()
		_ = command.Wait()
	})
	fmt.Fprintln(keyboard, words)
	return output.String
}

func TestATournamentFromItsCreationToItsFiles(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	h.Serve("dev", "--port", "0", "--accounts", "org,ann,ben,cy")
	direct := func(args ...string) {
		h.Run(slices.Concat([]string{"tournament"}, args, []string{"--as", "org"})...)
	}
	awaitStanding := func(holds func(row.Tournament) bool) {
		t.Helper()
		testkit.Eventually(t, "the tournament gets there", func() bool { return holds(harness.Read[row.Tournament](h, "tournament", "show", "1")) })
	}
	direct("create", "gomoku", "--name", awkwardName, "--clock", "30m+0s", "--first-move", "30m", "--draw-after", "9", "--rated")
	watcher := h.Background("tournament", "show", "1", "--watch")
	watcher.Says("Nobody has entered")
	for _, player := range []string{"ann", "ben", "cy"} {
		h.Run("tournament", "join", "1", "--as", player)
	}
	watcher.Says("cy joins")
	for range 2 {
		direct("remove", "1", "cy", "--reason", awkwardReason)
		direct("start", "1")
	}
	awaitStanding(func(t row.Tournament) bool { return t.Running == 1 })
	mustMatch(t, h.Run("inbox", "ann"), `Match 2 against ben has begun in tournament 1, round 1.*\n  arcade play gomoku --tournament 1`)
	mustMatch(t, h.Run("tournament", "show", "1"), `MATCH +ROUND.*\n2 +1 +(ann +ben|ben +ann) +0`)
	mustMatch(t, h.Run("show", "--match", "2"), `tournament 1, round 1`, `The first move has a limit of its own`)

	h.Refuses("only while the tournament is paused", "abort", "--match", "2", "--as", "ann")
	direct("pause", "1")
	h.Run("abort", "--match", "2", "--as", "ann")
	h.Run("abort", "--match", "2", "--as", "ben")
	direct("resume", "1")

	// Each has a move for every turn, so the sides do not matter: ann makes a line when she is first, and runs out of moves when not.
	awaitStanding(func(t row.Tournament) bool { return t.Results == 1 && t.Running == 1 })
	annWords, benWords := "a1 b1 c1 d1 e1 a1 b1 c1 d1", "a9 c9 e9 g9 a9 c9 e9 g9 i9"
	if harness.Read[row.Match](h, "show", "--match", "3").Host == "ben" {
		annWords, benWords = "a1 b1 c1 d1 a1 b1 c1 d1 e1", "a9 c9 e9 g9 i9 a9 c9 e9 g9"
	}
	ann := playByLines(t, h, "ann", annWords)
	playByLines(t, h, "ben", benWords)
	watcher.ExpectExit(0, testkit.Patience)
	testkit.Eventually(t, "ann is told the end", func() bool { return strings.Contains(ann(), "What the organiser did") })
	mustMatch(t, ann(), `You win`, `A draw`, `1 +ann +1.5 +0.75 +2 +1-1-0`)
	mustMatch(t, watcher.Output(), `org removed cy: =1\+1`, `\(match 2, aborted\)`, `ann 1-0 ben`, `ben ½-½ ann`, `1 ann +x +1.5 +·\n`, `Finished. ann wins.`)

	mustMatch(t, h.Run("history", "--tournament", "1", "--since", "1h"), `(?s)\n4 .*\n3 .*\n2 .*aborted`)
	mustMatch(t, h.Run("history", "ann", "--until", "2 days ago")+h.Run("history", "--all", "--game", "tictactoe"), `^(No finished match fits.\n){2}$`)
	mustMatch(t, h.Run("tournament", "show", "1", "--verify"), `Finished. ann wins.`)
	checkExports(t, h)
}

func TestAProgramEntersOnlyWhereItIsAdmitted(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	h.Serve("dev", "--port", "0", "--accounts", "org,ann,ben")
	for _, only := range []string{"people", "bots"} {
		h.Run("tournament", "create", "tictactoe", "--name", only, "--only", only, "--clock", "30m", "--first-move", "30m", "--as", "org")
	}
	h.Refuses(`"arcade tournament show 1 --watch"`, "watch", "1")
	var entrants []harness.Job
	for player, command := range map[string][]string{"ann": {"bot", "tictactoe"}, "ben": {"play", "tictactoe", "--bot"}} {
		command = append(command, "--as", player, "--tournament")
		h.Refuses("is for people", append(command, "1")...)
		h.Refuses(`"arcade account bot --as `+player, append(command, "2")...)
		h.Run("account", "bot", "--as", player)
		entrant := h.Background(append(command, "2")...)
		entrant.Says("is in tournament 2")
		entrants = append(entrants, entrant)
	}
	h.Run("tournament", "start", "2", "--as", "org")
	for _, entrant := range entrants {
		entrant.ExpectExit(0, testkit.Patience)
		mustMatch(t, entrant.Output(), "tournament 2 is finished")
	}
}

func checkExports(t *testing.T, h harness.Home) {
	export := func(name string, flags ...string) (path, content string) {
		path = filepath.Join(t.TempDir(), name)
		h.Run(append([]string{"export", "1", "--out", path}, flags...)...)
		data, _ := os.ReadFile(path)
		return path, string(data)
	}

	_, content := export("standings.csv")
	content, marked := strings.CutPrefix(content, "\ufeff")
	table, err := csv.NewReader(strings.NewReader(content)).ReadAll()
	if err != nil || !marked || len(table) != 4 {
		t.Fatalf("%v, with a byte order mark: %t\n%s", err, marked, content)
	}
	mustMatch(t, fmt.Sprintf("%q", table), `^\[\["rank" "player" "points" "sonneborn_berger" "wins" "draws" "losses" `,
		`\["1" "ann" "1.5" "0.75" "1" "1" "0" "" "" "finished" "[^"]*org removed cy \|[^"]*org paused it`, regexp.QuoteMeta(`"removed" "'=1+1;'@x, \"é\""`))

	sgf, content := export("games.sgf")
	mustMatch(t, content, regexp.QuoteMeta(`EV[=A1\]\\ "handovers": 五目]RO[1]DT[2`), `PB\[ann\]PW\[ben\]RE\[B\+\]`, `PB\[ben\]PW\[ann\]RE\[0\]`, `GC\[.*org removed cy`)

	all, content := export("games.json")
	var file struct {
		Tournament row.Tournament
		Games      []struct{ Round int }
		Results    []row.TournamentResult
	}
	if err := json.Unmarshal([]byte(content), &file); err != nil || file.Tournament.Name != awkwardName || len(file.Games) != 2 || file.Games[0].Round != 1 || len(file.Results) != 3 {
		t.Errorf("%v\n%s", err, content)
	}
	if line := h.Run("export", "1", "--json"); line != strings.ReplaceAll(content, "\n", "")+"\n" {
		t.Errorf("with --json it is not the same on one line:\n%s", line)
	}
	for _, path := range []string{sgf, all} {
		mustMatch(t, h.Run("verify", path, "--json"), `^(.*"moves":9,.*\n){2}$`, `"winner":"first","stated":"first"`, `"winner":"none","stated":"draw"`)
	}
	certificate, _ := export("cup.json", "--format", "certificate")
	mustMatch(t, h.Run("verify", certificate), `1 +ann +1.5`, `org removed cy`)
}
