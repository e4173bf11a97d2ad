package hbase

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"hsql/internal/hbasetest"
	"hsql/store"
)

func cutAtRandom(seed uint64, oneIn int) func(string) fault {
	random := rand.New(rand.NewPCG(seed, 0))
	return func(string) fault { return fault{cut: random.IntN(oneIn) == 0} }
}

func TestScanThroughProxy(t *testing.T) {
	t.Parallel()
	direct := newFixture(t, "0100", "0200")
	want := direct.fill(t, numbered(300)...)

	t.Run("broken connections lose no row", func(t *testing.T) {
		f, p := direct.proxied(t, Config{})
		p.set(cutAtRandom(1, 4))
		for _, reverse := range []bool{false, true} {
			wantCells(t, f.scan(t, store.Scan{Reverse: reverse, BatchRows: 7}, nil), inOrder(want, reverse))
			wantCells(t, f.scan(t, store.Scan{Reverse: reverse, BatchRows: 7, Limit: 150}, nil), inOrder(want, reverse)[:150])
		}
	})

	t.Run("a silent server is given up on", func(t *testing.T) {
		f, p := direct.proxied(t, Config{CallTimeout: time.Second})
		wantCells(t, f.scan(t, store.Scan{BatchRows: 50}, func(block int) {
			if block == 0 {
				p.set(first(1, "Scan", fault{stall: true}))
			}
		}), want)
	})

	t.Run("a short scan is one call", func(t *testing.T) {
		f, p := direct.proxied(t, Config{})
		for _, c := range []struct {
			scan store.Scan
			want []string
		}{
			{store.Scan{Span: store.Span{Start: []byte("0110"), Stop: []byte("0190")}}, want[110:190]},
			{store.Scan{Span: store.Span{Start: []byte("0100"), Stop: []byte("0200")}}, want[100:200]},
			{store.Scan{Span: store.RowSpan([]byte("0123"))}, want[123:124]},
			{store.Scan{Limit: 10}, want[:10]},
			{store.Scan{Limit: 10, Reverse: true}, inOrder(want[290:], true)},
			{store.Scan{Span: store.Span{Stop: []byte("0200")}, Limit: 10, Reverse: true}, inOrder(want[190:200], true)},
		} {
			p.set(nil)
			wantCells(t, f.scan(t, c.scan, nil), c.want)
			if calls, left := p.count("Scan"), p.openScanners(); calls != 1 || left != 0 {
				t.Errorf("%+v took %d calls and left %d scanners", c.scan, calls, left)
			}
		}
	})

	t.Run("a span from a key to itself is empty", func(t *testing.T) {
		wantCells(t, direct.scan(t, store.Scan{Span: store.Span{Start: []byte("0007"), Stop: []byte("0007")}}, nil), nil)
	})

	t.Run("closing after a cancel frees the scanner", func(t *testing.T) {
		f, p := direct.proxied(t, Config{})
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		scanner := f.Scan(ctx, store.Scan{Table: f.table, BatchRows: 5})
		_, err := scanner.Next()
		must(t, err)
		if p.openScanners() != 1 {
			t.Fatal("the proxy saw no scanner")
		}
		cancel()
		scanner.Close()
		if p.openScanners() != 0 {
			t.Error("the scanner is still open")
		}
	})

	t.Run("a cancel ends a call in flight", func(t *testing.T) {
		f, p := direct.proxied(t, Config{CallTimeout: time.Hour})
		ctx, cancel := context.WithCancel(t.Context())
		p.set(func(string) fault { cancel(); return fault{stall: true} })
		scanner := f.Scan(ctx, store.Scan{Table: f.table})
		defer scanner.Close()
		_, err := scanner.Next()
		wantError(t, err, context.Canceled)
	})

	t.Run("a scanner that always fails is an error", func(t *testing.T) {
		f, p := direct.proxied(t, Config{RetryTimeout: time.Hour})
		p.set(func(string) fault { return fault{throw: "exceptions.ScannerResetException"} })
		scanner := f.Scan(t.Context(), store.Scan{Table: f.table})
		defer scanner.Close()
		if _, err := scanner.Next(); thrown(err) != "ScannerResetException" {
			t.Errorf("got %v", err)
		}
	})
}

