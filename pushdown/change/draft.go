package change

import (
	"slices"

	"hsql/store"
)

// Draft is what is to become of one HBase row. Copies of a Draft share memory that is never changed.
type Draft struct {
	Key []byte
	// Edits take effect in order, so a put after a marker survives it. No two have the same kind of
	// effect on one version, and each marker but DeleteVersion has the timestamp store.Now.
	Edits []store.Edit
	// Expects must hold of the stored row for the edits to be right.
	Expects []Expectation
}

// IsEmpty reports whether d neither writes nor expects anything.
func (d *Draft) IsEmpty() bool { return len(d.Edits) == 0 && len(d.Expects) == 0 }

// Size estimates the memory that d holds.
func (d *Draft) Size() int {
	const perDraft, perItem = 160, 96
	size := perDraft + len(d.Key) + perItem*(len(d.Edits)+len(d.Expects))
	for i := range d.Edits {
		size += len(d.Edits[i].Column.Qualifier) + len(d.Edits[i].Value)
	}
	for i := range d.Expects {
		size += len(d.Expects[i].Column.Qualifier) + len(d.Expects[i].Value)
	}
	return size
}

// Detach copies what d shares with the block that its row was read in, so that the block can go.
func (d *Draft) Detach() {
	d.Key, d.Expects = slices.Clone(d.Key), slices.Clone(d.Expects)
	for i := range d.Expects {
		d.Expects[i].Value = slices.Clone(d.Expects[i].Value)
	}
}

// Then returns the draft that does d and then next, which was made for the row as d leaves it.
func (d Draft) Then(next Draft) Draft {
	if d.IsEmpty() {
		return next
	}
	// What next saw of d's own edits says nothing about the stored row.
	own := effectOf(d.Edits)
	expects := slices.Clone(d.Expects)
	for _, e := range next.Expects {
		if !own.decides(&e) {
			expects = append(expects, e)
		}
	}
	return Draft{Key: d.Key, Edits: withoutSuperseded(slices.Concat(d.Edits, next.Edits)), Expects: distinct(expects)}
}

// Join returns the draft that does all of the drafts, which concern different cells of one row.
func Join(drafts []Draft) Draft {
	joined := Draft{Key: drafts[0].Key}
	for _, d := range drafts {
		joined.Edits = append(joined.Edits, d.Edits...)
		joined.Expects = append(joined.Expects, d.Expects...)
	}
	return joined
}

// Over returns the cells that a read would find if d were applied to stored at the time now. It
// keeps the versions that a put displaces.
func (d *Draft) Over(stored Cells, now int64) Cells {
	own := effectOf(d.Edits)
	cells := make(Cells, 0, len(stored)+len(d.Edits))
	// Of two cells with one timestamp the later write counts, and comes first here.
	for _, e := range slices.Backward(d.Edits) {
		if e.Kind != store.Put {
			continue
		}
		if e.Timestamp == store.Now {
			e.Timestamp = now
			if old := stored.Find(e.Column, store.Now); old != nil {
				e.Timestamp = max(now, old.Timestamp)
			}
		}
		cells = append(cells, store.Cell{
			Row: d.Key, Family: []byte(e.Column.Family), Qualifier: []byte(e.Column.Qualifier),
			Value: e.Value, Timestamp: e.Timestamp, Kind: store.Put,
		})
	}
	for i := range stored {
		if !own.hides(version{ColumnOf(&stored[i]), stored[i].Timestamp}) {
			cells = append(cells, stored[i])
		}
	}
	cells.Sort()
	return slices.CompactFunc(cells, func(a, b store.Cell) bool {
		return a.Timestamp == b.Timestamp && string(a.Family) == string(b.Family) && string(a.Qualifier) == string(b.Qualifier)
	})
}

// version names one cell. The timestamp store.Now stands for a column's newest.
type version struct {
	column    store.Column
	timestamp int64
}

// effect sums up edits, to answer questions about a row of any width in constant time.
type effect struct {
	families map[string]marks
	columns  map[store.Column]marks
	versions map[version]struct{}
}

// marks says what edits do to a family or a column.
type marks struct{ cleared, put bool }

func effectOf(edits []store.Edit) effect {
	f := effect{map[string]marks{}, map[store.Column]marks{}, map[version]struct{}{}}
	for i := range edits {
		f.add(&edits[i])
	}
	return f
}

func (f effect) add(e *store.Edit) {
	family := f.families[e.Column.Family]
	family.cleared = family.cleared || e.Kind == store.DeleteFamily
	family.put = family.put || e.Kind == store.Put
	f.families[e.Column.Family] = family
	if e.Kind == store.DeleteFamily {
		return
	}
	column := f.columns[e.Column]
	column.cleared = column.cleared || e.Kind == store.DeleteColumn
	column.put = column.put || e.Kind == store.Put
	f.columns[e.Column] = column
	if e.Kind != store.DeleteColumn {
		f.versions[version{e.Column, e.Timestamp}] = struct{}{}
	}
}

func (f effect) clears(column store.Column) bool {
	return f.families[column.Family].cleared || f.columns[column].cleared
}

// hides reports whether the edits delete or overwrite a cell that was written before them.
func (f effect) hides(v version) bool {
	_, overwritten := f.versions[v]
	return overwritten || f.clears(v.column)
}

// decides reports whether the edits alone settle e, whatever is stored.
func (f effect) decides(e *Expectation) bool {
	if e.Kind == MemberCount {
		_, edited := f.families[e.Column.Family]
		return edited
	}
	if e.Kind != RowPresent && e.Kind != RowAbsent {
		return f.hides(version{e.Column, e.Version}) || e.Version == store.Now && f.columns[e.Column].put
	}
	for name, family := range f.families {
		if inScope(e.Scope, name) && (family.put || e.Kind == RowAbsent) {
			return true
		}
	}
	return false
}

// withoutSuperseded drops, in place, the edits that later ones undo.
func withoutSuperseded(edits []store.Edit) []store.Edit {
	later, first := effectOf(nil), len(edits)
	for _, e := range slices.Backward(edits) {
		var superseded bool
		switch e.Kind {
		case store.DeleteFamily:
			superseded = later.families[e.Column.Family].cleared
		case store.DeleteColumn:
			superseded = later.clears(e.Column)
		default:
			superseded = later.hides(version{e.Column, e.Timestamp})
		}
		if !superseded {
			later.add(&e)
			first--
			edits[first] = e
		}
	}
	return edits[first:]
}
