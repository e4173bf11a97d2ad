package calendar

import (
	"strconv"
	"strings"
	"time"

	"hsql/sqlengine/dialect/convert"
	"hsql/sqlengine/dialect/expr"
)

var formatFunctions = []*expr.Func{
	expr.Spelling("date_format", 2, 2, func(v values) (any, error) {
		m, ok := written(&v, 0)
		switch layout := v.Text(1); {
		case !ok:
			return nil, v.Err
		case m.Time.Year() == 0 && strings.ContainsAny(layout, "jWawUuVvXx"):
			return nil, errYearZero
		default:
			return formatDate(m.Time, layout), nil
		}
	}),
	expr.Spelling("time_format", 2, 2, func(v values) (any, error) {
		if micros, ok := duration(&v, 0); ok {
			return format(v.Text(1), micros, appendNoDate), nil
		}
		return nil, nil
	}),
	{Name: "str_to_date", MinArgs: 2, MaxArgs: 2, Bind: bindStrToDate},
}

// shorthands are the specifiers that stand for several others.
var shorthands = strings.NewReplacer("%%", "%%", "%T", "%H:%i:%s", "%r", "%I:%i:%s %p")

func formatDate(t time.Time, layout string) any {
	return format(layout, convert.TimeOfDay(t), func(dst []byte, specifier byte) []byte { return appendDate(dst, specifier, t) })
}

// format fills in a layout from a TIME. The other specifiers go to appendDate, whose nil makes it NULL.
func format(layout string, micros int64, appendDate func(dst []byte, specifier byte) []byte) any {
	if layout == "" {
		return nil
	}
	if strings.ContainsAny(layout, "Tr") {
		layout = shorthands.Replace(layout)
	}
	out := make([]byte, 0, 32)
	if micros < 0 {
		out, micros = append(out, '-'), -micros
	}
	hours := int(micros / hour)
	for i := 0; i < len(layout); i++ {
		if layout[i] != '%' || i+1 == len(layout) {
			out = append(out, layout[i])
			continue
		}
		switch i++; layout[i] {
		case 'H':
			out = appendPadded(out, hours, 2)
		case 'k':
			out = appendPadded(out, hours, 1)
		case 'h', 'I':
			out = appendPadded(out, (hours+11)%12+1, 2)
		case 'l':
			out = appendPadded(out, (hours+11)%12+1, 1)
		case 'i':
			out = appendPadded(out, int(micros/minute%60), 2)
		case 's', 'S':
			out = appendPadded(out, int(micros/second%60), 2)
		case 'f':
			out = appendPadded(out, int(micros%second), 6)
		case 'p':
			out = append(out, "AP"[hours%24/12], 'M')
		default:
			if out = appendDate(out, layout[i]); out == nil {
				return nil
			}
		}
	}
	return string(out)
}

func appendPadded(dst []byte, n, width int) []byte {
	digits := strconv.Itoa(n)
	return append(append(dst, "000000"[:max(width-len(digits), 0)]...), digits...)
}

// weekModes gives the mode of WEEK for each specifier of a week or its year.
var weekModes = map[byte]int64{'U': 0, 'u': 1, 'V': 2, 'v': 3, 'X': 2, 'x': 3}

func appendDate(dst []byte, specifier byte, t time.Time) []byte {
	switch specifier {
	case 'Y':
		return appendPadded(dst, t.Year(), 4)
	case 'y':
		return appendPadded(dst, t.Year()%100, 2)
	case 'm':
		return appendPadded(dst, int(t.Month()), 2)
	case 'c':
		return appendPadded(dst, int(t.Month()), 1)
	case 'M':
		return append(dst, t.Month().String()...)
	case 'b':
		return append(dst, t.Month().String()[:3]...)
	case 'd':
		return appendPadded(dst, t.Day(), 2)
	case 'e':
		return appendPadded(dst, t.Day(), 1)
	case 'D':
		suffix := "th"
		if last := t.Day() % 10; 1 <= last && last <= 3 && t.Day()/10 != 1 {
			suffix = "stndrd"[2*last-2 : 2*last]
		}
		return append(appendPadded(dst, t.Day(), 1), suffix...)
	case 'j':
		return appendPadded(dst, t.YearDay(), 3)
	case 'W':
		return append(dst, t.Weekday().String()...)
	case 'a':
		return append(dst, t.Weekday().String()[:3]...)
	case 'w':
		return appendPadded(dst, int(t.Weekday()), 1)
	case 'U', 'u', 'V', 'v':
		_, n := week(t, weekModes[specifier])
		return appendPadded(dst, n, 2)
	case 'X', 'x':
		year, _ := week(t, weekModes[specifier])
		return appendPadded(dst, year, 4)
	}
	return append(dst, specifier)
}

func appendNoDate(dst []byte, specifier byte) []byte {
	switch specifier {
	case 'Y':
		return append(dst, "0000"...)
	case 'y', 'm', 'd':
		return append(dst, "00"...)
	case 'c', 'e':
		return append(dst, '0')
	}
	if strings.IndexByte(dateSpecifiers, specifier) >= 0 {
		return nil
	}
	return append(dst, specifier)
}
