package store

import (
	"errors"
	"fmt"
	"math"
)

// Now stands for the server's clock, as the timestamp of an Edit.
const Now = math.MaxInt64

// Limits on what is written. HBase allows keys of 32,767 bytes, but finds a row's region through
// a longer key of the same limit. The cell limit is HBase's default, and counts key and names.
const (
	MaxKeyBytes  = 32_000
	MaxCellBytes = 10 << 20
)

// Mutation changes one row atomically. Its edits with the timestamp Now share one reading of the
// clock, so a marker hides a put beside it.
type Mutation struct {
	Key   []byte
	Edits []Edit
	// Increments go without Edits.
	Increments []Increment
	If         Condition // may be nil
}

// Edit writes one value or one delete marker.
type Edit struct {
	Kind      CellKind
	Column    Column
	Value     []byte
	Timestamp int64
}

// Increment adds to an 8-byte cell, from zero if it is absent. It wraps on overflow.
type Increment struct {
	Column Column
	By     int64
}

// Condition is tested under the row's lock, just before a mutation is applied.
type Condition interface{ isCondition() }

type (
	// CellIs holds if the column's newest cell has these bytes. An empty Value matches a cell that
	// is empty or absent, also in a row that is absent.
	CellIs struct {
		Column Column
		Value  []byte
	}

	// RowMatches holds if reading the row with Filter returns a cell, so never for an absent row.
	RowMatches struct{ Filter Filter }
)

func (CellIs) isCondition()     {}
func (RowMatches) isCondition() {}

// Outcome is what became of a mutation.
type Outcome struct {
	// Applied is false, with no Err, if the condition did not hold.
	Applied bool
	// Incremented holds the new cells of the Increments.
	Incremented Block
	// Err means that the mutation was not applied, unless it wraps ErrUnknownOutcome.
	Err error
}

// Check says why m may not be sent.
func (m *Mutation) Check() error {
	switch {
	case len(m.Key) == 0:
		return errors.New("HBase has no row with an empty key")
	case len(m.Key) > MaxKeyBytes:
		return fmt.Errorf("a row key of %d bytes is %w: the limit is %d", len(m.Key), ErrTooLarge, MaxKeyBytes)
	case (len(m.Edits) == 0) == (len(m.Increments) == 0):
		// HBase takes a delete without cells for a delete of the whole row.
		return fmt.Errorf("the mutation of row %s needs either edits or increments", Printable(m.Key))
	}
	for _, e := range m.Edits {
		size := cellHeader + keyOverhead + len(m.Key) + len(e.Column.Family) + len(e.Column.Qualifier) + len(e.Value)
		if size > MaxCellBytes {
			return fmt.Errorf("cell %s of row %s is %w: it takes %d bytes with its key, and the limit is %d",
				e.Column, Printable(m.Key), ErrTooLarge, size, MaxCellBytes)
		}
		if e.Timestamp < 0 {
			return fmt.Errorf("cell %s of row %s is dated before 1970, which HBase refuses", e.Column, Printable(m.Key))
		}
	}
	return nil
}
