package commands

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/arcade/arcade/cmd/arcade/internal/harness"
	"github.com/arcade/arcade/internal/testkit"
	pb "github.com/arcade/arcade/proto/arcade/v1"
)

func readDoc(t *testing.T, name string) string {
	text, err := os.ReadFile(filepath.Join(harness.Repository, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func codeBlocks(text, language string) (blocks []string) {
	for _, block := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(text, -1) {
		blocks = append(blocks, block[1])
	}
	return blocks
}

// A page's first shell block starts a node, and those that follow lead up to its first
// JSON block. Only the port differs here, and the program is built and under test already.
func TestTheCommandsOfTheDocsWork(t *testing.T) {
	t.Parallel()
	for _, tool := range []string{"bash", "curl"} {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skip("the docs' commands need", tool)
		}
	}
	for name, wanted := range map[string][]string{"README.md": {"Finished.", "cup.json: tournament 1 is proved. Replayed: 6 games."}, "docs/eos.md": nil} {
		text, h := readDoc(t, name), harness.NewHome(t)
		example, _, _ := strings.Cut(text, "```json")
		shell := codeBlocks(example, "sh")
		start, ok := strings.CutPrefix(strings.TrimPrefix(shell[0], "go run ./cmd/"), "arcade ")
		if !ok {
			t.Fatalf("%s starts with %s", name, shell[0])
		}
		node := h.Serve(append(strings.Fields(start), "--port", "0")...)

		here := strings.NewReplacer("go test ./...", "", "go build ./cmd/arcade", `ln -s "$(command -v arcade)" .`, "http://127.0.0.1:8888", node.URL)
		output, err := runShell(t, h, here.Replace(strings.Join(shell[1:], "")))
		for _, want := range append(wanted, codeBlocks(text, "json")[0]) {
			if err != nil || !strings.Contains(string(output), want) {
				t.Fatalf("%s should print %q: %v\n%s", name, want, err, output)
			}
		}
	}
}

// runShell runs commands of the docs in an empty folder, and stops at the first that fails.
func runShell(t *testing.T, h harness.Home, script string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(t.Context(), 2*testkit.Patience)
	defer cancel()
	command := exec.CommandContext(ctx, "bash", "-ec", `trap 'kill $(jobs -p) 2>/dev/null || true' EXIT`+"\n"+script)
	command.Dir, command.Env = t.TempDir(), append(harness.Environment(h.Dir), "PATH="+filepath.Dir(harness.Program(t))+string(os.PathListSeparator)+os.Getenv("PATH"))
	command.WaitDelay = time.Second
	return command.CombinedOutput()
}

func TestTheDocsTakeAnOrganiserToAPublishedResult(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("the docs' commands need bash")
	}
	walkthrough, _, _ := strings.Cut(readDoc(t, "docs/tournaments.md"), "## Terms")
	shell, h := codeBlocks(walkthrough, "sh"), harness.NewHome(t)
	h.Serve(append(strings.Fields(shell[0])[1:], "--port", "0")...)
	// Whole games would take a thousand moves.
	output, err := runShell(t, h, strings.Replace(strings.Join(shell[1:], ""), "--book", "--book --draw-after 10", 1)+"wait")
	// The standings are printed by the watch, and again from the certificate.
	heading, _, _ := strings.Cut(codeBlocks(walkthrough, "text")[0], "POINTS")
	if ends := strings.Count(string(output), "Finished."); err != nil || ends != 2 || !strings.Contains(string(output), heading) || strings.Contains(string(output), "forfeited") {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestTheReferenceHasEveryCommandAndCode(t *testing.T) {
	reference := readDoc(t, "docs/reference.md")
	for number, name := range pb.Code_name {
		if number != 0 && !strings.Contains(reference, fmt.Sprintf("| %d | `%s` |", number, name)) {
			t.Errorf("the code %d, %s, is missing", number, name)
		}
	}
	commands := regexp.MustCompile(`(?m)^([a-z]+)\t`).FindAllStringSubmatch(harness.NewHome(t).Run("__complete", ""), -1)
	if len(commands) < 10 {
		t.Fatalf("the program has only the commands %v", commands)
	}
	for _, command := range commands {
		if name := command[1]; name != "help" && name != "completion" && !strings.Contains(reference, "`"+name+"`") {
			t.Errorf("the command %s is missing", name)
		}
	}
}

func TestTheLinksOfTheDocsLeadSomewhere(t *testing.T) {
	pages, _ := filepath.Glob(harness.Repository + "/docs/*.md")
	for _, page := range append(pages, harness.Repository+"/README.md") {
		text, _ := os.ReadFile(page)
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`).FindAllStringSubmatch(string(text), -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			_, err := os.Stat(target)
			linked, _ := os.ReadFile(target)
			heading := regexp.MustCompile(`(?mi)^#+ ` + strings.ReplaceAll(regexp.QuoteMeta(link[2]), "-", "[ -]") + `$`)
			if err != nil || link[2] != "" && !heading.MatchString(strings.ReplaceAll(string(linked), "'", "")) {
				t.Errorf("%s: %s leads nowhere", filepath.Base(page), link[0])
			}
		}
	}
}
