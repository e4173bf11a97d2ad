package compare

import (
	"fmt"
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/types"

	"hsql/sqlengine/dialect/expr"
	"hsql/sqlengine/dialect/sqlerr"
)

// Quantified returns left op ANY (right), or with ALL. The operator <> is Equal, negated.
func Quantified(ctx *sql.Context, op Op, negated, all bool, left, right sql.Expression) (test sql.Expression, err error) {
	subquery, ok := right.(*plan.Subquery)
	if !ok {
		return nil, sqlerr.Syntax.New("ANY and ALL need a subquery")
	}
	// ALL holds unless the opposite holds for ANY.
	accepts := op.Accepts()
	if negated != all {
		accepts = [3]bool{!accepts[0], !accepts[1], !accepts[2]}
	}
	if accepts == Equal.Accepts() {
		test, err = In(ctx, left, subquery)
	} else {
		f := &expr.Func{Name: fmt.Sprint("any", accepts), MaxArgs: 2, Bind: func(ctx *sql.Context, args []sql.Expression) (expr.Body, error) {
			return bindAny(ctx, accepts, args[0], args[1].(*plan.Subquery))
		}}
		test, err = f.Call(ctx, left, subquery)
	}
	if all && err == nil {
		return expression.NewNot(test), nil
	}
	return test, err
}

// bindAny tests for an order other than equality, which the least or the greatest value has if any does.
func bindAny(ctx *sql.Context, accepts [3]bool, left sql.Expression, subquery *plan.Subquery) (expr.Body, error) {
	columns := Columns(subquery.Query.Schema(ctx), 0)
	if len(columns) != 1 {
		return expr.Body{}, wrongWidth(1)
	}
	p, err := newPair(ctx, left, columns[0])
	var extremes []any
	var hasNull, cached bool
	return expr.Body{Type: types.Boolean, Eval: func(ctx *sql.Context, row sql.Row) (any, error) {
		if !cached {
			values, err := subquery.EvalMultiple(ctx, row)
			if err != nil {
				return nil, err
			}
			extremes = slices.DeleteFunc(slices.Clone(values), func(v any) bool { return v == nil })
			if hasNull, cached = len(extremes) < len(values), subquery.CanCacheResults(); len(extremes) > 0 {
				order := func(a, b any) int { return p.Compare(ctx, a, p.rightType, b, p.rightType) }
				extremes = []any{slices.MinFunc(extremes, order), slices.MaxFunc(extremes, order)}
			}
		}
		v, err := p.left.Eval(ctx, row)
		found := v != nil && slices.ContainsFunc(extremes, func(x any) bool { return accepts[1+p.Compare(ctx, v, p.leftType, x, p.rightType)] })
		return verdict(found, hasNull || v == nil && len(extremes) > 0, err)
	}}, err
}

// newSubqueryTest returns left IN (subquery), or left = (subquery) for rows.
func newSubqueryTest(ctx *sql.Context, op Op, left []sql.Expression, subquery *plan.Subquery) (sql.Expression, error) {
	f := &expr.Func{Name: string(op), MaxArgs: expr.Many}
	f.Spell = func(args []string) string {
		return expr.Infix(string(op))([]string{spellRow(args[:len(left)]), "(" + subquery.QueryString + ")"})
	}
	f.Bind = func(ctx *sql.Context, args []sql.Expression) (expr.Body, error) {
		subquery, ok := args[len(left)].(*plan.Subquery)
		if !ok {
			subquery = args[len(left)].(*plan.ExistsSubquery).Query
		}
		return bindSubqueryTest(ctx, op, args[:len(left)], subquery)
	}
	if len(left) > 1 {
		// The analyzer refuses a subquery of several columns anywhere but in its own expressions.
		return f.Call(ctx, append(left, plan.NewExistsSubquery(subquery))...)
	}
	return f.Call(ctx, append(left, subquery)...)
}

func bindSubqueryTest(ctx *sql.Context, op Op, left []sql.Expression, subquery *plan.Subquery) (expr.Body, error) {
	columns := Columns(subquery.Query.Schema(ctx), 0)
	if len(columns) != len(left) {
		return expr.Body{}, wrongWidth(len(left))
	}
	pairs, err := newPairs(ctx, left, columns)
	var cached *candidates
	return expr.Body{Type: types.Boolean, Eval: func(ctx *sql.Context, row sql.Row) (any, error) {
		c := cached
		if c == nil {
			rows, err := subquery.EvalMultiple(ctx, row)
			switch {
			case err != nil, op == Equal && len(rows) == 0:
				return nil, err
			case op == Equal && len(rows) > 1:
				return nil, sql.ErrExpectedSingleRow.New()
			}
			c = &candidates{pairs: pairs}
			for _, v := range rows {
				members, isRow := v.([]any)
				if !isRow {
					members = []any{v}
				}
				c.add(ctx, members, func(i int) sql.Type { return pairs[i].rightType })
			}
			if subquery.CanCacheResults() {
				cached = c
			}
		}
		return verdict(c.find(ctx, row))
	}}, err
}

// Columns returns expressions that read a schema's columns from rows that have them from offset on.
func Columns(schema sql.Schema, offset int) []sql.Expression {
	columns := make([]sql.Expression, len(schema))
	for i, column := range schema {
		columns[i] = expression.NewGetField(offset+i, column.Type, column.Name, true)
	}
	return columns
}
