package table_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"hsql/internal/mappingtest"
	"hsql/mapping"
	"hsql/mapping/layout"
	"hsql/pushdown"
	"hsql/store"
	"hsql/value"
)

// awkward lists types with the values that trip byte comparisons up.
var awkward = []struct{ sqlType, literals string }{
	{"BIGINT", "-9223372036854775808 -256 -2 -1 0 1 2 124 255 256 9223372036854775807"},
	{"INT", "-2147483648 -10 -9 -1 0 1 9 10 124 2147483647"},
	{"TINYINT UNSIGNED", "0 1 2 124 127 128 254 255"},
	{"BIGINT UNSIGNED", "0 1 9223372036854775807 9223372036854775808 18446744073709551615"},
	{"DOUBLE", "-1e300 -1.5 -1 -0.0 0 1e-300 1 1.5 1e300"},
	{"DECIMAL(6,2)", "-100.00 -1.50 -1.00 -0.01 0.00 0.01 1.00 1.50 100.00 9999.99"},
	{"DECIMAL(30,2)", "-123456789012345678901234.00 -1.00 0.00 1.00 1.01 123456789012345678901234.50"},
	{"VARCHAR(8)", "'' x'00' 'a' x'6100' x'610062' x'6101' x'6120' 'a:' 'ab' 'abc' 'ab|' 'a|b' 'a~' 'B' 'b' '~' 'é'"},
	{"VARCHAR(8)", "'' 'a' 'aa' 'ab' 'abc' 'b' 'ba'"},
	{"CHAR(2)", "'' 'a' x'6101' 'a!' 'ab' 'b' '||'"},
	{"VARBINARY(4)", "x'' x'00' x'0000' x'00ff' x'7c' x'7cff' x'fe' x'feff' x'ff' x'ff00' x'ffff'"},
	{"BINARY(2)", "x'0000' x'007c' x'00ff' x'7c7c' x'ff00' x'ffff'"},
	{"DATETIME(3)", "'1960-01-01_00:00:00.000' '1969-12-31_23:59:59.999' '1970-01-01_00:00:00.000' '2024-03-01_12:00:00.000'"},
	{"DATE", "'1969-12-31' '1970-01-01' '1970-01-02' '2024-02-29'"},
	{"BOOLEAN", "0 1"},
	{"ENUM('new','paid','lost')", "'new' 'paid' 'lost'"},
}

var encodings = []string{
	"java", "java", "java", "sortable", "sortable(escaped)", "reversed", "text", "text FORMAT '0000'", "pentaho", "hive",
	"hive(binary)", "phoenix", "ordered",
}

