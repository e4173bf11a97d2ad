package codec

import (
	"time"

	"hsql/value"
)

// scanner reads the fields of a date or a time. Once a step fails, all later ones do.
type scanner struct {
	rest   []byte
	failed bool
}

// skip consumes c if it comes next.
func (s *scanner) skip(c byte) bool {
	if len(s.rest) == 0 || s.rest[0] != c {
		return false
	}
	s.rest = s.rest[1:]
	return true
}

func (s *scanner) require(ok bool) { s.failed = s.failed || !ok }

func (s *scanner) done() bool { return !s.failed && len(s.rest) == 0 }

// number reads from fewest to most digits, whose value is at most highest.
func (s *scanner) number(fewest, most int, highest int64) int64 {
	digits, _ := cutDigits(s.rest[:min(most, len(s.rest))])
	s.rest = s.rest[len(digits):]
	n := appendToNumber(0, digits)
	s.require(len(digits) >= fewest && n <= highest)
	return n
}

// date reads yyyy-m-d, as microseconds from 1970.
func (s *scanner) date() int64 {
	year := s.number(4, 4, 9999)
	s.require(s.skip('-'))
	month := s.number(1, 2, 12)
	s.require(s.skip('-'))
	day := s.number(1, 2, 31)
	midnight := time.Date(int(year), time.Month(month), int(day), 0, 0, 0, 0, time.UTC)
	s.require(month > 0 && midnight.Day() == int(day))
	return midnight.UnixMicro()
}

// clock reads h:m with optional seconds and fraction, as nanoseconds.
func (s *scanner) clock(lastHour int64) int64 {
	seconds := 3600 * s.number(1, 3, lastHour)
	s.require(s.skip(':'))
	seconds += 60 * s.number(1, 2, 59)
	var nanos int64
	if s.skip(':') {
		if seconds += s.number(1, 2, 59); s.skip('.') {
			before := len(s.rest)
			nanos = s.number(1, 9, 1e9)
			for range 9 - (before - len(s.rest)) {
				nanos *= 10
			}
		}
	}
	return seconds*1e9 + nanos
}

// zone reads Z, ±hh, ±hhmm, ±hh:mm or nothing, as microseconds ahead of UTC.
func (s *scanner) zone() int64 {
	if len(s.rest) == 0 || s.skip('Z') {
		return 0
	}
	sign := int64(-1)
	if !s.skip('-') {
		sign = 1
		s.require(s.skip('+'))
	}
	minutes := 60 * s.number(2, 2, 23)
	if s.skip(':') || len(s.rest) > 0 {
		minutes += s.number(2, 2, 59)
	}
	return sign * minutes * 60 * value.MicrosPerSecond
}
