package ddl

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"hsql/codec"
	"hsql/mapping"
	"hsql/store"
	"hsql/value"
)

var awkwardPieces = []string{
	"a", "B", "1", "0x1f", "1e3", " ", "'", `"`, "`", `\`, `\x00`, `\_`, "%", ":", ",", ";", ".", "(", ")", "--", "#", "/*", "*/", "${X}",
	"\n", "\r\n", "\t", "\x1b", "é", "日本", "😀", "\u00a0", "\ufeff", "KEY", "primary", "if", "x'", "NULL", "national",
}

func awkward(extra ...string) *rapid.Generator[string] {
	pieces := rapid.SliceOfN(rapid.SampledFrom(append(extra, awkwardPieces...)), 0, 4)
	return rapid.Map(pieces, func(p []string) string { return strings.Join(p, "") })
}

var (
	anyText   = awkward("\x00")
	anyBytes  = awkward("\x00", "\xff", "\x80", "\x001")
	anyName   = awkward().Filter(func(s string) bool { return mapping.CheckName(s) == nil })
	anyFamily = anyBytes.Filter(func(s string) bool {
		return s != "" && s[0] != '.' && !strings.ContainsAny(s, ":/\\\x00\n\r\t\x1b")
	})
)

func anyType(t *rapid.T) value.Type {
	typ, err := ParseType(rapid.SampledFrom([]string{
		"BOOLEAN", "TINYINT(1)", "MEDIUMINT UNSIGNED", "BIGINT", "FLOAT", "DECIMAL(30,4)", "CHAR(3)", "VARCHAR(9) COLLATE utf8mb4_general_ci",
		"TINYTEXT", "BINARY(2)", "LONGBLOB", "DATE", "TIME(3)", "TIMESTAMP", "YEAR", "JSON", "ENUM('a')",
	}).Draw(t, "type"))
	if err != nil {
		t.Fatal(err)
	}
	if typ.Kind == value.Enum {
		label := anyText.Filter(func(s string) bool { return !strings.HasSuffix(s, " ") })
		typ.Labels = rapid.SliceOfNDistinct(label, 1, 3, rapid.ID).Draw(t, "labels")
	}
	return typ
}

func anyMapping(t *rapid.T) *mapping.Mapping {
	flag := func() bool { return rapid.Bool().Draw(t, "flag") }
	m := &mapping.Mapping{
		Database: anyName.Draw(t, "database"), Name: anyName.Draw(t, "name"),
		Table: store.TableName{Namespace: rapid.SampledFrom([]string{"default", "Ops"}).Draw(t, "namespace"), Name: "é.1-a"},
		Options: mapping.Options{
			KeyPrefix: anyBytes.Draw(t, "prefix"), KeySeparator: anyBytes.Draw(t, "separator"), Comment: anyText.Draw(t, "comment"),
			Families: rapid.SliceOfN(anyFamily, 1, 2).Draw(t, "families"), WholeRow: flag(), NullOnError: flag(), ReadOnly: flag(),
			RowsPerRPC: rapid.IntRange(0, 9).Draw(t, "rows"), BlockCache: rapid.Ptr(rapid.Bool(), true).Draw(t, "cache"),
			Encoding: rapid.SampledFrom([]codec.Encoding{{}, {Name: "java"}, {Name: "sortable", Variant: "micros"}}).Draw(t, "encoding"),
		},
	}
	perCell := flag()
	if perCell {
		m.Options.Versions = rapid.IntRange(0, 3).Draw(t, "versions")
	}
	names := rapid.SliceOfNDistinct(anyName, 4, 7, mapping.Fold).Draw(t, "names")
	for i, name := range names {
		c := mapping.Column{Name: name, Type: value.Type{Kind: value.BigInt}, Comment: anyText.Draw(t, "comment"), NotNull: flag(), Invisible: i > 0 && flag()}
		cell := store.Column{Family: anyFamily.Draw(t, "family"), Qualifier: fmt.Sprint(i) + anyBytes.Draw(t, "qualifier")}
		switch {
		case i == 0:
			c.Source = mapping.Source{Kind: mapping.FromKey, Formula: "CRC32(" + value.QuoteName(names[1]) + ") % 8"}
		case i == 1:
			c.Source, c.AutoIncrement = mapping.Source{Kind: mapping.FromKey, Descending: flag()}, flag()
		case i == 2 && perCell:
			c.Source.Kind = rapid.SampledFrom([]mapping.SourceKind{mapping.FromQualifier, mapping.FromTimestamp}).Draw(t, "kind")
		case i == 2 && flag():
			c.Source = mapping.Source{Kind: mapping.FromCellTimestamp, Cell: cell}
		case i == 2:
			c.Type.Kind, c.Source = value.JSON, mapping.Source{Kind: mapping.FromPrefix, Cell: cell, Of: new(anyType(t))}
		default:
			c.Type, c.NullAs = anyType(t), rapid.Ptr(anyBytes, true).Draw(t, "null")
			c.Default = rapid.SampledFrom([]string{"", "-1", `'it''s\n'`, "x'00'", "CURRENT_TIMESTAMP(3)", "(1 + `a b`)"}).Draw(t, "default")
			if c.Source = (mapping.Source{Kind: mapping.FromCell, Cell: cell, Field: i % 2}); perCell {
				c.Source = mapping.Source{Kind: mapping.FromValue, Field: i}
			}
			if c.Type.Kind == value.Date && flag() {
				c.Encoding, c.Format = codec.Encoding{Name: "text"}, "yyyy'T'MM''dd"
			}
		}
		m.Columns = append(m.Columns, c)
	}
	return m
}

func TestPrintRoundTrips(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := anyMapping(t)
		text := Print(want)
		s, end, err := Parse(text, Options{AnsiQuotes: rapid.Bool().Draw(t, "ansi")})
		if err != nil || end != len(text) {
			t.Fatalf("%s\nended at %d: %v", text, end, err)
		}
		if diff := cmp.Diff(want, s.(*CreateMapping).Mapping, byValue); diff != "" {
			t.Fatalf("%s\n%s", text, diff)
		}
	})
}

func TestPrintEnclosesAnExpression(t *testing.T) {
	m := create(t, "CREATE MAPPING m ON 't' (v INT FROM 'f:v')").Mapping
	m.Columns[0].Default = "(1) + 2"
	if got, want := oneLine(m), "v INT FROM 'f:v' DEFAULT ((1) + 2)"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// FuzzParse wants no panic, and that whatever parses prints as text that parses to the same.
func FuzzParse(f *testing.F) {
	f.Add(orders)
	f.Add(`CREATE MAPPING m ON 't'(k TEXT KEY,v INT FROM VALUE DEFAULT(1--"a"))WITH(families=('a'),create_table=1,split_keys=('a'))`)
	f.Add("ALTER MAPPING m ADD c ENUM('a') FROM 0x663a AFTER id, RENAME COLUMN id TO `i`, DROP zip, SET (encoding = text)")
	f.Add(`/*! SHOW MAPPINGS FROM a LIKE 'b\_' */; x`)
	base, _, _ := Parse(orders, Options{})
	f.Fuzz(func(t *testing.T, sql string) {
		newParser(lexer{source: sql, variables: func(name string) (string, bool) { return name, true }}, "db").file()
		statement, end, _ := Parse(sql, Options{})
		if end > len(sql) {
			t.Fatalf("ended at %d", end)
		}
		var m *mapping.Mapping
		switch s := statement.(type) {
		case *CreateMapping:
			m = s.Mapping
		case *AlterMapping:
			m, _ = s.Apply(base.(*CreateMapping).Mapping)
		}
		if m != nil {
			if diff := cmp.Diff(m, create(t, Print(m)).Mapping, byValue); diff != "" {
				t.Fatalf("%s\n%s", Print(m), diff)
			}
		}
	})
}
