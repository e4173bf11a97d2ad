package write

import (
	"cmp"
	"context"
	"errors"
	"fmt"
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
	// and its acknowledgement for markerHold. Another gateway's marker may not be acknowledged yet,
	// so whoever finds a cell absent lets markerSettle pass before putting one there.
	markerHold   = 2 * time.Millisecond
	markerSettle = time.Millisecond

	// maxAhead is how long a delete waits for the clock to reach a cell's timestamp.
	maxAhead = 5 * time.Second
)

// parcel is one HBase row on its way to the store.
type parcel struct {
	buffer.Entry
	// stored is what a read of Reads found, at seenAt or earlier.
	stored change.Cells
	seenAt time.Time
	// past is what a raw read said of the row's delete markers.
	past past

	mutation store.Mutation
	outcome  store.Outcome
}

type past uint8

const (
	pastUnknown past = iota
	pastBlank        // the row has neither cells nor markers
	pastWritten
)

// refused reports whether the parcel was sent and its condition did not hold.
func (p *parcel) refused() bool { return !p.outcome.Applied && p.outcome.Err == nil }

func (p *parcel) conflict(cause error) error {
	return fmt.Errorf("%w (row %s of HBase table %s)", cause, store.Printable(p.Key), p.Table)
}

// look reads what the parcels, which are distinct rows, need. Those of one table should be adjacent.
func look(ctx context.Context, from store.Reader, parcels []*parcel, filter store.Filter) error {
	// A get names the same columns for all of its keys, and the server seeks each of them in each row.
	const maxSeeks = 16 * batchRows
	for len(parcels) > 0 {
		get := store.Get{Table: parcels[0].Table}
		var reads []change.Footprint
		columns := 0
		for i, p := range parcels {
			columns += len(p.Reads.Columns)
			if i > 0 && (i == batchRows || p.Table != get.Table || (i+1)*columns > maxSeeks) {
				break
			}
			get.Keys, reads = append(get.Keys, p.Key), append(reads, p.Reads)
		}
		get.Selection = reads[0].Union(reads[1:]...).Selection()
		get.Filter = filter
		rows, err := from.Get(ctx, get)
		if err != nil {
			return err
		}
		now := time.Now()
		for _, p := range parcels[:len(get.Keys)] {
			p.stored, p.seenAt = change.CellsOf(buffer.TakeRow(&rows, p.Key)), now
		}
		parcels = parcels[len(get.Keys):]
	}
	return nil
}

// prepare makes and checks the parcel's mutation. If it deletes a cell that is dated ahead, but not
// beyond patience, it returns the time at which to read the row again instead.
func (p *parcel) prepare(now, patience time.Time) (retryAt time.Time, err error) {
	if p.mutation, err = p.Mutation(p.stored, now.UnixMilli()); err == nil {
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
