package write

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"hsql/mapping"
	"hsql/mapping/layout"
	"hsql/pushdown/change"
	"hsql/store"
	"hsql/value"
)

// columns is what a statement needs of each stored row.
type columns struct {
	// moves means that a row's address may change.
	moves bool
	// decoded are the columns that are read or carried. One that is only assigned is not among them,
	// so that an UPDATE can mend bytes that do not decode.
	decoded, carried []int
	// watched must not change between the read and the write.
	watched []int

	decoder *layout.Decoder
	batch   *value.Batch
}

func (r *run) chooseColumns() {
	if r.Revise != nil {
		r.moves, r.carried = r.shape.Moves(r.Assigns), r.shape.Carried(r.Assigns)
		r.decoded = union(r.Reads, r.carried)
		r.watched = union(r.decoded, r.Assigns)
	}
	if r.Tx != nil {
		r.watched = r.shape.All
	}
}

func union(a, b []int) []int {
	both := slices.Concat(a, b)
	slices.Sort(both)
	return slices.Compact(both)
}

// evaluate adds o to its row's draft. alone says that it is the only op of its chunk.
func (o *op) evaluate(now int64, alone bool) error {
	r := o.run
	if r.ctx.Err() != nil {
		return context.Cause(r.ctx)
	}
	if r.Verb.adds() {
		before := len(o.row.Edits)
		o.add()
		return r.proofread(o.row.Key, o.row.Edits[min(before, len(o.row.Edits)):])
	}
	pending := o.row.draft(o.new.Cell)
	old := r.shape.RowAt(o.new.Address, o.row.stored, pending, now)
	o.effect, o.values, o.warnings, o.moved = Missed, o.item.Row, nil, nil
	var next change.Draft
	var err error
	switch {
	case r.Verb == Replace:
		next, o.effect = r.shape.Replace(&o.new, &old, now), Inserted
	case r.Verb == Insert && !r.shape.Collides(&o.new, &old):
		if err := r.shape.CheckVisible(&o.new, &old); err != nil {
			return err
		}
		next, o.effect = r.shape.Insert(&o.new, &old, now), Inserted
	case r.Verb == Insert && r.Revise == nil:
		return o.duplicate(o.item.Row)
	case !old.Exists():
		return nil
	default:
		if next, err = o.revise(&old); err != nil {
			return err
		}
	}
	switch {
	case o.effect == Missed && r.Tx != nil:
		return nil
	case o.effect == Deleted && r.Tx == nil && r.Revise == nil && !alone:
		// Nothing but the count rests on what was read, and a condition costs a log sync for each row.
		next.Expects = nil
	}
	if len(next.Edits) > 0 {
		o.row.Rows++
	}
	*pending = pending.Then(next)
	if o.moved != nil {
		return r.proofread(o.moved.Key, o.moved.Edits)
	}
	return r.proofread(o.row.Key, next.Edits)
}

func (r *run) proofread(key []byte, edits []store.Edit) error {
	for _, neighbour := range r.proofreaders {
		if err := neighbour.Check(key, edits); err != nil {
			return fmt.Errorf("%w: %w", ErrUnreadable, err)
		}
	}
	return nil
}

// revise returns what an update or a delete does to a row that exists.
func (o *op) revise(old *change.Row) (change.Draft, error) {
	r := o.run
	next := r.shape.Watch(old, r.watched)
	var before value.Row
	var raw store.Block
	if r.Revise != nil {
		var err error
		raw = old.Cells.AppendTo(nil)
		if before, err = o.decode(raw); err != nil {
			return next, err
		}
		o.values = slices.Clone(before)
		if matches, err := r.Revise(o.item, o.values); !matches || err != nil {
			return next, err
		}
	}
	if r.Verb == Delete {
		next.Edits, o.effect = r.shape.Delete(old), Deleted
		return next, nil
	}
	o.effect = Unchanged
	changed := r.shape.Changed(r.Assigns, r.decoded, before, o.values)
	if len(changed) == 0 {
		return next, nil
	}
	if err := o.refuseToCarryBadBytes(changed); err != nil {
		return next, err
	}
	var err error
	o.moved, err = r.shape.Update(&next, old, raw, o.values, changed)
	if len(next.Edits) > 0 {
		o.effect = Updated
	}
	return next, err
}

func (o *op) decode(raw store.Block) (value.Row, error) {
	r := o.run
	if r.decoder == nil {
		r.decoder, r.batch = r.Layout.NewDecoder(r.decoded), r.Layout.NewBatch(r.decoded)
	}
	r.decoder.Warn = func(err error) { o.warnings = append(o.warnings, err) }
	r.batch.Truncate(0)
	if err := r.decoder.Decode(raw, r.batch); err != nil {
		return nil, err
	}
	row := slices.Repeat(value.Row{value.Null}, len(r.shape.All))
	for i, column := range r.decoded {
		row[column] = r.batch.Columns[i].At(0).Clone()
	}
	return row, nil
}

// refuseToCarryBadBytes keeps on_error = 'null' from erasing a value that the statement does not assign.
func (o *op) refuseToCarryBadBytes(changed []int) error {
	m := o.run.Layout.Mapping
	for _, warning := range o.warnings {
		bad, ok := errors.AsType[*layout.DecodeError](warning)
		if !ok {
			continue
		}
		column := m.ColumnIndex(bad.Column)
		if slices.Contains(o.run.shape.Carried(changed), column) ||
			m.Columns[column].Source.Kind == mapping.FromPrefix && slices.Contains(changed, column) {
			return fmt.Errorf("the write would erase a value that cannot be read: %w", warning)
		}
	}
	return nil
}

// move drafts the insert of o.moved into target, and the delete of the row that it replaces.
func (o *op) move(target *row, now int64) error {
	shape := o.run.shape
	to, from := target.draft(o.moved.Cell), o.row.draft(o.new.Cell)
	occupant := shape.RowAt(o.moved.Address, target.stored, to, now)
	if shape.Collides(o.moved, &occupant) {
		return o.duplicate(o.values)
	}
	old := shape.RowAt(o.new.Address, o.row.stored, from, now)
	if !old.Exists() {
		return o.row.conflict(ErrConflict)
	}
	*to = to.Then(shape.Insert(o.moved, &occupant, now))
	*from = from.Then(change.Draft{Key: old.Key, Edits: shape.Delete(&old)})
	o.effect, target.Rows, o.row.Rows = Updated, target.Rows+1, o.row.Rows+1
	return nil
}

// duplicate reports that the key of row is taken.
func (o *op) duplicate(row value.Row) error {
	l := o.run.Layout
	var entry []string
	for _, column := range l.Identity() {
		if row[column].Null {
			entry = append(entry, "NULL")
		} else {
			entry = append(entry, string(l.Type(column).AppendText(nil, row[column])))
		}
	}
	err := &DuplicateError{Table: l.Mapping.Name, Entry: strings.Join(entry, "-")}
	if !o.run.SkipDuplicates {
		return err
	}
	o.effect, o.warnings = Skipped, append(o.warnings, err)
	return nil
}
