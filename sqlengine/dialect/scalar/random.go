package scalar

import (
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"

	"hsql/sqlengine/dialect/convert"
	"hsql/sqlengine/dialect/expr"
)

// SeededRand is RAND(seed), with MySQL's sequence, so that a repeatable sample holds the same rows.
// A constant seed starts the sequence once, and any other starts it anew for each row.
var SeededRand = &expr.Func{Name: "rand", MinArgs: 1, MaxArgs: 1, Bind: func(ctx *sql.Context, args exprs) (expr.Body, error) {
	const modulus = 1<<30 - 1
	var a, b uint64
	constant, started, of := expr.IsConstant(args[0]), false, args[0].Type(ctx)
	return expr.Body{Type: types.Float64, Eval: func(ctx *sql.Context, row sql.Row) (any, error) {
		if !started {
			v, err := args[0].Eval(ctx, row)
			if err != nil {
				return nil, err
			}
			var seed uint32
			if v != nil {
				seed = uint32(convert.Int(ctx, v, of))
			}
			a, b, started = uint64(seed*0x10001+55555555)%modulus, uint64(seed*0x10000001)%modulus, constant
		}
		a = (a*3 + b) % modulus
		b = (a + b + 33) % modulus
		return float64(a) / modulus, nil
	}}, nil
}}
