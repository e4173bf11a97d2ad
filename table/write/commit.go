package write

import (
	"cmp"
	"context"
	"slices"
	"time"

	"hsql/table/write/buffer"
	"hsql/table/write/keylock"
)

// commit applies drafts that cannot be evaluated again. It checks all of them against a fresh read
// before it sends any, so a conflict nearly always leaves the store untouched.
func (w *Writer) commit(ctx context.Context, entries []*buffer.Entry, done *progress) error {
	parcels := make([]*parcel, len(entries))
	for i, e := range entries {
		parcels[i] = &parcel{Entry: *e}
	}
	held, err := w.lock(ctx, parcels)
	if err != nil {
		return err
	}
	defer w.locks.Unlock(held)
	if err := w.verify(ctx, parcels); err != nil {
		return err
	}
	parcels = slices.DeleteFunc(parcels, func(p *parcel) bool { return len(p.Edits) == 0 })
	if err := w.avoidMarkers(ctx, parcels); err != nil {
		return err
	}
	defer func() {
		if wroteMarkers(parcels) {
			time.Sleep(markerHold)
		}
	}()
	slices.SortStableFunc(parcels, func(a, b *parcel) int { return cmp.Compare(a.Wave, b.Wave) })
	for rest := parcels; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].Wave == rest[0].Wave {
			n++
		}
		if err := w.send(ctx, rest[:n], done); err != nil {
			return err
		}
		if i := slices.IndexFunc(rest[:n], (*parcel).refused); i >= 0 {
			return rest[i].conflict(ErrConflict)
		}
		rest = rest[n:]
	}
	return nil
}

// verify reads the parcels' rows, checks what they expect, and prepares them.
func (w *Writer) verify(ctx context.Context, parcels []*parcel) error {
	informed := slices.DeleteFunc(slices.Clone(parcels), func(p *parcel) bool { return p.Reads.IsEmpty() })
	for patience := time.Now().Add(maxAhead); ; {
		var ready time.Time
		unread, inHand := informed, 0
		for _, p := range parcels {
			if !p.Reads.IsEmpty() {
				if inHand == 0 {
					var err error
					if inHand, err = look(ctx, w.store, unread, nil, w.readBudget()); err != nil {
						return err
					}
				}
				unread, inHand = unread[1:], inHand-1
			}
			if !p.HoldsFor(p.stored) {
				return p.conflict(ErrConflict)
			} else if len(p.Edits) > 0 {
				retryAt, err := p.prepare(time.Now(), patience)
				if err != nil {
					return err
				}
				ready = latest(ready, retryAt)
			}
			p.stored = nil // all rows together may not fit in memory
		}
		if ready.IsZero() {
			return nil
		}
		if err := sleepUntil(ctx, ready); err != nil {
			return err
		}
	}
}

func (w *Writer) lock(ctx context.Context, parcels []*parcel) ([]keylock.ID, error) {
	ids := make([]keylock.ID, len(parcels))
	for i, p := range parcels {
		ids[i] = keylock.Of(p.Table, p.Key)
	}
	return w.locks.Lock(ctx, ids)
}

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
