package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestNoSettingOfAConfigFileIsOverlooked(t *testing.T) {
	for text, want := range map[string]string{
		"\ufeff---\r\ndata: d\r\nread_only: yes\r\n": "d true",
		"data: d\n---\nread-only: true\n---\n":       "d true",
		"read_only: yes\ndata: d\nread-only: no\n":   "lines 1 and 3 both set read-only",
		"data: d\n---\ndata: e\n":                    "lines 1 and 3 both set data",
		"data: ~/d\n":                                "line 1: data starts with ~",
		"data = d\n":                                 "as key: value",
	} {
		path := filepath.Join(t.TempDir(), "hsql.yaml")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		flags := newServeCommand().Flags()
		err := fillFlags(flags, &path)
		got := flags.Lookup("data").Value.String() + " " + flags.Lookup("read-only").Value.String()
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
