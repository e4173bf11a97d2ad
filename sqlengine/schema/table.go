package schema

import (
	"slices"
	"time"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"

	"hsql/catalog"
	"hsql/mapping/layout"
	"hsql/sqlengine/dialect/convert"
	"hsql/sqlengine/dialect/sqlerr"
)

// assumedRows is the size of every table to the engine, which asks for it several times a query.
// It is large, so that the engine joins by hashing; package scan then narrows the larger side.
const assumedRows = 1_000_000

// Table is a mapping, or some of its columns. It is immutable.
type Table struct {
	Entry *catalog.Entry
	// Columns says which column of the mapping, or layout.RawCells, each one of the schema is.
	Columns []int
	// AsOf is the time to read the table at, or nil for now.
	AsOf *time.Time

	whole       sql.Schema
	schema      sql.Schema
	projections []string
}

var (
	_ sql.ProjectedTable        = (*Table)(nil)
	_ sql.PrimaryKeyTable       = (*Table)(nil)
	_ sql.StatisticsTable       = (*Table)(nil)
	_ sql.CommentedTable        = (*Table)(nil)
	_ sql.IndexAddressableTable = (*Table)(nil)
)

func newTable(entry *catalog.Entry) (*Table, error) {
	if entry.Err != nil {
		return nil, entry.Err
	}
	t := &Table{Entry: entry}
	l := entry.Layout
	key := l.PrimaryKey()
	for i, c := range l.Mapping.Columns {
		columnType, err := convert.SQLType(&c.Type)
		if err != nil {
			return nil, err
		}
		column := &sql.Column{
			Name: c.Name, Type: columnType, Source: entry.Name, DatabaseSource: entry.Database, Comment: c.Comment,
			PrimaryKey: slices.Contains(key, i), AutoIncrement: c.AutoIncrement,
			// The engine simplifies on NOT NULL, which only holds for rows that hsql alone writes.
			Nullable: !l.NeverNull(i) && (!c.NotNull || !l.Mapping.Owned),
		}
		if column.Default, err = defaultOf(&c, columnType); err != nil {
			return nil, err
		}
		switch {
		case c.AutoIncrement:
			column.Extra = "auto_increment"
		case c.Invisible:
			column.Extra = "INVISIBLE"
		}
		t.whole, t.Columns = append(t.whole, column), append(t.Columns, i)
	}
	t.schema = t.whole
	return t, nil
}

// Of returns the mapped table behind one of the engine's, or nil.
func Of(t sql.Table) *Table {
	for {
		switch inner := t.(type) {
		case *Table:
			return inner
		case sql.TableNode:
			t = inner.UnderlyingTable()
		case sql.TableWrapper:
			t = inner.Underlying()
		default:
			return nil
		}
	}
}

func (t *Table) asOf(ctx *sql.Context, when any) (*Table, error) {
	moment, fit := convert.Instant(ctx, when, types.LongText)
	if fit != convert.Whole {
		return nil, sqlerr.WrongValue.New("AS OF needs a date and time such as '2024-03-01 12:00:00', not '%v'", when)
	}
	past := *t
	past.AsOf = new(convert.Universal(moment.Time, convert.Zone(ctx)))
	return &past, nil
}

// WithRawCells returns t with one more column at its end: the row's cells, as bytes.
func (t *Table) WithRawCells() *Table {
	wider := *t
	cells := &sql.Column{Name: "!cells", Type: types.LongBlob, Source: t.Entry.Name, DatabaseSource: t.Entry.Database}
	wider.whole = append(slices.Clip(t.whole), cells)
	wider.schema = append(slices.Clip(t.schema), cells)
	wider.Columns = append(slices.Clip(t.Columns), layout.RawCells)
	return &wider
}

// WithProjections implements sql.ProjectedTable.
func (t *Table) WithProjections(_ *sql.Context, names []string) (sql.Table, error) {
	narrow := *t
	narrow.projections, narrow.schema, narrow.Columns = names, make(sql.Schema, len(names)), make([]int, len(names))
	for i, name := range names {
		at := t.schema.IndexOfColName(name)
		if at < 0 {
			return nil, sql.ErrTableColumnNotFound.New(t.Name(), name)
		}
		narrow.schema[i], narrow.Columns[i] = t.schema[at], t.Columns[at]
	}
	return &narrow, nil
}

// Projections implements sql.ProjectedTable.
func (t *Table) Projections() []string { return t.projections }

// Name implements sql.Table.
func (t *Table) Name() string { return t.Entry.Name }

func (t *Table) String() string { return t.Name() }

// Schema implements sql.Table.
func (t *Table) Schema(*sql.Context) sql.Schema { return t.schema }

// Collation implements sql.Table.
func (t *Table) Collation() sql.CollationID { return convert.DefaultCollation }

// Comment implements sql.CommentedTable.
func (t *Table) Comment() string { return t.Entry.Layout.Mapping.Options.Comment }

// PrimaryKeySchema implements sql.PrimaryKeyTable.
func (t *Table) PrimaryKeySchema(*sql.Context) sql.PrimaryKeySchema {
	return sql.PrimaryKeySchema{Schema: t.whole, PkOrdinals: t.Entry.Layout.PrimaryKey()}
}

// RowCount implements sql.StatisticsTable.
func (t *Table) RowCount(ctx *sql.Context) (rows uint64, exact bool, err error) {
	if isPlanning(ctx) {
		return assumedRows, false, nil
	}
	return 0, false, nil
}

// DataLength implements sql.StatisticsTable.
func (t *Table) DataLength(*sql.Context) (uint64, error) { return 0, nil }

// Partitions implements sql.Table.
func (t *Table) Partitions(*sql.Context) (sql.PartitionIter, error) { return nil, errNotHere }

// PartitionRows implements sql.Table.
func (t *Table) PartitionRows(*sql.Context, sql.Partition) (sql.RowIter, error) {
	return nil, errNotHere
}

// Inserter is never called: the engine's binder only asks whether a table has the method.
func (t *Table) Inserter(*sql.Context) sql.RowInserter { return nil }

// Replacer is never called, like Inserter.
func (t *Table) Replacer(*sql.Context) sql.RowReplacer { return nil }

// Updater is never called, like Inserter.
func (t *Table) Updater(*sql.Context) sql.RowUpdater { return nil }

// Deleter is never called, like Inserter.
func (t *Table) Deleter(*sql.Context) sql.RowDeleter { return nil }
