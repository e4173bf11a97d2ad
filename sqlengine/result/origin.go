package result

import (
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/vitess/go/sqltypes"
	querypb "github.com/dolthub/vitess/go/vt/proto/query"

	"hsql/sqlengine/schema"
	"hsql/sqlengine/wire"
	"hsql/value"
)

// Describe is Columns for a query whose bound plan is at hand. Under an alias it still names the
// table's column, from which editors write their UPDATEs. Like MySQL it calls every computed integer
// a BIGINT, where the engine's TINYINT(1) would reach Java as a Boolean.
func Describe(ctx *sql.Context, query sql.Node, types sql.Schema) []wire.Column {
	columns := Columns(ctx, types)
	stored := make([]bool, len(columns))
	var o origins
	o.collect(ctx, query)
	if len(o.outputs) != len(columns) {
		o.outputs = nil
	}
	for i, e := range o.outputs {
		switch e := o.behindAliases(e).(type) {
		case *expression.GetField:
			stored[i] = o.name(&columns[i], e.Id())
		case *plan.Subquery: // has the type of its column
		default:
			widen(&columns[i])
		}
	}
	for i := range columns {
		if columns[i].Length >= value.LongLength/4 && !stored[i] {
			shorten(&columns[i])
		}
	}
	return columns
}

// shorten calls a computed string a VARCHAR or VARBINARY, as MySQL does. To the engine it is a LONGTEXT or
// LONGBLOB, which BI tools refuse to group by. The length is nominal, and cuts nothing.
func shorten(column *wire.Column) {
	const longestVarChar = 16383 * 4
	if short, ok := map[querypb.Type]querypb.Type{sqltypes.Text: sqltypes.VarChar, sqltypes.Blob: sqltypes.VarBinary}[column.Type]; ok {
		column.Type, column.Length = short, longestVarChar
		column.Flags &^= querypb.MySqlFlag_BLOB_FLAG
	}
}

func widen(column *wire.Column) {
	const digits = 20
	if sqltypes.IsSigned(column.Type) {
		column.Type, column.Length = sqltypes.Int64, digits
	}
}

// origins is where the columns of one SELECT come from.
type origins struct {
	outputs []sql.Expression
	aliases map[sql.ColumnId]sql.Expression
	tables  []source
}

// source is a mapped table in FROM, whose columns have the ids from first on.
type source struct {
	name    string
	first   sql.ColumnId
	columns sql.Schema
}

func (o *origins) collect(ctx *sql.Context, node sql.Node) {
	switch n := node.(type) {
	case *plan.ResolvedTable:
		o.addTable(ctx, n, n)
		return
	case *plan.TableAlias:
		if table, ok := n.Child.(*plan.ResolvedTable); ok {
			o.addTable(ctx, n, table)
		}
		return
	case sql.OpaqueNode: // a derived table, a view or a UNION
		return
	case *plan.Project:
		if o.outputs == nil {
			o.outputs = n.Projections
		}
		for _, e := range n.Projections {
			if alias, ok := e.(*expression.Alias); ok && alias.Id() != 0 {
				if o.aliases == nil {
					o.aliases = map[sql.ColumnId]sql.Expression{}
				}
				o.aliases[alias.Id()] = alias.Child
			}
		}
	}
	for _, child := range node.Children() {
		o.collect(ctx, child)
	}
}

func (o *origins) addTable(ctx *sql.Context, named plan.TableIdNode, resolved *plan.ResolvedTable) {
	if first, ok := named.Columns().Next(1); ok && schema.Of(resolved.Table) != nil {
		o.tables = append(o.tables, source{named.Name(), first, resolved.Schema(ctx)})
	}
}

func (o *origins) behindAliases(e sql.Expression) sql.Expression {
	for range 2 * (len(o.aliases) + 1) { // an alias may share its id with the field in it
		switch inner := e.(type) {
		case *expression.Alias:
			e = inner.Child
		case *expression.GetField:
			if e = o.aliases[inner.Id()]; e == nil {
				return inner
			}
		default:
			return e
		}
	}
	return e
}

// name reports whether the column is one of a mapped table.
func (o *origins) name(column *wire.Column, id sql.ColumnId) bool {
	for _, table := range o.tables {
		if at := int(id) - int(table.first); at >= 0 && at < len(table.columns) {
			if column.Table == "" {
				column.Table = table.name
			}
			setOrigin(column, table.columns[at])
			return true
		}
	}
	return false
}
