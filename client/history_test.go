package client

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestHistoryKeepsNoPasswords(t *testing.T) {
	h := history{filepath.Join(t.TempDir(), "history")}
	for _, entry := range []string{
		"SELECT 1;",
		"CREATE USER a IDENTIFIED BY 'hunter2';",
		"create usr a identifed by 'hunter2';",
		"SET PASSWORD = 'hunter2';",
		"SELECT 2;",
	} {
		if err := h.add(entry); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := h.load(); err != nil || !slices.Equal(got, []string{"SELECT 1;", "SELECT 2;"}) {
		t.Errorf("got %q, %v", got, err)
	}
	if info, err := os.Stat(h.path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("got %v, %v; want a file for its owner alone", info, err)
	}
}

func TestHistoryIsTrimmed(t *testing.T) {
	h := history{filepath.Join(t.TempDir(), "history")}
	if err := os.WriteFile(h.path, []byte(strings.Repeat("old;\n", 3*historyLimit)+"new;\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := h.load(); err != nil {
		t.Fatal(err)
	}
	if got, err := os.ReadFile(h.path); err != nil || string(got) != strings.Repeat("old;\n", historyLimit-1)+"new;\n" {
		t.Errorf("got %d bytes, %v; want the latest entries", len(got), err)
	}
}
