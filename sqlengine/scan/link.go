package scan

import (
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/transform"

	"hsql/pushdown"
	"hsql/sqlengine/dialect"
	"hsql/sqlengine/dialect/compare"
	"hsql/sqlengine/dialect/expr"
)

// link is a comparison of a scan's column with a value from another table's row.
type link struct {
	column *expression.GetField
	op     compare.Op
	other  sql.Expression
}

// links returns the ways to read a condition as a link: none, or one for each side that is a column.
func links(ctx *sql.Context, condition sql.Expression) []link {
	left, op, right, ok := operands(condition)
	if !ok {
		return nil
	}
	// Across domains, MySQL compares a column with a constant otherwise than with another column.
	bothIntegers := expr.Family(ctx, left).IsInteger() && expr.Family(ctx, right).IsInteger()
	if !bothIntegers && !compare.SameDomain(ctx, left, right) {
		return nil
	}
	var found []link
	for range 2 {
		if column, ok := left.(*expression.GetField); ok {
			if other, err := dialect.RewriteExpression(ctx, right); err == nil {
				found = append(found, link{column, op, other})
			}
		}
		left, op, right = right, mirrored(op), left
	}
	return found
}

// readsOnly reports whether the link's value depends on nothing but positions [from, to) of a row.
func (l link) readsOnly(ctx *sql.Context, from, to int) bool {
	return !transform.InspectExpr(ctx, l.other, func(_ *sql.Context, e sql.Expression) bool {
		switch e := e.(type) {
		case *expression.GetField:
			return e.Index() < from || e.Index() >= to
		case *plan.Subquery:
			return true
		case sql.NonDeterministicExpression:
			return e.IsNonDeterministic()
		}
		return false
	})
}

// outerLink recognises a comparison with the row of an enclosing query, which stands before the scan's own.
func (s *Scan) outerLink(ctx *sql.Context, condition sql.Expression) (link, bool) {
	for _, l := range links(ctx, condition) {
		if at := s.position(l.column); at >= 0 && l.column.Index() > at && l.readsOnly(ctx, 0, l.column.Index()-at) {
			return l, true
		}
	}
	return link{}, false
}

// matching returns a predicate that keeps the scan's rows for which the link holds with row.
func (s *Scan) matching(ctx *sql.Context, l link, row sql.Row) (pushdown.Predicate, error) {
	v, err := l.other.Eval(ctx, row)
	if err != nil {
		return nil, err
	}
	if p, _ := s.translator().comparison(ctx, l.column, l.op, expression.NewLiteral(v, l.other.Type(ctx)), false); p != nil {
		return p, nil
	}
	return pushdown.And{}, nil
}
