package table_test

import (
	"cmp"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"hsql/pushdown"
	"hsql/store"
	"hsql/table"
	"hsql/value"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the seed of the first random mapping")
	worlds    = flag.Uint64("worlds", 0, "how many random mappings to try")
)

// worldCount is a tenth of the usual under -short, which is how the race detector runs.
func worldCount(usual uint64) uint64 {
	if testing.Short() {
		usual /= 10
	}
	return cmp.Or(*worlds, usual)
}

func TestRandomQueriesOnEmbedded(t *testing.T) {
	tryWorlds(t, openEmbedded(t), worldCount(300), 80)
}

func TestRandomQueriesOnHBase(t *testing.T) { tryWorlds(t, openHBase(t), worldCount(8), 150) }

// tryWorlds demands that pushdown, a plain scan and a naive evaluation give the same rows.
func tryWorlds(t *testing.T, s store.Store, count uint64, queries int) {
	shapes := map[string]int{}
	for seed := *firstSeed; seed < *firstSeed+count; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			w := newWorld(t, s, seed)
			for range queries {
				q := w.query()
				for _, q.Plain = range []bool{false, true} {
					plan := mustPlan(t, w.layout, q)
					explained := strings.Join(plan.Explain(), "\n")
					got, err := readAll(t.Context(), s, plan, table.Options{})
					if err == nil {
						err = w.check(plan, got)
					}
					if err != nil {
						t.Fatalf("%v\nmapping %s\ncolumns %v, plain %t\n%s", err, w.definition, q.Columns, q.Plain, explained)
					}
					for _, shape := range planShapes {
						if strings.Contains(explained, shape) && len(got) > 0 {
							shapes[shape]++
						}
					}
				}
			}
		})
	}
	t.Log(shapes)
	if count >= 300 && len(shapes) < len(planShapes) {
		t.Errorf("of the plans %q, only these gave rows: %v", planShapes, shapes)
	}
}

var planShapes = []string{"get ", "key range", "skip scan", "fan out", "merging", "in reverse", "absent", "qualifier in", "from timestamp", "first cell OR"}

// wants evaluates a predicate without the code under test.
func (w *world) wants(where pushdown.Predicate, row value.Row) bool {
	switch where := where.(type) {
	case pushdown.And:
		return !slices.ContainsFunc(where, func(child pushdown.Predicate) bool { return !w.wants(child, row) })
	case pushdown.Or:
		return slices.ContainsFunc(where, func(child pushdown.Predicate) bool { return w.wants(child, row) })
	case pushdown.In:
		v, class := row[where.Column], w.layout.Type(where.Column).Class()
		if v.Null {
			return where.OrNull
		}
		admits := func(b value.Bound, side int) bool {
			return b.Edge == value.Unbounded || class.Compare(v, b.Value) == side || class.Compare(v, b.Value) == 0 && b.Edge == value.Inclusive
		}
		return slices.ContainsFunc(where.Values.Intervals(), func(iv value.Interval) bool { return admits(iv.Low, 1) && admits(iv.High, -1) })
	}
	return true
}

func (w *world) compare(order []pushdown.Order, a, b value.Row) int {
	for _, o := range order {
		x, y, c := a[o.Column], b[o.Column], 0
		switch {
		case x.Null && !y.Null:
			c = -1
		case !x.Null && y.Null:
			c = 1
		case !x.Null:
			c = w.layout.Type(o.Column).Class().Compare(x, y)
		}
		if o.Descending {
			c = -c
		}
		if c != 0 {
			return c
		}
	}
	return 0
}

// check says how the lines differ from the right answer, in which rows that tie may stand in any order.
func (w *world) check(plan *pushdown.Read, got []string) error {
	q := plan.Query
	want := slices.DeleteFunc(slices.Clone(w.rows), func(row value.Row) bool { return !w.wants(q.Where, row) })
	order, count := q.Order, len(want)
	if !plan.Sorted {
		order = nil
	} else if q.Limit > 0 {
		count = min(count, int(q.Limit))
	}
	if len(got) != count {
		return fmt.Errorf("got %d rows, want %d", len(got), count)
	}
	slices.SortFunc(want, func(a, b value.Row) int { return w.compare(order, a, b) })
	lines := make([]string, len(want))
	for i, row := range want {
		var literals []string
		for _, column := range q.Columns {
			literals = append(literals, w.layout.Type(column).Literal(row[column]))
		}
		lines[i] = strings.Join(literals, ", ")
	}
	for i, line := range got {
		at := slices.Index(lines[i:], line) + i
		if at < i || w.compare(order, want[i], want[at]) != 0 {
			return fmt.Errorf("row %d is (%s), want (%s) or one that ties with it", i, line, lines[i])
		}
		lines[at] = lines[i]
	}
	return nil
}