// world is a random mapping, and the rows that were written through it.
type world struct {
	*rand.Rand
	t          *testing.T
	definition string
	layout     *layout.Layout
	pools      [][]value.Value // by column: the values that rows and predicates use
	rows       []value.Row
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func newWorld(t *testing.T, s store.Store, seed uint64) *world {
	w := &world{Rand: rand.New(rand.NewPCG(seed, 1)), t: t}
	for name, legal := uniqueName(), false; !legal; {
		legal = w.define(name)
	}
	w.populate(s)
	return w
}

// define makes a mapping up, and reports whether it is a legal one.
func (w *world) define(table string) bool {
	var columns, pools []string
	options := []string{"families = 'a,b'"}
	style := pick(w.Rand, "", "", "", "phoenix", "hive")
	add := func(name, source, extra string) {
		kind, encoding := pick(w.Rand, awkward...), pick(w.Rand, encodings...)
		if style != "" && source == "KEY" {
			encoding = style
		}
		if source == "KEY" && w.IntN(5) == 0 {
			source += " DESC"
		}
		columns = append(columns, fmt.Sprintf("%s %s %s ENCODING %s %s", name, kind.sqlType, source, encoding, extra))
		pools = append(pools, kind.literals)
	}
	fixed := func(column, literals string) { columns, pools = append(columns, column), append(pools, literals) }

	parts := pick(w.Rand, 0, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3)
	switch input := fmt.Sprint("k", w.IntN(max(1, parts))); w.IntN(10) {
	case 0:
		fixed("salt TINYINT UNSIGNED KEY AS (PHOENIX_SALT(3)) ENCODING java", "0 1 2")
	case 1:
		fixed("salt CHAR(1) KEY AS (LEFT(MD5("+input+"), 1)) ENCODING java", "'0' '8' 'c'")
	case 2:
		fixed("salt INT KEY AS (CRC32("+input+") % "+pick(w.Rand, "3", "100000")+") ENCODING java", "0 1 2")
	}
	for i := range parts {
		add(fmt.Sprint("k", i), "KEY", "")
	}
	if w.IntN(4) == 0 {
		fixed("f VARCHAR(4) FROM FAMILY", "'a' 'b' 'c'")
		add("q", "FROM QUALIFIER", "")
		add("v", "FROM VALUE", "")
		fixed("ts BIGINT FROM TIMESTAMP", "1 2 3 4 5")
		options = []string{pick(w.Rand, "families = 'a'", "families = 'a,b'", "scope = 'row'"), fmt.Sprint("versions = ", 1+w.IntN(3))}
	} else {
		add("c0", "FROM 'a:x'", pick(w.Rand, "", "", "NULL AS '-'"))
		add("c1", "FROM 'a:y'", "")
		add("c2", "FROM 'b:x'", "")
		add("p1", "FROM 'b:p' FIELD 1", "")
		add("p2", "FROM 'b:p' FIELD 2", "")
		if w.IntN(2) == 0 {
			fixed("wide TEXT FROM 'a:w'", "'' 'w'")
		}
		if w.IntN(3) == 0 {
			options = append(options, "on_error = 'null'")
		}
	}
	if separator := pick(w.Rand, "", "", "'|'", "x'00'", "'::'", "x'ff'"); separator != "" && style != "phoenix" && parts > 1 {
		options = append(options, "key_separator = "+separator)
	}
	if w.IntN(4) == 0 {
		options = append(options, "key_prefix = "+pick(w.Rand, "'u|'", "x'ff'"))
	}
	if w.IntN(3) == 0 {
		options = append(options, "rows_per_rpc = 3")
	}
	w.definition = "(" + strings.Join(columns, ", ") + ") WITH (" + strings.Join(options, ", ") + ")"
	var err error
	if w.layout, err = mappingtest.Compile(table, w.definition); err != nil {
		return false
	}
	w.pools = make([][]value.Value, len(pools))
	for i, literals := range pools {
		for literal := range strings.FieldsSeq(literals) {
			w.pools[i] = append(w.pools[i], mappingtest.Value(w.t, w.layout.Type(i), strings.ReplaceAll(literal, "_", " ")))
		}
	}
	return true
}

func (w *world) randomRow() value.Row {
	row := make(value.Row, len(w.pools))
	for i := range row {
		row[i] = pick(w.Rand, w.pools[i]...)
		if w.layout.Mapping.Columns[i].Source.Formula != "" || !w.layout.NeverNull(i) && w.IntN(4) == 0 {
			row[i] = value.Null
		} else if c := w.layout.Codec(i); c != nil && w.layout.Type(i).Class() == value.Real {
			// An encoding may write -0 as 0.
			if b, err := c.Append(nil, row[i]); err == nil {
				row[i], _ = c.Decode(b)
			}
		}
	}
	return row
}

// populate writes random rows into a table of several regions, among cells that the mapping must not show.
func (w *world) populate(s store.Store) {
	l := w.layout
	all := mappingtest.Query(w.t, l, "*").Columns
	edits, versions := map[string][]store.Edit{}, map[string][]value.Row{}
	var keys, cellNames []string
	for range 150 {
		row := w.randomRow()
		key, err := l.EncodeKey(row)
		if err != nil {
			continue
		}
		cells, err := l.EncodeCells(row, all, nil)
		old := edits[string(key)]
		switch {
		case err != nil, old != nil && !l.PerCell:
			continue
		case l.PerCell:
			name := fmt.Sprintf("%x %s", key, cells[0].Column)
			if slices.ContainsFunc(versions[name], func(o value.Row) bool { return o[l.Timestamp].Word == row[l.Timestamp].Word }) {
				continue
			}
			if versions[name] = append(versions[name], row); len(versions[name]) == 1 {
				cellNames = append(cellNames, name)
			}
		default:
			w.rows = append(w.rows, row)
		}
		if old == nil {
			keys = append(keys, string(key))
		}
		edits[string(key)] = append(old, w.editsFor(cells)...)
	}
	for _, name := range cellNames {
		rows := versions[name]
		slices.SortFunc(rows, func(a, b value.Row) int { return int(b[l.Timestamp].Word - a[l.Timestamp].Word) })
		w.rows = append(w.rows, rows[:min(len(rows), l.Mapping.Options.Versions)]...)
	}

	var mutations []store.Mutation
	var splits [][]byte
	for _, key := range keys {
		mutations = append(mutations, store.Mutation{Key: []byte(key), Edits: edits[key]})
		if w.IntN(len(keys)) < 3 {
			splits = append(splits, []byte(key[:1+w.IntN(len(key))]))
		}
	}
	if len(l.Key.Prefix) > 0 {
		mutations = append(mutations, store.Mutation{Key: []byte("other"), Edits: []store.Edit{put("a", "x", "?")}})
	}
	createTable(w.t, s, l, splits, store.Family{Name: "a", Versions: 5}, store.Family{Name: "b", Versions: 5}, store.Family{Name: "c", Versions: 5})
	write(w.t, s, l, mutations...)
}

func (w *world) editsFor(cells []layout.Cell) []store.Edit {
	m := w.layout.Mapping
	var edits []store.Edit
	for _, c := range cells {
		content := c.Value
		if c.Absent {
			// Other programs have other ways to say NULL.
			i := slices.IndexFunc(m.Columns, func(column mapping.Column) bool { return column.Source.Cell == c.Column })
			switch of := w.layout.Codec(i); {
			case w.IntN(2) == 0:
				continue
			case m.Columns[i].NullAs != nil:
				content = []byte(*m.Columns[i].NullAs)
			case of.Traits().Nullable && m.Columns[i].Source.Field == 0:
				content, _ = of.Append(nil, value.Null)
			case m.Options.NullOnError && m.Columns[i].Source.Field > 0, m.Options.NullOnError && of.Traits().Width > 0:
				content = []byte("bytes that fit no fixed width, whatever its size")
			default:
				continue
			}
		}
		edits = append(edits, store.Edit{Kind: store.Put, Column: c.Column, Value: content, Timestamp: c.Timestamp})
	}
	if len(edits) == 0 || w.IntN(4) == 0 && !w.layout.PerCell {
		edits = append(edits, put(pick(w.Rand, "a", "b"), pick(w.Rand, layout.Marker, "z"), "1"))
	}
	return edits
}

func (w *world) column() int {
	if parts := w.layout.Key.Parts; len(parts) > 0 && w.IntN(3) > 0 {
		return pick(w.Rand, parts...).Column
	}
	return w.IntN(len(w.pools))
}

func (w *world) bound(column int) value.Bound {
	v := pick(w.Rand, w.pools[column]...)
	if !w.layout.Type(column).Bounded() && w.IntN(4) == 0 {
		v = value.FromBytes(append(slices.Clip(v.Bytes), pick(w.Rand, "\x00", " ", "|", "\xff", "abcdefghi")...))
	}
	return pick(w.Rand, value.Bound{}, value.Including(v), value.Excluding(v))
}

func (w *world) leaf(column int) pushdown.In {
	class := w.layout.Type(column).Class()
	var intervals []value.Interval
	points := w.IntN(2) == 0
	for range pick(w.Rand, 0, 1, 1, 1, 1, 1, 1, 2, 2, 4) {
		if points {
			intervals = append(intervals, value.Point(pick(w.Rand, w.pools[column]...)))
		} else {
			intervals = append(intervals, value.Interval{Low: w.bound(column), High: w.bound(column)})
		}
	}
	in := pushdown.In{Column: column, Values: value.NewSet(class, intervals...), OrNull: len(intervals) == 0 || w.IntN(6) == 0}
	if w.IntN(6) == 0 {
		in.Values = in.Values.Complement(class)
	}
	return in
}

// pinned returns a predicate that gives some key parts the values of an existing row.
func (w *world) pinned() pushdown.Predicate {
	var all pushdown.And
	for row, i := pick(w.Rand, w.rows...), 0; i < len(w.layout.Key.Parts); i++ {
		if part := w.layout.Key.Parts[i]; part.Formula == nil && w.IntN(4) > 0 {
			in := pushdown.In{Column: part.Column, OrNull: row[part.Column].Null}
			if !in.OrNull {
				in.Values = value.NewSet(part.Type.Class(), value.Point(row[part.Column]))
			}
			all = append(all, in)
		}
	}
	return all
}

func (w *world) predicate(depth int) pushdown.Predicate {
	children := func(n int, child func() pushdown.Predicate) (all []pushdown.Predicate) {
		for range n {
			all = append(all, child())
		}
		return all
	}
	deeper := func() pushdown.Predicate { return w.predicate(depth - 1) }
	switch choice := w.IntN(12); {
	case choice < 2 && len(w.rows) > 0:
		return pushdown.Or(children(pick(w.Rand, 1, 1, 2, 12), w.pinned))
	case choice < 5 || depth == 0:
		return w.leaf(w.column())
	case choice < 10:
		return pushdown.And(children(2, deeper))
	}
	return pushdown.Or(children(pick(w.Rand, 2, 2, 3, 9), deeper))
}

func (w *world) query() pushdown.Query {
	q := pushdown.Query{Columns: w.Perm(len(w.pools))[:w.IntN(len(w.pools)+1)], Limit: pick[int64](w.Rand, 0, 0, 1, 3, 20)}
	if w.IntN(6) > 0 {
		q.Where = w.predicate(2)
	}
	if w.IntN(3) == 0 {
		return q
	}
	// Mostly the order of the bytes, since no other can be pushed down.
	descending := w.IntN(2) == 0
	for column := range w.pools {
		source := w.layout.Mapping.Columns[column].Source
		if source.Formula == "" && w.IntN(8) > 0 && source.Kind != mapping.FromValue || w.IntN(8) == 0 {
			q.Order = append(q.Order, pushdown.Order{Column: column, Descending: descending != source.Descending != (w.IntN(8) == 0)})
		}
	}
	if len(q.Order) > 0 {
		q.Order = q.Order[:1+w.IntN(pick(w.Rand, len(q.Order), min(len(q.Order), 3)))]
	}
	return q
}
