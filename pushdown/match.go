package pushdown

import (
	"maps"
	"slices"
	"sync"

	"hsql/mapping/layout"
	"hsql/value"
)

// Matches reports whether a predicate wants a row. For many rows, a Matcher is faster.
func Matches(where Predicate, row value.Row) bool {
	switch where := where.(type) {
	case In:
		return where.holds(row[where.Column])
	case And:
		return !slices.ContainsFunc(where, func(child Predicate) bool { return !Matches(child, row) })
	case Or:
		return slices.ContainsFunc(where, func(child Predicate) bool { return Matches(child, row) })
	}
	return true
}

func (in *In) holds(v value.Value) bool { return v.Null && in.OrNull || in.Values.Contains(v) }

// Matcher narrows rising positions in a batch, in place, to the rows that a predicate wants. It works
// a column at a time, and is safe for concurrent use.
type Matcher func(b *value.Batch, rows []int) []int

// NewMatcher returns the Matcher for batches of the given columns, which include all that the
// predicate tests. Its time per row grows only with the logarithm of a list of values or tuples.
func NewMatcher(l *layout.Layout, where Predicate, columns []int) Matcher {
	return matcherBuilder{l, columns}.build(where)
}

type matcherBuilder struct {
	layout  *layout.Layout
	columns []int
}

// shortList is the most alternatives that are tried one by one.
const shortList = 8

func (m matcherBuilder) build(where Predicate) Matcher {
	switch where := where.(type) {
	case In:
		return (&leaf{In: where, position: slices.Index(m.columns, where.Column), class: m.layout.Type(where.Column).Class()}).keep
	case And:
		return matchAll(m.buildEach(mergeLeaves(m.layout, where)))
	case Or:
		return m.lookUp(mergeLeaves(m.layout, where), m.columns)
	}
	return matchAll(nil)
}

func (m matcherBuilder) buildEach(children []Predicate) []Matcher {
	matchers := make([]Matcher, len(children))
	for i, child := range children {
		matchers[i] = m.build(child)
	}
	return matchers
}

func matchAll(matchers []Matcher) Matcher {
	if len(matchers) == 1 {
		return matchers[0]
	}
	return func(b *value.Batch, rows []int) []int {
		for i := 0; i < len(matchers) && len(rows) > 0; i++ {
			rows = matchers[i](b, rows)
		}
		return rows
	}
}

// tally is where matchAny notes the rows that its alternatives want.
type tally struct {
	wanted []bool
	trial  []int
}

var tallies = sync.Pool{New: func() any { return new(tally) }}

func matchAny(matchers []Matcher) Matcher {
	if len(matchers) == 1 {
		return matchers[0]
	}
	return func(b *value.Batch, rows []int) []int {
		if len(rows) == 1 {
			if slices.ContainsFunc(matchers, func(keep Matcher) bool { return len(keep(b, rows)) == 1 }) {
				return rows
			}
			return rows[:0]
		}
		t := tallies.Get().(*tally)
		defer tallies.Put(t)
		t.wanted = append(t.wanted[:0], make([]bool, b.Len)...)
		for _, keep := range matchers {
			t.trial = append(t.trial[:0], rows...)
			for _, row := range keep(b, t.trial) {
				t.wanted[row] = true
			}
		}
		return keepIf(rows, func(row int) bool { return t.wanted[row] })
	}
}

// mergeLeaves makes, in a long list, one leaf of those that test the same column.
func mergeLeaves[List interface {
	And | Or
	Predicate
}](l *layout.Layout, where List) List {
	if len(where) <= shortList {
		return where
	}
	merged := make(List, 0, len(where))
	leaves := map[int]List{}
	for _, child := range where {
		if in, ok := child.(In); ok {
			leaves[in.Column] = append(leaves[in.Column], child)
		} else {
			merged = append(merged, child)
		}
	}
	for _, column := range slices.Sorted(maps.Keys(leaves)) {
		if c := project(leaves[column], column, l.Type(column).Class()); c.bound {
			merged = append(merged, In{Column: column, Values: c.values, OrNull: c.null})
		} else {
			merged = append(merged, nil)
		}
	}
	return merged
}

// lookUp sorts the alternatives that pin one of the columns to a value by that value, so that a row
// meets only those that it can match. It does the same within each group for the later columns.
func (m matcherBuilder) lookUp(where Or, columns []int) Matcher {
	if len(where) <= shortList || len(columns) == 0 {
		return matchAny(m.buildEach(where))
	}
	type pinned struct {
		to    value.Value
		child Predicate
	}
	column, later := columns[0], columns[1:]
	class := m.layout.Type(column).Class()
	pins := make([]pinned, 0, len(where))
	var loose Or
	for _, child := range where {
		if c := project(child, column, class); !c.allowsNull() && len(c.intervals()) == 1 && class.IsPoint(c.intervals()[0]) {
			pins = append(pins, pinned{c.intervals()[0].Low.Value, child})
		} else {
			loose = append(loose, child)
		}
	}
	others := m.lookUp(loose, later)
	if len(pins) == 0 {
		return others
	}
	slices.SortFunc(pins, func(a, b pinned) int { return class.Compare(a.to, b.to) })
	var values []value.Value
	var groups []Matcher
	for len(pins) > 0 {
		to := pins[0].to
		var group Or
		for ; len(pins) > 0 && class.Compare(pins[0].to, to) == 0; pins = pins[1:] {
			group = append(group, pins[0].child)
		}
		values, groups = append(values, to), append(groups, m.lookUp(group, later))
	}
	position := slices.Index(m.columns, column)
	pinning := func(b *value.Batch, rows []int) []int {
		n := 0
		for at, row := range rows {
			i, found := slices.BinarySearchFunc(values, b.Columns[position].At(row), class.Compare)
			if found && len(groups[i](b, rows[at:at+1])) == 1 {
				rows[n] = row
				n++
			}
		}
		return rows[:n]
	}
	if len(loose) == 0 {
		return pinning
	}
	return matchAny([]Matcher{pinning, others})
}
