package storetest

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"hsql/store"
)

var scannerCases = []testCase{
	{"nothing happens before the first Next", func(f fixture) {
		scanner := f.store.Scan(f.Context(), f.aim(store.Scan{}))
		defer scanner.Close()
		f.write("r", put("d:a", "x"))
		block, err := scanner.Next()
		must(f.T, err)
		f.wantCells(block, "r d:a=x")
	}},
	{"the end and errors repeat", func(f fixture) {
		for want, scan := range map[error]store.Scan{
			io.EOF:            {},
			store.ErrNoFamily: {Selection: store.Selection{Families: []string{"none"}}},
		} {
			scanner := f.store.Scan(f.Context(), f.aim(scan))
			for range 3 {
				_, err := scanner.Next()
				wantError(f.T, "Next", err, want)
			}
			scanner.Close()
			scanner.Close()
		}
	}},
	{"an ended context is no end of rows", func(f fixture) {
		for row := range 10 {
			f.write(fmt.Sprint(row), put("d:a", "x"))
		}
		ctx, cancel := context.WithCancel(f.Context())
		defer cancel()
		scanner := f.store.Scan(ctx, f.aim(store.Scan{BatchRows: 1}))
		defer scanner.Close()
		_, err := scanner.Next()
		must(f.T, err)
		for cancel(); err == nil; {
			_, err = scanner.Next()
		}
		wantError(f.T, "Next", err, context.Canceled)
	}},
	{"a region is read as it stood", func(f fixture) {
		for _, row := range []string{"1", "2", "4", "5"} {
			f.write(row, putAt("d:a", 1, "old"))
		}
		scanner := f.store.Scan(f.Context(), f.aim(store.Scan{BatchRows: 1}))
		defer scanner.Close()
		block, err := scanner.Next()
		f.write("3", put("d:a", "new"))
		f.write("4", put("d:a", "new"))
		f.write("5", marker(store.DeleteFamily, "d", store.Now))
		var all store.Block
		for ; err == nil; block, err = scanner.Next() {
			all = append(all, block...)
		}
		wantError(f.T, "Next", err, io.EOF)
		f.wantCells(all, "1 d:a@1=old", "2 d:a@1=old", "4 d:a@1=old", "5 d:a@1=old")
	}},
	{"a wide row", testWideRow},
	{"the largest key and cell", func(f fixture) {
		row := strings.Repeat("\x00", store.MaxKeyBytes-len(f.prefix))
		empty := store.Cell{Row: f.key(row), Family: []byte("e"), Qualifier: []byte("a")}
		value := strings.Repeat("x", store.MaxCellBytes-empty.Size())
		f.write(row, put("e:a", value))
		equal(f.T, "the value came back", string(f.cell(row, "e:a").Value) == value, true)
		equal(f.T, "bytes scanned", len(f.scan(store.Scan{})), store.MaxCellBytes)
	}},
}

func testWideRow(f fixture) {
	const cells, mostBytes = 200_000, 4 << 20
	cell := store.Cell{Row: f.key("b"), Family: []byte("e"), Timestamp: 1, Kind: store.Put}
	var wide store.Block
	var edits []store.Edit
	for i := range cells {
		cell.Qualifier, cell.Value = fmt.Appendf(nil, "%06d", i), fmt.Append(nil, i)
		wide = wide.Append(&cell)
		edits = append(edits, putAt("e:"+string(cell.Qualifier), 1, string(cell.Value)))
	}
	for some := range slices.Chunk(edits, 20_000) {
		f.write("b", some...)
	}
	f.write("a", put("e:q", "x"))
	f.write("c", put("e:q", "x"))
	a, c := f.get(store.Selection{}, "a"), f.get(store.Selection{}, "c")

	for name, tc := range map[string]struct {
		scan store.Scan
		want []store.Block
	}{
		"whole":          {store.Scan{}, []store.Block{a, wide, c}},
		"split":          {store.Scan{SplitRows: true}, []store.Block{a, wide, c}},
		"split reversed": {store.Scan{SplitRows: true, Reverse: true}, []store.Block{c, wide, a}},
		"split limited":  {store.Scan{SplitRows: true, Limit: 2}, []store.Block{a, wide}},
	} {
		meter := &store.Meter{}
		replies, err := readAll(store.WithMeter(f.Context(), meter), f.store, f.aim(tc.scan))
		must(f.T, err)
		equal(f.T, name+": the cells are right", bytes.Equal(join(replies), join(tc.want)), true)
		equal(f.T, name+": rows counted", meter.Rows.Load(), int64(len(tc.want)))
		largest := len(slices.MaxFunc(replies, func(a, b store.Block) int { return len(a) - len(b) }))
		if tc.scan.SplitRows && largest > mostBytes || !tc.scan.SplitRows && largest < len(wide) {
			f.Errorf("%s: the largest block has %d bytes, and the row %d", name, largest, len(wide))
		}
	}

	equal(f.T, "a get has the whole row", bytes.Equal(f.get(store.Selection{}, "b"), wide), true)
	f.wantRead(store.Selection{Columns: columns("e:000001", "e:199999")}, "b e:000001@1=1", "b e:199999@1=199999")
	f.wantRead(store.Selection{Filter: qualifiers("123456", "123458")}, "b e:123456@1=123456", "b e:123457@1=123457")
	byLastCell := store.Selection{Filter: compare("e:199999", store.Equal, "199999")}
	equal(f.T, "a row kept by its last cell is whole", bytes.Equal(f.scan(store.Scan{SplitRows: true, Selection: byLastCell}), wide), true)
	f.wantCells(f.scan(store.Scan{SplitRows: true, Selection: store.Selection{Filter: compare("e:199999", store.Equal, "")}}))
}
