package convert

import (
	"strconv"
	"strings"
	"time"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"

	"hsql/value"
)

// Fit says how much of a value could be read as a time.
type Fit uint8

// The fits.
const (
	Invalid Fit = iota
	Partial     // something was left over, or out of range
	Whole
)

// MaxDuration is the largest TIME, in microseconds.
const MaxDuration = (838*3600 + 59*60 + 59) * value.MicrosPerSecond

// Moment is a date and time as it was written.
type Moment struct {
	// Time holds the wall clock, labelled UTC.
	Time     time.Time
	HasClock bool
	// Scale counts the digits given after the seconds, up to six.
	Scale int
	// Zeros says which parts of the date are zero. The Moment is then Invalid, and Time holds only its clock.
	Zeros Zeros
}

// Zeros says how much of a date is left open, as in 2024-00-00.
type Zeros uint8

// The kinds of Zeros.
const (
	NoZeros Zeros = iota
	SomeZeros
	AllZeros
)

// Instant reads v as a date and time. A TIME is taken on the current date.
func Instant(ctx *sql.Context, v any, t sql.Type) (Moment, Fit) {
	switch v := JSONScalar(v).(type) {
	case time.Time:
		return Moment{Time: WallClock(v), HasClock: FamilyOf(t) != Date, Scale: instantScale(v, t)}, Whole
	case types.Timespan:
		today := Local(ctx.QueryTime(), Zone(ctx)).Truncate(24 * time.Hour)
		return Moment{Time: today.Add(v.AsTimeDuration()), HasClock: true, Scale: durationScale(v, t)}, Whole
	case string, []byte:
		return parseInstant(ctx, Text(v, t))
	}
	if FamilyOf(t) == Enum {
		return parseInstant(ctx, Text(v, t))
	}
	// A number has lost the zeros that lead a year such as 05.
	whole, fraction, _ := strings.Cut(Decimal(ctx, v, t).Text('f'), ".")
	for _, width := range []int{6, 8, 12, 14} {
		if len(whole) <= width && whole[0] != '-' {
			whole = strings.Repeat("0", width-len(whole)) + whole
			if width > 8 && fraction != "" {
				whole += "." + fraction
			}
			return parseInstant(ctx, whole)
		}
	}
	return Moment{}, Invalid
}

// parseInstant takes MySQL's forms: fields between any punctuation, or digits alone.
func parseInstant(ctx *sql.Context, s string) (Moment, Fit) {
	s = strings.Trim(s, spaces)
	run := skipDigits(s, 0)
	compact := run > 4
	var fields [6]int
	count, at, yearDigits := 0, 0, 0
	for count < len(fields) {
		start := at
		for count > 0 && start < len(s) && separates(s[start], count, compact) {
			start++
		}
		end := skipDigits(s, start)
		switch {
		case compact && count == 0 && (run == 8 || run >= 14):
			end = start + 4
		case compact:
			end = min(end, start+2)
		}
		if end == start || end-start > 6 {
			break
		}
		if count == 0 {
			yearDigits = end - start
		}
		fields[count], _ = strconv.Atoi(s[start:end])
		count, at = count+1, end
	}
	zeros := NoZeros
	switch {
	case [3]int(fields[:]) == [3]int{}:
		zeros = AllZeros
	case fields[1] <= 12 && fields[2] <= 31 && fields[1]*fields[2] == 0:
		zeros = SomeZeros
	}
	if zeros != NoZeros {
		fields[1], fields[2] = 1, 1
	} else if yearDigits == 2 {
		fields[0] = FullYear(fields[0])
	}
	t := time.Date(fields[0], time.Month(fields[1]), fields[2], fields[3], fields[4], fields[5], 0, time.UTC)
	leapDayOfYearZero := [3]int(fields[:]) == [3]int{0, 2, 29} // which MySQL lacks
	if count < 3 || fields[0] > 9999 || leapDayOfYearZero || int(t.Month()) != fields[1] || t.Day() != fields[2] || fields[3] > 23 || fields[4] > 59 || fields[5] > 59 {
		return Moment{}, Invalid
	}
	m, rest := Moment{Time: t, HasClock: count > 3, Zeros: zeros}, s[at:]
	if count == len(fields) {
		var micros int64
		micros, m.Scale, rest = parseFraction(rest)
		m.Time = t.Add(time.Duration(micros) * time.Microsecond)
		if zone, ok := parseOffset(rest); ok {
			m.Time, rest = Local(Universal(m.Time, zone), Zone(ctx)), ""
		}
	}
	switch {
	case m.Time.Year() > 9999:
		return Moment{}, Invalid
	case zeros != NoZeros:
		return m, Invalid
	case rest != "":
		return m, Partial
	}
	return m, Whole
}

