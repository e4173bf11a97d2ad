package scalar

import (
	"math"
	"math/bits"
	"strings"

	"github.com/cockroachdb/apd/v3"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"

	"hsql/sqlengine/dialect/convert"
	"hsql/sqlengine/dialect/expr"
	"hsql/sqlengine/dialect/sqlerr"
	"hsql/value"
)

// DivisionDigits is MySQL's div_precision_increment: what a division adds to the scale.
const DivisionDigits = 4

// arithmetic is a binary operator in each kind of number.
type arithmetic struct {
	name string
	// result gives the type for operands that are not Real.
	result func(a, b expr.Number) expr.Number
	// small is the quick way for integers. It fails on overflow.
	small   func(a, b int64) (int64, bool)
	exact   func(a, b *apd.Decimal) *apd.Decimal
	real    func(a, b float64) float64
	divides bool
}

func sumType(a, b expr.Number) expr.Number {
	return expr.Number{Family: max(a.Family, b.Family), Whole: max(a.Whole, b.Whole) + 1, Scale: max(a.Scale, b.Scale)}
}

// exactly runs an operation that cannot fail, as it has no precision to round to.
func exactly(op func(z, a, b *apd.Decimal) (apd.Condition, error)) func(a, b *apd.Decimal) *apd.Decimal {
	return func(a, b *apd.Decimal) *apd.Decimal {
		z := new(apd.Decimal)
		_, _ = op(z, a, b)
		return z
	}
}

// AddSmall adds two integers, and fails on overflow.
func AddSmall(a, b int64) (int64, bool) { return a + b, (a+b > a) == (b > 0) }

var (
	plus = arithmetic{
		name: "+", result: sumType, small: AddSmall, exact: exactly(apd.BaseContext.Add),
		real: func(a, b float64) float64 { return a + b },
	}
	minus = arithmetic{
		name: "-", result: sumType, exact: exactly(apd.BaseContext.Sub),
		small: func(a, b int64) (int64, bool) { return a - b, (a-b < a) == (b > 0) },
		real:  func(a, b float64) float64 { return a - b },
	}
	times = arithmetic{
		name: "*", exact: exactly(apd.BaseContext.Mul),
		result: func(a, b expr.Number) expr.Number {
			return expr.Number{Family: max(a.Family, b.Family), Whole: a.Whole + b.Whole, Scale: a.Scale + b.Scale}
		},
		small: func(a, b int64) (int64, bool) {
			high, low := bits.Mul64(uint64(max(a, -a)), uint64(max(b, -b)))
			return a * b, high == 0 && low <= math.MaxInt64
		},
		real: func(a, b float64) float64 { return a * b },
	}
	over = arithmetic{
		name: "/", divides: true, exact: Divide,
		result: func(a, b expr.Number) expr.Number {
			return expr.Number{Family: convert.Exact, Whole: a.Whole + b.Scale, Scale: a.Scale + DivisionDigits}
		},
		real: func(a, b float64) float64 { return a / b },
	}
	// wholeOver has no form for doubles: MySQL divides them as decimals.
	wholeOver = arithmetic{
		name: "div", divides: true,
		result: func(a, b expr.Number) expr.Number {
			if a.Family == convert.Unsigned || b.Family == convert.Unsigned {
				return expr.Number{Family: convert.Unsigned}
			}
			return expr.Number{Family: convert.Signed}
		},
		small: func(a, b int64) (int64, bool) { return a / b, a != math.MinInt64 },
		exact: func(a, b *apd.Decimal) *apd.Decimal { return quotient(a, b, 0) },
	}
	modulo = arithmetic{
		name: "%", divides: true, real: math.Mod,
		result: func(a, b expr.Number) expr.Number {
			if sum := sumType(a, b); sum.Family == convert.Exact {
				return sum
			}
			return a
		},
		small: func(a, b int64) (int64, bool) { return a % b, true },
		exact: func(a, b *apd.Decimal) *apd.Decimal { return minus.exact(a, times.exact(b, quotient(a, b, 0))) },
	}
)

