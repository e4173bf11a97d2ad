package storetest

import (
	"context"
	"fmt"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"hsql/store"
)

var mutationCases = []testCase{
	{"one reading of the clock", func(f fixture) {
		f.write("r", put("d:a", "1"), put("e:a", "2"))
		at := f.cell("r", "d:a").Timestamp
		equal(f.T, "the other cell's timestamp", f.cell("r", "e:a").Timestamp, at)
		if off := time.Since(time.UnixMilli(at)).Abs(); off > time.Minute {
			f.Errorf("the timestamp %d is %s from now", at, off)
		}
	}},
	{"a marker hides a put beside it", func(f fixture) {
		f.write("column", put("d:a", "hidden"), marker(store.DeleteColumn, "d:a", store.Now), put("d:b", "x"))
		f.write("family", marker(store.DeleteFamily, "d", store.Now), put("d:a", "hidden"), put("e:a", "x"))
		f.wantRead(store.Selection{}, "column d:b=x", "family e:a=x")
	}},
	{"a put after a pause outlives a delete", func(f fixture) {
		for i := range 20 {
			f.write("r", marker(store.DeleteFamily, "d", store.Now))
			f.wantCells(f.get(store.Selection{}, "r"))
			time.Sleep(2 * time.Millisecond)
			f.write("r", put("d:a", fmt.Sprint(i)))
			f.wantCells(f.get(store.Selection{}, "r"), fmt.Sprint("r d:a=", i))
		}
	}},
	{"a future cell outlives puts and deletes", func(f fixture) {
		f.write("r", putAt("d:a", inAnHour(), "future"))
		f.write("r", put("d:a", "now"))
		f.write("r", marker(store.DeleteFamily, "d", store.Now))
		f.wantRead(store.Selection{}, "r d:a=future")
	}},
	{"an unknown family fails its own row", func(f fixture) {
		outcomes := f.store.Mutate(f.Context(), f.table, []store.Mutation{
			{Key: f.key("1"), Edits: []store.Edit{put("d:a", "x")}},
			{Key: f.key("2"), Edits: []store.Edit{put("d:a", "x"), put("none:a", "x")}},
			{Key: f.key("3"), Edits: []store.Edit{put("d:a", "x"), marker(store.DeleteFamily, "none", store.Now)}},
			{Key: f.key("4"), Increments: []store.Increment{{Column: column("d:n"), By: 1}, {Column: column("none:n"), By: 1}}},
			{Key: f.key("5"), Edits: []store.Edit{put("d:a", "x")}},
		})
		for i, want := range []error{nil, store.ErrNoFamily, store.ErrNoFamily, store.ErrNoFamily, nil} {
			wantError(f.T, fmt.Sprint("row ", i+1), outcomes[i].Err, want)
			equal(f.T, fmt.Sprint("row ", i+1, " applied"), outcomes[i].Applied, want == nil)
		}
		f.wantRead(store.Selection{}, "1 d:a=x", "5 d:a=x")
	}},
	{"a bad mutation stops its batch", func(f fixture) {
		edits := []store.Edit{put("d:a", "x")}
		for name, bad := range map[string]store.Mutation{
			"no key":      {Edits: edits},
			"no edits":    {Key: f.key("bad")},
			"both sorts":  {Key: f.key("bad"), Edits: edits, Increments: []store.Increment{{Column: column("d:n")}}},
			"before 1970": {Key: f.key("bad"), Edits: []store.Edit{putAt("d:a", -1, "x")}},
			"large key":   {Key: f.key(strings.Repeat("k", store.MaxKeyBytes)), Edits: edits},
			"large cell":  {Key: f.key("bad"), Edits: []store.Edit{put("d:a", strings.Repeat("x", store.MaxCellBytes))}},
		} {
			for _, o := range f.store.Mutate(f.Context(), f.table, []store.Mutation{{Key: f.key("good"), Edits: edits}, bad}) {
				if o.Applied || o.Err == nil {
					f.Errorf("%s: got %+v, want an error", name, o)
				} else if strings.HasPrefix(name, "large") {
					wantError(f.T, name, o.Err, store.ErrTooLarge)
				}
			}
		}
		equal(f.T, "outcomes of no mutations", len(f.store.Mutate(f.Context(), f.table, nil)), 0)
		f.wantRead(store.Selection{})
	}},
	{"keeps no slice of a request", func(f fixture) {
		m := store.Mutation{Key: f.key("r"), Edits: []store.Edit{put("d:b", "x"), put("d:a", "y")}}
		f.writeAll([]store.Mutation{m})
		equal(f.T, "the caller's edits", m.Edits, []store.Edit{put("d:b", "x"), put("d:a", "y")})
		clear(m.Key)
		clear(m.Edits[0].Value)
		f.wantRead(store.Selection{}, "r d:a=y", "r d:b=x")
	}},
	{"an ended context sends nothing", func(f fixture) {
		ctx, cancel := context.WithCancel(f.Context())
		cancel()
		outcome := f.store.Mutate(ctx, f.table, []store.Mutation{{Key: f.key("r"), Edits: []store.Edit{put("d:a", "x")}}})[0]
		wantError(f.T, "mutate", outcome.Err, context.Canceled)
		_, err := f.store.Get(ctx, store.Get{Table: f.table, Keys: [][]byte{f.key("r")}})
		wantError(f.T, "get", err, context.Canceled)
		f.wantRead(store.Selection{})
	}},
	{"rows change atomically", func(f fixture) {
		f.write("r", putAt("d:a", 0, "0"), putAt("e:a", 0, "0"))
		var writer errgroup.Group
		writer.Go(func() error {
			for i := range int64(100) {
				m := store.Mutation{Key: f.key("r"), Edits: []store.Edit{putAt("d:a", i, fmt.Sprint(i)), putAt("e:a", i, fmt.Sprint(i))}}
				if err := f.mutate(m).Err; err != nil {
					return err
				}
			}
			return nil
		})
		for range 100 {
			for _, block := range []store.Block{f.get(store.Selection{}, "r"), f.scan(store.Scan{})} {
				var d, e store.Cell
				block.Cut(&d).Cut(&e)
				equal(f.T, "the second family's value", e.Value, d.Value)
			}
		}
		must(f.T, writer.Wait())
	}},
}

func inAnHour() int64 { return time.Now().Add(time.Hour).UnixMilli() }
