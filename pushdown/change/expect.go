package change

import (
	"bytes"
	"slices"

	"hsql/store"
)

// ExpectationKind is what an Expectation says of a stored row.
type ExpectationKind uint8

// The kinds.
const (
	CellHolds   ExpectationKind = iota // the cell has the bytes of Value
	CellPresent                        // the cell exists
	CellAbsent                         // the cell does not exist
	RowPresent                         // Scope has a cell
	RowAbsent                          // Scope has no cell; HBase can only test that Column, the guard, has none
	DeltaCount                         // the counter whose base is Column has as many deltas as Value says; HBase cannot test it
	MemberCount                        // the same for the cells under the prefix Column
)

// Expectation is a fact about the stored row that a Draft relies on.
type Expectation struct {
	Kind   ExpectationKind
	Column store.Column
	// Version is the cell's timestamp, or store.Now for the column's newest cell.
	Version int64
	Value   []byte
	// Scope is families, or nil for all.
	Scope []string
}

// MaxTests is how many cells one condition tests. HBase runs each test on each cell.
const MaxTests = 1000

// asFound returns the expectation that a cell stays as it is in cells.
func asFound(cells Cells, v version) Expectation {
	if c := cells.Find(v.column, v.timestamp); c != nil {
		return Expectation{Kind: CellHolds, Column: v.column, Version: v.timestamp, Value: c.Value}
	}
	return Expectation{Kind: CellAbsent, Column: v.column, Version: v.timestamp}
}

// HoldsFor reports whether stored meets all of d's expectations.
func (d *Draft) HoldsFor(stored Cells) bool {
	return !slices.ContainsFunc(d.Expects, func(e Expectation) bool { return !e.holdsFor(stored) })
}

func (e *Expectation) holdsFor(stored Cells) bool {
	switch e.Kind {
	case RowPresent, RowAbsent:
		return stored.anyIn(e.Scope) == (e.Kind == RowPresent)
	case DeltaCount:
		return bytes.Equal(countOf(deltasOf(stored, e.Column)), e.Value)
	case MemberCount:
		return bytes.Equal(countOf(slices.Clone(stored.Prefixed(e.Column)).Newest(1)), e.Value)
	}
	c := stored.Find(e.Column, e.Version)
	if c == nil {
		return e.Kind == CellAbsent
	}
	return e.Kind == CellPresent || e.Kind == CellHolds && bytes.Equal(c.Value, e.Value)
}

// distinct drops, in place, the expectations that repeat an earlier one.
func distinct(expects []Expectation) []Expectation {
	type subject struct {
		kind ExpectationKind
		cell version
	}
	first := make(map[subject]Expectation, len(expects))
	return slices.DeleteFunc(expects, func(e Expectation) bool {
		about := subject{e.Kind, version{e.Column, e.Version}}
		earlier, seen := first[about]
		if !seen {
			first[about] = e
		}
		return seen && bytes.Equal(earlier.Value, e.Value) && slices.Equal(earlier.Scope, e.Scope)
	})
}

// condition returns as much of the expectations as HBase can test under the row's lock.
func condition(expects []Expectation, stored Cells, now int64) store.Condition {
	var tests []store.ColumnValue
	var row *Expectation
	needsCell := false
	for i := range expects {
		e := &expects[i]
		switch {
		case e.Kind == RowPresent:
			row = e
		case e.Kind == DeltaCount, e.Kind == MemberCount, len(tests) == MaxTests, !e.concernsNewest(stored):
		case e.Kind == CellHolds:
			tests, needsCell = append(tests, store.ColumnValue{Column: e.Column, Op: store.Equal, Value: e.Value}), true
		case e.Kind == CellPresent:
			tests, needsCell = append(tests, store.ColumnValue{Column: e.Column, Op: store.GreaterOrEqual}), true
		default:
			tests = append(tests, store.ColumnAbsent(e.Column))
		}
	}
	switch {
	case needsCell && len(tests) == 1 && len(tests[0].Value) > 0:
		return store.CellIs{Column: tests[0].Column, Value: tests[0].Value}
	case needsCell:
		return store.RowMatches{Filter: allOf(seekTo(tests), tests, newestOf(tests, stored, now))}
	case row != nil && len(tests) == 0 && row.Scope != nil:
		return store.RowMatches{Filter: store.All{inFamilies(row.Scope), store.FirstCell{}}}
	case row != nil:
		return store.RowMatches{Filter: allOf(nil, tests, inFamilies(row.Scope))}
	case len(tests) > 0:
		// The row may be absent, and then no filter matches. One cell has to stand guard for all.
		return store.CellIs{Column: tests[0].Column}
	}
	return nil
}

// concernsNewest reports whether e is about the one version of its column that HBase can test.
func (e *Expectation) concernsNewest(stored Cells) bool {
	if e.Kind == RowAbsent || e.Version == store.Now {
		return true
	}
	newest := stored.Find(e.Column, store.Now)
	return newest == nil || newest.Timestamp == e.Version
}

// allOf joins the filters. A filter of cells that comes first hides the cells it drops from the tests.
func allOf(first store.Filter, tests []store.ColumnValue, last store.Filter) store.Filter {
	all := make(store.All, 0, len(tests)+1)
	if first != nil {
		all = append(all, first)
	}
	for _, test := range tests {
		all = append(all, test)
	}
	if last != nil {
		all = append(all, last)
	}
	if len(all) == 0 {
		return store.FirstCell{}
	}
	return all
}

// newestOf returns a filter that leaves only the newest of the tested cells, or nil. HBase dates a put
// no earlier than the first cell that its condition returns, so this one cannot be hidden even if the
// gateway's clock is ahead of the server's. Cells known to be ahead are dateAhead's concern.
func newestOf(tests []store.ColumnValue, stored Cells, now int64) store.Filter {
	var newest *store.Cell
	for _, test := range tests {
		if c := stored.Find(test.Column, store.Now); c != nil && c.Timestamp <= now && (newest == nil || c.Timestamp > newest.Timestamp) {
			newest = c
		}
	}
	if newest == nil {
		return nil
	}
	// FamilyIs alone would skip the rest of another family, which the tests have yet to see.
	never := store.QualifierIs(store.KeyAfter(newest.Qualifier))
	return store.All{store.QualifierIs(newest.Qualifier), store.Any{store.FamilyIs(newest.Family), never}}
}

// seekTo returns a filter that spares many tests the rest of a wide row, or nil for a few.
func seekTo(tests []store.ColumnValue) store.Filter {
	const few = 16
	if len(tests) <= few {
		return nil
	}
	low, high := tests[0].Column.Qualifier, ""
	for _, test := range tests {
		low, high = min(low, test.Column.Qualifier), max(high, test.Column.Qualifier)
	}
	return store.QualifierRange{Start: []byte(low), Stop: store.KeyAfter([]byte(high))}
}

func inFamilies(scope []string) store.Filter {
	if scope == nil {
		return nil
	}
	families := make(store.Any, len(scope))
	for i, family := range scope {
		families[i] = store.FamilyIs(family)
	}
	return families
}
