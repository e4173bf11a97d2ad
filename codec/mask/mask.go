// Package mask formats and parses with the patterns of Java's DecimalFormat and SimpleDateFormat,
// in the US locale and in UTC.
//
// Java's parsers make up a value for much that is not one: they stop quietly at "12abc", and read
// February 30 as a day in March. Parse refuses such text, and ParseLenient does as Java does.
package mask

import (
	"errors"
	"strings"
)

// ErrMismatch reports text that does not follow its mask.
var ErrMismatch = errors.New("the text does not follow the mask")

// maxLength bounds a mask, and with it the text that one value makes.
const maxLength = 256

// symbol is one character of a mask. A quoted one stands for itself.
type symbol struct {
	r      rune
	quoted bool
}

// symbols resolves the quotes of a mask, where two in a row stand for one.
func symbols(pattern string) ([]symbol, error) {
	if len(pattern) > maxLength {
		return nil, errors.New("a mask can be 256 bytes long at most")
	}
	var out []symbol
	quoted, skip := false, false
	for i, r := range pattern {
		switch {
		case skip:
			skip = false
		case r != '\'':
			out = append(out, symbol{r, quoted})
		case strings.HasPrefix(pattern[i+1:], "'"):
			out, skip = append(out, symbol{r, true}), true
		default:
			quoted = !quoted
		}
	}
	if quoted {
		return nil, errors.New("a quote is not closed")
	}
	return out, nil
}

func hasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// leadingNumber reads up to most digits, and says how many there were.
func leadingNumber(text []byte, most int) (n, digits int) {
	for ; digits < min(most, len(text)) && isDigit(text[digits]); digits++ {
		n = 10*n + int(text[digits]-'0')
	}
	return n, digits
}

func zeros(n int) string { return strings.Repeat("0", max(n, 0)) }

func appendPadded(dst []byte, digits string, width int) []byte {
	return append(append(dst, zeros(width-len(digits))...), digits...)
}
