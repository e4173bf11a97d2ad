// Package scalar has MySQL's arithmetic, casts, and functions of numbers and strings.
package scalar

import (
	"slices"

	"github.com/dolthub/go-mysql-server/sql"

	"hsql/sqlengine/dialect/expr"
)

// Functions are those that are called by name.
var Functions = slices.Concat(mathFunctions, choiceFunctions, stringFunctions, regexpFunctions, []*expr.Func{format})

type (
	exprs  = []sql.Expression
	values = expr.Values
)
