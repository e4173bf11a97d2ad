package mask

import (
	"bytes"
	"errors"
	"strings"
	"time"
)

// ErrNoSuchTime reports text that follows its mask but names no time, such as February 30.
var ErrNoSuchTime = errors.New("there is no such date or time")

// firstShortYear starts the century of two-digit years. Java's moves with the clock, but a stored
// key must mean the same tomorrow.
const firstShortYear = 1950

// reading is what a text says, by letter.
type reading struct {
	values ['z' + 1]int32
	offset time.Duration
}

// Parse reads all of text. Fields that the mask lacks are those of 1970-01-01 00:00 UTC.
func (m *Date) Parse(text []byte) (time.Time, error) {
	var r reading
	if rest, ok := m.read(&r, text, false); !ok || len(rest) > 0 {
		return time.Time{}, ErrMismatch
	}
	local := m.day(&r).Add(m.clock(&r))
	for _, f := range m.fields {
		if f.letter != 0 && !f.isZone() && valueOf(f.letter, local) != int(r.values[f.letter]) {
			return time.Time{}, ErrNoSuchTime
		}
	}
	return inRange(local.Add(-r.offset))
}

var firstGregorianDay = time.Date(1582, 10, 15, 0, 0, 0, 0, time.UTC)

// ParseLenient is like Parse, but ignores what follows the last field, carries a field that is too
// large into the next, and reads dates before October 15, 1582 in the Julian calendar.
func (m *Date) ParseLenient(text []byte) (time.Time, error) {
	var r reading
	if _, ok := m.read(&r, text, true); !ok {
		return time.Time{}, ErrMismatch
	}
	day := m.day(&r)
	if day.Before(firstGregorianDay) {
		// The calendars drift apart at the end of February in three of four century years.
		year := time.Date(m.get(&r, 'y', day.Year()), time.Month(m.get(&r, 'M', 1)-2), 1, 0, 0, 0, 0, time.UTC).Year()
		day = day.AddDate(0, 0, year/100-year/400-2)
	}
	return inRange(day.Add(m.clock(&r) - r.offset))
}

// inRange keeps the result small enough to count in microseconds.
func inRange(t time.Time) (time.Time, error) {
	if t.Year() < 0 || t.Year() > 99_999 {
		return time.Time{}, ErrNoSuchTime
	}
	return t, nil
}

func (m *Date) get(r *reading, letter byte, otherwise int) int {
	if !m.has(letter) {
		return otherwise
	}
	return int(r.values[letter])
}

func (m *Date) day(r *reading) time.Time {
	date := func(year, month, day int) time.Time {
		return time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	}
	switch {
	case m.has('w'):
		weekday := m.get(r, 'u', m.get(r, 'E', 0)) % 7
		return weekEnd(date(int(r.values['Y']), 1, 1)).AddDate(0, 0, 7*(int(r.values['w'])-1)+weekday-6)
	case m.has('D'):
		return date(m.get(r, 'y', 1970), 1, int(r.values['D']))
	}
	return date(m.get(r, 'y', 1970), m.get(r, 'M', 1), m.get(r, 'd', 1))
}

func (m *Date) clock(r *reading) time.Duration {
	// The hours 12 of h and 24 of k start their half or day.
	wrapped := func(letter byte, last, otherwise int) int {
		if hour := m.get(r, letter, otherwise); hour != last || !m.has(letter) {
			return hour
		}
		return 0
	}
	hour := wrapped('h', 12, m.get(r, 'K', 0)) + 12*(m.get(r, 'a', 1)-1)
	hour = m.get(r, 'H', wrapped('k', 24, hour))
	return time.Duration(hour)*time.Hour + time.Duration(r.values['m'])*time.Minute +
		time.Duration(r.values['s'])*time.Second + time.Duration(r.values['S'])*time.Millisecond
}

// maxField keeps the sum of the clock's fields within a time.Duration.
const maxField = 999_999

func (m *Date) read(r *reading, text []byte, lenient bool) (rest []byte, ok bool) {
	for i, f := range m.fields {
		if f.letter != 0 {
			text = bytes.TrimLeft(text, " \t")
		}
		var n int
		switch {
		case f.letter == 0:
			text, ok = bytes.CutPrefix(text, []byte(f.literal))
		case f.isZone():
			r.offset, text, ok = cutZone(text)
		case !f.isNumber():
			n, text, ok = cutName(text, f.names())
		default:
			n, text, ok = f.cutNumber(text, i+1 < len(m.fields) && m.fields[i+1].isNumber(), lenient)
		}
		if !ok {
			return nil, false
		}
		r.values[f.letter] = int32(n)
	}
	return text, true
}

// cutNumber reads all the digits that come next, or the field's own count if another number abuts.
func (f field) cutNumber(text []byte, abuts, lenient bool) (n int, rest []byte, ok bool) {
	digits := 0
	for ; digits < len(text) && isDigit(text[digits]) && (!abuts || digits < f.count); digits++ {
		if n = 10*n + int(text[digits]-'0'); n > maxField {
			return 0, nil, false
		}
	}
	if f.isYear() && f.count <= 2 && digits == 2 {
		n = firstShortYear + (n+100-firstShortYear%100)%100
	}
	// The year 24 under yyyy and the fraction .5 under SSS do not mean what Java takes them for.
	doubtful := (f.isYear() || f.letter == 'S' || abuts) && digits < f.count
	return n, text[digits:], digits > 0 && (lenient || !doubtful)
}

func cutFolded(text []byte, name string) (rest []byte, ok bool) {
	if len(text) < len(name) || !strings.EqualFold(string(text[:len(name)]), name) {
		return text, false
	}
	return text[len(name):], true
}

func cutName(text []byte, names []string) (position int, rest []byte, ok bool) {
	for i, name := range names {
		for _, spelling := range [...]string{name, abbreviation(name)} {
			if rest, ok = cutFolded(text, spelling); ok {
				return i + 1, rest, true
			}
		}
	}
	return 0, nil, false
}

// cutZone reads a name of UTC, an offset, or both. Other names are ambiguous: CST is both Chicago
// and Beijing.
func cutZone(text []byte) (offset time.Duration, rest []byte, ok bool) {
	for _, name := range [...]string{"Z", longUTC} {
		if rest, ok = cutFolded(text, name); ok {
			return 0, rest, true
		}
	}
	text, named := cutFolded(text, "GMT")
	if !named {
		text, named = cutFolded(text, "UTC")
	}
	if !hasPrefix(text, "+") && !hasPrefix(text, "-") {
		return 0, text, named
	}
	hours, hourDigits := leadingNumber(text[1:], 2)
	rest = text[1+hourDigits:]
	minutes := 0
	if after := bytes.TrimPrefix(rest, []byte(":")); len(after) >= 2 && isDigit(after[0]) && isDigit(after[1]) {
		minutes, _ = leadingNumber(after, 2)
		rest = after[2:]
	}
	if offset = time.Duration(60*hours+minutes) * time.Minute; text[0] == '-' {
		offset = -offset
	}
	return offset, rest, hourDigits > 0 && hours < 24 && minutes < 60
}
