package layout_test

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"hsql/internal/mappingtest"
	"hsql/mapping/layout"
	"hsql/store"
)

func unhex(t *testing.T, digits string) []byte {
	t.Helper()
	b, err := hex.DecodeString(digits)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func decode(l *layout.Layout, cells ...store.Cell) (string, error) {
	var block store.Block
	for i := range cells {
		block = block.Append(&cells[i])
	}
	columns := make([]int, len(l.Mapping.Columns))
	for i := range columns {
		columns[i] = i
	}
	batch := l.NewBatch(columns)
	err := l.NewDecoder(columns).Decode(block, batch)
	return strings.Join(mappingtest.Lines(batch), "; "), err
}

func cell(key, name, content string) store.Cell {
	family, qualifier, _ := strings.Cut(name, ":")
	return store.Cell{Row: []byte(key), Family: []byte(family), Qualifier: []byte(qualifier), Value: []byte(content), Timestamp: 1500, Kind: store.Put}
}

func wantError(t *testing.T, what string, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("%s: got the error %v, want one with %q", what, err, text)
	}
}

// wantKey checks that the row has the key, and the key reads as the row.
func wantKey(t *testing.T, l *layout.Layout, literals []string, want []byte) {
	t.Helper()
	row := mappingtest.Row(t, l, literals...)
	key, err := l.EncodeKey(row)
	if err != nil || !slices.Equal(key, want) {
		t.Errorf("the key of %v is %x, %v; want %x", literals, key, err, want)
	}
	filled := make([]string, len(row))
	for i, v := range row {
		filled[i] = l.Type(i).Literal(v)
	}
	if got, err := decode(l, cell(string(want), "d:q", "")); err != nil || got != strings.Join(filled, ", ") {
		t.Errorf("key %x reads as (%s), %v; want %v", want, got, err, filled)
	}
}

// The vectors are keys that Phoenix's and Hive's own classes wrote.
func TestKeyVectors(t *testing.T) {
	text, err := os.ReadFile("../../testdata/vectors.tsv")
	if err != nil {
		t.Fatal(err)
	}
	// These would read back as other values, so hsql refuses to write them.
	ambiguous := []string{`["a\u0000b","c",null]`, "struct<a:string,b:int> [null,1]"}
	types := strings.NewReplacer("VARCHAR", "VARCHAR(20)", "VARBINARY", "VARBINARY(20)", "DECIMAL", "DECIMAL(10,2)", "TIMESTAMP", "TIMESTAMP(6)")
	// SQL pads BINARY, and has no nanoseconds.
	adapt := strings.NewReplacer(`x'01'`, `x'010000'`, "T03:04:05.123456789Z", " 03:04:05.123456", "fff907aa", "fff90abf")
	count := 0
	for line := range strings.Lines(string(text)) {
		fields := strings.Split(adapt.Replace(strings.TrimSpace(line)), "\t")
		var definition string
		var literals []string
		switch kind := fields[0]; {
		case kind == "hive-key" && fields[2] != "null":
			definition = "(a VARCHAR(9) KEY, b INT KEY) WITH (families = 'd', encoding = hive, key_separator = x'02')"
		case kind == "phoenix-salt":
			fields = []string{kind, "VARBINARY; " + fields[1], `["` + fields[2] + `"]`, fields[3] + strings.Trim(fields[2], "x'")}
			fallthrough
		case kind == "phoenix-key":
			parts, buckets, salted := strings.Cut(types.Replace(fields[1]), "; SALT_BUCKETS=")
			if salted {
				definition, literals = "salt TINYINT UNSIGNED KEY AS (PHOENIX_SALT("+buckets+")), ", []string{"NULL"}
			}
			for i, part := range strings.Split(parts, ", ") {
				sqlType, direction, _ := strings.Cut(part, " ")
				definition += fmt.Sprintf("k%d %s KEY %s, ", i, sqlType, direction)
			}
			definition = "(" + strings.TrimSuffix(definition, ", ") + ") WITH (families = 'd', encoding = phoenix)"
		default:
			continue
		}
		var values []any
		if err := json.Unmarshal([]byte(fields[2]), &values); err != nil {
			t.Fatal(err)
		}
		for _, v := range values {
			literals = append(literals, strings.Replace(fmt.Sprint(v), "<nil>", "NULL", 1))
		}
		count++
		l := mappingtest.Layout(t, "t", definition)
		if fields[3] != "error" && !slices.Contains(ambiguous, fields[2]) && !slices.Contains(ambiguous, fields[1]+" "+fields[2]) {
			wantKey(t, l, literals, unhex(t, fields[3]))
		} else if key, err := l.EncodeKey(mappingtest.Row(t, l, literals...)); err == nil {
			t.Errorf("%s has the key %x, want an error", line, key)
		}
	}
	if count != 40 {
		t.Errorf("tried %d vectors, want 40", count)
	}
}

func keyLayout(t *testing.T, parts, options string) *layout.Layout {
	t.Helper()
	return mappingtest.Layout(t, "t", "("+parts+") WITH (families = 'd'"+options+")")
}

