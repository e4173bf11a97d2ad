// Package layout turns the rows of a mapping into HBase keys and cells, and back.
//
//   - A Layout is a compiled Mapping: a Key, and a codec for every other column.
//   - A Key is a constant prefix and Parts. One row has one key, and one key one row.
//   - A Decoder reads blocks of cells into column batches. It is the only way from bytes to values.
package layout

import (
	"cmp"
	"errors"
	"slices"

	"hsql/codec"
	"hsql/mapping"
	"hsql/mapping/counter"
	"hsql/store"
	"hsql/value"
)

const (
	// Marker is the qualifier of the cell that keeps a row alive when all its columns are NULL.
	Marker = "_hsql"

	// RawCells stands, among the columns to decode, for the row's cells as a store.Block. In a
	// per-cell mapping that is the one cell.
	RawCells = -1
)

var (
	rawType  = &value.Type{Kind: value.Blob, Length: value.LongLength}
	textType = &value.Type{Kind: value.Text, Length: value.LongLength}
)

// IsHidden reports whether a qualifier is one of hsql's own: the Marker, or a counter's token or
// delta. No prefix column and no per-cell mapping shows or writes such a cell.
func IsHidden[Q string | []byte](qualifier Q) bool {
	return string(qualifier) == Marker || counter.IsInternal(qualifier)
}

// Layout is a mapping made ready for use. It is immutable.
type Layout struct {
	Mapping *mapping.Mapping
	Key     Key
	// Scope is the families that the mapping owns, sorted, or nil for all.
	Scope []string
	// PerCell means one SQL row per cell. Family, Qualifier and Timestamp are then the columns that
	// show those, or -1.
	PerCell                      bool
	Family, Qualifier, Timestamp int
	// Readless are the columns that are readless counters.
	Readless []int

	codecs  []codec.Codec // by column; for a prefix column, that of its members
	members []codec.Codec // by column: the text form of a prefix column's members
	// sites are the cells and prefixes that columns name, in the order of a row's cells. A
	// per-cell mapping has one, for the value.
	sites  []site
	siteOf []int // by column: its position in sites, or -1
}

// site is a cell, or all cells under a prefix, with the columns that read it.
type site struct {
	cell     store.Column
	isPrefix bool
	columns  []int
}

// Compile prepares a validated mapping, or says why its bytes could not be read or written.
func Compile(m *mapping.Mapping) (*Layout, error) {
	l := &Layout{
		Mapping: m, Scope: m.Scope(), PerCell: m.PerCell(), Family: -1, Qualifier: -1, Timestamp: -1,
		codecs: make([]codec.Codec, len(m.Columns)), members: make([]codec.Codec, len(m.Columns)),
	}
	if err := l.compileKey(); err != nil {
		return nil, err
	}
	for i := range m.Columns {
		if err := l.compileColumn(i); err != nil {
			return nil, m.Columns[i].Errorf("%w", err)
		}
	}
	slices.SortFunc(l.sites, func(a, b site) int { return compareCells(a.cell, b.cell) })
	l.siteOf = slices.Repeat([]int{-1}, len(m.Columns))
	for i, s := range l.sites {
		for _, column := range s.columns {
			l.siteOf[column] = i
		}
	}
	return l, nil
}

func (l *Layout) spec(column int) codec.Spec {
	c := &l.Mapping.Columns[column]
	return codec.Spec{
		Type: &c.Type, Format: c.Format, Descending: c.Source.Descending,
		Encoding: cmp.Or(c.Encoding, l.Mapping.Options.Encoding, codec.Encoding{Name: "java"}),
	}
}

func (l *Layout) compileColumn(i int) (err error) {
	source, spec := l.Mapping.Columns[i].Source, l.spec(i)
	if l.PerCell && source.Kind != mapping.FromKey && source.Kind < mapping.FromFamily {
		return errors.New("a mapping with one row per cell cannot name cells too")
	}
	if kind := l.Mapping.Columns[i].Counter; kind != "" {
		if spec.Encoding = (codec.Encoding{Name: "java"}); kind == mapping.Readless {
			l.Readless = append(l.Readless, i)
		}
	}
	switch source.Kind {
	case mapping.FromKey:
		return nil
	case mapping.FromTimestamp:
		l.Timestamp = i
		return nil
	case mapping.FromCellTimestamp:
		l.addSite(i)
		return nil
	case mapping.FromFamily:
		l.Family = i
		spec.Encoding = codec.Encoding{Name: "java"}
	case mapping.FromQualifier:
		l.Qualifier = i
	case mapping.FromPrefix:
		spec.Type = l.memberType(i)
		if l.members[i], err = memberCodec(spec.Type); err != nil {
			return err
		}
		fallthrough
	default:
		l.addSite(i)
	}
	l.codecs[i], err = codec.New(spec)
	return err
}

