package write_test

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"hsql/store"
	"hsql/table/write"
	"hsql/value"
)

func TestCommitNoticesOtherWriters(t *testing.T) {
	update := func(tx mapped) { tx.mustSet(row{"k"}, "n", 2) }
	watch := func(tx mapped) {
		item, _ := tx.scanned()()
		if err := tx.tx.Watch(tx.layout, item.Cells); err != nil {
			tx.t.Fatal(err)
		}
	}
	changeOther := func(m mapped) { m.mustSet(row{"k"}, "s", "theirs") }
	remove := func(m mapped) { m.must(write.Delete, row{"k"}) }
	insert := func(m mapped) { m.must(write.Insert, row{"new", 1}) }
	all := scenarios{}
	for name, c := range map[string]struct{ own, theirs func(mapped) }{
		"update and update": {update, changeOther},
		"update and delete": {update, remove},
		"delete and update": {remove, changeOther},
		"watch and update":  {watch, changeOther},
		"watch and delete":  {watch, remove},
		"insert and insert": {insert, insert},
	} {
		all[name] = func(t *testing.T, f *fixture) {
			m := f.mapping(t, plainColumns)
			m.must(write.Insert, row{"k", 1})
			tx := m.begin()
			c.own(tx)
			tx.must(write.Replace, row{"bystander", 1})
			c.theirs(m)
			before := m.rows()
			err := tx.tx.Commit(t.Context())
			if _, partial := errors.AsType[*write.PartialError](err); partial || !errors.Is(err, write.ErrConflict) {
				t.Fatalf("got %v, want a conflict with nothing written", err)
			}
			m.wantRows(before...)
		}
	}
	all["a change during the commit"] = func(t *testing.T, f *fixture) {
		m := f.mapping(t, plainColumns)
		m.must(write.Insert, row{"k", 1})
		tx := m.interrupted(func() { changeOther(m) }).begin()
		update(tx)
		insert(tx)
		err := tx.tx.Commit(t.Context())
		if wantIs(t, err, write.ErrConflict); wantError[*write.PartialError](t, err).Written != 1 {
			t.Error(err)
		}
		m.wantRows("k 1 theirs NULL", "new 1 NULL NULL")
	}
	all["a blind write conflicts with nothing"] = func(t *testing.T, f *fixture) {
		m := f.mapping(t, plainColumns)
		m.must(write.Insert, row{"k", 1})
		tx := m.begin()
		tx.must(write.Replace, row{"k", 5})
		update(tx)
		changeOther(m)
		if err := tx.tx.Commit(t.Context()); err != nil {
			t.Fatal(err)
		}
		m.wantRows("k 2 NULL NULL")
	}
	onBothStores(t, all)
}

func TestTransactionLimits(t *testing.T) {
	f := embeddedFixture(t)
	m := f.mapping(t, plainColumns).through(f.store, write.Limits{TransactionBytes: 64 << 10}).begin()
	m.must(write.Insert, row{"k", 0})
	_, err := m.do(write.Insert, numbered(1000)...)
	wantIs(t, err, write.ErrTxTooLarge)
	for range 1000 { // rewriting one row takes no more room
		if _, err := m.run(adding(m.source(row{"k"}), 1)); err != nil {
			t.Fatal(err)
		}
	}
	m.wantRows("k 1000 NULL NULL")
	m.tx.ReadOnly = true
	_, err = m.do(write.Delete, row{"k"})
	wantIs(t, err, write.ErrReadOnlyTx)
}

// model is a table as a map, to hold statements and transactions against.
type model map[string][3]any

func (t model) rows() (rows []string) {
	for _, key := range slices.Sorted(maps.Keys(t)) {
		text := key
		for _, v := range t[key] {
			if v == nil {
				v = "NULL"
			}
			text += fmt.Sprint(" ", v)
		}
		rows = append(rows, text)
	}
	return rows
}

// The test's own failures go to rapid, which shrinks them.
type reporter struct {
	testing.TB
	rapid *rapid.T
}

func (r reporter) Fatal(args ...any)                 { r.rapid.Fatal(args...) }
func (r reporter) Fatalf(format string, args ...any) { r.rapid.Fatalf(format, args...) }

