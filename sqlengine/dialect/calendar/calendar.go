// Package calendar has MySQL's functions of dates and times.
//
// A date and time is a time.Time that holds a wall clock and is labelled UTC. A TIME is microseconds.
// An argument that is no valid time makes the result NULL, with a warning.
package calendar

import (
	"cmp"
	"slices"
	"time"

	"github.com/dolthub/go-mysql-server/sql"

	"hsql/sqlengine/dialect/convert"
	"hsql/sqlengine/dialect/expr"
	"hsql/sqlengine/dialect/sqlerr"
	"hsql/value"
)

// Functions are those that are called by name.
var Functions = slices.Concat(partFunctions, clockFunctions, spanFunctions, formatFunctions)

type (
	exprs  = []sql.Expression
	values = expr.Values
)

const (
	day    = 24 * time.Hour
	second = value.MicrosPerSecond
	minute = 60 * second
	hour   = 60 * minute
)

// hsql has no value for a date such as 2024-00-00, and its year 0 has a leap day that MySQL's lacks.
var (
	errZeroPart = sqlerr.Unsupported("dates with a zero month or day")
	errYearZero = sqlerr.Unsupported("counting days in the year 0")
)

// A reader reads argument i as a date and time. If that fails, the result is NULL, or else the error in v.Err.
type reader func(v *values, i int) (_ convert.Moment, ok bool)

// valid is the reader for what takes a date as a whole.
func valid(v *values, i int) (convert.Moment, bool) {
	x, t := v.At(i)
	m, fit := convert.Instant(v.Ctx, x, t)
	if fit != convert.Whole {
		sqlerr.WrongValue.Warn(v.Ctx, "Incorrect datetime value: '%.128s'", v.Text(i))
	}
	v.Err = cmp.Or(v.Err, refuseZeros(v.Ctx, m.Zeros))
	return m, fit != convert.Invalid
}

// refuseZeros fails if sql_mode would let a date with those zeros through, and not make it NULL.
func refuseZeros(ctx *sql.Context, zeros convert.Zeros) error {
	if zeros == convert.NoZeros {
		return nil
	}
	forbidding := map[convert.Zeros]string{convert.SomeZeros: "NO_ZERO_IN_DATE", convert.AllZeros: "NO_ZERO_DATE"}[zeros]
	if mode := sql.LoadSqlMode(ctx); mode.ModeEnabled(forbidding) || mode.ModeEnabled("TRADITIONAL") {
		return nil
	}
	return errZeroPart
}

// moment is the reader for what counts days.
func moment(v *values, i int) (convert.Moment, bool) {
	m, ok := valid(v, i)
	if ok && m.Time.Year() == 0 {
		v.Err = errYearZero
	}
	return m, ok && v.Err == nil
}

// written is the reader for what picks from the year, month and day, which MySQL does even if some are zero.
func written(v *values, i int) (convert.Moment, bool) {
	m, ok := valid(v, i)
	if _, t := v.At(i); m.Zeros == convert.SomeZeros || m.Zeros == convert.AllZeros && convert.FamilyOf(t).IsNumber() {
		v.Err = errZeroPart
	}
	return m, ok
}

func duration(v *values, i int) (int64, bool) {
	x, t := v.At(i)
	micros, _, fit := convert.Duration(v.Ctx, x, t)
	if fit != convert.Whole {
		convert.WarnTruncated(v.Ctx, "time", v.Text(i))
	}
	return micros, fit != convert.Invalid
}

func on(read reader, f func(time.Time) any) func(expr.Values) (any, error) {
	return func(v values) (any, error) {
		if m, ok := read(&v, 0); ok {
			return f(m.Time), nil
		}
		return nil, v.Err
	}
}

// OnDate applies f to the first argument, read as a date and time.
func OnDate(f func(time.Time) any) func(expr.Values) (any, error) { return on(valid, f) }

// OnTime applies f to the first argument, read as a TIME.
func OnTime(f func(micros int64) any) func(expr.Values) (any, error) {
	return func(v values) (any, error) {
		if micros, ok := duration(&v, 0); ok {
			return f(micros), nil
		}
		return nil, nil
	}
}

// InRange returns t, or NULL if its year has more than four digits.
func InRange(t time.Time) any {
	if year := t.Year(); year < 0 || year > 9999 {
		return nil
	}
	return t
}

// scaleOf counts the digits that e has after the seconds. For a string, only a constant can tell.
func scaleOf(ctx *sql.Context, e sql.Expression) int {
	t := e.Type(ctx)
	if n := expr.NumberOf(t); n.Family != convert.Real {
		return min(n.Scale, 6)
	}
	v, ok := expr.Constant(ctx, e)
	switch {
	case ok && v == nil:
		return 0
	case ok && convert.FamilyOf(t).IsString():
		if _, scale, fit := convert.Duration(ctx, v, t); fit == convert.Whole {
			return scale
		}
		m, _ := convert.Instant(ctx, v, t)
		return m.Scale
	}
	return 6
}

// scaled is a function whose result has as many digits after the seconds as the most of its arguments
// from first to last.
func scaled(name string, minArgs, maxArgs, first, last int, result func(scale int) sql.Type, f func(values) (any, error)) *expr.Func {
	return &expr.Func{Name: name, MinArgs: minArgs, MaxArgs: maxArgs, Bind: func(ctx *sql.Context, args exprs) (expr.Body, error) {
		scale := 0
		for _, arg := range args[first:min(last+1, len(args))] {
			scale = max(scale, scaleOf(ctx, arg))
		}
		return expr.Strict(ctx, args, result(scale), f), nil
	}}
}
