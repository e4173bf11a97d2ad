package client

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"hsql/client/render"
)

const historyLimit = 1000

// A history is a file of statements, one to a line, that only its owner can
// read. The zero value keeps nothing.
type history struct{ path string }

func userHistory() history {
	if path, set := os.LookupEnv("HSQL_HISTORY"); set {
		return history{path}
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return history{}
	}
	return history{filepath.Join(home, ".hsql_history")}
}

// mayHoldSecret is wide on purpose: a statement with a typo in it still has the
// right password.
var mayHoldSecret = regexp.MustCompile(`(?i)identif(ied|y)|passw|secret|\b(create|alter)\s+user\b|\bby\s*['"]`)

// recallable reports whether the editor can show entry as it is.
func recallable(entry string) bool { return entry != "" && render.PrintableLine(entry) == entry }

// load returns the latest entries, oldest first, and trims a file that has grown long.
func (h history) load() ([]string, error) {
	content, err := os.ReadFile(h.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	all := slices.DeleteFunc(strings.Split(string(content), "\n"), func(entry string) bool { return !recallable(entry) })
	latest := all[max(len(all)-historyLimit, 0):]
	if len(all) > 2*historyLimit {
		err = os.WriteFile(h.path, []byte(strings.Join(latest, "\n")+"\n"), 0o600)
	}
	return latest, err
}

func (h history) add(entry string) error {
	if h.path == "" || mayHoldSecret.MatchString(entry) {
		return nil
	}
	file, err := os.OpenFile(h.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(entry + "\n")
	return errors.Join(err, file.Close())
}
