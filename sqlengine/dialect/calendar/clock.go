package calendar

import (
	"time"

	"github.com/cockroachdb/apd/v3"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"

	"hsql/sqlengine/dialect/convert"
	"hsql/sqlengine/dialect/expr"
	"hsql/sqlengine/dialect/sqlerr"
)

// lastUnixMicro is the end of what MySQL converts between zones: 3001-01-18 23:59:59.999999.
const lastUnixMicro = 32536771200*second - 1

func utc(*sql.Context) *time.Location { return time.UTC }

var clockFunctions = []*expr.Func{
	present("now", convert.DateTime, convert.Zone), present("utc_timestamp", convert.DateTime, utc),
	present("curdate", convert.Date, convert.Zone), present("utc_date", convert.Date, utc),
	present("curtime", convert.Time, convert.Zone), present("utc_time", convert.Time, utc),
	{Name: "unix_timestamp", MaxArgs: 1, Bind: bindUnixTimestamp},
	{Name: "from_unixtime", MinArgs: 1, MaxArgs: 2, Bind: bindFromUnixTime},
	scaled("convert_tz", 3, 3, 0, 0, convert.DateTimeType, func(v values) (any, error) {
		m, ok := valid(&v, 0)
		from, fromOK := convert.ParseZone(v.Text(1))
		to, toOK := convert.ParseZone(v.Text(2))
		if !ok || !fromOK || !toOK {
			return nil, nil
		}
		if t := convert.Universal(m.Time, from); t.Unix() > 0 && t.UnixMicro() <= lastUnixMicro {
			return convert.Local(t, to), nil
		}
		return m.Time, nil
	}),
}

// Sysdate tells the moment of its call.
var Sysdate = clock("sysdate", convert.DateTime, convert.Zone, func(*sql.Context) time.Time { return time.Now() })

// present is a function that tells when the statement began.
func present(name string, family convert.Family, zoneOf func(*sql.Context) *time.Location) *expr.Func {
	return clock(name, family, zoneOf, (*sql.Context).QueryTime)
}

func clock(name string, family convert.Family, zoneOf func(*sql.Context) *time.Location, read func(*sql.Context) time.Time) *expr.Func {
	return &expr.Func{Name: name, MaxArgs: 1, Bind: func(ctx *sql.Context, args exprs) (expr.Body, error) {
		scale := 0
		if len(args) > 0 {
			v, _ := expr.Constant(ctx, args[0])
			n, _, ok := convert.Integer(v)
			if scale = int(n); !ok || n < 0 || n > 6 {
				return expr.Body{}, sqlerr.PrecisionTooBig.New("Too-big precision %s specified for '%s'. Maximum is 6.", args[0], name)
			}
		}
		result, step, zone := convert.DateTimeType(scale), convert.Step(scale), zoneOf(ctx)
		switch family {
		case convert.Date:
			result, step = types.Date, day
		case convert.Time:
			result = convert.TimeType(scale)
		}
		return expr.Body{Type: result, Eval: func(ctx *sql.Context, _ sql.Row) (any, error) {
			now := convert.Local(read(ctx), zone).Truncate(step)
			if family == convert.Time {
				return types.Timespan(convert.TimeOfDay(now)), nil
			}
			return now, nil
		}}, nil
	}}
}

func bindUnixTimestamp(ctx *sql.Context, args exprs) (expr.Body, error) {
	if len(args) == 0 {
		return expr.Strict(ctx, args, types.Int64, func(v values) (any, error) { return v.Ctx.QueryTime().Unix(), nil }), nil
	}
	result, zone := expr.Number{Family: convert.Signed, Whole: 11, Scale: scaleOf(ctx, args[0])}, convert.Zone(ctx)
	if result.Scale > 0 {
		result.Family = convert.Exact
	}
	return expr.Strict(ctx, args, result.Type(), func(v values) (any, error) {
		m, ok := valid(&v, 0)
		micros := convert.Universal(m.Time, zone).UnixMicro()
		if !ok || micros < second || micros > lastUnixMicro {
			micros = 0
		}
		if result.Scale == 0 {
			return micros / second, nil
		}
		return apd.New(micros, -6), nil
	}), nil
}

// microsOf reads argument i, a number of seconds, clamped far beyond every time.
func microsOf(v *values, i, scale int) int64 {
	d := *convert.Round(v.Decimal(i), scale, apd.RoundHalfUp)
	d.Exponent += 6
	return max(-1<<60, min(convert.Int(nil, &d, nil), 1<<60))
}

func bindFromUnixTime(ctx *sql.Context, args exprs) (expr.Body, error) {
	scale, zone := scaleOf(ctx, args[0]), convert.Zone(ctx)
	if expr.Family(ctx, args[0]).IsString() {
		scale = 6
	}
	result := convert.DateTimeType(scale)
	if len(args) == 2 {
		result = expr.LiteralType(ctx)
	}
	return expr.Strict(ctx, args, result, func(v values) (any, error) {
		micros := microsOf(&v, 0, scale)
		if micros < 0 || micros > lastUnixMicro {
			return nil, nil
		}
		t := convert.Local(time.UnixMicro(micros), zone)
		if v.Len() == 2 {
			return formatDate(t, v.Text(1)), nil
		}
		return t, nil
	}), nil
}
