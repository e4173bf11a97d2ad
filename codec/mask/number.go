package mask

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"
)

// Number is a DecimalFormat mask, such as #,##0.00;(#,##0.00). It is immutable.
type Number struct {
	positive, negative       affixes
	minWhole, maxWhole       int
	minFraction, maxFraction int
	// group counts the digits between commas, and exponent the least digits after E. Zero is none.
	group, exponent int
	alwaysPoint     bool
}

// affixes is the text around the digits.
type affixes struct {
	prefix, suffix string
	// shift is the power of ten that a percent or per mille sign multiplies by.
	shift int
}

var digitsPattern = regexp.MustCompile(`^([#,]*[0,]*)(\.0*#*)?(?:E(0+))?$`)

// NewNumber compiles a mask.
func NewNumber(pattern string) (*Number, error) {
	all, err := symbols(pattern)
	if err != nil {
		return nil, err
	}
	var negative []symbol
	if i := slices.Index(all, symbol{r: ';'}); i >= 0 {
		all, negative = all[:i], all[i+1:]
	}
	m := new(Number)
	var digits string
	if m.positive, digits, err = splitAffixes(all); err != nil {
		return nil, err
	}
	if m.negative, _, err = splitAffixes(negative); err != nil {
		return nil, err
	}
	if len(negative) == 0 || m.negative == m.positive {
		m.negative = affixes{prefix: "-" + m.positive.prefix, suffix: m.positive.suffix}
	}
	if err := m.setDigits(digits); err != nil {
		return nil, err
	}
	return m, nil
}

func splitAffixes(all []symbol) (a affixes, digits string, err error) {
	for _, s := range all {
		special := func(set string) bool { return !s.quoted && strings.ContainsRune(set, s.r) }
		switch {
		case a.suffix == "" && (special("#0,.") || special("E") && digits != ""):
			digits += string(s.r)
			continue
		case special("#0,.;¤"), special("%‰") && a.shift != 0:
			return a, "", fmt.Errorf("%q cannot stand there; put it in quotes if it is text", s.r)
		case special("%"):
			a.shift = 2
		case special("‰"):
			a.shift = 3
		}
		if digits == "" {
			a.prefix += string(s.r)
		} else {
			a.suffix += string(s.r)
		}
	}
	return a, digits, nil
}

func (m *Number) setDigits(digits string) error {
	parts := digitsPattern.FindStringSubmatch(digits)
	if parts == nil || !strings.ContainsAny(parts[1]+parts[2], "#0") || strings.HasSuffix(parts[1], ",") {
		return errors.New("a number mask needs digits in the order of #,##0.0#E0")
	}
	whole, fraction := parts[1], parts[2]
	m.minWhole, m.minFraction = strings.Count(whole, "0"), strings.Count(fraction, "0")
	m.maxWhole, m.maxFraction = m.minWhole+strings.Count(whole, "#"), m.minFraction+strings.Count(fraction, "#")
	m.exponent = len(parts[3])
	m.alwaysPoint = fraction == "." || m.maxWhole == 0
	if i := strings.LastIndexByte(whole, ','); i >= 0 {
		m.group = len(whole) - i - 1
	}
	// Java reads #.## as 0.##, and .## as .0#.
	if fraction != "" && m.minWhole+m.minFraction == 0 {
		m.minWhole = min(1, m.maxWhole)
		m.minFraction = 1 - m.minWhole
	}
	return nil
}

// Zeros returns n if the mask is n zeros, with or without text around them, and otherwise 0.
func (m *Number) Zeros() int {
	if m.minWhole != m.maxWhole || m.alwaysPoint || m.maxFraction+m.group+m.exponent+m.positive.shift > 0 {
		return 0
	}
	return m.minWhole
}

// Append appends d, rounded half to even.
func (m *Number) Append(dst []byte, d decimal.Decimal) []byte {
	around := m.positive
	if d.Sign() < 0 {
		around = m.negative
	}
	dst = append(dst, around.prefix...)
	if d = d.Abs().Shift(int32(m.positive.shift)); m.exponent > 0 {
		dst = m.appendScientific(dst, d)
	} else {
		dst = m.appendPlain(dst, d)
	}
	return append(dst, around.suffix...)
}

