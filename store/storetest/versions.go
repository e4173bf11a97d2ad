package storetest

import (
	"time"

	"hsql/store"
)

var everyVersion = store.Selection{Versions: 100}

var versionCases = []testCase{
	{"newest first up to the limits", func(f fixture) {
		for _, at := range []int64{20, 40, 0, 30} {
			f.write("r", putAt("v:a", at, "x"), putAt("d:a", at, "x"))
		}
		f.wantRead(store.Selection{}, "r d:a@40=x", "r v:a@40=x")
		f.wantRead(store.Selection{Versions: 2}, "r d:a@40=x", "r v:a@40=x", "r v:a@30=x")
		f.wantRead(everyVersion, "r d:a@40=x", "r v:a@40=x", "r v:a@30=x", "r v:a@20=x")
	}},
	{"same timestamp overwrites", func(f fixture) {
		f.write("r", putAt("v:a", 0, "first"))
		f.write("r", putAt("v:a", 0, "second"))
		f.wantRead(everyVersion, "r v:a@0=second")
	}},
	{"time range", func(f fixture) {
		f.write("r", putAt("v:a", 10, "x"), putAt("v:a", 20, "y"), putAt("v:a", 30, "z"))
		f.wantRead(store.Selection{Before: 30}, "r v:a@20=y")
		f.wantRead(store.Selection{Since: 20, Versions: 3}, "r v:a@30=z", "r v:a@20=y")
		f.wantRead(store.Selection{Since: 10, Before: 21, Versions: 3}, "r v:a@20=y", "r v:a@10=x")
		f.wantRead(store.Selection{Since: 31})
		f.wantRead(store.Selection{Since: 20, Before: 20})
	}},
	{"column marker", func(f fixture) {
		f.write("r", putAt("v:a", 10, "x"), putAt("v:a", 20, "y"), putAt("v:a", 30, "z"), putAt("v:b", 10, "b"))
		f.write("r", marker(store.DeleteColumn, "v:a", 20))
		f.wantRead(everyVersion, "r v:a@30=z", "r v:b@10=b")
		f.wantRead(store.Selection{Before: 15}, "r v:b@10=b")
	}},
	{"version marker", func(f fixture) {
		f.write("r", putAt("v:a", 10, "x"), putAt("v:a", 20, "y"), putAt("v:a", 30, "z"))
		f.write("r", marker(store.DeleteVersion, "v:a", 30), marker(store.DeleteVersion, "v:a", 15))
		f.wantRead(everyVersion, "r v:a@20=y", "r v:a@10=x")
		f.write("r", marker(store.DeleteVersion, "v:a", store.Now)) // aims at the newest
		f.wantRead(everyVersion, "r v:a@10=x")
	}},
	{"family marker", func(f fixture) {
		f.write("1", putAt("d:", 10, "x"), putAt("d:a", 20, "x"), putAt("d:b", 21, "x"), putAt("e:a", 10, "x"))
		f.write("2", putAt("d:", 30, "x"), putAt("d:", 40, "y"), putAt("d:a", 10, "x"))
		f.write("3", putAt("d:a", 10, "x"))
		for _, row := range []string{"1", "2", "3"} {
			f.write(row, marker(store.DeleteFamily, "d", 20))
		}
		f.wantRead(store.Selection{}, "1 d:b@21=x", "1 e:a@10=x", "2 d:@40=y")
		f.wantRead(store.Selection{Columns: columns("d:a")})
	}},
	{"marker of the empty qualifier", func(f fixture) {
		f.write("r", putAt("d:", 10, "x"), putAt("d:a", 10, "x"))
		f.write("r", marker(store.DeleteColumn, "d:", 20))
		f.wantRead(store.Selection{}, "r d:a@10=x")
	}},
	{"markers hide later puts", func(f fixture) {
		for row, m := range map[string]store.Edit{
			"column":  marker(store.DeleteColumn, "v:a", 20),
			"family":  marker(store.DeleteFamily, "v", 20),
			"version": marker(store.DeleteVersion, "v:a", 20),
		} {
			f.write(row, m)
			f.write(row, putAt("v:a", 19, "x"), putAt("v:a", 20, "y"), putAt("v:a", 21, "z"))
		}
		f.wantRead(everyVersion, "column v:a@21=z", "family v:a@21=z", "version v:a@21=z", "version v:a@19=x")
	}},
	{"kept deleted cells", func(f fixture) {
		for row, m := range map[string]store.Edit{
			"column": marker(store.DeleteColumn, "kept:a", 20),
			"family": marker(store.DeleteFamily, "kept", 20),
		} {
			f.write(row, putAt("kept:a", 10, "old"))
			f.write(row, m)
			f.write(row, putAt("kept:a", 30, "new"))
			m.Timestamp = 40
			f.write(row, m)
		}
		for before, want := range map[int64][]string{
			10: nil,
			20: {"column kept:a@10=old", "family kept:a@10=old"},
			21: nil,
			40: {"column kept:a@30=new", "family kept:a@30=new"},
			41: nil,
			0:  nil,
		} {
			f.wantRead(store.Selection{Before: before, Versions: 5}, want...)
		}
	}},
	{"raw", func(f fixture) {
		f.write("1", putAt("kept:a", 10, "x"), putAt("kept:a", 20, "y"), putAt("kept:b", 10, "z"))
		f.write("1", marker(store.DeleteVersion, "kept:a", 20), marker(store.DeleteColumn, "kept:a", 20), marker(store.DeleteFamily, "kept", 15))
		f.write("2", marker(store.DeleteFamily, "d", 5))

		f.wantCells(f.scan(store.Scan{Raw: true, Selection: everyVersion}),
			"1 kept:@15 DeleteFamily", "1 kept:a@20 DeleteColumn", "1 kept:a@20 DeleteVersion", "1 kept:a@20=y", "1 kept:a@10=x", "1 kept:b@10=z",
			"2 d:@5 DeleteFamily")
		// Markers do not count as versions, and keep to the time range.
		f.wantCells(f.scan(store.Scan{Raw: true, Selection: store.Selection{Since: 16}}),
			"1 kept:a@20 DeleteColumn", "1 kept:a@20 DeleteVersion", "1 kept:a@20=y")
		f.wantCells(f.scan(store.Scan{Raw: true, Selection: store.Selection{Families: []string{"kept"}, Before: 16}}),
			"1 kept:@15 DeleteFamily", "1 kept:a@10=x", "1 kept:b@10=z")
		if _, err := readAll(f.Context(), f.store, f.aim(store.Scan{Raw: true, Selection: store.Selection{Columns: columns("kept:a")}})); err == nil {
			f.Error("a raw scan took a single column")
		}
	}},
	{"expiry", func(f fixture) {
		ago := func(d time.Duration) int64 { return time.Now().Add(-d).UnixMilli() }
		f.write("1", putAt("hour:a", ago(61*time.Minute), "expired"), putAt("hour:a", ago(59*time.Minute), "alive"))
		f.write("2", putAt("hour:a", ago(2*time.Hour), "expired"))
		f.write("3", putAt("d:a", ago(2*time.Hour), "no TTL"))
		f.wantRead(everyVersion, "1 hour:a=alive", "3 d:a=no TTL")
	}},
}