// Operators are the binary operators, by their names in the parser.
var Operators = map[string]*expr.Func{
	"+": plus.function(), "-": minus.function(), "*": times.function(),
	"/": over.function(), "div": wholeOver.function(), "%": modulo.function(),
	"&":  bitwise("&", func(a, b uint64) uint64 { return a & b }),
	"|":  bitwise("|", func(a, b uint64) uint64 { return a | b }),
	"^":  bitwise("^", func(a, b uint64) uint64 { return a ^ b }),
	"<<": bitwise("<<", func(a, b uint64) uint64 { return a << b }),
	">>": bitwise(">>", func(a, b uint64) uint64 { return a >> b }),
}

func (op arithmetic) function() *expr.Func {
	return &expr.Func{Name: op.name, MinArgs: 2, MaxArgs: 2, Bind: op.bind, Spell: expr.Infix(op.name)}
}

func asNumbers(args exprs) exprs {
	numbers := make(exprs, len(args))
	for i, arg := range args {
		numbers[i] = expr.AsNumber(arg)
	}
	return numbers
}

func (op arithmetic) bind(ctx *sql.Context, args exprs) (expr.Body, error) {
	args = asNumbers(args)
	a, b := expr.NumberOf(args[0].Type(ctx)), expr.NumberOf(args[1].Type(ctx))
	spell := func() string { return expr.Infix(op.name)(expr.Strings(args)) }
	if op.real != nil && max(a.Family, b.Family) == convert.Real {
		return expr.Strict(ctx, args, types.Float64, func(v values) (any, error) {
			x, y := v.Float(0), v.Float(1)
			if op.divides && y == 0 {
				return divisionByZero(v.Ctx)
			}
			return finite(op.real(x, y), spell)
		}), nil
	}
	result := op.result(a, b)
	scale := convert.Scale(result.Type())
	return expr.Strict(ctx, args, result.Type(), func(v values) (any, error) {
		if result.Family == convert.Signed {
			x, xOK := smallInteger(v.At(0))
			y, yOK := smallInteger(v.At(1))
			if xOK && yOK && (y != 0 || !op.divides) {
				if z, ok := op.small(x, y); ok {
					return z, nil
				}
			}
		}
		x, y := v.Decimal(0), v.Decimal(1)
		if op.divides && y.IsZero() {
			return divisionByZero(v.Ctx)
		}
		z := op.exact(x, y)
		if op.name == "/" {
			z = convert.Round(z, scale, apd.RoundHalfUp)
		}
		return narrow(z, result.Family, spell)
	}), nil
}

func smallInteger(v any, _ sql.Type) (int64, bool) {
	n, huge, ok := convert.Integer(v)
	return n, ok && !huge
}

func divisionByZero(ctx *sql.Context) (any, error) {
	sqlerr.DivisionByZero.Warn(ctx, "Division by 0")
	return nil, nil
}

func overflow(what string, spell func() string) error {
	return sqlerr.Overflow.New("%s value is out of range in '%s'", what, spell())
}

func finite(f float64, spell func() string) (any, error) {
	if math.IsInf(f, 0) || math.IsNaN(f) {
		return nil, overflow("DOUBLE", spell)
	}
	return f, nil
}

// narrow returns d as a value of an integer or Exact family, if it fits.
func narrow(d *apd.Decimal, family convert.Family, spell func() string) (any, error) {
	switch family {
	case convert.Signed:
		if n, err := d.Int64(); err == nil {
			return n, nil
		}
		return nil, overflow("BIGINT", spell)
	case convert.Unsigned:
		if d = convert.Round(d, 0, apd.RoundDown); d.Sign() >= 0 && d.Coeff.IsUint64() {
			return d.Coeff.Uint64(), nil
		}
		return nil, overflow("BIGINT UNSIGNED", spell)
	}
	if !d.IsZero() && d.NumDigits()+int64(d.Exponent) > value.MaxDigits {
		return nil, overflow("DECIMAL", spell)
	}
	return d, nil
}

