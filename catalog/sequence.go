package catalog

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"golang.org/x/sync/semaphore"

	"hsql/store"
)

// maxReserve is the most values that a gateway reserves beyond those asked for. It starts with
// none and doubles, so a restart skips no more values than were used.
const maxReserve = 4096

// Sequence hands out the values 1, 2, 3 and so on, each at most once across gateways and restarts.
// On one gateway they rise. It is safe for concurrent use.
type Sequence struct {
	catalog *Catalog
	key     []byte
	turn    *semaphore.Weighted
	// The values above used, up to and including reserved, are this gateway's to hand out.
	used, reserved uint64
	// spare is how many values the next reservation adds.
	spare uint64
}

// Sequence returns the sequence of a mapping. A new one knows nothing of the rows in the table: use RaiseTo.
func (c *Catalog) Sequence(e *Entry) *Sequence {
	s, ok := c.sequences.Load(e.sequence)
	if !ok {
		s, _ = c.sequences.LoadOrStore(e.sequence,
			&Sequence{catalog: c, key: []byte(sequencePrefix + e.sequence), turn: semaphore.NewWeighted(1)})
	}
	return s.(*Sequence)
}

// Take returns the first of count consecutive values.
func (s *Sequence) Take(ctx context.Context, count int) (first uint64, err error) {
	if err := s.turn.Acquire(ctx, 1); err != nil {
		return 0, err
	}
	defer s.turn.Release(1)
	if s.reserved-s.used < uint64(count) {
		if err := s.reserve(ctx, uint64(count)+s.nextSpare()); err != nil {
			return 0, err
		}
	}
	if s.used > math.MaxInt64-uint64(count) {
		return 0, ErrExhausted
	}
	s.used += uint64(count)
	return s.used - uint64(count) + 1, nil
}

// Peek returns the value that Take would give next, without writing. It is 1 for a new sequence.
func (s *Sequence) Peek(ctx context.Context) (uint64, error) {
	if err := s.turn.Acquire(ctx, 1); err != nil {
		return 0, err
	}
	defer s.turn.Release(1)
	if s.used < s.reserved {
		return s.used + 1, nil
	}
	stored, err := s.read(ctx)
	return stored.last + 1, err
}

// RaiseTo makes this gateway's values, and all that others reserve from now on, at least next.
// Rising calls, as when rows are loaded with their ids, mostly need no write.
func (s *Sequence) RaiseTo(ctx context.Context, next uint64) error {
	if err := s.turn.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.turn.Release(1)
	used := min(max(next, 1)-1, math.MaxInt64)
	if used <= s.reserved {
		s.used = max(s.used, used)
		return nil
	}
	if s.catalog.readOnly {
		return ErrReadOnly
	}
	// A swap, not an increment: two gateways that raise at once would both add the distance.
	reserved := used + s.nextSpare()
	for range maxRaces {
		stored, err := s.read(ctx)
		if err != nil {
			return err
		}
		if stored.last >= used {
			s.used, s.reserved = stored.last, stored.last
			return nil
		}
		outcome := s.catalog.mutate(ctx, store.Mutation{
			Key: s.key, If: store.CellIs{Column: sequenceColumn, Value: stored.bytes},
			Edits: []store.Edit{{
				Kind: store.Put, Column: sequenceColumn, Value: binary.BigEndian.AppendUint64(nil, reserved), Timestamp: stored.timestamp + 1,
			}},
		})
		if outcome.Err != nil && !errors.Is(outcome.Err, store.ErrUnknownOutcome) {
			return fmt.Errorf("raising AUTO_INCREMENT: %w", outcome.Err)
		}
		if outcome.Err == nil && outcome.Applied {
			s.used, s.reserved = used, reserved
			return nil
		}
	}
	return errors.New("raising AUTO_INCREMENT: other gateways keep changing it; try again")
}

func (s *Sequence) nextSpare() uint64 {
	spare := s.spare
	s.spare = min(2*spare+1, maxReserve)
	return spare
}

// reserve repeats an increment whose outcome is unknown: at worst that skips some values.
func (s *Sequence) reserve(ctx context.Context, count uint64) error {
	if s.catalog.readOnly {
		return ErrReadOnly
	}
	for range maxSends {
		outcome := s.catalog.mutate(ctx, store.Mutation{Key: s.key, Increments: []store.Increment{{Column: sequenceColumn, By: int64(count)}}})
		if errors.Is(outcome.Err, store.ErrUnknownOutcome) {
			continue
		}
		stored, err := parseCounter(outcome.Incremented, outcome.Err)
		if err != nil {
			return err
		}
		if start := stored.last - count; start != s.reserved {
			s.used = start // another gateway has the values in between
		}
		s.reserved = stored.last
		return nil
	}
	return fmt.Errorf("reserving AUTO_INCREMENT values: %w", store.ErrUnavailable)
}

// counter is a sequence's cell. It is zero if there is none.
type counter struct {
	last      uint64
	bytes     []byte
	timestamp int64
}

func (s *Sequence) read(ctx context.Context) (counter, error) {
	return parseCounter(s.catalog.store.Get(ctx, store.Get{
		Table: s.catalog.table, Keys: [][]byte{s.key}, Selection: store.Selection{Columns: []store.Column{sequenceColumn}},
	}))
}

func parseCounter(cells store.Block, err error) (counter, error) {
	if err != nil {
		return counter{}, fmt.Errorf("AUTO_INCREMENT's counter: %w", err)
	}
	for cell := range cells.Cells() {
		if len(cell.Value) != 8 {
			return counter{}, fmt.Errorf("%w: row %s holds no counter", ErrFormat, store.Printable(cell.Row))
		}
		return counter{binary.BigEndian.Uint64(cell.Value), cell.Value, cell.Timestamp}, nil
	}
	return counter{}, nil
}

// removeSequences deletes the counters that a change has left without a mapping. No id is used
// again, so one that stays behind does no harm.
func (c *Catalog) removeSequences(ctx context.Context, base, next *Snapshot) {
	unused := map[string]bool{}
	for k, it := range base.stored {
		if it.entry != nil && next.stored[k] != it {
			unused[it.entry.sequence] = true
		}
	}
	if len(unused) == 0 {
		return
	}
	for _, it := range next.stored {
		if it.entry != nil {
			delete(unused, it.entry.sequence)
		}
	}
	get := store.Get{Table: c.table, Selection: store.Selection{Columns: []store.Column{sequenceColumn}}}
	for id := range unused {
		c.sequences.Delete(id)
		get.Keys = append(get.Keys, []byte(sequencePrefix+id))
	}
	if get.Keys == nil {
		return
	}
	// Quick increments date a counter ahead of the clock, so each marker takes its counter's time.
	counters, _ := c.store.Get(ctx, get)
	var deletes []store.Mutation
	for cell := range counters.Cells() {
		deletes = append(deletes, store.Mutation{
			Key: cell.Row, Edits: []store.Edit{{Kind: store.DeleteColumn, Column: sequenceColumn, Timestamp: cell.Timestamp}},
		})
	}
	if deletes != nil {
		c.store.Mutate(ctx, c.table, deletes)
	}
}