func TestWritesMatchAModel(t *testing.T) {
	f := embeddedFixture(t)
	keys := rapid.SampledFrom([]string{"a", "b", "c", "d", "e"})
	numbers, texts := rapid.SampledFrom([]any{nil, 0, 1}), rapid.SampledFrom([]any{nil, "", "x"})
	rapid.Check(t, func(r *rapid.T) {
		outside := f.mapping(reporter{t, r}, plainColumns)
		outside.layout.Mapping.Owned = rapid.Bool().Draw(r, "owned")
		m, now := outside, model{}
		var committed, saved model
		put := func(verb write.Verb) func(*rapid.T) {
			return func(r *rapid.T) {
				next, duplicate := maps.Clone(now), false
				var rows []row
				for range rapid.IntRange(1, 3).Draw(r, "rows") {
					key, values := keys.Draw(r, "key"), [3]any{numbers.Draw(r, "n"), texts.Draw(r, "s"), numbers.Draw(r, "o")}
					_, taken := next[key]
					duplicate = duplicate || taken && verb == write.Insert
					next[key], rows = values, append(rows, append(row{key}, values[:]...))
				}
				if _, err := m.do(verb, rows...); (err != nil) != duplicate {
					r.Fatalf("got %v, duplicate %t", err, duplicate)
				} else if err == nil {
					now = next
				}
			}
		}
		r.Repeat(map[string]func(*rapid.T){
			"insert":  put(write.Insert),
			"replace": put(write.Replace),
			"delete": func(r *rapid.T) {
				key := keys.Draw(r, "key")
				m.must(write.Delete, row{key})
				delete(now, key)
			},
			"update": func(r *rapid.T) {
				key, to, n, s := keys.Draw(r, "key"), keys.Draw(r, "to"), numbers.Draw(r, "n"), texts.Draw(r, "s")
				old, exists := now[key]
				if rapid.Bool().Draw(r, "stays") {
					to = key
				}
				_, taken := now[to]
				if _, err := m.set(row{key}, "k", to, "n", n, "s", s); (err != nil) != (exists && taken && to != key) {
					r.Fatalf("got %v", err)
				} else if exists && err == nil {
					delete(now, key)
					now[to] = [3]any{n, s, old[2]}
				}
			},
			"begin or end": func(r *rapid.T) {
				if saved = nil; m.tx == nil {
					m, committed = m.begin(), maps.Clone(now)
					return
				} else if !rapid.Bool().Draw(r, "commit") {
					now = committed
				} else if err := m.tx.Commit(m.ctx); err != nil {
					r.Fatal(err)
				}
				m = outside
			},
			"savepoint": func(r *rapid.T) {
				if m.tx == nil {
					r.Skip()
				} else if saved == nil {
					m.tx.Savepoint("s")
					saved = maps.Clone(now)
				} else if now = maps.Clone(saved); m.tx.RollbackTo("S") != nil {
					r.Fatal("the savepoint is gone")
				}
			},
			"": func(r *rapid.T) {
				if m.wantRows(now.rows()...); m.tx != nil {
					outside.wantRows(committed.rows()...)
					checkLimitedScan(r, m, slices.Sorted(maps.Keys(now)))
				}
			},
		})
	})
}

// checkLimitedScan wants a transaction's scan to start with the right rows, and at least its limit of them.
func checkLimitedScan(r *rapid.T, m mapped, want []string) {
	prefix := m.layout.Key.Prefix
	scan := store.Scan{
		Table: m.table, Span: store.Span{Start: prefix, Stop: value.PrefixEnd(prefix)},
		Reverse: rapid.Bool().Draw(r, "reverse"), Limit: rapid.Int64Range(1, 3).Draw(r, "limit"), BatchRows: 1,
	}
	if scan.Reverse {
		slices.Reverse(want)
	}
	scanner := m.tx.Reader().Scan(m.ctx, scan)
	defer scanner.Close()
	var got []string
	for {
		block, err := scanner.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			r.Fatal(err)
		}
		for row := range block.Rows() {
			got = append(got, string(row.FirstKey()[len(prefix):]))
		}
	}
	if want = want[:min(len(want), max(len(got), int(scan.Limit)))]; len(got)+len(want) > 0 && !cmp.Equal(got, want) {
		r.Fatalf("got keys %q, want %q", got, want)
	}
}
