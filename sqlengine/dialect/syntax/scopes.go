package syntax

import (
	"fmt"
	"hash/crc32"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"hsql/sqlengine/dialect/aggregate"
)

// scopeMark returns a name for a query that has subqueries among its outputs or in its HAVING, and otherwise "".
func scopeMark(s *ast.Select) string {
	if !outputsContain(s, isSubquery) && (s.Having == nil || !contains(s.Having.Expr, isSubquery)) {
		return ""
	}
	return fmt.Sprintf("#%x", crc32.ChecksumIEEE([]byte(ast.String(s))))
}

// markAggregates qualifies the aggregates of a translated query. The binder would take one that is spelled
// alike in a subquery for the same: SELECT SUM(b) / (SELECT SUM(b) FROM t) FROM t GROUP BY a.
func markAggregates(s *ast.Select, mark string) {
	var marked func(ast.Expr) ast.Expr
	marked = func(e ast.Expr) ast.Expr {
		switch e := e.(type) {
		case ast.InjectedExpr:
			e.Children = mapList(e.Children, marked)
			return e
		case *ast.FuncExpr:
			if e.Over == nil && aggregate.IsAggregate(e.Name.Lowered()) {
				return edit(e, func(c *ast.FuncExpr) { c.Qualifier = ast.NewTableIdent(mark) })
			}
		}
		return mapOperands(e, marked)
	}
	if mark == "" {
		return
	}
	if eachOutput(s, marked); s.Having != nil {
		s.Having.Expr = marked(s.Having.Expr)
	}
}
