package write_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"

	"hsql/store"
	"hsql/table/write"
	"hsql/value"
)

// callsPerBatch allows for HBase's store, which spreads a batch over several calls at once.
const callsPerBatch = 16

func TestRoundTrips(t *testing.T) {
	onBothStores(t, scenarios{"": func(t *testing.T, f *fixture) {
		m, meter := f.mapping(t, plainColumns).metered()
		one, many := row{"one", 1, "x", 1}, numbered(1000)
		upsert := adding(m.source(many...), 1)
		upsert.Verb = write.Insert
		for _, step := range []struct {
			name      string
			statement func() write.Statement
			rpcs      int64
		}{
			{"insert one", func() write.Statement { return write.Statement{Verb: write.Insert, Source: m.source(one)} }, 2},
			{"replace one", func() write.Statement { return write.Statement{Verb: write.Replace, Source: m.source(one)} }, 1},
			{"update one", func() write.Statement { return adding(m.source(one), 1, 3) }, 2},
			{"delete one", func() write.Statement { return write.Statement{Verb: write.Delete, Source: m.source(one)} }, 2},
			{"insert many", func() write.Statement { return write.Statement{Verb: write.Insert, Source: m.source(many...)} }, 2},
			{"replace many", func() write.Statement { return write.Statement{Verb: write.Replace, Source: m.source(many...)} }, 1},
			{"upsert many", func() write.Statement { return upsert }, 3},
			{"update scanned", func() write.Statement { return adding(m.scanned(), 1, 3) }, 1},
			{"delete scanned", func() write.Statement { return write.Statement{Verb: write.Delete, Source: m.scanned()} }, 1},
		} {
			meter.RPCs.Store(0)
			result, err := m.run(step.statement())
			most := step.rpcs
			if f.cluster != nil && !strings.HasSuffix(step.name, "one") {
				most *= callsPerBatch
			}
			if got := meter.RPCs.Load(); err != nil || got < step.rpcs || got > most || result[write.Missed]+result[write.Unchanged] > 0 {
				t.Errorf("%s: %d RPCs, want %d; result %v, %v", step.name, got, step.rpcs, result, err)
			}
		}
		m.wantRows()
	}})
}

func allFail(mutations []store.Mutation, err error) []store.Outcome {
	return slices.Repeat([]store.Outcome{{Err: err}}, len(mutations))
}

func allApplied(mutations []store.Mutation) []store.Outcome {
	return slices.Repeat([]store.Outcome{{Applied: true}}, len(mutations))
}

func TestOneRowReplaceAllocatesLittle(t *testing.T) {
	m := embeddedFixture(t).mapping(t, plainColumns)
	m = m.through(hooked{m.store, allApplied}, write.Limits{})
	one := row{"k", 1, "x", 1}
	if got := testing.AllocsPerRun(100, func() { m.must(write.Replace, one) }); got > 28 {
		t.Errorf("%v allocations, with the test's own", got)
	}
}

func TestStatementIsCheckedWholeBeforeItIsSent(t *testing.T) {
	m := embeddedFixture(t).mapping(t, "k VARCHAR(16000) KEY, n BIGINT FROM 'a:n', s LONGTEXT FROM 'a:s', o BIGINT FROM 'b:o'")
	m.must(write.Insert, row{"taken"})
	for name, last := range map[string]row{
		"stored key":   {"taken"},
		"repeated key": {"000007"},
		"large cell":   {"big", 1, strings.Repeat("x", store.MaxCellBytes)},
		"large key":    {strings.Repeat("€", 11000)},
		"NULL key":     {nil, 1},
	} {
		_, err := m.do(write.Insert, append(numbered(9000), last)...)
		if _, partial := errors.AsType[*write.PartialError](err); err == nil || partial {
			t.Errorf("%s: got %v", name, err)
		}
		m.wantRows("taken NULL NULL NULL")
	}
}

