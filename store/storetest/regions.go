package storetest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"hsql/store"
)

var (
	// The region from "n" to "p" stays empty.
	awkwardSplits = []string{"\x00\x00", "b", "m\x00", "n", "p", "\xff\xff"}
	// awkwardRows lie on the regions' bounds, and just before and after them.
	awkwardRows = []string{
		"\x00", "\x00\x00", "\x00\x00\x00", "\x00\x01", "\x00\xff", "\x01",
		"a", "a\x00", "a\x00\x01", "a\xff", "a" + strings.Repeat("\xff", 20),
		"b", "b\x00", "m", "m\x00", "m\x00\x00", "p", "\x7f", "\x80",
		"\xff", "\xff\x00", "\xff\xfe" + strings.Repeat("\xff", 20), "\xff\xff", "\xff\xff\x00", strings.Repeat("\xff", 300),
	}
)

// testRegions reads one table of several regions from end to end.
func testRegions(t *testing.T, s store.Store) {
	table := fixture{T: t, store: s, table: createTable(t, s, []store.Family{{Name: "d"}, {Name: "e"}}, awkwardSplits)}
	table.wantRead(store.Selection{})
	var mutations []store.Mutation
	for _, row := range slices.Backward(awkwardRows) {
		mutations = append(mutations, store.Mutation{Key: []byte(row), Edits: []store.Edit{put("e:b", "2"), put("d:a", row)}})
	}
	table.writeAll(mutations)

	for _, c := range []testCase{
		{"spans", testSpans},
		{"limits", testLimits},
		{"batch rows", testBatchRows},
		{"gets", testGets},
		{"row ranges", testRangesOverRegions},
		{"meter", testMeter},
	} {
		t.Run(c.name, func(t *testing.T) { c.test(fixture{T: t, store: s, table: table.table}) })
	}
}

func awkwardCells(rows []string) []string {
	var cells []string
	for _, row := range rows {
		cells = append(cells, row+" d:a="+row, row+" e:b=2")
	}
	return cells
}

// wantRows checks a scan in both directions against the rows in any of the spans.
func (f fixture) wantRows(scan store.Scan, spans ...store.Span) {
	f.Helper()
	rows := slices.DeleteFunc(slices.Clone(awkwardRows), func(row string) bool {
		return !slices.ContainsFunc(spans, func(s store.Span) bool { return s.Contains([]byte(row)) })
	})
	for _, scan.Reverse = range []bool{false, true} {
		want := rows
		if scan.Limit > 0 {
			want = rows[:min(len(rows), int(scan.Limit))]
		}
		equal(f.T, fmt.Sprintf("%+v", scan), show(f.scan(scan), ""), awkwardCells(want))
		slices.Reverse(rows)
	}
}

func testSpans(f fixture) {
	bounds := []string{"", "\x00", "\x00\x00", "a\x00", "b", "b\x00", "c", "m\x00", "n", "o", "p", "\xff\xff", "\xff\xff\x01"}
	for _, start := range bounds {
		for _, stop := range bounds {
			f.wantRows(store.Scan{Span: f.span(start, stop)}, f.span(start, stop))
		}
	}
	for _, row := range awkwardRows {
		f.wantRows(store.Scan{Span: store.RowSpan([]byte(row))}, store.RowSpan([]byte(row)))
	}
}

func testLimits(f fixture) {
	for limit := range int64(len(awkwardRows) + 2) {
		f.wantRows(store.Scan{Limit: limit}, store.Span{})
		f.wantRows(store.Scan{Limit: limit, BatchRows: 2, SplitRows: true, SkipBlockCache: true}, store.Span{})
	}
	// The limit counts the rows that the filter keeps.
	f.wantRows(store.Scan{Limit: 4, Selection: store.Selection{Filter: compare("d:a", store.GreaterOrEqual, "m")}}, f.span("m", ""))
}

func testBatchRows(f fixture) {
	for _, most := range []int{1, 2, 5} {
		f.wantRows(store.Scan{BatchRows: most}, store.Span{})
		for _, reply := range f.replies(store.Scan{BatchRows: most}) {
			if rows := len(f.rowsOf(reply)); rows > most {
				f.Errorf("a reply has %d rows, with BatchRows = %d", rows, most)
			}
		}
	}
}

