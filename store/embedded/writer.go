package embedded

import (
	"bytes"
	"cmp"
	"iter"
	"slices"

	"github.com/cockroachdb/pebble/v2"

	"hsql/store"
)

// writer merges edits into the histories of their columns. It reads the table as it stood before
// the batch, which is enough because a batch changes no row twice.
type writer struct {
	table *table
	iter  *pebble.Iterator
	batch *pebble.Batch
	now   int64
	err   error // Pebble's first, which fails the whole batch

	// Buffers.
	edits                           []store.Edit
	history                         history
	rowPrefix, key, stored, encoded []byte
}

// writeRow writes dated edits, and reorders them.
func (w *writer) writeRow(key []byte, edits []store.Edit) {
	w.table.changes[w.table.regionOf(key)]++
	w.rowPrefix = w.table.id.appendRowPrefix(w.rowPrefix[:0], key)
	w.key = appendRowEnd(w.key[:0], w.rowPrefix)
	w.iter.SetBounds(w.rowPrefix, w.key)

	for i := range edits {
		if edits[i].Kind != store.Put {
			edits[i].Value = nil
		}
		if edits[i].Kind == store.DeleteFamily {
			edits[i].Column.Qualifier = ""
		}
	}
	slices.SortStableFunc(edits, func(a, b store.Edit) int { return compareColumns(a.Column, b.Column) })
	for ofFamily := range runs(edits, func(e *store.Edit) string { return e.Column.Family }) {
		family, _ := w.table.Family(ofFamily[0].Column.Family)
		deleted := int64(never)
		for _, e := range ofFamily {
			if e.Kind == store.DeleteFamily {
				deleted = max(deleted, e.Timestamp)
			}
		}
		if deleted != never && !family.KeepDeletedCells {
			w.purge(&family, deleted)
		}
		for ofColumn := range runs(ofFamily, func(e *store.Edit) string { return e.Column.Qualifier }) {
			w.writeColumn(&family, ofColumn, deleted, ofFamily)
		}
	}
}

// writeColumn writes the edits of one column, which are among those of its family.
func (w *writer) writeColumn(f *store.Family, edits []store.Edit, familyDeleted int64, ofFamily []store.Edit) {
	w.key = appendColumnKey(w.key[:0], w.rowPrefix, f.Name, edits[0].Column.Qualifier)
	h := w.history[:0]
	if w.iter.SeekGE(w.key) && bytes.Equal(w.iter.Key(), w.key) {
		w.stored = append(w.stored[:0], w.iter.Value()...)
		h = h.decode(w.stored)
	}
	w.note(w.iter.Error())
	for _, e := range edits {
		h = h.with(version{e.Kind, e.Timestamp, e.Value})
	}
	if h = h.flushed(f, w.now, familyDeleted); len(h) > spareMarkers {
		h = h.thinned(store.DeleteVersion, h.putTimes)
		h = h.thinned(store.DeleteColumn, h.putTimes)
		h = h.thinned(store.DeleteFamily, func() []int64 { return w.putTimes(f, ofFamily) })
	}
	w.set(w.key, h)
	w.history = h
}

// purge frees the space of the cells that a family marker hides.
func (w *writer) purge(f *store.Family, deleted int64) {
	for key, h := range w.columns(f) {
		if kept := h.flushed(f, w.now, deleted); len(kept) < len(h) {
			w.set(key, kept)
		}
	}
}

// putTimes returns the times of the row's puts in a family, both stored and among the edits.
func (w *writer) putTimes(f *store.Family, edits []store.Edit) []int64 {
	var times []int64
	for _, h := range w.columns(f) {
		times = append(times, h.putTimes()...)
	}
	for _, e := range edits {
		if e.Kind == store.Put {
			times = append(times, e.Timestamp)
		}
	}
	return times
}

// columns yields the key and history of each stored column of the row in a family.
func (w *writer) columns(f *store.Family) iter.Seq2[[]byte, history] {
	return func(yield func([]byte, history) bool) {
		var h history
		prefix := appendColumnKey(nil, w.rowPrefix, f.Name, "")
		for w.iter.SeekGE(prefix); w.iter.Valid() && bytes.HasPrefix(w.iter.Key(), prefix); w.iter.NextPrefix() {
			if h = h.decode(w.iter.Value()); !yield(w.iter.Key(), h) {
				break
			}
		}
		w.note(w.iter.Error())
	}
}

func (w *writer) set(key []byte, h history) {
	if len(h) == 0 {
		w.note(w.batch.Delete(key, nil))
		return
	}
	w.encoded = h.encode(w.encoded[:0])
	w.note(w.batch.Set(key, w.encoded, nil))
}

func (w *writer) note(err error) { w.err = cmp.Or(w.err, err) }

// runs yields the stretches of edits that have the same name.
func runs(edits []store.Edit, name func(*store.Edit) string) iter.Seq[[]store.Edit] {
	return func(yield func([]store.Edit) bool) {
		for rest := edits; len(rest) > 0; {
			n := 1
			for n < len(rest) && name(&rest[n]) == name(&rest[0]) {
				n++
			}
			if !yield(rest[:n]) {
				return
			}
			rest = rest[n:]
		}
	}
}
