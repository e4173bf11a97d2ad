package layout

import (
	"bytes"

	"hsql/mapping"
	"hsql/mapping/counter"
	"hsql/store"
	"hsql/value"
)

// readCounter appends the total of a counter, given the cells of one row.
func (d *Decoder) readCounter(out output, row store.Block, into *value.Batch) error {
	c := &d.layout.Mapping.Columns[out.column]
	var sum counter.Sum
	if c.Counter == mapping.Readless {
		if sum = sumCells(c.Source.Cell, row); sum.Deltas >= counter.Crowd && d.Crowded != nil {
			d.Crowded(row.FirstKey())
		}
	} else if !sumVersions(&sum, c.Source.Cell, row) {
		into.Columns[out.position].Append(value.Null)
		return nil
	}
	total, err := sum.Total()
	if err == nil {
		into.Columns[out.position].AppendWord(total)
		return nil
	}
	into.Columns[out.position].Append(value.Null)
	base := store.Cell{Row: row.FirstKey(), Family: []byte(c.Source.Cell.Family), Qualifier: []byte(c.Source.Cell.Qualifier)}
	return d.tolerate(out.column, &base, err)
}

// sumCells adds up a readless counter. The row has older versions if the query reads a CDAP one too.
func sumCells(base store.Column, row store.Block) (sum counter.Sum) {
	var previous store.Cell
	for cell := range row.Cells() {
		if !bytes.Equal(cell.Qualifier, previous.Qualifier) || !bytes.Equal(cell.Family, previous.Family) {
			sum.Add(base, &cell)
		}
		previous = cell
	}
	return sum
}

// sumVersions adds up a CDAP counter: its versions from the newest down to the first that is no
// delta. It reports false if there is no value; CDAP deletes one by writing an empty version.
func sumVersions(sum *counter.Sum, column store.Column, row store.Block) bool {
	for cell := range row.Cells() {
		switch {
		case string(cell.Qualifier) != column.Qualifier || string(cell.Family) != column.Family:
		case counter.HoldsDelta(cell.Value):
			sum.AddDelta(cell.Value)
		default:
			sum.AddBase(cell.Value)
			return sum.Deltas > 0 || len(cell.Value) > 0
		}
	}
	return sum.Deltas > 0
}
