package layout

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"hsql/store"
	"hsql/value"
)

// Proofreader tries a mapping on what is about to be written to its table through another. One key
// or value that it cannot read would fail every later scan of it. It is used by one goroutine.
type Proofreader struct {
	decoder *Decoder
	batch   *value.Batch
	puts    []store.Edit
	block   store.Block
}

// NewProofreader returns a Proofreader for l.
func (l *Layout) NewProofreader() *Proofreader {
	var columns []int
	for column := range l.Mapping.Columns {
		// HBase has yet to date the cells, and a counter is more than one write shows.
		if !l.isTimestamp(column) && l.Mapping.Columns[column].Counter == "" {
			columns = append(columns, column)
		}
	}
	return &Proofreader{decoder: l.NewDecoder(columns), batch: l.NewBatch(columns)}
}

// Check returns the *DecodeError that reading these edits of a row would give, or nil.
func (p *Proofreader) Check(key []byte, edits []store.Edit) error {
	l := p.decoder.layout
	if !bytes.HasPrefix(key, l.Key.Prefix) {
		return nil
	}
	p.puts, p.block = p.puts[:0], p.block[:0]
	for _, e := range edits {
		if e.Kind == store.Put && (l.Scope == nil || slices.Contains(l.Scope, e.Column.Family)) {
			p.puts = append(p.puts, e)
		}
	}
	slices.SortFunc(p.puts, func(a, b store.Edit) int { return compareCells(a.Column, b.Column) })
	for _, e := range p.puts {
		p.block = p.block.Append(&store.Cell{
			Row: key, Family: []byte(e.Column.Family), Qualifier: []byte(e.Column.Qualifier), Value: e.Value, Kind: store.Put,
		})
	}
	p.batch.Truncate(0)
	return p.decoder.Decode(p.block, p.batch)
}

func compareCells(a, b store.Column) int {
	return cmp.Or(strings.Compare(a.Family, b.Family), strings.Compare(a.Qualifier, b.Qualifier))
}
