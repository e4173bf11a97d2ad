package storetest

import (
	"fmt"
	"sync"
	"sync/atomic"

	"hsql/store"
)

func cellIs(name, value string) store.CellIs {
	return store.CellIs{Column: column(name), Value: []byte(value)}
}

func matches(filters ...store.Filter) store.RowMatches {
	return store.RowMatches{Filter: store.All(filters)}
}

// writeIf checks whether a mutation with the condition is applied.
func (f fixture) writeIf(row string, condition store.Condition, want bool, edits ...store.Edit) {
	f.Helper()
	if o := f.mutate(store.Mutation{Key: f.key(row), If: condition, Edits: edits}); o.Err != nil || o.Applied != want {
		f.Errorf("row %q if %v: got %+v, want applied = %t", row, condition, o, want)
	}
}

var conditionCases = []testCase{
	{"cell is", func(f fixture) {
		f.write("r", putAt("v:a", 1, "old"), putAt("v:a", 2, "new"), putAt("d:empty", 1, ""), putAt("d:", 1, "unnamed"))
		f.writeIf("r", cellIs("v:a", "new"), true, put("e:equal", ""))
		f.writeIf("r", cellIs("v:a", "old"), false, put("e:old version", ""))
		f.writeIf("r", cellIs("v:a", "ne"), false, put("e:prefix", ""))
		f.writeIf("r", cellIs("v:a", ""), false, put("e:present", ""))
		f.writeIf("r", cellIs("d:", "unnamed"), true, put("e:no qualifier", ""))
		f.writeIf("r", cellIs("d:empty", ""), true, put("e:empty", ""))
		f.writeIf("r", store.CellIs{Column: column("d:none")}, true, put("e:absent", ""))
		f.writeIf("r", cellIs("d:none", "x"), false, put("e:absent is not x", ""))
		f.writeIf("s", cellIs("d:a", ""), true, put("e:absent row", ""))
		f.wantRead(store.Selection{Families: []string{"e"}}, "r e:absent=", "r e:empty=", "r e:equal=", "r e:no qualifier=", "s e:absent row=")
	}},
	{"row matches", func(f fixture) {
		f.write("r", putAt("d:empty", 1, ""), putAt("v:a", 1, "old"), putAt("v:a", 2, "new"))
		isNew, absent := compare("v:a", store.Equal, "new"), store.ColumnAbsent(column("d:none"))
		f.writeIf("r", matches(isNew, absent, compare("d:empty", store.Equal, "")), true, put("e:all", ""))
		f.writeIf("r", matches(compare("v:a", store.Equal, "old")), false, put("e:old version", ""))
		f.writeIf("r", matches(store.ColumnAbsent(column("d:empty"))), false, put("e:empty is not absent", ""))
		f.writeIf("r", matches(isNew, store.Any{store.FamilyIs("kept"), store.FamilyIs("v")}), true, put("e:in scope", ""))
		f.writeIf("r", matches(absent, store.Any{store.FamilyIs("kept")}), false, put("e:out of scope", ""))
		f.writeIf("s", matches(absent), false, put("e:absent row", ""))
		f.wantRead(store.Selection{Families: []string{"e"}}, "r e:all=", "r e:in scope=")
	}},
	{"every sort of mutation in one batch", func(f fixture) {
		sorts := []store.Mutation{
			{Edits: []store.Edit{put("d:b", "put")}},
			{Edits: []store.Edit{marker(store.DeleteFamily, "d", store.Now)}},
			{Edits: []store.Edit{put("d:b", "both"), marker(store.DeleteColumn, "d:a", store.Now)}},
			{Increments: []store.Increment{{Column: column("d:n"), By: 7}}},
		}
		conditions := []store.Condition{nil, cellIs("d:a", "x"), cellIs("d:a", "y"), matches(compare("d:a", store.Equal, "x")), matches(compare("d:a", store.Equal, "y"))}
		var batch []store.Mutation
		for i, condition := range conditions {
			for j, m := range sorts {
				m.Key, m.If = f.key(fmt.Sprint(j, i)), condition
				f.write(fmt.Sprint(j, i), putAt("d:a", 1, "x"))
				batch = append(batch, m)
			}
		}
		for n, o := range f.store.Mutate(f.Context(), f.table, batch) {
			i, j := n/len(sorts), n%len(sorts)
			row, holds := fmt.Sprint(j, i), []bool{true, true, false, true, false}[i]
			must(f.T, o.Err)
			equal(f.T, row+" applied", o.Applied, holds)
			unchanged, seven := row+" d:a@1=x", row+" d:n="+counter(7)
			want, incremented := []string{unchanged}, []string(nil)
			if holds {
				want = [][]string{{unchanged, row + " d:b=put"}, nil, {row + " d:b=both"}, {unchanged, seven}}[j]
				incremented = [][]string{nil, nil, nil, {seven}}[j]
			}
			f.wantCells(f.get(store.Selection{}, row), want...)
			f.wantCells(o.Incremented, incremented...)
		}
	}},
	{"a put is lifted to the cell that was read", func(f fixture) {
		future := inAnHour()
		for _, row := range []string{"cell", "chosen", "delete", "first cell", "later cell"} {
			f.write(row, putAt("d:b", future, "old"))
		}
		f.write("later cell", putAt("d:a", 1, "first"))
		isOld := matches(compare("d:b", store.Equal, "old"))

		f.writeIf("cell", cellIs("d:b", "old"), true, put("d:b", "new"))
		f.writeIf("chosen", cellIs("d:b", "old"), true, putAt("d:b", 5, "new"))
		f.writeIf("delete", cellIs("d:b", "old"), true, marker(store.DeleteColumn, "d:b", store.Now))
		// A filter reads the whole row, and only its first cell lifts the put.
		f.writeIf("first cell", isOld, true, put("d:b", "new"))
		f.writeIf("later cell", isOld, true, put("d:b", "new"))

		f.wantRead(store.Selection{Columns: columns("d:b")},
			"cell d:b=new", "chosen d:b=old", "delete d:b=old", "first cell d:b=new", "later cell d:b=old")
		equal(f.T, "lifted timestamp", f.cell("cell", "d:b").Timestamp, future)
	}},
	{"unknown family", func(f fixture) {
		o := f.mutate(store.Mutation{Key: f.key("r"), If: cellIs("none:a", ""), Edits: []store.Edit{put("d:a", "x")}})
		wantError(f.T, "condition", o.Err, store.ErrNoFamily)
		f.wantRead(store.Selection{})
	}},
	{"a race has one winner", func(f fixture) {
		var wins [20]atomic.Int32
		var racers sync.WaitGroup
		for racer := range 4 {
			racers.Go(func() {
				for row := range wins {
					o := f.mutate(store.Mutation{Key: f.key(fmt.Sprint(row)), If: cellIs("d:a", ""), Edits: []store.Edit{put("d:a", fmt.Sprint(racer))}})
					if o.Err != nil {
						f.Error(o.Err)
					} else if o.Applied {
						wins[row].Add(1)
					}
				}
			})
		}
		racers.Wait()
		for row := range wins {
			equal(f.T, fmt.Sprint("winners of row ", row), wins[row].Load(), 1)
		}
	}},
}
