package kernel

import (
	"math"

	"github.com/cockroachdb/apd/v3"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/vitess/go/sqltypes"

	"hsql/sqlengine/batch/frame"
	"hsql/sqlengine/dialect/convert"
	"hsql/sqlengine/dialect/expr"
	"hsql/sqlengine/dialect/scalar"
	"hsql/value"
)

// isExact reports whether all the expressions are integers or decimals. A YEAR has rules of its own.
func (w *Worker) isExact(exprs ...sql.Expression) bool {
	for _, e := range exprs {
		t := e.Type(w.Trial)
		if family := convert.FamilyOf(t); !family.IsInteger() && family != convert.Exact || t.Type() == sqltypes.Year {
			return false
		}
	}
	return true
}

func (w *Worker) scale(e sql.Expression) int { return convert.Scale(e.Type(w.Trial)) }

// Units returns e as a count of the last of scale digits after the point. It gives up rather than round.
func (w *Worker) Units(e sql.Expression, scale int) Kernel {
	if own := w.scale(e); w.isExact(e) && own <= scale && !expr.IsConstant(e) {
		if k := w.unitsByLoop(e); k != nil {
			return shifted(k, scale-own)
		}
	}
	t := e.Type(w.Trial)
	return w.newMemo(e, expr.Unrounded(e), func(ctx *sql.Context, v any) (int64, bool) {
		if n, huge, ok := convert.Integer(v); ok && scale == 0 {
			return n, !huge
		}
		var units apd.Decimal
		units.Set(convert.Decimal(ctx, v, t)).Exponent += int32(scale)
		n, err := units.Int64()
		return n, err == nil
	}).kernel
}

// unitsByLoop returns e at its own scale, or nil if there is no loop for it.
func (w *Worker) unitsByLoop(e sql.Expression) Kernel {
	if c, t := w.column(e); t != nil && t.Class() == value.Signed {
		return Column(c)
	}
	name, args := callOf(e)
	scale := w.scale(e)
	switch op, _ := scalar.OnWords(name); {
	case name == Derived.Name, name == scalar.Parenthesized.Name:
		return w.Units(args[0], scale)
	case name == "case", name == "if":
		return w.choice(args, func(result sql.Expression) Kernel { return w.Units(result, scale) })
	case op == nil || len(args) != 2 || !w.isExact(args...) || expr.Family(w.Trial, e) == convert.Unsigned:
		return nil
	case name != "*":
		return arithmetic(op, w.Units(args[0], scale), w.Units(args[1], scale))
	case w.scale(args[0])+w.scale(args[1]) == scale:
		return arithmetic(op, w.Units(args[0], w.scale(args[0])), w.Units(args[1], w.scale(args[1])))
	}
	return nil
}

func arithmetic(op func(a, b int64) (int64, bool), left, right Kernel) Kernel {
	return binary(left, right, func(out, a, b *value.Vector) (ok bool) {
		for i, x := range a.Words {
			if out.Words[i], ok = op(x, b.Words[i]); !ok && !out.Nulls[i] {
				return false
			}
		}
		return true
	})
}

// shifted multiplies by a power of ten.
func shifted(k Kernel, digits int) Kernel {
	if digits == 0 {
		return k
	}
	factor, limit := int64(1), int64(math.MaxInt64)
	for range digits {
		factor, limit = factor*10, limit/10
	}
	return unary(k, func(out, a *value.Vector) bool {
		copy(out.Nulls, a.Nulls)
		for i, n := range a.Words {
			if out.Words[i] = n * factor; (n > limit || n < -limit) && !a.Nulls[i] {
				return false
			}
		}
		return true
	})
}

// Doubles returns e as the bits of doubles.
func (w *Worker) Doubles(e sql.Expression) Kernel {
	c, column := w.column(e)
	name, args := callOf(e)
	switch _, op := scalar.OnWords(name); {
	case column != nil && column.Class() == value.Real:
		return Column(c)
	case column != nil && column.Kind.IsInteger() && column.Class() == value.Signed:
		return unary(Column(c), func(out, a *value.Vector) bool {
			copy(out.Nulls, a.Nulls)
			for i, n := range a.Words {
				out.Words[i] = value.FromFloat(float64(n)).Word
			}
			return true
		})
	case e.Type(w.Trial).Type() != sqltypes.Float64 || expr.IsConstant(e):
	case name == Derived.Name, name == scalar.Parenthesized.Name:
		return w.Doubles(args[0])
	case name == "case", name == "if":
		return w.choice(args, w.Doubles)
	case op != nil && len(args) == 2:
		return binary(w.Doubles(expr.AsNumber(args[0])), w.Doubles(expr.AsNumber(args[1])), func(out, a, b *value.Vector) bool {
			for i, x := range a.Words {
				z := op(math.Float64frombits(uint64(x)), math.Float64frombits(uint64(b.Words[i])))
				if out.Words[i] = int64(math.Float64bits(z)); math.IsNaN(z - z) { // so also for an infinity
					return false
				}
			}
			return true
		})
	}
	t := e.Type(w.Trial)
	return w.newMemo(e, expr.Unrounded(e), func(ctx *sql.Context, v any) (int64, bool) {
		return value.FromFloat(convert.Float(ctx, v, t)).Word, true
	}).kernel
}

// choice is CASE. It computes every branch for every row, which is safe on trial.
func (w *Worker) choice(args []sql.Expression, compile func(sql.Expression) Kernel) Kernel {
	if len(args) == 1 {
		return compile(args[0])
	}
	condition, then, otherwise := w.truth(args[0]), compile(args[1]), w.choice(args[2:], compile)
	var out output
	return func(f *frame.Frame) *value.Vector {
		test, a, b := condition(f), then(f), otherwise(f)
		if test == nil || a == nil || b == nil {
			return nil
		}
		result := out.sized(f.Len)
		for i, holds := range test.Words {
			chosen := b
			if holds != 0 && !test.Nulls[i] {
				chosen = a
			}
			result.Words[i], result.Nulls[i] = chosen.Words[i], chosen.Nulls[i]
		}
		return result
	}
}
