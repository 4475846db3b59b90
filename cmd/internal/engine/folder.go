package engine

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ownFolder returns the folder in which an engine expects its settings and weights, and
// its command with the paths rewritten so that they still hold from there.
//
// That is the program's folder. A program of the system, such as python3 or wine, only
// runs the engine, which is then its first argument other than a flag. If that is no
// file, the engine starts in the working folder.
func ownFolder(args []string) (folder string, rewritten []string) {
	engine := args[0]
	if filepath.Base(engine) == engine || slices.Contains(filepath.SplitList(os.Getenv("PATH")), filepath.Dir(engine)) {
		first := slices.IndexFunc(args[1:], func(arg string) bool { return !strings.HasPrefix(arg, "-") })
		if first < 0 || !isFile(args[1+first]) {
			return "", args
		}
		engine = args[1+first]
	}
	if folder = filepath.Dir(engine); folder == "." {
		return "", args
	}
	rewritten = slices.Clone(args)
	for i, arg := range args {
		if key, value, found := strings.Cut(arg, "="); found && !isFile(arg) {
			rewritten[i] = key + "=" + absoluteIfPath(value)
		} else if i > 0 || filepath.Base(arg) != arg {
			rewritten[i] = absoluteIfPath(arg)
		}
	}
	return folder, rewritten
}

// absoluteIfPath takes a word for a path if it exists, or names a new file in a folder that does.
func absoluteIfPath(word string) string {
	folder, _ := filepath.Split(word)
	if exists(word) || exists(folder) {
		if absolute, err := filepath.Abs(word); err == nil && !filepath.IsAbs(word) {
			return absolute
		}
	}
	return word
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
