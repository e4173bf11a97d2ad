package write_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"hsql/mapping/layout"
	"hsql/pushdown/change"
	"hsql/store"
	"hsql/table/write"
	"hsql/value"
)

func TestShapes(t *testing.T) {
	onBothStores(t, scenarios{
		"only a row of NULLs gets the marker": func(t *testing.T, f *fixture) {
			m := f.mapping(t, plainColumns)
			m.must(write.Insert, row{"empty"}, row{"full", 1, "x", 2})
			m.mustSet(row{"full"}, "n", nil, "s", nil)
			m.wantCells("empty a:_hsql", "full b:o")
			m.mustSet(row{"full"}, "o", nil)
			m.wantCells("empty a:_hsql", "full a:_hsql")
			m.wantRows("empty NULL NULL NULL", "full NULL NULL NULL")
		},
		"an owned table guards inserts with its marker": func(t *testing.T, f *fixture) {
			m := f.mapping(t, plainColumns)
			m.layout.Mapping.Owned = true
			_, err := m.interrupted(func() { m.must(write.Insert, row{"k", 1}) }).do(write.Insert, row{"k", nil, nil, 2})
			_ = wantError[*write.DuplicateError](t, err)
			m.wantCells("k a:_hsql", "k a:n")
		},
		"a cell that no column names makes a row, and delete keeps to the scope": func(t *testing.T, f *fixture) {
			m := f.mapping(t, plainColumns)
			m.foreign("k", store.Put, "a:extra", "x", store.Now)
			m.foreign("k", store.Put, "c:other", "x", store.Now)
			_, err := m.do(write.Insert, row{"k", 1})
			if got, want := wantError[*write.DuplicateError](t, err).Error(), "Duplicate entry 'k' for key 'm.PRIMARY'"; got != want {
				t.Errorf("got %q, want %q", got, want)
			}
			m.must(write.Delete, row{"k"})
			m.wantCells("k c:other")
			m.must(write.Insert, row{"k", 1})
		},
		"scope row": func(t *testing.T, f *fixture) {
			m := f.mapping(t, plainColumns, "scope = 'row'")
			m.must(write.Insert, row{"k", 1})
			m.foreign("k", store.Put, "c:other", "x", store.Now)
			m.mustSet(row{"k"}, "s", "x")
			m.must(write.Delete, row{"k"})
			m.wantCells()
		},
		"an update mends bytes that do not decode": func(t *testing.T, f *fixture) {
			m := f.mapping(t, plainColumns)
			m.foreign("k", store.Put, "a:n", "42", store.Now)
			_, err := m.run(adding(m.source(row{"k"}), 1))
			_ = wantError[*layout.DecodeError](t, err)
			m.mustSet(row{"k"}, "n", 42)
			m.wantRows("k 42 NULL NULL")
		},
		"packed fields are written together": func(t *testing.T, f *fixture) {
			m := f.mapping(t, "k VARCHAR(9) KEY, x BIGINT FROM 'a:p' FIELD 1, y BIGINT FROM 'a:p' FIELD 2")
			m.must(write.Insert, row{"k", 1, 2})
			m.interrupted(func() { m.mustSet(row{"k"}, "y", 20) }).mustSet(row{"k"}, "x", 10)
			m.wantRows("k 10 20")
		},
		"on_error null erases no neighbour": func(t *testing.T, f *fixture) {
			m := f.mapping(t, "k VARCHAR(9) KEY, x BIGINT FROM 'a:p' FIELD 1, y VARCHAR(9) FROM 'a:p' FIELD 2")
			m.must(write.Insert, row{"k", 1, "text"})
			misread := *m.layout.Mapping
			misread.Columns = append(misread.Columns[:2:2], misread.Columns[2])
			misread.Columns[2].Type, misread.Options.NullOnError = value.Type{Kind: value.BigInt}, true
			other := m
			var err error
			if other.layout, err = layout.Compile(&misread); err != nil {
				t.Fatal(err)
			}
			_, err = other.set(row{"k"}, "x", 2)
			_ = wantError[*layout.DecodeError](t, err)
			m.wantRows("k 1 text")
		},
		"a prefix loses its old members": func(t *testing.T, f *fixture) {
			m := f.mapping(t, "k VARCHAR(9) KEY, j JSON FROM PREFIX 'a:'")
			m.must(write.Insert, row{"k", `{"x": "1", "y": "2"}`})
			m.must(write.Replace, row{"k", `{"y": "3", "z": "4"}`})
			m.wantCells("k a:y", "k a:z")
			m.mustSet(row{"k"}, "j", `{"w": "5", "z": "4"}`)
			m.wantRows(`k {"w": "5", "z": "4"}`)
			m.mustSet(row{"k"}, "j", nil)
			m.wantRows("k NULL")
		},
		"a mapping without a key": func(t *testing.T, f *fixture) {
			m := f.mapping(t, "n BIGINT FROM 'a:n'")
			m.must(write.Insert, row{1}, row{1})
			m.must(write.Replace, row{1})
			if _, err := m.run(adding(m.scanned(), 0)); err != nil {
				t.Fatal(err)
			}
			m.wantRows("2", "2", "2")
		},
		"a key change computes its parts again": func(t *testing.T, f *fixture) {
			m := f.mapping(t, "salt CHAR(2) KEY AS (LEFT(MD5(k), 2)), k VARCHAR(9) KEY, n BIGINT FROM 'a:n'")
			m.must(write.Insert, row{nil, "a", 1})
			m.mustSet(row{nil, "a"}, "k", "b")
			m.wantRows("92 b 1")
		},
		"a key change leaves no cell behind": func(t *testing.T, f *fixture) {
			m := f.mapping(t, plainColumns)
			for _, cell := range []string{"a:extra", "c:other"} {
				m.must(write.Insert, row{cell, 1})
				m.foreign(cell, store.Put, cell, "x", store.Now)
				if _, err := m.set(row{cell}, "k", "new"); err == nil || !strings.Contains(err.Error(), cell) {
					t.Errorf("got %v, want a refusal that names %s", err, cell)
				}
				m.mustSet(row{cell}, "k", cell, "n", 2) // no change of key
			}
			m.wantRows("a:extra 2 NULL NULL", "c:other 2 NULL NULL")
		},
		"keys that shift lose no row if the statement breaks off": func(t *testing.T, f *fixture) {
			for failAt := 1; failAt <= 5; failAt++ {
				m := f.mapping(t, "k BIGINT KEY, n BIGINT FROM 'a:n'")
				m.must(write.Insert, row{1, 10}, row{2, 20}, row{3, 30})
				batches := 0
				failing := m.through(hooked{f.store, func(ms []store.Mutation) []store.Outcome {
					if batches++; batches == failAt {
						return allFail(ms, store.ErrUnavailable)
					}
					return nil
				}}, write.Limits{})
				_, err := failing.run(adding(m.source(row{3}, row{2}, row{1}), 0))
				if err == nil {
					m.wantRows("2 10", "3 20", "4 30")
				} else if rows := strings.Join(m.rows(), ","); !errors.Is(err, store.ErrUnavailable) ||
					!strings.Contains(rows, " 10") || !strings.Contains(rows, " 20") || !strings.Contains(rows, " 30") {
					t.Fatalf("batch %d failed with %v and left %s", failAt, err, rows)
				}
			}
		},
		"one row per cell": func(t *testing.T, f *fixture) {
			m := f.mapping(t, "k VARCHAR(9) KEY, q VARCHAR(9) FROM QUALIFIER, v BIGINT FROM VALUE", "families = 'a'")
			m.must(write.Insert, row{"k", "x", 1}, row{"k", "y", 2})
			m.must(write.Insert, row{"k", "z", 3})
			_, err := m.do(write.Insert, row{"k", "new", 0}, row{"k", "y", 0})
			_ = wantError[*write.DuplicateError](t, err)
			m.mustSet(row{"k", "x"}, "q", "w")
			m.must(write.Delete, row{"k", "y"})
			m.must(write.Replace, row{"k", "z", 4}, row{"k", "z", 5})
			m.wantRows("k w 1", "k z 5")
		},
		"a wide row is updated in few batches": func(t *testing.T, f *fixture) {
			m := f.mapping(t, "k VARCHAR(9) KEY, q BIGINT FROM QUALIFIER, v BIGINT FROM VALUE", "families = 'a'")
			var rows []row
			var want []string
			for i := range 2500 {
				rows, want = append(rows, row{"k", i, i}), append(want, fmt.Sprintf("k %d %d", i, i+1))
			}
			m, meter := m.metered()
			m.must(write.Insert, rows...)
			if _, err := m.run(adding(m.scanned(), 2)); err != nil {
				t.Fatal(err)
			}
			if got := meter.RPCs.Load(); got != 4+3 {
				t.Errorf("took %d RPCs, want 7", got)
			}
			m.wantRows(want...)
		},
		"one row per version": func(t *testing.T, f *fixture) {
			m := f.mapping(t, "k VARCHAR(9) KEY, q VARCHAR(9) FROM QUALIFIER, ts BIGINT FROM TIMESTAMP, v BIGINT FROM VALUE",
				"families = 'a'", "versions = 3")
			m.must(write.Insert, row{"k", "q", 10, 1}, row{"k", "q", 20, 2})
			_, err := m.do(write.Insert, row{"k", "q", 10, 9})
			_ = wantError[*write.DuplicateError](t, err)
			m.mustSet(row{"k", "q", 10}, "v", 11)
			m.wantRows("k q 20 2", "k q 10 11")
			m.mustSet(row{"k", "q", 20}, "ts", 5)
			m.wantRows("k q 10 11", "k q 5 2")
			m.must(write.Delete, row{"k", "q", 10})
			m.wantRows("k q 5 2")
			m.must(write.Insert, row{"k", "q", nil, 3}, row{"k", "q", nil, 4})
			if rows := m.rows(); len(rows) != 3 {
				t.Errorf("two undated inserts left %q, want three versions", rows)
			}
			_, err = m.do(write.Insert, row{"k", "q", 1, 9})
			_ = wantError[*change.HiddenError](t, err)
		},
	})
}
