package embedded

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/cockroachdb/pebble/v2"

	"hsql/store"
)

// Mutate implements store.Writer.
func (s *Store) Mutate(ctx context.Context, name store.TableName, mutations []store.Mutation) []store.Outcome {
	outcomes := make([]store.Outcome, len(mutations))
	if len(mutations) == 0 {
		return outcomes
	}
	if err := s.mutate(ctx, name, mutations, outcomes); err != nil {
		for i := range outcomes {
			outcomes[i] = store.Outcome{Err: err}
		}
	}
	return outcomes
}

func (s *Store) mutate(ctx context.Context, name store.TableName, mutations []store.Mutation, outcomes []store.Outcome) error {
	order, err := keyOrder(mutations)
	if err != nil {
		return err
	}
	s.mu.RLock()
	defer s.mu.RUnlock()
	t, err := s.table(ctx, name)
	if err != nil {
		return err
	}
	store.MeterOf(ctx).CountRPC(0, 0)
	err = s.write(t, func(w *writer) {
		for _, i := range order {
			outcomes[i] = w.apply(&mutations[i])
		}
	})
	if err != nil {
		return fmt.Errorf("writing to table %s: %w", name, err)
	}
	// The table is free again, so that those who write meanwhile share this sync.
	if err := s.db.LogData(nil, pebble.Sync); err != nil {
		return fmt.Errorf("%w: syncing table %s: %w", store.ErrUnknownOutcome, name, err)
	}
	return nil
}

// keyOrder checks the mutations, and returns their indexes in the order that Pebble reads fastest.
func keyOrder(mutations []store.Mutation) ([]int, error) {
	order := make([]int, len(mutations))
	for i := range mutations {
		if err := mutations[i].Check(); err != nil {
			return nil, err
		}
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return bytes.Compare(mutations[a].Key, mutations[b].Key) })
	for i := 1; i < len(order); i++ {
		if key := mutations[order[i]].Key; bytes.Equal(key, mutations[order[i-1]].Key) {
			return nil, fmt.Errorf("one batch has two mutations of row %s", store.Printable(key))
		}
	}
	return order, nil
}

// write runs work as the table's only writer, and makes what it wrote visible but not yet durable.
func (s *Store) write(t *table, work func(*writer)) error {
	t.writing.Lock()
	defer t.writing.Unlock()
	iter, err := s.db.NewIter(nil)
	if err != nil {
		return err
	}
	w := &writer{table: t, iter: iter, batch: s.db.NewBatch(), now: s.now()}
	work(w)
	if err = errors.Join(w.err, iter.Close()); err == nil {
		err = w.batch.Commit(pebble.NoSync)
	}
	return errors.Join(err, w.batch.Close())
}

// apply tests a mutation's condition, works out its edits and writes them.
func (w *writer) apply(m *store.Mutation) store.Outcome {
	edits := append(w.edits[:0], m.Edits...)
	w.edits = edits
	if err := w.check(m); err != nil {
		return store.Outcome{Err: err}
	}
	holds, testedAt, err := w.test(m.Key, m.If)
	if !holds || err != nil {
		return store.Outcome{Err: err}
	}
	outcome := store.Outcome{Applied: true}
	if len(m.Increments) > 0 {
		edits, outcome.Incremented, err = w.increment(m.Key, m.Increments)
	} else {
		err = w.date(m.Key, edits, testedAt)
	}
	if err != nil {
		return store.Outcome{Err: err}
	}
	w.writeRow(m.Key, edits)
	return outcome
}

func (w *writer) check(m *store.Mutation) error {
	for _, e := range m.Edits {
		if _, err := w.table.family(e.Column.Family); err != nil {
			return err
		}
		if !slices.Contains([]store.CellKind{store.Put, store.DeleteVersion, store.DeleteColumn, store.DeleteFamily}, e.Kind) {
			return fmt.Errorf("the edit of %s in row %s is of the unknown kind %d", e.Column, store.Printable(m.Key), e.Kind)
		}
	}
	return nil
}

// test reports whether the condition holds, and the time of the first cell that it read.
func (w *writer) test(key []byte, condition store.Condition) (holds bool, timestamp int64, err error) {
	switch c := condition.(type) {
	case nil:
		return true, never, nil
	case store.CellIs:
		cell, err := w.newest(key, c.Column)
		return bytes.Equal(cell.Value, c.Value), cell.Timestamp, err
	case store.RowMatches:
		cell, err := w.firstCell(key, &store.Selection{Filter: c.Filter})
		return cell.Timestamp != never, cell.Timestamp, err
	}
	return false, never, fmt.Errorf("the embedded store does not know the condition %T", condition)
}

// date replaces store.Now in the edits. HBase lifts a put to the time of the cell that its
// condition read, and aims the deletion of a version at the newest one.
func (w *writer) date(key []byte, edits []store.Edit, testedAt int64) error {
	for i := range edits {
		e := &edits[i]
		if e.Timestamp != store.Now {
			continue
		}
		switch e.Timestamp = w.now; e.Kind {
		case store.Put:
			e.Timestamp = max(w.now, testedAt)
		case store.DeleteVersion:
			cell, err := w.newest(key, e.Column)
			if err != nil {
				return err
			} else if cell.Timestamp != never {
				e.Timestamp = cell.Timestamp
			}
		}
	}
	return nil
}

// increment returns the puts that the increments come to, and the same as cells.
func (w *writer) increment(key []byte, increments []store.Increment) (puts []store.Edit, cells store.Block, err error) {
	inOrder := func(a, b store.Increment) int { return compareColumns(a.Column, b.Column) }
	for _, inc := range slices.SortedFunc(slices.Values(increments), inOrder) {
		cell, err := w.newest(key, inc.Column)
		if err != nil {
			return nil, nil, err
		}
		sum := uint64(inc.By)
		if cell.Timestamp != never {
			if len(cell.Value) != 8 {
				return nil, nil, fmt.Errorf("cannot increment %s in row %s of table %s: a counter takes 8 bytes, and the cell has %d",
					inc.Column, store.Printable(key), w.table.Name, len(cell.Value))
			}
			sum += binary.BigEndian.Uint64(cell.Value)
		}
		cell = store.Cell{
			Row: key, Family: []byte(inc.Column.Family), Qualifier: []byte(inc.Column.Qualifier),
			Value: binary.BigEndian.AppendUint64(nil, sum), Timestamp: max(w.now, cell.Timestamp+1), Kind: store.Put,
		}
		puts = append(puts, store.Edit{Kind: store.Put, Column: inc.Column, Value: cell.Value, Timestamp: cell.Timestamp})
		cells = cells.Append(&cell)
	}
	return puts, cells, nil
}

func (w *writer) newest(key []byte, column store.Column) (store.Cell, error) {
	return w.firstCell(key, &store.Selection{Columns: []store.Column{column}})
}

// firstCell returns the first cell that the selection finds in a row, or one whose timestamp is never.
func (w *writer) firstCell(key []byte, selection *store.Selection) (store.Cell, error) {
	cell := store.Cell{Timestamp: never}
	r, err := newReader(w.table, selection, false, w.now)
	if err != nil {
		return cell, err
	}
	r.iter = w.iter
	row, err := r.appendRowAt(nil, key)
	if len(row) > 0 {
		row.Cut(&cell)
	}
	return cell, err
}

func compareColumns(a, b store.Column) int {
	return cmp.Or(cmp.Compare(a.Family, b.Family), cmp.Compare(a.Qualifier, b.Qualifier))
}
