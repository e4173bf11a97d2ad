package short

import (
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/transform"
	"github.com/dolthub/go-mysql-server/sql/types"
)

// WithoutTable takes a bound SELECT of plain values, such as drivers and pools send all the time, and
// returns its analysed plan, or nil. The analyzer would build a new session for each look at DUAL.
func WithoutTable(ctx *sql.Context, bound sql.Node) sql.Node {
	switch n := bound.(type) {
	case *plan.ResolvedTable:
		if n.Table == plan.NewDualSqlTable() {
			return plan.NewValues([][]sql.Expression{{}})
		}
	case *plan.Project, *plan.Limit:
		for _, e := range n.(sql.Expressioner).Expressions() {
			if types.IsTuple(e.Type(ctx)) || transform.InspectExpr(ctx, e, needsAnalysis) {
				return nil
			}
		}
		if child := WithoutTable(ctx, n.Children()[0]); child != nil {
			node, _ := n.WithChildren(ctx, child) // fails only on a wrong number of children
			return node
		}
	}
	return nil
}

func needsAnalysis(_ *sql.Context, e sql.Expression) bool {
	switch e.(type) {
	case *expression.GetField, *expression.Star, *expression.Interval, expression.Tuple, *expression.BindVar, *plan.Subquery:
		return true
	}
	return false
}
