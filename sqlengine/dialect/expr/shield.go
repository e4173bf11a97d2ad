package expr

import (
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/types"
)

// Hidden is an expression that reads no column, hidden from the analyzer, which evaluates all such
// expressions in a condition once. It shows an operand that the analyzer takes for a variable.
type Hidden struct{ sql.Expression }

var variable = []sql.Expression{expression.NewProcedureParam("hidden", types.Null)}

// Children implements sql.Expression.
func (*Hidden) Children() []sql.Expression { return variable }

// WithChildren implements sql.Expression.
func (h *Hidden) WithChildren(*sql.Context, ...sql.Expression) (sql.Expression, error) { return h, nil }

// Shield hides e if it is a literal. It still counts as one here.
func Shield(e sql.Expression) sql.Expression {
	if _, ok := e.(*expression.Literal); ok {
		return &Hidden{e}
	}
	return e
}

// Unshielded undoes Shield.
func Unshielded(e sql.Expression) sql.Expression {
	if h, ok := e.(*Hidden); ok {
		if literal, ok := h.Expression.(*expression.Literal); ok {
			return literal
		}
	}
	return e
}