func (l *Layout) addSite(column int) {
	source := l.Mapping.Columns[column].Source
	isPrefix := source.Kind == mapping.FromPrefix
	i := slices.IndexFunc(l.sites, func(s site) bool { return s.cell == source.Cell && s.isPrefix == isPrefix })
	if i < 0 {
		i, l.sites = len(l.sites), append(l.sites, site{cell: source.Cell, isPrefix: isPrefix})
	}
	l.sites[i].columns = append(l.sites[i].columns, column)
}

// holds reports whether the cell of that name belongs to s.
func (s *site) holds(family, qualifier []byte) bool {
	q := s.cell.Qualifier
	if s.isPrefix {
		return len(qualifier) >= len(q) && string(qualifier[:len(q)]) == q && string(family) == s.cell.Family &&
			!IsHidden(qualifier)
	}
	return string(qualifier) == q && string(family) == s.cell.Family
}

// Type returns the type of a column, or of RawCells.
func (l *Layout) Type(column int) *value.Type {
	if column == RawCells {
		return rawType
	}
	return &l.Mapping.Columns[column].Type
}

// NewBatch returns an empty batch of the given columns.
func (l *Layout) NewBatch(columns []int) *value.Batch {
	b := &value.Batch{Columns: make([]value.Vector, len(columns))}
	for i, column := range columns {
		b.Columns[i] = value.NewVector(l.Type(column))
	}
	return b
}

// Codec returns the codec of a column, of the members of a prefix column, or nil for a timestamp.
func (l *Layout) Codec(column int) codec.Codec { return l.codecs[column] }

// Identity returns the columns that tell one SQL row from another, or nil if no columns do: the key
// parts that are not computed and, in a per-cell mapping, what names the cell and its version.
func (l *Layout) Identity() []int {
	var columns []int
	for i := range l.Key.Parts {
		if part := &l.Key.Parts[i]; part.Formula == nil {
			columns = append(columns, part.Column)
		}
	}
	if columns == nil || !l.PerCell {
		return columns
	}
	if len(l.Scope) != 1 {
		columns = append(columns, l.Family)
	}
	columns = append(columns, l.Qualifier)
	if l.Mapping.Options.Versions > 1 {
		columns = append(columns, l.Timestamp)
	}
	if slices.Contains(columns, -1) {
		return nil
	}
	return columns
}

// PrimaryKey returns the Identity if it can be a SQL primary key, which holds no NULL, or else nil.
func (l *Layout) PrimaryKey() []int {
	columns := l.Identity()
	if slices.ContainsFunc(columns, func(column int) bool { return !l.NeverNull(column) }) {
		return nil
	}
	return columns
}

// NeverNull reports whether no read can give NULL in the column. NOT NULL alone does not promise
// that, since other programs may leave the cell out.
func (l *Layout) NeverNull(column int) bool {
	switch l.Mapping.Columns[column].Source.Kind {
	case mapping.FromKey:
		return !l.Key.Parts[l.Key.PartOf(column)].Nullable
	case mapping.FromFamily, mapping.FromQualifier, mapping.FromTimestamp:
		return true
	}
	return false
}

// Names reports whether some column shows the value of the cell with that name.
func (l *Layout) Names(family, qualifier []byte) bool {
	if l.PerCell {
		return !IsHidden(qualifier) && (l.Scope == nil || slices.Contains(l.Scope, string(family)))
	}
	return slices.ContainsFunc(l.sites, func(s site) bool {
		return s.holds(family, qualifier) && slices.ContainsFunc(s.columns, func(c int) bool { return !l.isTimestamp(c) })
	})
}

func (l *Layout) isTimestamp(column int) bool {
	kind := l.Mapping.Columns[column].Source.Kind
	return kind == mapping.FromCellTimestamp || kind == mapping.FromTimestamp
}
