// Package scalar has MySQL's arithmetic, casts, and functions of numbers and strings.
package scalar

import (
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/types"

	"hsql/sqlengine/dialect/expr"
)

// Functions are those that are called by name.
var Functions = slices.Concat(mathFunctions, choiceFunctions, stringFunctions, regexpFunctions, []*expr.Func{format})

// Volatile keeps the analyzer from evaluating a call such as RAND() once, as it does with whatever in a
// condition reads no column. The call is hidden behind an operand that the analyzer takes for a variable.
func Volatile(ctx *sql.Context, operands ...sql.Expression) (sql.Expression, error) {
	hidden := operands[0]
	if slices.ContainsFunc(hidden.Children(), func(e sql.Expression) bool { return !expr.IsConstant(e) }) {
		return hidden, nil
	}
	f := &expr.Func{
		Name: "volatile", MaxArgs: 1, Spell: func([]string) string { return hidden.String() },
		Bind: func(ctx *sql.Context, _ exprs) (expr.Body, error) {
			return expr.Body{Type: hidden.Type(ctx), Eval: hidden.Eval}, nil
		},
	}
	return f.Call(ctx, expression.NewProcedureParam("volatile", types.Null))
}

type (
	exprs  = []sql.Expression
	values = expr.Values
)
