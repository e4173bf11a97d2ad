// Package buffer holds a transaction's writes until COMMIT, and shows them to its reads.
package buffer

import (
	"bytes"
	"slices"
	"sort"
	"sync"

	"hsql/pushdown/change"
	"hsql/store"
)

// Entry is the pending change of one HBase row.
type Entry struct {
	Table store.TableName
	change.Draft
	// Rows counts the changes of SQL rows that the draft stands for.
	Rows int64
	// Wave orders the sending: an entry goes only after all entries of lower waves are applied.
	Wave int
	// Reads is what must be read to check and date the draft. It is empty for blind writes.
	Reads change.Footprint
}

// Buffer is entries by table and key. One goroutine changes it, while any number may read through
// it. The zero Buffer is empty.
type Buffer struct {
	mu     sync.Mutex
	tables map[store.TableName]*tableEntries
	undo   []replaced
	size   int
}

type tableEntries struct {
	byKey map[string]*Entry
	// sorted and added together are the keys of byKey, and perhaps keys that were undone.
	sorted, added [][]byte
}

// replaced records what Add overwrote. Entries are never changed, so a pointer is enough.
type replaced struct{ before, after *Entry }

// Size estimates the memory held, undo records included.
func (b *Buffer) Size() int { return b.size }

// Add appends e to what is pending for its row.
func (b *Buffer) Add(e Entry) {
	b.mu.Lock()
	defer b.mu.Unlock()
	t := b.tables[e.Table]
	if t == nil {
		if b.tables == nil {
			b.tables = map[store.TableName]*tableEntries{}
		}
		t = &tableEntries{byKey: map[string]*Entry{}}
		b.tables[e.Table] = t
	}
	before := t.byKey[string(e.Key)]
	if before == nil {
		t.added = append(t.added, e.Key)
	} else {
		e.Draft, e.Rows, e.Wave = before.Then(e.Draft), before.Rows+e.Rows, max(before.Wave, e.Wave)
		e.Reads = before.Reads.Union(e.Reads)
	}
	t.byKey[string(e.Key)] = &e
	b.undo = append(b.undo, replaced{before, &e})
	b.size += e.Size()
}

// Find returns what is pending for a row, or nil.
func (b *Buffer) Find(table store.TableName, key []byte) *Entry {
	b.mu.Lock()
	defer b.mu.Unlock()
	if t := b.tables[table]; t != nil {
		return t.byKey[string(key)]
	}
	return nil
}

// Touches reports whether anything is pending for the table.
func (b *Buffer) Touches(table store.TableName) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	t := b.tables[table]
	return t != nil && len(t.byKey) > 0
}

// Entries returns all entries, those of one table together and in key order.
func (b *Buffer) Entries() []*Entry {
	var entries []*Entry
	for table := range b.tables {
		entries = append(entries, b.within(table, store.Span{})...)
	}
	return entries
}

// within returns the table's entries in the span, in key order.
func (b *Buffer) within(table store.TableName, span store.Span) []*Entry {
	b.mu.Lock()
	defer b.mu.Unlock()
	t := b.tables[table]
	if t == nil {
		return nil
	}
	t.sort()
	var entries []*Entry
	first := sort.Search(len(t.sorted), func(i int) bool { return bytes.Compare(t.sorted[i], span.Start) >= 0 })
	for _, key := range t.sorted[first:] {
		if !span.Contains(key) {
			break
		}
		if e := t.byKey[string(key)]; e != nil {
			entries = append(entries, e)
		}
	}
	return entries
}

// sort merges added into sorted. A transaction that reads after each write does so for each key.
func (t *tableEntries) sort() {
	slices.SortFunc(t.added, bytes.Compare)
	added := slices.DeleteFunc(slices.CompactFunc(t.added, bytes.Equal), func(key []byte) bool {
		_, known := slices.BinarySearchFunc(t.sorted, key, bytes.Compare)
		return known
	})
	end := len(t.sorted)
	t.sorted, t.added = append(t.sorted, added...), nil
	for i, key := range slices.Backward(added) {
		at, _ := slices.BinarySearchFunc(t.sorted[:end], key, bytes.Compare)
		copy(t.sorted[at+i+1:], t.sorted[at:end])
		t.sorted[at+i], end = key, at
	}
}

// Mark is a state that a Buffer can return to.
type Mark int

// Mark returns the present state.
func (b *Buffer) Mark() Mark { return Mark(len(b.undo)) }

// Undo returns to an earlier state.
func (b *Buffer) Undo(to Mark) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, r := range slices.Backward(b.undo[to:]) {
		if byKey := b.tables[r.after.Table].byKey; r.before == nil {
			delete(byKey, string(r.after.Key))
		} else {
			byKey[string(r.after.Key)] = r.before
		}
		b.size -= r.after.Size()
	}
	b.undo = slices.Delete(b.undo, int(to), len(b.undo))
}

// Forget gives up all marks, and the memory that returning to them would need.
func (b *Buffer) Forget() {
	for _, r := range b.undo {
		if r.before != nil {
			b.size -= r.before.Size()
		}
	}
	b.undo = slices.Delete(b.undo, 0, len(b.undo))
}
