package expr

import (
	"github.com/cockroachdb/apd/v3"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/types"

	"hsql/sqlengine/dialect/convert"
)

// Int returns n as a literal.
func Int(n int64) sql.Expression { return expression.NewLiteral(n, types.Int64) }

// Retype gives a literal of the engine MySQL's type: to the engine, 200 is unsigned and an integer
// beyond 64 bits has 30 decimals. Other expressions stay as they are.
func Retype(e sql.Expression) sql.Expression {
	literal, ok := e.(*expression.Literal)
	if !ok {
		return e
	}
	switch v := literal.Value().(type) {
	case uint8, uint16, uint32:
		n, _, _ := convert.Integer(v)
		return Int(n)
	case *apd.Decimal:
		scale := max(-int(v.Exponent), 0)
		return expression.NewLiteral(v, convert.DecimalType(max(int(v.NumDigits())+int(v.Exponent), 1), scale))
	}
	return e
}

// AsNumber reads a hexadecimal literal as the integer that it is beside numbers. Other expressions stay
// as they are.
func AsNumber(e sql.Expression) sql.Expression {
	literal, ok := e.(*expression.Literal)
	if !ok {
		return e
	}
	b, ok := literal.Value().([]byte)
	if !ok || len(b) > 8 || !types.LongBlob.Equals(literal.Typ) {
		return e
	}
	var n uint64
	for _, digit := range b {
		n = n<<8 | uint64(digit)
	}
	return expression.NewLiteral(n, types.Uint64)
}

// Null is the literal NULL.
var Null = NullOf(types.Null)

// NullOf returns a NULL of type t.
func NullOf(t sql.Type) sql.Expression { return expression.NewLiteral(nil, t) }
