package calendar

import (
	"strings"
	"time"

	"github.com/dolthub/go-mysql-server/sql"

	"hsql/sqlengine/dialect/expr"
)

// Grain returns the unit to which a call's first argument, if that is a DATETIME, can be cut without
// changing the result: a day for YEAR(x), an hour for DATE_FORMAT(x, '%d %H'). It is zero if there is none.
func Grain(ctx *sql.Context, call *expr.Call) time.Duration {
	switch strings.TrimPrefix(call.Func.Name, "extract_") {
	case "date", "cast as date", "year", "year_month", "quarter", "month", "monthname", "week", "weekofyear", "yearweek",
		"day", "dayname", "dayofweek", "dayofyear", "weekday", "last_day", "to_days", "datediff":
		return day
	case "hour":
		return time.Hour
	case "minute":
		return time.Minute
	case "date_format":
		v, _ := expr.Constant(ctx, call.Children()[1])
		if layout, ok := v.(string); ok {
			return layoutGrain(layout)
		}
	}
	return 0
}

func layoutGrain(layout string) time.Duration {
	grain := day
	for i := 0; i+1 < len(layout); i++ {
		if layout[i] != '%' {
			continue
		}
		switch i++; layout[i] {
		case 'H', 'k', 'h', 'I', 'l', 'p':
			grain = min(grain, time.Hour)
		case 'i':
			grain = min(grain, time.Minute)
		case 's', 'S', 'T', 'r', 'f':
			return 0
		}
	}
	return grain
}
