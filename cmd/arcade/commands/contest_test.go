package commands

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/arcade/arcade/app/row"
	"github.com/arcade/arcade/cmd/arcade/internal/harness"
)

func TestThePythonSnakeOfTheDocsPlaysAContestAndAPlainRun(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("python3"); err != nil {
		t.Skip("the example needs Python")
	}
	script := filepath.Join(t.TempDir(), "snake.py")
	if err := os.WriteFile(script, []byte(codeBlocks(readDoc(t, "docs/contests.md"), "python")[0]), 0o600); err != nil {
		t.Fatal(err)
	}
	h, engine := harness.NewHome(t), "python3 "+filepath.ToSlash(script)
	h.Serve("dev", "--port", "0", "--accounts", "ann")
	h.Run("tournament", "create", "snake", "--name", "Friday snake", "--starts", "now", "--ends", "2h", "--length", "45s")
	// No food is over 60 steps away, and the attempt has 150.
	if run := harness.Read[row.Run](h, "play", "snake", "--tournament", "1", "--engine", engine); run.Score < 20 || !run.Bot || run.Paced == nil {
		t.Errorf("the attempt is %+v", run)
	}
	if run := harness.Read[row.Run](h, "play", "snake", "--seed", "7", "--engine", engine); run.Score < 300 || !run.Bot {
		t.Errorf("the run is %+v", run)
	}
}
