//go:build unix

package commands

import (
	"bytes"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/arcade/arcade/cmd/arcade/internal/harness"
	"github.com/arcade/arcade/internal/testkit"
)

func TestOneInterruptEndsAWaitForInput(t *testing.T) {
	command := harness.NewHome(t).Command("verify", "-")
	var stderr bytes.Buffer
	command.Stderr = &stderr
	input, err := command.StdinPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	defer time.AfterFunc(testkit.Patience, func() { _ = command.Process.Kill() }).Stop()
	// This is more than a pipe holds, so once it is written the command is reading.
	if _, err := input.Write(make([]byte, 2<<20)); err != nil {
		t.Fatal(err)
	}
	_ = command.Process.Signal(os.Interrupt)
	_ = command.Wait()
	if status := command.ProcessState.ExitCode(); status != 1 || !strings.Contains(stderr.String(), "interrupted") {
		t.Fatalf("status %d: %s", status, &stderr)
	}
}
