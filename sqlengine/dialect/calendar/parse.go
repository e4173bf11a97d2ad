package calendar

import (
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"

	"hsql/sqlengine/dialect/convert"
	"hsql/sqlengine/dialect/expr"
	"hsql/sqlengine/dialect/sqlerr"
)

const (
	dateSpecifiers = "YymcMbdeDjWawUuVvXx"
	timeSpecifiers = "HkhIlisSfpTr"
)

func bindStrToDate(ctx *sql.Context, args exprs) (expr.Body, error) {
	result := convert.DateTimeType(6)
	if layout, ok := expr.Constant(ctx, args[1]); ok && layout != nil {
		var specifiers string
		for _, part := range strings.Split(strings.ReplaceAll(convert.Text(layout, args[1].Type(ctx)), "%%", ""), "%")[1:] {
			specifiers += part[:min(len(part), 1)]
		}
		scale := 6 * strings.Count(specifiers, "f")
		switch {
		case !strings.ContainsAny(specifiers, timeSpecifiers):
			result = types.Date
		case !strings.ContainsAny(specifiers, dateSpecifiers):
			result = convert.TimeType(scale)
		default:
			result = convert.DateTimeType(scale)
		}
	}
	return expr.Strict(ctx, args, result, func(v values) (any, error) {
		p := parser{text: v.Text(0), weekMode: -1, weekday: -1}
		ok := p.read(shorthands.Replace(v.Text(1)))
		micros := int64(p.hour)*hour + int64(p.minute)*minute + int64(p.second)*second + int64(p.micros)
		if ok && convert.FamilyOf(result) == convert.Time {
			return types.Timespan(micros), nil
		}
		if date, valid := p.date(); ok && valid {
			return InRange(interval{micros: micros}.after(date)), nil
		}
		sqlerr.WrongValueForType.Warn(v.Ctx, "Incorrect datetime value: '%.128s' for function str_to_date", v.Text(0))
		if ok && p.month*p.day == 0 {
			return nil, refuseZeros(v.Ctx, convert.SomeZeros)
		}
		return nil, nil
	}), nil
}

// parser is the state of STR_TO_DATE.
type parser struct {
	text                         string
	year, month, day, yearDay    int
	hour, minute, second, micros int
	week, weekday                int
	weekMode                     int64
	twelveHours, afternoon       bool
}

// read takes fields until the text or the layout ends.
func (p *parser) read(layout string) bool {
	for i := 0; i < len(layout); i++ {
		if p.text = strings.TrimLeft(p.text, " \t\n\r"); p.text == "" {
			break
		}
		ok := true
		if layout[i] == '%' && i+1 < len(layout) {
			i++
			ok = p.field(layout[i])
		} else if layout[i] != ' ' {
			p.text, ok = strings.CutPrefix(p.text, layout[i:i+1])
		}
		if !ok {
			return false
		}
	}
	if p.twelveHours {
		if p.hour < 1 || p.hour > 12 {
			return false
		}
		if p.hour %= 12; p.afternoon {
			p.hour += 12
		}
	}
	return p.hour < 24 && p.minute < 60 && p.second < 60
}

func (p *parser) field(specifier byte) bool {
	before := len(p.text)
	switch specifier {
	case 'Y':
		if p.year = p.number(4); before-len(p.text) <= 2 {
			p.year = convert.FullYear(p.year)
		}
	case 'y':
		p.year = convert.FullYear(p.number(2))
	case 'X', 'x':
		p.year = p.number(4)
	case 'm', 'c':
		p.month = p.number(2)
	case 'M', 'b':
		p.month = 1 + p.name(12, specifier == 'b', func(i int) string { return time.Month(i + 1).String() })
		return p.month > 0
	case 'W', 'a':
		p.weekday = p.name(7, specifier == 'a', func(i int) string { return time.Weekday(i).String() })
		return p.weekday >= 0
	case 'w':
		p.weekday = p.number(1)
	case 'd', 'e':
		p.day = p.number(2)
	case 'D':
		p.day = p.number(2)
		p.text = p.text[min(2, len(p.text)):]
	case 'j':
		p.yearDay = p.number(3)
	case 'U', 'u', 'V', 'v':
		p.week, p.weekMode = p.number(2), weekModes[specifier]
	case 'H', 'k', 'h', 'I', 'l':
		p.hour, p.twelveHours = p.number(2), specifier != 'H' && specifier != 'k'
	case 'i':
		p.minute = p.number(2)
	case 's', 'S':
		p.second = p.number(2)
	case 'f':
		p.micros = p.number(6)
		p.micros *= int(convert.Step(before-len(p.text)) / time.Microsecond)
	case 'p':
		half := p.name(2, false, func(i int) string { return "AP"[i:i+1] + "M" })
		p.afternoon = half == 1
		return half >= 0 && p.twelveHours
	case '#', '.', '@':
		p.text = strings.TrimLeftFunc(p.text, map[byte]func(rune) bool{'#': unicode.IsDigit, '.': unicode.IsPunct, '@': unicode.IsLetter}[specifier])
		return true
	}
	return len(p.text) < before
}

func (p *parser) number(maxDigits int) int {
	end := min(maxDigits, len(p.text)-len(strings.TrimLeft(p.text, "0123456789")))
	n, _ := strconv.Atoi(p.text[:end])
	p.text = p.text[end:]
	return n
}

// name reads a word and returns which of the names it is, or -1.
func (p *parser) name(count int, short bool, nameOf func(int) string) int {
	rest := strings.TrimLeftFunc(p.text, unicode.IsLetter)
	word := p.text[:len(p.text)-len(rest)]
	p.text = rest
	for i := range count {
		name := nameOf(i)
		if short {
			name = name[:3]
		}
		if len(word) >= min(3, len(name)) && strings.HasPrefix(strings.ToLower(name), strings.ToLower(word)) {
			return i
		}
	}
	return -1
}

func (p *parser) date() (time.Time, bool) {
	switch {
	case p.weekMode >= 0 && p.weekday >= 0:
		first := firstWeek(p.year, p.weekMode)
		return first.AddDate(0, 0, 7*(p.week-1)+(p.weekday+7-int(first.Weekday()))%7), p.week <= 53 && p.weekday < 7
	case p.yearDay > 0:
		return time.Date(p.year, 1, p.yearDay, 0, 0, 0, 0, time.UTC), true
	}
	t := time.Date(p.year, time.Month(p.month), p.day, 0, 0, 0, 0, time.UTC)
	return t, int(t.Month()) == p.month && t.Day() == p.day
}
