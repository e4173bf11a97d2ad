package embedded

import (
	"errors"
	"fmt"
	"io"
	"testing"

	"hsql/store"
)

func TestRewrittenRowDoesNotGrow(t *testing.T) {
	putAnd := func(kind store.CellKind, family string) func(int64) []store.Edit {
		return func(at int64) []store.Edit {
			return []store.Edit{edit(store.Put, family, "q", at+1, "x"), edit(kind, family, "q", at, "")}
		}
	}
	only := func(kind store.CellKind, family string) func(int64) []store.Edit {
		return func(at int64) []store.Edit { return []store.Edit{edit(kind, family, "q", at, "x")} }
	}
	for name, edits := range map[string]func(at int64) []store.Edit{
		"puts":                 only(store.Put, "d"),
		"expiring puts":        only(store.Put, "t"),
		"version markers":      only(store.DeleteVersion, "d"),
		"column markers":       putAnd(store.DeleteColumn, "d"),
		"family markers":       putAnd(store.DeleteFamily, "d"),
		"kept column markers":  putAnd(store.DeleteColumn, "k"),
		"kept family markers":  putAnd(store.DeleteFamily, "k"),
		"kept markers, no put": only(store.DeleteColumn, "k"),
		"changing qualifiers": func(at int64) []store.Edit {
			return []store.Edit{edit(store.Put, "d", fmt.Sprint(at), at+1, "x"), edit(store.DeleteFamily, "d", "", at, "")}
		},
	} {
		s := openWithTable(t)
		var now int64
		s.now = func() int64 { return now }
		for range 1000 {
			now += 1000
			write(t, s, "r", edits(now)...)
		}
		if n := len(read(t, s, store.Scan{Raw: true, Selection: store.Selection{Versions: 1000}})); n == 0 || n > 2*spareMarkers {
			t.Errorf("%s: %d cells are left", name, n)
		}
		size := 0
		for _, value := range stored(t, s) {
			size += len(value)
		}
		if size > 1000 {
			t.Errorf("%s: %d bytes are stored", name, size)
		}
	}
}

func TestThinningKeepsThePast(t *testing.T) {
	for _, kind := range []store.CellKind{store.DeleteColumn, store.DeleteFamily} {
		s := openWithTable(t)
		const last = 10 * spareMarkers
		for at := int64(1); at <= last; at++ {
			if at%200 == 0 {
				write(t, s, "r", edit(store.Put, "k", "q", at, "x"))
			} else {
				write(t, s, "r", edit(kind, "k", "q", at, ""))
			}
		}
		write(t, s, "r", edit(store.Put, "k", "q", 1, "beyond the limit"))
		for at := int64(1); at <= last; at++ {
			var want []string
			if at%200 == 0 {
				want = []string{fmt.Sprintf("r k:q@%d/4=x", at)}
			}
			equal(t, fmt.Sprint("the row at ", at), read(t, s, store.Scan{Selection: store.Selection{Before: at + 1}}), want)
		}
		write(t, s, "r", edit(store.Put, "k", "q", last, "hidden"))
		equal(t, "the row now", read(t, s, store.Scan{}), nil)
	}
}

// Pebble keeps overwritten values until it flushes. A read must not step through them.
func TestReadsSkipOverwrittenValues(t *testing.T) {
	s := openWithTable(t)
	for at := range int64(1000) {
		write(t, s, "r", edit(store.Put, "d", "a", at, "x"), edit(store.Put, "d", "b", at, "x"))
	}
	r, err := newReader(s.tables[testTable], &store.Selection{}, false, 0)
	must(t, err)
	r.iter, err = s.db.NewIter(nil)
	must(t, err)
	defer func() { must(t, r.iter.Close()) }()
	_, err = r.appendRowAt(nil, []byte("r"))
	must(t, err)
	if n := r.iter.Stats().InternalStats.PointCount; n < 2 || n > 10 {
		t.Errorf("reading two cells met %d entries", n)
	}
}

const filledRows, filledColumns = 20_000, 10

func openFilled(t testing.TB) *Store {
	s := openWithTable(t)
	batch := make([]store.Mutation, filledRows)
	for i := range batch {
		batch[i].Key = fmt.Appendf(nil, "row\x00%08d", i)
		for q := range filledColumns {
			batch[i].Edits = append(batch[i].Edits, edit(store.Put, "d", fmt.Sprint("column", q), 1, fmt.Sprint(i*q)))
		}
	}
	must(t, s.Mutate(t.Context(), testTable, batch)[0].Err)
	must(t, s.db.Flush())
	return s
}

func drain(t testing.TB, s *Store, scan store.Scan) {
	scan.Table = testTable
	for scanner := s.Scan(t.Context(), scan); ; {
		_, err := scanner.Next()
		if errors.Is(err, io.EOF) {
			return
		}
		must(t, err)
	}
}

var filledScans = map[string]store.Scan{
	"all":      {},
	"reversed": {Reverse: true},
	"columns":  {Selection: store.Selection{Columns: []store.Column{{Family: "d", Qualifier: "column5"}}}},
	"filtered": {Selection: store.Selection{Filter: store.All{
		store.ColumnValue{Column: store.Column{Family: "d", Qualifier: "column1"}, Op: store.Less, Value: []byte("5")},
		store.Any{store.FirstCell{}, store.QualifierIs("column1")},
	}}},
}

func BenchmarkScan(b *testing.B) {
	s := openFilled(b)
	for name, scan := range filledScans {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				drain(b, s, scan)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*filledRows*filledColumns), "ns/cell")
		})
	}
}

func BenchmarkOverwrite(b *testing.B) {
	s := openWithTable(b)
	get := store.Get{Table: testTable, Keys: [][]byte{[]byte("r")}}
	for b.Loop() {
		write(b, s, "r", edit(store.Put, "d", "q", store.Now, "x"))
		_, err := s.Get(b.Context(), get)
		must(b, err)
	}
}
