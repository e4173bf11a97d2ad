// Package short plans the commonest statements without the engine's binder and analyzer, which take
// several times as long as the rest of the gateway's work on a point read.
//
// It only resolves names and lines nodes up. The plan that it gives is the engine's own kind, goes
// through the same passes as any other, and so has the same answer. On anything unusual, an error
// included, it gives up and leaves the statement to the engine.
package short

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/types"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"hsql/sqlengine/dialect/convert"
	"hsql/sqlengine/dialect/expr"
	"hsql/sqlengine/schema"
)

// Tables returns the mapped table of that name if the account has the privileges on it, or nil.
type Tables func(name ast.TableName, privileges ...sql.PrivilegeType) *schema.Table

// Plan takes SELECT columns FROM table [WHERE ...] [ORDER BY columns] [LIMIT ...]. It returns the
// analysed plan and its columns, or nil.
func Plan(ctx *sql.Context, query *ast.Select, params map[string]sql.Expression, tables Tables) (sql.Node, sql.Schema) {
	from, name, ok := onlyTable(query)
	if !ok {
		return nil, nil
	}
	table := tables(name, sql.PrivilegeType_Select)
	if table == nil {
		return nil, nil
	}
	b := binder{ctx: ctx, params: params, columns: table.Schema(ctx), name: cmp.Or(from.As.String(), table.Name())}
	outputs, columns := b.outputs(query.SelectExprs)
	if b.failed {
		return nil, nil
	}
	node := sql.Node(plan.NewResolvedTable(table, nil, nil).WithColumns(sql.NewColSet(firstID)))
	if query.Where != nil {
		condition := b.scalar(query.Where.Expr)
		if b.failed {
			return nil, nil
		}
		node = plan.NewFilter(ctx, condition, node)
	}
	if node = b.arrange(node, query); b.failed {
		return nil, nil
	}
	return plan.NewProject(ctx, outputs, node), columns
}

func onlyTable(q *ast.Select) (from *ast.AliasedTableExpr, name ast.TableName, ok bool) {
	if len(q.From) != 1 || q.With != nil || q.Into != nil || len(q.GroupBy) > 0 || q.Having != nil || len(q.Window) > 0 ||
		q.QueryOpts.Distinct || q.QueryOpts.SQLCalcFoundRows {
		return nil, name, false
	}
	if from, ok = q.From[0].(*ast.AliasedTableExpr); !ok || from.AsOf != nil || from.Hints != nil || len(from.Partitions) > 0 {
		return nil, name, false
	}
	name, ok = from.Expr.(ast.TableName)
	return from, name, ok
}

// firstID is the id of the table's first column.
const firstID = 1

// binder resolves names in one table. Once it has failed, what it returns means nothing.
type binder struct {
	ctx     *sql.Context
	params  map[string]sql.Expression
	columns sql.Schema
	name    string
	failed  bool
	// proposedTable is the table of VALUES(column), where that may stand.
	proposedTable string
}

func (b *binder) fail() sql.Expression {
	b.failed = true
	return expr.Int(0)
}

func (b *binder) field(at int) sql.Expression {
	c := b.columns[at]
	return expression.NewGetFieldWithTable(at, 1, c.Type, c.DatabaseSource, b.name, c.Name, c.Nullable).WithId(sql.ColumnId(firstID + at))
}

func (b *binder) owns(qualifier ast.TableName) bool {
	return qualifier.IsEmpty() || qualifier.DbQualifier.IsEmpty() && strings.EqualFold(qualifier.Name.String(), b.name)
}

// column returns the position of the column that e names, or fails.
func (b *binder) column(e ast.Expr) int {
	if name, ok := e.(*ast.ColName); ok && b.owns(name.Qualifier) && !strings.HasPrefix(name.Name.String(), "@") {
		if at := b.columns.IndexOfColName(name.Name.String()); at >= 0 {
			return at
		}
	}
	b.fail()
	return 0
}