func testGets(f fixture) {
	all := store.Selection{}
	f.wantCells(f.get(all, awkwardRows...), awkwardCells(awkwardRows)...)
	f.wantCells(f.get(all, "\xff", "absent", "a", "o", "\xff\xff", "\x00", "b"), awkwardCells([]string{"\xff", "a", "\xff\xff", "\x00", "b"})...)
	f.wantCells(f.get(all, "absent"))
	f.wantCells(f.get(all))

	first := f.get(all, "a")
	for _, row := range awkwardRows {
		f.wantCells(f.get(all, row), awkwardCells([]string{row})...)
	}
	f.wantCells(first, awkwardCells([]string{"a"})...) // the caller owns it
}

func testRangesOverRegions(f fixture) {
	for _, ranges := range []store.RowRanges{
		{f.span("", "\x00\x00"), f.span("a", "b\x00"), f.span("m\x00", "o"), f.span("\xff", "\xff\xff\x00")},
		{f.span("a", "b"), f.span("b", "m")},
		{f.span("\x00", "\x00\x01"), f.span("\x80", "")},
		{store.RowSpan([]byte("a")), store.RowSpan([]byte("b")), store.RowSpan([]byte("m")), store.RowSpan([]byte("\xff\xff"))},
		{f.span("n", "o")},
	} {
		f.wantRows(store.Scan{Selection: store.Selection{Filter: ranges}}, ranges...)
	}
}

func testMeter(f fixture) {
	regions, rows := int64(len(awkwardSplits)+1), int64(len(awkwardRows))
	for name, c := range map[string]struct {
		scan               store.Scan
		rows, fewest, most int64
	}{
		"all rows":       {store.Scan{}, rows, regions, regions},
		"reversed":       {store.Scan{Reverse: true}, rows, regions, regions},
		"one region":     {store.Scan{Span: f.span("b", "m\x00")}, 3, 1, 1},
		"empty region":   {store.Scan{Span: f.span("n", "o")}, 0, 1, 1},
		"empty span":     {store.Scan{Span: f.span("b", "b")}, 0, 0, 0},
		"limit":          {store.Scan{Limit: 3}, 3, 2, 2},
		"reversed limit": {store.Scan{Limit: 2, Reverse: true}, 2, 1, 1},
		"row by row":     {store.Scan{Span: f.span("b", "m\x00"), BatchRows: 1}, 3, 3, 4},
		"filtered":       {store.Scan{Selection: store.Selection{Filter: compare("d:a", store.Equal, "m")}}, 1, regions, regions},
	} {
		meter := &store.Meter{Parent: &store.Meter{}}
		blocks, err := readAll(store.WithMeter(f.Context(), meter), f.store, f.aim(c.scan))
		must(f.T, err)
		f.wantCounts(name, meter, c.rows, len(join(blocks)), c.fewest, c.most)
		f.wantCounts(name+", in the parent", meter.Parent, c.rows, len(join(blocks)), c.fewest, c.most)
	}

	meter := &store.Meter{}
	block, err := f.store.Get(store.WithMeter(f.Context(), meter), store.Get{Table: f.table, Keys: keys("a")})
	must(f.T, err)
	f.wantCounts("one get", meter, 1, len(block), 1, 1)

	meter = &store.Meter{}
	block, err = f.store.Get(store.WithMeter(f.Context(), meter), store.Get{Table: f.table, Keys: keys("a", "a\x00", "a\xff", "absent", "p")})
	must(f.T, err)
	f.wantCounts("gets in two regions", meter, 4, len(block), 1, 2)

	meter = &store.Meter{}
	var deletes []store.Mutation
	for _, row := range []string{"c", "d", "e", "q"} {
		deletes = append(deletes, store.Mutation{Key: []byte(row), Edits: []store.Edit{marker(store.DeleteFamily, "d", 1)}})
	}
	f.store.Mutate(store.WithMeter(f.Context(), meter), f.table, deletes)
	f.wantCounts("mutations in two regions", meter, 0, 0, 1, 2)

	meter = &store.Meter{}
	f.store.Scan(store.WithMeter(f.Context(), meter), f.aim(store.Scan{})).Close()
	f.wantCounts("a scanner that is never read", meter, 0, 0, 0, 0)
}

func (f fixture) wantCounts(what string, meter *store.Meter, rows int64, bytes int, fewestRPCs, mostRPCs int64) {
	f.Helper()
	equal(f.T, what+": rows", meter.Rows.Load(), rows)
	equal(f.T, what+": bytes", meter.Bytes.Load(), int64(bytes))
	if rpcs := meter.RPCs.Load(); rpcs < fewestRPCs || rpcs > mostRPCs {
		f.Errorf("%s: %d RPCs, want %d to %d", what, rpcs, fewestRPCs, mostRPCs)
	}
}
