package schema

import (
	"context"

	"github.com/dolthub/go-mysql-server/sql"
)

type planningKey struct{}

// Planning returns the context to analyse a statement in. There a table shows no index, because
// the engine's range planning is quadratic and compares across types differently from MySQL.
func Planning(ctx *sql.Context) *sql.Context {
	return ctx.WithContext(context.WithValue(ctx.Context, planningKey{}, true))
}

func isPlanning(ctx *sql.Context) bool { return ctx.Value(planningKey{}) != nil }

// GetIndexes gives the primary key to SHOW statements and information_schema.
func (t *Table) GetIndexes(ctx *sql.Context) ([]sql.Index, error) {
	if isPlanning(ctx) || len(t.Entry.Layout.PrimaryKey()) == 0 {
		return nil, nil
	}
	return []sql.Index{primaryKey{t}}, nil
}

// IndexedAccess is never called, as no plan holds an index.
func (t *Table) IndexedAccess(*sql.Context, sql.IndexLookup) sql.IndexedTable { return nil }

// PreciseMatch implements sql.IndexAddressable.
func (t *Table) PreciseMatch() bool { return false }

type primaryKey struct{ table *Table }

func (k primaryKey) ColumnExpressionTypes(*sql.Context) []sql.ColumnExpressionType {
	var columns []sql.ColumnExpressionType
	for _, i := range k.table.Entry.Layout.PrimaryKey() {
		c := k.table.whole[i]
		columns = append(columns, sql.ColumnExpressionType{Expression: c.Source + "." + c.Name, Type: c.Type})
	}
	return columns
}

func (k primaryKey) Expressions() []string {
	var names []string
	for _, c := range k.ColumnExpressionTypes(nil) {
		names = append(names, c.Expression)
	}
	return names
}

func (k primaryKey) Database() string                         { return k.table.Entry.Database }
func (k primaryKey) Table() string                            { return k.table.Name() }
func (primaryKey) ID() string                                 { return "PRIMARY" }
func (primaryKey) IndexType() string                          { return "BTREE" }
func (primaryKey) Comment() string                            { return "" }
func (primaryKey) IsUnique() bool                             { return true }
func (primaryKey) IsSpatial() bool                            { return false }
func (primaryKey) IsFullText() bool                           { return false }
func (primaryKey) IsVector() bool                             { return false }
func (primaryKey) IsGenerated() bool                          { return false }
func (primaryKey) CanSupport(*sql.Context, ...sql.Range) bool { return false }
func (primaryKey) CanSupportOrderBy(sql.Expression) bool      { return false }
func (primaryKey) CoversColumns([]string) bool                { return false }
func (primaryKey) PrefixLengths() []uint16                    { return nil }
