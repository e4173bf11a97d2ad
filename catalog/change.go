package catalog

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"time"

	"hsql/store"
)

const (
	// maxRaces is how often a change may lose to other gateways, and maxBackoff its longest pause.
	maxRaces   = 200
	maxBackoff = 50 * time.Millisecond
	// maxSends is how often a write is sent to learn what became of it.
	maxSends = 4
)

// Change stores all the edits that edit makes, or none if it returns an error. When another
// gateway's change gets in first, edit runs again on a new Draft, so it must have no other effects,
// and must not call Change or Refresh. On success, Snapshot shows the change.
//
// An error means that nothing was stored, unless it is ErrInDoubt.
func (c *Catalog) Change(ctx context.Context, edit func(*Draft) error) error {
	if c.readOnly {
		return ErrReadOnly
	}
	for race := range maxRaces {
		if done, err := c.tryChange(ctx, edit); done || err != nil {
			return err
		}
		if err := sleep(ctx, mathrand.N(min(time.Duration(race+1)*time.Millisecond, maxBackoff))); err != nil {
			return err
		}
	}
	return errors.New("other gateways keep changing the catalog; nothing was changed, so try again")
}

func (c *Catalog) tryChange(ctx context.Context, edit func(*Draft) error) (done bool, err error) {
	if err := c.turn.Acquire(ctx, 1); err != nil {
		return false, err
	}
	defer c.turn.Release(1)
	base, err := c.refresh(ctx)
	if err != nil {
		return false, err
	}
	draft := newDraft(base, c.table)
	if err := edit(draft); err != nil {
		return false, err
	}
	h := base.head.next(rand.Text(), c.now().UnixMilli())
	next := newSnapshot(h, marshal(h), draft.now.stored, base.local)
	edits := difference(base, next)
	if len(edits) == 0 {
		return true, nil
	}
	if done, err = c.swap(ctx, base, next, edits); done {
		c.removeSequences(ctx, base, next)
	}
	return done, err
}

// difference returns the edits that turn the items of base into those of next. Where an item has
// not really changed, next goes back to the one in base, which keeps the address of its Entry.
func difference(base, next *Snapshot) []store.Edit {
	var edits []store.Edit
	for k, it := range next.stored {
		if old := base.stored[k]; old == nil || old.qualifier != it.qualifier || old.value != it.value {
			edits = append(edits, next.edit(store.Put, it.qualifier, it.value))
		} else if old != it {
			next.stored[k] = old
		}
	}
	for k, old := range base.stored {
		if it := next.stored[k]; it == nil || it.qualifier != old.qualifier {
			edits = append(edits, next.edit(store.DeleteColumn, old.qualifier, ""))
		}
	}
	return edits
}

func (s *Snapshot) edit(kind store.CellKind, qualifier, value string) store.Edit {
	return store.Edit{
		Kind: kind, Column: store.Column{Family: family, Qualifier: qualifier}, Value: []byte(value), Timestamp: s.head.Timestamp,
	}
}

// swap stores the edits if base is still the latest state, and reports whether they are stored.
//
// Reading alone cannot settle a write whose reply was lost, as it may still be on its way. So the
// write is sent again. If that finds another head, the first can no longer apply, and the head
// tells whether it did.
func (c *Catalog) swap(ctx context.Context, base, next *Snapshot, edits []store.Edit) (bool, error) {
	mutation := store.Mutation{
		Key:   []byte(catalogRow),
		Edits: append(edits, next.edit(store.Put, headColumn.Qualifier, next.headCell)),
		If:    store.CellIs{Column: headColumn, Value: []byte(base.headCell)},
	}
	var doubt error
	for range maxSends {
		outcome := c.mutate(ctx, mutation)
		switch {
		case outcome.Applied && outcome.Err == nil:
			c.current.Store(next)
			return true, nil
		case errors.Is(outcome.Err, store.ErrUnknownOutcome):
			doubt = outcome.Err
		case doubt == nil:
			return false, outcome.Err
		}
		latest, err := c.refresh(ctx)
		if since := latest.head.Version - next.head.Version; err == nil && since >= 0 && since < int64(len(latest.head.Changes)) {
			return latest.head.Changes[since] == next.head.Changes[0], nil
		}
	}
	return false, fmt.Errorf("%w: %w", ErrInDoubt, doubt)
}

func (c *Catalog) mutate(ctx context.Context, m store.Mutation) store.Outcome {
	return c.store.Mutate(ctx, c.table, []store.Mutation{m})[0]
}
