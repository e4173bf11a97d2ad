package layout_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"hsql/internal/mappingtest"
	"hsql/mapping/layout"
	"hsql/store"
	"hsql/value"
)

const (
	plain   = "(k CHAR(1) KEY, s VARCHAR(9) FROM 'd:s', n SMALLINT FROM 'd:n' NULL AS 'no', e ENUM('new','paid') FROM 'e:e', at DATETIME(3) FROM TIMESTAMP 'd:s')"
	packed  = "(k CHAR(1) KEY, a VARCHAR(9) FROM 'd:p' FIELD 1, b INT FROM 'd:p' FIELD 2, c INT FROM 'd:p' FIELD 3)"
	object  = "(k CHAR(1) KEY, j JSON FROM PREFIX 'd:_')"
	numbers = "(k CHAR(1) KEY, j JSON FROM PREFIX 'd:' OF DOUBLE ENCODING text)"
	perCell = "(k CHAR(1) KEY, f CHAR(1) FROM FAMILY, q INT FROM QUALIFIER ENCODING text, v VARCHAR(9) FROM VALUE, ts BIGINT FROM TIMESTAMP) WITH (families = 'd,e')"
)

// cells reads "family:qualifier=value" as cells of the row "k".
func cells(texts ...string) []store.Cell {
	var all []store.Cell
	for _, text := range texts {
		name, content, _ := strings.Cut(text, "=")
		all = append(all, cell("k", name, content))
	}
	return all
}

func TestDecode(t *testing.T) {
	for _, c := range []struct {
		definition string
		cells      []store.Cell
		want       string
	}{
		{plain, cells("d:a=?", "d:n=\xff\xfe", "d:s=new", "d:s=old", "e:e=paid"), "'k', 'new', -2, 'paid', '1970-01-01 00:00:01.500'"},
		{plain, cells("d:n=no", "d:s=", "d:z=?"), "'k', '', NULL, NULL, '1970-01-01 00:00:01.500'"},
		{plain, cells("e:s=?"), "'k', NULL, NULL, NULL, NULL"},
		{plain, cells("d:n="), "db.m, row \"k\", column `n` (cell \"d:n\")"},
		{plain, cells("e:e=lost"), "column `e`"},
		// Stored data depends on these bytes.
		{packed, cells("d:p=\x01\x03ab\x00\x05\x00\x00\x00\x07"), "'k', 'ab', NULL, 7"},
		{packed, cells("d:p=\x01\x01"), "'k', '', NULL, NULL"},
		{packed, cells("d:p=\x01\x00\x00\x00\x06later"), "'k', NULL, NULL, NULL"},
		{packed, cells("d:p=\x01\x09ab"), "ends inside a field"},
		{packed, cells("d:p=\x02\x01"), "not in hsql's packed format"},
		{object, cells("d:_=", "d:_aa=é\"\n\x01<", "d:_b=new", "d:_b=old", "d:_hsql=x", "d:c=?"), value.Quote(`{"": "", "b": "new", "aa": "é\"\n\u0001<"}`)},
		{object, cells("d:c=?"), "'k', NULL"},
		{object, cells("d:_\xff=x"), "qualifier is not UTF-8"},
		{numbers, cells("d:a=1", "d:b=2.5"), `'{"a": 1.0, "b": 2.5}'`},
		{numbers, cells("d:a=1", "d:b=x"), `(cell "d:b")`},
		{perCell, cells("d:1=a", "d:2=", "d:_hsql=x", "e:1=c"), "'k', 'd', 1, 'a', 1500; 'k', 'd', 2, '', 1500; 'k', 'e', 1, 'c', 1500"},
		{perCell, cells("d:01=a"), `1 is written "1"`},
	} {
		got, err := decode(mappingtest.Layout(t, "t", c.definition), c.cells...)
		if err != nil {
			wantError(t, c.definition, err, c.want)
		} else if !strings.HasSuffix(got, c.want) {
			t.Errorf("%s: got %s, want %s", c.definition, got, c.want)
		}
	}
}

