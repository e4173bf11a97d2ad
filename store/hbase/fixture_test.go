package hbase

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tsuna/gohbase/pb"
	"go.uber.org/goleak"
	"google.golang.org/protobuf/proto"

	"hsql/internal/hbasetest"
	"hsql/store"
	"hsql/store/hbase/wire"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t testing.TB, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Fatalf("got error %v, want %v", got, want)
	}
}

func open(t testing.TB, config Config) *Store {
	t.Helper()
	if config.Quorum == nil {
		config.Quorum = hbasetest.Cluster(t).Quorum
	}
	s, err := Open(config)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

// fixture is a table with the families d and e, and a direct connection to it.
type fixture struct {
	*Store
	table store.TableName
}

func newFixture(t testing.TB, splits ...string) fixture {
	t.Helper()
	return newFixtureIn(t, open(t, Config{}), splits...)
}

func newFixtureIn(t testing.TB, s *Store, splits ...string) fixture {
	t.Helper()
	f := fixture{s, store.TableName{Namespace: "hbasetest", Name: "t" + rand.Text()[:10]}}
	families := []store.Family{{Name: "d"}, {Name: "e", Versions: 3}}
	must(t, s.CreateTable(t.Context(), store.Descriptor{Name: f.table, Families: families}, keys(splits...)))
	t.Cleanup(func() {
		if err := s.DeleteTable(context.Background(), f.table); !errors.Is(err, store.ErrNoTable) {
			must(t, err)
		}
	})
	return f
}

func keys(texts ...string) (keys [][]byte) {
	for _, text := range texts {
		keys = append(keys, []byte(text))
	}
	return keys
}

var columnA = store.Column{Family: "d", Qualifier: "a"}

func put(key, value string) store.Mutation {
	return store.Mutation{Key: []byte(key), Edits: []store.Edit{{Kind: store.Put, Column: columnA, Value: []byte(value), Timestamp: store.Now}}}
}

func (f fixture) write(t testing.TB, mutations ...store.Mutation) {
	t.Helper()
	for _, outcome := range f.Mutate(t.Context(), f.table, mutations) {
		must(t, outcome.Err)
	}
}

// fill gives each key the cell d:a=v, and returns those cells as describe prints them.
func (f fixture) fill(t testing.TB, keys ...string) (cells []string) {
	t.Helper()
	var mutations []store.Mutation
	for _, key := range keys {
		mutations, cells = append(mutations, put(key, "v")), append(cells, key+" d:a=v")
	}
	f.write(t, mutations...)
	return cells
}

// numbered returns the keys 0000, 0001 and so on.
func numbered(n int) (keys []string) {
	for i := range n {
		keys = append(keys, fmt.Sprintf("%04d", i))
	}
	return keys
}

func (f fixture) get(t testing.TB, rows ...string) []string {
	t.Helper()
	block, err := f.Get(t.Context(), store.Get{Table: f.table, Keys: keys(rows...)})
	must(t, err)
	return describe(block)
}

func describe(block store.Block) (cells []string) {
	for c := range block.Cells() {
		cells = append(cells, describeCell(c))
	}
	return cells
}

func describeCell(c store.Cell) string {
	if len(c.Value) > 100 {
		c.Value = fmt.Appendf(nil, "#%x", crc32.ChecksumIEEE(c.Value))
	}
	return fmt.Sprintf("%s %s:%s=%s", c.Row, c.Family, c.Qualifier, c.Value)
}

// scan reads to the end, and calls between, if given, with the number of each block.
func (f fixture) scan(t testing.TB, scan store.Scan, between func(block int)) (cells []string) {
	t.Helper()
	scan.Table = f.table
	scanner := f.Scan(t.Context(), scan)
	defer scanner.Close()
	var last []byte
	for n := 0; ; n++ {
		block, err := scanner.Next()
		if errors.Is(err, io.EOF) {
			return cells
		}
		must(t, err)
		if !scan.SplitRows && bytes.Equal(block.FirstKey(), last) {
			t.Errorf("row %q came in two blocks", last)
		}
		cells, last = append(cells, describe(block)...), lastCell(block).Row
		if between != nil {
			between(n)
		}
	}
}

func wantCells(t testing.TB, got, want []string) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("cells (-want +got):\n%.2000s", diff)
	}
}

func inOrder[T any](items []T, reverse bool) []T {
	if items = slices.Clone(items); reverse {
		slices.Reverse(items)
	}
	return items
}

// What follows does to a table what its operator would, behind the back of the store's cache.

func (f fixture) regionAt(t testing.TB, key string) *region {
	t.Helper()
	l, err := f.readLayout(t.Context(), f.table)
	must(t, err)
	at, err := l.holding([]byte(key))
	must(t, err)
	return &l.regions[at]
}

// nameParts cuts "table,start key,id.hash.".
func nameParts(r *region) (id, hash []byte) {
	parts := bytes.Split(r.name.Value[bytes.LastIndexByte(r.name.Value, ',')+1:], []byte("."))
	return parts[0], parts[1]
}

func (f fixture) move(t testing.TB, key string) {
	t.Helper()
	from := f.regionAt(t, key)
	_, hash := nameParts(from)
	request := &pb.MoveRegionRequest{Region: &pb.RegionSpecifier{Type: pb.RegionSpecifier_ENCODED_REGION_NAME.Enum(), Value: hash}}
	must(t, f.callMaster(t.Context(), "MoveRegion", request, &pb.MoveRegionResponse{}))
	if f.regionAt(t, key).Server == from.Server {
		t.Fatal("the region has not moved")
	}
}

func (f fixture) split(t testing.TB, key string) {
	t.Helper()
	parent := f.regionAt(t, key)
	digits, _ := nameParts(parent)
	id, err := strconv.ParseUint(string(digits), 10, 64)
	must(t, err)
	info, err := proto.Marshal(&pb.RegionInfo{RegionId: &id, TableName: wire.TableName(f.table), StartKey: parent.Span.Start, EndKey: parent.Span.Stop})
	must(t, err)
	// gohbase lacks SplitTableRegionRequest, which has this shape.
	must(t, f.runProcedure(t.Context(), "SplitRegion", &pb.BytesBytesPair{First: info, Second: []byte(key)}))
	if string(f.regionAt(t, key).Span.Start) != key {
		t.Fatal("the region has not split")
	}
}

func (f fixture) disable(t testing.TB) {
	t.Helper()
	must(t, f.runProcedure(t.Context(), "DisableTable", &pb.DisableTableRequest{TableName: wire.TableName(f.table)}))
}

func (f fixture) enable(t testing.TB) {
	t.Helper()
	must(t, f.runProcedure(t.Context(), "EnableTable", &pb.EnableTableRequest{TableName: wire.TableName(f.table)}))
}
