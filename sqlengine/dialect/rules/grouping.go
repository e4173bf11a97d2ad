package rules

import (
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/analyzer"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/transform"

	"hsql/sqlengine/dialect/expr"
	"hsql/sqlengine/dialect/sqlerr"
)

// validateGrouping enforces ONLY_FULL_GROUP_BY. The engine's check takes every expression without operands
// for a column, so it is given a plan without subqueries, variables and the likes of NOW().
func validateGrouping(ctx *sql.Context, a *analyzer.Analyzer, n sql.Node, scope *plan.Scope, selector analyzer.RuleSelector, flags *sql.QueryFlags) (sql.Node, transform.TreeIdentity, error) {
	if flags.SubqueryIsSet() && analyzer.FlagIsSet(flags, sql.QFlagAggregation) {
		if _, _, err := EveryNode(ctx, n, refuseOuterAggregates); err != nil {
			return nil, transform.SameTree, err
		}
	}
	if _, _, err := validateGroupBy(ctx, a, n, scope, selector, flags); err == nil {
		return n, transform.SameTree, nil
	}
	plain, _, err := transform.NodeWithOpaque(ctx, n, func(ctx *sql.Context, n sql.Node) (sql.Node, transform.TreeIdentity, error) {
		switch n.(type) {
		case *plan.Project, *plan.Sort, *plan.GroupBy:
			node := n.(sql.Expressioner)
			hidden, _ := columnsOnly(ctx, node.Expressions())
			n, err := node.WithExpressions(ctx, hidden...)
			return n, transform.NewTree, err
		}
		return n, transform.SameTree, nil
	})
	if err == nil {
		_, _, err = validateGroupBy(ctx, a, plain, scope, selector, flags)
	}
	return n, transform.SameTree, err
}

// columnsOnly replaces the leaves that are no columns by NULL, and what is computed from them by a mere list.
func columnsOnly(ctx *sql.Context, exprs []sql.Expression) (_ []sql.Expression, changed bool) {
	exprs = slices.Clone(exprs)
	for i, e := range exprs {
		switch e.(type) {
		case *expression.GetField, *expression.Literal, sql.Aggregation:
			continue
		}
		operands, differ := columnsOnly(ctx, e.Children())
		switch alias, isAlias := e.(*expression.Alias); {
		case len(operands) == 0:
			exprs[i] = expr.Null
		case !differ:
			continue
		case isAlias:
			exprs[i], _ = alias.WithChildren(ctx, operands...) // fails only for another number of children
		default:
			exprs[i] = expression.Tuple(operands)
		}
		changed = true
	}
	return exprs, changed
}

// refuseOuterAggregates looks in n's subqueries for an aggregate of outer columns alone. MySQL computes that
// over the outer query's group, and the engine would over the subquery's rows.
func refuseOuterAggregates(ctx *sql.Context, n sql.Node) (sql.Node, transform.TreeIdentity, error) {
	return transform.OneNodeExpressions(ctx, n, func(ctx *sql.Context, e sql.Expression) (_ sql.Expression, _ transform.TreeIdentity, err error) {
		subquery, ok := e.(*plan.Subquery)
		if !ok {
			return e, transform.SameTree, nil
		}
		transform.InspectExpressions(ctx, subquery.Query, func(ctx *sql.Context, e sql.Expression) bool {
			if call, ok := e.(sql.Aggregation); ok && call.Window() == nil {
				if columns := expr.ColumnsOf(ctx, call); !columns.Empty() && columns.SubsetOf(subquery.Correlated()) {
					err = sqlerr.Unsupported("an aggregate of an outer query's columns within a subquery")
				}
			}
			return err == nil
		})
		return e, transform.SameTree, err
	})
}
