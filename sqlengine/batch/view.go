package batch

import (
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"

	"hsql/sqlengine/batch/kernel"
	"hsql/sqlengine/dialect"
	"hsql/sqlengine/dialect/expr"
)

// view is what a node shows to the one above: its columns in order, and by the engine's ids.
type view struct {
	outputs []sql.Expression
	byID    map[sql.ColumnId]sql.Expression
	// unread are the columns that the scans leave out, since they are only ever handed on.
	unread sql.ColSet
}

// bind returns e over the relation's columns, or nil if e is not pure or reads another query's row.
func (v view) bind(ctx *sql.Context, e sql.Expression) sql.Expression {
	if field, ok := e.(*expression.GetField); ok {
		return v.byID[field.Id()]
	}
	if e = expr.Unshielded(e); !kernel.Pure(e) {
		return nil
	}
	operands, ok := v.bindAll(ctx, e.Children())
	if !ok {
		return nil
	}
	bound, err := e.WithChildren(ctx, operands...)
	if err != nil {
		return nil
	}
	return bound
}

func (v view) bindAll(ctx *sql.Context, exprs []sql.Expression) ([]sql.Expression, bool) {
	bound := make([]sql.Expression, len(exprs))
	for i, e := range exprs {
		if bound[i] = v.bind(ctx, e); bound[i] == nil {
			return nil, false
		}
	}
	return bound, true
}

// condition is bind for part of a WHERE or an ON.
func (v view) condition(ctx *sql.Context, e sql.Expression) sql.Expression {
	e, err := dialect.RewriteExpression(ctx, e)
	if err != nil {
		return nil
	}
	return v.bind(ctx, e)
}

func (v view) project(ctx *sql.Context, projections []sql.Expression) (view, bool) {
	above := view{byID: map[sql.ColumnId]sql.Expression{}, unread: v.unread}
	for _, e := range projections {
		bound := v.bind(ctx, e)
		for alias, ok := bound.(*expression.Alias); ok; alias, ok = bound.(*expression.Alias) {
			bound = alias.Child
		}
		if field, ok := e.(*expression.GetField); ok && bound == nil && v.unread.Contains(field.Id()) {
			above.outputs = append(above.outputs, expr.NullOf(e.Type(ctx)))
			continue
		}
		if bound == nil || expr.IsConstant(bound) { // a constant compares otherwise than a column
			return above, false
		}
		if _, ok := bound.(*expression.GetField); !ok {
			bound, _ = kernel.Derived.Call(ctx, bound) // it takes any one argument
		}
		above.outputs = append(above.outputs, bound)
		if named, ok := e.(sql.IdExpression); ok && named.Id() != 0 {
			above.byID[named.Id()] = bound
		}
	}
	return above, true
}
