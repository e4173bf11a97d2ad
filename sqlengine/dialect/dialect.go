// Package dialect makes go-mysql-server, "the engine" below, give MySQL's answers or a clear refusal.
//
// It steps in at four points of a statement's life, all of which a server must wire up:
//
//   - NewParser rewrites the syntax tree, so that operators and functions are bound to the dialect's.
//   - Install adds the aggregates and adjusts the analyzer's rules.
//   - Rewrite replaces the engine's comparisons, which conditions keep while the plan is made.
//   - Build runs the nodes that group, sort and combine rows.
//
// Error then gives a failure MySQL's number.
package dialect

import (
	"context"
	"sync"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/analyzer"
	"github.com/dolthub/go-mysql-server/sql/planbuilder"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"hsql/sqlengine/dialect/aggregate"
	"hsql/sqlengine/dialect/operator"
	"hsql/sqlengine/dialect/rules"
	"hsql/sqlengine/dialect/syntax"
)

// DefaultMode is MySQL's sql_mode. The engine's lacks the modes that make a zero date NULL.
const DefaultMode = "ONLY_FULL_GROUP_BY,STRICT_TRANS_TABLES,NO_ZERO_IN_DATE,NO_ZERO_DATE,ERROR_FOR_DIVISION_BY_ZERO,NO_ENGINE_SUBSTITUTION"

// NewParser returns the parser for statements and views.
func NewParser() sql.Parser { return syntax.Parser{} }

// ParseWritten returns the first statement of query as written, for looking at and not for binding. It
// takes all the syntax that NewParser does.
func ParseWritten(ctx context.Context, query string, options ast.ParserOptions) (ast.Statement, error) {
	return syntax.ParseWritten(ctx, query, options)
}

// installFunctions sets the engine's process-wide hooks, which are its only ones for aggregates.
var installFunctions = sync.OnceFunc(func() {
	analyzer.ExternalFunctionProvider = aggregate.Provider{}
	planbuilder.IsAggregateFunc = func(ctx *sql.Context, name string) (bool, error) {
		is, err := planbuilder.IsMySQLAggregateFuncName(ctx, name)
		return is || aggregate.IsAggregate(name), err
	}
	planbuilder.IsWindowFunc = func(ctx *sql.Context, name string) (bool, error) {
		is, err := planbuilder.IsMySQLWindowFuncName(ctx, name)
		return is || aggregate.IsWindowFunction(name) || name == "bit_and" || name == "bit_or" || name == "bit_xor", err
	}
})

// Install adds the dialect to an analyzer's builder, and returns that.
func Install(b *analyzer.Builder) *analyzer.Builder {
	installFunctions()
	return rules.Install(b)
}

// Build is for the engine's PriorityBuilder. It returns the rows of a node that the dialect runs, and nil
// for any other. The builder runs the node's children.
func Build(ctx *sql.Context, b sql.NodeExecBuilder, n sql.Node, outer sql.Row) (sql.RowIter, error) {
	return operator.Build(ctx, b, n, outer)
}
