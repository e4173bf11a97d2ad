package write

import (
	"context"
	"math/rand/v2"
	"time"

	"hsql/table/write/buffer"
	"hsql/table/write/keylock"
)

// write sends a chunk to the store.
func (w *Writer) write(ctx context.Context, c *chunk, done *progress) error {
	a := attempts{writer: w, chunk: c, done: done}
	held, err := w.lock(ctx, c.parcels(anyRow))
	if err != nil {
		return err
	}
	if err := a.runAndUnlock(ctx, held); err != nil || !a.moves {
		return err
	}
	// A move spans two rows, so it cannot be tried again row by row. It is a small transaction.
	if err := c.move(ctx, w.store, func([]byte) int { return 0 }); err != nil {
		return err
	}
	var entries []*buffer.Entry
	for _, p := range c.parcels(func(r *row) bool { return len(r.Edits) > 0 }) {
		entries = append(entries, &p.Entry)
	}
	return w.commit(ctx, entries, done)
}

// attempts is the compare-and-swap loop over a chunk whose rows are locked.
type attempts struct {
	writer *Writer
	chunk  *chunk
	done   *progress

	// moves means that the loop stopped, with the rows evaluated, because one of them moves.
	moves bool
	// rejected means that its error came from an op, and not from the store.
	rejected bool
	// markedAt is when the last delete marker was acknowledged.
	markedAt time.Time
}

func (a *attempts) runAndUnlock(ctx context.Context, held []keylock.ID) error {
	defer func() {
		if !a.markedAt.IsZero() {
			time.Sleep(time.Until(a.markedAt.Add(markerHold)))
		}
		a.writer.locks.Unlock(held)
	}()
	c, start := a.chunk, time.Now()
	if c.onlyInserts() {
		if err := a.writer.probe(ctx, c); err != nil {
			return err
		}
	}
	if err := c.read(ctx, a.writer.store, a.writer.readBudget()); err != nil {
		return err
	}
	for failures := 0; ; failures++ {
		retryAt, err := a.try(ctx, start.Add(maxAhead))
		if err != nil || a.moves {
			return err
		}
		left := c.parcels(anyRow)
		if len(left) == 0 {
			return nil
		} else if time.Since(start) > keylock.MaxWait {
			return left[0].conflict(ErrContended)
		}
		if err := sleepUntil(ctx, latest(retryAt, time.Now().Add(backoff(failures)))); err != nil {
			return err
		}
		c.reset()
		if err := c.read(ctx, a.writer.store, unlimited); err != nil {
			return err
		}
	}
}

// backoff keeps gateways that race for a row from failing in step. It stays short, because a
// program that increments the cell never waits.
func backoff(failures int) time.Duration {
	const free, most = 3, 2 * time.Millisecond
	if failures < free {
		return 0
	}
	return rand.N(most)
}

// try evaluates and sends the unsettled rows once. It returns the time that those which are
// left must wait for, if any.
func (a *attempts) try(ctx context.Context, patience time.Time) (retryAt time.Time, err error) {
	w, c := a.writer, a.chunk
	a.rejected = true
	if a.moves, err = c.evaluate(); err != nil || a.moves {
		return retryAt, err
	}
	ready, now := make([]*parcel, 0, len(c.rows)), time.Now()
	for _, r := range c.rows {
		if r.settled = r.settled || len(r.Edits) == 0; r.settled {
			continue
		}
		if at, err := r.prepare(now, patience); err != nil {
			return retryAt, err
		} else if at.IsZero() {
			ready = append(ready, &r.parcel)
		} else {
			retryAt = latest(retryAt, at)
		}
	}
	if err = w.avoidMarkers(ctx, ready); err != nil {
		return retryAt, err
	}
	a.rejected = false
	err = w.send(ctx, ready, a.done)
	if wroteMarkers(ready) {
		a.markedAt = time.Now()
	}
	for _, r := range c.rows {
		r.settled = r.settled || r.outcome.Applied
	}
	if err == nil && c.ops[0].run.Verb.adds() {
		w.added(c)
	}
	return retryAt, err
}
