package embedded

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	"hsql/store"
	"hsql/store/storetest"
)

func TestMain(m *testing.M) {
	runChild()
	goleak.VerifyTestMain(m)
}

var (
	testTable      = store.TableName{Namespace: "shop", Name: "orders"}
	testDefinition = store.Descriptor{Name: testTable, Families: []store.Family{
		{Name: "d"},
		{Name: "k", Versions: 3, KeepDeletedCells: true},
		{Name: "t", TTL: time.Minute, Versions: 1000},
	}}
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openFolder(t testing.TB, dir string) *Store {
	t.Helper()
	s, err := Open(dir)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

// openWithTable returns a store in memory that has testTable.
func openWithTable(t testing.TB) *Store {
	t.Helper()
	s, err := OpenMemory()
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	must(t, s.CreateTable(t.Context(), testDefinition, nil))
	return s
}

func edit(kind store.CellKind, family, qualifier string, timestamp int64, value string) store.Edit {
	return store.Edit{Kind: kind, Column: store.Column{Family: family, Qualifier: qualifier}, Value: []byte(value), Timestamp: timestamp}
}

func write(t testing.TB, s *Store, row string, edits ...store.Edit) {
	t.Helper()
	must(t, s.Mutate(t.Context(), testTable, []store.Mutation{{Key: []byte(row), Edits: edits}})[0].Err)
}

func read(t testing.TB, s *Store, scan store.Scan) []string {
	t.Helper()
	scan.Table = testTable
	scanner := s.Scan(t.Context(), scan)
	defer scanner.Close()
	var cells []string
	for {
		block, err := scanner.Next()
		if errors.Is(err, io.EOF) {
			return cells
		}
		must(t, err)
		for c := range block.Cells() {
			cells = append(cells, fmt.Sprintf("%s %s:%s@%d/%d=%s", c.Row, c.Family, c.Qualifier, c.Timestamp, c.Kind, c.Value))
		}
	}
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestConformance(t *testing.T) { storetest.Run(t, openFolder(t, t.TempDir())) }

func TestCloseEndsScans(t *testing.T) {
	s := openWithTable(t)
	for _, row := range []string{"a", "b"} {
		write(t, s, row, edit(store.Put, "d", "q", 1, "x"))
	}
	scanner := s.Scan(t.Context(), store.Scan{Table: testTable, BatchRows: 1})
	defer scanner.Close()
	_, err := scanner.Next()
	must(t, err)
	must(t, s.Close())

	_, scanErr := scanner.Next()
	_, getErr := s.Get(t.Context(), store.Get{Table: testTable, Keys: [][]byte{[]byte("a")}})
	for _, err := range []error{scanErr, getErr, s.DeleteTable(t.Context(), testTable)} {
		if !errors.Is(err, errClosed) {
			t.Errorf("got %v, want %v", err, errClosed)
		}
	}
}

func TestScanOfReplacedTableFails(t *testing.T) {
	for name, replace := range map[string]func(*Store) error{
		"truncated": func(s *Store) error { return s.TruncateTable(t.Context(), testTable) },
		"made anew": func(s *Store) error {
			return errors.Join(s.DeleteTable(t.Context(), testTable), s.CreateTable(t.Context(), testDefinition, nil))
		},
	} {
		s := openWithTable(t)
		for _, row := range []string{"a", "b"} {
			write(t, s, row, edit(store.Put, "d", "q", 1, "x"))
		}
		scanner := s.Scan(t.Context(), store.Scan{Table: testTable, BatchRows: 1})
		_, err := scanner.Next()
		must(t, errors.Join(err, replace(s)))
		if _, err := scanner.Next(); err == nil || errors.Is(err, io.EOF) {
			t.Errorf("%s: the scan went on with %v", name, err)
		}
	}
}

// unknownFilter is a filter by embedding one, as a new type in package store would be.
type unknownFilter struct{ store.NoValues }

func TestForbiddenRequestsAreRefused(t *testing.T) {
	s := openWithTable(t)
	absent := store.ColumnAbsent(store.Column{Family: "d"})
	span := func(start, stop string) store.Span { return store.Span{Start: []byte(start), Stop: []byte(stop)} }
	for want, filter := range map[string]store.Filter{
		"does not know the filter embedded.unknownFilter": store.All{unknownFilter{}},
		"list of filters is empty":                        store.Any{},
		"or of cells":                                     store.Any{absent, store.QualifierIs("a")},
		"mixes filters of keys":                           store.Any{absent, store.RowRanges{span("a", "b")}},
		"first cell hides the others":                     store.All{absent, store.FirstCell{}},
		"unknown comparison":                              store.ColumnValue{Op: "=="},
		`["b", "d") is empty, out of order or overlaps`:   store.RowRanges{span("a", "c"), span("b", "d")},
		"row ranges has none":                             store.RowRanges{},
		"has a mask of 0":                                 store.RowPatterns{{Key: []byte("a")}},
		"reversed scan cannot":                            store.RowPatterns{{Key: []byte("a"), Free: []bool{false}}},
	} {
		_, err := s.Scan(t.Context(), store.Scan{Table: testTable, Reverse: true, Selection: store.Selection{Filter: filter}}).Next()
		wantMessage(t, err, want)
	}
	m := store.Mutation{Key: []byte("a"), Edits: []store.Edit{edit(store.Put, "d", "q", 1, "x")}}
	wantMessage(t, s.Mutate(t.Context(), testTable, []store.Mutation{m, m})[0].Err, `two mutations of row "a"`)
	m.Edits[0].Kind = 0
	wantMessage(t, s.Mutate(t.Context(), testTable, []store.Mutation{m})[0].Err, "unknown kind")
}

func wantMessage(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want one with %q", err, want)
	}
}
