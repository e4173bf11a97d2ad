package convert

import (
	"context"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/cockroachdb/apd/v3"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"

	"hsql/sqlengine/dialect/sqlerr"
	"hsql/value"
)

// Integer reads a Go integer or bool. Above the largest int64 it is huge, and n holds its bits.
func Integer(v any) (n int64, huge, ok bool) {
	switch v := v.(type) {
	case int64:
		return v, false, true
	case int32:
		return int64(v), false, true
	case int8:
		return int64(v), false, true
	case int16:
		return int64(v), false, true
	case int:
		return int64(v), false, true
	case uint64:
		return int64(v), v > math.MaxInt64, true
	case uint32:
		return int64(v), false, true
	case uint16:
		return int64(v), false, true
	case uint8:
		return int64(v), false, true
	case uint:
		return int64(v), uint64(v) > math.MaxInt64, true
	case bool:
		if v {
			n = 1
		}
		return n, false, true
	}
	return 0, false, false
}

const spaces = " \t\n\r\v\f"

// NumberPrefix returns the number that s starts with, if any, and whether only spaces follow.
func NumberPrefix(s string) (number string, whole bool) {
	s = strings.TrimLeft(s, spaces)
	sign := func(i int) int {
		if i < len(s) && (s[i] == '-' || s[i] == '+') {
			i++
		}
		return i
	}
	start := sign(0)
	end := skipDigits(s, start)
	digits := end - start
	if end < len(s) && s[end] == '.' {
		point := end
		end = skipDigits(s, point+1)
		digits += end - point - 1
	}
	if digits == 0 {
		return "", s == ""
	}
	if end < len(s) && s[end]|0x20 == 'e' {
		if first := sign(end + 1); skipDigits(s, first) > first {
			end = skipDigits(s, first)
		}
	}
	return s[:end], strings.TrimLeft(s[end:], spaces) == ""
}

func skipDigits(s string, i int) int {
	for i < len(s) && '0' <= s[i] && s[i] <= '9' {
		i++
	}
	return i
}

// WarnTruncated says that part of a string was ignored in reading it as the named type.
func WarnTruncated(ctx *sql.Context, as, text string) {
	sqlerr.WrongValue.Warn(ctx, "Truncated incorrect %s value: '%.128s'", as, text)
}

func leadingNumber(ctx *sql.Context, v any, t sql.Type, as string) string {
	text := Text(v, t)
	number, whole := NumberPrefix(text)
	if !whole {
		WarnTruncated(ctx, as, text)
	}
	return number
}

// JSONScalar returns the string, number or bool that v holds if it is such a JSON document, or else v.
func JSONScalar(v any) any {
	if doc, ok := v.(sql.JSONWrapper); ok {
		switch inner, _ := doc.ToInterface(context.Background()); inner.(type) {
		case nil, types.JsonObject, types.JsonArray:
		default:
			return inner
		}
	}
	return v
}

// Float returns v as a DOUBLE. The context, which takes warnings, may be nil.
func Float(ctx *sql.Context, v any, t sql.Type) float64 {
	switch v := v.(type) {
	case float64:
		return v
	case float32:
		return float64(v)
	case *apd.Decimal:
		// Both operands are exact here, so the one division rounds correctly.
		if v.Coeff.BitLen() <= 53 && -22 <= v.Exponent && v.Exponent <= 0 {
			return float64(v.Sign()) * float64(v.Coeff.Int64()) / math.Pow10(int(-v.Exponent))
		}
		f, _ := v.Float64()
		return f
	case time.Time, types.Timespan:
		return Float(ctx, Decimal(ctx, v, t), t)
	case sql.JSONWrapper:
		if inner := JSONScalar(v); !isJSON(inner) {
			return Float(ctx, inner, t)
		}
	}
	if n, huge, ok := Integer(v); huge {
		return float64(uint64(n))
	} else if ok {
		return float64(n)
	}
	f, _ := strconv.ParseFloat(leadingNumber(ctx, v, t, "DOUBLE"), 64)
	return max(-math.MaxFloat64, min(f, math.MaxFloat64))
}

func isJSON(v any) bool { _, ok := v.(sql.JSONWrapper); return ok }

