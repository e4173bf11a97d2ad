package scan

import (
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/plan"

	"hsql/pushdown"
	"hsql/sqlengine/dialect/aggregate"
	"hsql/sqlengine/dialect/expr"
	"hsql/value"
)

// pushExtremes feeds a query for nothing but MIN and MAX of the key one row for each of them.
func pushExtremes(ctx *sql.Context, group *plan.GroupBy) (sql.Node, error) {
	scan, ok := group.Child.(*Scan)
	if !ok || len(group.GroupByExprs) > 0 {
		return group, nil
	}
	var rows sql.Node
	for _, e := range group.SelectDeps {
		order, ok := scan.extreme(e)
		first := *scan
		if !ok || !first.takeOrder([]pushdown.Order{order}) {
			return group, nil
		}
		first.query.Limit, first.planned = 1, nil
		if one := plan.NewLimit(expr.Int(1), &first); rows == nil {
			rows = one
		} else {
			rows = plan.NewSetOp(plan.UnionType, rows, one, false, nil, nil, nil)
		}
	}
	if rows == nil {
		return group, nil
	}
	return group.WithChildren(ctx, rows)
}

// extreme returns the order whose first row answers e, if e is MIN or MAX of a column.
func (s *Scan) extreme(e sql.Expression) (pushdown.Order, bool) {
	call, ok := unaliased(e).(*aggregate.Call)
	if !ok || len(call.Args) != 1 {
		return pushdown.Order{}, false
	}
	name := call.Name
	column, t := s.translator().column(call.Args[0])
	// MIN and MAX skip NULL, and compare an ENUM by its labels.
	ok = (name == "min" || name == "max") && t != nil && t.Kind != value.Enum && s.layout().NeverNull(column)
	return pushdown.Order{Column: column, Descending: name == "max"}, ok
}