// A reply ends at 2 MB, so these rows span replies, and one ends exactly with its reply.
func TestWideRowsSurviveBrokenConnections(t *testing.T) {
	t.Parallel()
	direct := newFixture(t, "c")
	var rows [][]string
	for _, shape := range []struct {
		key         string
		cells, size int
	}{{"a", 1, 3 << 20}, {"b", 45, 100_000}, {"c", 1, 10}, {"d", 30, 100_000}, {"e", 2, 10}} {
		m := store.Mutation{Key: []byte(shape.key)}
		var row []string
		for i := range shape.cells {
			// The first column is in d. The others are in e, with three versions each.
			e := store.Edit{Kind: store.Put, Column: columnA, Value: bytes.Repeat([]byte{byte('A' + i)}, shape.size), Timestamp: int64(1000 - i)}
			if i > 0 {
				e.Column = store.Column{Family: "e", Qualifier: fmt.Sprintf("%02d", i/3)}
			}
			m.Edits = append(m.Edits, e)
			row = append(row, describeCell(store.Cell{Row: m.Key, Family: []byte(e.Column.Family), Qualifier: []byte(e.Column.Qualifier), Value: e.Value}))
		}
		direct.write(t, m)
		rows = append(rows, row)
	}
	f, p := direct.proxied(t, Config{})
	versions := store.Selection{Versions: 3}

	for _, splitRows := range []bool{false, true} {
		for _, reverse := range []bool{false, true} {
			for _, limit := range []int{0, 1, 2, 4} {
				p.set(cutAtRandom(uint64(limit), 4))
				want := inOrder(rows, reverse)
				if limit > 0 {
					want = want[:limit]
				}
				scan := store.Scan{Selection: versions, SplitRows: splitRows, Reverse: reverse, Limit: int64(limit)}
				wantCells(t, f.scan(t, scan, nil), slices.Concat(want...))
			}
		}
	}

	t.Run("a split row vanishes", func(t *testing.T) {
		p.set(nil)
		returned := 0
		scan := store.Scan{Span: store.Span{Start: []byte("d")}, Selection: versions, SplitRows: true, Limit: 1}
		got := f.scan(t, scan, func(int) {
			returned++
			direct.write(t, store.Mutation{Key: []byte("d"), Edits: []store.Edit{
				{Kind: store.DeleteFamily, Column: store.Column{Family: "d"}, Timestamp: store.Now},
				{Kind: store.DeleteFamily, Column: store.Column{Family: "e"}, Timestamp: store.Now},
			}})
			p.hangUp()
		})
		if returned != 1 || len(got) >= len(rows[3]) {
			t.Fatalf("got %d cells in %d blocks, want one block with part of the row", len(got), returned)
		}
		wantCells(t, got, rows[3][:len(got)])
	})
}

func TestScanFollowsRegions(t *testing.T) {
	t.Parallel()
	for _, reverse := range []bool{false, true} {
		f := newFixture(t, "0200")
		want := inOrder(f.fill(t, numbered(400)...), reverse)
		ahead := inOrder([]string{"0100", "0300"}, reverse)
		wantCells(t, f.scan(t, store.Scan{Reverse: reverse, BatchRows: 20}, func(block int) {
			switch block {
			case 0:
				f.move(t, ahead[0])
			case 2:
				f.split(t, ahead[0])
			case 8:
				f.split(t, ahead[1])
			}
		}), want)
	}
}

func TestScanOutlivesItsLease(t *testing.T) {
	t.Parallel()
	f, p := newFixture(t).proxied(t, Config{})
	want := f.fill(t, numbered(30)...)
	wantCells(t, f.scan(t, store.Scan{BatchRows: 20}, func(block int) {
		if block == 0 {
			time.Sleep(hbasetest.ScannerLease + 1500*time.Millisecond)
		}
	}), want)
	if calls := p.count("Scan"); calls <= 2 {
		t.Errorf("the scan took %d calls, so its lease has not expired", calls)
	}
}

func TestKeysAtTheEdges(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "b", "b\x00", "m,")
	ff := func(n int) string { return strings.Repeat("\xff", n) }
	rows := []string{"\x00", "a" + ff(8), "a" + ff(9), "a" + ff(store.MaxKeyBytes-1), "b", "b\x00", "m", "m,", "m,,", ff(store.MaxKeyBytes)}
	want := f.fill(t, rows...)

	wantCells(t, f.get(t, append(rows, ff(40_000))...), want)
	_, err := f.Stamps(t.Context(), f.table, store.Span{})
	must(t, err)
	for _, reverse := range []bool{false, true} {
		scan := func(span store.Span, filter store.Filter) []string {
			return inOrder(f.scan(t, store.Scan{Span: span, Selection: store.Selection{Filter: filter}, Reverse: reverse, BatchRows: 1}, nil), reverse)
		}
		wantCells(t, scan(store.Span{}, nil), want)
		wantCells(t, scan(store.Span{Start: []byte("a" + ff(40_000)), Stop: []byte(ff(40_000))}, nil), want[4:])
		ranges := store.RowRanges{{Stop: []byte("a")}, {Start: []byte("b"), Stop: []byte("c")}, {Start: []byte("m,,")}}
		wantCells(t, scan(store.Span{}, ranges), slices.Concat(want[:1], want[4:6], want[8:]))
	}
}

func TestQualifierRangeKeepsDeletedCellsHidden(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.write(t, store.Mutation{Key: []byte("r"), Edits: []store.Edit{
		{Kind: store.Put, Column: store.Column{Family: "d", Qualifier: "x"}, Value: []byte("deleted"), Timestamp: 1},
		{Kind: store.DeleteFamily, Column: store.Column{Family: "d"}, Timestamp: 2},
		{Kind: store.Put, Column: store.Column{Family: "d"}, Timestamp: 3},
		{Kind: store.Put, Column: store.Column{Family: "d", Qualifier: "y"}, Value: []byte("live"), Timestamp: 3},
	}})
	for _, reverse := range []bool{false, true} {
		scan := store.Scan{Selection: store.Selection{Filter: store.QualifierRange{Start: []byte("x")}}, Reverse: reverse}
		wantCells(t, f.scan(t, scan, nil), []string{"r d:y=live"})
	}
}