func (m *Number) appendPlain(dst []byte, d decimal.Decimal) []byte {
	whole, fraction, _ := strings.Cut(d.RoundBank(int32(m.maxFraction)).String(), ".")
	whole = strings.TrimPrefix(whole, "0")
	whole, fraction = zeros(m.minWhole-len(whole))+whole, fraction+zeros(m.minFraction-len(fraction))
	if whole+fraction == "" {
		whole = "0"
	}
	for i := range len(whole) {
		if m.group > 0 && i > 0 && (len(whole)-i)%m.group == 0 {
			dst = append(dst, ',')
		}
		dst = append(dst, whole[i])
	}
	return m.appendFraction(dst, fraction)
}

func (m *Number) appendFraction(dst []byte, fraction string) []byte {
	if fraction != "" || m.alwaysPoint {
		dst = append(dst, '.')
	}
	return append(dst, fraction...)
}

// significant returns the digits and the power for which d is 0.digits × 10^power.
func significant(d decimal.Decimal) (digits string, power int) {
	digits = d.Coefficient().String()
	return strings.TrimRight(digits, "0"), len(digits) + int(d.Exponent())
}

func (m *Number) appendScientific(dst []byte, d decimal.Decimal) []byte {
	_, power := significant(d)
	digits, power := significant(d.RoundBank(int32(m.maxWhole + m.maxFraction - power)))
	whole := m.minWhole
	if m.maxWhole > max(1, m.minWhole) {
		// The exponent is a multiple of maxWhole, as engineers write it.
		if whole = 1; digits != "" {
			whole += ((power-1)%m.maxWhole + m.maxWhole) % m.maxWhole
		}
	}
	if power -= whole; digits == "" {
		power = 0
	}
	digits += zeros(max(whole, m.minWhole+m.minFraction, 1) - len(digits))
	dst = append(m.appendFraction(append(dst, digits[:whole]...), digits[whole:]), 'E')
	if power < 0 {
		dst, power = append(dst, '-'), -power
	}
	return appendPadded(dst, strconv.Itoa(power), m.exponent)
}

// Parse appends the number that all of text stands for, as a plain numeral such as -1234.5E-2.
func (m *Number) Parse(dst, text []byte) ([]byte, error) { return m.parse(dst, text, false) }

// ParseLenient is like Parse, but takes commas anywhere and ignores what follows the number.
func (m *Number) ParseLenient(dst, text []byte) ([]byte, error) { return m.parse(dst, text, true) }

func (m *Number) parse(dst, text []byte, lenient bool) ([]byte, error) {
	// Where both signs fit, the one with more text wins.
	first, second := m.positive, m.negative
	if len(second.prefix)+len(second.suffix) > len(first.prefix)+len(first.suffix) {
		first, second = second, first
	}
	for _, around := range [...]affixes{first, second} {
		if !hasPrefix(text, around.prefix) {
			continue
		}
		numeral := dst
		if around != m.positive {
			numeral = append(numeral, '-')
		}
		numeral, rest, ok := m.parseDigits(numeral, text[len(around.prefix):], lenient)
		if ok && hasPrefix(rest, around.suffix) && (lenient || len(rest) == len(around.suffix)) {
			return numeral, nil
		}
	}
	return dst, ErrMismatch
}

func (m *Number) parseDigits(dst, text []byte, lenient bool) (numeral, rest []byte, ok bool) {
	// run counts the digits since the last comma.
	digits, run, i := 0, 0, 0
	for ; i < len(text); i++ {
		if isDigit(text[i]) {
			dst, digits, run = append(dst, text[i]), digits+1, run+1
			continue
		}
		if text[i] != ',' || m.group == 0 {
			break
		}
		if !lenient && (run == 0 || run > m.group || run < m.group && run < digits) {
			return dst, nil, false
		}
		run = 0
	}
	if !lenient && run < digits && run != m.group {
		return dst, nil, false
	}
	if hasPrefix(text[i:], ".") {
		for dst, i = append(dst, '.'), i+1; i < len(text) && isDigit(text[i]); i++ {
			dst, digits = append(dst, text[i]), digits+1
		}
	}
	power, rest := cutExponent(text[i:])
	if power -= m.positive.shift; power != 0 {
		dst = strconv.AppendInt(append(dst, 'E'), int64(power), 10)
	}
	return dst, rest, digits > 0 && (len(rest) == 0 || !isDigit(rest[0]))
}

const maxExponentDigits = 9

func cutExponent(text []byte) (power int, rest []byte) {
	sign, start := 1, 1
	if hasPrefix(text, "E-") {
		sign, start = -1, 2
	} else if !hasPrefix(text, "E") {
		return 0, text
	}
	power, digits := leadingNumber(text[start:], maxExponentDigits)
	if digits == 0 {
		return 0, text
	}
	return sign * power, text[start+digits:]
}
