package write

import (
	"context"
	"slices"
	"time"

	"hsql/pushdown/change"
	"hsql/store"
	"hsql/table/write/buffer"
	"hsql/value"
)

// op is one item of a statement.
type op struct {
	run  *run
	item Item
	// new is the row to insert. For the other verbs, only its Address is set.
	new change.NewRow
	row *row

	// The rest is the outcome of the latest evaluation.
	effect   Effect
	values   value.Row
	warnings []error
	// moved is what takes the row's place if its address changes.
	moved *change.NewRow
}

// footprint returns what must be read before o is evaluated.
func (o *op) footprint() change.Footprint {
	switch r := o.run; {
	case r.Verb.adds(), r.Verb <= Replace && r.shape.Generates(), r.Verb == Replace && r.shape.ReplacesBlindly(&o.new):
		return change.Footprint{}
	case r.moves && !r.shape.PerCell:
		return change.Footprint{AllFamilies: true} // to find cells that would be left behind
	}
	return o.run.shape.Footprint(o.new.Address)
}

// row is one HBase row of a chunk.
type row struct {
	parcel
	// unread means that stored is still to be fetched, and settled that nothing is left to do.
	unread, settled bool
	// unsorted means that stored was gathered from several items.
	unsorted bool

	// In a per-cell mapping each cell has its own draft, so that a wide row costs no more per cell.
	cells  []change.Draft
	cellAt map[store.Column]int
}

// draft returns what is pending for the SQL rows in that cell.
func (r *row) draft(cell store.Column) *change.Draft {
	if r.cellAt == nil {
		return &r.Draft
	}
	return &r.cells[r.cellAt[cell]]
}

// chunk is ops of one mapping that are checked together.
type chunk struct {
	ops  []op
	rows []*row
	// byKey is built when a second row comes.
	byKey map[string]*row
	size  int
	// widest is the most cells that are tested in one HBase row.
	widest int
	// evaluated counts the leading ops that have been.
	evaluated int
	// deferred are ops that were cut off the end, because the stored rows of the others were large.
	deferred []op
}

func (c *chunk) isFull(budget int) bool { return c.size >= budget || c.widest >= change.MaxTests }

func (c *chunk) add(o op) {
	r := o.run
	o.row = c.rowAt(r.shape, o.new.Address, o.footprint())
	// A scan's cells will do for a first try, unless older versions or other families matter.
	if len(o.item.Cells) > 0 && !r.moves && !r.shape.Versioned {
		o.row.stored, o.row.unsorted = append(o.row.stored, change.CellsOf(o.item.Cells)...), len(o.row.stored) > 0
	} else {
		o.row.unread = !o.row.Reads.IsEmpty()
	}
	if r.Revise != nil {
		c.widest = max(c.widest, len(o.row.cells))
	}
	const perOp, perValue = 640, 40
	encoded := change.Draft{Key: o.new.Key, Edits: o.new.Edits}
	c.size += perOp + o.item.Weight + encoded.Size() + 4*len(o.item.Cells) + perValue*(len(o.item.Row)+len(r.decoded))
	for _, v := range o.item.Row {
		c.size += len(v.Bytes)
	}
	c.ops = append(c.ops, o)
}

// rowAt returns the chunk's row for an address, and adds reads to what has to be read of it.
func (c *chunk) rowAt(shape *change.Shape, at change.Address, reads change.Footprint) *row {
	if c.byKey == nil && len(c.rows) > 0 {
		c.byKey = make(map[string]*row, cap(c.ops))
		c.byKey[string(c.rows[0].Key)] = c.rows[0]
	}
	r := c.byKey[string(at.Key)]
	if r == nil {
		r = &row{parcel: parcel{Entry: buffer.Entry{Table: shape.Mapping.Table, Draft: change.Draft{Key: at.Key}}}}
		if c.rows = append(c.rows, r); c.byKey != nil {
			c.byKey[string(at.Key)] = r
		}
	}
	if !shape.PerCell {
		if r.Reads.IsEmpty() {
			r.Reads = reads
		}
		return r
	}
	if r.cellAt == nil {
		r.cellAt = map[store.Column]int{}
	}
	_, known := r.cellAt[at.Cell]
	if !known {
		r.cellAt[at.Cell], r.cells = len(r.cells), append(r.cells, change.Draft{Key: at.Key})
	}
	if !reads.IsEmpty() && (!known || !slices.Contains(r.Reads.Columns, at.Cell)) {
		r.Reads.Columns, r.Reads.Versions = append(r.Reads.Columns, at.Cell), reads.Versions
	}
	return r
}

// parcels returns the rows that are not settled and that keep wants.
func (c *chunk) parcels(keep func(*row) bool) []*parcel {
	var parcels []*parcel
	for i, r := range c.rows {
		if !r.settled && keep(r) {
			parcels = append(slices.Grow(parcels, len(c.rows)-i), &r.parcel)
		}
	}
	return parcels
}

func anyRow(*row) bool { return true }

