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

// epochDay is TO_DAYS('1970-01-01').
const epochDay = 719528

func dayNumber(t time.Time) int64 { return t.Truncate(day).Unix()/86400 + epochDay }

// weekday counts from Monday, which is 0.
func weekday(t time.Time) int { return (int(t.Weekday()) + 6) % 7 }

func lastDay(year int, month time.Month) time.Time {
	return time.Date(year, month+1, 0, 0, 0, 0, 0, time.UTC)
}

func datePart(name string, read reader, f func(time.Time) int) *expr.Func {
	return expr.Fixed(name, 1, 1, types.Int64, on(read, func(t time.Time) any { return int64(f(t)) }))
}

func timePart(name string, f func(micros int64) int64) *expr.Func {
	return expr.Fixed(name, 1, 1, types.Int64, OnTime(func(micros int64) any { return f(max(micros, -micros)) }))
}

func weekPart(name string, f func(year, week int) int, always int64) *expr.Func {
	return expr.Fixed(name, 1, 2, types.Int64, func(v values) (any, error) {
		return on(moment, func(t time.Time) any { return int64(f(week(t, v.IntOr(1, 0)|always))) })(v)
	})
}

var partFunctions = []*expr.Func{
	datePart("year", written, time.Time.Year), datePart("day", written, time.Time.Day), datePart("dayofyear", moment, time.Time.YearDay),
	datePart("quarter", written, func(t time.Time) int { return (int(t.Month()) + 2) / 3 }),
	datePart("month", written, func(t time.Time) int { return int(t.Month()) }),
	datePart("weekday", moment, weekday),
	datePart("dayofweek", moment, func(t time.Time) int { return int(t.Weekday()) + 1 }),
	datePart("weekofyear", moment, func(t time.Time) int { _, week := t.ISOWeek(); return week }),
	datePart("to_days", moment, func(t time.Time) int { return int(dayNumber(t)) }),
	datePart("to_seconds", moment, func(t time.Time) int { return int(t.Unix() + epochDay*86400) }),
	weekPart("week", func(_, week int) int { return week }, 0),
	weekPart("yearweek", func(year, week int) int { return 100*year + week }, wholeWeeks),
	timePart("hour", func(micros int64) int64 { return micros / hour }),
	timePart("minute", func(micros int64) int64 { return micros / minute % 60 }),
	timePart("second", func(micros int64) int64 { return micros / second % 60 }),
	timePart("microsecond", func(micros int64) int64 { return micros % second }),
	expr.Fixed("time_to_sec", 1, 1, types.Int64, OnTime(func(micros int64) any { return micros / second })),
	expr.Spelling("dayname", 1, 1, on(moment, func(t time.Time) any { return t.Weekday().String() })),
	expr.Spelling("monthname", 1, 1, on(written, func(t time.Time) any { return t.Month().String() })),
	expr.Fixed("date", 1, 1, types.Date, OnDate(func(t time.Time) any { return t.Truncate(day) })),
	expr.Fixed("last_day", 1, 1, types.Date, on(written, func(t time.Time) any { return lastDay(t.Year(), t.Month()) })),
	scaled("time", 1, 1, 0, 0, convert.TimeType, OnTime(func(micros int64) any { return types.Timespan(micros) })),
	expr.Fixed("from_days", 1, 1, types.Date, func(v values) (any, error) {
		switch n := v.Int(0); {
		case n <= 365:
			return nil, errZeroPart
		case n < 1<<22:
			return InRange(time.Unix((n-epochDay)*86400, 0).UTC()), nil
		}
		return nil, nil
	}),
	expr.Fixed("makedate", 2, 2, types.Date, func(v values) (any, error) {
		year, days := v.Int(0), v.Int(1)
		switch {
		case year < 0 || year > 9999 || days <= 0 || days > 1<<22:
			return nil, nil
		case year < 100:
			year = int64(convert.FullYear(int(year)))
		}
		return InRange(time.Date(int(year), 1, int(days), 0, 0, 0, 0, time.UTC)), nil
	}),
}

// The bits of WEEK's mode.
const (
	fromMonday = 1 << iota
	// wholeWeeks gives the days before week 1 to the year before, and not to a week 0.
	wholeWeeks
	otherRule
)

// firstWeek returns the start of week 1: the first week to have four days in the year, or under the other
// rule the first to start in it. The rules swap for weeks from Sunday.
func firstWeek(year int, mode int64) time.Time {
	anchor := time.Date(year, 1, 7, 0, 0, 0, 0, time.UTC)
	if (mode&fromMonday != 0) != (mode&otherRule != 0) {
		anchor = anchor.Add(-3 * day)
	}
	return anchor.Add(-day * time.Duration((int64(anchor.Weekday())+7-mode&fromMonday)%7))
}

func week(t time.Time, mode int64) (year, week int) {
	if year = t.Year(); mode&wholeWeeks != 0 {
		if t.Before(firstWeek(year, mode)) {
			year--
		} else if !t.Before(firstWeek(year+1, mode)) {
			year++
		}
	}
	return year, int(dayNumber(t)-dayNumber(firstWeek(year, mode))+7) / 7
}

// Extract returns the function EXTRACT(unit FROM x).
func Extract(unit string) *expr.Func {
	unit = strings.ToLower(unit)
	return &expr.Func{Name: "extract_" + unit, MinArgs: 1, MaxArgs: 1, Bind: func(ctx *sql.Context, args exprs) (expr.Body, error) {
		fields, ok := unitFields(unit)
		switch {
		case !ok:
			return expr.Body{}, sqlerr.Syntax.New("EXTRACT has no unit %s", unit)
		case unit == "year_month":
			return datePart(unit, written, func(t time.Time) int { return 100*t.Year() + int(t.Month()) }).Bind(ctx, args)
		case len(fields) == 1 && (fields[0].months > 0 || fields[0].micros > hour):
			for _, f := range partFunctions {
				if f.Name == unit {
					return f.Bind(ctx, args)
				}
			}
		}
		return expr.Strict(ctx, args, types.Int64, func(v values) (any, error) {
			micros, ok := duration(&v, 0)
			if !ok {
				return nil, nil
			}
			var n int64
			for _, f := range fields {
				switch f.micros {
				case 1:
					n = n*second + micros%second
				case second, minute:
					n = n*100 + micros/f.micros%60
				case hour:
					n = n*100 + micros/hour
				default:
					x, t := v.At(0)
					if m, fit := convert.Instant(v.Ctx, x, t); fit == convert.Whole && convert.FamilyOf(t) != convert.Time {
						n = int64(m.Time.Day())
					}
				}
			}
			return n, nil
		}), nil
	}}
}
