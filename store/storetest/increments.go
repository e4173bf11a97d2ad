package storetest

import (
	"encoding/binary"
	"errors"
	"math"
	"sync"

	"hsql/store"
)

func counter(n int64) string { return string(binary.BigEndian.AppendUint64(nil, uint64(n))) }

// increment adds to d:n and returns the new cell. Any goroutine may call it.
func (f fixture) increment(row string, by int64) store.Block {
	const name = "d:n"
	f.Helper()
	o := f.mutate(store.Mutation{Key: f.key(row), Increments: []store.Increment{{Column: column(name), By: by}}})
	if o.Err != nil || !o.Applied {
		f.Errorf("incrementing %s in row %q: %+v", name, row, o)
	}
	return o.Incremented
}

var incrementCases = []testCase{
	{"from zero and with wrapping", func(f fixture) {
		f.wantCells(f.increment("r", 0), "r d:n="+counter(0))
		f.wantRead(store.Selection{}, "r d:n="+counter(0))
		f.wantCells(f.increment("r", -2), "r d:n="+counter(-2))
		f.write("s", putAt("d:n", 1, counter(math.MaxInt64)))
		f.wantCells(f.increment("s", 1), "s d:n="+counter(math.MinInt64))
		f.write("t", putAt("d:n", 1, counter(5)), marker(store.DeleteColumn, "d:n", 1))
		f.wantCells(f.increment("t", 1), "t d:n="+counter(1))
	}},
	{"several columns", func(f fixture) {
		o := f.mutate(store.Mutation{Key: f.key("r"), Increments: []store.Increment{
			{Column: column("e:a"), By: 3}, {Column: column("d:b"), By: 2}, {Column: column("d:"), By: 1},
		}})
		must(f.T, o.Err)
		want := []string{"r d:=" + counter(1), "r d:b=" + counter(2), "r e:a=" + counter(3)}
		f.wantCells(o.Incremented, want...)
		f.wantRead(store.Selection{}, want...)
	}},
	{"a cell that is no counter", func(f fixture) {
		for _, value := range []string{"", "1234"} {
			f.write("r", putAt("d:b", 1, value))
			o := f.mutate(store.Mutation{Key: f.key("r"), Increments: []store.Increment{{Column: column("d:a"), By: 1}, {Column: column("d:b"), By: 1}}})
			if o.Applied || o.Err == nil || errors.Is(o.Err, store.ErrUnknownOutcome) {
				f.Errorf("incrementing %q: got %+v, want a plain failure", value, o)
			}
			f.wantRead(store.Selection{}, "r d:b@1="+value)
		}
	}},
	{"dated after the old cell", func(f fixture) {
		future := inAnHour()
		f.write("r", putAt("d:n", future, counter(1)))
		f.increment("r", 1)
		equal(f.T, "timestamp", f.cell("r", "d:n").Timestamp, future+1)
	}},
	{"none is lost", func(f fixture) {
		var callers sync.WaitGroup
		for range 8 {
			callers.Go(func() {
				for range 25 {
					f.increment("r", 1)
				}
			})
		}
		callers.Wait()
		f.wantRead(store.Selection{}, "r d:n="+counter(200))
	}},
}
