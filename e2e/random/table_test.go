package random

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"hsql/internal/mappingtest"
	"hsql/mapping/layout"
	"hsql/value"
)

// null stands for NULL among a row's values.
const null = "NULL"

type column struct {
	*sqlType
	name   string
	source string // what follows the type in a mapping
	// stored are the type's values that the column's encoding can hold.
	stored []string
	// identifies means that the column is among those that tell rows apart.
	identifies, computed bool
}

func (c *column) spell(v string) string {
	if v == null {
		return v
	}
	return c.literal(v)
}

// table is a mapping and the rows that it starts with.
type table struct {
	name    string
	columns []*column
	options []string
	splits  [][]int
	rows    [][]string
	// dated rows give their cells' timestamps, so a deleted one cannot be written again.
	dated, perCell bool
}

type dice struct{ *rand.Rand }

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

func pick[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// newTable tries mappings until hsql accepts one. Tables that draw on the same few types join well.
func newTable(t testing.TB, d dice, name string, palette []*sqlType, size int) *table {
	for {
		tb := &table{name: name}
		tb.addKey(d, palette)
		if tb.perCell = d.oneIn(5); tb.perCell {
			tb.addCellColumns(d, palette)
		} else {
			tb.addNamedColumns(d, palette)
		}
		if d.oneIn(3) {
			tb.options = append(tb.options, fmt.Sprint("rows_per_rpc = ", pick(d, 1, 3, 7)))
		}
		if l, err := mappingtest.Compile("t", tb.definition()); err == nil && tb.fill(t, d, l, size) {
			return tb
		}
	}
}

// add adds a column of a type and an encoding that go together.
func (tb *table) add(d dice, palette []*sqlType, name, source, encoding string) *column {
	for {
		c := &column{sqlType: pick(d, palette...), name: name, source: source + " ENCODING " + encoding}
		if d.oneIn(5) {
			c.sqlType = pick(d, types...)
		}
		if encoding == "" {
			c.source += pick(d, encodings...)
		}
		if _, err := mappingtest.Compile("t", fmt.Sprintf("(c %s %s) WITH (families = 'a')", c.ddl, c.source)); err == nil {
			tb.columns = append(tb.columns, c)
			return c
		}
	}
}

func (tb *table) addKey(d dice, palette []*sqlType) {
	parts := pick(d, 1, 1, 1, 2, 2, 2, 2, 3, 3)
	salt := func(t *sqlType, formula string) {
		source := "KEY AS (" + strings.ReplaceAll(formula, "?", fmt.Sprint("k", d.IntN(parts))) + ") ENCODING java"
		tb.columns = append(tb.columns, &column{sqlType: t, name: "salt", source: source, computed: true})
	}
	switch d.IntN(10) {
	case 0:
		salt(smallSalt, "PHOENIX_SALT(3)")
	case 1:
		salt(textSalt, "LEFT(MD5(ENCODED(?)), 1)")
	case 2:
		salt(wideSalt, pick(d, "CRC32(?) % 3", "CRC32(?) % 100000", "? % 3"))
	}
	encoding := pick(d, "", "", "", "", "phoenix", "hive", "ordered")
	for i := range parts {
		tb.add(d, palette, fmt.Sprint("k", i), pick(d, "KEY", "KEY", "KEY", "KEY DESC"), encoding).identifies = true
	}
	if parts > 1 && encoding != "phoenix" && d.oneIn(2) {
		tb.options = append(tb.options, "key_separator = "+pick(d, "'|'", "x'00'", "'::'", "x'ff'"))
	}
	if d.oneIn(4) {
		tb.options = append(tb.options, "key_prefix = "+pick(d, "'u|'", "x'ff'", "x'00'"))
	}
}

func (tb *table) addCellColumns(d dice, palette []*sqlType) {
	if d.oneIn(2) {
		tb.columns = append(tb.columns, &column{sqlType: familyName, name: "f", source: "FROM FAMILY", identifies: true})
		tb.options = append(tb.options, "families = 'a,b'")
	} else {
		tb.options = append(tb.options, "families = 'a'")
	}
	tb.add(d, palette, "q", "FROM QUALIFIER", "").identifies = true
	tb.add(d, palette, "v", "FROM VALUE", "")
	if tb.dated = d.oneIn(2); tb.dated {
		tb.columns = append(tb.columns, &column{sqlType: version, name: "ts", source: "FROM TIMESTAMP", identifies: true})
		tb.options = append(tb.options, fmt.Sprint("versions = ", len(version.values)))
	}
}

func (tb *table) addNamedColumns(d dice, palette []*sqlType) {
	for i, cell := range []string{"a:x", "a:xy", "b:x", "a:"}[:2+d.IntN(3)] {
		tb.add(d, palette, fmt.Sprint("c", i), "FROM '"+cell+"'"+pick(d, "", "", "", " NULL AS '-'"), "")
	}
	if d.oneIn(3) {
		tb.add(d, palette, "p1", "FROM 'b:p' FIELD 1", "")
		tb.add(d, palette, "p2", "FROM 'b:p' FIELD 2", "")
	}
	if d.oneIn(8) {
		tb.columns = append(tb.columns, &column{sqlType: members, name: "tags", source: "FROM PREFIX 'b:t'", stored: members.values})
	}
	if d.oneIn(5) {
		tb.options = append(tb.options, pick(d, "on_error = 'null'", "scope = 'row'"))
	}
}

func (tb *table) definition(options ...string) string {
	columns := each(tb.columns, func(c *column) string { return c.name + " " + c.ddl + " " + c.source })
	options = slices.Concat([]string{"create_table = true"}, tb.options, options)
	return "(" + strings.Join(columns, ", ") + ") WITH (" + strings.Join(options, ", ") + ")"
}

func each[T, U any](items []T, f func(T) U) []U {
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}

func parse(t testing.TB, of *value.Type, v string) value.Value {
	if v == null {
		return value.Null
	}
	return mappingtest.Value(t, of, fmt.Sprintf("x'%x'", v))
}

// fill makes up rows that the mapping can hold, and splits regions at or beside their keys.
func (tb *table) fill(t testing.TB, d dice, l *layout.Layout, size int) bool {
	for i, c := range tb.columns {
		if c.stored == nil {
			c.stored = slices.DeleteFunc(slices.Clone(c.values), func(v string) bool {
				if l.Codec(i) == nil {
					return false
				}
				_, err := l.Codec(i).Append(nil, parse(t, l.Type(i), v))
				return err != nil
			})
		}
		if len(c.stored) < 2 {
			return false
		}
	}
	var keys [][]byte
	seen := map[string]bool{}
	for n := range 2 * size {
		row, key := tb.newRow(t, d, l, n)
		identity := string(key)
		for i, c := range tb.columns {
			if c.identifies {
				identity += "/" + row[i]
			}
		}
		if key != nil && !seen[identity] && len(tb.rows) < size {
			seen[identity], tb.rows, keys = true, append(tb.rows, row), append(keys, key)
		}
	}
	if len(keys) == 0 {
		return false
	}
	for range pick(d, 0, 1, 2, 4) {
		key := pick(d, keys...)
		split := pick(d, key, key, key[:1+d.IntN(len(key))], append(slices.Clip(key), 0))
		tb.splits = append(tb.splits, each(split, func(b byte) int { return int(b) }))
	}
	return true
}

// newRow returns no key for a row that the mapping refuses.
func (tb *table) newRow(t testing.TB, d dice, l *layout.Layout, n int) (row []string, key []byte) {
	row, values, all := make([]string, len(tb.columns)), make(value.Row, len(tb.columns)), make([]int, len(tb.columns))
	for i, c := range tb.columns {
		row[i] = pick(d, c.stored...)
		switch {
		case c.computed, !l.NeverNull(i) && !tb.perCell && d.oneIn(4):
			row[i] = null
		case n > 60 && c.name != "ts" && c.ordinary(n) != "" && d.oneIn(2):
			row[i] = c.ordinary(n)
		}
		values[i], all[i] = parse(t, l.Type(i), row[i]), i
	}
	key, err := l.EncodeKey(values)
	if err == nil {
		_, err = l.EncodeCells(values, all, nil)
	}
	if err != nil {
		return row, nil
	}
	if tb.columns[0].computed {
		row[0] = string(l.Type(0).AppendText(nil, values[0]))
	}
	return row, key
}

func (tb *table) createMapping(hbaseTable string) string {
	var options []string
	if tb.splits != nil {
		options = append(options, fmt.Sprintf("splits = '%s'", must(json.Marshal(tb.splits))))
	}
	return fmt.Sprintf("CREATE MAPPING %s ON '%s' %s", tb.name, hbaseTable, tb.definition(options...))
}

// createTable has no key, because MySQL converts a constant in another way when it searches an index.
func (tb *table) createTable() string {
	columns := each(tb.columns, func(c *column) string { return c.name + " " + c.ddl })
	return fmt.Sprintf("CREATE TABLE %s (%s) COLLATE utf8mb4_0900_bin", tb.name, strings.Join(columns, ", "))
}

func (tb *table) insert() string {
	return "INSERT INTO " + tb.name + " VALUES " + strings.Join(each(tb.rows, func(row []string) string {
		literals := make([]string, len(row))
		for i, v := range row {
			literals[i] = tb.columns[i].spell(v)
		}
		return "(" + strings.Join(literals, ", ") + ")"
	}), ", ")
}
