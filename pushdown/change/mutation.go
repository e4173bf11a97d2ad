package change

import (
	"fmt"
	"slices"
	"time"

	"hsql/store"
)

// AheadError says that a cell cannot be deleted yet. A marker dated now would miss it, and one
// with the cell's own date would hide every write until then.
type AheadError struct {
	Key       []byte
	Column    store.Column
	Timestamp int64
}

func (e *AheadError) Error() string {
	return fmt.Sprintf("cell %s of row %s has the timestamp %d (%s UTC), which is ahead of this gateway's clock: "+
		"deleting it now would also hide later writes", e.Column, store.Printable(e.Key), e.Timestamp,
		time.UnixMilli(e.Timestamp).UTC().Format("2006-01-02 15:04:05.000"))
}

// HiddenError says that HBase would accept a put and never show it.
type HiddenError struct {
	Key []byte
	Put store.Edit
	// By is the newer cell or the delete marker.
	By store.Cell
}

func (e *HiddenError) Error() string {
	cause := "an earlier delete covers all timestamps up to"
	switch e.By.Kind {
	case store.Put:
		cause = "it already has a version with the later timestamp"
	case store.DeleteVersion:
		cause = "an earlier delete covers the timestamp"
	}
	return fmt.Sprintf("HBase would hide the new cell %s of row %s: %s %d", e.Put.Column, store.Printable(e.Key), cause, e.By.Timestamp)
}

// Mutation returns what applies d to a row that holds stored, at about the time now. A blind write
// passes no cells.
func (d *Draft) Mutation(stored Cells, now int64) (store.Mutation, error) {
	m := store.Mutation{Key: d.Key, Edits: d.Edits, If: condition(d.Expects, stored, now)}
	if markerMayHidePut(d.Edits) {
		var err error
		if m.Edits, err = d.withMarkersBesidePuts(stored); err != nil {
			return m, err
		}
	}
	if slices.ContainsFunc(stored, func(c store.Cell) bool { return c.Timestamp > now }) {
		return m, dateAhead(&m, stored, now)
	}
	return m, nil
}

// markerMayHidePut is a quick test, which errs towards true on wide rows.
func markerMayHidePut(edits []store.Edit) bool {
	const wide = 64
	for i := range edits {
		if marker := &edits[i]; marker.Kind == store.DeleteFamily || marker.Kind == store.DeleteColumn {
			if len(edits) > wide || slices.ContainsFunc(edits[i+1:], func(e store.Edit) bool {
				return e.Kind == store.Put && covers(marker.Kind, marker.Column, e.Column)
			}) {
				return true
			}
		}
	}
	return false
}

func covers(kind store.CellKind, marker, column store.Column) bool {
	return marker == column || kind == store.DeleteFamily && marker.Family == column.Family
}

// withMarkersBesidePuts narrows the markers to the columns that get no new value: the edits of a
// mutation share one timestamp, so "delete, then put" would lose the put.
func (d *Draft) withMarkersBesidePuts(stored Cells) ([]store.Edit, error) {
	own := effectOf(d.Edits)
	edits := make([]store.Edit, 0, len(d.Edits))
	for _, e := range d.Edits {
		switch {
		case e.Kind == store.DeleteFamily && own.families[e.Column.Family].put:
			for _, c := range slices.Clone(stored.Prefixed(e.Column)).Newest(1) {
				if column := ColumnOf(&c); !own.columns[column].put {
					edits = append(edits, deleteColumn(column))
				}
			}
			continue
		case e.Kind == store.DeleteColumn && own.columns[e.Column].put:
			continue
		case e.Kind == store.Put && own.clears(e.Column):
			if old := stored.Find(e.Column, store.Now); old != nil && old.Timestamp > e.Timestamp {
				return nil, &HiddenError{d.Key, e, *old}
			}
		}
		edits = append(edits, e)
	}
	return edits, nil
}

// dateAhead makes m's puts as new as the cells that they replace.
func dateAhead(m *store.Mutation, stored Cells, now int64) error {
	tested, isPlain := m.If.(store.CellIs)
	m.Edits = slices.Clone(m.Edits)
	var latest *store.Cell
	for i := range m.Edits {
		e := &m.Edits[i]
		if e.Timestamp != store.Now {
			continue
		}
		affected := stored.Column(e.Column)
		if e.Kind == store.DeleteFamily {
			affected = stored.Prefixed(e.Column)
		}
		for j := range affected {
			switch c := &affected[j]; {
			case c.Timestamp <= now:
			case e.Kind != store.Put:
				if latest == nil || c.Timestamp > latest.Timestamp {
					latest = c
				}
			// Under a plain condition on the same cell HBase lifts the put itself, and to the latest date.
			case j == 0 && (!isPlain || tested.Column != e.Column):
				e.Timestamp = c.Timestamp
			}
		}
	}
	if latest != nil {
		return &AheadError{m.Key, ColumnOf(latest), latest.Timestamp}
	}
	return nil
}

// LatestMarker looks through raw, the result of a raw scan of m's row, for delete markers over m's
// puts. It returns the latest that a put dated by the server has to wait for, if there is one. The
// error is a HiddenError for one dated after patience, or one that covers a put's own date.
func LatestMarker(m *store.Mutation, raw store.Block, patience int64) (latest int64, found bool, err error) {
	for marker := range raw.Cells() {
		if marker.Kind == store.Put {
			continue
		}
		column, single := ColumnOf(&marker), marker.Kind == store.DeleteVersion
		for _, e := range m.Edits {
			switch undated := e.Timestamp == store.Now; {
			case e.Kind != store.Put || !covers(marker.Kind, column, e.Column):
			case undated && marker.Timestamp <= patience:
				latest, found = max(latest, marker.Timestamp), true
			case e.Timestamp == marker.Timestamp, !single && (undated || e.Timestamp < marker.Timestamp):
				return 0, false, &HiddenError{m.Key, e, store.Cell{Kind: marker.Kind, Timestamp: marker.Timestamp}}
			}
		}
	}
	return latest, found, nil
}

func deleteColumn(column store.Column) store.Edit {
	return store.Edit{Kind: store.DeleteColumn, Column: column, Timestamp: store.Now}
}
