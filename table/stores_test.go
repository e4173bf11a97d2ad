package table_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"slices"
	"testing"

	"hsql/internal/hbasetest"
	"hsql/internal/mappingtest"
	"hsql/mapping/layout"
	"hsql/pushdown"
	"hsql/store"
	"hsql/store/embedded"
	"hsql/store/hbase"
	"hsql/table"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openEmbedded(t testing.TB) store.Store {
	s, err := embedded.OpenMemory()
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func openHBase(t testing.TB) store.Store {
	s, err := hbase.Open(hbase.Config{Quorum: hbasetest.Cluster(t).Quorum})
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func onBothStores(t *testing.T, test func(*testing.T, store.Store)) {
	t.Run("embedded", func(t *testing.T) { test(t, openEmbedded(t)) })
	t.Run("hbase", func(t *testing.T) { test(t, openHBase(t)) })
}

func uniqueName() string { return "read_" + rand.Text() }

func createTable(t testing.TB, s store.Store, l *layout.Layout, splits [][]byte, families ...store.Family) {
	t.Helper()
	slices.SortFunc(splits, bytes.Compare)
	name := l.Mapping.Table
	must(t, s.CreateTable(t.Context(), store.Descriptor{Name: name, Families: families}, slices.CompactFunc(splits, bytes.Equal)))
	t.Cleanup(func() { must(t, s.DeleteTable(context.Background(), name)) })
}

func put(family, qualifier, content string) store.Edit {
	return store.Edit{Kind: store.Put, Column: store.Column{Family: family, Qualifier: qualifier}, Value: []byte(content), Timestamp: store.Now}
}

func write(t testing.TB, s store.Store, l *layout.Layout, mutations ...store.Mutation) {
	t.Helper()
	for _, outcome := range s.Mutate(t.Context(), l.Mapping.Table, mutations) {
		must(t, outcome.Err)
	}
}

func mustPlan(t testing.TB, l *layout.Layout, q pushdown.Query) *pushdown.Read {
	t.Helper()
	plan, err := pushdown.PlanRead(l, q)
	must(t, err)
	return plan
}

func readAll(ctx context.Context, s store.Reader, plan *pushdown.Read, options table.Options) (lines []string, err error) {
	rows := table.Read(ctx, s, plan, options)
	defer rows.Close()
	for {
		batch, err := rows.Next()
		switch {
		case errors.Is(err, io.EOF):
			return lines, nil
		case err != nil:
			return lines, err
		case batch.Len == 0:
			return lines, errors.New("an empty batch")
		}
		lines = append(lines, mappingtest.Lines(batch)...)
	}
}
