package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/dgraph-io/badger/v4"
)

const (
	format     = 2
	formatFile = "FORMAT"
	lockFile   = "IN-USE"
)

// checkFormat refuses a format that it cannot read or upgrade, and writes the file in a new folder.
func checkFormat(dir string) error {
	path := filepath.Join(dir, formatFile)
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	found, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	if found > format {
		return fmt.Errorf("%w (format %d, and this one reads %d): upgrade it", ErrNewerFormat, found, format)
	}
	files, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	var manifest, data bool
	for _, file := range files {
		manifest = manifest || file.Name() == badger.ManifestFilename
		data = data || isLog(file.Name()) || filepath.Ext(file.Name()) == ".sst"
	}
	switch {
	case data && !manifest: // Badger would delete every table
		return damaged("the file %s is missing", badger.ManifestFilename)
	case found > 0:
		return nil
	case manifest:
		return damaged("the file %s is missing or unreadable", formatFile)
	}
	return writeFormat(dir)
}

// writeFormat writes over the old number in place, so that a crash leaves one or the other.
func writeFormat(dir string) error {
	path, text := filepath.Join(dir, formatFile), fmt.Sprintln(format)
	if found, err := os.ReadFile(path); err == nil && string(found) == text {
		return nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Truncate(int64(len(text))), file.Sync(), file.Close())
}

func isLog(name string) bool { return filepath.Ext(name) == ".mem" || filepath.Ext(name) == ".vlog" }

// removeEmptyLogs clears what a crash leaves while Badger makes or deletes a log, and
// what it then refuses to open.
func removeEmptyLogs(dir string) error {
	files, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, file := range files {
		if !isLog(file.Name()) {
			continue
		}
		info, err := file.Info()
		if err == nil && info.Size() == 0 {
			err = os.Remove(filepath.Join(dir, file.Name()))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
