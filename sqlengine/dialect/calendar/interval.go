package calendar

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"

	"hsql/sqlengine/dialect/convert"
	"hsql/sqlengine/dialect/expr"
	"hsql/sqlengine/dialect/sqlerr"
)

// interval is a number of months or a number of microseconds.
type interval struct{ months, micros int64 }

var (
	unitNames = []string{"week", "quarter", "year", "month", "day", "hour", "minute", "second", "microsecond"}
	unitSizes = []interval{{0, 7 * 24 * hour}, {3, 0}, {12, 0}, {1, 0}, {0, 24 * hour}, {0, hour}, {0, minute}, {0, second}, {0, 1}}
)

// unitFields returns the sizes of the fields of a unit such as day or day_minute.
func unitFields(unit string) ([]interval, bool) {
	from, to, compound := strings.Cut(strings.TrimPrefix(unit, "sql_tsi_"), "_")
	if !compound {
		to = from
	}
	first, last := slices.Index(unitNames, from), slices.Index(unitNames, to)
	if first < 0 || last < first || compound && unit != "year_month" && (first < 4 || first == last) {
		return nil, false
	}
	return unitSizes[first : last+1], true
}

// readInterval reads argument i in a unit with the given fields.
func readInterval(v *values, i int, fields []interval) (sum interval, ok bool) {
	counts := make([]int64, 1, 5)
	sign := int64(1)
	switch {
	case len(fields) > 1:
		text := strings.TrimSpace(v.Text(i))
		if strings.HasPrefix(text, "-") {
			sign = -1
		}
		numbers := strings.FieldsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
		if len(numbers) > len(fields) {
			return sum, false
		}
		if last := len(numbers) - 1; last >= 0 && fields[len(fields)-1].micros == 1 {
			numbers[last] += "000000"[min(len(numbers[last]), 6):]
		}
		counts, fields = counts[:len(numbers)], fields[len(fields)-len(numbers):]
		for j, number := range numbers {
			counts[j], _ = strconv.ParseInt(number, 10, 64)
		}
	case fields[0].micros == second:
		return interval{micros: microsOf(v, i, 6)}, true
	default:
		counts[0] = v.Int(i)
	}
	for j, n := range counts {
		if limit := 1 << 59 / (fields[j].micros + fields[j].months<<40); n > limit || n < -limit {
			return sum, false
		}
		sum.months += sign * n * fields[j].months
		sum.micros += sign * n * fields[j].micros
	}
	return sum, true
}

// after adds iv to t. A day that the new month lacks becomes its last.
func (iv interval) after(t time.Time) time.Time {
	if iv.months != 0 {
		end := lastDay(t.Year(), t.Month()+time.Month(iv.months))
		t = time.Date(end.Year(), end.Month(), min(t.Day(), end.Day()), 0, 0, 0, 0, time.UTC).Add(t.Sub(t.Truncate(day)))
	}
	return time.UnixMicro(t.UnixMicro() + iv.micros).UTC()
}

// Add returns the function x + INTERVAL n unit, or with a sign of -1 the subtraction.
func Add(unit string, sign int64) *expr.Func {
	unit, operator := strings.ToLower(unit), " + "
	if sign < 0 {
		operator = " - "
	}
	return &expr.Func{
		Name: "date_add", MinArgs: 2, MaxArgs: 2,
		Spell: func(args []string) string { return "(" + args[0] + operator + "INTERVAL " + args[1] + " " + unit + ")" },
		Bind: func(ctx *sql.Context, args exprs) (expr.Body, error) {
			fields, ok := unitFields(unit)
			if !ok {
				return expr.Body{}, sqlerr.Syntax.New("INTERVAL has no unit %s", unit)
			}
			return bindAdd(ctx, args, fields, sign), nil
		},
	}
}

func bindAdd(ctx *sql.Context, args exprs, fields []interval, sign int64) expr.Body {
	finest := fields[len(fields)-1]
	wholeDays := finest.micros%(24*hour) == 0
	scale := convert.Scale(args[0].Type(ctx))
	if finest.micros == 1 {
		scale = 6
	} else if finest.micros == second && len(fields) == 1 {
		scale = max(scale, scaleOf(ctx, args[1]))
	}
	result := convert.DateTimeType(scale)
	switch family := expr.Family(ctx, args[0]); {
	case family == convert.Date && wholeDays:
		result = types.Date
	case family == convert.Time && !wholeDays:
		result = convert.TimeType(scale)
	case !family.IsTemporal():
		result = expr.LiteralType(ctx)
	}
	family := convert.FamilyOf(result)
	return expr.Strict(ctx, args, result, func(v values) (any, error) {
		iv, ok := readInterval(&v, 1, fields)
		iv = interval{sign * iv.months, sign * iv.micros}
		if family == convert.Time {
			if micros, _ := duration(&v, 0); ok && max(micros+iv.micros, -micros-iv.micros) <= convert.MaxDuration {
				return types.Timespan(micros + iv.micros), nil
			}
			return overflowed(v.Ctx)
		}
		m, isValid := moment(&v, 0)
		switch t := iv.after(m.Time); {
		case !isValid:
			return nil, v.Err
		case !ok || InRange(t) == nil:
			return overflowed(v.Ctx)
		case t.Year() == 0:
			return nil, errYearZero
		case family != convert.Chars:
			return t, nil
		case wholeDays && !m.HasClock:
			return convert.Text(t, types.Date), nil
		default:
			return convert.Text(t, result), nil
		}
	})
}

func overflowed(ctx *sql.Context) (any, error) {
	sqlerr.DateOverflow.Warn(ctx, "Datetime function: datetime field overflow")
	return nil, nil
}

// Diff returns the function TIMESTAMPDIFF(unit, from, to).
func Diff(unit string) *expr.Func {
	unit = strings.ToLower(unit)
	fields, known := unitFields(unit)
	return expr.Fixed("timestampdiff_"+unit, 2, 2, types.Int64, func(v values) (any, error) {
		if !known || len(fields) > 1 {
			return nil, sqlerr.Syntax.New("TIMESTAMPDIFF has no unit %s", unit)
		}
		from, fromOK := moment(&v, 0)
		to, toOK := moment(&v, 1)
		switch {
		case !fromOK || !toOK:
			return nil, v.Err
		case fields[0].months == 0:
			return (to.Time.UnixMicro() - from.Time.UnixMicro()) / fields[0].micros, nil
		case to.Time.Before(from.Time):
			return -wholeMonths(to.Time, from.Time) / fields[0].months, nil
		}
		return wholeMonths(from.Time, to.Time) / fields[0].months, nil
	})
}

func wholeMonths(from, to time.Time) int64 {
	months := int64(12*(to.Year()-from.Year())) + int64(to.Month()-from.Month())
	if to.Day() < from.Day() || to.Day() == from.Day() && convert.TimeOfDay(to) < convert.TimeOfDay(from) {
		months--
	}
	return months
}
