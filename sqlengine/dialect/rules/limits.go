package rules

import (
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/analyzer"
	"github.com/dolthub/go-mysql-server/sql/iters"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/transform"

	"hsql/sqlengine/dialect/expr"
)

// capLimits lowers a LIMIT that means "all rows", such as 18446744073709551615, so that its offset can be
// added to it. It may have come as a parameter, which the parser does not see.
func capLimits(ctx *sql.Context, _ *analyzer.Analyzer, n sql.Node, _ *plan.Scope, _ analyzer.RuleSelector, _ *sql.QueryFlags) (sql.Node, transform.TreeIdentity, error) {
	const allRows = 1 << 60
	return EveryNode(ctx, n, func(ctx *sql.Context, n sql.Node) (sql.Node, transform.TreeIdentity, error) {
		if limit, ok := n.(*plan.Limit); ok && expr.IsConstant(limit.Limit) {
			if rows, err := iters.GetInt64Value(ctx, limit.Limit); err == nil && (rows < 0 || rows > allRows) {
				capped := *limit
				capped.Limit = expr.Int(allRows)
				return &capped, transform.NewTree, nil
			}
		}
		return n, transform.SameTree, nil
	})
}
