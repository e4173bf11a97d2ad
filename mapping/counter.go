package mapping

import (
	"errors"
	"slices"

	"hsql/codec"
	"hsql/store"
	"hsql/value"
)

// Counter says how a column is kept as a sum of increments. Package counter has the bytes.
type Counter string

// The kinds of counter. Other columns have none.
const (
	// Readless keeps each increment in a cell of its own. It is never NULL.
	Readless Counter = "READLESS"
	// CDAP reads the increments that CDAP keeps as versions of the cell.
	CDAP Counter = "CDAP"
)

func (m *Mapping) checkCounters() error {
	for i := range m.Columns {
		if c := &m.Columns[i]; c.Counter != "" {
			if err := m.checkCounter(c); err != nil {
				return &ColumnError{c.Name, err}
			}
		}
	}
	return nil
}

func (m *Mapping) checkCounter(c *Column) error {
	datesIt := func(o Column) bool { return o.Source.Kind == FromCellTimestamp && o.Source.Cell == c.Source.Cell }
	switch {
	case c.Type.Kind != value.BigInt || c.Type.Unsigned || c.Source.Kind != FromCell || c.Source.Field != 0:
		return errors.New("COUNTER goes only with a signed BIGINT that is a whole cell: BIGINT FROM 'family:qualifier'")
	case c.Encoding != codec.Encoding{} && c.Encoding != java, c.Format != "", c.NullAs != nil:
		return errors.New("a counter is stored as Java longs; remove ENCODING, FORMAT and NULL AS")
	case c.Counter == CDAP && !m.Options.ReadOnly:
		return errors.New("hsql cannot write CDAP's counters; add WITH (read_only = true)")
	case c.Counter == Readless && !c.NotNull:
		return errors.New("a READLESS counter is never NULL, and reads as 0 where it has no cell; remove NULL")
	case c.Counter == Readless && slices.ContainsFunc(m.Columns, datesIt):
		return errors.New("a READLESS counter has many cells, so no column can come FROM TIMESTAMP of it")
	}
	return nil
}

// checkExpiry refuses a counter whose base could expire before its increments do.
func (m *Mapping) checkExpiry(table store.Descriptor) error {
	for i := range m.Columns {
		c := &m.Columns[i]
		if family, _ := table.Family(c.Source.Cell.Family); c.Counter == Readless && family.TTL > 0 {
			return c.Errorf("family %s has a TTL, so parts of a READLESS counter would expire; use a family without one",
				value.Quote(family.Name))
		}
	}
	return nil
}
