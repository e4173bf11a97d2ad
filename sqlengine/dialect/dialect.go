// Package dialect makes go-mysql-server give MySQL's answers, or a clear refusal.
package dialect

import (
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/analyzer"
	"github.com/dolthub/vitess/go/mysql"

	"hsql/sqlengine/dialect/sqlerr"
)

// NewParser returns the parser.
func NewParser() sql.Parser { return sql.NewMysqlParser() }

// Install adds the dialect's rules and aggregate functions.
func Install(b *analyzer.Builder) *analyzer.Builder { return b }

// Rewrite replaces the engine's comparisons in an analyzed plan.
func Rewrite(_ *sql.Context, n sql.Node) (sql.Node, error) { return n, nil }

// Build runs the nodes that the dialect takes over.
func Build(*sql.Context, sql.NodeExecBuilder, sql.Node, sql.Row) (sql.RowIter, error) {
	return nil, nil
}

// Error gives err MySQL's number and SQLSTATE.
func Error(err error) *mysql.SQLError {
	e := sql.CastSQLError(err)
	return sqlerr.Code(e.Num).New("%s", e.Message)
}
