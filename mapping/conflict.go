package mapping

import (
	"fmt"
	"slices"
	"strings"

	"hsql/value"
)

// Conflict says that a column may not be written, because another mapping would misread the bytes.
type Conflict struct {
	// Column is the position in Writer of the column that may not be written.
	Writer *Mapping
	Column int
	// ReaderColumn is the position in Reader of a column that reads the same cells.
	Reader       *Mapping
	ReaderColumn int
	// Cells describes the cells that both map.
	Cells string
}

func (c Conflict) String() string {
	return fmt.Sprintf("%s cannot be written: it stores %s as %s, which %s reads as %s",
		c.Writer.columnName(c.Column), c.Cells, c.Writer.describeBytes(c.Column),
		c.Reader.columnName(c.ReaderColumn), c.Reader.describeBytes(c.ReaderColumn))
}

// Conflicts lists the WriteConflicts of a, then those of b.
func Conflicts(a, b *Mapping) []Conflict {
	return append(WriteConflicts(a, b), WriteConflicts(b, a)...)
}

// WriteConflicts lists the columns of writer whose bytes reader would misread or fail on. Both must
// be valid. A read-only mapping writes nothing, so it has none.
func WriteConflicts(writer, reader *Mapping) []Conflict {
	x, y := writer.Options.KeyPrefix, reader.Options.KeyPrefix
	if writer.Table != reader.Table || writer.Options.ReadOnly || !strings.HasPrefix(x, y) && !strings.HasPrefix(y, x) {
		return nil
	}
	var conflicts []Conflict
	reported := map[*Column]bool{}
	readerClaims := reader.claims()
	for _, written := range writer.claims() {
		for _, read := range readerClaims {
			if reported[written.columns[0]] || !written.overlaps(read) {
				continue
			}
			victim := misreader(writer, written, reader, read)
			if victim == nil {
				continue
			}
			shared := written
			if written.covers(read) {
				shared = read
			}
			// The fields of a packed cell are written together, so they are refused together.
			for _, c := range written.columns {
				reported[c] = true
				conflicts = append(conflicts,
					Conflict{writer, writer.ColumnIndex(c.Name), reader, reader.ColumnIndex(victim.Name), shared.String()})
			}
		}
	}
	return conflicts
}

// misreader returns a column of reader that cannot read what is written, or nil.
func misreader(writer *Mapping, written *claim, reader *Mapping, read *claim) *Column {
	if qualifier := reader.qualifier(); qualifier != nil && !readsQualifiers(reader.spec(qualifier), writer, written) {
		return qualifier
	}
	first := read.columns[0]
	if !read.packed() && readsAnything(reader.spec(first)) {
		return nil
	}
	// A readless counter is more than its first cell, and whoever writes that has to know of the others.
	if written.packed() != read.packed() || (written.columns[0].Counter == Readless) != (first.Counter == Readless) {
		return first
	}
	for _, c := range read.columns {
		i := slices.IndexFunc(written.columns, func(w *Column) bool { return w.Source.Field == c.Source.Field })
		if i >= 0 && !reads(reader.spec(c), writer.spec(written.columns[i])) {
			return c
		}
	}
	return nil
}

func (m *Mapping) qualifier() *Column {
	for i := range m.Columns {
		if m.Columns[i].Source.Kind == FromQualifier {
			return &m.Columns[i]
		}
	}
	return nil
}

func (m *Mapping) columnName(column int) string {
	return value.QuoteName(m.Database) + "." + value.QuoteName(m.Name) + "." + value.QuoteName(m.Columns[column].Name)
}

func (m *Mapping) describeBytes(column int) string {
	c := &m.Columns[column]
	spec := m.spec(c)
	s := fmt.Sprintf("%s ENCODING %s", spec.Type, spec.Encoding)
	if c.Counter != "" {
		s = fmt.Sprintf("%s COUNTER %s", spec.Type, c.Counter)
	}
	if c.Format != "" {
		s += " FORMAT " + value.Quote(c.Format)
	}
	if c.Source.Field != 0 {
		s += fmt.Sprintf(" FIELD %d", c.Source.Field)
	}
	if c.Source.Kind == FromQualifier {
		s += " FROM QUALIFIER"
	}
	return s
}