func TestKeys(t *testing.T) {
	for _, c := range []struct{ parts, options, row, key string }{
		{"a SMALLINT KEY, b VARCHAR(9) KEY", "", "-2 'x'", "\xff\xfex"},
		{"a SMALLINT KEY, b VARCHAR(9) KEY", "", "1 ''", "\x00\x01"},
		{"a CHAR(3) KEY, b TINYINT KEY DESC", ", key_prefix = 'u'", "'x' 1", "ux  \xfe"},
		{"a SMALLINT KEY, b VARCHAR(9) KEY", ", key_separator = '|'", "124 'x|y'", "\x00||x|y"},
		{"a VARCHAR(9) KEY, b VARCHAR(9) KEY", ", key_separator = '::'", "':x' ''", ":x::"},
		{"b TINYINT KEY 2, a TINYINT KEY 1", "", "2 1", "\x01\x02"},
		{"r VARCHAR(9) KEY AS (REVERSE(id)), id VARCHAR(9) KEY", ", key_separator = '-'", "NULL 'abc'", "cba-abc"},
	} {
		wantKey(t, keyLayout(t, c.parts, c.options), strings.Fields(c.row), []byte(c.key))
	}
}

func TestRefusedKeys(t *testing.T) {
	const pair = "a VARCHAR(9) KEY, b VARCHAR(9) KEY"
	for _, c := range []struct{ parts, options, row, want string }{
		{pair, ", key_separator = '|'", "'x|' 'y'", "ambiguous"},
		{pair, ", key_separator = '::'", "'x:' 'y'", "ambiguous"},
		{pair, ", key_separator = '|'", "NULL 'y'", "cannot be NULL"},
		{"a VARCHAR(9) KEY", "", "''", "empty"},
		{"s INT KEY AS (id % 4), id INT KEY", "", "3 5", "found 3, but id % 4 is 1"},
	} {
		l := keyLayout(t, c.parts, c.options)
		_, err := l.EncodeKey(mappingtest.Row(t, l, strings.Fields(c.row)...))
		wantError(t, c.row, err, c.want)
	}
	_, err := mappingtest.Compile("t", "("+pair+") WITH (families = 'd')")
	wantError(t, "no separator", err, "set key_separator")
}

func TestBadKeysAreErrorsEvenWhereBadCellsAreNull(t *testing.T) {
	for _, c := range []struct{ parts, options, key, want string }{
		{"id INT KEY", "", "abc", "db.m, row \"abc\", column `id` (key)"},
		{"a INT KEY ENCODING text, b INT KEY ENCODING text", ", key_separator = '|'", "1|07", "`b` (key): the key reads as values that are written \"1|7\""},
		{"a VARCHAR(9) KEY, b VARCHAR(9) KEY", ", key_separator = '|'", "x", "`b` (key): the key ends before"},
		{"a TINYINT KEY, b VARCHAR(9) KEY", ", key_separator = '|'", "xy|z", "no '|' follows"},
		{"a VARCHAR(9) KEY, b VARCHAR(9) KEY", ", encoding = phoenix", "x\x00", `written "x"`},
		{"s TINYINT KEY AS (id % 4), id TINYINT KEY", "", "\x03\x05", "`s` (key): found 3, but id % 4 is 1"},
	} {
		_, err := decode(keyLayout(t, c.parts, c.options+", on_error = 'null'"), cell(c.key, "d:q", ""))
		if wantError(t, c.key, err, c.want); !errors.As(err, new(*layout.DecodeError)) {
			t.Errorf("%v is no DecodeError", err)
		}
	}
}

func TestGeneratedKeysRise(t *testing.T) {
	l := mappingtest.Layout(t, "t", "(v INT FROM 'd:v') WITH (key_prefix = 'p')")
	last := []byte("p")
	for range 1000 {
		key, err := l.EncodeKey(nil)
		if err != nil || key[0] != 'p' || slices.Compare(key, last) <= 0 {
			t.Fatalf("after %x came %x, %v", last, key, err)
		}
		last = key
	}
}

func TestPrimaryKey(t *testing.T) {
	const perCell = "(k INT KEY, f CHAR(1) FROM FAMILY, q INT FROM QUALIFIER, ts BIGINT FROM TIMESTAMP) WITH "
	for definition, want := range map[string][]int{
		"(s INT KEY AS (k % 2), k INT KEY, v INT FROM 'd:v')": {1},
		"(v INT FROM 'd:v')": nil,
		"(a INT KEY, b VARCHAR(9) KEY, v INT FROM 'd:v') WITH (encoding = phoenix)":          nil,
		"(a INT KEY, b VARCHAR(9) KEY NOT NULL, v INT FROM 'd:v') WITH (encoding = phoenix)": {0, 1},
		perCell + "(families = 'a')":                          {0, 2},
		perCell + "(families = 'a,b', versions = 2)":          {0, 1, 2, 3},
		"(k INT KEY, v INT FROM VALUE) WITH (families = 'a')": nil,
	} {
		if got := mappingtest.Layout(t, "t", definition).PrimaryKey(); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", definition, got, want)
		}
	}
}
