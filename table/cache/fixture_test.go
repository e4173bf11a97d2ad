package cache_test

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"testing"

	"go.uber.org/goleak"

	"hsql/internal/mappingtest"
	"hsql/mapping/layout"
	"hsql/pushdown"
	"hsql/store"
	"hsql/store/embedded"
	"hsql/table"
	"hsql/table/cache"
	"hsql/value"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

const definition = "(id BIGINT KEY, n BIGINT FROM 'd:n', tag VARCHAR(9) FROM 'd:tag')"

// spy counts the calls to a store, and lets a test step in.
type spy struct {
	store.Store
	scans, stamps atomic.Int64
	// beforeReply runs before each reply of a scan.
	beforeReply func()
	describeErr error
}

func (s *spy) Stamps(ctx context.Context, name store.TableName, span store.Span) ([]store.Stamp, error) {
	s.stamps.Add(1)
	return s.Store.Stamps(ctx, name, span)
}

func (s *spy) Describe(ctx context.Context, name store.TableName) (store.Descriptor, error) {
	if s.describeErr != nil {
		return store.Descriptor{}, s.describeErr
	}
	return s.Store.Describe(ctx, name)
}

func (s *spy) Scan(ctx context.Context, scan store.Scan) store.Scanner {
	s.scans.Add(1)
	return spiedScanner{s.Store.Scan(ctx, scan), s}
}

type spiedScanner struct {
	store.Scanner
	spy *spy
}

func (s spiedScanner) Next() (store.Block, error) {
	if s.spy.beforeReply != nil {
		s.spy.beforeReply()
	}
	return s.Scanner.Next()
}

// fixture is a table whose row i has n = i and one of ten tags, and a cache of it.
type fixture struct {
	*spy
	t      testing.TB
	layout *layout.Layout
	cache  *cache.Cache
}

func long(n int) []byte { return binary.BigEndian.AppendUint64(nil, uint64(n)) }

func newFixture(t testing.TB, rows, regions int, adjust ...func(*store.Descriptor)) *fixture {
	s := must(embedded.OpenMemory())
	t.Cleanup(func() { _ = s.Close() })
	f := &fixture{spy: &spy{Store: s}, t: t, layout: mappingtest.Layout(t, "t", definition)}
	f.resize(cache.DefaultSize)
	descriptor := store.Descriptor{Name: f.layout.Mapping.Table, Families: []store.Family{{Name: "d"}}}
	for _, change := range adjust {
		change(&descriptor)
	}
	var splits [][]byte
	for i := 1; i < regions; i++ {
		splits = append(splits, long(i*rows/regions))
	}
	if err := s.CreateTable(t.Context(), descriptor, splits); err != nil {
		t.Fatal(err)
	}
	var mutations []store.Mutation
	for i := range rows {
		edits := []store.Edit{put("n", long(i)), put("tag", fmt.Append(nil, "tag", i%10))}
		if mutations = append(mutations, store.Mutation{Key: long(i), Edits: edits}); len(mutations) == 5000 || i == rows-1 {
			f.mutate(mutations...)
			mutations = nil
		}
	}
	return f
}

func (f *fixture) resize(size int64) { f.cache = cache.New(f.spy, cache.Config{Size: size}) }

func put(qualifier string, content []byte) store.Edit {
	return store.Edit{Kind: store.Put, Column: store.Column{Family: "d", Qualifier: qualifier}, Value: content, Timestamp: store.Now}
}

func (f *fixture) mutate(mutations ...store.Mutation) {
	for _, outcome := range f.Mutate(context.Background(), f.layout.Mapping.Table, mutations) {
		if outcome.Err != nil {
			f.t.Error(outcome.Err)
		}
	}
}

func (f *fixture) set(id int, edits ...store.Edit) {
	f.mutate(store.Mutation{Key: long(id), Edits: edits})
}

func (f *fixture) plan(query string) *pushdown.Read {
	return must(pushdown.PlanRead(f.layout, mappingtest.Query(f.t, f.layout, query)))
}

func (f *fixture) open(query string, usage *cache.Usage) *table.Rows {
	return table.Read(f.t.Context(), f.spy, f.plan(query), table.Options{Cache: f.cache, Usage: usage})
}

// each reads a query to its end.
func (f *fixture) each(query string, visit func(*value.Batch)) (usage cache.Usage, err error) {
	rows := f.open(query, &usage)
	defer rows.Close()
	for {
		batch, err := rows.Next()
		if errors.Is(err, io.EOF) {
			return usage, nil
		} else if err != nil {
			return usage, err
		}
		visit(batch)
	}
}

// read demands that many rows of a query.
func (f *fixture) read(query string, want int) cache.Usage {
	f.t.Helper()
	got := 0
	usage, err := f.each(query, func(batch *value.Batch) { got += batch.Len })
	if err != nil || got != want {
		f.t.Errorf("%s: got %d rows and %v, want %d", query, got, err, want)
	}
	return usage
}

// want also demands where the rows came from.
func (f *fixture) want(query string, rows int, want cache.Usage) {
	f.t.Helper()
	if got := f.read(query, rows); got != want {
		f.t.Errorf("%s: got %q, want %q", query, got, want)
	}
}
