package pushdown_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"hsql/internal/mappingtest"
	"hsql/pushdown"
	"hsql/value"
	"hsql/value/valuetest"
)

// Whatever form a vector has, a Matcher keeps the rows that Matches wants one by one.
func TestMatcherAgreesWithMatches(t *testing.T) {
	l := mappingtest.Layout(t, "t", "(k BIGINT KEY, u BIGINT UNSIGNED FROM 'd:u', f DOUBLE FROM 'd:f', s VARBINARY(3) FROM 'd:s')")
	columns := []int{0, 1, 2, 3}
	rapid.Check(t, func(t *rapid.T) {
		pools := make([][]value.Value, len(columns))
		batch, rows := l.NewBatch(columns), make([]value.Row, rapid.IntRange(1, 60).Draw(t, "rows"))
		batch.Len = len(rows)
		for _, column := range columns {
			pools[column] = rapid.SliceOfN(valuetest.Values(l.Type(column)), 2, 6).Draw(t, "pool")
			held := slices.Clone(pools[column][1:])
			if rapid.Bool().Draw(t, "nulls") {
				held = append(held, value.Null)
			}
			for i := range rows {
				rows[i] = append(rows[i], rapid.SampledFrom(held).Draw(t, "value"))
				batch.Columns[column].Append(rows[i][column])
			}
			if rapid.Bool().Draw(t, "cached") {
				asCached(&batch.Columns[column])
			}
		}
		where := drawPredicate(t, 2, func() pushdown.Predicate {
			column := rapid.SampledFrom(columns).Draw(t, "column")
			bound := func() value.Bound {
				v := rapid.SampledFrom(pools[column]).Draw(t, "bound")
				return rapid.SampledFrom([]value.Bound{value.Including(v), value.Excluding(v), {}}).Draw(t, "edge")
			}
			intervals := make([]value.Interval, rapid.IntRange(0, 3).Draw(t, "intervals"))
			for i := range intervals {
				if intervals[i] = (value.Interval{Low: bound(), High: bound()}); rapid.Bool().Draw(t, "point") {
					intervals[i] = value.Point(rapid.SampledFrom(pools[column]).Draw(t, "at"))
				}
			}
			return pushdown.In{Column: column, Values: value.NewSet(l.Type(column).Class(), intervals...), OrNull: rapid.Bool().Draw(t, "or null")}
		})
		var all, want []int
		for i, row := range rows {
			if all = append(all, i); pushdown.Matches(where, row) {
				want = append(want, i)
			}
		}
		if got := pushdown.NewMatcher(l, where, columns)(batch, all); !slices.Equal(got, want) {
			t.Fatalf("got rows %v, want %v", got, want)
		}
	})
}

func drawPredicate(t *rapid.T, depth int, leaf func() pushdown.Predicate) pushdown.Predicate {
	if depth == 0 || rapid.Bool().Draw(t, "leaf") {
		return leaf()
	}
	children := make([]pushdown.Predicate, rapid.SampledFrom([]int{2, 3, 12}).Draw(t, "children"))
	for i := range children {
		children[i] = drawPredicate(t, depth-1, leaf)
	}
	if rapid.Bool().Draw(t, "or") {
		return pushdown.Or(children)
	}
	return pushdown.And(children)
}

// asCached gives a vector a summary, and one of strings a dictionary.
func asCached(v *value.Vector) {
	class := v.Type.Class()
	var values []value.Value
	for row, null := range v.Nulls {
		if !null {
			values = append(values, v.At(row))
		}
	}
	summary := &value.Summary{Min: value.Null, Max: value.Null, HasNulls: v.HasNulls()}
	if v.Summary = summary; values == nil {
		return
	}
	slices.SortFunc(values, class.Compare)
	values = slices.CompactFunc(values, value.Value.Identical)
	if summary.Min, summary.Max = values[0], values[len(values)-1]; class != value.String {
		return
	}
	dictionary := value.NewVector(v.Type)
	for _, entry := range values {
		dictionary.Append(entry)
	}
	for row := range v.Nulls {
		v.Codes = append(v.Codes, uint16(max(0, slices.IndexFunc(values, v.At(row).Identical))))
	}
	v.Dictionary, v.Data, v.Ends = &dictionary, nil, nil
}