func TestFailureSaysHowFarItGot(t *testing.T) {
	f := embeddedFixture(t)
	t.Run("beyond the budget", func(t *testing.T) {
		m := f.mapping(t, plainColumns).through(f.store, write.Limits{StatementBytes: 100 << 10})
		_, err := m.do(write.Insert, append(numbered(500), row{"000000"})...)
		_ = wantError[*write.DuplicateError](t, err)
		if partial := wantError[*write.PartialError](t, err); partial.Written != int64(len(m.rows())) {
			t.Errorf("%v, but %d rows are stored", err, len(m.rows()))
		}
	})
	t.Run("an unknown outcome is not sent again", func(t *testing.T) {
		m := f.mapping(t, plainColumns)
		m.must(write.Insert, row{"k", 0})
		lossy := m.through(hooked{f.store, func(ms []store.Mutation) []store.Outcome {
			f.store.Mutate(t.Context(), f.table, ms)
			return allFail(ms, store.ErrUnknownOutcome)
		}}, write.Limits{})
		_, err := lossy.run(adding(m.source(row{"k"}), 1))
		wantIs(t, err, store.ErrUnknownOutcome)
		if partial := wantError[*write.PartialError](t, err); partial.Written != 0 || partial.Unknown != 1 {
			t.Error(err)
		}
		m.wantRows("k 1 NULL NULL")
	})
	t.Run("a killed statement sends nothing more", func(t *testing.T) {
		m := f.mapping(t, plainColumns)
		var kill context.CancelFunc
		m.ctx, kill = context.WithCancel(m.ctx)
		defer kill()
		batches := 0
		_, err := m.through(hooked{f.store, func(ms []store.Mutation) []store.Outcome {
			batches++
			kill()
			return allApplied(ms)
		}}, write.Limits{}).do(write.Replace, numbered(9000)...)
		wantIs(t, err, context.Canceled)
		if partial := wantError[*write.PartialError](t, err); batches != 1 || partial.Written != 4000 {
			t.Errorf("%d batches, then %v", batches, err)
		}
	})
}

func TestStatementNeverMeetsItsOwnRows(t *testing.T) {
	f := embeddedFixture(t)
	for _, inTx := range []bool{false, true} {
		m := f.mapping(t, plainColumns).through(f.store, write.Limits{StatementBytes: 10 << 10})
		m.must(write.Insert, numbered(50)...)
		if inTx {
			m = m.begin()
		}
		next := 0
		result, err := m.run(write.Statement{Verb: write.Insert, SourceSeesWrites: true, Source: func() (write.Item, error) {
			if next++; next > len(m.rows()) || next > 200 {
				return write.Item{}, io.EOF
			}
			return m.source(row{fmt.Sprint("copy", next), 0, ""})()
		}})
		if rows := m.rows(); err != nil || result[write.Inserted] != 50 || rows[99] != "copy9 0  NULL" {
			t.Errorf("in a transaction %t: %v, %v, last row %q", inTx, result, err, rows[99])
		}
	}
}

func TestLongStatementTakesConstantMemory(t *testing.T) {
	m := embeddedFixture(t).mapping(t, plainColumns)
	var heaps []uint64
	m = m.through(hooked{m.store, allApplied}, write.Limits{StatementBytes: 1 << 20})
	const rows = 200_000
	n := 0
	result, err := m.run(write.Statement{Verb: write.Replace, SourceSeesWrites: true, Source: func() (write.Item, error) {
		if n++; n > rows {
			return write.Item{}, io.EOF
		}
		return m.source(row{fmt.Sprint(n), n, "x", n})()
	}, Done: func(item write.Item, _ value.Row, _ write.Effect) error {
		if n := item.Row[1].Word; n == rows/10 || n == rows-1 {
			var stats runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&stats)
			heaps = append(heaps, stats.HeapAlloc)
		}
		return nil
	}})
	if err != nil || result[write.Inserted] != rows || heaps[1] > heaps[0]+2<<20 {
		t.Errorf("%v, %v; the heap held %d bytes after a tenth and at the end", result, err, heaps)
	}
}

func TestLimitGoesOnPastRowsThatWereTaken(t *testing.T) {
	m := embeddedFixture(t).mapping(t, plainColumns)
	m.must(write.Insert, row{"a", 0}, row{"b", 0}, row{"c", 0})
	claim := adding(m.scanned(), 1)
	claim.Limit, claim.Revise = 1, func(_ write.Item, r value.Row) (bool, error) {
		r[1].Word++
		return r[1].Word == 1, nil
	}
	m.mustSet(row{"a"}, "n", 7)
	if result, err := m.run(claim); err != nil || result[write.Updated] != 1 {
		t.Fatal(result, err)
	}
	m.wantRows("a 7 NULL NULL", "b 1 NULL NULL", "c 0 NULL NULL")
}
