package define

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"hsql/mapping"
	"hsql/mapping/layout"
	"hsql/sqlengine/dialect/sqlerr"
	"hsql/store"
	"hsql/value"
)

// A formula is tried on the first keys of a few regions.
const (
	sampledRegions = 8
	sampledKeys    = 25
)

// findings are what a table says about its mapping.
type findings struct {
	readOnlyReason string
	// highestID is the largest value of the AUTO_INCREMENT column, or zero.
	highestID uint64
}

// inspect checks a mapping against its HBase table.
func (r run) inspect(m *mapping.Mapping) (found findings, err error) {
	if m.Owned {
		return found, nil
	}
	if found.readOnlyReason, err = r.checkTable(m); err != nil {
		return found, err
	}
	l, err := layout.Compile(m)
	if err != nil {
		return found, err
	}
	if slices.ContainsFunc(m.Columns, func(c mapping.Column) bool { return c.Source.Formula != "" }) {
		if err := r.checkFormulas(l); err != nil {
			return found, err
		}
	}
	counter := slices.IndexFunc(m.Columns, func(c mapping.Column) bool { return c.AutoIncrement })
	if counter >= 0 && !m.Options.ReadOnly && found.readOnlyReason == "" {
		found.highestID, err = r.highest(l, counter)
	}
	return found, err
}

func (r run) checkTable(m *mapping.Mapping) (readOnlyReason string, err error) {
	table, err := r.Store().Describe(r.ctx, m.Table)
	switch {
	case errors.Is(err, store.ErrNoTable):
		return "", fmt.Errorf("%w; SHOW HBASE TABLES lists the tables, and WITH (create_table = true) makes one", err)
	case errors.Is(err, store.ErrDenied):
		// With read rights alone, a read still shows whether the table and its families exist.
		_, err = r.Store().Get(r.ctx, store.Get{Table: m.Table, Keys: [][]byte{{0}}, Selection: store.Selection{Families: m.NamedFamilies()}})
		return fmt.Sprintf("HBase would not describe table %s, so its coprocessors are unknown; "+
			"grant hsql the CREATE right on it, then run CREATE OR REPLACE MAPPING", m.Table), err
	case err != nil:
		return "", err
	}
	return mapping.ReadOnlyReason(table), m.CheckTable(table)
}

// checkFormulas refuses a formula that disagrees with stored keys, since it would hide rows from
// every search by key. Keys that do not fit in other ways give errors by themselves.
func (r run) checkFormulas(l *layout.Layout) error {
	regions, err := r.Store().Regions(r.ctx, l.Mapping.Table)
	if err != nil {
		return err
	}
	var spans []store.Span
	for _, region := range regions {
		if span := region.Span.Intersect(prefixSpan(l.Key.Prefix)); !span.IsEmpty() {
			spans = append(spans, span)
		}
	}
	var misfit error
	for group := range slices.Chunk(spans, 1+len(spans)/sampledRegions) {
		err := r.scanKeys(l, l.Key.Parts[0].Column, group[0], sampledKeys, func(_ value.Value, fault *layout.DecodeError) error {
			switch {
			case fault == nil:
			case l.Mapping.Columns[l.Mapping.ColumnIndex(fault.Column)].Source.Formula != "":
				return sqlerr.WrongValue.New("the formula does not match the table's keys: %v", fault)
			default:
				misfit = fault
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	if misfit != nil {
		sqlerr.WrongValue.Warn(r.ctx, "a stored key does not fit the mapping: %v", misfit)
	}
	return nil
}

// highest reads every key, since few layouts put the largest value of a part last.
func (r run) highest(l *layout.Layout, column int) (highest uint64, err error) {
	unsigned := l.Type(column).Unsigned
	err = r.scanKeys(l, column, prefixSpan(l.Key.Prefix), 0, func(v value.Value, fault *layout.DecodeError) error {
		if fault == nil && (unsigned || v.Word > 0) {
			highest = max(highest, min(v.Uint(), 1<<63))
		}
		return nil
	})
	return highest, err
}

// scanKeys calls visit with one part of each key, or with the reason why the key cannot be read.
func (r run) scanKeys(l *layout.Layout, column int, span store.Span, limit int64, visit func(value.Value, *layout.DecodeError) error) error {
	scanner := r.Store().Scan(r.ctx, store.Scan{
		Table: l.Mapping.Table, Span: span, Limit: limit, SkipBlockCache: true,
		Selection: store.Selection{Families: l.Scope, Filter: store.All{store.FirstCell{}, store.NoValues{}}},
	})
	defer scanner.Close()
	decoder, batch := l.NewDecoder([]int{column}), l.NewBatch([]int{column})
	for {
		block, err := scanner.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		for row := range block.Rows() {
			batch.Truncate(0)
			fault, _ := errors.AsType[*layout.DecodeError](decoder.Decode(row, batch))
			v := value.Null
			if batch.Len > 0 {
				v = batch.Columns[0].At(0)
			}
			if err := visit(v, fault); err != nil {
				return err
			}
		}
	}
}

func prefixSpan(prefix []byte) store.Span {
	return store.Span{Start: prefix, Stop: value.PrefixEnd(prefix)}
}
