package storetest

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"hsql/store"
)

// testAdmin follows one table through its life.
func testAdmin(t *testing.T, s store.Store) {
	ctx := t.Context()
	f := fixture{T: t, store: s, table: newTableName("storetest")}
	wantNoTable(f)

	definition := store.Descriptor{
		Name: f.table,
		Families: []store.Family{
			{Name: "z", Versions: 7, TTL: 48 * time.Hour, KeepDeletedCells: true, Compression: "GZ", BloomFilter: "ROWCOL"},
			{Name: "d"},
		},
		Attributes: map[string]string{"storetest.owner": "us"},
	}
	must(t, s.CreateTable(ctx, definition, keys("g", "p\x00\xff")))
	t.Cleanup(func() { _ = s.DeleteTable(context.Background(), f.table) }) // gone already, unless a step failed
	wantError(t, "creating it again", s.CreateTable(ctx, definition, nil), store.ErrTableExists)

	described, err := s.Describe(ctx, f.table)
	must(t, err)
	equal(t, "name", described.Name, f.table)
	equal(t, "attribute", described.Attributes["storetest.owner"], "us")
	equal(t, "families", described.Families,
		[]store.Family{{Name: "d", Versions: 1, Compression: "NONE", BloomFilter: "ROW"}, definition.Families[0]})

	tables, err := s.Tables(ctx)
	must(t, err)
	equal(t, "listed", slices.Contains(tables, f.table), true)
	equal(t, "sorted", slices.IsSortedFunc(tables, func(a, b store.TableName) int { return cmp.Compare(a.String(), b.String()) }), true)
	equal(t, "system tables listed", slices.ContainsFunc(tables, func(n store.TableName) bool { return n.Namespace == store.SystemNamespace }), false)

	bounds := []string{`["", "g")`, `["g", "p\x00\xFF")`, `["p\x00\xFF", end)`}
	wantRegions(f, bounds)
	testStamps(f)

	f.write("a", marker(store.DeleteFamily, "d", 500))
	before := tokens(f)
	must(t, s.TruncateTable(ctx, f.table))
	wantRegions(f, bounds)
	f.wantCells(f.scan(store.Scan{Raw: true}))
	equal(t, "stamps changed by truncation", changed(before, tokens(f)), []bool{true, true, true})
	f.write("a", putAt("d:q", 5, "no longer hidden"))
	f.wantRead(store.Selection{}, "a d:q@5=no longer hidden")

	before = tokens(f)
	must(t, s.DeleteTable(ctx, f.table))
	wantNoTable(f)

	must(t, s.CreateTable(ctx, definition, keys("b")))
	f.wantCells(f.scan(store.Scan{Raw: true}))
	f.writeAll([]store.Mutation{{Key: f.key("a"), Edits: []store.Edit{put("d:q", "1")}}, {Key: f.key("c"), Edits: []store.Edit{put("d:q", "2")}}})
	f.wantRead(store.Selection{}, "a d:q=1", "c d:q=2")
	equal(t, "stamps changed by making the table anew", changed(before, tokens(f)), []bool{true, true})
	must(t, s.DeleteTable(ctx, f.table))

	testBadDefinitions(t, s)
}

func wantNoTable(f fixture) {
	f.Helper()
	ctx, s := f.Context(), f.store
	errs := map[string]error{
		"DeleteTable":   s.DeleteTable(ctx, f.table),
		"TruncateTable": s.TruncateTable(ctx, f.table),
		"Mutate":        f.mutate(store.Mutation{Key: f.key("a"), Edits: []store.Edit{put("d:q", "")}}).Err,
	}
	_, errs["Describe"] = s.Describe(ctx, f.table)
	_, errs["Regions"] = s.Regions(ctx, f.table)
	_, errs["Stamps"] = s.Stamps(ctx, f.table, store.Span{})
	_, errs["Get"] = s.Get(ctx, store.Get{Table: f.table, Keys: keys("a")})
	_, errs["Scan"] = readAll(ctx, s, store.Scan{Table: f.table})
	for call, err := range errs {
		wantError(f.T, call, err, store.ErrNoTable)
		if err != nil && !strings.Contains(err.Error(), f.table.Name) {
			f.Errorf("%s: the error %q does not name the table", call, err)
		}
	}
	tables, err := s.Tables(ctx)
	must(f.T, err)
	equal(f.T, "listed", slices.Contains(tables, f.table), false)
}

func wantRegions(f fixture, want []string) {
	f.Helper()
	regions, err := f.store.Regions(f.Context(), f.table)
	must(f.T, err)
	stamps, err := f.store.Stamps(f.Context(), f.table, store.Span{})
	must(f.T, err)
	var listed, stamped []string
	for _, region := range regions {
		listed = append(listed, region.Span.String())
		equal(f.T, "region has a server", region.Server != "", true)
	}
	for _, stamp := range stamps {
		stamped = append(stamped, stamp.Region.Span.String())
	}
	equal(f.T, "regions", listed, want)
	equal(f.T, "stamped regions", stamped, want)
}

// testStamps expects regions that start at "g" and at "p\x00\xff".
func testStamps(f fixture) {
	for _, step := range []struct {
		name string
		do   func()
		want []bool
	}{
		{"a put on a region's first key", func() { f.write("g", put("d:q", "1")) }, []bool{false, true, false}},
		{"reads", func() { f.wantRead(store.Selection{}, "g d:q=1") }, []bool{false, false, false}},
		{"a back-dated put", func() { f.write("a", putAt("d:q", 1, "1")) }, []bool{true, false, false}},
		{"a delete", func() { f.write("g", marker(store.DeleteFamily, "d", store.Now)) }, []bool{false, true, false}},
		{"an increment", func() { f.increment("z", 1) }, []bool{false, false, true}},
	} {
		before := tokens(f)
		step.do()
		equal(f.T, "stamps changed by "+step.name, changed(before, tokens(f)), step.want)
	}
}

func tokens(f fixture) []string {
	f.Helper()
	stamps, err := f.store.Stamps(f.Context(), f.table, store.Span{})
	must(f.T, err)
	var all []string
	for _, stamp := range stamps {
		all = append(all, stamp.Token)
	}
	return all
}

func changed(before, after []string) []bool {
	differs := make([]bool, len(after))
	for i := range after {
		differs[i] = after[i] != before[i]
	}
	return differs
}

func testBadDefinitions(t *testing.T, s store.Store) {
	for name, bad := range map[string]struct {
		families []store.Family
		splits   [][]byte
	}{
		"no family":              {},
		"a colon in a family":    {families: []store.Family{{Name: "a:b"}}},
		"an unknown compression": {families: []store.Family{{Name: "d", Compression: "TIGHT"}}},
		"a split given twice":    {families: []store.Family{{Name: "d"}}, splits: keys("a", "a")},
		"an empty split":         {families: []store.Family{{Name: "d"}}, splits: keys("", "a")},
	} {
		table := newTableName(store.DefaultNamespace)
		if err := s.CreateTable(t.Context(), store.Descriptor{Name: table, Families: bad.families}, bad.splits); err == nil {
			t.Errorf("a table with %s was created", name)
		}
		wantError(t, "deleting the refused table with "+name, s.DeleteTable(t.Context(), table), store.ErrNoTable)
	}
}
