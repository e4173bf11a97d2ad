package calendar

import (
	"strings"
	"time"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"

	"hsql/sqlengine/dialect/convert"
	"hsql/sqlengine/dialect/expr"
	"hsql/sqlengine/dialect/sqlerr"
)

var spanFunctions = []*expr.Func{
	expr.Fixed("datediff", 2, 2, types.Int64, func(v values) (any, error) {
		a, aOK := moment(&v, 0)
		if b, bOK := moment(&v, 1); aOK && bOK {
			return dayNumber(a.Time) - dayNumber(b.Time), nil
		}
		return nil, v.Err
	}),
	scaled("timediff", 2, 2, 0, 1, convert.TimeType, func(v values) (any, error) {
		a, aIsDate, aOK := dateOrTime(&v, 0)
		if b, bIsDate, bOK := dateOrTime(&v, 1); aOK && bOK && aIsDate == bIsDate {
			return clampTime(a - b), nil
		}
		return nil, nil
	}),
	scaled("timestamp", 1, 2, 0, 1, convert.DateTimeType, func(v values) (any, error) {
		m, ok := moment(&v, 0)
		var iv interval
		if ok && v.Len() == 2 {
			iv.micros, ok = duration(&v, 1)
		}
		if !ok {
			return nil, v.Err
		}
		return InRange(iv.after(m.Time)), nil
	}),
	addTime("addtime", 1), addTime("subtime", -1),
	scaled("sec_to_time", 1, 1, 0, 0, convert.TimeType, func(v values) (any, error) { return clampTime(microsOf(&v, 0, 6)), nil }),
	scaled("maketime", 3, 3, 2, 2, convert.TimeType, func(v values) (any, error) {
		hours, minutes, micros := max(-1000, min(v.Int(0), 1000)), v.Int(1), microsOf(&v, 2, 6)
		if minutes < 0 || minutes > 59 || micros < 0 || micros >= minute {
			return nil, nil
		}
		if micros += minutes * minute; hours < 0 {
			micros = -micros
		}
		return clampTime(hours*hour + micros), nil
	}),
	expr.Fixed("period_add", 2, 2, types.Int64, func(v values) (any, error) {
		months, err := periodMonths(v.Int(0))
		months += v.Int(1)
		return months/12*100 + months%12 + 1, err
	}),
	expr.Fixed("period_diff", 2, 2, types.Int64, func(v values) (any, error) {
		a, err := periodMonths(v.Int(0))
		if err != nil {
			return nil, err
		}
		b, err := periodMonths(v.Int(1))
		return a - b, err
	}),
}

func clampTime(micros int64) types.Timespan {
	return types.Timespan(max(-convert.MaxDuration, min(micros, convert.MaxDuration)))
}

// periodMonths counts the months from year 0 to a period, YYYYMM or YYMM.
func periodMonths(period int64) (int64, error) {
	year, month := period/100, period%100
	if month < 1 || month > 12 {
		return 0, sqlerr.WrongArguments.New("Incorrect arguments: %d is no period", period)
	}
	if year < 100 {
		year = int64(convert.FullYear(int(year)))
	}
	return 12*year + month - 1, nil
}

// dateOrTime reads argument i as microseconds: from 1970 if it has a date, and else of a TIME.
func dateOrTime(v *values, i int) (micros int64, isDate, ok bool) {
	// 10:11:12.5 would also pass for five o'clock on a day in 2010.
	if x, t := v.At(i); strings.ContainsAny(v.Text(i), " T") || !strings.Contains(v.Text(i), ":") {
		if m, fit := convert.Instant(v.Ctx, x, t); fit != convert.Invalid && m.HasClock || convert.FamilyOf(t) == convert.Date {
			return m.Time.UnixMicro(), true, true
		}
	}
	micros, ok = duration(v, i)
	return micros, false, ok
}

func addTime(name string, sign int64) *expr.Func {
	return &expr.Func{Name: name, MinArgs: 2, MaxArgs: 2, Bind: func(ctx *sql.Context, args exprs) (expr.Body, error) {
		result := expr.LiteralType(ctx)
		if family, scale := expr.Family(ctx, args[0]), max(scaleOf(ctx, args[0]), scaleOf(ctx, args[1])); family.IsInstant() {
			result = convert.DateTimeType(scale)
		} else if family == convert.Time {
			result = convert.TimeType(scale)
		}
		return expr.Strict(ctx, args, result, func(v values) (any, error) {
			a, aIsDate, aOK := dateOrTime(&v, 0)
			b, bIsDate, bOK := dateOrTime(&v, 1)
			if !aOK || !bOK || bIsDate {
				return nil, nil
			}
			var sum any = clampTime(a + sign*b)
			if aIsDate {
				sum = InRange(time.UnixMicro(a + sign*b).UTC())
			}
			return expr.Widen(v.Ctx, sum, result, result), nil
		}), nil
	}}
}