func (b *binder) outputs(items ast.SelectExprs) (fields []sql.Expression, columns sql.Schema) {
	add := func(at int, name string) {
		column := b.columns[at]
		if column.Name != name || column.Source != b.name {
			renamed := *column
			renamed.Name, renamed.Source, column = name, b.name, &renamed
		}
		fields, columns = append(fields, b.field(at)), append(columns, column)
	}
	for _, item := range items {
		if star, ok := item.(*ast.StarExpr); ok && b.owns(star.TableName) {
			fields, columns = slices.Grow(fields, len(b.columns)), slices.Grow(columns, len(b.columns))
			for at, column := range b.columns {
				add(at, column.Name)
			}
			continue
		}
		aliased, ok := item.(*ast.AliasedExpr)
		if !ok {
			b.fail()
			break
		}
		at := b.column(aliased.Expr)
		if b.failed {
			break
		}
		add(at, cmp.Or(aliased.As.String(), aliased.Expr.(*ast.ColName).Name.String()))
	}
	return fields, columns
}

func (b *binder) scalar(e ast.Expr) sql.Expression {
	switch e := e.(type) {
	case *ast.ColName:
		if at := b.column(e); !b.failed {
			return b.field(at)
		}
	case *ast.ValuesFuncExpr:
		if at := b.column(e.Name); !b.failed && b.proposedTable != "" {
			return b.field(at).(*expression.GetField).WithTable(b.proposedTable)
		}
	case *ast.NullVal:
		return expression.NewLiteral(nil, types.Null)
	case *ast.SQLVal:
		return b.literal(e)
	case *ast.ParenExpr:
		return b.scalar(e.Expr)
	case *ast.AndExpr:
		return expression.NewAnd(b.scalar(e.Left), b.scalar(e.Right))
	case *ast.OrExpr:
		return expression.NewOr(b.scalar(e.Left), b.scalar(e.Right))
	case ast.ValTuple:
		tuple := make(expression.Tuple, len(e))
		for i, item := range e {
			tuple[i] = b.scalar(item)
		}
		return tuple
	case ast.InjectedExpr: // the dialect's comparisons, operators and functions
		operands := make([]any, len(e.Children))
		for i, child := range e.Children {
			operands[i] = b.scalar(child)
		}
		if !b.failed {
			if bound, err := e.Expression.WithResolvedChildren(b.ctx, operands); err == nil {
				return bound.(sql.Expression)
			}
		}
	}
	return b.fail()
}

func (b *binder) literal(v *ast.SQLVal) sql.Expression {
	switch v.Type {
	case ast.StrVal:
		return expression.NewLiteral(string(v.Val), types.CreateLongText(b.ctx.GetCollation()))
	case ast.IntVal:
		if n, err := strconv.ParseInt(string(v.Val), 10, 64); err == nil {
			return expr.Int(n)
		}
	case ast.ValArg:
		if param, ok := b.params[string(v.Val[1:])]; ok {
			return param
		}
	}
	return b.fail()
}

// arrange applies ORDER BY, LIMIT and OFFSET.
func (b *binder) arrange(node sql.Node, query *ast.Select) sql.Node {
	order := make(sql.SortConditions, len(query.OrderBy))
	for i, key := range query.OrderBy {
		at := b.column(key.Expr)
		if b.failed || isAlias(query.SelectExprs, b.columns[at].Name) {
			b.fail()
			return nil
		}
		order[i] = sql.SortCondition{Expr: b.field(at), Order: sql.Ascending}
		if key.Direction == ast.DescScr {
			order[i].Order = sql.Descending
		}
	}
	if query.Limit == nil {
		if len(order) > 0 {
			node = plan.NewSort(order, node)
		}
		return node
	}
	var offset int64
	if query.Limit.Offset != nil {
		offset = b.count(query.Limit.Offset)
	}
	if rows := expr.Int(offset + b.count(query.Limit.Rowcount)); len(order) > 0 {
		node = plan.NewTopN(order, rows, node)
	} else {
		node = plan.NewLimit(rows, node)
	}
	if offset > 0 {
		node = plan.NewOffset(expr.Int(offset), node)
	}
	return node
}

// isAlias reports whether ORDER BY would take a name for that of an output.
func isAlias(items ast.SelectExprs, name string) bool {
	return slices.ContainsFunc(items, func(item ast.SelectExpr) bool {
		aliased, ok := item.(*ast.AliasedExpr)
		return ok && aliased.As.EqualString(name)
	})
}

func (b *binder) count(e ast.Expr) int64 {
	v, _ := expr.Constant(b.ctx, b.scalar(e))
	n, huge, ok := convert.Integer(v)
	if !ok || huge || n <= 0 || n > math.MaxInt32 {
		b.fail()
	}
	return n
}