// Decimal returns v as a DECIMAL, which the caller must not change. The context may be nil.
func Decimal(ctx *sql.Context, v any, t sql.Type) *apd.Decimal {
	if d, ok := v.(*apd.Decimal); ok {
		return d
	}
	v = JSONScalar(v)
	if n, huge, ok := Integer(v); huge {
		return apd.NewWithBigInt(new(apd.BigInt).SetUint64(uint64(n)), 0)
	} else if ok {
		return apd.New(n, 0)
	}
	switch v := v.(type) {
	case float32, float64:
		return ParseDecimal(strconv.FormatFloat(Float(ctx, v, t), 'g', -1, 64))
	case time.Time:
		return ParseDecimal(strings.NewReplacer("-", "", " ", "", ":", "").Replace(Text(v, t)))
	case types.Timespan:
		return ParseDecimal(strings.ReplaceAll(Text(v, t), ":", ""))
	}
	return ParseDecimal(leadingNumber(ctx, v, t, "DECIMAL"))
}

// widest bounds the digits on either side of the point: more than any type holds, yet quick to handle.
const widest = 400

// ParseDecimal reads a result of NumberPrefix. A size beyond every type is cut to one that still is.
func ParseDecimal(number string) *apd.Decimal {
	d, _, err := apd.NewFromString(number)
	if err == nil && -widest < d.Exponent && int64(d.Exponent)+d.NumDigits() < widest {
		d.Negative = d.Negative && !d.IsZero()
		return d
	}
	f, _ := strconv.ParseFloat(number, 64)
	if math.IsInf(f, 0) {
		return apd.New(int64(math.Copysign(1, f)), widest)
	}
	return ParseDecimal(strconv.FormatFloat(f, 'g', -1, 64))
}

var powersOfTen = func() (p [2 * value.MaxDigits]apd.BigInt) {
	p[0].SetInt64(1)
	for i := 1; i < len(p); i++ {
		p[i].Mul(&p[i-1], apd.NewBigInt(10))
	}
	return p
}()

// Pow10 returns 10^n, which the caller must not change.
func Pow10(n int) *apd.BigInt {
	if n < len(powersOfTen) {
		return &powersOfTen[n]
	}
	return new(apd.BigInt).Exp(apd.NewBigInt(10), apd.NewBigInt(int64(n)), nil)
}

// Round returns d with exactly scale digits after the point. A negative scale rounds to tens or more.
func Round(d *apd.Decimal, scale int, mode apd.Rounder) *apd.Decimal {
	drop := -int(d.Exponent) - scale
	if drop == 0 {
		return d
	}
	out := &apd.Decimal{Exponent: int32(-scale)}
	if drop < 0 {
		out.Coeff.Mul(&d.Coeff, Pow10(-drop))
	} else {
		var rest apd.BigInt
		out.Coeff.QuoRem(&d.Coeff, Pow10(drop), &rest)
		if rest.Sign() != 0 && mode.ShouldAddOne(&out.Coeff, d.Negative, rest.Lsh(&rest, 1).Cmp(Pow10(drop))) {
			out.Coeff.Add(&out.Coeff, Pow10(0))
		}
	}
	out.Negative = d.Negative && out.Coeff.Sign() != 0
	return out
}

// Int returns v as MySQL reads an integer argument: a number is rounded, a string is cut at its
// point, and either is clamped to the range of BIGINT. The context may be nil.
func Int(ctx *sql.Context, v any, t sql.Type) int64 {
	if n, huge, ok := Integer(v); huge {
		return math.MaxInt64
	} else if ok {
		return n
	}
	d := WholeNumber(ctx, v, t)
	n, err := d.Int64()
	switch {
	case err == nil:
		return n
	case d.Negative:
		return math.MinInt64
	}
	return math.MaxInt64
}

// WholeNumber is Int without the limits.
func WholeNumber(ctx *sql.Context, v any, t sql.Type) *apd.Decimal {
	switch v := JSONScalar(v).(type) {
	case float32, float64:
		return ParseDecimal(strconv.FormatFloat(math.RoundToEven(Float(ctx, v, t)), 'f', 0, 64))
	case string, []byte:
		text := Text(v, t)
		number, whole := NumberPrefix(text)
		if strings.IndexAny(strings.TrimLeft(text, " \t"), spaces) == 0 { // no line break may precede an integer
			number, whole = "", false
		}
		if end := strings.IndexAny(number, ".eE"); end >= 0 {
			number, whole = number[:end], false
		}
		if !whole {
			WarnTruncated(ctx, "INTEGER", text)
		}
		return ParseDecimal(number)
	}
	return Round(Decimal(ctx, v, t), 0, apd.RoundHalfUp)
}

// Truth reports whether v, which may be NULL, is true: a number other than zero.
func Truth(ctx *sql.Context, v any, t sql.Type) bool {
	if b, ok := v.(bool); ok {
		return b
	}
	return v != nil && Float(ctx, v, t) != 0
}
