package syntax

import (
	"context"
	"strconv"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"hsql/sqlengine/dialect/expr"
)

// binder makes an expression from its bound operands.
type binder func(ctx *sql.Context, operands ...sql.Expression) (sql.Expression, error)

// unchecked marks a node that needs no privilege itself. Its operands are still checked.
var unchecked = ast.AuthInformation{AuthType: ast.AuthType_IGNORE}

// inject returns a node that prints as source and that the engine hands to bind.
func inject(source ast.Expr, bind binder, operands ...ast.Expr) ast.Expr {
	return ast.InjectedExpr{Auth: unchecked, Expression: &injected{source, bind}, Children: operands}
}

type injected struct {
	source ast.Expr
	bind   binder
}

func (i *injected) String() string { return ast.String(i.source) }

// WithResolvedChildren implements ast.Injectable.
func (i *injected) WithResolvedChildren(ctx context.Context, children []any) (any, error) {
	operands := make([]sql.Expression, len(children))
	for at, child := range children {
		operands[at] = expr.Retype(child.(sql.Expression))
	}
	return i.bind(ctx.(*sql.Context), operands...)
}

func itself(_ *sql.Context, operands ...sql.Expression) (sql.Expression, error) {
	return operands[0], nil
}

// refuse returns a node whose binding fails.
func refuse(source ast.Expr, err error) ast.Expr {
	return inject(source, func(*sql.Context, ...sql.Expression) (sql.Expression, error) { return nil, err })
}

func refusedQuery(err error) *ast.Select {
	return &ast.Select{SelectExprs: ast.SelectExprs{&ast.AliasedExpr{Expr: refuse(integer(0), err)}}}
}

func integer(n int) ast.Expr { return ast.NewIntVal([]byte(strconv.Itoa(n))) }

// ordinal reads an integer literal. It is 0 for other expressions.
func ordinal(e ast.Expr) (n int) {
	if v, ok := e.(*ast.SQLVal); ok && v != nil && v.Type == ast.IntVal {
		n, _ = strconv.Atoi(string(v.Val))
	}
	return n
}
