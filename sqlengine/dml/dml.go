// Package dml runs INSERT, REPLACE, LOAD DATA, UPDATE and DELETE.
//
// It takes a statement as go-mysql-server has bound it, with names resolved and privileges checked,
// and leaves the engine's analyzer and row-at-a-time editors out. What a statement has to read
// beyond one plain scan becomes an ordinary SELECT, which the Host runs. The writing is table/write's.
package dml

import (
	"fmt"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/types"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"hsql/catalog"
	"hsql/pushdown"
	"hsql/store"
	"hsql/table/write"
)

// Host is what a statement needs of its connection.
type Host interface {
	Writer() *write.Writer
	// Tx is nil under autocommit.
	Tx() *write.Tx
	// Reader is the store as the connection sees it.
	Reader() store.Reader
	Catalog() *catalog.Catalog
	// FoundRows reports whether the client counts matched rows as affected.
	FoundRows() bool
	// Pushdown is the setting hsql_pushdown.
	Pushdown() bool

	// Allowed returns an error unless the account has all of the privileges on the table.
	Allowed(ctx *sql.Context, database, table string, privileges ...sql.PrivilegeType) error
	// Query analyzes and starts a bound SELECT.
	Query(ctx *sql.Context, bound sql.Node) (sql.RowIter, error)
	// Predicate splits a filter, whose fields are indexed by the mapping's columns, into a predicate
	// and what that leaves unchecked. Either may be nil.
	Predicate(ctx *sql.Context, entry *catalog.Entry, filter sql.Expression) (pushdown.Predicate, sql.Expression)
}

// Result is a statement's answer: Rows if it has RETURNING and so a Schema, or else OK.
type Result struct {
	OK     types.OkResult
	Schema sql.Schema
	Rows   []sql.Row
}

// Handles reports whether a bound statement is one for Run.
func Handles(bound sql.Node) bool {
	switch bound.(type) {
	case *plan.InsertInto, *plan.Update, *plan.DeleteFrom:
		return true
	}
	return false
}

// Run runs a statement, given as parsed and as bound. Only LOAD DATA needs the former.
func Run(ctx *sql.Context, host Host, parsed ast.Statement, bound sql.Node) (result Result, err error) {
	switch n := bound.(type) {
	case *plan.InsertInto:
		load, _ := parsed.(*ast.Load)
		result, err = runInsert(ctx, host, n, load)
	case *plan.Update:
		result, err = runUpdate(ctx, host, n)
	case *plan.DeleteFrom:
		result, err = runDelete(ctx, host, n)
	default:
		err = fmt.Errorf("%T is no write", bound)
	}
	if err != nil {
		return Result{}, MySQLError(err)
	}
	return result, nil
}

// info is the text that goes with an OK.
type info string

func (i info) String() string { return string(i) }
