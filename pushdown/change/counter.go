package change

import (
	"encoding/binary"
	"slices"

	"hsql/mapping/counter"
	"hsql/store"
	"hsql/value"
)

// Add returns d, which only adds to readless counters, with row's values in the given ones added too.
// Amounts for one counter share a delta as long as their sum fits it.
func (s *Shape) Add(d Draft, counters []int, row value.Row) Draft {
	d.Edits = slices.Clone(d.Edits)
	for _, column := range counters {
		base, amount := s.baseOf(column), counter.Delta(row[column].Word)
		if i := slices.IndexFunc(d.Edits, func(e store.Edit) bool {
			return e.Column.Family == base.Family && counter.IsDeltaOf(base.Qualifier, e.Column.Qualifier)
		}); i >= 0 {
			var sum counter.Sum
			sum.AddDelta(d.Edits[i].Value)
			sum.AddDelta(amount)
			if both, err := sum.Total(); err == nil {
				d.Edits[i].Value = counter.Delta(both)
				continue
			}
		}
		d.Edits = append(d.Edits, put(counter.NewDelta(base), amount))
	}
	return d
}

// Fold returns the draft that moves a counter's deltas into its base. It is empty unless they are
// many and have a total.
func (s *Shape) Fold(key []byte, cells Cells, column int) Draft {
	base := s.baseOf(column)
	sum := sumOf(cells, base)
	total, err := sum.Total()
	if err != nil || sum.Deltas < counter.Crowd {
		return Draft{Key: key}
	}
	return Draft{Key: key, Edits: assignCounter(cells, base, total), Expects: watchCounter(cells, base)}
}

func (s *Shape) baseOf(column int) store.Column { return s.Mapping.Columns[column].Source.Cell }

// counterAt returns the readless counter whose base is that cell, or -1.
func (s *Shape) counterAt(cell store.Column) int {
	for _, column := range s.Readless {
		if s.baseOf(column) == cell {
			return column
		}
	}
	return -1
}

func sumOf(cells Cells, base store.Column) (sum counter.Sum) {
	own := cells.Prefixed(base)
	for i := range own {
		sum.Add(base, &own[i])
	}
	return sum
}

func deltasOf(cells Cells, base store.Column) Cells {
	return slices.DeleteFunc(slices.Clone(cells.Prefixed(base)), func(c store.Cell) bool { return !counter.IsDeltaOf(base.Qualifier, c.Qualifier) })
}

// assignCounter returns the edits that make a counter with those cells hold total. A delta that is
// put meanwhile stays, as if it had come afterwards.
func assignCounter(cells Cells, base store.Column, total int64) []store.Edit {
	return append(sweep(cells, base), put(base, counter.Base(total)), newToken(base))
}

// sweep deletes each delta by its own timestamp, so that no clock can make a marker miss one.
func sweep(cells Cells, base store.Column) (edits []store.Edit) {
	for _, delta := range deltasOf(cells, base) {
		edits = append(edits, store.Edit{Kind: store.DeleteVersion, Column: ColumnOf(&delta), Timestamp: delta.Timestamp})
	}
	return edits
}

func newToken(base store.Column) store.Edit { return put(counter.Token(base), counter.NewToken()) }

// watchCounter returns the expectations that a counter stays as it is in cells.
func watchCounter(cells Cells, base store.Column) []Expectation {
	deltas, token := deltasOf(cells, base), asFound(cells, version{counter.Token(base), store.Now})
	expects := []Expectation{token}
	if token.Kind == CellAbsent {
		// A token is also absent after the row has been deleted, which the other cells would show.
		expects = append(expects, asFound(cells, version{base, store.Now}))
		if len(deltas) > 0 {
			expects = append(expects, asFound(cells, version{ColumnOf(&deltas[0]), store.Now}))
		}
	}
	return append(expects, Expectation{Kind: DeltaCount, Column: base, Version: store.Now, Value: countOf(deltas)})
}

func countOf(cells Cells) []byte { return binary.AppendUvarint(nil, uint64(len(cells))) }

func put(column store.Column, content []byte) store.Edit {
	return store.Edit{Kind: store.Put, Column: column, Value: content, Timestamp: store.Now}
}