// read fetches the rows that are unread. If they exceed the budget, it defers the ops of the rest.
func (c *chunk) read(ctx context.Context, from store.Reader, budget int) error {
	var filter store.Filter
	if c.onlyInserts() {
		filter, budget = store.All{store.FirstCell{}, store.NoValues{}}, unlimited
	}
	unread := c.parcels(func(r *row) bool { return r.unread })
	read, err := look(ctx, from, unread, filter, budget)
	if err != nil {
		return err
	} else if read < len(unread) {
		c.cutAt(c.byKey[string(unread[read].Key)])
	}
	for _, r := range c.rows {
		if r.unsorted {
			r.stored.Sort()
		}
		r.unread, r.unsorted = false, false
	}
	return nil
}

// cutAt defers the first op of a row and all after it. Rows are in the order of their first ops.
func (c *chunk) cutAt(first *row) {
	ops, rows := slices.IndexFunc(c.ops, func(o op) bool { return o.row == first }), slices.Index(c.rows, first)
	for _, r := range c.rows[rows:] {
		delete(c.byKey, string(r.Key))
	}
	c.ops, c.deferred, c.rows = c.ops[:ops], c.ops[ops:], c.rows[:rows]
}

// onlyInserts reports whether all that matters of an HBase row is whether it exists.
func (c *chunk) onlyInserts() bool {
	r := c.ops[0].run
	return r.Verb == Insert && r.Revise == nil && !r.shape.PerCell
}

// evaluate turns the ops of the unsettled rows into drafts, and reports whether a row moves. An
// INSERT stops there, since its further rows must find that one at its new address.
func (c *chunk) evaluate() (moves bool, err error) {
	now := time.Now().UnixMilli()
	for ; c.evaluated < len(c.ops) && (!moves || c.ops[0].run.Verb != Insert); c.evaluated++ {
		if o := &c.ops[c.evaluated]; !o.row.settled {
			if err := o.evaluate(now, len(c.ops) == 1); err != nil {
				return false, err
			}
			moves = moves || o.moved != nil
		}
	}
	c.joinCells()
	return moves, nil
}

func (c *chunk) joinCells() {
	for _, r := range c.rows {
		if len(r.cells) > 0 && !r.settled {
			r.Draft = change.Join(r.cells)
		}
	}
}

// reset forgets what was read and drafted for the unsettled rows.
func (c *chunk) reset() {
	c.evaluated = 0
	for _, r := range c.rows {
		if r.settled {
			continue
		}
		r.parcel = parcel{Entry: buffer.Entry{Table: r.Table, Draft: change.Draft{Key: r.Key}, Reads: r.Reads}}
		r.unread = !r.Reads.IsEmpty()
		for i := range r.cells {
			r.cells[i] = r.Draft
		}
	}
}

// move inserts each moving row at its new address and deletes it at the old one, in the
// statement's order. waveOf says when other pending writes of a row are sent.
func (c *chunk) move(ctx context.Context, from store.Reader, waveOf func(key []byte) int) error {
	for first := 0; first < len(c.ops); {
		ops := c.ops[first:c.evaluated]
		if err := c.moveEach(ctx, from, waveOf, ops); err != nil {
			return err
		}
		first += len(ops)
		if _, err := c.evaluate(); err != nil {
			return err
		}
	}
	return nil
}

func (c *chunk) moveEach(ctx context.Context, from store.Reader, waveOf func(key []byte) int, ops []op) error {
	targets := make([]*row, len(ops))
	for i := range ops {
		if o := &ops[i]; o.moved != nil {
			target := c.rowAt(o.run.shape, o.moved.Address, o.run.shape.Footprint(o.moved.Address))
			if target.settled {
				return target.conflict(ErrConflict)
			}
			targets[i], target.unread = target, true
		}
	}
	if err := c.read(ctx, from, unlimited); err != nil {
		return err
	}
	now := time.Now().UnixMilli()
	for i, target := range targets {
		if target == nil {
			continue
		}
		o := &ops[i]
		if err := o.move(target, now); err != nil {
			return err
		}
		// The old row goes only once the new one stands, so that a failure between them loses nothing.
		if target != o.row && o.effect == Updated {
			o.row.Wave = max(o.row.Wave, target.Wave+1, waveOf(target.Key)+1)
		}
	}
	return nil
}

// stage adds the chunk to a transaction.
func (c *chunk) stage(ctx context.Context, tx *Tx) error {
	if err := c.read(ctx, tx.Reader(), tx.writer.readBudget()); err != nil {
		return err
	}
	moves, err := c.evaluate()
	if err == nil && moves {
		err = c.move(ctx, tx.Reader(), func(key []byte) int {
			if e := tx.pending.Find(c.rows[0].Table, key); e != nil {
				return e.Wave
			}
			return 0
		})
	}
	for _, r := range c.rows {
		if err == nil && len(r.Edits) > 0 {
			puts := store.Mutation{Key: r.Key, Edits: r.Edits}
			err = puts.Check()
		}
		if err == nil && !r.IsEmpty() {
			err = tx.add(r.Entry)
		}
	}
	return err
}
