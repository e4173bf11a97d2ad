package mask

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/shopspring/decimal"
)

// What Java itself formats and parses is tested with the vectors of package codec.

func TestParseRefusesWhatJavaMakesUp(t *testing.T) {
	for _, c := range []struct{ mask, text string }{
		{"#", "12abc"}, {"#", "1,234"}, {"#", "1e3"}, {"#,##0.0", "1,5"}, {"#,##0", "1234,567"}, {"#,##0", ",123"},
		{"#,##0", "1,23,456"},
	} {
		m, _ := NewNumber(c.mask)
		if _, err := m.ParseLenient(nil, []byte(c.text)); err != nil {
			t.Errorf("%v, lenient: %v", c, err)
		}
		if got, err := m.Parse(nil, []byte(c.text)); !errors.Is(err, ErrMismatch) {
			t.Errorf("%v: got %s, %v", c, got, err)
		}
	}
	for _, c := range []struct{ mask, text string }{
		{"yyyy-MM-dd", "2023-02-30"}, {"yyyy-MM-dd", "2024-02-29 junk"}, {"yyyy-MM-dd", "24-02-29"}, {"yyyyMMdd", "20241301"},
		{"ss.SSS", "56.5"}, {"ss.SSSSSS", "56.123456"}, {"HH:mm", "24:00"}, {"hh:mm", "13:00"}, {"yyyy-DDD", "2023-366"},
		{"EEE yyyy-MM-dd", "Mon 2024-02-29"}, {"YYYY-ww", "2024-53"},
	} {
		m, _ := NewDate(c.mask)
		if _, err := m.ParseLenient([]byte(c.text)); err != nil {
			t.Errorf("%v, lenient: %v", c, err)
		}
		if got, err := m.Parse([]byte(c.text)); err == nil {
			t.Errorf("%v: got %v", c, got)
		}
	}
}

func TestBadMasks(t *testing.T) {
	for _, pattern := range []string{"", "abc", "0#", "0.#0", "0.0.0", "#,", "0E", "0 0", "0%%", "¤0", "'0", "0;0;0", strings.Repeat("0", 300)} {
		if _, err := NewNumber(pattern); err == nil {
			t.Errorf("the number mask %q is taken", pattern)
		}
	}
	for _, pattern := range []string{"", "--", "yyyy-MM-ddTHH", "'yyyy", "YYYY-MM-dd", "yyyy-ww", "W"} {
		if _, err := NewDate(pattern); err == nil {
			t.Errorf("the date mask %q is taken", pattern)
		}
	}
}

func TestDateWidthAndOrder(t *testing.T) {
	for _, c := range []struct {
		mask  string
		width int
		sorts bool
	}{
		{"yyyyMMdd", 8, true}, {"yyyy-MM-dd'T'HH:mm:ssXXX", 20, true}, {"yyyyDDD", 7, true}, {"yyMMdd", 6, false},
		{"yyyy-MMM", 8, false}, {"ddMMyyyy", 8, false}, {"yyyyMMddhh", 10, false}, {"yyyy-dd", 7, false}, {"yyyy-M-d", 0, false},
	} {
		if m, _ := NewDate(c.mask); m.Width() != c.width || m.Sorts() != c.sorts {
			t.Errorf("%v: got %d, %t", c, m.Width(), m.Sorts())
		}
	}
}

func FuzzNumber(f *testing.F) {
	f.Add("#,##0.00;(#)", "(1,234.50)")
	f.Add("##0.#E00%", "-12.5E-03%")
	f.Fuzz(func(t *testing.T, pattern, text string) {
		m, err := NewNumber(pattern)
		if err != nil {
			return
		}
		m.Append(nil, decimal.New(int64(len(text))-5, int32(len(text)%20-10)))
		_, lenientErr := m.ParseLenient(nil, []byte(text))
		numeral, err := m.Parse(nil, []byte(text))
		if err != nil {
			return
		}
		if _, err := decimal.NewFromString(string(numeral)); err != nil || lenientErr != nil {
			t.Errorf("Parse gives %q (%v), and ParseLenient %v", numeral, err, lenientErr)
		}
	})
}

func FuzzDate(f *testing.F) {
	f.Add("yyyy-MM-dd'T'HH:mm:ss.SSSXXX", "2024-02-29T12:34:56.789+05:30")
	f.Add("EEE, d MMMM yy h a", "Thu, 29 February 24 12 PM")
	f.Fuzz(func(t *testing.T, pattern, text string) {
		m, err := NewDate(pattern)
		if err != nil {
			return
		}
		instant := time.Date(1+len(text)*97%9999, 12, 31, 23, 59, 59, 999e6, time.UTC)
		if out := m.Append(nil, instant); m.Width() != 0 && len(out) != m.Width() {
			t.Errorf("%q is not %d bytes wide", out, m.Width())
		}
		lenient, lenientErr := m.ParseLenient([]byte(text))
		if strict, err := m.Parse([]byte(text)); err == nil && strict.Year() > 1583 && !strict.Equal(lenient) {
			t.Errorf("Parse gives %v, and ParseLenient %v, %v", strict, lenient, lenientErr)
		}
	})
}
