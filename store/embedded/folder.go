package embedded

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/cockroachdb/pebble/v2"
)

// A folder's format is the name of an empty file in it, which no crash can leave half written.
// The format covers keys.go, history.go, tableRecord and the version of Pebble's own files.
const (
	formatPrefix = "hsql-format-"
	format       = "1"
	pebbleFormat = pebble.FormatTableFormatV6
)

// claimFolder makes sure that dir holds a store of our format, or marks an empty dir as one.
func claimFolder(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return fmt.Errorf("making the embedded store's folder: %w", err)
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return fmt.Errorf("reading the embedded store's folder: %w", err)
	}
	for _, entry := range entries {
		if found, ok := strings.CutPrefix(entry.Name(), formatPrefix); ok {
			if found != format {
				return fmt.Errorf("%s holds a store of format %q, and this hsql reads format %s: use a newer hsql", dir, found, format)
			}
			return nil
		}
	}
	if i := slices.IndexFunc(entries, isContent); i >= 0 {
		return fmt.Errorf("%s holds other files, such as %q, and no hsql store: choose an empty or new folder", dir, entries[i].Name())
	}
	return os.WriteFile(filepath.Join(dir, formatPrefix+format), nil, 0o600)
}

// isContent is false for what file systems and tools leave in a folder that its user calls empty.
func isContent(entry os.DirEntry) bool {
	return !slices.Contains([]string{"lost+found", ".DS_Store", ".gitkeep", ".gitignore"}, entry.Name())
}

// isLocked recognises the failure to lock a folder that this process or another has open.
func isLocked(err error) bool {
	return err != nil && (errors.Is(err, syscall.EAGAIN) || strings.Contains(err.Error(), "lock held by current process"))
}
