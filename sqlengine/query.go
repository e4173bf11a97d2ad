package sqlengine

import (
	"io"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/types"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"hsql/sqlengine/dialect"
	"hsql/sqlengine/result"
	"hsql/sqlengine/scan"
	"hsql/sqlengine/schema"
	"hsql/sqlengine/wire"
)

func (s *statement) runSelect(tree ast.SelectStatement, params bindings) (wire.Result, error) {
	var lock *ast.Lock
	switch query := tree.(type) {
	case *ast.Select:
		lock, s.calcFoundRows = query.Lock, query.QueryOpts.SQLCalcFoundRows
	case *ast.SetOp:
		lock = query.Lock
	}
	if lock != nil && strings.TrimSpace(lock.Type) != "" && s.Tx() != nil {
		s.source.Watch = s.watch
	}
	return s.runInEngine(tree, params)
}

func (s *statement) runInEngine(tree ast.Statement, params bindings) (wire.Result, error) {
	bound, flags, err := s.bind(tree, params)
	if err != nil {
		return wire.Result{}, err
	}
	root, columns, err := s.plan(bound, flags)
	if err != nil {
		return wire.Result{}, err
	}
	stream, err := scan.OpenStream(s.ctx, root)
	if err != nil {
		return wire.Result{}, err
	}
	if stream != nil {
		return result.OfStream(s.ctx, columns, stream), nil
	}
	rows, err := s.server.engine.Analyzer.ExecBuilder.Build(s.ctx, root, nil)
	if err != nil {
		return wire.Result{}, err
	}
	if _, into := root.(*plan.Into); into || len(columns) == 0 || types.IsOkResultSchema(columns) {
		return s.ok(drain(s.ctx, rows))
	}
	return result.OfRows(s.ctx, columns, rows), nil
}

// plan analyses a bound statement, and puts hsql's scans and MySQL's rules into it.
func (s *statement) plan(bound sql.Node, flags *sql.QueryFlags) (root sql.Node, columns sql.Schema, err error) {
	if root, err = s.server.engine.Analyzer.Analyze(schema.Planning(s.ctx), bound, nil, flags); err != nil {
		return nil, nil, err
	}
	columns = root.Schema(s.ctx)
	s.source.Reader, s.source.Admin, s.source.Plain = s.Reader, s.Store(), !s.Pushdown()
	if root, err = s.source.Rewrite(s.ctx, root); err != nil {
		return nil, nil, err
	}
	root, err = dialect.Rewrite(s.ctx, root)
	return root, columns, err
}

// drain runs an iterator for its effects, and returns the counts if it gives any.
func drain(ctx *sql.Context, rows sql.RowIter) (counts types.OkResult, err error) {
	for {
		row, err := rows.Next(ctx)
		if err == io.EOF { //nolint:errorlint // the engine ends its iterators with EOF itself
			return counts, rows.Close(ctx)
		}
		if err != nil {
			return counts, err
		}
		if types.IsOkResult(row) {
			counts = types.GetOkResult(row)
		}
	}
}
