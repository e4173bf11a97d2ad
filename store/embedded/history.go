package embedded

import (
	"cmp"
	"encoding/binary"
	"slices"

	"hsql/store"
)

// version is one value or delete marker of a column.
type version struct {
	kind      store.CellKind
	timestamp int64
	value     []byte
}

// history is a column's versions in HBase's order: newest first, and a marker before the put that
// it hides. As in HBase, a family's markers belong to its column with the empty qualifier.
//
// It is stored as kind (1), timestamp (uvarint), value length (uvarint), value, for each version.
type history []version

func (h history) encode(to []byte) []byte {
	for _, v := range h {
		to = binary.AppendUvarint(append(to, byte(v.kind)), uint64(v.timestamp))
		to = append(binary.AppendUvarint(to, uint64(len(v.value))), v.value...)
	}
	return to
}

// decode reuses h for the versions in stored, whose values point into it.
func (h history) decode(stored []byte) history {
	for h = h[:0]; len(stored) > 0; {
		timestamp, n := binary.Uvarint(stored[1:])
		length, m := binary.Uvarint(stored[1+n:])
		rest := stored[1+n+m:]
		h = append(h, version{store.CellKind(stored[0]), int64(timestamp), rest[:length]})
		stored = rest[length:]
	}
	return h
}

// with puts v in its place, where it replaces a version of the same kind and time.
func (h history) with(v version) history {
	i, found := slices.BinarySearchFunc(h, v, func(a, b version) int {
		return cmp.Or(cmp.Compare(b.timestamp, a.timestamp), cmp.Compare(b.kind, a.kind))
	})
	if found {
		h[i] = v
		return h
	}
	return slices.Insert(h, i, v)
}

// never is older than any timestamp.
const never = -1

// shadow is what the markers met so far in a history hide.
type shadow struct {
	upTo    int64 // all puts up to this time
	exactly int64 // and the put of this time
}

func (s *shadow) add(marker version) {
	if marker.kind == store.DeleteVersion {
		s.exactly = marker.timestamp
	} else {
		s.upTo = max(s.upTo, marker.timestamp)
	}
}

func (s shadow) hides(v version) bool {
	return v.timestamp <= s.upTo || v.kind == store.Put && v.timestamp == s.exactly
}

// flushed drops what no read can use any more: expired versions, puts beyond the family's limit,
// and, unless the family keeps them, those that a marker hides. familyDeleted is the time of a
// family marker in another column, or never.
func (h history) flushed(f *store.Family, now, familyDeleted int64) history {
	kept, puts, oldest := h[:0], 0, oldestAlive(f, now)
	deleted := shadow{upTo: familyDeleted, exactly: never}
	for _, v := range h {
		switch {
		case v.timestamp < oldest:
			return kept
		case v.kind == store.DeleteFamily: // it also hides other columns, so only its like replaces it
			if !f.KeepDeletedCells && v.timestamp < familyDeleted {
				continue
			}
			familyDeleted = max(familyDeleted, v.timestamp)
		case !f.KeepDeletedCells && deleted.hides(v):
			continue
		case v.kind == store.Put:
			if puts++; puts > f.Versions {
				continue
			}
		case f.KeepDeletedCells && puts > f.Versions:
			continue
		}
		if v.kind != store.Put {
			deleted.add(v)
		}
		kept = append(kept, v)
	}
	return kept
}

// spareMarkers is how many markers of one kind a history gathers before it is thinned.
const spareMarkers = 64

// thinned keeps a column that is deleted over and over from growing, as a major compaction does.
// Once there are many markers of the kind, it keeps the newest, and the first to hide each put.
// putTimes returns the times of the puts that such markers can hide.
func (h history) thinned(kind store.CellKind, putTimes func() []int64) history {
	var markers []int64
	for _, v := range slices.Backward(h) {
		if v.kind == kind {
			markers = append(markers, v.timestamp)
		}
	}
	if len(markers) <= spareMarkers {
		return h
	}
	needed := map[int64]bool{markers[len(markers)-1]: true}
	for _, put := range putTimes() {
		if i, _ := slices.BinarySearch(markers, put); i < len(markers) {
			needed[markers[i]] = true
		}
	}
	return slices.DeleteFunc(h, func(v version) bool { return v.kind == kind && !needed[v.timestamp] })
}

func (h history) putTimes() []int64 {
	var times []int64
	for _, v := range h {
		if v.kind == store.Put {
			times = append(times, v.timestamp)
		}
	}
	return times
}

// oldestAlive returns the earliest timestamp that has not expired.
func oldestAlive(f *store.Family, now int64) int64 {
	if f.TTL == 0 {
		return 0
	}
	return now - f.TTL.Milliseconds()
}