func TestEncodeCells(t *testing.T) {
	for _, c := range []struct {
		definition, row string
		columns         []int
		old             []store.Cell
		want            string
	}{
		{plain, "k '' NULL paid NULL", []int{0, 1, 2, 3, 4}, nil, "d:n absent, d:s=, e:e=paid"},
		{plain, "k x 1 NULL 1970-01-02", []int{1}, nil, "d:s=x"},
		{plain, "k x 1 NULL 1970-01-02", []int{4}, nil, "d:s=x@86400000"},
		{plain, "k NULL 1 NULL 1970-01-02", []int{1, 4}, nil, "can have no timestamp"},
		{plain, "k x 1 NULL 1969-01-01", []int{4}, nil, "cannot date a cell"},
		{plain, "k x 28271 NULL NULL", []int{2}, nil, "would read back as NULL"},
		{packed, "k ab NULL 7", []int{2}, nil, "d:p=\x01\x03ab\x00\x05\x00\x00\x00\x07"},
		{packed, "k '' NULL NULL", []int{1}, nil, "d:p=\x01\x01"},
		{packed, "k NULL NULL NULL", []int{1}, cells("d:p=\x01\x02a"), "d:p absent"},
		{packed, "k NULL NULL NULL", []int{1}, cells("d:p=\x01\x02a\x00\x00\x06later"), "d:p=\x01\x00\x00\x00\x06later"},
		{object, `k {"b":"","a":"\u00e9","c":null}`, []int{1}, cells("d:_b=1", "d:_hsql=x", "d:_z=1", "d:x=1"), "d:_a=é, d:_b=, d:_z absent"},
		{object, `k {"a":1}`, []int{1}, nil, "give a string"},
		{object, `k [1]`, []int{1}, nil, "not a JSON object"},
		{object, `k {"hsql":"x"}`, []int{1}, nil, "for itself"},
		{numbers, `k {"a":2.5}`, []int{1}, nil, "d:a=2.5"},
		{perCell, "k e 7 x 9", []int{3, 4}, nil, "e:7=x@9"},
		{perCell, "k z 7 x NULL", []int{3}, nil, "not among the mapping's families"},
		{perCell, "k d 7 NULL NULL", []int{3}, nil, "a cell cannot be NULL"},
		{"(k CHAR(1) KEY, v CHAR(1) FROM VALUE) WITH (families = 'd')", "k y", []int{1}, cells("d:kept=x"), "d:kept=y"},
	} {
		l := mappingtest.Layout(t, "t", c.definition)
		var old store.Block
		for _, cell := range c.old {
			old = old.Append(&cell)
		}
		encoded, err := l.EncodeCells(mappingtest.Row(t, l, strings.Fields(c.row)...), c.columns, old)
		var got []string
		for _, cell := range encoded {
			text := cell.Column.Family + ":" + cell.Column.Qualifier + map[bool]string{true: " absent", false: "="}[cell.Absent] + string(cell.Value)
			if cell.Timestamp != store.Now {
				text += fmt.Sprint("@", cell.Timestamp)
			}
			got = append(got, text)
		}
		if err != nil {
			wantError(t, c.row, err, c.want)
		} else if strings.Join(got, ", ") != c.want {
			t.Errorf("%s: got %q, want %q", c.row, got, c.want)
		}
	}
}

func TestMembersOfEachTypeSurviveARoundTrip(t *testing.T) {
	for sqlType, member := range map[string]string{
		"BOOLEAN": "true", "BIGINT": "-9223372036854775808", "DOUBLE": "1e300", "FLOAT": "0.10000000149011612", "DECIMAL(5,2)": "1.50",
		"BLOB": `"base64:type15:AP8="`, "DATE": `"2024-02-29"`, "DATETIME(3)": `"2024-02-29 01:02:03.004000"`, "TIME": `"01:02:03.000000"`,
		"JSON": `[1, {"a": null}]`, "ENUM('a','b')": `"b"`, "YEAR": "2024",
	} {
		l := mappingtest.Layout(t, "t", "(j JSON FROM PREFIX 'd:' OF "+sqlType+")")
		want := `{"m": ` + member + "}"
		encoded, err := l.EncodeCells(value.Row{value.FromString(want)}, []int{0}, nil)
		if err != nil {
			t.Errorf("%s: %v", sqlType, err)
		} else if got, err := decode(l, cell("k", "d:m", string(encoded[0].Value))); got != value.Quote(want) {
			t.Errorf("%s: got %s, %v; want %s", sqlType, got, err, want)
		}
	}
}