// Divide returns a/b with the digits that MySQL computes. It works in words of nine digits, and counts
// the unused ones of the operands towards DivisionDigits.
func Divide(a, b *apd.Decimal) *apd.Decimal {
	const word, most = 9, 72
	words := func(digits int) int { return (digits + word - 1) / word * word }
	aScale, bScale := max(-int(a.Exponent), 0), max(-int(b.Exponent), 0)
	return quotient(a, b, min(words(max(words(aScale)+words(bScale), aScale+bScale+DivisionDigits)), most))
}

// quotient returns a/b, cut off after scale digits.
func quotient(a, b *apd.Decimal, scale int) *apd.Decimal {
	z := &apd.Decimal{Exponent: int32(-scale)}
	var scaled apd.BigInt
	if shift := scale + int(a.Exponent-b.Exponent); shift >= 0 {
		z.Coeff.Quo(scaled.Mul(&a.Coeff, convert.Pow10(shift)), &b.Coeff)
	} else {
		z.Coeff.Quo(&a.Coeff, scaled.Mul(&b.Coeff, convert.Pow10(-shift)))
	}
	z.Negative = a.Negative != b.Negative && !z.IsZero()
	return z
}

// Negate is the unary minus.
var Negate = &expr.Func{
	Name: "-", MinArgs: 1, MaxArgs: 1, Spell: func(args []string) string { return "-" + args[0] },
	Bind: func(ctx *sql.Context, args exprs) (expr.Body, error) {
		args = asNumbers(args)
		n := expr.NumberOf(args[0].Type(ctx))
		if n.Family.IsInteger() {
			n.Family = convert.Signed
			if v, ok := expr.Constant(ctx, args[0]); ok {
				if x, huge, _ := convert.Integer(v); huge != (x == math.MinInt64) {
					n.Family = convert.Exact
				}
			}
		}
		return expr.Strict(ctx, args, n.Type(), func(v values) (any, error) {
			if n.Family == convert.Real {
				return -v.Float(0), nil
			}
			return narrow(new(apd.Decimal).Neg(v.Decimal(0)), n.Family, func() string { return "-" + args[0].String() })
		}), nil
	},
}

// Complement is the operator ~.
var Complement = bitwise("~", func(a, _ uint64) uint64 { return ^a })

func bitwise(name string, op func(a, b uint64) uint64) *expr.Func {
	f := &expr.Func{Name: name, MinArgs: 1, MaxArgs: 2, Bind: func(ctx *sql.Context, args exprs) (expr.Body, error) {
		args = asNumbers(args)
		last := len(args) - 1
		if expr.Family(ctx, args[0]) == convert.Bytes && (strings.ContainsAny(name, "<>") || expr.Family(ctx, args[last]) == convert.Bytes) {
			return expr.Body{}, sqlerr.Unsupported("bit operations on binary strings")
		}
		return expr.Strict(ctx, args, types.Uint64, func(v values) (any, error) {
			return op(bitsOf(&v, 0), bitsOf(&v, last)), nil
		}), nil
	}}
	if name != "~" {
		f.Spell = expr.Infix(name)
	}
	return f
}

// bitsOf is Bits for argument i.
func bitsOf(v *expr.Values, i int) uint64 {
	x, t := v.At(i)
	return Bits(v.Ctx, x, t)
}

// Bits reads a value as 64 bits, signed or not.
func Bits(ctx *sql.Context, x any, t sql.Type) uint64 {
	if n, _, ok := convert.Integer(x); ok {
		return uint64(n)
	}
	switch d := convert.WholeNumber(ctx, x, t); {
	case d.Negative || convert.FamilyOf(t) == convert.Real:
		return uint64(convert.Int(nil, d, t))
	case d.Exponent == 0 && d.Coeff.IsUint64():
		return d.Coeff.Uint64()
	}
	return math.MaxUint64
}
