package storetest

import "hsql/store"

var selectionCases = []testCase{
	{"families and columns", func(f fixture) {
		f.write("1", put("e:a", "ea"), put("d:b", "db"), put("d:a", "da"))
		f.write("2", put("e:a", "ea"))
		f.write("3", put("d:c", "dc"))

		f.wantRead(store.Selection{}, "1 d:a=da", "1 d:b=db", "1 e:a=ea", "2 e:a=ea", "3 d:c=dc")
		f.wantRead(store.Selection{Families: []string{"d"}}, "1 d:a=da", "1 d:b=db", "3 d:c=dc")
		f.wantRead(store.Selection{Columns: columns("e:a", "d:c", "d:a")}, "1 d:a=da", "1 e:a=ea", "2 e:a=ea", "3 d:c=dc")
		f.wantRead(store.Selection{Families: []string{"e"}, Columns: columns("d:b")}, "1 d:b=db", "1 e:a=ea", "2 e:a=ea")
		f.wantRead(store.Selection{Columns: columns("d:b", "d:b")}, "1 d:b=db")
		f.wantRead(store.Selection{Columns: columns("d:none")})
		// Naming a column does not narrow a family that is read whole.
		f.wantRead(store.Selection{Families: []string{"d"}, Columns: columns("d:b")}, "1 d:a=da", "1 d:b=db", "3 d:c=dc")
	}},
	{"awkward qualifiers and values", func(f fixture) {
		f.write("r", put("d:\xff", "\xff"), put("d:\x00", "\x00"), put("d:", ""), put("d:a:b", "1"), put("d:a\x00", "2"), put("d:a", "3"),
			store.Edit{Kind: store.Put, Column: column("e:nil"), Timestamp: store.Now})

		f.wantRead(store.Selection{}, "r d:=", "r d:\x00=\x00", "r d:a=3", "r d:a\x00=2", "r d:a:b=1", "r d:\xff=\xff", "r e:nil=")
		f.wantRead(store.Selection{Columns: columns("d:")}, "r d:=")
		f.wantRead(store.Selection{Columns: columns("d:\xff", "d:a\x00")}, "r d:a\x00=2", "r d:\xff=\xff")
	}},
	{"unknown family", func(f fixture) {
		for _, selection := range []store.Selection{{Families: []string{"d", "none"}}, {Columns: columns("none:a")}} {
			_, err := readAll(f.Context(), f.store, f.aim(store.Scan{Selection: selection}))
			wantError(f.T, "scan", err, store.ErrNoFamily)
			for _, rows := range [][][]byte{{f.key("1")}, {f.key("1"), f.key("2")}} {
				_, err = f.store.Get(f.Context(), store.Get{Table: f.table, Keys: rows, Selection: selection})
				wantError(f.T, "get", err, store.ErrNoFamily)
			}
		}
	}},
}
