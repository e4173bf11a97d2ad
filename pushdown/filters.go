package pushdown

import (
	"slices"

	"hsql/mapping"
	"hsql/store"
	"hsql/value"
)

const (
	// maxIntervals is the longest list of values that HBase is given for one column. It tries each
	// comparison on every cell, so a longer list is widened to one range.
	maxIntervals = 16
	// maxComparisons caps the filter as a whole.
	maxComparisons = 64
)

// rowFilter returns a filter that keeps at least the rows that a predicate wants, or nil for all
// rows. It takes its comparisons from a budget.
func (p *planner) rowFilter(where Predicate, budget *int) store.Filter {
	var filters []store.Filter
	switch where := where.(type) {
	case In:
		if *budget > 0 {
			return p.columnFilter(where, budget)
		}
	case And:
		for _, child := range where {
			filters = append(filters, p.rowFilter(child, budget))
		}
	case Or:
		before := *budget
		for _, child := range where {
			f := p.rowFilter(child, budget)
			if f == nil {
				*budget = before
				return nil
			}
			filters = append(filters, f)
		}
		return anyOf(filters...)
	}
	return allOf(filters...)
}

func (p *planner) columnFilter(in In, budget *int) store.Filter {
	m := p.Layout.Mapping
	column, c := &m.Columns[in.Column], in.constraint()
	if column.Source.Kind != mapping.FromCell || column.Source.Field > 0 || column.Counter != "" || !c.bound {
		return nil
	}
	cell, of := column.Source.Cell, p.Layout.Codec(in.Column)
	var choices []store.Filter
	if c.null {
		// These two read bytes as NULL that no comparison can describe.
		if m.Options.NullOnError || of.Traits().Nullable {
			return nil
		}
		choices = append(choices, store.ColumnAbsent(cell))
		if column.NullAs != nil {
			choices = append(choices, store.ColumnValue{Column: cell, Op: store.Equal, Value: []byte(*column.NullAs)})
		}
	}
	intervals := c.intervals()
	if len(intervals) > maxIntervals {
		intervals = c.extent()
	}
	for _, iv := range intervals {
		if !c.narrows() {
			choices = append(choices, comparisons(cell, iv))
			break
		}
		ranges, ok := of.Ranges(iv)
		if !ok || !of.Traits().Canonical {
			return nil
		}
		for _, r := range ranges {
			choices = append(choices, comparisons(cell, r.Bytes))
		}
	}
	*budget -= len(choices)
	return anyOf(choices...)
}

// comparisons returns the filter that keeps the rows whose cell is there and has bytes in iv.
func comparisons(cell store.Column, iv value.Interval) store.Filter {
	compare := func(b value.Bound, inclusive, exclusive store.Op) store.Filter {
		switch b.Edge {
		case value.Inclusive:
			return store.ColumnValue{Column: cell, Op: inclusive, Value: b.Value.Bytes}
		case value.Exclusive:
			return store.ColumnValue{Column: cell, Op: exclusive, Value: b.Value.Bytes}
		}
		return nil
	}
	switch {
	case value.String.IsPoint(iv):
		return compare(iv.Low, store.Equal, "")
	case iv.Low.Edge == value.Unbounded && iv.High.Edge == value.Unbounded:
		return store.ColumnValue{Column: cell, Op: store.GreaterOrEqual}
	}
	return allOf(compare(iv.Low, store.GreaterOrEqual, store.Greater), compare(iv.High, store.LessOrEqual, store.Less))
}

// allOf returns the filter that keeps what all of these keep, where nil keeps everything.
func allOf(filters ...store.Filter) store.Filter {
	var all store.All
	for _, f := range filters {
		if nested, ok := f.(store.All); ok {
			all = append(all, nested...)
		} else if f != nil {
			all = append(all, f)
		}
	}
	switch len(all) {
	case 0:
		return nil
	case 1:
		return all[0]
	}
	return all
}

// anyOf returns the filter that keeps what any of these keeps. HBase has none that keeps nothing, so
// for no filters it returns nil.
func anyOf(filters ...store.Filter) store.Filter {
	switch len(filters) {
	case 0:
		return nil
	case 1:
		return filters[0]
	}
	return store.Any(slices.Clone(filters))
}
