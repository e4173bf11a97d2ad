package embedded

import (
	"bytes"
	"log"
	"os"
	"path/filepath"
	"testing"

	"github.com/cockroachdb/pebble/v2"

	"hsql/store"
)

// formatOne is what format 1 stores. Every later release must read it.
var formatOne = map[string]string{
	"tshop:orders": `{"id":1,"families":[` +
		`{"name":"ZA==","versions":1,"compression":"NONE","bloom_filter":"ROW"},` +
		`{"name":"aw==","versions":3,"keep_deleted_cells":true,"compression":"NONE","bloom_filter":"ROW"},` +
		`{"name":"dA==","versions":1000,"ttl_seconds":60,"compression":"NONE","bloom_filter":"ROW"}],` +
		`"splits":["bQ=="],"coprocessors":["org.example.Index"],"attributes":{"a":"b"}}`,
	"c\x00\x00\x00\x01a\x00\xffb\x00\x01d\x00q": "\x04\xac\x02\x02hi",
	"c\x00\x00\x00\x01z\x00\x01k\x00":           "\x0e\x07\x00",
	"c\x00\x00\x00\x01z\x00\x01k\x00q":          "\x0c\x09\x00\x08\x08\x00\x04\x08\x01x",
}

func TestFormat(t *testing.T) {
	dir := t.TempDir()
	s := openFolder(t, dir)
	definition := testDefinition
	definition.Coprocessors, definition.Attributes = []string{"org.example.Index"}, map[string]string{"a": "b"}
	must(t, s.CreateTable(t.Context(), definition, [][]byte{[]byte("m")}))
	write(t, s, "a\x00b", edit(store.Put, "d", "q", 300, "hi"))
	write(t, s, "z", edit(store.Put, "k", "q", 8, "x"), edit(store.DeleteVersion, "k", "q", 8, ""),
		edit(store.DeleteColumn, "k", "q", 9, ""), edit(store.DeleteFamily, "k", "", 7, ""))
	equal(t, "stored", stored(t, s), formatOne)
	equal(t, "Pebble's format", s.db.FormatMajorVersion(), pebble.FormatMajorVersion(21))
	_, err := os.Stat(filepath.Join(dir, "hsql-format-1"))
	must(t, err)

	described, err := s.Describe(t.Context(), testTable)
	must(t, err)
	stamps, err := s.Stamps(t.Context(), testTable, store.Span{})
	must(t, err)
	must(t, s.Close())

	s = openFolder(t, dir)
	equal(t, "cells", read(t, s, store.Scan{Raw: true}), []string{"a\x00b d:q@300/4=hi", "z k:@7/14=", "z k:q@9/12=", "z k:q@8/8=", "z k:q@8/4=x"})
	describedAgain, err := s.Describe(t.Context(), testTable)
	must(t, err)
	equal(t, "definition", describedAgain, described)

	// The same number of writes as before the restart must not bring back an old stamp.
	write(t, s, "z", edit(store.Put, "d", "q", 1, "x"))
	stampsAgain, err := s.Stamps(t.Context(), testTable, store.Span{})
	must(t, err)
	equal(t, "region", stampsAgain[1].Region, stamps[1].Region)
	equal(t, "same stamp", stampsAgain[1].Token == stamps[1].Token, false)
}

// stored returns all of Pebble's entries.
func stored(t *testing.T, s *Store) map[string]string {
	t.Helper()
	iter, err := s.db.NewIter(nil)
	must(t, err)
	entries := map[string]string{}
	for iter.First(); iter.Valid(); iter.Next() {
		entries[string(iter.Key())] = string(iter.Value())
	}
	must(t, iter.Close())
	return entries
}

func TestOtherFoldersAreLeftAlone(t *testing.T) {
	for file, want := range map[string]string{
		"notes.txt":     `holds other files, such as "notes.txt"`,
		"hsql-format-2": `holds a store of format "2"`,
	} {
		dir := t.TempDir()
		must(t, os.WriteFile(filepath.Join(dir, file), nil, 0o600))
		_, err := Open(dir)
		wantMessage(t, err, want)
		entries, err := os.ReadDir(dir)
		must(t, err)
		equal(t, "files", len(entries), 1)

		_, err = Open(filepath.Join(dir, file))
		wantMessage(t, err, "not a directory")
	}
}

func TestNewFolders(t *testing.T) {
	mounted := t.TempDir()
	must(t, os.Mkdir(filepath.Join(mounted, "lost+found"), 0o700))
	openFolder(t, mounted)
	openFolder(t, filepath.Join(t.TempDir(), "not", "yet"))
}

func TestOneStoreToAFolder(t *testing.T) {
	dir, link := t.TempDir(), filepath.Join(t.TempDir(), "link")
	must(t, os.Symlink(dir, link))
	openFolder(t, dir)
	for _, path := range []string{dir, link} {
		_, err := Open(path)
		wantMessage(t, err, "is in use")
	}
}

func TestLogIsQuiet(t *testing.T) {
	var logged bytes.Buffer
	defer log.SetOutput(log.Writer())
	log.SetOutput(&logged)
	dir := t.TempDir()
	s := openFolder(t, dir)
	must(t, s.CreateTable(t.Context(), testDefinition, nil))
	must(t, s.Close())
	must(t, openFolder(t, dir).Close()) // replays Pebble's log, which it would report
	equal(t, "log", logged.String(), "")
}
