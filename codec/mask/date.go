package mask

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Date is a SimpleDateFormat mask, such as yyyy-MM-dd HH:mm:ss. It is immutable.
type Date struct {
	fields []field
	// letters has the letter of each field that is no literal.
	letters string
}

// field is a run of one letter, or literal text if its letter is zero.
type field struct {
	letter  byte
	count   int
	literal string
}

const dateLetters = "GyYMLwDdEuaHkKhmsSzZX"

// NewDate compiles a mask.
func NewDate(pattern string) (*Date, error) {
	all, err := symbols(pattern)
	if err != nil {
		return nil, err
	}
	m := new(Date)
	for i, s := range all {
		switch {
		case s.quoted || s.r|0x20 < 'a' || s.r|0x20 > 'z':
			m.fields = append(m.fields, field{literal: string(s.r)})
		case !strings.ContainsRune(dateLetters, s.r):
			return nil, fmt.Errorf("%q is not one of the date letters %s; put it in quotes if it is text", s.r, dateLetters)
		case i > 0 && all[i-1] == s:
			m.fields[len(m.fields)-1].count++
		default:
			letter := strings.Replace(string(s.r), "L", "M", 1)
			m.fields, m.letters = append(m.fields, field{letter: letter[0], count: 1}), m.letters+letter
		}
	}
	switch {
	case m.letters == "":
		return nil, errors.New("a date mask needs letters, as in yyyy-MM-dd")
	case m.has('Y') != m.has('w'):
		return nil, errors.New("the week-based year Y and the week w only go together; the calendar year is y")
	}
	return m, nil
}

func (m *Date) has(letter byte) bool { return strings.IndexByte(m.letters, letter) >= 0 }

// Width returns the length of all that Append writes for the years 1 to 9999, or 0 if it varies.
func (m *Date) Width() int {
	for _, f := range m.fields {
		if !f.isFixed() {
			return 0
		}
	}
	return len(m.Append(nil, time.Time{}))
}

func (f field) isFixed() bool {
	switch f.letter {
	case 0, 'G', 'a', 'u', 'z', 'Z', 'X':
		return true
	case 'y':
		return f.count == 2 || f.count >= 4
	case 'Y':
		return f.count == 2 || f.count >= 5 // the last days of 9999 belong to 10000
	case 'M':
		return f.count == 2 || f.count == 3
	case 'E':
		return f.count <= 3
	case 'D', 'S':
		return f.count >= 3
	}
	return f.count >= 2
}

// Sorts reports whether a later time never gives smaller text: the mask runs from the year
// downwards in numbers of fixed width.
func (m *Date) Sorts() bool {
	for _, f := range m.fields {
		if f.names() != nil || f.isShortYear() {
			return false
		}
	}
	letters := strings.TrimRight(m.letters, "zZX")
	return m.Width() > 0 && (strings.HasPrefix("yMdHmsS", letters) || strings.HasPrefix("yDHmsS", letters))
}

func (f field) isYear() bool { return f.letter == 'y' || f.letter == 'Y' }

func (f field) isShortYear() bool { return f.isYear() && f.count == 2 }

func (f field) isZone() bool { return f.letter == 'z' || f.letter == 'Z' || f.letter == 'X' }

func (f field) isNumber() bool { return f.letter != 0 && !f.isZone() && f.names() == nil }

// The names of the values of a field, from 1.
var (
	months   = strings.Fields("January February March April May June July August September October November December")
	weekdays = strings.Fields("Monday Tuesday Wednesday Thursday Friday Saturday Sunday")
	halves   = []string{"AM", "PM"}
	eras     = []string{"AD"}
)

func (f field) names() []string {
	switch {
	case f.letter == 'M' && f.count >= 3:
		return months
	case f.letter == 'E':
		return weekdays
	case f.letter == 'a':
		return halves
	case f.letter == 'G':
		return eras
	}
	return nil
}

func abbreviation(name string) string { return name[:min(3, len(name))] }

// weekEnd returns the Saturday of t's week. In the US, week 1 is the one with January 1 in it.
func weekEnd(t time.Time) time.Time { return t.AddDate(0, 0, int(time.Saturday-t.Weekday())) }

// valueOf returns the number, or the position of the name, that a letter shows for t.
func valueOf(letter byte, t time.Time) int {
	switch letter {
	case 'y':
		return t.Year()
	case 'Y':
		return weekEnd(t).Year()
	case 'M':
		return int(t.Month())
	case 'w':
		return (weekEnd(t).YearDay() + 6) / 7
	case 'D':
		return t.YearDay()
	case 'd':
		return t.Day()
	case 'E', 'u':
		return (int(t.Weekday())+6)%7 + 1
	case 'a':
		return t.Hour()/12 + 1
	case 'H':
		return t.Hour()
	case 'k':
		return (t.Hour()+23)%24 + 1
	case 'K':
		return t.Hour() % 12
	case 'h':
		return (t.Hour()+11)%12 + 1
	case 'm':
		return t.Minute()
	case 's':
		return t.Second()
	case 'S':
		return t.Nanosecond() / 1e6
	}
	return 1 // the era
}

// Append appends t in UTC and in the Gregorian calendar, without what the mask has no field for.
func (m *Date) Append(dst []byte, t time.Time) []byte {
	t = t.UTC()
	for _, f := range m.fields {
		switch names := f.names(); {
		case f.letter == 0:
			dst = append(dst, f.literal...)
		case f.isZone():
			dst = append(dst, f.utc()...)
		case names != nil && f.count >= 4:
			dst = append(dst, names[valueOf(f.letter, t)-1]...)
		case names != nil:
			dst = append(dst, abbreviation(names[valueOf(f.letter, t)-1])...)
		case f.isShortYear():
			dst = appendPadded(dst, strconv.Itoa(valueOf(f.letter, t)%100), 2)
		default:
			dst = appendPadded(dst, strconv.Itoa(valueOf(f.letter, t)), f.count)
		}
	}
	return dst
}

const longUTC = "Coordinated Universal Time"

func (f field) utc() string {
	switch {
	case f.letter == 'X':
		return "Z"
	case f.letter == 'Z':
		return "+0000"
	case f.count >= 4:
		return longUTC
	}
	return "UTC"
}
