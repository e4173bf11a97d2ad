package write

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"hsql/pushdown/change"
	"hsql/store"
	"hsql/table/write/buffer"
)

const (
	// A batch is one call to the store, which spreads it over the region servers.
	batchRows  = 4000
	batchBytes = 8 << 20

	// A delete marker hides later puts of the same millisecond. So whoever writes one holds its locks
	// and its acknowledgement for markerHold, by when the server's clock has moved on.
	markerHold = time.Millisecond

	// maxAhead is how long a delete waits for the clock to pass a cell, or a put for it to pass a marker.
	maxAhead = 5 * time.Second
)

// parcel is one HBase row on its way to the store.
type parcel struct {
	buffer.Entry
	// stored is what a read of Reads found. blank means that a raw read found not even a marker.
	stored change.Cells
	blank  bool

	mutation store.Mutation
	// exposed means that a marker could hide one of its puts, and safeAt is when none will.
	exposed bool
	safeAt  time.Time
	outcome store.Outcome
}

// refused reports whether the parcel was sent and its condition did not hold.
func (p *parcel) refused() bool { return !p.outcome.Applied && p.outcome.Err == nil }

func (p *parcel) conflict(cause error) error {
	return fmt.Errorf("%w (row %s of HBase table %s)", cause, store.Printable(p.Key), p.Table)
}

// unlimited is the budget of a read that must not stop short.
const unlimited = math.MaxInt

// look reads what the parcels, which are distinct rows, need. Those of one table should be adjacent.
// It stops when it has fetched about budget bytes, and returns how many it has read.
func look(ctx context.Context, from store.Reader, parcels []*parcel, filter store.Filter, budget int) (read int, err error) {
	const (
		// A get names the same columns for all of its keys, and the server seeks each of them in each row.
		maxSeeks = 16 * batchRows
		// sampleRows are read first, to learn how large rows are.
		sampleRows = 100
	)
	rowsAtOnce, largest := batchRows, 1
	if budget != unlimited {
		rowsAtOnce = sampleRows
	}
	for read < len(parcels) && budget > 0 {
		batch := parcels[read:min(read+rowsAtOnce, len(parcels))]
		get := store.Get{Table: batch[0].Table, Keys: make([][]byte, 0, len(batch))}
		reads, columns := make([]change.Footprint, 0, len(batch)), 0
		for i, p := range batch {
			columns += len(p.Reads.Columns)
			if i > 0 && (p.Table != get.Table || (i+1)*columns > maxSeeks) {
				break
			}
			get.Keys, reads = append(get.Keys, p.Key), append(reads, p.Reads)
		}
		get.Selection = reads[0].Union(reads[1:]...).Selection()
		get.Filter = filter
		rows, err := from.Get(ctx, get)
		if err != nil {
			return read, err
		}
		budget -= len(rows)
		for _, p := range batch[:len(get.Keys)] {
			row := buffer.TakeRow(&rows, p.Key)
			p.stored, largest = change.CellsOf(row), max(largest, len(row))
		}
		read, rowsAtOnce = read+len(get.Keys), min(budget/largest, batchRows-1)+1
	}
	return read, nil
}

// prepare makes and checks the parcel's mutation. If it deletes a cell that is dated ahead, but not
// beyond patience, it returns the time at which to read the row again instead.
func (p *parcel) prepare(now, patience time.Time) (retryAt time.Time, err error) {
	if p.mutation, err = p.Mutation(p.stored, now.UnixMilli()); err == nil {
		// No marker covers a cell that could be read, or anything newer.
		p.exposed = !p.Reads.IsEmpty() && !p.blank && slices.ContainsFunc(p.mutation.Edits, func(e store.Edit) bool {
			return e.Kind == store.Put && p.stored.Find(e.Column, e.Timestamp) == nil
		})
		return time.Time{}, p.mutation.Check()
	}
	if ahead, ok := errors.AsType[*change.AheadError](err); ok && ahead.Timestamp <= patience.UnixMilli() {
		return time.UnixMilli(ahead.Timestamp + 1), nil
	}
	return time.Time{}, err
}

// send applies prepared parcels, batch by batch, and sends nothing more after an error.
func (w *Writer) send(ctx context.Context, parcels []*parcel, done *progress) error {
	for len(parcels) > 0 {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		mutations := make([]store.Mutation, 0, min(len(parcels), batchRows))
		size := 0
		for _, p := range parcels {
			if len(mutations) == batchRows || size >= batchBytes || p.Table != parcels[0].Table {
				break
			}
			mutations, size = append(mutations, p.mutation), size+p.Size()
		}
		var failure, unknown error
		for i, outcome := range w.store.Mutate(ctx, parcels[0].Table, mutations) {
			parcels[i].outcome = outcome
			switch {
			case outcome.Applied:
				done.written += parcels[i].Rows
			case errors.Is(outcome.Err, store.ErrUnknownOutcome):
				done.unknown, unknown = done.unknown+parcels[i].Rows, outcome.Err
			case failure == nil:
				failure = outcome.Err
			}
		}
		if err := cmp.Or(unknown, failure); err != nil {
			return err
		}
		parcels = parcels[len(mutations):]
	}
	return nil
}

// wroteMarkers reports whether a parcel may have left a marker dated by the server's clock.
func wroteMarkers(parcels []*parcel) bool {
	return slices.ContainsFunc(parcels, func(p *parcel) bool {
		return !p.refused() && slices.ContainsFunc(p.mutation.Edits, func(e store.Edit) bool {
			return e.Kind != store.Put && e.Timestamp == store.Now
		})
	})
}

func sleepUntil(ctx context.Context, t time.Time) error {
	wait := time.Until(t)
	if wait <= 0 {
		return nil
	}
	timer := time.NewTimer(wait)
	defer timer.Stop()
	select {
	case <-timer.C:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