// separates reports whether c may stand before the given field.
func separates(c byte, field int, compact bool) bool {
	if c == 'T' || c == ' ' || c == '\t' {
		return field == 3
	}
	letter := 'a' <= c|0x20 && c|0x20 <= 'z'
	return !compact && '!' <= c && c <= '~' && !letter && (c < '0' || c > '9')
}

// FullYear puts a year of two digits between 1970 and 2069.
func FullYear(year int) int {
	if year < 70 {
		return year + 2000
	}
	return year + 1900
}

// parseFraction reads ".123", rounded to microseconds.
func parseFraction(s string) (micros int64, scale int, rest string) {
	if !strings.HasPrefix(s, ".") {
		return 0, 0, s
	}
	end := skipDigits(s, 1)
	tenths, _ := strconv.ParseInt((s[1:end] + "0000000")[:7], 10, 64)
	return (tenths + 5) / 10, min(end-1, 6), s[end:]
}

// Duration reads v as a TIME in microseconds, with the digits that it gives after the seconds.
func Duration(ctx *sql.Context, v any, t sql.Type) (micros int64, scale int, fit Fit) {
	switch v := JSONScalar(v).(type) {
	case types.Timespan:
		return int64(v), durationScale(v, t), Whole
	case time.Time:
		return TimeOfDay(WallClock(v)), instantScale(v, t), Whole
	case string, []byte:
		return parseDuration(ctx, Text(v, t))
	}
	return parseDuration(ctx, Decimal(ctx, v, t).Text('f'))
}

// TimeOfDay counts the microseconds since t's midnight.
func TimeOfDay(t time.Time) int64 { return t.Sub(t.Truncate(24 * time.Hour)).Microseconds() }

// parseDuration takes a whole date and time, [-][days ]h[:m[:s]][.f] or [-]hhmmss[.f].
func parseDuration(ctx *sql.Context, s string) (micros int64, scale int, fit Fit) {
	s = strings.Trim(s, spaces)
	if len(s) >= 12 && (strings.ContainsAny(s, " T") || skipDigits(s, 0) >= 12) {
		if m, fit := parseInstant(ctx, s); m.HasClock && m.Zeros != NoZeros {
			return TimeOfDay(m.Time), m.Scale, Whole
		} else if m.HasClock {
			return TimeOfDay(m.Time), m.Scale, fit
		}
	}
	s, negative := strings.CutPrefix(s, "-")
	if skipDigits(s, 0) == 0 && !strings.HasPrefix(s, ".") {
		return 0, 0, Invalid
	}
	number := func() int64 {
		end := skipDigits(s, 0)
		n, _ := strconv.ParseInt(s[:end], 10, 40)
		s = s[end:]
		return n
	}
	after := func(separator byte) bool {
		if len(s) < 2 || s[0] != separator || skipDigits(s, 1) == 1 {
			return false
		}
		s = s[1:]
		return true
	}
	var minutes, seconds int64
	hours := number()
	hasDays := after(' ')
	if hasDays {
		hours = 24*hours + number()
	}
	if after(':') {
		if minutes = number(); after(':') {
			seconds = number()
		}
	} else if !hasDays {
		hours, minutes, seconds = hours/10000, hours/100%100, hours%100
	}
	if minutes > 59 || seconds > 59 {
		return 0, 0, Invalid
	}
	micros, scale, s = parseFraction(s)
	micros += (min(hours, 1000)*3600 + minutes*60 + seconds) * value.MicrosPerSecond
	if fit = Whole; s != "" || micros > MaxDuration {
		micros, fit = min(micros, MaxDuration), Partial
	}
	if negative {
		micros = -micros
	}
	return micros, scale, fit
}

var steps = [...]time.Duration{1e9, 1e8, 1e7, 1e6, 1e5, 1e4, 1e3}

// Step is the distance between neighbouring times of the given scale.
func Step(scale int) time.Duration { return steps[scale] }

// RoundDuration rounds a TIME to the given scale.
func RoundDuration(micros int64, scale int) int64 {
	return (time.Duration(micros) * time.Microsecond).Round(Step(scale)).Microseconds()
}
