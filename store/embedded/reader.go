package embedded

import (
	"bytes"
	"errors"
	"math"
	"slices"

	"github.com/cockroachdb/pebble/v2"

	"hsql/store"
)

// reader turns the stored columns of one row after another into the cells that a selection wants.
type reader struct {
	iter          *pebble.Iterator
	table         *table
	families      []familySelection // in the table's order
	filter        filter            // may be nil
	traits        traits
	since, before int64
	versions      int
	raw           bool

	// Where the reader stands.
	cell          store.Cell
	rowPrefix     []byte
	family        *familySelection // nil at the start of a row
	familyDeleted int64            // the time of the family marker that counts, or never

	history history
	target  []byte
}

// familySelection is what a selection wants of one family.
type familySelection struct {
	*store.Family
	whole      bool
	qualifiers [][]byte // sorted
	oldest     int64    // older cells have expired
}

// newReader returns a reader that has yet to be given its iterator.
func newReader(t *table, s *store.Selection, raw bool, now int64) (*reader, error) {
	r := &reader{table: t, since: s.Since, before: s.Before, versions: max(s.Versions, 1), raw: raw}
	if r.before == 0 {
		r.before = math.MaxInt64
	}
	if r.since < 0 || r.before < r.since {
		return nil, errors.New("a time range starts before 1970 or ends before it starts")
	}
	r.families = make([]familySelection, len(t.Families))
	for i := range r.families {
		f := &t.Families[i]
		r.families[i] = familySelection{Family: f, whole: len(s.Families)+len(s.Columns) == 0, oldest: oldestAlive(f, now)}
	}
	for _, name := range s.Families {
		i, err := t.family(name)
		if err != nil {
			return nil, err
		}
		r.families[i].whole = true
	}
	for _, column := range s.Columns {
		i, err := t.family(column.Family)
		if err != nil {
			return nil, err
		}
		if raw && !r.families[i].whole {
			return nil, errors.New("a raw scan reads whole families, and cannot name a column")
		}
		r.families[i].qualifiers = append(r.families[i].qualifiers, []byte(column.Qualifier))
	}
	for i := range r.families {
		slices.SortFunc(r.families[i].qualifiers, bytes.Compare)
	}
	var err error
	if s.Filter != nil {
		r.filter, r.traits, err = compileFilter(s.Filter)
	}
	return r, err
}

// appendRowAt appends the cells of the row with that key, if it has any.
func (r *reader) appendRowAt(out store.Block, key []byte) (store.Block, error) {
	r.rowPrefix = r.table.id.appendRowPrefix(r.rowPrefix[:0], key)
	r.target = appendRowEnd(r.target[:0], r.rowPrefix)
	r.iter.SetBounds(r.rowPrefix, r.target)
	if r.iter.First() && r.startRow() {
		out, _ = r.appendRow(out, math.MaxInt)
	}
	return out, r.iter.Error()
}

// startRow enters the row that the iterator is in, and reports whether the filter lets it be read.
func (r *reader) startRow() bool {
	row, prefix := cutRow(r.cell.Row[:0], r.iter.Key())
	r.cell.Row, r.rowPrefix, r.family = row, append(r.rowPrefix[:0], prefix...), nil
	return r.filter == nil || r.filter.startRow(row)
}

// appendRow appends the row's cells from the iterator's column on. It leaves the row unfinished
// once out holds pauseAt bytes, unless the filter has to see all of the row first.
func (r *reader) appendRow(out store.Block, pauseAt int) (_ store.Block, finished bool) {
	start := len(out)
	for r.iter.Valid() {
		column, inRow := bytes.CutPrefix(r.iter.Key(), r.rowPrefix)
		if !inRow {
			break
		}
		if len(out) >= pauseAt && r.traits&testsValues == 0 {
			return out, false
		}
		r.cell.Family, r.cell.Qualifier = cutColumn(column)
		var next verdict
		out, next = r.appendColumn(out)
		r.advance(next)
	}
	if r.filter != nil && !r.filter.keepsRow() {
		out = out[:start]
	}
	return out, true
}

// appendColumn appends what is wanted of the iterator's column, and says where to go on.
func (r *reader) appendColumn(out store.Block) (store.Block, verdict) {
	if r.family == nil || r.family.Name != string(r.cell.Family) {
		i := slices.IndexFunc(r.families, func(f familySelection) bool { return f.Name == string(r.cell.Family) })
		r.family, r.familyDeleted = &r.families[i], never
	}
	if len(r.cell.Qualifier) == 0 {
		r.noteFamilyMarkers()
	}
	if !r.family.whole {
		i, wanted := slices.BinarySearchFunc(r.family.qualifiers, r.cell.Qualifier, bytes.Compare)
		if i == len(r.family.qualifiers) {
			return out, verdict{endFamily: true}
		} else if !wanted {
			return out, verdict{resumeAt: r.family.qualifiers[i]}
		}
	}
	return r.appendVersions(out)
}

func (r *reader) noteFamilyMarkers() {
	r.history = r.history.decode(r.iter.Value())
	for _, v := range r.history {
		if v.kind == store.DeleteFamily && r.obeys(v) {
			r.familyDeleted = max(r.familyDeleted, v.timestamp)
		}
	}
}

// obeys reports whether a marker counts: where deleted cells are kept, a read of the past sees past it.
func (r *reader) obeys(marker version) bool {
	return !r.family.KeepDeletedCells || marker.timestamp < r.before
}

func (r *reader) appendVersions(out store.Block) (store.Block, verdict) {
	r.history = r.history.decode(r.iter.Value())
	deleted := shadow{upTo: r.familyDeleted, exactly: never}
	count := 0
	for _, v := range r.history {
		marker := v.kind != store.Put
		switch {
		case v.timestamp < max(r.since, r.family.oldest):
			return out, verdict{}
		case marker && !r.raw:
			if r.obeys(v) {
				deleted.add(v)
			}
			continue
		case v.timestamp >= r.before, !r.raw && deleted.hides(v):
			continue
		}
		r.cell.Kind, r.cell.Timestamp, r.cell.Value = v.kind, v.timestamp, v.value
		if r.filter != nil {
			judged := r.filter.judge(&r.cell)
			if !judged.keep {
				return out, judged // no filter drops one version and keeps an older one
			} else if judged.blank {
				r.cell.Value = nil
			}
		}
		// HBase counts markers as versions only when it counts what a filter has let through.
		if !marker || r.filter != nil {
			count++
		}
		if count > r.versions {
			break
		}
		out = out.Append(&r.cell)
	}
	return out, verdict{}
}

// advance leaves the iterator's column. NextPrefix, unlike Next, seeks past the overwritten values
// of a column that Pebble has yet to discard.
func (r *reader) advance(v verdict) {
	switch {
	case v.endFamily:
		r.target = appendFamilyEnd(r.target[:0], r.rowPrefix, r.family.Name)
		r.skipTo(r.target)
	case len(v.resumeAt) > 0:
		r.target = append(appendColumnKey(r.target[:0], r.rowPrefix, r.family.Name, ""), v.resumeAt...)
		r.skipTo(r.target)
	default:
		r.iter.NextPrefix()
	}
}

// skipTo moves forward to the first key from target on. A few steps cost less than a seek.
func (r *reader) skipTo(target []byte) {
	for range 8 {
		if !r.iter.NextPrefix() || bytes.Compare(r.iter.Key(), target) >= 0 {
			return
		}
	}
	r.iter.SeekGE(target)
}
