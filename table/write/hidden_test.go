package write_test

import (
	"fmt"
	"testing"
	"time"

	"hsql/pushdown/change"
	"hsql/store"
	"hsql/table/write"
)

func in(d time.Duration) int64 { return time.Now().Add(d).UnixMilli() }

// Each scenario is a way in which HBase reports success for a write that no read then shows.
func TestNoAcknowledgedWriteIsHidden(t *testing.T) {
	onBothStores(t, scenarios{
		"insert right after delete": func(t *testing.T, f *fixture) {
			m := f.mapping(t, plainColumns)
			other := m.otherGateway()
			for i := range 1000 {
				m.must(write.Delete, row{"k"})
				other.must([]write.Verb{write.Insert, write.Replace}[i%2], row{"k", i, "x", i})
				m.wantRows(fmt.Sprintf("k %d x %d", i, i))
			}
		},
		"value right after NULL": func(t *testing.T, f *fixture) {
			m := f.mapping(t, plainColumns)
			for i := range 50 {
				m.must(write.Replace, row{"k", nil, "x", 1})
				m.must(write.Replace, row{"k", i, "x", 1})
				m.wantRows(fmt.Sprintf("k %d x 1", i))
				m.mustSet(row{"k"}, "n", nil)
				m.must(write.Replace, row{"k", i, "y", 1})
				m.wantRows(fmt.Sprintf("k %d y 1", i))
			}
		},
		"insert right after a delete that nobody held": func(t *testing.T, f *fixture) {
			m := f.mapping(t, "k VARCHAR(9) KEY, n BIGINT FROM 'a:n'")
			for i := range 100 {
				m.foreign("k", store.DeleteFamily, "a:", "", store.Now)
				m.must(write.Insert, row{"k", i})
				m.wantRows(fmt.Sprintf("k %d", i))
				m.foreign("k", store.DeleteColumn, "a:n", "", store.Now)
				if _, err := m.run(write.Statement{Verb: write.Insert, SkipDuplicates: true, Source: m.source(row{"k", -i}, row{"k", 0})}); err != nil {
					t.Fatal(err)
				}
				m.wantRows(fmt.Sprintf("k %d", -i))
			}
		},
		"NULL uncovers no older version": func(t *testing.T, f *fixture) {
			m := f.mapping(t, plainColumns)
			for version := range byte(3) {
				m.foreign("k", store.Put, "a:n", long(version), int64(version)+1)
			}
			m.mustSet(row{"k"}, "n", nil)
			m.wantRows("k NULL NULL NULL")
		},
		"delete and put in one commit": func(t *testing.T, f *fixture) {
			m := f.mapping(t, plainColumns)
			m.must(write.Insert, row{"k", 1, "old", 1})
			tx := m.begin()
			tx.must(write.Delete, row{"k"})
			tx.must(write.Insert, row{"k", 2})
			if err := tx.tx.Commit(t.Context()); err != nil {
				t.Fatal(err)
			}
			m.wantRows("k 2 NULL NULL")
		},
		"NULL and value in one REPLACE": func(t *testing.T, f *fixture) {
			m := f.mapping(t, plainColumns)
			m.must(write.Replace, row{"k", nil, "first", 1}, row{"k", 2, nil, 2})
			m.wantRows("k 2 NULL 2")
		},
		"an empty cell is not an absent one": func(t *testing.T, f *fixture) {
			m := f.mapping(t, "k VARCHAR(9) KEY, s VARCHAR(9) NOT NULL FROM 'a:s', n BIGINT FROM 'a:n'")
			_, err := m.interrupted(func() { m.must(write.Insert, row{"k", "", 1}) }).do(write.Insert, row{"k", "", 2})
			_ = wantError[*write.DuplicateError](t, err)
			result, err := m.interrupted(func() { m.must(write.Delete, row{"k"}) }).set(row{"k"}, "s", "ghost")
			if err != nil || result[write.Missed] != 1 {
				t.Fatalf("updating a row that was just deleted: %v, %v", result, err)
			}
			m.wantRows()
		},
		"update of cells dated ahead": func(t *testing.T, f *fixture) {
			m := f.mapping(t, plainColumns)
			m.foreign("k", store.Put, "a:n", long(1), in(time.Hour))
			m.foreign("k", store.Put, "b:o", long(1), in(2*time.Hour))
			m.mustSet(row{"k"}, "n", 2) // under a plain condition
			m.wantRows("k 2 NULL 1")
			m.mustSet(row{"k"}, "n", 3, "o", 3, "s", "x") // under a filter
			m.wantRows("k 3 x 3")
			tx := m.begin()
			tx.mustSet(row{"k"}, "o", 4)
			if err := tx.tx.Commit(t.Context()); err != nil {
				t.Fatal(err)
			}
			m.wantRows("k 3 x 4")
		},
		"delete waits out a cell just ahead": func(t *testing.T, f *fixture) {
			m := f.mapping(t, plainColumns)
			m.foreign("k", store.Put, "a:n", long(1), in(200*time.Millisecond))
			m.must(write.Delete, row{"k"})
			m.wantRows()
			m.must(write.Insert, row{"k", 2})
			m.wantRows("k 2 NULL NULL")

			m.foreign("k", store.Put, "a:n", long(3), in(200*time.Millisecond))
			tx := m.begin()
			tx.mustSet(row{"k"}, "n", nil)
			if err := tx.tx.Commit(t.Context()); err != nil {
				t.Fatal(err)
			}
			m.wantRows("k NULL NULL NULL")
			m.must(write.Replace, row{"k", 4, "x", 4})
			m.wantRows("k 4 x 4")
		},
		"delete of a counter that ran ahead": func(t *testing.T, f *fixture) {
			m := f.mapping(t, plainColumns)
			m.foreign("k", store.Put, "a:n", long(0), in(300*time.Millisecond))
			for range 50 {
				increment := store.Mutation{Key: m.key("k"), Increments: []store.Increment{{Column: store.Column{Family: "a", Qualifier: "n"}, By: 1}}}
				if err := f.store.Mutate(t.Context(), f.table, []store.Mutation{increment})[0].Err; err != nil {
					t.Fatal(err)
				}
			}
			m.wantRows("k 50 NULL NULL")
			m.must(write.Delete, row{"k"})
			m.wantRows()
		},
		"delete refuses a cell far ahead, before sending anything": func(t *testing.T, f *fixture) {
			m := f.mapping(t, plainColumns)
			m.must(write.Insert, row{"a", 1})
			m.foreign("k", store.Put, "a:n", long(1), in(time.Minute))
			_, err := m.do(write.Delete, row{"a"}, row{"k"})
			_ = wantError[*change.AheadError](t, err)
			_, err = m.set(row{"k"}, "n", nil)
			_ = wantError[*change.AheadError](t, err)
			m.wantRows("a 1 NULL NULL", "k 1 NULL NULL")
		},
		"a date under a marker or a newer version": func(t *testing.T, f *fixture) {
			m := f.mapping(t, "k VARCHAR(9) KEY, n BIGINT FROM 'a:n', at BIGINT FROM TIMESTAMP 'a:n'")
			m.must(write.Insert, row{"k", 1, 1000})
			_, err := m.set(row{"k"}, "n", 2, "at", 999)
			_ = wantError[*change.HiddenError](t, err)
			m.mustSet(row{"k"}, "at", 2000)
			m.wantRows("k 1 2000")
			m.must(write.Delete, row{"k"})
			_, err = m.do(write.Insert, row{"j", 1, 1000}, row{"k", 1, 1000})
			_ = wantError[*change.HiddenError](t, err)
			m.wantRows()
		},
		"another program's marker dated far ahead": func(t *testing.T, f *fixture) {
			m := f.mapping(t, plainColumns)
			m.foreign("k", store.DeleteFamily, "a:", "", in(time.Hour))
			m.must(write.Insert, row{"u", nil, "x", 1})
			m.foreign("u", store.DeleteColumn, "a:n", "", in(time.Hour))
			refused := func(_ write.Result, err error) {
				t.Helper()
				_ = wantError[*change.HiddenError](t, err)
			}
			refused(m.do(write.Insert, row{"k", 1}))
			refused(m.do(write.Insert, append(numbered(10), row{"k", 1})...))
			upsert := adding(m.source(row{"j", 1}, row{"k", 1}), 1)
			upsert.Verb = write.Insert
			refused(m.run(upsert))
			refused(m.set(row{"u"}, "n", 2))
			refused(m.set(row{"u"}, "k", "k"))
			tx := m.begin()
			tx.must(write.Insert, row{"j", 1}, row{"k", 1})
			refused(write.Result{}, tx.tx.Commit(t.Context()))
			m.wantRows("u NULL x 1")
		},
		"markers over the cells of wide rows": func(t *testing.T, f *fixture) {
			m := f.mapping(t, "k VARCHAR(9) KEY, q VARCHAR(9) FROM QUALIFIER, v BIGINT FROM VALUE", "families = 'a'")
			m.must(write.Insert, row{"column", "", 0}, row{"column", "b", 0})
			m.foreign("column", store.DeleteColumn, "a:mm", "", in(time.Hour))
			m.foreign("family", store.DeleteFamily, "a:", "", in(time.Hour))
			for _, hidden := range []row{{"column", "mm", 1}, {"family", "mm", 1}, {"family", "", 1}} {
				_, err := m.do(write.Insert, row{"other", "a", 1}, row{"other", "m", 1}, hidden)
				_ = wantError[*change.HiddenError](t, err)
			}
			m.must(write.Insert, row{"column", "m", 1}, row{"other", "mm", 1})
			m.wantRows("column  0", "column b 0", "column m 1", "other mm 1")
		},
		"a marker just ahead, as from a server with a faster clock, is waited out": func(t *testing.T, f *fixture) {
			m := f.mapping(t, plainColumns)
			m.foreign("a", store.DeleteFamily, "a:", "", in(200*time.Millisecond))
			m.must(write.Insert, row{"a", 1})
			m.foreign("c", store.DeleteColumn, "a:n", "", in(200*time.Millisecond))
			m.must(write.Insert, row{"b", 2}, row{"c", 3})
			m.wantRows("a 1 NULL NULL", "b 2 NULL NULL", "c 3 NULL NULL")
		},
		"a deleted version below newer ones": func(t *testing.T, f *fixture) {
			m := f.mapping(t, "k VARCHAR(9) KEY, q VARCHAR(9) FROM QUALIFIER, v BIGINT FROM VALUE, at BIGINT FROM TIMESTAMP", "families = 'a'", "versions = 3")
			m.must(write.Insert, row{"k", "q", 1, 100}, row{"k", "q", 2, 200}, row{"k", "q", 3, 300})
			m.must(write.Delete, row{"k", "q", nil, 100})
			_, err := m.do(write.Insert, row{"k", "q", 4, 100})
			_ = wantError[*change.HiddenError](t, err)
		},
		"a gateway whose clock is ahead of the server's": func(t *testing.T, f *fixture) {
			m := f.mapping(t, "k VARCHAR(9) KEY, x BIGINT FROM 'a:n', y BIGINT FROM 'b:m', z BIGINT FROM 'b:n'")
			m.must(write.Insert, row{"k", 1, 1, 1})
			m.foreign("k", store.Put, "b:n", long(1), in(time.Minute))
			stored := change.CellsOf(m.blocks(store.Selection{}))
			d := change.Draft{Key: m.key("k")}
			for _, c := range stored {
				column := change.ColumnOf(&c)
				d.Edits = append(d.Edits, store.Edit{Kind: store.Put, Column: column, Value: []byte(long(2)), Timestamp: store.Now})
				d.Expects = append(d.Expects, change.Expectation{Column: column, Version: store.Now, Value: c.Value})
			}
			mutation, err := d.Mutation(stored, in(2*time.Minute))
			if outcome := f.store.Mutate(t.Context(), f.table, []store.Mutation{mutation})[0]; err != nil || !outcome.Applied {
				t.Fatalf("got %+v, %v", outcome, err)
			}
			m.wantRows("k 2 2 2")
		},
	})
}
