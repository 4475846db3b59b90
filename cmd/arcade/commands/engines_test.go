package commands

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/arcade/arcade/app/client"
	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/arcade/internal/harness"
	"github.com/arcade/arcade/cmd/internal/engine/enginetest"
	"github.com/arcade/arcade/internal/testkit"
)

func lastTournament(t *testing.T, output string) (last row.Tournament) {
	t.Helper()
	lines := strings.Split(strings.TrimSpace(output), "\n")
	if err := json.Unmarshal([]byte(lines[len(lines)-1]), &last); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return last
}

func TestOneCommandRunsATournamentThatBadEnginesCannotHoldUp(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	sound, crashing, cheating := enginetest.New(t, "json"), enginetest.New(t, "crash"), enginetest.New(t, "outside")
	output := h.Run("tournament", "run", "gomoku", "--mode", "standard", "--clock", "30m", "--format", "gauntlet", "--starts", "now", "--protocol", "sound:json",
		"--engine", "sound="+sound.Line(), "--engine", "crashing="+crashing.Line(), "--engine", "cheating="+cheating.Line())
	for _, want := range []string{"sound wins", "crash: 2", "illegal move: 2"} {
		if !strings.Contains(output, want) {
			t.Errorf("no %q in:\n%s", want, output)
		}
	}
	if alive := sound.Alive() + crashing.Alive() + cheating.Alive(); alive != 0 || !strings.Contains(sound.Heard()[1], `"result":"win"`) {
		t.Errorf("%d engines are left, and one heard %q", alive, sound.Heard()[1])
	}
	final := lastTournament(t, h.Run("tournament", "run", "gomoku", "--resume", "1", "--json", "--engine", "sound=builtin", "--engine", "crashing=builtin", "--engine", "cheating=builtin"))
	if final.Status != "finished" || final.Standings[0].Points != 4 || len(final.Pairings.Openings) == 0 || !final.Pairings.Claims {
		t.Errorf("the tournament is %+v", final)
	}
	_, advice, _ := h.Try("tournament", "run", "gomoku", "--resume", "1", "--engine", "sound=builtin", "--engine", "crashing=builtin", "--engine", "cheating=builtin")
	mustMatch(t, advice, `(?s)The node has stopped.*run "arcade dev.*arcade export 1 --format certificate`)
	h.Refuses("is between sound, crashing, cheating", "tournament", "run", "gomoku", "--resume", "1", "--engine", "a=builtin", "--engine", "b=builtin")
}

func TestNoInterruptionOfATournamentDecidesAGame(t *testing.T) {
	t.Parallel()
	h, port, stuck := harness.NewHome(t), portToKeep(t), enginetest.New(t, "hang")
	server := h.Serve("dev", "--port", port)
	node, _ := client.New(server.URL)
	terms := []string{"tournament", "run", "gomoku", "--rated", "--clock", "1h", "--openings", writeBook(t, "a1 a3 b1 b3 c1 c3 d1 d3"), "--json"}
	args := append(slices.Clip(terms), "--engine", "ann="+stuck.Line(), "--engine", "ben="+stuck.Line())

	t.Log("Ctrl-C")
	run := h.Background(args...)
	awaitThinking(t, stuck, 1)
	run.Interrupt()
	run.ExpectExit(1, testkit.Patience)
	if paused := lastTournament(t, run.Stdout.String()); paused.Status != "paused" || paused.Running != 0 || stuck.Alive() != 0 {
		t.Errorf("%d engines are left, and the tournament is %+v", stuck.Alive(), paused)
	}

	t.Log("the node is killed, and comes back")
	asked := thinkings(stuck)
	run = h.Background(append(args, "--resume", "1")...)
	awaitThinking(t, stuck, asked+1)
	h.Refuses("plays tournament 1 as ann already", append(args, "--resume", "1")...)
	server.Kill()
	run.Says("will be played again")
	asked = thinkings(stuck)
	server = h.Serve("dev", "--port", port)
	awaitThinking(t, stuck, asked+1)

	t.Log("both are killed")
	run.Kill()
	server.Kill()
	final := lastTournament(t, h.Run(append(terms, "--engine", "ann=builtin", "--engine", "ben=builtin", "--resume", "1")...))
	if final.Status != "finished" || final.Standings[0].Wins != 1 || final.Standings[1].Wins != 1 {
		t.Errorf("the tournament is %+v", final)
	}
	h.Serve("dev", "--port", port)
	reasons := map[string]int{}
	for _, m := range allRecords(t, node) {
		if reasons[m.Reason]++; m.Aborted == (m.Ratings != nil) {
			t.Errorf("match %d ended by %s, with the ratings %v", m.ID, m.Reason, m.Ratings)
		}
	}
	if len(reasons) != 2 || reasons["abort"] < 3 || reasons["five in a row"] != 2 {
		t.Errorf("the matches ended by %v", reasons)
	}
}
