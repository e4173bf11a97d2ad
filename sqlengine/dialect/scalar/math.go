package scalar

import (
	"math"
	"strconv"
	"strings"

	"github.com/cockroachdb/apd/v3"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"

	"hsql/sqlengine/dialect/convert"
	"hsql/sqlengine/dialect/expr"
	"hsql/sqlengine/dialect/sqlerr"
)

var mathFunctions = []*expr.Func{
	rounding("round", 1, 2, apd.RoundHalfUp, math.RoundToEven),
	rounding("truncate", 2, 2, apd.RoundDown, math.Trunc),
	rounding("floor", 1, 1, apd.RoundFloor, math.Floor),
	rounding("ceiling", 1, 1, apd.RoundCeiling, math.Ceil),
	{Name: "mod", MinArgs: 2, MaxArgs: 2, Bind: modulo.bind},
	{Name: "abs", MinArgs: 1, MaxArgs: 1, Bind: bindAbs},
	expr.Fixed("sign", 1, 1, types.Int64, func(v values) (any, error) { return int64(v.Decimal(0).Sign()), nil }),
	expr.Fixed("power", 2, 2, types.Float64, func(v values) (any, error) {
		return finite(math.Pow(v.Float(0), v.Float(1)), named("pow"))
	}),
	total("exp", math.Exp), total("sin", math.Sin), total("cos", math.Cos), total("tan", math.Tan),
	total("cot", func(x float64) float64 { return 1 / math.Tan(x) }),
	total("degrees", func(x float64) float64 { return x * (180 / math.Pi) }),
	total("radians", func(x float64) float64 { return x * (math.Pi / 180) }),
	expr.Fixed("atan", 1, 2, types.Float64, func(v values) (any, error) {
		if v.Len() == 2 {
			return math.Atan2(v.Float(0), v.Float(1)), nil
		}
		return math.Atan(v.Float(0)), nil
	}),
	partial("sqrt", math.Sqrt), partial("asin", math.Asin), partial("acos", math.Acos),
	logarithm("ln", 1, math.Log), logarithm("log", 2, math.Log), logarithm("log2", 1, math.Log2), logarithm("log10", 1, log10),
}

func named(name string) func() string { return func() string { return name + "()" } }

// total is a function that fails only by overflow.
func total(name string, f func(float64) float64) *expr.Func {
	return expr.Fixed(name, 1, 1, types.Float64, func(v values) (any, error) { return finite(f(v.Float(0)), named(name)) })
}

// partial is a function that is NULL outside its domain.
func partial(name string, f func(float64) float64) *expr.Func {
	return expr.Fixed(name, 1, 1, types.Float64, func(v values) (any, error) {
		if y := f(v.Float(0)); !math.IsNaN(y) {
			return y, nil
		}
		return nil, nil
	})
}

// log10 is exact for powers of ten, so that FLOOR(LOG10(1000)) is 3.
func log10(x float64) float64 {
	y := math.Log10(x)
	if whole := math.Round(y); math.Pow10(int(whole)) == x {
		return whole
	}
	return y
}

func logarithm(name string, maxArgs int, log func(float64) float64) *expr.Func {
	return expr.Fixed(name, 1, maxArgs, types.Float64, func(v values) (any, error) {
		switch first, last := v.Float(0), v.Float(v.Len()-1); {
		case first <= 0 || last <= 0 || v.Len() == 2 && first == 1:
			sqlerr.InvalidLogarithm.Warn(v.Ctx, "Invalid argument for logarithm")
			return nil, nil
		case v.Len() == 2:
			return log(last) / log(first), nil
		default:
			return log(first), nil
		}
	})
}

func bindAbs(ctx *sql.Context, args exprs) (expr.Body, error) {
	n := expr.NumberOf(args[0].Type(ctx))
	return expr.Strict(ctx, args, n.Type(), func(v values) (any, error) {
		if n.Family == convert.Real {
			return math.Abs(v.Float(0)), nil
		}
		return narrow(new(apd.Decimal).Abs(v.Decimal(0)), n.Family, named("abs"))
	}), nil
}

// rounding is a function that rounds to the digits that its second argument gives, or to none.
func rounding(name string, minArgs, maxArgs int, exact apd.Rounder, real func(float64) float64) *expr.Func {
	digitsOf := func(n int64) int { return int(max(-400, min(n, 400))) }
	return &expr.Func{Name: name, MinArgs: minArgs, MaxArgs: maxArgs, Bind: func(ctx *sql.Context, args exprs) (expr.Body, error) {
		n := expr.NumberOf(args[0].Type(ctx))
		if n.Whole++; len(args) == 1 {
			n.Scale = 0
		} else if digits, ok := expr.Constant(ctx, args[1]); ok && digits != nil {
			n.Scale = max(0, min(n.Scale, digitsOf(convert.Int(ctx, digits, args[1].Type(ctx)))))
		}
		if maxArgs == 1 && n.Family == convert.Exact && n.Whole < 19 {
			n.Family = convert.Signed
		}
		return expr.Strict(ctx, args, n.Type(), func(v values) (any, error) {
			digits := digitsOf(v.IntOr(1, 0))
			if n.Family == convert.Real {
				return finite(roundFloat(v.Float(0), digits, real), named(name))
			}
			return narrow(convert.Round(v.Decimal(0), min(digits, n.Scale), exact), n.Family, named(name))
		}), nil
	}}
}

func roundFloat(x float64, digits int, round func(float64) float64) float64 {
	unit := math.Pow10(max(digits, -digits))
	switch {
	case digits < 0 && math.IsInf(unit, 0):
		return 0
	case digits < 0:
		return round(x/unit) * unit
	case math.IsInf(x*unit, 0) || math.IsInf(unit, 0):
		return x
	}
	return round(x*unit) / unit
}

var format = expr.Spelling("format", 2, 3, func(v values) (any, error) {
	if v.Len() == 3 && !strings.EqualFold(v.Text(2), "en_US") {
		return nil, sqlerr.Unsupported("FORMAT in a locale other than en_US")
	}
	digits := int(max(0, min(v.Int(1), types.DecimalTypeMaxScale)))
	d := v.Decimal(0)
	if _, t := v.At(0); expr.NumberOf(t).Family == convert.Real {
		d = convert.ParseDecimal(strconv.FormatFloat(roundFloat(v.Float(0), digits, math.RoundToEven), 'g', -1, 64))
	}
	text := convert.Round(d, digits, apd.RoundHalfUp).Text('f')
	end := len(text)
	if digits > 0 {
		end -= digits + 1
	}
	for at := end - 3; at > 0 && text[at-1] != '-'; at -= 3 {
		text = text[:at] + "," + text[at:]
	}
	return text, nil
})
