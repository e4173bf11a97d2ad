package sqlengine

import (
	"fmt"
	"strings"
	"time"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/types"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"hsql/sqlengine/dialect/sqlerr"
	"hsql/sqlengine/dml"
	"hsql/sqlengine/result"
	"hsql/sqlengine/wire"
)

var explainSchema = sql.Schema{{Name: "EXPLAIN", Type: types.LongText}}

// explain answers with the plan as a tree, a line to a row, whatever FORMAT was asked for.
func (s *statement) explain(tree *ast.Explain, params bindings) (wire.Result, error) {
	bound, flags, err := s.bind(tree.Statement, params)
	if err != nil {
		return wire.Result{}, err
	}
	var lines []string
	if dml.Handles(bound) {
		if tree.Analyze {
			return wire.Result{}, sqlerr.Unsupported("EXPLAIN ANALYZE of a statement that writes")
		}
		lines, bound = []string{"Write, in batches, the rows of:"}, rowsWritten(bound)
	}
	s.source.Measure = tree.Analyze
	root, err := s.plan(bound, flags)
	if err != nil {
		return wire.Result{}, err
	}
	var total []string
	if tree.Analyze {
		start := time.Now()
		rows, err := s.server.engine.Analyzer.ExecBuilder.Build(s.ctx, root, nil)
		if err == nil {
			_, err = drain(s.ctx, rows)
		}
		if err != nil {
			return wire.Result{}, err
		}
		total = append(total, fmt.Sprintf("Total time %s", time.Since(start).Round(time.Microsecond)))
	}
	lines = append(lines, strings.Split(strings.TrimSpace(root.String()), "\n")...)
	var rows []sql.Row
	for _, line := range append(lines, total...) {
		rows = append(rows, sql.Row{line})
	}
	return result.OfRows(s.ctx, explainSchema, sql.RowsToRowIter(rows...)), nil
}

// rowsWritten returns the query that finds a write's rows.
func rowsWritten(bound sql.Node) sql.Node {
	switch n := bound.(type) {
	case *plan.InsertInto:
		return n.Source
	case *plan.Update, *plan.UpdateSource, *plan.UpdateJoin, *plan.DeleteFrom:
		return rowsWritten(n.Children()[0])
	}
	return bound
}
