// Package harness runs the real program, as its users do, for the tests in the
// folders of cmd/arcade.
package harness

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"
)

// Repository is the path from a package of tests to the top of the repository.
const Repository = "../../.."

// Program returns the path of arcade, built from the source as it stands.
func Program(t testing.TB) string {
	t.Helper()
	program, err := builtProgram()
	if err != nil {
		t.Fatalf("cannot build arcade: %v", err)
	}
	return program
}

// builtProgram uses "go run", which unlike "go build" keeps the linked program in
// Go's build cache. So all packages of tests share one link, and Go clears it away.
var builtProgram = sync.OnceValues(func() (string, error) {
	repository, err := filepath.Abs(Repository)
	if err := errors.Join(err, dependOnSource()); err != nil {
		return "", err
	}
	// Packages are tested at the same time. The first links, and the others wait for it.
	lock := flock.New(filepath.Join(os.TempDir(), fmt.Sprintf("arcade-tests-%d-%.8x.lock", os.Getuid(), sha256.Sum256([]byte(repository)))))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()

	if path, err := cachedProgram(); err == nil {
		return path, nil
	}
	if _, err := goRun("./cmd/arcade", "version"); err != nil {
		return "", err
	}
	return cachedProgram()
})

// cachedProgram asks what "go run" would do. Its last step is to start the program,
// by a path that exists already only if nothing is left to build.
func cachedProgram() (string, error) {
	steps, err := goRun("-n", "./cmd/arcade")
	if err != nil {
		return "", err
	}
	path := steps[strings.LastIndex(steps, "\n")+1:]
	_, err = os.Stat(path)
	return path, err
}

func goRun(args ...string) (string, error) {
	command := exec.Command("go", slices.Concat([]string{"run"}, buildFlags(), args)...)
	command.Dir = Repository
	output, err := command.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", command, err, output)
	}
	return strings.TrimSpace(string(output)), nil
}

// buildFlags are those of this test binary that the program must share: the race
// detector to be of use, and the others to find the packages already compiled.
func buildFlags() (flags []string) {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if slices.Contains([]string{"-race", "-tags", "-trimpath"}, setting.Key) {
				flags = append(flags, setting.Key+"="+setting.Value)
			}
		}
	}
	return flags
}

// dependOnSource makes "go test" run these tests again when the program's source
// changes. It reuses a result until the test binary changes, which does not hold the
// program, or a file or folder that the tests looked at.
func dependOnSource() error {
	for _, top := range []string{"go.mod", "go.sum", "app", "cmd", "internal", "proto", "x"} {
		err := filepath.WalkDir(filepath.Join(Repository, top), func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.IsDir() {
				return err
			}
			holdsTheseTests := filepath.Dir(path) == filepath.Join(Repository, "cmd", "arcade")
			if holdsTheseTests || entry.Name() == "testdata" || strings.HasPrefix(entry.Name(), "_") {
				return filepath.SkipDir
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