// typical returns rows of a key, five numbers and two strings.
func typical(t testing.TB, rows int) (*layout.Decoder, store.Block, *value.Batch) {
	l := mappingtest.Layout(t, "t", `(id BIGINT KEY, a INT FROM 'd:a', b INT FROM 'd:b', amount BIGINT FROM 'd:amount',
		price DOUBLE FROM 'd:price', at DATETIME(3) FROM 'd:at', name VARCHAR(40) FROM 'd:name', city VARCHAR(40) FROM 'd:city')`)
	columns := mappingtest.Query(t, l, "*").Columns
	var block store.Block
	for i := range rows {
		row := mappingtest.Row(t, l, fmt.Sprint(i), "1", "2", "3", "4.5", "2024-01-01", fmt.Sprint("customer-", i), "Lisbon")
		key, _ := l.EncodeKey(row)
		encoded, _ := l.EncodeCells(row, columns, nil)
		for _, c := range encoded {
			block = block.Append(&store.Cell{Row: key, Family: []byte(c.Column.Family), Qualifier: []byte(c.Column.Qualifier), Value: c.Value})
		}
	}
	return l.NewDecoder(columns), block, l.NewBatch(columns)
}

func TestDecodingAllocatesNothing(t *testing.T) {
	decoder, block, batch := typical(t, 100)
	allocations := testing.AllocsPerRun(5, func() {
		batch.Truncate(0)
		if err := decoder.Decode(block, batch); err != nil || batch.Len != 100 {
			t.Fatal(batch.Len, err)
		}
	})
	if allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func BenchmarkDecode(b *testing.B) {
	const rows = 5000
	decoder, block, batch := typical(b, rows)
	for b.Loop() {
		batch.Truncate(0)
		_ = decoder.Decode(block, batch)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*rows), "ns/row")
}

// FuzzDecode demands that any bytes give an error or a row, and that such a row has the key it came from.
func FuzzDecode(f *testing.F) {
	var layouts []*layout.Layout
	for _, definition := range []string{
		plain, packed, object, numbers, perCell,
		"(a VARCHAR(9) KEY, b DECIMAL(9,2) KEY DESC, c VARCHAR(9) KEY DESC, d VARBINARY(9) KEY, v INT FROM 'd:p') WITH (encoding = phoenix)",
		"(a VARCHAR(9) KEY, b INT KEY, c DOUBLE KEY, v INT FROM 'd:p') WITH (encoding = hive, key_separator = x'02')",
		"(a VARCHAR(9) KEY, b INT KEY DESC, c DECIMAL(9,2) KEY, v INT FROM 'd:p') WITH (encoding = ordered)",
		"(s TINYINT KEY AS (JAVA_HASH(a) % 2), a VARCHAR(9) KEY, b SMALLINT KEY, v INT FROM 'd:p') WITH (key_separator = '::', key_prefix = 'k')",
	} {
		layouts = append(layouts, mappingtest.Layout(f, "t", definition))
	}
	for _, key := range []string{"k", "a\x00\x7f\xff\x9e\xffx", "a\x021\x021.5", "k\x01::a::::"} {
		f.Add(key, "p", "\x01\x03ab\x00\x05\x00\x00\x00\x07")
	}
	f.Fuzz(func(t *testing.T, key, qualifier, content string) {
		if key == "" || len(key) > store.MaxKeyBytes {
			return
		}
		stored := cell(key, "d:"+qualifier, content)
		for _, l := range layouts {
			columns := mappingtest.Query(t, l, "*").Columns
			batch := l.NewBatch(columns)
			if l.NewDecoder(columns).Decode(store.Block{}.Append(&stored), batch) != nil || batch.Len == 0 {
				continue
			}
			row := make(value.Row, len(columns))
			for i := range row {
				if row[i] = batch.Columns[i].At(0); !row[i].Null && l.Type(i).Check(row[i]) != nil {
					t.Errorf("column %d is %v, no value of %s", i, row[i], l.Type(i))
				}
			}
			if again, err := l.EncodeKey(row); !slices.Equal(again, []byte(key)) {
				t.Errorf("key %q reads as %v, whose key is %q, %v", key, mappingtest.Lines(batch), again, err)
			}
		}
	})
}
